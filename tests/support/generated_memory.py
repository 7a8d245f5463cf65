"""Generates a `memory/` folder of format 1, of any size. The same arguments give the same bytes.

It is consistent under the default policy: footers match the logs, faded facts are archived, and
the last review is three sessions old. One log in ten is light; the others have about 3 KB, as real
ones do. The first five facts are invariants and the next five are open threads.
"""

import bisect
import datetime as dt
import random
from collections import defaultdict
from pathlib import Path

NOUNS = (
    *("queue", "cache", "parser", "retry", "index", "schema", "worker", "socket", "batch"),
    *("cursor", "report", "filter", "router", "window", "buffer", "release", "fixture"),
    *("timeout", "metric", "upload"),
)
WORDS = (
    *NOUNS,
    *("the", "a", "now", "keeps", "drops", "moves", "checks", "after", "before", "because"),
    *("with", "without"),
)
WORKING, ACTIVE, ARCHIVE = 3, 8, 20
INVARIANTS, DECISIONS, THREADS = "Architectural Invariants", "Key Decisions", "Open Threads"
LOG_SECTIONS = {"What We Did": 24, "Decisions Made": 8, "Context for Next Session": 5}


def generate(root, sessions, facts, seed=1):
    """Write `root/memory`, over any skeleton there. `facts` counts live and archived ones."""
    Path(root, "memory/FORMAT").unlink(missing_ok=True)
    generator = _Generator(sessions, seed)
    for number in range(facts):
        generator.add_fact(number, facts)
    for name, content in generator.files():
        path = Path(root, "memory", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())


class _Generator:
    def __init__(self, sessions, seed):
        self.random = random.Random(seed)
        self.times = [dt.datetime(2026, 6, 1, 12)]
        while len(self.times) < sessions:
            gap = dt.timedelta(seconds=self.random.randint(2400, 14400))
            self.times.append(self.times[-1] - gap)
        self.times.reverse()
        self.stems = [time.strftime("%Y-%m-%d-%H%M%S") for time in self.times]
        self.days = [stem[:10] for stem in self.stems]
        self.full_logs = [number for number in range(sessions) if not _is_light(number)]
        self.references = defaultdict(lambda: {"Referenced": [], "Created": []})
        self.sections = {INVARIANTS: [], DECISIONS: [], THREADS: []}
        self.archives = defaultdict(list)
        self.index = []

    def sentence(self):
        return " ".join(self.random.choices(WORDS, k=13)).capitalize() + "."

    def add_fact(self, number, total):
        fact_id = f"{self.random.choice(NOUNS)}-{self.random.choice(NOUNS)}-{number}"
        section = INVARIANTS if number < 5 else THREADS if number < 10 else DECISIONS
        uses = self._pick_uses(number * len(self.full_logs) // total, section)
        for log in uses:
            self.references[log]["Created" if log == uses[0] else "Referenced"].append(fact_id)
        tier, gist = self._tier(section, uses), self.sentence()
        block = (
            f"- {'[ ] ' if section == THREADS else ''}{gist}\n  {self.sentence()}\n"
            f"  <!-- id: {fact_id} | created: {self.days[uses[0]]}"
            f" | last_used: {self.days[uses[-1]]} | uses: {len(uses)} | tier: {tier}"
            f" | origin: {self.stems[uses[0]]} -->\n"
        )
        if tier == "archived":
            faded = self.times[uses[-1] + ARCHIVE + 1]
            quarter = f"{faded.year}-Q{(faded.month + 2) // 3}"
            self.archives[quarter].append(block)
            self.index.append(f"- {fact_id} — {gist} — faded — {quarter}.md\n")
        else:
            self.sections[section].append(block)

    def files(self):
        for number, stem in enumerate(self.stems):
            yield f"sessions/{stem}.md", self._log(number)
        for quarter, blocks in self.archives.items():
            yield f"archive/{quarter}.md", f"# Archive {quarter}\n\n" + "\n".join(blocks)
        yield "archive/INDEX.md", "# Archive Index\n\n" + "".join(self.index)
        yield "continuity.md", self._continuity()
        yield (
            "decay-policy.md",
            f"# Policy\n\n- working_window: {WORKING}\n- active_window: {ACTIVE}\n"
            f"- archive_window: {ARCHIVE}\n- review_every: 10\n",
        )
        yield "instructions.md", f"# Instructions\n\n{self.sentence()}\n"
        yield "vision.md", f"# Vision\n\n{self.sentence()}\n"

    def _pick_uses(self, born, section):
        """The logs that reference a fact. Decisions fall out of use soon; the others never."""
        if section == DECISIONS:
            later = self.full_logs[born + 1 : born + 25]
            count = min(len(later), self.random.randint(0, 6))
        else:
            later = self.full_logs[born + 1 :]
            count = len(later) // 5
        return [self.full_logs[born], *sorted(self.random.sample(later, count))]

    def _tier(self, section, uses):
        if section != DECISIONS:
            return "core" if section == INVARIANTS else "active"
        idle = len(self.stems) - 1 - uses[-1]
        age = len(self.stems) - bisect.bisect_right(self.days, self.days[uses[0]])
        if idle > ARCHIVE:
            return "archived"
        if age <= WORKING and len(uses) == 1:
            return "working"
        return "active" if idle <= ACTIVE else "archive-candidate"

    def _log(self, number):
        agent = self.random.choice("ABC")
        log = f"# Session ({self.times[number].isoformat()}.000Z)\n\n**Agent:** Agent {agent}\n"
        log += f"**{'Lightweight' if _is_light(number) else 'User'}:** {self.sentence()}\n"
        for title, lines in () if _is_light(number) else LOG_SECTIONS.items():
            log += f"\n## {title}\n" + "".join(f"{self.sentence()}\n" for _ in range(lines))
        labelled = self.references[number].items()
        references = "".join(f"- {label}: {', '.join(ids)}\n" for label, ids in labelled if ids)
        return log + "\n## Memory References\n" + (references or "(none)\n")

    def _continuity(self):
        reviewed = self.stems[max(0, len(self.stems) - 4)]
        stamp = f"{reviewed[:10]} | through {reviewed}"
        sections = (f"\n## {title}\n\n" + "\n".join(b) for title, b in self.sections.items())
        return (
            "# Continuity — synthetic\n\n## Project State\n\n- **project:** synthetic\n"
            f"- **last_session:** {self.days[-1]} | agent: Agent A ({self.stems[-1]})\n"
            f"- **last_review:** {stamp}\n- **last_invariant_check:** {stamp}\n{''.join(sections)}"
        )


def _is_light(number):
    return number % 10 == 9
