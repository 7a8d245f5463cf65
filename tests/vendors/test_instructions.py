"""The ways in which a client misses our block in AGENTS.md, or the team's own rules."""

import pytest

from ritualkit import vendors
from ritualkit.install import clients
from tests.install.doctor.report import Report

GEMINI = ".gemini/settings.json"
LISTED = '{"context": {"fileName": ["%s"]}}'
OWN_LIST = {f"~/{GEMINI}": LISTED % "RULES.md", GEMINI: LISTED % "AGENTS.md"}


@pytest.mark.parametrize(
    ("client", "files", "expected"),
    [
        ("codex", {"AGENTS.md": "x" * 32768}, ""),
        ("codex", {"AGENTS.md": "é" * 16385}, "the last 2 of AGENTS.md"),
        ("codex", {"AGENTS.md": "x" * 32000, "src/AGENTS.md": "x" * 800}, "32 of src/AGENTS.md"),
        (
            "codex",
            {"AGENTS.md": "x", "~/.codex/config.toml": "project_doc_max_bytes = 0"},
            "only 0",
        ),
        ("pi", {"AGENTS.override.md": "Mine"}, "in place of AGENTS.md"),
        ("hermes", {".hermes.md": "Mine"}, "in place of AGENTS.md"),
        ("hermes", {"AGENTS.md": "Hi\n<!-- prettier-ignore -->\n"}, "line 2"),
        ("hermes", {"AGENTS.md": "Ask \U0001f469\u200d\U0001f4bb"}, "\\u200d"),
        ("hermes", {"AGENTS.md": "<!-- ritual:end -->\nKeep secrets out."}, ""),
        ("gemini", OWN_LIST | {"RULES.md": "Mine"}, "does not read RULES.md"),
        ("gemini", OWN_LIST, ""),
    ],
)
def test_what_is_missed(client, files, expected, project, home):
    for path, content in files.items():
        project.write(path.replace("~", str(home)), content)
    found = clients.unread_instructions(project.repo, vendors.get(client), str(project / "src"))
    assert [expected in fault for fault in found] == [True] * bool(expected)


def test_init_says_when_the_block_pushes_rules_past_codexs_limit(project):
    project.write("AGENTS.md", "Keep to a rule.\n" * 2000)
    assert "project_doc_max_bytes" in project.ritual("init", check=True).stderr


def test_a_new_agents_md_points_to_the_file_that_it_hides(project):
    project.commit("Rule", {"CLAUDE.md": "Be brief.\n"})
    project.enable("--vendors", "pi")
    project.write("AGENTS.md", "Be kind.\n\n" + project.read("AGENTS.md"))
    project.ritual("sync", "--check", check=True)
    assert "rules are in `CLAUDE.md`" in project.read("AGENTS.md")


def test_doctor_tells_vs_code_users_of_its_setting(project):
    project.enable("--vendors", "claude")
    project.write(".vscode/settings.json", "{}")
    assert "chat.useClaudeHooks" in Report(project).having("note")["claude"]
