import pytest

from tests.guard.asking import case_repository


@pytest.fixture
def repository(tmp_path):
    return case_repository(tmp_path / "repository")
