"""The launcher's bytecode cache, in an enabled repository."""

OUTPUT = ".ritual/scripts/ritualkit/cli/main.py"


def test_an_edit_takes_effect_at_once_and_leaves_no_cache_in_the_tree(enabled):
    assert "Reliable habits" in enabled.vendored("help").stdout
    enabled.write(OUTPUT, enabled.read(OUTPUT).replace("Reliable habits", "Reliable HABITS"))
    assert "Reliable HABITS" in enabled.vendored("help").stdout
    assert not list((enabled / ".ritual").rglob("__pycache__"))


def test_a_damaged_or_unusable_cache_is_done_without(enabled):
    expected = enabled.vendored("help", check=True).stdout
    cached = enabled / ".git/ritual/bytecode/ritualkit.cli.main"
    whole = cached.read_bytes()
    cached.write_bytes(whole[:-100])
    assert enabled.vendored("help").stdout == expected
    assert len(cached.read_bytes()) == len(whole)
    cached.parent.rename(enabled / ".git/elsewhere")
    cached.parent.write_text("not a folder")
    assert enabled.vendored("help").stdout == expected
