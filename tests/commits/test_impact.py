import os

import pytest

from ritualkit.commits import impact
from tests.commits.agent import Agent

GRAPH = {"AI_BADGER_COMMIT_REMINDER_IMPACT": "graph", "RITUAL_REMINDER_THRESHOLD": "1"}


@pytest.mark.parametrize(
    "script",
    [None, "exit 1", "echo nonsense", "echo []", "echo '{\"impacted_files\": 3}'", "exec sleep 30"],
)
def test_whatever_goes_wrong_with_the_program_it_says_nothing(project, monkeypatch, script):
    if script:
        project.write(f"bin/{impact.GRAPH_PROGRAM}", f"#!/bin/sh\n{script}\n", 0o755)
    monkeypatch.setenv("PATH", f"{project / 'bin'}:/usr/bin:/bin")
    monkeypatch.setattr(impact, "GRAPH_SECONDS", 0.3)
    assert impact.from_graph(str(project.root), ["a.py"]) is None


def test_the_program_is_asked_only_at_a_firing_and_only_if_chosen(shop, tmp_path):
    answer = '{"impacted_files": ["a"], "impacted_files_omitted": 2}'
    script = f"#!/bin/sh\necho >>{tmp_path}/calls\necho '{answer}'\n"
    shop.write(tmp_path / "bin" / impact.GRAPH_PROGRAM, script, 0o755)
    env = GRAPH | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    assert "affect 3 other files" in Agent(shop, env=env).add("a")
    assert Agent(shop, env=env).after() == ""
    assert "graph" not in Agent(shop, env=env | {"RITUAL_REMINDER_IMPACT": "files"}).add("b")
    assert (tmp_path / "calls").read_text() == "\n"
