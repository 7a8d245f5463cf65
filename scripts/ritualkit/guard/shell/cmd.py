"""The command lines of `cmd /c`: double quotes, `^`, `&`, `|` and redirections."""

from __future__ import annotations

from ritualkit.guard.shell.tree import Cursor, Node, Redirect, Simple, Text

_BLANK = frozenset(" \t\r")
_SEPARATORS = frozenset("&|()\n")
_ENDS_BARE = _BLANK | _SEPARATORS | frozenset('"^<>')
_QUOTE = frozenset('"')


def parse(text: str) -> list[Node]:
    cursor = Cursor(text)
    body: list[Node] = []
    while cursor.peek():
        start, command = cursor.at, Simple()
        cursor.span(_BLANK | {"@"})
        cursor.take("call ", "do ", "else ")
        while cursor.peek() and cursor.peek() not in _SEPARATORS:
            operator = cursor.take("2>&", ">&", "2>", ">>", ">", "<")
            cursor.span(_BLANK)
            word = _word(cursor)
            if operator:
                command.redirects.append(Redirect(operator.lstrip("2"), [Text(word)]))
            elif word:
                command.words.append([Text(word)])
            cursor.span(_BLANK)
        if text[start : cursor.at].lstrip().lower().startswith("set "):
            command.words[0] = [Text("export")]
        command.source = text[start : cursor.at]
        body.append(command)
        cursor.span(_SEPARATORS)
    return body


def split(line: str) -> list[str]:
    """A program's arguments, as Windows splits them."""
    words: list[list[str]] = [[]]
    for position, piece in enumerate(line.split('"')):
        first, *others = [piece] if position % 2 else piece.split(" ")
        words[-1].append(first)
        words += [[other] for other in others]
    return [word for word in map("".join, words) if word]


def _word(cursor: Cursor) -> str:
    pieces = []
    while True:
        pieces.append(cursor.span(_ENDS_BARE, inside=False))
        if cursor.take('"'):
            pieces.append(cursor.span(_QUOTE, inside=False))
            cursor.take('"')
        elif cursor.take("^"):
            pieces.append(cursor.take(cursor.peek()))
        else:
            return "".join(pieces)
