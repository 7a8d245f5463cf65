"""25 people share a memory for 20 working days, in each format. It takes several minutes."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Figure
from tests.support.team import simulate

PEOPLE, DAYS = 25, 20


def measure(scratch: Path) -> Iterator[Figure]:
    old, new = (simulate(scratch / str(number), number, PEOPLE, DAYS) for number in (1, 2))
    print(f"{'':<34}{'format 1':>10}{'format 2':>10}")
    for name in ("merges", "conflicts", "facts", "faded", "reviews", "repeated_reviews"):
        print(f"{name.replace('_', ' '):<34}{getattr(old, name):>10}{getattr(new, name):>10}")
    yield Figure("conflicts where no fact was changed twice", new.needless_conflicts, 0, "merges")
    yield Figure("facts lost", len(new.lost), 0, "facts")
    yield Figure("facts faded early", len(new.faded_early), 0, "facts")
    yield Figure("lint errors, summed over the days", new.lint_errors, 0, "errors")
    repeats = new.repeated_reviews / max(new.reviews - new.repeated_reviews, 1)
    yield Figure("further people asked for each review", repeats, 0.5, "people")
