import pytest

from ritualkit.skills import lint
from tests.install.helpers import skill


def found(project, content):
    project.write("skills/mine/SKILL.md", content)
    return [
        (finding.code, finding.level, finding.line) for finding in lint.findings(str(project.root))
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (skill("mine", extra="disable-model-invocation: true\nargument-hint: [a] [b]\n"), None),
        ("\ufeff" + skill("mine").replace("\n", "\r\n"), None),
        (skill("mine", extra="provenance: agent-memory-builtin\n"), None),
        (skill("mine", "Fix bugs: fast"), ("skill-spec", "warning", 3)),
        (skill("mine", "x" * 1025), ("skill-spec", "warning", 3)),
        (skill("mine", extra="author: me\n"), ("skill-spec", "warning", 4)),
        (skill("mine", extra="metadata:\n  tags: [a]\n"), ("skill-spec", "warning", 4)),
        (skill("My--Skill"), ("skill-invalid", "error", 2)),
        (skill("mine", '""'), ("skill-invalid", "error", 3)),
        (skill("mine", extra="license: [MIT\n"), ("skill-invalid", "error", 5)),
        ("---\nname: mine\n", ("skill-invalid", "error", 1)),
        (b"\0\1\0\0\0", ("skill-invalid", "error", 1)),
    ],
)
def test_the_specification(project, content, expected):
    assert found(project, content) == ([expected] if expected else [])


def test_only_real_links_to_missing_files_are_broken(project):
    project.write("skills/mine/a b.md", "")
    body = (
        "[ok](a%20b.md#top) [root](/README.md) [web](https://example.com/x) [anchor](#x)\n"
        "`[code](no.md)`\n```\n[fenced](no.md)\n```\n"
        "- [gone](references/gone.md)\n"
    )
    assert found(project, skill("mine") + body) == [("skill-link", "warning", 12)]
