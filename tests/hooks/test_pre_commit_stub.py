import pytest

from tests.hooks.commit_support import REAL_LOG, log_path, waiting


@pytest.fixture
def shop(enabled, monkeypatch):
    monkeypatch.setenv("RITUAL_MEMORY_STUB", "pre-commit")
    enabled.write("src/app.py", "changed\n")
    return enabled


def committed(shop):
    return shop.git("show", "--name-only", "--format=").splitlines()


@pytest.mark.parametrize("how", [["-a"], ["--", "src/app.py"], ["-i", "src/app.py"], []])
def test_the_stub_is_in_the_commit_and_the_tree_is_clean(shop, how):
    if not how:
        shop.git("add", "-A")
    done = shop.run("git", "commit", "-qm", "Change", *how, check=True)
    [stub] = waiting(shop)
    assert committed(shop) == [stub, "src/app.py"]
    assert "src/app.py |" in shop.read(stub)
    assert shop.git("status", "--porcelain") == ""
    assert done.stderr.count("\n") == 1


def test_a_partial_commit_leaves_other_staged_files_staged(shop):
    shop.git("add", shop.write("later", "x"))
    shop.git("commit", "-m", "Change", "--", "src/app.py")
    assert shop.git("status", "--porcelain") == "A  later"
    assert "later" not in shop.read(waiting(shop)[0])


def test_an_amend_updates_its_own_stub_and_a_later_commit_leaves_it(shop):
    shop.commit("Change")
    shop.git("add", shop.write("more", "x"))
    shop.git("commit", "--amend", "--no-edit")
    shop.commit("Next", {"next": "x"})
    [stub] = waiting(shop)
    assert shop.read(stub).count("Commit ") == 1
    assert " more " in shop.read(stub)
    assert committed(shop) == ["next"]
    assert shop.git("status", "--porcelain") == ""


def test_a_commit_that_was_given_up_leaves_no_second_stub(shop):
    assert shop.run("git", "commit", "-am", "").returncode == 1
    shop.git("commit", "-am", "Change")
    [stub] = waiting(shop)
    assert committed(shop) == [stub, "src/app.py"]
    assert shop.read(stub).count("Commit ") == 1


def test_a_real_log_needs_none_and_no_verify_falls_back_to_after_the_commit(shop):
    shop.write(log_path(60), REAL_LOG)
    shop.commit("Change")
    assert not waiting(shop)
    shop.write("src/app.py", "again\n")
    shop.git("commit", "-nam", "Skip")
    assert waiting(shop)
