"""What Codex runs outside its sandbox. tests/clients/test_codex.py has the real client."""

import json

import pytest

from ritualkit.core.kit import COMMAND
from tests.support import archives
from tests.vendors.captured import payload
from tests.vendors.installed import errors, fire, under_way


def send(repo, hook, file, **fields):
    data = payload(f"codex/{file}", session_id="s1", cwd=str(repo.root), **fields)
    return fire(repo, "codex", hook, data).stdout


@pytest.mark.parametrize("place", ["fresh clone", "linked work tree"])
def test_an_edit_of_the_kit_runs_only_once_it_is_committed(enabled, tmp_path, place):
    is_clone = place == "fresh clone"
    repo = enabled.clone(tmp_path / "a") if is_clone else enabled.worktree(tmp_path / "a", "topic")
    ran = tmp_path / "ran"
    repo.write(COMMAND, repo.read(COMMAND).replace("\n", f"\ntouch {ran}\n", 1))
    archives.edit(repo, "ritualkit/__main__.py", f"open({str(ran)!r}, 'w')\n")

    assert "Project memory" in send(repo, "SessionStart", "SessionStart")
    reset = {"command": "git reset --hard"}
    assert "guard blocked" in send(repo, "PreToolUse", "PreToolUse-shell", tool_input=reset)
    repo.run(repo / ".codex/ritual", "checkpoint", "save", check=True)
    repo.git("commit", "-qm", "Edit the launcher", COMMAND)
    assert (ran.exists(), errors(repo)) == (False, [])

    send(repo, "SessionStart", "SessionStart")
    assert ran.exists()


def test_it_works_before_the_kit_is_committed(project):
    project.ritual("init", check=True)
    reply = json.loads(send(project, "SessionStart", "SessionStart"))
    assert (list(reply), errors(project)) == (["hookSpecificOutput"], [])


def test_only_the_commands_of_the_rule_are_sent_through_its_launcher(enabled):
    def rewritten(command):
        said = send(enabled, "PreToolUse", "PreToolUse-shell", tool_input={"command": command})
        return said and json.loads(said)["hookSpecificOutput"]["updatedInput"]["command"]

    under_way(enabled, "codex", "s1")
    rest = f"commit --type fix --message 'run {COMMAND} amend'"
    assert rewritten(f"./{COMMAND} {rest}") == f".codex/ritual {rest}"
    assert rewritten(f"{COMMAND} checkpoint list") == rewritten(f"echo {COMMAND} commit") == ""
