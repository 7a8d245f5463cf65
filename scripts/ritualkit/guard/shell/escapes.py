"""Backslash escapes, as `$'...'`, `printf` and `echo -e` read them."""

from __future__ import annotations

from ritualkit.guard.shell.tree import Cursor

_LETTERS = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))
_HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}
_BACKSLASH = frozenset("\\")


def decode(text: str) -> str:
    cursor = Cursor(text)
    pieces = [cursor.span(_BACKSLASH, inside=False)]
    while cursor.take("\\"):
        pieces += [_escape(cursor), cursor.span(_BACKSLASH, inside=False)]
    return "".join(pieces)


def _escape(cursor: Cursor) -> str:
    letter = cursor.peek()
    if letter in _LETTERS:
        return _LETTERS[cursor.take(letter)]
    if letter in _HEX_WIDTHS:
        cursor.take(letter)
        return _number(cursor, "0123456789abcdefABCDEF", _HEX_WIDTHS[letter], 16) or "\\" + letter
    return _number(cursor, "01234567", 3, 8) or "\\"


def _number(cursor: Cursor, digits: str, width: int, base: int) -> str:
    found = ""
    while len(found) < width and (digit := cursor.take(*digits)):
        found += digit
    # A NUL only ever separates names, as for `xargs -0`.
    return chr(min(int(found, base), 0x10FFFF) or 10) if found else ""
