"""Runs a command in this process, for the many tests that are not about the launcher."""

import contextlib
import io
import os
from subprocess import CompletedProcess
from unittest import mock

from ritualkit.cli.main import main


def ritual(sandbox, *args, cwd=".", env=(), check=False):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(sandbox / cwd),
        mock.patch.dict(os.environ, env),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        status = main(list(map(str, args)))
    assert not check or status == 0, out.getvalue() + err.getvalue()
    return CompletedProcess(args, status, out.getvalue(), err.getvalue())
