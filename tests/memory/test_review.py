import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ritualkit.memory import stubs
from ritualkit.memory.reading import store
from tests.memory.commands import (
    INLINE,
    add_logs,
    call,
    findings,
    inline_memory,
    live,
    new_memory,
    report,
    texts,
)
from tests.support import faults
from tests.support.paths import log_path
from tests.support.sandbox import Sandbox


@pytest.fixture
def shop(project):
    return inline_memory(project)


def test_a_fact_is_archived_at_idle_21_unchanged_and_returns_when_used(shop):
    before = texts(shop)
    add_logs(shop, 20)
    shop.write(log_path("2020-06-01-000000"), stubs.AGENT_LINE)
    assert report(shop, "review")["archived"] == []
    block = "\n".join(live(shop)["iso-dates"].lines)
    assert "archive-candidate" in block
    (shop / log_path("2020-06-01-000000")).unlink()
    add_logs(shop, 1)
    assert report(shop, "review")["archived"] == ["batch-50", "iso-dates"]
    [archive] = store.Files(str(shop.root)).archives
    assert block in archive.source.plain
    name = archive.path.rpartition("/")[2]
    assert f"- iso-dates — Dates are ISO, always. — faded — {name}\n" in shop.read(
        "memory/archive/INDEX.md"
    )
    assert "## Conventions\n\n- A bullet with no footer.\n" in shop.read("memory/continuity.md")

    add_logs(shop, 1, "- iso-dates")
    assert report(shop, "review")["reactivated"] == ["iso-dates"]
    assert (live(shop)["iso-dates"].tier, live(shop)["iso-dates"].fields["uses"]) == ("active", "2")
    assert texts(shop) == before
    assert findings(shop) == []


def test_a_dry_run_and_a_second_run_change_nothing(shop):
    add_logs(shop, 25)
    before = shop.snapshot()
    planned = report(shop, "review", "--dry-run")
    assert shop.snapshot() == before
    assert report(shop, "review") == planned | {"dry_run": False}
    after = shop.snapshot()
    assert report(shop, "review")["changed"] == []
    assert shop.snapshot() == after


def test_it_lists_what_needs_judgment_until_that_is_done(shop):
    add_logs(shop, 41)
    call(shop, "thread", "open", "long-one", "A story" + "\nand more" * 8)
    call(shop, "thread", "close", "long-one")
    shop.write(log_path("2021-01-01-000000"), stubs.AGENT_LINE)
    found = report(shop, "review")
    kinds = ("stubs", "long_closed_threads", "stale_threads", "invariants_due")
    expected = ["2021-01-01-000000"], ["long-one"], ["retry-uploads"], ["one-writer"]
    assert tuple(found[kind] for kind in kinds) == expected
    call(shop, "log", "--stub", "2021-01-01-000000", "Uploads.", "--ref", "retry-uploads")
    call(shop, "fact", "edit", "long-one", "In short.")
    call(shop, "review", "--stamp", "invariants")
    call(shop, "review", "--stamp", "harvest")
    assert "judgment" not in call(shop, "review")[1]
    assert "- **last_harvest:** 20" in shop.read("memory/continuity.md")


def test_late_and_future_logs(shop):
    shop.write(log_path("2999-01-01-000000"), "**Agent:** Pi")
    assert report(shop, "review")["stamp"].endswith("through 2020-01-01-120000")
    assert report(shop, "lint")["sessions_since_review"] == 0
    shop.write(log_path("2019-01-01-000000"), "**Agent:** Pi")
    assert report(shop, "lint")["sessions_since_review"] == 1
    call(shop, "review")
    assert report(shop, "lint")["sessions_since_review"] == 0


def test_nothing_moves_while_a_log_is_unreadable_or_copies_differ(shop):
    add_logs(shop, 25)
    bad = shop.write(log_path("2021-01-01-000000"), b"\0\0\0\0\1")
    assert call(shop, "review")[0] == 1
    bad.unlink()
    shop.write(
        "memory/archive/2020-Q1.md", "- Batches hold 9.\n  <!-- id: batch-50 | uses: 1 -->\n"
    )
    before = texts(shop)
    assert report(shop, "review")["differing_copies"] == ["batch-50"]
    assert texts(shop) == before


def test_a_table_index_gains_a_row(shop):
    shop.write(
        "memory/archive/INDEX.md",
        "| id | what | why | where |\n|-|-|-|-|\n| a-b | x | y | z |\n\nEnd.\n",
    )
    call(shop, "fact", "supersede", "batch-50", "--void")
    call(shop, "review")
    assert "z |\n| batch-50 | Batches hold 50 rows. | superseded | 20" in shop.read(
        "memory/archive/INDEX.md"
    )


