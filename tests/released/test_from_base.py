"""The manual's way to run the base's kit, where base and branch have different versions."""

import pytest

from ritualkit import __version__
from tests.support import released

PIPE = "git show {0}:.ritual/scripts/ritualkit/pulls/from_base.py | python3 -I - {0} {1}"


@pytest.mark.parametrize(
    ("base", "branch", "version"),
    [("released", "main", released.VERSION), ("main", "released", __version__)],
)
def test_the_bases_kit_runs_whatever_is_checked_out(new, base, branch, version):
    project = new.project
    project.git("checkout", "-q", branch)
    said = project.run("sh", "-c", PIPE.format(base, "--version"), check=True).stdout
    assert said.splitlines()[0] == f"ritual {version}"
    assert (
        "usage" in project.run("sh", "-c", PIPE.format(base, "pr merge --help"), check=True).stdout
    )
    assert project.git("status", "--porcelain") == ""
