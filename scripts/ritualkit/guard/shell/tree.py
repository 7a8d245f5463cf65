"""What the parsers make of shell text. Bash, PowerShell and cmd share these nodes."""

from __future__ import annotations

from typing import Literal, TypeAlias

Part: TypeAlias = "Text | Variable | Output | Opaque"
Word: TypeAlias = list[Part]
Node: TypeAlias = "Simple | Pipeline | Block | Loop | Function"

# Stands for text that is known only when the command runs. No real argument can hold it.
UNKNOWN = "\0"
# Ends each value in a PowerShell pipeline, where one value may span lines.
ITEM = "\x1e"
MAX_NESTING = 40


class UnreadableError(Exception):
    """The text is not valid, or is too involved to follow."""


class Text:
    def __init__(self, text: str, quoted: bool = True) -> None:
        self.text = text
        self.quoted = quoted


class Variable:
    """`${name[index]<operator>operand}`."""

    def __init__(
        self,
        name: str,
        quoted: bool,
        index: str = "",
        operator: str = "",
        operand: Word | None = None,
    ) -> None:
        self.name = name
        self.quoted = quoted
        self.index = index
        self.operator = operator
        self.operand = operand or []


class Output:
    """What some commands print: whole, split into words or items, or as the name of a file."""

    def __init__(self, body: list[Node], form: Literal["whole", "words", "items", "file"]) -> None:
        self.body = body
        self.form = form


class Opaque:
    """A value that is not worked out, such as a sum. The commands inside it still run."""

    def __init__(self, inner: Word) -> None:
        self.inner = inner


class Assignment:
    def __init__(
        self, name: str, words: list[Word], array: bool = False, append: bool = False
    ) -> None:
        self.name = name
        self.words = words
        self.array = array
        self.append = append


class Redirect:
    """`word` names a file; after `<<` and `<<<` it is the text itself."""

    def __init__(self, operator: str, word: Word, descriptor: str = "") -> None:
        self.operator = operator
        self.word = word
        self.descriptor = descriptor


class Simple:
    def __init__(self, words: list[Word] | None = None, source: str = "") -> None:
        self.words = words or []
        self.source = source
        self.assignments: list[Assignment] = []
        self.redirects: list[Redirect] = []


class Pipeline:
    def __init__(self, stages: list[Node]) -> None:
        self.stages = stages


class Block:
    """A `subshell` keeps its variables and folder to itself. A `maybe` block might not run."""

    def __init__(
        self, body: list[Node], kind: Literal["plain", "subshell", "maybe"] = "plain"
    ) -> None:
        self.body = body
        self.kind = kind
        self.redirects: list[Redirect] = []


class Loop:
    def __init__(self, name: str, words: list[Word], body: list[Node]) -> None:
        self.name = name
        self.words = words
        self.body = body


class Function:
    def __init__(self, name: str, body: Node) -> None:
        self.name = name
        self.body = body


def evaluate(words: list[Word]) -> Simple:
    """A command that only expands its words, as a test or a sum does."""
    return Simple([[Text(":")], *words])


def plain(word: Word) -> str:
    """The text of a word that has no quotes or expansions, as a keyword must be."""
    first = word[0] if len(word) == 1 else None
    return first.text if isinstance(first, Text) and not first.quoted else ""


def names(text: str) -> frozenset[str]:
    """A table's words, written with blanks between them."""
    return frozenset(text.split())


class Cursor:
    """A position in a text, which only moves forward."""

    def __init__(self, text: str, nesting: int = 0) -> None:
        self.text = text
        self.at = 0
        self.nesting = nesting

    def peek(self, ahead: int = 0) -> str:
        return self.text[self.at + ahead : self.at + ahead + 1]

    def sees(self, prefix: str | tuple[str, ...]) -> bool:
        return self.text.startswith(prefix, self.at)

    def take(self, *choices: str) -> str:
        """Step over the first of these that comes next."""
        for choice in choices:
            if self.text.startswith(choice, self.at):
                self.at += len(choice)
                return choice
        return ""

    def expect(self, closer: str) -> None:
        if not self.take(closer):
            raise UnreadableError(f"a `{closer}` is missing")

    def span(self, characters: frozenset[str], inside: bool = True) -> str:
        """Step over the characters that are in the set, or with `inside=False`, outside it."""
        text, start = self.text, self.at
        end, size = start, len(text)
        while end < size and (text[end] in characters) is inside:
            end += 1
        self.at = end
        return text[start:end]

    def until(self, closer: str) -> str:
        end = self.text.find(closer, self.at)
        if end < 0:
            raise UnreadableError(f"a closing {closer.strip()} is missing")
        found, self.at = self.text[self.at : end], end + len(closer)
        return found

    def rest_of_line(self) -> str:
        end = self.text.find("\n", self.at)
        start, self.at = self.at, len(self.text) if end < 0 else end
        return self.text[start : self.at]

    def __enter__(self) -> None:
        """`with cursor:` marks one more level of nesting."""
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise UnreadableError(f"it nests more than {MAX_NESTING} levels deep")

    def __exit__(self, *_: object) -> None:
        self.nesting -= 1


DIGITS = frozenset("0123456789")
NAME = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_") | DIGITS
