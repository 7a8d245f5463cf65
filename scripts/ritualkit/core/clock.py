"""The time, always in UTC."""

import time


def now() -> float:
    return time.time()


def date(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))


def timestamp(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
