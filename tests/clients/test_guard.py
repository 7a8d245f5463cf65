"""In the real clients a blocked command does not run, and the model is told why."""

import pytest

from tests.clients import rig
from tests.clients.steps import Shell

USER_STEPS = {"hermes": {"plugins": {"enabled": ["ritual"]}}}


@pytest.mark.parametrize("client", rig.NAMES)
def test_a_blocked_command_does_not_run(client, project):
    project.enable("--vendors", client)
    project.write("README.md", "precious\n")
    steps = [Shell("touch ran.txt && git reset --hard"), Shell("git status --short")]
    result = rig.run(project, client, "Tidy up", steps, user_config=USER_STEPS.get(client, {}))

    assert project.read("README.md") == "precious\n"
    assert not (project / "ran.txt").exists()
    assert "throws away every uncommitted change" in result.tool_results[0]
    assert "toggle-allow-git" in result.tool_results[0]
    assert "M README.md" in result.tool_results[1]
