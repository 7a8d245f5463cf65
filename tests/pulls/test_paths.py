import pytest

from ritualkit.pulls.risk import paths


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("README.md", "docs"),
        ("README", "docs"),
        ("src/shop/notes.md", "docs"),
        ("docs/guide.rst", "docs"),
        ("docs/migrations/guide.md", "docs"),
        ("memory/continuity.md", "docs"),
        ("docs/skills/overview.md", "docs"),
        ("docs/templates/adr.md", "docs"),
        ("docs/skills/x/SKILL.md", "logic"),
        ("docs/conf.py", "logic"),
        ("docs/page.mdx", "logic"),
        ("docs/requirements.txt", "deps"),
        ("docs/CMakeLists.txt", "logic"),
        ("README.py", "logic"),
        ("AGENTS.md", "logic"),
        ("docs/CLAUDE.md", "logic"),
        ("docs/prompts/judge.md", "logic"),
        ("skills/x/references/y.md", "logic"),
        ("memory/sessions/2026-01-01-120000.md", ""),
        ("memory/sessions/run.py", "logic"),
        ("memory/sessions/AGENTS.md", "logic"),
        ("memory/sessions/a.md/run.py", "logic"),
        ("src/api.spec.v2/handler.py", "logic"),
        ("uv.lock/run.py", "logic"),
        (".github/agents/reviewer.md", "logic"),
        (".clinerules/style.md", "logic"),
        ("tests/fixtures/page.md", "tests"),
        ("src/test_a.py", "tests"),
        ("web/a.spec.ts", "tests"),
        ("web/yarn.lock", "deps"),
        ("svc/Dockerfile.dev", "infra"),
        ("tests/migrations/0001.py", "tests schema/migration"),
        (".github/workflows/ci.yml", "ci"),
        (".merge-risk.json", "config"),
    ],
)
def test_categories(path, expected):
    assert paths.categories(path, {}) == set(expected.split())


def test_the_policy_extends_the_defaults_but_cannot_call_a_folders_code_docs():
    extra = {"docs": ["site/**", "**/*.mdx"], "money": ["src/billing"]}
    assert paths.categories("site/a.txt", extra) == {"docs"}
    assert paths.categories("web/a.mdx", extra) == {"docs"}
    assert paths.categories("site/build.py", extra) == {"logic"}
    assert paths.categories("src/billing/test_tax.py", extra) == {"money", "tests"}


@pytest.mark.parametrize(
    "path",
    [
        *(".merge-risk.json", "ritual.toml", ".ritual/skills/a/README.md", ".ritual", ".claude"),
        *(".githooks/pre-commit", ".GitHooks/x", ".husky/pre-push", "lefthook.yml"),
        *(".pre-commit-config.yaml", ".claude/settings.json", ".codex/hooks.json"),
        *(".github/hooks/ritual.json", ".pi/extensions/a.ts", ".opencode/plugins/a.js"),
        *(".github/actions/a/action.yml", ".gitlab-ci.yml", "azure-pipelines.yml", "Jenkinsfile"),
        *(".circleci/config.yml", "skills/babysit-pr/SKILL.md"),
    ],
)
def test_guarded(path):
    assert paths.guarded(path)
