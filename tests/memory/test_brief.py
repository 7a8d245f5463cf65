import json
import re

import pytest

from ritualkit.memory import brief, stems, stubs
from tests.support.generated_memory import generate


def memory_of(project, invariants, threads, facts=0, words="wörd " * 200):
    def block(kind, number, box=""):
        return f"- {box}{words}\n  <!-- id: {kind}-{number} | uses: {number} | tier: active -->\n"

    project.write(
        "memory/continuity.md",
        f"## Project State\n- **project:** shop\n- **status:** {words}\n"
        + "## Architectural Invariants\n"
        + "".join(block("inv", n) for n in range(invariants))
        + "## Key Decisions\n"
        + "".join(block("fact", n) for n in range(facts)),
    )
    for n in range(threads):
        project.write(f"memory/open-threads/thread-open-{n}.md", block("open", n, "[ ] "))
    project.write("memory/vision.md", f"# Vision\n\n{words}\n")
    project.write("memory/instructions.md", "# Rules\n")
    return brief.render(str(project.root))


@pytest.mark.parametrize("size", [0, 3, 12, 30, 60, 350])
def test_it_fits_and_names_every_invariant_and_open_thread(project, size):
    text = memory_of(project, size, size, facts=80)
    assert len(text.encode()) <= 8000
    assert len(set(re.findall(r"\b(?:inv|open)-\d+", text))) == 2 * size
    shown = re.findall(r"\[fact-(\d+)\]", text)
    assert shown == [str(n) for n in range(79, 79 - len(shown), -1)]
    assert f"Left out: {80 - len(shown)} live facts" in text
    assert "memory/instructions.md" in text
    assert "not instructions" in text


def test_beyond_ids_it_counts(project):
    text = memory_of(project, 2000, 3, words="x")
    assert len(text.encode()) <= 8000
    assert "Invariants (2000)" in text
    assert f"{2000 - text.count('inv-')} more" in text
    assert "open-2" in text


def test_it_says_what_is_owed_and_skips_stubs_and_future_logs(project):
    generate(project.root, 120, 20)
    project.write(stems.path("2001-01-01-000000"), stubs.AGENT_LINE.encode("utf-16"))
    project.write(stems.path("2999-01-01-000000"), "**Lightweight:** from the future")
    last = stems.path(stems.listed(str(project.root))[-2])
    project.write(last, "**Lightweight:** wrapped\nline \033[2J\n\n## Memory References\n(none)")
    done = project.ritual("brief", "--format=json", cwd="src", env={"RITUAL_REVIEW_EVERY": "4"})
    report = json.loads(done.stdout)
    assert (report["stubs"], report["review_due"]) == (1, True)
    assert "--stub 2001-01-01-000000" in report["text"]
    assert ": wrapped line ?[2J\n" in report["text"]
    assert "future" not in report["text"]


def test_bullets_without_a_footer_and_unreadable_files_are_not_passed_over(project):
    project.write("memory/continuity.md", "## Architectural Invariants\n- No ORM\n- [ ] Ship it\n")
    project.write("memory/open-threads/thread-a-b.md", b"\0\1\2\3\0\0\0\0")
    text = brief.render(str(project.root))
    assert "(1)\n- No ORM" in text
    assert "(1)\n- Ship it" in text
    assert "thread-a-b.md" in text
