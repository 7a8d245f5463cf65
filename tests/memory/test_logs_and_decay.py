import pytest

from ritualkit.memory.format1 import decay
from ritualkit.memory.policy import Policy
from ritualkit.memory.reading import documents, logs, store
from ritualkit.memory.reading.usage import Usage
from tests.lint.texts import SAVED_AS, STUB, fact, log, stem
from tests.support.generated_memory import generate

HEADING = "## Memory References\n"


@pytest.mark.parametrize(
    "content",
    [
        HEADING + "- Referenced: a-b, c-d",
        HEADING + "- **Created:** `a-b` (born)\nreferenced + closed: [[c-d]].",
        HEADING + "- a-b — applied (why)\n- _c-d_",
        HEADING + "- Updated:\n  a-b,\n  c-d\n---\n",
        HEADING + "- Superseded: a-b→c-d",
        HEADING + "a-b\n### More\nc-d\n## Next\nx-y",
        HEADING + "a-b\n## Memory Review\nx-y\n## Memory References (addendum)\nc-d",
        f"```\n{HEADING}x-y\n```\n{HEADING}a-b c-d",
        f"```\nnever closed\n{HEADING}a-b c-d",
        "### **memory references:**\na-b c-d\n### Next\nx-y",
        "Memory References\n---\na-b c-d",
    ],
)
def test_every_spelling_of_references(content):
    assert logs.Log("s", f"# Session\nabout x-y\n\n{content}\n").references == {"a-b", "c-d"}


def test_ids_with_dots_or_a_leading_digit():
    found = logs.ids_in("release-2.1-notes, 2fa-required, see a-b.md")
    assert found == {"release-2.1-notes", "2fa-required", "a-b", "a-b.md"}


@pytest.mark.parametrize("saved", SAVED_AS)
def test_any_way_of_saving_a_log(project, saved):
    project.write(f"memory/sessions/{stem(0)}.md", SAVED_AS[saved](log("a-b")))
    project.write(f"memory/sessions/{stem(1)}.md", SAVED_AS[saved](STUB))
    usage = Usage(logs.each(str(project.root)))
    assert (usage.uses("a-b"), usage.idle("a-b"), usage.stubs) == (1, 0, [stem(1)])


def used(idle, uses=1):
    texts = [log("a-b")] * uses + [log()] * idle + [STUB] * 30
    return Usage(logs.Log(f"{stem(number)}.md", text) for number, text in enumerate(texts))


def one(content):
    return documents.parse("f", content).facts[0]


@pytest.mark.parametrize(
    ("idle", "uses", "tier", "due"),
    [
        (2, 1, "working", False),
        (3, 1, "active", False),
        (0, 2, "active", False),
        (8, 1, "active", False),
        (9, 1, "archive-candidate", False),
        (20, 1, "archive-candidate", False),
        (21, 1, "archive-candidate", True),
    ],
)
def test_the_windows(idle, uses, tier, due):
    case = one(fact("a-b")), used(idle, uses), Policy()
    assert (decay.tier(*case), decay.is_due_for_archive(*case)) == (tier, due)
    assert decay.is_due_back(*case) is not due


@pytest.mark.parametrize(
    "content",
    [
        fact("a-b", tier="core"),
        fact("a-b", "[ ] Open."),
        "## Architectural Invariants\n" + fact("a-b"),
        fact("nohyphen"),
    ],
)
def test_what_never_fades(content):
    case = one(content), used(30), Policy()
    assert not decay.is_due_for_archive(*case)
    assert "tier" not in decay.refreshed(*case)


def test_an_unreferenced_fact_fades_from_its_creation():
    assert not decay.is_due_for_archive(one(fact("c-d")), used(19), Policy())
    assert decay.is_due_for_archive(one(fact("c-d")), used(20), Policy())


def test_a_superseded_fact_goes_at_once_and_for_good():
    case = one(fact("a-b", more="superseded-by: c-d")), used(0), Policy()
    assert decay.is_due_for_archive(*case)
    assert not decay.is_due_back(*case)


def test_a_generated_memory_needs_nothing(tmp_path):
    generate(tmp_path, sessions=120, facts=60)
    memory, usage = store.Files(str(tmp_path)), Usage(logs.each(str(tmp_path)))
    assert len(memory.live) + len(memory.archived) == 60
    assert not any(decay.is_due_back(found, usage, Policy()) for found in memory.archived)
    for found in memory.live:
        assert not decay.is_due_for_archive(found, usage, Policy())
        assert not decay.refreshed(found, usage, Policy())
