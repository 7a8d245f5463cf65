import sys

import pytest

from ritualkit.core import files
from ritualkit.memory.model import Memory
from ritualkit.memory.reading import store
from tests.memory.commands import INLINE, add_logs, call, findings, inline_memory, report
from tests.support.generated_memory import generate
from tests.support.paths import PROJECT

ODD = """
## Release notes

- Two parts:
  - one, with `src/**/gen/**`

    ```sh
    make   all
    ```
  <!-- id: release-2.1 | created: 2020-01-01 | last_used: 2020-03-01 | uses: 1 | tier: core | status: 0123 | supersedes: iso-dates (partly) -->
  <!-- checked: by hand -->
- [x] Was done.
  <!-- id: was-done | created: 2020-01-01 | uses: 1 | tier: superseded | superseded-by: batch-50 -->
"""  # noqa: E501


@pytest.fixture
def shop(project):
    inline_memory(project)
    project.write("memory/continuity.md", INLINE + ODD)
    project.commit()
    return project


def known(project):
    memory = Memory(str(project.root))
    return {
        f.id: (
            *(f.text, f.created, f.thread, f.invariant, f.superseded),
            *(list(f.supersedes), list(f.superseded_by), memory.fading.last_use(f)[:10]),
        )
        for f in memory.facts
    }


def test_everything_is_kept_and_a_second_run_changes_nothing(shop):
    add_logs(shop, 21, "batch-50, release-2.1")
    call(shop, "review")
    shop.commit()
    before, untouched = known(shop), shop.snapshot()
    assert (shop / "memory/archive/INDEX.md").exists()
    planned = report(shop, "migrate", "--dry-run")
    assert shop.snapshot() == untouched
    assert report(shop, "migrate")["changed"] == planned["changed"]
    assert known(shop) == before
    assert report(shop, "fact", "show", "iso-dates")["section"] == "Conventions"
    release = report(shop, "fact", "show", "release-2.1")
    assert (release["section"], release["fields"]["footer-status"]) == ("Release notes", "0123")
    assert release["fields"]["remarks"] == "checked: by hand"
    assert "- A bullet with no footer." in shop.read("memory/continuity.md")
    assert "<!--" not in shop.read("memory/continuity.md")
    assert not (shop / "memory/archive").exists()
    assert shop.git("status", "--porcelain", "memory/sessions") == ""
    assert report(shop, "lint")["sessions_since_review"] == 0
    assert report(shop, "log", "Migrated.")["references"] == []
    shop.commit()
    assert findings(shop, "--range", "HEAD~1..HEAD") == []
    after = shop.snapshot()
    assert report(shop, "migrate")["changed"] == []
    assert shop.snapshot() == after


def test_a_last_use_that_no_log_shows_is_kept(shop):
    before = known(shop)
    call(shop, "migrate")
    assert known(shop) == before
    assert before["release-2.1"][-1] == "2020-03-01"


def test_a_generated_memory_keeps_its_facts(project):
    generate(project.root, 60, 40)
    before = known(project)
    call(project, "migrate")
    assert known(project) == before
    assert findings(project) == []


@pytest.mark.parametrize(
    "more", ["- Other.\n  <!-- id: Batch-50 | uses: 1 -->", f"{'<' * 7} ours", "\0"]
)
def test_damage_stops_it_before_the_first_write(shop, more):
    shop.write("memory/continuity.md", INLINE + more)
    before = shop.snapshot()
    assert call(shop, "migrate")[0] in (1, 2)
    assert shop.snapshot() == before


@pytest.mark.parametrize("failing", ["retry-uploads.md", "FORMAT", "continuity.md"])
def test_a_failed_write_puts_everything_back(shop, monkeypatch, failing):
    before, write = shop.snapshot(), files.write

    def flaky(path, *args, **options):
        if path.endswith(failing):
            raise OSError(28, "No space left on device", path)
        write(path, *args, **options)

    monkeypatch.setattr(files, "write", flaky)
    assert call(shop, "migrate")[0] == 2
    assert shop.snapshot() == before


def test_a_branch_that_was_open_loses_nothing(shop):
    driver = f"PYTHONPATH={PROJECT}/scripts {sys.executable} -m ritualkit merge-memory %O %A %B"
    shop.git("config", "merge.ritual.driver", driver)
    shop.commit(files={".gitattributes": "memory/continuity.md merge=ritual\n"})
    shop.git("branch", "idle")
    shop.git("switch", "-qc", "late")
    call(shop, "fact", "add", "late-fact", "Added the old way.")
    call(shop, "fact", "supersede", "batch-50", "--by", "late-fact")
    shop.commit()
    shop.git("switch", "-q", "main")
    assert report(shop, "migrate")["branches"] == ["late"]
    shop.commit()
    shop.git("switch", "-q", "late")
    shop.git("merge", "-q", "--no-edit", "main")
    merged = known(shop)
    assert merged["late-fact"][0] == "Added the old way."
    assert merged["batch-50"][4]
    assert findings(shop) == ["unmarked-superseded", "unmigrated"]
    moved = report(shop, "migrate")
    assert (moved["moved"], moved["dropped"]) == (["late-fact"], ["batch-50"])
    assert {k: v[:7] for k, v in known(shop).items()} == {k: v[:7] for k, v in merged.items()}
    assert findings(shop) == []


def test_a_restored_bullet_is_dropped_if_its_words_match_and_named_if_not(shop, capsys):
    call(shop, "migrate")
    shop.write("memory/continuity.md", INLINE.replace("50 rows", "70 rows"))
    assert call(shop, "migrate")[0] == 1
    assert "`batch-50` has other words than memory/facts/batch-50.md" in capsys.readouterr().err
    assert [fact.text for fact in store.Files(str(shop.root)).live] == ["Batches hold 70 rows."]
    assert report(shop, "fact", "show", "batch-50")["text"] == "Batches hold 50 rows."


def test_init_and_doctor_suggest_it(enabled):
    assert enabled.read("memory/FORMAT") == "2\n"
    (enabled / "memory/FORMAT").unlink()
    assert "migrate" in call(enabled, "init")[1]
    assert not (enabled / "memory/FORMAT").exists()
    assert "migrate" in call(enabled, "doctor")[1]
