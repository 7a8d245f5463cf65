"""Renders the kit's templates."""

import functools
import json
import re
from typing import Any

from ritualkit.core import kit, libraries, memo
from ritualkit.vendors.base import Vendor

# YAML and TOML forbid some of these even in quotes, and simple readers end front matter at `---`.
_RISKY = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=-)-(?=-)")


def render(template: str, **values: object) -> str:
    key = {name: v.name if isinstance(v, Vendor) else v for name, v in values.items()}
    return memo.recalled(
        f"{template} {key}",
        lambda: str(_environment().get_template(template).render(command=kit.COMMAND, **values)),
    )


def quoted(text: str) -> str:
    """A string that reads the same in JSON, YAML and TOML."""
    literal = json.dumps(text.encode("utf-8", "replace").decode(), ensure_ascii=False)
    return _RISKY.sub(lambda match: f"\\u{ord(match[0]):04x}", literal)


def yaml_name(name: str) -> str:
    """Bare, unless YAML would read it as a number, a date, a truth value or nothing."""
    is_word = name in ("true", "false", "yes", "no", "on", "off", "null", "y", "n")
    return quoted(name) if is_word or name[0].isdigit() else name


@functools.cache
def _environment() -> Any:
    libraries.ensure()
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(kit.path("templates")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(quoted=quoted, yaml_name=yaml_name)
    return environment
