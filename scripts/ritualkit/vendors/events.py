"""The neutral events and replies. Rules are written against these, and know no vendor."""

START = "start"
COMMAND = "command"
BEFORE_SHELL = "before-shell"
AFTER_TOOL = "after-tool"
STOP = "stop"

CONTEXT = "context"
DENY = "deny"
CONTINUE = "continue"


class Event:
    def __init__(
        self,
        kind: str,
        session: str,
        cwd: str,
        *,
        subagent: bool = False,
        command: str = "",
        shell: str = "bash",
        output: str = "",
        name: str = "",
        arguments: str = "",
        repeated: bool = False,
    ) -> None:
        self.kind = kind
        self.session = session
        self.cwd = cwd
        self.subagent = subagent
        # Before and after a shell call: its text, and `bash` or `powershell`. Empty after an edit.
        self.command = command
        self.shell = shell
        # After a shell call: what it printed, where the client tells.
        self.output = output
        # A command that the user typed: its name, without the client's prefix, and the rest.
        self.name = name
        self.arguments = arguments
        # A stop that follows a stop which a hook continued.
        self.repeated = repeated


class Reply:
    """Context for the model, a denial with its reason, or why the turn should continue.

    Having nothing to say is None.
    """

    def __init__(self, kind: str, text: str) -> None:
        self.kind = kind
        self.text = text
