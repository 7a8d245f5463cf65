import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ritualkit.memory import stems
from tests.memory.commands import add_logs, call, inline_memory, report

LOG = "2020-03-01-000000"


@pytest.fixture
def shop(project):
    inline_memory(project)
    add_logs(project, 21, "batch-50")
    call(project, "review")
    project.write(stems.path(LOG), "**Agent:** Pi\n\nTuned batching in `src/app.py`. 数据库很慢\n")
    return project


def ids(shop, *words):
    return [hit["id"] for hit in report(shop, "recall", *words)]


def test_it_finds_an_archived_fact_by_its_words(shop):
    [hit] = report(shop, "recall", "why is the DATE always iso?")[:1]
    assert (hit["id"], hit["status"], hit["date"]) == ("iso-dates", "archived", "2020-01-01")
    assert hit["snippet"] == "Dates are ISO, always."
    assert shop.read(hit["path"]).split("\n")[hit["line"] - 1] == "- Dates are ISO,"


def test_lookups(shop):
    assert ids(shop, "batch-50", "-n", "3") == ["batch-50", *stems.listed(str(shop.root))[-2:-4:-1]]
    assert ids(shop, "src/app.py") == ids(shop, "数据库") == [LOG]
    assert ids(shop, stems.path(LOG)) == ids(shop, LOG) == [LOG]
    assert LOG in shop.ritual("recall", "./app.py", cwd="src").stdout
    assert ids(shop, "zebra") == []


def test_the_cache_follows_the_files(shop):
    assert ids(shop, "tuned") == [LOG]
    path = shop / stems.path(LOG)
    before = path.stat()
    path.write_text(path.read_text().replace("Tuned", "Zebra"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (ids(shop, "tuned"), ids(shop, "zebra")) == ([], [LOG])
    path.unlink()
    assert ids(shop, "zebra") == []


def test_a_corrupt_or_impossible_cache_changes_no_answer(shop):
    expected = report(shop, "recall", "batch")
    [cache] = (shop / ".git/ritual/recall").iterdir()
    for damage in (cache.read_bytes()[:5000], b"junk"):
        cache.write_bytes(damage)
        assert report(shop, "recall", "batch") == expected
    cache.unlink()
    cache.parent.rmdir()
    cache.parent.write_text("in the way")
    assert report(shop, "recall", "batch") == expected


def test_an_unreadable_file_is_named_every_time(shop, capsys):
    shop.write(stems.path("2020-04-01-000000"), b"\0\0\0\0\1")
    for _ in range(2):
        assert ids(shop, "tuned") == [LOG]
        assert "2020-04-01-000000" in capsys.readouterr().err


SYNTAX = st.sampled_from([*"\"*^:()-+%_\\/' \udcff", "NEAR", "AND", "NOT", "text:", "batch"])


@settings(max_examples=60)
@given(st.one_of(st.text(), st.lists(SYNTAX).map("".join)))
def test_any_query_is_safe(shop, query):
    assert call(shop, "recall", "--", query)[0] == 0
