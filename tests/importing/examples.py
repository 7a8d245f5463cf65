"""A repository that has been used with every tool that `import` knows."""

import re


def rule(front, body="Amounts are integer cents."):
    return f"---\n{front}\n---\n\n{body}\n"


def nygard(number, title, status, decision="Do it."):
    return (
        f"# {number}. {title}\n\nDate: 2031-03-04\n\n## Status\n\n{status}\n\n## Context\n\n"
        f"A long story.\n\n## Decision\n\n{decision}\n\n## Consequences\n\nSome.\n"
    )


def skill(name, body="Run it."):
    return f"---\nname: {name}\ndescription: Ships a release. Use when asked to.\n---\n\n{body}\n"


def auto_memory(home, root):
    return home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory"


CURSOR_RULE = ".cursor/rules/money.mdc"
EVERYTHING = {
    "src/billing/refund.py": "refund = 1\n",
    "src/api/routes.py": "routes = []\n",
    CURSOR_RULE: rule("description:\nglobs: src/billing/**,*.sql\nalwaysApply: false"),
    ".cursor/rules/tone.mdc": rule("globs: *.md\nalwaysApply: true", "Be brief."),
    ".claude/rules/api/routes.md": rule('paths:\n  - "src/api/**"', "Every route is versioned."),
    ".github/instructions/css.instructions.md": rule('applyTo: "**/*.css,**/*.scss"', "No ids."),
    ".kiro/steering/db.md": rule(
        'inclusion: fileMatch\nfileMatchPattern: "db/**"', "See #[[file:docs/db.md]] first."
    ),
    ".windsurf/rules/go.md": rule("trigger: glob\nglobs: **/*.go", "Wrap errors."),
    "doc/adr/0001-use-rabbitmq.md": nygard(
        1, "Use RabbitMQ", "Superceded by [2. Use Kafka](0002-use-kafka.md)"
    ),
    "doc/adr/0002-use-kafka.md": nygard(
        2,
        "Use Kafka",
        "Accepted\n\nSupercedes [1. Use RabbitMQ](0001-use-rabbitmq.md)",
        "Events go through Kafka,\nso that they can be replayed.\n\nMore detail.",
    ),
    "doc/adr/0003-use-rust.md": nygard(3, "Use Rust", "Proposed"),
    "doc/adr/0000-template.md": nygard(0, "TITLE", "Accepted"),
    "docs/decisions/README.md": "# Decisions\n",
    "docs/decisions/0001-utc.md": rule(
        "status: accepted\ndeciders: ada@shop.io",
        '# Store UTC\n\n## Decision Outcome\n\nChosen option: "UTC", because it has no gaps.',
    ),
    ".claude/skills/release/SKILL.md": skill("release", "Run .claude/skills/release/ship.sh."),
    ".claude/skills/release/ship.sh": "#!/bin/sh\n",
    "CLAUDE.md": "# Shop\n\nRun `make test` before a commit.\n",
    ".cursorrules": "Use tabs.\n",
    "memory-bank/progress.md": "Refunds are done.\n",
    ".serena/memories/billing/money.md": "Amounts are cents.\n",
    ".beads/issues.jsonl": '{"id":"a","title":"A"}\n{"_type":"memory","key":"k","value":"V"}\n',
    "docs/solutions/bugs/drift.md": rule("title: Totals drift", "Sum in cents."),
    "docs/solutions/bugs/old.md": rule("status: stale", "Sum in floats."),
}
