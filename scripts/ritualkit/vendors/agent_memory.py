"""Where agent-memory writes its skill adapters for the clients, as globs."""

ADAPTERS = (
    ".agents/skills/*/SKILL.md",
    ".claude/skills/*/SKILL.md",
    ".github/skills/*/SKILL.md",
    ".kiro/skills/*/SKILL.md",
    ".gemini/commands/*.toml",
    ".cursor/rules/*.mdc",
)
