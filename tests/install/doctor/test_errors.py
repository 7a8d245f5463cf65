import pytest

from ritualkit.core import clock
from ritualkit.install.doctor.errors import summary
from tests.install.doctor.report import Report

NOW, HOUR = 1_800_000_000, 3600


def line(hours_ago, entry="git post-commit: OSError: disk full"):
    return f"{clock.timestamp(NOW - hours_ago * HOUR)} {entry}"


@pytest.mark.parametrize(("hours", "status"), [(23, "problem"), (25, "note"), (169, "ok")])
def test_errors_fade(hours, status):
    assert summary(["torn line", line(hours)], NOW, "errors.log")[0] == status


def test_repeats_are_counted_and_only_the_newest_are_shown():
    lines = [line(9 - n, f"hook: fault {n}") for n in range(5)] + [line(2), line(1)]
    head, *shown = summary(lines, NOW, "errors.log")[1].split("\n")
    assert head.startswith("7 errors")
    assert shown == [lines[3], lines[4], f"{line(1)} (2 times)"]


def test_a_real_failure_shows_until_the_log_is_deleted(enabled):
    enabled.vendored("hook", "claude", "Stop", stdin="not JSON", check=True)
    assert "claude Stop" in Report(enabled).problems["errors"]
    (enabled / ".git/ritual/errors.log").unlink()
    assert not Report(enabled).problems


def test_control_codes_do_not_reach_the_terminal(enabled):
    enabled.write(".git/ritual/errors.log", f"{clock.timestamp(clock.now())} hook: \033[2Jgone\n")
    assert "?[2Jgone" in enabled.ritual("doctor").stdout
