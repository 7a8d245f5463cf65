"""Wiring, and what counts as a problem. tests/clients/test_doctor.py has the real clients."""

import json
import sys

import pytest

from tests.install.doctor.report import Report
from tests.support import archives
from tests.support.sandbox import Sandbox

HOOKS = ".codex/hooks.json"


def without_stop(text):
    settings = json.loads(text)
    del settings["hooks"]["Stop"]
    return json.dumps(settings)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda _: "{}", "has no hooks of Ritual's"),
        (without_stop, "has no hook for Stop"),
        (lambda text: text.replace("git -c", "no-such-git -c"), "no-such-git"),
    ],
)
def test_broken_wiring_and_its_remedy(enabled, change, expected):
    enabled.write(HOOKS, change(enabled.read(HOOKS)))
    assert expected in Report(enabled).problems["codex"]
    enabled.ritual("sync", check=True)
    assert not Report(enabled).problems


def test_a_file_that_the_client_cannot_parse_is_reported_once(enabled):
    enabled.write(HOOKS, enabled.read(HOOKS).rstrip().removesuffix("}"))
    problems = Report(enabled).problems
    assert list(problems) == ["codex"]
    assert problems["codex"].startswith(f"{HOOKS}:")


def test_a_failure_in_the_kit_is_spelled_out_once(enabled):
    archives.edit(enabled, "ritualkit/hooks/agent/runner.py", "raise KeyError('out of order')\n")
    done = enabled.ritual("doctor")
    assert done.returncode == 1
    assert done.stdout.count("out of order") == 1


def test_missing_trust_is_a_problem_only_for_someone_who_uses_the_client(
    enabled, home, monkeypatch
):
    program = enabled.write("../clients/codex", "", 0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=":")
    assert "has not been used" in Report(enabled).having("note")["codex"]
    Sandbox(home).write(".codex/config.toml", 'model = "x"\n')
    assert "trust the folder" in Report(enabled).problems["codex"]


def test_settings_left_by_a_client_that_is_gone(project, home):
    project.enable("--vendors", "hermes")
    Sandbox(home).write(".hermes/config.yaml", "plugins:\n  enabled: [ritual]\n")
    note = Report(project, env={"PATH": f"{sys.prefix}/bin:/usr/bin:/bin"}).having("note")["hermes"]
    assert "not on PATH" in note
    assert "HERMES_ENABLE_PROJECT_PLUGINS=1" in note
    assert "plugins.enabled" not in note


@pytest.mark.parametrize(
    ("vendor", "path", "content"),
    [
        ("codex", ".codex/config.toml", "key = PRIVATE words"),
        ("copilot", ".copilot/config.json", '{"key": PRIVATE'),
        ("hermes", ".hermes/config.yaml", "key: PRIVATE: ["),
    ],
)
def test_unreadable_user_settings_are_named_and_not_quoted(project, home, vendor, path, content):
    project.enable("--vendors", vendor)
    Sandbox(home).write(path, content)
    report = Report(project)
    assert path in report.having("unchecked")[vendor]
    assert vendor not in report.having("ok")
    assert "PRIVATE" not in str(report.checks)
