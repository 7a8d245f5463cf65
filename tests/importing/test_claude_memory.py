import json

import pytest

from tests.importing.examples import auto_memory, rule

FROM = ("--from", "claude-memory")
FILES = {
    "MEMORY.md": (
        "# Memory\n\n- [Cents](project_cents.md) — money\n- [Role](role.md) — a PERSONAL matter\n\n"
        "## Build\n\n- The build needs Java 21.\n\n## User Preferences\n\n### Food\n\n- PERSONAL\n"
    ),
    "project_cents.md": rule("name: cents\nmetadata:\n  node_type: memory\n  type: project"),
    "tests.md": rule("type: feedback", "Never mock the database."),
    "plain.md": "Deploys are on Tuesdays.\n",
    "role.md": rule("metadata:\n  type: user", "PERSONAL"),
    "old.md": rule('description: Who: me\ntype: "User"', "PERSONAL"),
    "flow.md": rule("metadata: {type: user}", "PERSONAL"),
    "user_profile.md": "PERSONAL\n",
}


def fill(folder, files=FILES):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(content)


def test_it_is_taken_only_when_named_and_never_what_is_about_the_user(importer, home):
    fill(auto_memory(home, importer.project.root))
    assert "--from claude-memory" in importer.text("import")
    assert importer.facts == []
    importer.run(*FROM)
    assert sorted(fact.one_line for fact in importer.facts) == [
        "Amounts are integer cents.",
        "Build: - The build needs Java 21.",
        "Deploys are on Tuesdays.",
        "Never mock the database.",
    ]
    assert not any(home.name in fact.source for fact in importer.facts)
    assert set(importer.actions(*FROM).values()) == {"known", "skip"}


def test_a_teammates_file_of_the_same_name_replaces_nothing(importer, home):
    for person in ("Ada", "Bob"):
        importer.project.git("config", "user.name", person)
        fill(auto_memory(home, importer.project.root), {"tests.md": f"{person} knows.\n"})
        importer.run(*FROM)
    assert len(importer.live) == 2


@pytest.mark.parametrize("place", ["setting", "variable", "worktree"])
def test_where_it_is_looked_for(importer, home, tmp_path, monkeypatch, place):
    project = importer.project
    assert "has no auto memory" in importer.text("import", *FROM, code=2)
    folder = auto_memory(home, project.root)
    if place == "setting":
        folder = home / "notes"
        project.write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": "~/notes"}))
    elif place == "variable":
        folder = auto_memory(tmp_path, project.root)
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / ".claude"))
    else:
        project.commit()
        monkeypatch.chdir(project.worktree(tmp_path / "other", "other").root)
    fill(folder, {"a.md": "A fact.\n"})
    assert list(importer.actions(*FROM).values()) == ["add"]


def test_two_notes_that_say_the_same_settle_at_the_first_run(importer, home):
    fill(auto_memory(home, importer.project.root), {"a.md": "Cents.\n", "b.md": "Cents.\n"})
    importer.run(*FROM)
    assert list(importer.actions(*FROM).values()) == ["known", "known"]
