"""The time, always in UTC."""

import re
import time

from ritualkit.core.errors import RitualError

_UNIT_SECONDS = {"h": 3600, "d": 86400, "w": 7 * 86400}


def now() -> float:
    return time.time()


def date(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))


def timestamp(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def since(said: str, moment: float) -> float:
    """The time that `--since` names: `12h`, `7d` or `2w` before `moment`, or a date."""
    span = r"(\d{1,6}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?"
    if found := re.fullmatch(span, said.strip().lower()):
        return max(moment - int(found[1]) * _UNIT_SECONDS[found[2][0]], 0)
    import datetime

    try:
        given = datetime.datetime.fromisoformat(said.strip())
    except ValueError:
        raise RitualError(
            f"--since is `{said}`. Give a span such as 12h, 7d or 2w, or a date such as 2031-03-04."
        ) from None
    return max(given.replace(tzinfo=given.tzinfo or datetime.UTC).timestamp(), 0)
