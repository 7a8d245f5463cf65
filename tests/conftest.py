import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import warm
from tests.support.paths import DEV_CACHE
from tests.support.sandbox import Sandbox

pytest.register_assert_rewrite("tests.pulls.world")
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

FOREIGN = ("GIT_", "GH_", "GITHUB_", "RITUAL_", "AGENT_MEMORY_", "AI_BADGER_", "BABYSIT_", "XDG_")
CLIENTS = ("CLAUDE", "CODEX", "COPILOT", "GEMINI", "HERMES", "PI_", "OPENCODE", "CURSOR")
KEPT = ("RITUAL_DEV_CACHE", "RITUAL_TEST_REQUIRE_TOOLS", "GIT_SSL_CAINFO")
GITCONFIG = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if not {"tmp_path", "originals"} & set(item.fixturenames):
            item.add_marker(pytest.mark.quick)


@pytest.fixture(autouse=True, scope="session")
def _warm_kit(tmp_path_factory):
    warm.folder = tmp_path_factory.mktemp("warm")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the developer's home, git settings or agent session."""
    folder = tmp_path_factory.mktemp("home")
    (folder / ".gitconfig").write_text(GITCONFIG)
    for name in list(os.environ):
        if name.startswith(FOREIGN + CLIENTS) and name not in KEPT:
            monkeypatch.delenv(name)
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    # Shared, so that the launcher downloads its libraries once and not in every test.
    monkeypatch.setenv("XDG_CACHE_HOME", str(DEV_CACHE / "user-cache"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return folder


def new_project(root):
    sandbox = Sandbox.create(root)
    sandbox.commit("Start", {"README.md": "# Shop\n", "src/app.py": "print('hi')\n"})
    return sandbox


@pytest.fixture
def project(tmp_path):
    """A repository with one commit, and without the kit."""
    return new_project(tmp_path / "project")


@pytest.fixture
def enabled(project, tmp_path_factory):
    """The same, with the kit enabled, committed and active. Made once, and then copied."""
    if project.snapshot().keys() != {"README.md", "src", "src/app.py"}:
        return project.enable()  # Another fixture has added to it.
    template = tmp_path_factory.getbasetemp() / "enabled/project"
    if not template.exists():
        new_project(template).enable()
    shutil.rmtree(project.root)
    shutil.copytree(template, project.root, symlinks=True)
    project.git("update-index", "-q", "--refresh")
    return project
