"""The two comments that a babysitter posts: the hand-off, and the note of a merge."""

import re
import time
from collections.abc import Mapping
from typing import Any

from ritualkit.core.markdown import fenced
from ritualkit.pulls import markdown
from ritualkit.pulls.babysit.sitter import Sitter
from ritualkit.pulls.github import api, conversation
from ritualkit.pulls.github.api import GitHubError
from ritualkit.pulls.outcomes import OfflineError

HEADING = "## 🧑 Needs human: "
# GitHub takes 65,536 characters. Counting bytes is safe however it counts those.
_EVIDENCE_BYTES = 60_000
_LONGEST_BAR = 16


def is_handoff(text: str) -> bool:
    return text.startswith(HEADING)


def handoff(reason: str, evidence: Mapping[str, str], resume: str, head: str) -> str:
    """`reason` and `evidence` are masked already."""
    return (
        f"{HEADING}{_inline(reason)}\n\n{_sections(evidence)}"
        "### To go on\n\n"
        f"Deal with the reason, then run `{resume}` again. Before that, you can comment here:\n\n"
        "- `@babysitter <what to change>`\n"
        f"- `@babysitter merge {head}` to approve exactly this commit\n\n"
        "Instructions and approvals above this comment no longer count. Repeat any that stand.\n"
    )


def merged(evidence: Mapping[str, str]) -> str:
    return f"## Merged by the babysitter\n\n{_sections(evidence)}"


def _inline(text: str) -> str:
    """One line that opens no tag, link or code span, and mentions nobody."""
    line = re.sub(r"([\\`*\[\]<>&])", r"\\\1", " ".join(text.split())[:200])
    return line.replace("@", "@\u200b")


def _sections(evidence: Mapping[str, str]) -> str:
    """Short sections leave their room to the long ones."""
    texts = {title: _encode(text) for title, text in evidence.items() if text.strip()}
    room, shown = _EVIDENCE_BYTES, {}
    for index, title in enumerate(sorted(texts, key=lambda title: len(texts[title]))):
        share = room // (len(texts) - index)
        shown[title] = fenced(_clip(texts[title], share), "text")
        room -= min(share, len(texts[title]))
    return "".join(f"### {title}\n\n{shown[title]}\n\n" for title in texts)


def _encode(text: str) -> bytes:
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", markdown.normalise(text))
    return re.sub("`" * _LONGEST_BAR + "+", "`" * _LONGEST_BAR, text).encode("utf-8", "replace")


def _clip(data: bytes, size: int) -> str:
    """Keeps the start, which says what ran, and more of the end, which says how it failed."""
    if len(data) > size:
        cut = f"\n[... {len(data) - size} bytes left out ...]\n".encode()
        data = data[: size // 4] + cut + data[-(size - size // 4) :]
    return data.decode("utf-8", "ignore")


def post_once(sitter: Sitter, body: str, tag: str) -> Any:
    """A request that seemed to fail may have landed, so every try looks for the tag first."""
    route = sitter.route(f"issues/{sitter.pull.number}/comments")
    marker = f"<!-- ritual {tag} -->"
    pauses = list(api.PAUSES)
    while True:
        for comment in sitter.github.pages(route):
            if (comment.get("body") or "").rstrip().endswith(marker) and _is_ours(sitter, comment):
                return comment
        try:
            content = {"body": f"{body.rstrip()}\n\n{marker}"}
            return sitter.github.call("POST", route, content, repeat=False).value
        except GitHubError as error:
            if error.is_transient and pauses:
                time.sleep(pauses.pop(0))
            elif error.status == 0:
                raise OfflineError(str(error)) from None
            else:
                raise


def _is_ours(sitter: Sitter, comment: Any) -> bool:
    """Anyone can copy a tag. Our own login need have no permission, since git has its own key."""
    login = (comment.get("user") or {}).get("login", "ghost")
    if login.endswith("[bot]") or login == conversation.viewer(sitter):
        return True
    return conversation.may_write(sitter, login)
