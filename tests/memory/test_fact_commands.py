from concurrent.futures import ThreadPoolExecutor

import pytest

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


@pytest.fixture
def shop(project):
    return inline_memory(project)


def test_a_new_memory_stays_clean_with_no_bookkeeping(project):
    new_memory(project).commit("Enable")
    base = project.git("rev-parse", "HEAD")
    for command in (
        ("fact", "add", "The importer commits every 500 rows."),
        ("fact", "add", "one-writer", "Only the importer writes.", "--invariant"),
        ("thread", "open", "--id", "retry-uploads", "Retry uploads."),
    ):
        project.ritual(*command, cwd="src", check=True)
    project.commit("Before the log")
    log = project.read(project.ritual("log", "Batched.", check=True).stdout.strip())
    assert "- Created: one-writer, importer-commits-every-500, retry-uploads\n" in log
    project.commit("Log")
    assert findings(project, "--range", f"{base}..HEAD") == []
    assert live(project)["one-writer"].tier == "core"
    assert live(project)["retry-uploads"].path == "memory/open-threads/thread-retry-uploads.md"


def test_an_adopted_memory_keeps_its_layout(shop):
    assert report(shop, "thread", "open", "Add a cache")["section"] == "Open Threads"
    assert not (shop / "memory/open-threads").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_other_byte_stays(shop, encoding):
    before = INLINE.replace("shop", "café").replace("\n", "\r\n").replace("- ", "* ").rstrip()
    shop.write("memory/continuity.md", before.replace("<!-* ", "<!-- ").encode(encoding))
    before = (shop / "memory/continuity.md").read_bytes().decode(encoding)
    call(shop, "fact", "add", "new-one", "Déjà vu.", "--section", "convention")
    added = "\r\n" + "".join(f"{line}\r\n" for line in live(shop)["new-one"].lines)
    after = (shop / "memory/continuity.md").read_bytes().decode(encoding)
    assert after == before.replace("no footer.\r\n", f"no footer.\r\n{added}")


@pytest.mark.parametrize(
    "content",
    [
        "a <!-- id: fake-one | tier: core --> b",
        "first\n## Open Threads\n- [ ] box\n\n<<<<<<< x",
        "```\nnever closed",
        "[ ] not a thread",
        "```sh\nmake\n```",
    ],
)
def test_text_stays_text(shop, content):
    before = texts(shop)
    assert call(shop, "fact", "add", "odd-one", content)[0] == 0
    assert [pair for pair in texts(shop) if pair[0] != "odd-one"] == before
    assert not live(shop)["odd-one"].pinned
    assert findings(shop) == []


