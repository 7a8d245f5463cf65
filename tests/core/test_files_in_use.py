"""Windows refuses to replace a file while another process reads it."""

import os

import pytest

from ritualkit.core import files


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """An open file. Other systems are made to refuse as Windows does."""
    path, replace = tmp_path / "state.json", os.replace
    path.write_bytes(b"old")
    with open(path, "rb") as file:

        def refusing(source, target):
            if not file.closed:
                raise PermissionError(13, "Access is denied")
            replace(source, target)

        if os.name != "nt":
            monkeypatch.setattr(os, "replace", refusing)
        yield file


def test_a_write_waits_for_the_reader(reader, monkeypatch):
    monkeypatch.setattr(files.time, "sleep", lambda _: reader.close())
    files.write(reader.name, b"new")
    assert files.read(reader.name) == b"new"


def test_it_gives_up_and_leaves_the_old_file(reader, tmp_path, monkeypatch):
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    with pytest.raises(PermissionError, match=r"state\.json"):
        files.write(reader.name, b"new")
    assert (os.listdir(tmp_path), reader.read()) == (["state.json"], b"old")
