import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ritualkit.memory.format1.merge import Merge
from ritualkit.memory.reading import documents
from tests.memory.commands import INLINE, add_logs, call, findings, inline_memory, report, texts

BATCH = INLINE[INLINE.index("- Batches") : INLINE.index("\n## Conventions")]


def fact(name):
    return f"\n- About {name}.\n  <!-- id: {name} | uses: 1 | tier: working -->\n"


def edited(*pairs):
    result = INLINE
    for old, new in pairs:
        assert old in result
        result = result.replace(old, new, 1)
    return result


def merge(ours, theirs, base=INLINE):
    done = Merge(*(documents.parse("", version) for version in (base, ours, theirs)))
    return done.document.source.raw, done.conflicts


WORDING = ("hold 50", "hold 60")
REFRESH = ("uses: 1 | tier: working", "uses: 7 | tier: active")
RETIRE = ("tier: working", "tier: superseded")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (WORDING, REFRESH),
        (WORDING, ("Dates are ISO", "Dates are epochs")),
        ((BATCH, BATCH + fact("a-a")), WORDING),
        (("[ ] Retry", "[x] Retry"), ("uploads.", "uploads twice.")),
        (("(none yet)", "2021-01-01"), ("shop", "store")),
        (("## Conventions", "## Habits"), ("\n- Dates", fact("a-a") + "\n- Dates")),
        (
            ("Members\n", "Members\n\n## New\n" + fact("a-a")),
            ("Members\n", "Members\n" + fact("b-b")),
        ),
    ],
)
def test_different_changes_merge_either_way_round(ours, theirs):
    both = edited(ours, theirs), 0
    assert merge(edited(ours), edited(theirs)) == merge(edited(theirs), edited(ours)) == both


def test_additions_in_one_place_are_both_kept():
    ours, theirs = (edited((BATCH, BATCH + added)) for added in (fact("a-a"), "- Plain.\n"))
    assert merge(ours, theirs) == (edited((BATCH, BATCH + fact("a-a") + "- Plain.\n")), 0)
    ours, theirs = (INLINE + "\n## New\n" + fact(name) for name in ("a-a", "b-b"))
    assert merge(ours, theirs) == (ours + fact("b-b"), 0)


@pytest.mark.parametrize(
    ("loser", "winner"),
    [
        (
            ("(none yet)", "2021-01-02 | through 2021-01-01-100000"),
            ("(none yet)", "2021-01-02 (through 2021-01-01-110000.md)"),
        ),
        (("uses: 1 | tier: working", "uses: 2 | tier: archive-candidate"), REFRESH),
        (REFRESH, ("\n" + BATCH, "")),
        (("\n" + BATCH, ""), RETIRE),
    ],
)
def test_the_later_value_wins(loser, winner):
    first, second = edited(loser), edited(winner)
    assert merge(first, second) == merge(second, first) == (second, 0)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (WORDING, ("hold 50", "hold 70")),
        (WORDING, ("\n" + BATCH, "")),
        (WORDING, RETIRE),
        (
            ("working", "superseded | superseded-by: a-a"),
            ("working", "superseded | superseded-by: b-b"),
        ),
        (
            ("Members\n", "Members\n" + fact("a-a")),
            (BATCH, BATCH + fact("a-a").replace("About", "Not")),
        ),
        (("shop", "store"), ("shop", "market")),
        (("no footer", "my words"), ("no footer", "your words")),
    ],
)
def test_two_changes_to_one_meaning_stay_a_conflict(ours, theirs):
    result, conflicts = merge(edited(ours), edited(theirs))
    assert conflicts == result.count("<<<<<<< ") == result.count("\n>>>>>>> ") == 1
    lines = set(result.split("\n"))
    assert {*edited(ours).split("\n"), *edited(theirs).split("\n")} - {*INLINE.split("\n")} <= lines


BLOCKS = [*map(fact, ("a-a", "b-b", "c-c", "d-d", "e-e")), "\n## One\n", "\n## Two\n", "\nProse.\n"]
VERSIONS = st.lists(st.sampled_from(BLOCKS), unique=True).map("".join)


@settings(max_examples=200)
@given(VERSIONS, VERSIONS, VERSIONS)
def test_no_fact_is_lost_or_doubled_and_one_sided_changes_are_taken_as_they_are(base, ours, theirs):
    assert (
        merge(ours, base, base) == merge(base, ours, base) == merge(ours, ours, base) == (ours, 0)
    )
    old, mine, other, merged = (
        [found.id for found in documents.parse("", version).facts]
        for version in (base, ours, theirs, merge(ours, theirs, base)[0])
    )
    assert sorted(merged) == sorted(({*mine, *other} - {*old}) | ({*mine} & {*other}))


def test_the_command_keeps_our_encoding_and_tells_a_conflict_by_its_exit_code(project):
    def run(ours, theirs):
        project.write("base", INLINE)
        project.write("ours", ours.replace("\n", "\r\n").encode("utf-16"))
        project.write("theirs", theirs)
        code = project.ritual("merge-memory", "base", "ours", "theirs").returncode
        return code, (project / "ours").read_bytes().decode("utf-16")

    assert run(edited(WORDING), edited(REFRESH)) == (
        0,
        edited(WORDING, REFRESH).replace("\n", "\r\n"),
    )
    assert run(edited(WORDING), edited(RETIRE))[0] == 1
    assert run(INLINE, b"\0\0\0\0\1")[0] == 2


def test_two_branches_that_both_reviewed_merge_and_one_more_review_mends_the_rest(enabled):
    shop = inline_memory(enabled)
    shop.commit("Memory")
    shop.git("branch", "side")
    for branch, used in (("side", "batch-50"), ("main", "(none)")):
        shop.git("switch", "-q", branch)
        add_logs(shop, 22, used)
        if branch == "side":
            for log in (shop / "memory/sessions").glob("*00.md"):
                if "batch-50\n" in log.read_text():
                    log.rename(str(log).replace("00.md", "01.md"))
        call(shop, "fact", "add", f"from-{branch}", f"Learnt on {branch}.")
        call(shop, "review")
        shop.commit(f"Review on {branch}")
    expected = sorted([*texts(shop), ("from-side", "Learnt on side.")])
    shop.git("merge", "side", "-m", "Merge")
    assert report(shop, "lint")["sessions_since_review"] == 22
    call(shop, "review")
    assert texts(shop) == expected
    assert set(findings(shop)) <= {"thread-stale"}
    assert shop.read("memory/archive/INDEX.md").count("- iso-dates") == 1


@pytest.mark.parametrize("is_archived_here", [True, False])
def test_rival_successors_conflict_even_once_the_old_fact_is_archived(is_archived_here):
    ours, theirs = (
        fact(name).replace(" -->", " | supersedes: batch-50 -->") for name in ("a-a", "b-b")
    )
    old = "" if is_archived_here else BATCH.replace(*RETIRE)
    merged, conflicts = merge(edited((BATCH, old + ours)), edited((BATCH, theirs)))
    assert conflicts == 1
    assert f"<<<<<<< ours{ours}======={theirs}>>>>>>> theirs" in merged
    assert merged.count("id: b-b") == 1
