"""Makes jinja2, python-frontmatter and mistune importable, for the commands that may use them."""

import functools
import hashlib
import os
import shutil
import sys
from importlib.util import find_spec

from ritualkit.core import files, kit, process, state
from ritualkit.core.errors import RitualError, describe

# Set by hooks for the commands they start: a hook never installs anything.
NO_INSTALL = "RITUAL_NO_INSTALL"
_MODULES = ("jinja2", "frontmatter", "mistune", "yaml", "wcmatch", "webencodings")
_REQUIREMENTS = kit.path("scripts", "requirements.txt")
_NAMES = "jinja2, python-frontmatter and mistune"


class UnavailableError(RitualError):
    """The libraries are not there, and cannot be installed now."""


@functools.cache
def ensure() -> None:
    """Use the installed package's own libraries, else a private copy in the user's cache."""
    if all(find_spec(name) for name in _MODULES):
        return
    target = folder()
    if not _is_whole(target):
        if os.environ.get(NO_INSTALL):
            raise UnavailableError(f"{_NAMES} are not installed yet. Run `{kit.COMMAND} sync`.")
        try:
            _install(target)
        except OSError as error:
            raise UnavailableError(
                f"cannot install {_NAMES} ({describe(error)}). "
                "Set XDG_CACHE_HOME to a writable folder, and run this again."
            ) from None
    sys.path.append(target)


def folder() -> str:
    # Compiled wheels fit one interpreter version, and the pins belong to one kit version.
    pins = hashlib.sha256((files.read(_REQUIREMENTS) or b"").replace(b"\r", b"")).hexdigest()[:12]
    return os.path.join(state.user_cache(), f"libraries-{sys.implementation.cache_tag}-{pins}")


def _is_whole(folder: str) -> bool:
    return all(os.path.isfile(os.path.join(folder, name, "__init__.py")) for name in _MODULES)


def _install(folder: str) -> None:
    with files.Lock(os.path.dirname(folder)):
        if _is_whole(folder):
            return
        print(f"ritual: installing {_NAMES} into {folder} (once)", file=sys.stderr)
        staging = folder + ".partial"
        for leftover in (staging, folder):
            shutil.rmtree(leftover, ignore_errors=True)
        try:
            _download(staging)
            os.rename(staging, folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _download(target: str) -> None:
    options = ["--quiet", "--require-hashes", "--only-binary", ":all:", "--target", target]
    # Settings that suit the user's own environments would make pip refuse a private folder.
    env = {**os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0", "PIP_NO_INPUT": "1"}
    env.setdefault("PIP_RETRIES", "1")
    result = process.run([*_installer(), *options, "-r", _REQUIREMENTS], env=env)
    if result.code != 0:
        cause = (result.message.splitlines() or ["no message"])[-1][:200]
        raise UnavailableError(
            f"cannot download {_NAMES} ({cause}). Run this once with access to PyPI."
        )


def _installer() -> list[str]:
    """This Python's pip, the copy that Python bundles, or uv."""
    python = [sys.executable, "-I"]
    if process.run([*python, "-c", "import pip"]).code == 0:
        return [*python, "-m", "pip", "install"]
    ensurepip = find_spec("ensurepip")
    bundled = os.path.join(os.path.dirname(ensurepip.origin or ""), "_bundled") if ensurepip else ""
    for folder in (bundled, "/usr/share/python-wheels"):
        for name in files.listing(folder):
            if name.startswith("pip-"):
                return [*python, os.path.join(folder, name, "pip"), "install"]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable]
    raise UnavailableError(
        f"{sys.executable} has no pip to install {_NAMES}. "
        "Install pip (Debian and Ubuntu: python3-pip) or uv, and run this again."
    )
