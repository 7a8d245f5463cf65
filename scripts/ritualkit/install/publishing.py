"""Packages, images and sites that would take the memory along, each with the line that stops it."""

import contextlib
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ritualkit.core import files, text
from ritualkit.core.errors import RitualError
from ritualkit.core.git import Repo
from ritualkit.install import documents, ignores
from ritualkit.vendors.trust import at

# Backends whose source distribution is all that git holds, with the table that takes `exclude`.
_WHOLE_TREE_BACKENDS = {
    "hatchling": ("tool.hatch.build.targets.sdist", "exclude"),
    "flit_core": ("tool.flit.sdist", "exclude"),
    "scikit_build_core": ("tool.scikit-build.sdist", "exclude"),
    "maturin": ("tool.maturin", "exclude"),
}
_COPIES_ALL = r"(?im)^\s*(COPY|ADD)\s+(--(?!from)\S+\s+)*(\[\s*\")?(\./?|\*)[\s\"]"
_UPLOADS_ROOT = r"upload-pages-artifact@(.*\n){1,6}?\s*path:\s*['\"]?\./?['\"]?\s*(#.*)?\n"


def warnings(repo: Repo, memory: str) -> list[str]:
    found: list[str] = []
    for check in (_python, _setuptools, _npm, _cargo, _docker, _pages):
        with contextlib.suppress(RitualError):  # A broken file builds nothing.
            found += (
                f"{what} would publish {memory}/. Add {line}."
                for what, line in check(_Project(repo, memory))
            )
    return found


class _Project:
    def __init__(self, repo: Repo, memory: str) -> None:
        self.repo = repo
        self.memory = memory

    def text(self, path: str) -> str | None:
        source = text.read(self.repo.path(path), path)
        return source.plain if source else None

    def table(self, path: str) -> dict[str, Any]:
        return documents.load(self.repo.path(path), path)

    def covers(self, patterns: object) -> bool:
        """Whether a list of patterns, or the lines of an ignore file, match the memory's logs."""
        if isinstance(patterns, list):  # There, a folder after `!` takes all below it along.
            lines = [re.sub(r"^(!.*?)/?$", r"\1/**", str(pattern)) for pattern in patterns]
        else:
            lines = str(patterns or "").splitlines()
        rules = "\n".join(line.removeprefix("./") for line in lines)
        return bool(ignores.matched(self.repo, rules, [f"{self.memory}/sessions/log.md"]))


Found = Iterator[tuple[str, str]]


def _python(project: _Project) -> Found:
    settings = project.table("pyproject.toml")
    backend = str(at(settings, "build-system", "build-backend")).partition(".")[0]
    if backend not in _WHOLE_TREE_BACKENDS:
        return
    name, key = _WHOLE_TREE_BACKENDS[backend]
    tables = [at(settings, *name.split("."))]
    if backend == "hatchling":
        tables.append(at(settings, "tool", "hatch", "build"))
        tables.append(at(project.table("hatch.toml"), "build", "targets", "sdist"))
        chosen = [at(t, k) for t in tables for k in ("include", "only-include", "packages")]
        if any(chosen) and not any(map(project.covers, chosen)):
            return
    if not any(project.covers(at(table, key)) for table in tables):
        pattern = f"/{project.memory}" if backend == "hatchling" else f"{project.memory}/**"
        yield "The Python sdist", f'`{key} = ["{pattern}"]` under [{name}] in pyproject.toml'


def _setuptools(project: _Project) -> Found:
    sources = "".join(project.text(p) or "" for p in ("pyproject.toml", "setup.py", "setup.cfg"))
    rules = project.text("MANIFEST.in") or ""
    pruned = re.findall(r"(?m)^\s*(?:prune|recursive-exclude)\s+(\S+)", rules)
    takes_all = re.search(r"(?m)^\s*(graft\s+\./?\s*$|global-include\b.*\*(\.md)?(\s|$))", rules)
    if (takes_all or re.search(r"setuptools[_-]scm", sources)) and not project.covers(pruned):
        yield "The Python sdist", f"`prune {project.memory}` to MANIFEST.in"


def _npm(project: _Project) -> Found:
    package = project.table("package.json")
    if package.get("private") or not {"name", "version"} <= package.keys():
        return
    if "files" in package:
        if project.covers(package["files"]):
            yield "The npm package", f'`"!{project.memory}"` to `files` in package.json'
        return
    rules = project.text(".npmignore")
    if not project.covers(project.text(".gitignore") if rules is None else rules):
        copied = " (begin it as a copy of .gitignore, which it replaces)" if rules is None else ""
        yield "The npm package", f"`/{project.memory}/` to .npmignore{copied}"


def _cargo(project: _Project) -> Found:
    package = project.table("Cargo.toml").get("package")
    if not isinstance(package, dict) or package.get("publish") in (False, []):
        return
    if "include" in package:
        if project.covers(package["include"]):
            yield "The crate", f'`"!/{project.memory}"` to `include` in Cargo.toml'
    elif not project.covers(package.get("exclude")):
        yield "The crate", f'`exclude = ["/{project.memory}"]` under [package] in Cargo.toml'


def _docker(project: _Project) -> Found:
    for name in sorted(files.listing(project.repo.root)):
        is_recipe = re.fullmatch(r"(?i)(.+\.)?(docker|container)file(\.(?!dockerignore).+)?", name)
        if is_recipe and re.search(_COPIES_ALL, project.text(name) or ""):
            own = f"{name}.dockerignore"
            rules = own if project.text(own) is not None else ".dockerignore"
            # Docker's patterns start at the root.
            lines = (project.text(rules) or "").splitlines()
            if not project.covers([re.sub(r"^(!?)(\./|/)?", r"\1/", line) for line in lines]):
                yield f"The image of {name}", f"`{project.memory}/` to {rules}"
                return


def _pages(project: _Project) -> Found:
    memory = project.memory
    for site in ("", "docs/"):
        inside = memory.removeprefix(site)
        if memory.startswith(site) and project.text(f"{site}_config.yml") is not None:
            listed = project.table(f"{site}_config.yml").get("exclude") or []
            names = {posixpath.normpath(str(name)).strip("/") for name in listed}
            if not inside.startswith(("_", ".")) and not names & {inside, inside.split("/")[0]}:
                yield "The Pages site", f"`{inside}` to `exclude` in {site}_config.yml"
            return
    mkdocs = project.text("mkdocs.yml")
    if mkdocs is not None and memory.startswith("docs/") and memory[5:] not in mkdocs:
        yield "The MkDocs site", f"`exclude_docs: /{memory[5:]}/` to mkdocs.yml"
    for name in sorted(files.listing(project.repo.path(".github/workflows"))):
        workflow = (project.text(f".github/workflows/{name}") or "") + "\n"
        if re.search(_UPLOADS_ROOT, workflow) and memory not in workflow:
            yield "The Pages site", f"`- run: rm -r '{memory}'` before the upload in {name}"
            return
    if project.text("CNAME") is not None and project.text(".nojekyll") is None:
        yield "The Pages site", f"`exclude: [{memory}]` to a new _config.yml"
