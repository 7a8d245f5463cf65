import pytest

from tests.commits.agent import Agent


@pytest.fixture
def shop(project, tmp_path, monkeypatch):
    """Just enough of an enabled repository for this checkout's agent hooks to run in it."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    project.commit("Enable", {".ritual/manifest.json": "{}\n"})
    return project


@pytest.fixture
def agent(shop):
    return Agent(shop)
