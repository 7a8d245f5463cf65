import os

from tests.importing.examples import skill

FROM = ("--from", "skills")


def test_a_skill_moves_with_its_scripts_and_reaches_every_client(enabled):
    for folder in (".claude", ".kiro"):
        body = f"Run {folder}/skills/release/ship.sh."
        enabled.write(f"{folder}/skills/release/SKILL.md", skill("release", body))
        enabled.write(f"{folder}/skills/release/ship.sh", "#!/bin/sh\n", 0o755)
    before = enabled.snapshot()
    assert "--from skills" in enabled.vendored("import", check=True).stdout
    assert "would move" in enabled.vendored("import", *FROM, "--dry-run", check=True).stdout
    assert enabled.snapshot() == before
    enabled.vendored("import", *FROM, check=True)
    assert enabled.read("skills/release/SKILL.md") == skill(
        "release", "Run skills/release/ship.sh."
    )
    assert os.access(enabled / "skills/release/ship.sh", os.X_OK)
    for folder in (".claude", ".agents"):
        assert os.listdir(enabled / f"{folder}/skills/release") == ["SKILL.md"]
        assert "skills/release/SKILL.md" in enabled.read(f"{folder}/skills/release/SKILL.md")
    enabled.vendored("sync", "--check", check=True)
    assert "Found nothing" in enabled.vendored("import", *FROM, check=True).stdout


def test_a_skill_stays_where_moving_would_lose_leak_or_break_something(importer):
    names = ("taken", "differs", "hooked", "relative", "secret", "linked", "mine")
    importer.put({f".claude/skills/{name}/SKILL.md": skill(name) for name in names})
    importer.put(
        {
            "skills/taken/SKILL.md": skill("taken", "Another."),
            ".github/skills/differs/SKILL.md": skill("differs", "Another."),
            ".claude/skills/hooked/check.sh": "true\n",
            ".claude/settings.json": '{"command": ".claude/skills/hooked/check.sh"}',
            ".claude/skills/relative/more.md": "See ../../../docs/a.md\n",
            ".claude/skills/secret/run.sh": "echo ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8",
            ".claude/skills/broken/SKILL.md": "No front matter.\n",
            ".gitignore": "mine/\n",
        }
    )
    (importer.project / ".github/skills/linked").symlink_to("../../.claude/skills/linked")
    before = importer.project.snapshot()
    notes = {source.split("/")[-1]: i["note"] for source, i in importer.run(*FROM, code=1).items()}
    causes = {
        "taken": "skills/taken has its name",
        "differs": "and differs",
        "hooked": ".claude/settings.json names its file check.sh",
        "relative": "relative path",
        "secret": "run.sh holds",
        "broken": "no front matter",
        "linked": "symlink",
        "mine": "git ignores it",
    }
    assert {name: cause for name, cause in causes.items() if cause not in notes[name]} == {}
    assert importer.project.snapshot() == before


def test_without_the_kit_nothing_moves(importer):
    before = importer.put({".claude/skills/a/SKILL.md": skill("a")}).project.snapshot()
    assert "not enabled" in importer.text("import", *FROM, code=2)
    assert importer.project.snapshot() == before