@pytest.mark.parametrize("mode", faults.MODES)
def test_broken_at_any_write_it_loses_nothing_and_the_next_run_finishes(shop, mode):
    footer = "  <!-- id: {} | created: 2020-01-01 | uses: 1 | tier: active -->\n"
    shop.write("memory/open-threads/thread-old-one.md", "- [x] Done.\n" + footer.format("old-one"))
    shop.write("memory/archive/2020-Q1.md", "- Wanted again.\n" + footer.format("back-one"))
    shop.write("memory/archive/INDEX.md", "- back-one — Wanted again. — faded — 2020-Q1.md\n")
    add_logs(shop, 25)
    add_logs(shop, 1, "back-one")
    before, outcomes = texts(shop), []
    for copy, result in faults.each(shop, mode, "review", skip=r"\.git/ritual"):
        assert result.returncode == (-9 if mode == "kill" else 2)
        assert set(texts(copy)) == set(before)
        assert call(copy, "review")[0] == 0
        outcomes.append(copy.snapshot("memory"))
    call(shop, "review")
    assert texts(shop) == before
    assert len(outcomes) > 10
    assert all(outcome == shop.snapshot("memory") for outcome in outcomes)


IDS = st.sampled_from(["batch-50", "retry-uploads", "new-1", "new-2", "new-3"])
PIECES = ["word ", "\n", "\r", "- ", "[ ] ", "```", "## ", "<!-- id: a-b | -->", "---", "é", "> "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
STEPS = st.one_of(
    st.tuples(st.sampled_from(["fact add", "thread open", "thread close"]), IDS, TEXTS),
    st.tuples(st.just("fact supersede"), IDS, IDS, TEXTS),
    st.tuples(st.just("fact reactivate"), IDS),
    st.tuples(st.just("log"), TEXTS),
    st.tuples(st.sampled_from(["review", "time passes"])),
)


@settings(max_examples=60)
@given(st.booleans(), st.lists(STEPS, min_size=4, max_size=14))
def test_no_sequence_of_commands_loses_or_duplicates_a_fact(tmp_path_factory, inline, steps):
    shop = Sandbox(tmp_path_factory.mktemp("memory"))
    shop.write("memory/continuity.md", INLINE) if inline else new_memory(shop)
    shop.write("memory/decay-policy.md", "archive_window: 1")
    for command, *args in steps:
        before = texts(shop)
        if command == "time passes":
            add_logs(shop, 2)
            continue
        code, _ = call(shop, *command.split(), *(["--", *args] if args else []))
        after = dict(texts(shop))
        assert code in (0, 1, 2)
        assert len(after) == len(texts(shop))
        assert all(after[name].startswith(content) for name, content in before)
        adds = code == 0 and command in ("fact add", "thread open", "fact supersede")
        assert len(after) == len(before) + adds
    call(shop, "review")
    assert report(shop, "review")["changed"] == []
    assert call(shop, "lint")[0] == 0


def test_it_mends_a_union_merge_that_left_one_text_with_two_footers(shop):
    add_logs(shop, 25)
    call(shop, "review")
    [archive] = store.Files(str(shop.root)).archives
    footer = archive.lines[archive.facts[0].footer] + "\n"
    doubled = archive.source.plain.replace(footer, footer + footer.replace("working", "active"))
    shop.write(archive.path, doubled)
    assert report(shop, "review")["deduplicated"] == ["batch-50"]
    assert shop.read(archive.path) == archive.source.plain


@pytest.mark.parametrize(
    "label", ["- __last_review:__", "1. **last_review**:", "-\xa0`last_review`:", "- last_review:"]
)
def test_the_stamp_is_read_back_in_whatever_form_it_is_written(project, label):
    inline_memory(project)
    content = project.read("memory/continuity.md")
    project.write("memory/continuity.md", content.replace("- **last_review:**", label))
    call(project, "review")
    assert f"{label} 20" in project.read("memory/continuity.md")
    assert report(project, "lint")["sessions_since_review"] == 0


def test_copies_that_name_different_successors_both_stay(project):
    inline_memory(project)
    copy = "- Old.\n  <!-- id: old-one | tier: superseded | superseded-by: {} -->\n"
    project.write("memory/archive/2020-Q1.md", copy.format("batch-50") + copy.format("iso-dates"))
    assert report(project, "review")["differing_copies"] == ["old-one"]
