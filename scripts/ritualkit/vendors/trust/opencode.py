"""opencode asks for no trust."""

import os
from collections.abc import Iterator

from ritualkit.vendors.trust.base import Machine, Obstacle, is_on, unset

PROGRAM = "opencode"


def was_used(machine: Machine) -> bool:
    return os.path.isdir(os.path.join(machine.folder("XDG_CONFIG_HOME", ".config"), "opencode"))


def obstacles(machine: Machine) -> Iterator[Obstacle]:
    for variable in ("OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG"):
        if is_on(machine.env.get(variable)):
            yield unset(variable)