@pytest.mark.parametrize(
    ("args", "code", "said"),
    [
        (("fact", "add", "batch-50", "Again."), 1, "is taken"),
        (("fact", "add", "Batches hold 50 rows."), 1, "says this already"),
        (("fact", "add", "../up", "Text."), 2, "cannot be an id"),
        (("fact", "add", "single", "Text."), 2, "cannot be an id"),
        (("fact", "add", "a-b", " "), 2, "empty"),
        (("fact", "add", "The key is ghp_" + "a1B2" * 9), 1, "github-token"),
        (("thread", "close", "retry-uploads", "With ghp_" + "a1B2" * 9), 1, "github-token"),
        (("fact", "show", "batch-5"), 2, "Did you mean `batch-50`"),
        (("fact", "show", "iso"), 2, "Did you mean `iso-dates`"),
        (("fact", "supersede", "batch-50"), 2, "--void"),
        (("fact", "supersede", "batch-50", "--by", "no-such"), 2, "no fact"),
        (("fact", "supersede", "batch-50", "--by", "batch-50"), 2, "itself"),
        (("fact", "reactivate", "batch-50"), 1, "live already"),
        (("thread", "close", "batch-50"), 1, "not a thread"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(shop, capsys, args, code, said):
    before = shop.snapshot()
    assert call(shop, *args)[0] == code
    message = capsys.readouterr().err
    assert said in message
    assert "a1B2" not in message
    assert shop.snapshot() == before


def test_supersession_links_both_ways_and_is_declared_once(shop):
    shop.commit("Memory")
    call(shop, "fact", "supersede", "iso-dates", "Dates are epochs.", "--id", "epoch-dates")
    call(shop, "fact", "supersede", "batch-50", "--void")
    old, new = live(shop)["iso-dates"], live(shop)["epoch-dates"]
    assert (old.tier, old.links("superseded-by")) == ("superseded", ["epoch-dates"])
    assert (new.section, new.links("supersedes")) == ("Conventions", ["iso-dates"])
    assert report(shop, "review")["archived"] == ["batch-50", "iso-dates"]
    log = shop.read(report(shop, "log", "Changed.")["path"])
    assert "- Superseded: batch-50 (invalidated), iso-dates → epoch-dates\n" in log
    assert report(shop, "log", "Later.")["references"] == []
    assert call(shop, "fact", "reactivate", "iso-dates")[0] == 1


def test_what_was_just_closed_or_brought_back_survives_a_review_before_the_log(shop):
    add_logs(shop, 25)
    call(shop, "review")
    shop.commit("Review")
    assert "archived" in call(shop, "fact", "show", "iso-dates")[1]
    assert report(shop, "fact", "reactivate", "iso-dates")["section"] == "Conventions"
    call(shop, "thread", "close", "retry-uploads", "Done.")
    assert report(shop, "review")["archived"] == []
    log = shop.read(report(shop, "log", "Finished.")["path"])
    assert "- Reactivated: iso-dates\n- Closed: retry-uploads\n" in log
    assert "iso-dates" not in shop.read("memory/archive/INDEX.md")
    assert report(shop, "review")["archived"] == []
    assert findings(shop) == []


def test_sixteen_writers_at_once_lose_nothing(shop):
    def write(number):
        args = ("fact", "add", f"new-{number}", "Text.") if number % 2 else ("log", f"Log {number}")
        return shop.ritual(*args, check=True).stdout

    with ThreadPoolExecutor(16) as pool:
        assert len(set(pool.map(write, range(16)))) == 16
    assert len(live(shop)) == 4 + 8


def test_no_write_follows_a_symlink_out_or_touches_a_conflict(shop, tmp_path):
    (tmp_path / "outside").mkdir()
    (shop / "memory/open-threads").symlink_to(tmp_path / "outside")
    assert call(shop, "thread", "open", "Escape now")[0] == 2
    assert not list((tmp_path / "outside").iterdir())
    shop.write("memory/continuity.md", INLINE + "<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    assert call(shop, "fact", "add", "Some text")[0] == call(shop, "review")[0] == 1


def test_text_may_follow_a_flag_but_an_unknown_flag_is_no_text(shop):
    call(shop, "fact", "supersede", "batch-50", "--id", "batch-60", "Batches hold 60.")
    call(shop, "fact", "add", "tabs-only", "--section", "Conventions", "--", "-t means tabs.")
    call(shop, "thread", "close", "retry-uploads", "--format", "json", "All done.")
    assert {("batch-60", "Batches hold 60."), ("tabs-only", "-t means tabs.")} <= set(texts(shop))
    assert live(shop)["retry-uploads"].text.endswith("All done.")
    assert call(shop, "recall", "-t")[0] == 0
    assert shop.ritual("log", "Done", "--sumary", "x").returncode == 2


def test_a_log_declares_this_sessions_changes_and_no_others(shop):
    shop.commit("Memory")
    shop.write("memory/continuity.md", INLINE.replace("hold 50", "hold 55"))
    assert "- Updated: batch-50\n" in shop.read(report(shop, "log", "By hand.")["path"])
    shop.commit("Log")
    call(shop, "fact", "add", "new-one", "Text.")
    (shop / ".git/HEAD").write_text("0123456789" * 4 + "\n")
    assert report(shop, "log", "Git is broken.")["references"] == ["new-one"]
