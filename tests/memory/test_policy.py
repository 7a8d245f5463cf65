import pytest

from ritualkit.memory import policy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_and_bullet(project, encoding):
    source = "# Règles\r\n* **review_every:** 4 # c\r\n- `Active_Window`: 5\r\n- enabled: true"
    project.write(policy.FILE, source.encode(encoding))
    found = policy.load(str(project.root))
    assert (found.review_every, found.active_window, found.archive_window) == (4, 5, 20)
    assert found.enabled


def test_the_first_number_wins_and_longer_keys_are_others():
    source = "old_review_every: 1\nreview_every: soon\nreview_every: 7\nreview_every: 9"
    assert policy.parse(source, {}).review_every == 7


def test_variables_override_and_a_bad_one_is_noted():
    env = {"RITUAL_REVIEW_EVERY": "2", "RITUAL_ACTIVE_WINDOW": "many"}
    found = policy.parse("review_every: 7\nactive_window: 6", env)
    assert (found.review_every, found.active_window) == (2, 6)
    assert "RITUAL_ACTIVE_WINDOW" in found.problems[0]


def test_an_unreadable_file_gives_the_defaults_and_says_so(project):
    (project / policy.FILE).mkdir(parents=True)
    found = policy.load(str(project.root))
    assert found.review_every == 10
    assert policy.FILE in str(found.unreadable)
