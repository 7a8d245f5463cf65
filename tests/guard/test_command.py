"""`ritual guard`."""

import json

from tests.support.paths import LAUNCHER
from tests.support.sandbox import Sandbox, run


def test_it_works_outside_a_repository(tmp_path):
    blocked = run(LAUNCHER, "guard", "ls; git push -f", cwd=tmp_path)
    assert (blocked.returncode, blocked.stderr) == (1, "")
    assert blocked.stdout.startswith("blocked (safe): git push -f\n")
    assert "--force-with-lease" in blocked.stdout

    allowed = run(LAUNCHER, "guard", "git push", cwd=tmp_path)
    assert (allowed.returncode, allowed.stdout) == (0, "allowed (safe)\n")


def test_the_profile_comes_from_the_flag_or_the_settings(project):
    project.write("ritual.toml", '[guard]\nprofile = "strict"\n')
    assert project.ritual("guard", "git add .", cwd="src").returncode == 1
    assert project.ritual("guard", "--profile", "safe", "git add .").returncode == 0
    assert project.ritual("guard", "--profile", "off", "git clean -f").returncode == 0

    project.write("ritual.toml", '[guard]\nprofile = "firm"\n')
    done = project.ritual("guard", "git add .")
    assert done.returncode == 2
    assert "guard.profile" in done.stderr


def test_json(project):
    done = project.ritual("guard", "--format", "json", "--shell", "powershell", "& git clean -fd")
    report = json.loads(done.stdout)
    assert (report["verdict"], report["rule"], report["part"]) == (
        "block",
        "forced-clean",
        "git clean -fd",
    )
    assert (
        json.loads(project.ritual("guard", "--format", "json", "ls").stdout)["verdict"] == "allow"
    )


def test_the_command_may_come_as_words_or_on_standard_input(project):
    assert project.ritual("guard", "--", "git", "reset", "--hard").returncode == 1
    assert project.ritual("guard", "--", "git", "commit", "-m", "a; git push -f").returncode == 0
    assert project.ritual("guard", "-", stdin="ls\ngit stash clear\n").returncode == 1
    assert project.ritual("guard").returncode == 2


def test_it_foresees_a_restore_that_no_checkpoint_would_cover(project):
    project.write("ritual.toml", "[checkpoints]\nenabled = false\n")
    assert project.ritual("guard", "git restore README.md").stdout == "allowed (safe)\n"
    project.write("README.md", "edited\n")
    done = project.ritual("guard", "git restore README.md")
    assert done.returncode == 1
    assert "checkpoints are switched off" in done.stdout


def test_it_changes_nothing(enabled):
    enabled.write("README.md", "edited\n")
    before = enabled.snapshot(), Sandbox(enabled / ".git").snapshot()
    done = enabled.ritual("guard", "git checkout -- README.md", check=True)
    assert done.stdout == "allowed (safe), after saving a checkpoint\n"
    assert (enabled.snapshot(), Sandbox(enabled / ".git").snapshot()) == before
