import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from ritualkit.core import files, state
from ritualkit.core.errors import RitualError


def test_write_keeps_a_symlink_and_the_mode(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    files.write(str(tmp_path / "link"), b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir(tmp_path)) == ["link", "real"]


def test_create_never_replaces(tmp_path):
    path = str(tmp_path / "log.md")
    assert [files.create(path, b"first"), files.create(path, b"second")] == [True, False]
    assert files.read(path) == b"first"


def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not a regular file"):
        files.read(str(tmp_path / "pipe"))


@pytest.mark.parametrize("target", ["..", ".git/hooks"])
def test_a_symlink_cannot_steer_a_write_out_of_the_work_tree(project, target):
    (project / "memory").symlink_to(target)
    with pytest.raises(RitualError, match="outside the work tree"):
        files.confine(str(project.root), "memory/new.md")


class Counter(NamedTuple):
    n: int = 0


def test_parallel_state_updates_are_all_kept_and_corrupt_state_is_empty(tmp_path):
    path = tmp_path / "state.json"
    path.write_text('{"n": ')

    def add(_):
        with state.editing(str(path), Counter) as edit:
            edit.value = Counter(edit.value.n + 1)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(40)))
    assert state.read(str(path)) == {"n": 40}
