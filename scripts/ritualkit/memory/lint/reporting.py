"""Findings as lines for a terminal, and as GitHub's annotations and job summary."""

import re
from collections.abc import Sequence

from ritualkit.core.findings import Finding

# GitHub drops a summary of more than 1 MiB.
_MAX_ROWS = 200


def text_line(finding: Finding) -> str:
    return printable(f"[{finding.code}] {finding.path}:{finding.line}: {finding.message}")


def printable(content: str) -> str:
    """A file name can hold a newline, a terminal's escape code or bytes of no encoding."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in content)


def annotation(finding: Finding) -> str:
    place = f"file={_property(finding.path)},line={finding.line},title={_property(finding.code)}"
    return f"::{finding.level} {place}::{_data(f'[{finding.code}] {finding.message}')}"


def job_summary(headline: Sequence[str], findings: Sequence[Finding]) -> str:
    lines = ["## Ritual", "", *(f"{_cell(line)}\n" for line in headline)]
    if findings:
        lines += ["| Level | Check | Where | What to do |", "|---|---|---|---|"]
    for found in findings[:_MAX_ROWS]:
        cells = (found.level, found.code, f"{found.path}:{found.line}", found.message[:1000])
        lines.append(f"| {' | '.join(map(_cell, cells))} |")
    if len(findings) > _MAX_ROWS:
        lines += ["", f"The job's log has the other {len(findings) - _MAX_ROWS}."]
    return "\n".join(lines) + "\n"


def _data(content: str) -> str:
    return content.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(content: str) -> str:
    return _data(content).replace(":", "%3A").replace(",", "%2C")


def _cell(content: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", printable(content))
