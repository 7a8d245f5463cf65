"""Whether a client will let our hooks run, from a read-only look at its settings."""

from ritualkit.vendors.trust import claude, codex, copilot, gemini, hermes, opencode, pi
from ritualkit.vendors.trust.base import Inspector

# The editors keep their trust in databases of their own, so they have none.
INSPECTORS: dict[str, Inspector] = {
    "claude": claude,
    "codex": codex,
    "copilot": copilot,
    "gemini": gemini,
    "hermes": hermes,
    "opencode": opencode,
    "pi": pi,
}
