import pytest


@pytest.fixture
def world(project, tmp_path):
    from tests.pulls.world import World

    return World(project, tmp_path)
