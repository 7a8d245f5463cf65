"""Packages, images and sites that would take the memory along."""

import json
import re
import sys
import tarfile

import pytest

from ritualkit.install import publishing

HATCH = '[build-system]\nbuild-backend = "hatchling.build"\n[project]\nname = "a"\nversion = "1"\n'
SCM = '[build-system]\nrequires = ["setuptools", "setuptools-scm"]\n'
NPM = {"name": "a", "version": "1.0.0"}
CRATE = '[package]\nname = "a"\n'
PAGES = "steps:\n  - uses: actions/upload-pages-artifact@v3\n    with:\n      path: {}\n"


@pytest.mark.parametrize(
    ("exposed", "mended"),
    [
        ({"pyproject.toml": SCM}, {"MANIFEST.in": "prune memory\n"}),
        ({"package.json": json.dumps(NPM)}, {".npmignore": "/memory/\r\n"}),
        ({"package.json": json.dumps(NPM)}, {"package.json": json.dumps(NPM | {"private": True})}),
        (
            {"package.json": json.dumps(NPM | {"files": ["**/*.md"]})},
            {"package.json": json.dumps(NPM | {"files": ["**/*.md", "!memory"]})},
        ),
        ({"Cargo.toml": CRATE}, {"Cargo.toml": CRATE + 'exclude = ["/memory"]\n'}),
        ({"Cargo.toml": CRATE}, {"Cargo.toml": CRATE + "publish = false\n"}),
        ({"Dockerfile": "FROM a\nCOPY . /app\n"}, {".dockerignore": "memory/\n"}),
        ({"Dockerfile": "FROM a\nCOPY . .\n"}, {"Dockerfile": "FROM a\nCOPY src/ .\n"}),
        ({"_config.yml": "title: A\n"}, {"_config.yml": "exclude: [memory/]\n"}),
        (
            {".github/workflows/site.yml": PAGES.format("'.'")},
            {".github/workflows/site.yml": PAGES.format("dist")},
        ),
    ],
)
def test_a_warning_stands_until_the_memory_is_left_out(project, exposed, mended):
    for files, expected in ((exposed, 1), (mended, 0)):
        for path, content in files.items():
            project.write(path, content)
        assert len(publishing.warnings(project.repo, "memory")) == expected


def test_the_line_that_init_gives_keeps_the_memory_out_of_a_real_sdist(project, tmp_path):
    def packs_memory():
        project.run(
            sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, check=True
        )
        with tarfile.open(tmp_path / "a-1.tar.gz") as sdist:
            return any("/memory/" in name for name in sdist.getnames())

    project.write("pyproject.toml", HATCH)
    said = project.ritual("init", check=True).stdout
    line, table = re.search(r"Add `(.+)` under (\[.+\]) in pyproject.toml", said).groups()
    assert line in project.ritual("doctor").stdout
    assert packs_memory()
    project.write("pyproject.toml", f"{HATCH}{table}\n{line}\n")
    assert not packs_memory()
    assert not publishing.warnings(project.repo, "memory")
