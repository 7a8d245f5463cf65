import shutil

import pytest

from tests.conftest import new_project
from tests.support.sandbox import Sandbox


def _copy(template, target):
    ignored = shutil.ignore_patterns("*.sample", "programs")
    shutil.copytree(template, target, ignore=ignored, dirs_exist_ok=True)


@pytest.fixture
def project(tmp_path, tmp_path_factory):
    """As for all tests, but made once and then copied."""
    template = tmp_path_factory.getbasetemp() / "pulls-project"
    if not template.exists():
        new_project(template).git("config", "maintenance.auto", "false")
    _copy(template, tmp_path / "project")
    return Sandbox(tmp_path / "project")


@pytest.fixture
def world(tmp_path, tmp_path_factory):
    from tests.pulls.world import World

    template = tmp_path_factory.getbasetemp() / "pulls-world"
    if not template.exists():
        World(new_project(template / "project"), template)
    _copy(template, tmp_path)
    project = Sandbox(tmp_path / "project")
    project.write(".git/config", project.read(".git/config").replace(str(template), str(tmp_path)))
    project.git("update-index", "-q", "--refresh")
    return World(project, tmp_path)
