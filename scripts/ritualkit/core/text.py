"""Text files as people save them: any BOM, UTF-16 or cp1252, any line ending."""

from ritualkit.core import files
from ritualkit.core.errors import RitualError, describe

MAX_BYTES = 8 << 20

_BOMS = (
    (b"\xef\xbb\xbf", "utf-8"),
    (b"\xff\xfe\0\0", "utf-32-le"),
    (b"\0\0\xfe\xff", "utf-32-be"),
    (b"\xff\xfe", "utf-16-le"),
    (b"\xfe\xff", "utf-16-be"),
)


class UnreadableError(RitualError):
    """A file that cannot be had as text. `cause` holds the reason and the remedy."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


class Text:
    """A decoded file. `raw` keeps its line endings, so that `encode(raw)` gives the same bytes."""

    def __init__(self, raw: str = "", encoding: str = "utf-8", bom: bytes = b"") -> None:
        self.raw = raw
        self.encoding = encoding
        self.bom = bom

    @property
    def plain(self) -> str:
        """The text with every line ending as LF."""
        raw = self.raw
        return raw.replace("\r\n", "\n").replace("\r", "\n") if "\r" in raw else raw

    @property
    def newline(self) -> str:
        """The commonest line ending, which added lines should have."""
        crlf = self.raw.count("\r\n")
        counts = {
            "\n": self.raw.count("\n") - crlf,
            "\r\n": crlf,
            "\r": self.raw.count("\r") - crlf,
        }
        return max(counts, key=counts.__getitem__)

    def encode(self, raw: str) -> bytes:
        """`raw` in this file's encoding, or in UTF-8 if cp1252 has no room for it."""
        errors = "surrogateescape" if self.encoding in ("utf-8", "cp1252") else "surrogatepass"
        try:
            return self.bom + raw.encode(self.encoding, errors)
        except UnicodeEncodeError:
            return raw.encode("utf-8", "replace")


def decode(data: bytes) -> Text:
    """Never fails: bytes that fit no encoding are carried along as lone surrogates."""
    bom, encoding = next((pair for pair in _BOMS if data.startswith(pair[0])), (b"", ""))
    encoding = encoding or _unmarked_utf16(data)
    if encoding not in ("", "utf-8"):
        try:
            return Text(data[len(bom) :].decode(encoding, "surrogatepass"), encoding, bom)
        except UnicodeDecodeError:
            bom = b""
    body = data[len(bom) :]
    try:
        return Text(body.decode(), "utf-8", bom)
    except UnicodeDecodeError:
        # One well-formed multi-byte character means UTF-8 with a few stray bytes.
        encoding = "cp1252" if body.decode("utf-8", "ignore").isascii() else "utf-8"
        return Text(body.decode(encoding, "surrogateescape"), encoding, bom)


def read(path: str, shown_as: str | None = None, limit: int = MAX_BYTES) -> Text | None:
    """The file's text, or None if it is missing. Anything else raises `UnreadableError`."""
    name = shown_as or path
    try:
        data = files.read(path, limit + 1)
    except OSError as error:
        cause = error.strerror or describe(error)
        raise UnreadableError(name, f"cannot be read ({cause}). Make it a readable file.") from None
    if data is None:
        return None
    if len(data) > limit:
        raise UnreadableError(name, f"is over the limit of {limit / 2**20:g} MB. Split or trim it.")
    text = decode(data)
    if "\0" in text.raw:
        raise UnreadableError(name, "holds binary data. Save it as UTF-8 text, or restore it.")
    return text


def _unmarked_utf16(data: bytes) -> str:
    """Without a BOM, UTF-16 shows by the zero half of each ASCII character."""
    head = data[:256]
    if b"\0" not in head:
        return ""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) < len(head) / 4 or min(even, odd) > len(head) / 16:
        return ""
    return "utf-16-le" if odd > even else "utf-16-be"
