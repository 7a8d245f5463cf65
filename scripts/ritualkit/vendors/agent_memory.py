"""Where agent-memory writes its skill adapters for the clients, as globs."""

ADAPTERS = (
    ".agents/skills/*/SKILL.md",
    ".claude/skills/*/SKILL.md",
    ".github/skills/*/SKILL.md",
    ".kiro/skills/*/SKILL.md",
    ".gemini/commands/*.toml",
    ".cursor/rules/*.mdc",
)
_POINTERS = (
    "Maintained vendor-neutrally.",
    "Read and follow the skill at agent-skills/",
    "When this applies, read and follow `agent-skills/",
)


def is_adapter(content: str) -> bool:
    return len(content) < 4000 and any(pointer in content for pointer in _POINTERS)
