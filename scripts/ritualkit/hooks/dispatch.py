"""`ritual hook SOURCE EVENT`: hands the event on, and lets no failure of ours block anything."""


def dispatch(source: str, event: str, args: list[str]) -> int:
    try:
        if source == "git":
            from ritualkit.hooks.git.runner import handle as handle_git

            return handle_git(event, args)
        from ritualkit.hooks.agent.runner import handle

        return handle(source, event, args)
    except Exception as error:
        _record(f"{source} {event}", error)
        return 0


def _record(hook: str, error: Exception) -> None:
    from ritualkit.core import git, journal

    try:
        repo = git.find() or git.find(__file__.rpartition("ritualkit")[0])
    except OSError:
        return
    if repo:
        journal.append(repo, journal.ERRORS, f"{hook}: {journal.summarise(error)}")
