"""The real clients receive the reminder and its escalation, and their work outlives a wipe."""

import pytest

from tests.clients import rig
from tests.clients.steps import Shell, Write

USER_STEPS = {"hermes": {"plugins": {"enabled": ["ritual"]}}}


@pytest.mark.parametrize("client", rig.NAMES)
def test_the_reminder_and_its_escalation_reach_the_model(client, project):
    project.enable("--vendors", client)
    steps = [
        Shell("for name in a b c d; do echo $name > $name.txt; done"),
        Write("e.txt"),
        Shell("echo f > f.txt; false"),
        Shell("true"),
        Write("g.txt"),
    ]
    result = rig.run(
        project, client, "Write the files", steps, user_config=USER_STEPS.get(client, {})
    )

    counts = [request.text.count("uncommitted files in") for request in result.requests]
    assert counts[:6] == [0, 0, 1, 2, 2, 3]
    assert result.seen("this work is at risk: 7 uncommitted files") == 1
    assert "3 reminders" in project.vendored("at-risk", check=True).stdout

    written = {name: project.read(f"{name}.txt") for name in "abcdefg"}
    project.git("reset", "--hard")
    project.git("clean", "-fd")
    project.vendored("checkpoint", "restore", check=True)
    assert {name: project.read(f"{name}.txt") for name in written} == written
