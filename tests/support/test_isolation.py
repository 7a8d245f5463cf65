import fcntl
import os
import socket
import subprocess

import pytest

from tests.support import isolation


def test_only_loopback_and_a_clean_environment(monkeypatch, home):
    monkeypatch.setenv("SOME_TOKEN", "dummy")
    devices, variables = isolation.call(lambda: (socket.if_nameindex(), dict(os.environ)))
    assert [name for _, name in devices] == ["lo"]
    assert "SOME_TOKEN" not in variables
    assert variables["HOME"] == str(home)


def test_a_server_outside_is_out_of_reach():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        with pytest.raises(AssertionError, match="ConnectionRefusedError"):
            isolation.call(socket.create_connection, address)


@isolation.isolated
def test_a_nested_call_reaches_the_same_servers():
    with socket.create_server(("127.0.0.1", 0)) as server:
        isolation.call(lambda: socket.create_connection(server.getsockname()).sendall(b"hi"))
        assert server.accept()[0].recv(2) == b"hi"


@isolation.isolated
def test_git_and_python_are_on_the_path(project):
    assert project.git("log", "--format=%s") == "Start"
    project.run("python3", "-c", "import tomllib", check=True)


def test_nothing_outlives_the_call(tmp_path):
    def leave_a_lock_holder():
        with (tmp_path / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            subprocess.Popen(["sleep", "600"], stdout=lock, start_new_session=True)

    isolation.call(leave_a_lock_holder)
    with (tmp_path / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_a_failure_comes_out():
    isolation.call(int)  # skips where there are no namespaces
    with pytest.raises(AssertionError, match="no good"):
        isolation.call(pytest.fail, "no good")


def test_require_refuses_outside():
    with pytest.raises(RuntimeError, match="loopback-only"):
        isolation.require()
