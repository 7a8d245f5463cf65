"""The rig itself, in repositories without the kit."""

import pytest

from tests.clients import rig
from tests.clients.catalog import CLIENTS
from tests.clients.steps import Edit, Read, Shell, Text, Turn, Write

MODELS = [(name, model) for name, client in CLIENTS.items() for model in client.models]


@pytest.mark.parametrize(("client", "model"), MODELS)
def test_each_kind_of_step_really_runs(client, model, project, tmp_path):
    project.write("../bin/greet", '#!/bin/sh\necho "\\"$GREETING\\" $((6 * 7))"\n', 0o755)
    steps = [
        Shell("greet"),
        Read("README.md"),
        Edit("README.md", "# Shop", "# Store {open}"),
        Write("notes/new.txt", "one\ntwo\n"),
        Text("ALL_SET"),
    ]
    project.write("notes/.keep", "")
    options = {"model": model, "path": [tmp_path / "bin"], "env": {"GREETING": "ahoy"}}
    result = rig.run(project, client, "Tidy the shop", steps, **options)

    assert len(result.requests) == 5
    assert '"ahoy" 42' in result.tool_results[0]
    assert "# Shop" in result.tool_results[1]
    assert result.seen("Tidy the shop") == 1
    assert project.read("README.md") == "# Store {open}\n"
    assert project.read("notes/new.txt") == "one\ntwo\n"
    assert "ALL_SET" in result.stdout


@pytest.mark.parametrize("terminal", [False, True], ids=["headless", "terminal"])
@pytest.mark.parametrize("client", rig.NAMES)
def test_two_prompts_make_one_session(client, terminal, project):
    turns = [
        Turn("First question", [Shell("echo one-$((1 + 1))")]),
        Turn("Second question", [Shell("echo two-$((2 + 2))")]),
    ]
    result = rig.converse(project, client, turns, terminal=terminal)

    assert result.turn(0).seen("Second question") == 0
    assert result.seen("First question") == result.seen("Second question") == 1
    (second,) = result.turn(1).tool_results
    assert "two-4" in second


def test_a_session_that_goes_wrong_fails_the_test(project):
    with pytest.raises(AssertionError, match="steps were not used"):
        rig.run(project, "claude", "Hello", [Text(), Shell("true")])
