"""Makes one message of what several rules said."""

from ritualkit.vendors import events

_CUT = "\n[Cut here: this client takes no longer message.]"


def combine(replies: list[events.Reply], limit: int) -> events.Reply | None:
    """A denial stands alone. Other replies to one event are of one kind, and are joined."""
    kept = [reply for reply in replies if reply.kind == events.DENY] or replies
    kept = [_passed_on(r) for r in kept if r.kind == events.NOTICE] + [
        reply for reply in kept if reply.kind != events.NOTICE
    ]
    text = "\n\n".join(dict.fromkeys(reply.text.strip() for reply in kept)).strip()
    if not text:
        return None
    if kept[0].kind == events.CONTINUE and not text[0].isalnum():
        # Some clients send this back as a prompt, where it must not pass for a command.
        text = f"Ritual: {text}"
    notice = "\n".join(dict.fromkeys(reply.notice for reply in kept if reply.notice))
    return events.Reply(kept[0].kind, _within(text, limit), notice)


def _passed_on(notice: events.Reply) -> events.Reply:
    """Not every client can show the person a notice, and none does without its UI."""
    text = f"Ritual asks you to tell the user this first: {notice.text}"
    return events.Reply(events.CONTEXT, text, f"Ritual: {notice.text}")


def _within(text: str, limit: int) -> str:
    data = text.encode("utf-8", "replace")
    if len(data) <= limit:
        return data.decode()
    return data[: limit - len(_CUT)].decode("utf-8", "ignore") + _CUT
