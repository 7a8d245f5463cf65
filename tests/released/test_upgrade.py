"""What a team stored with the released kit is whole after the upgrade, and can be removed."""

import os
import stat

from ritualkit import __version__
from tests.released.team import OWN_FILES, OWN_HOOK, UNCOMMITTED, as_json
from tests.support import released


def test_the_upgrade_changes_nothing_of_the_teams(originals):
    before, after = (team.project for team in originals)
    assert after.git("status", "--porcelain") == ""
    for folder in ("memory", "skills", "src"):
        assert after.snapshot(folder) == before.snapshot(folder)
    assert after.read("ritual.toml") == before.read("ritual.toml")
    for path in ("AGENTS.md", ".gitignore", ".claude/settings.json"):
        for line in OWN_FILES[path].splitlines():
            assert line in after.read(path)


def test_the_upgraded_kit_is_this_one_and_is_content(new):
    project = new.project
    assert project.vendored("--version").stdout.split()[1] == __version__
    assert __version__ in (new.folder / "upgrade.txt").read_text()
    for command in ("doctor", "sync --check", "lint --strict --ci --range released..HEAD", "init"):
        project.vendored(*command.split(), check=True)
    assert project.git("status", "--porcelain") == ""


def test_no_file_that_only_the_released_kit_had_is_left(originals, project):
    def kit_files(sandbox):
        return sandbox.git("ls-files", ".ritual").splitlines()

    assert kit_files(originals[1].project) == kit_files(project.enable())


def test_the_memory_reads_the_same(old, new):
    for name in ("batch-size-50", "batch-500", "one-db-writer", "retry-uploads", "old-api"):
        before, after = (as_json(team.project, "fact", "show", name) for team in (old, new))
        assert before.items() <= after.items()
    brief = new.project.vendored("brief", check=True).stdout
    for words in ("café table", "every 500 rows", "not retried", "written in batches"):
        assert words in brief
    assert "batch-500" in [hit["id"] for hit in as_json(new.project, "recall", "rows")]


def test_checkpoints_are_listed_restored_and_added_to(old, new):
    project = new.project
    before, after = (as_json(team.project, "checkpoint", "list") for team in (old, new))
    assert len(before) == 2
    assert all(was.items() <= now.items() for was, now in zip(before, after, strict=True))
    project.vendored("checkpoint", "restore", check=True)
    assert {path: (project / path).read_bytes() for path in UNCOMMITTED} == UNCOMMITTED
    assert stat.S_IMODE((project / "src/app.py").stat().st_mode) == 0o700
    assert os.readlink(project / "link") == "src/app.py"
    assert not (project / "README.md").exists()
    project.vendored("checkpoint", "restore", before[1]["id"], check=True)
    assert project.read("first.txt") == "first\n"
    saved = as_json(project, "checkpoint", "save")
    assert saved["new"]
    # A branch from before the upgrade runs the released kit on the same store.
    (project / "first.txt").unlink()
    released.ritual(project, "checkpoint", "restore", saved["id"], check=True)
    assert project.read("first.txt") == "first\n"


def test_uninstall_leaves_the_teams_own_files_hook_and_checkpoints(new):
    project = new.project
    project.vendored("uninstall", check=True)
    project.git("add", "-A")
    left = project.git("diff", "--cached", "--name-only", "before-ritual").splitlines()
    assert {path.partition("/")[0] for path in left} == {"memory", "ritual.toml"}
    assert project.git("diff", "--cached", "--name-only", "released", "--", "memory") == ""
    assert project.read(".git/hooks/pre-commit") == OWN_HOOK
    assert not (project / ".git/hooks/post-commit").exists()
    assert "ritual" not in project.read(".git/config")
    assert "generated/7.txt" in project.ritual("checkpoint", "list", "--files", check=True).stdout
