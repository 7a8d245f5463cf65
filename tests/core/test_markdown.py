import pytest

from ritualkit.core import markdown


def blocks(text, **options):
    lines = text.split("\n")
    return [(f.info, f.content(lines), f.closed) for f in markdown.fences(lines, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n``` sh \nb\n```\nc", [("sh", ["b"], True)]),
        ("````\n```\n````", [("", ["```"], True)]),
        ("~~~ a`b\n```\n~~~", [("a`b", ["```"], True)]),
        ("```inline``` code", []),
        ("    ```\n    a\n    ```", []),
        ("- a\n  ```\n  b\n- c", [("", ["  b"], False)]),
        ("```x\nb", [("x", ["b"], False)]),
    ],
)
def test_blocks(text, expected):
    assert blocks(text) == expected


def test_a_block_in_a_comment_can_be_passed_over():
    text = "<!--\n```a\n```\n-->\n```b\n```"
    assert [info for info, *_ in blocks(text)] == ["a", "b"]
    assert [info for info, *_ in blocks(text, skip_comments=True)] == ["b"]


def test_only_a_closed_block_hides_lines():
    lines = ["a", "```", "b", "```", "~~~", "c"]
    assert list(markdown.outside(lines)) == [(0, "a"), (4, "~~~"), (5, "c")]


@pytest.mark.parametrize("content", ["plain", "```", "a\n`````\nb"])
def test_nothing_closes_a_fence_of_ours(content):
    assert blocks(markdown.fenced(content, "text")) == [("text", content.split("\n"), True)]
