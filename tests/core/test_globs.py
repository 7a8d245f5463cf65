import fnmatch
import random
import sys

import pytest

from ritualkit.core import globs
from tests.support import released
from tests.support.paths import PROJECT
from tests.support.sandbox import run


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("app/[id]/**", "app/[id]/page.tsx", True),
        ("app/[[...slug]]/*", "app/[[...slug]]/page.tsx", True),
        (r"app/\[id\]/**", "app/[id]/page.tsx", True),
        (r"app/\[id\]/**", "app/i/page.tsx", False),
        ("routes/[[lang]]/**", "routes/[[lang]]/page.js", True),
        ("app/[[]id[]]/**", "app/[id]/page.tsx", True),
        ("{{project}}/{a,b}", "{{project}}/a", True),
        ("src/v[0-9]/*.py", "src/v2/a.py", True),
        ("src/v[!0-9]/*.py", "src/v2/a.py", False),
        ("[z-a]", "b", False),
        ("app/[id]/v[0-9]/**", "app/[id]/v2/a.py", True),
        ("db/" + "[0-9]" * 14 + "_*.sql", "db/20310304091500_a.sql", True),
        ("**.sql", "db/a.sql", True),
        ("app/(shop)/@modal/**", "app/(shop)/@modal/.env", True),
        ("*.sql", "db/a.sql", False),
        ("**/*.{sql,ddl}", "a.ddl", True),
        ("/src/pay/", "src/pay/a\nb.py", True),
        ("src/pay", "src/payroll/a.py", False),
    ],
)
def test_globs(glob, path, expected):
    assert globs.matches(path, glob) is expected
    assert globs.is_sound(glob)


@pytest.mark.parametrize(
    "glob", ["src/[auth/**", "src/{a,b/**", "{a,{b,c}}/**", "!src/**", r"src\auth", "[[:alpha:]]"]
)
def test_globs_that_would_match_nothing_are_unsound(glob):
    assert not globs.is_sound(glob)


PIECES = [
    *("a", "b", ".", "*", "**", "?", "[ab]", "[!a]", "[^a]", "[c-a]", "[id]", "[[x]]", "[[]"),
    *("{a,b}", "{a/b,c}", "{x}", "\\*", "(", "@(", "!", ",", "-", "[a-]", "[[:alpha:]]", "["),
]
NAMES = ["a", "b", "c", ".a", "ab", "a.b", "[id]", "i", "[[x]]", "[", "{x}", "*", "(", "^", "\\a"]


def random_cases():
    choose = random.Random(1)

    def path(words, per_name):
        names = (choose.choices(words, k=choose.randint(1, per_name)) for _ in range(3))
        return "/".join(["".join(name) for name in names][: choose.randint(1, 3)])

    paths = [path(NAMES, 1) for _ in range(80)]
    drawn = (path(PIECES, 2) for _ in range(300))
    return [(glob, paths) for glob in drawn if "***" not in glob]


def test_the_policys_globs_mean_what_they_did_in_the_first_release():
    old = released.module("pulls/globs")
    for glob, paths in random_cases():
        assert globs.is_sound(glob) == old.is_sound(glob), glob
        for path in paths if old.is_sound(glob) else ():
            assert globs.matches(path, glob) == old.matches(path, glob), (glob, path)


def test_so_do_the_other_settings():
    old = released.module("memory/owed")
    for glob, paths in random_cases():
        for path in paths:
            assert globs.matches_anywhere(path, glob) == old._covers(glob, path), (glob, path)
            whole = path == glob or fnmatch.fnmatchcase(path, glob)
            assert globs.matches_text(path, glob) == whole, (glob, path)


@pytest.mark.parametrize("piece", ["*a", "*[a]", "**/a/", "**/*a*/", "**a", "{a,*}", "[", "{,"])
def test_hostile_globs_come_to_an_end(piece):
    for glob in (piece * 6 + "b", piece * 40 + "b", piece * 2000 + "b"):
        for path in ("a" * 200, "aa/" * 60 + "a"):
            assert not globs.matches(path, glob)
            assert not globs.matches_text(path, glob[-200:])
    assert not globs.is_sound(piece * 2000)


def test_wcmatch_is_not_imported_without_a_glob(tmp_path):
    code = (
        "import sys; from ritualkit.core import globs\n"
        "globs.matches('a'), globs.matches_text('a'), globs.matches_anywhere('a')\n"
        "assert 'wcmatch' not in sys.modules"
    )
    run(sys.executable, "-c", code, cwd=PROJECT / "scripts", check=True)
