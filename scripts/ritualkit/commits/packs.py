"""Git's pack format, as far as the store needs it: whole objects in, names out."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Collection

_KINDS = {"commit": 1, "tree": 2, "blob": 3}
# In an index, the names follow a header and 256 running totals, of which the last is their number.
_NAMES_AT = 8 + 256 * 4
_NAME_BYTES = 20


def build(objects: Collection[tuple[str, bytes]]) -> bytes:
    """A pack of objects, each given as its kind and content."""
    parts = [b"PACK", (2).to_bytes(4), len(objects).to_bytes(4)]
    for kind, content in objects:
        parts += (_header(kind, len(content)), zlib.compress(content, 1))
    body = b"".join(parts)
    return body + hashlib.sha1(body, usedforsecurity=False).digest()


def names(index: bytes) -> list[str]:
    """The objects that a pack's index lists."""
    total = int.from_bytes(index[_NAMES_AT - 4 : _NAMES_AT])
    return index[_NAMES_AT : _NAMES_AT + total * _NAME_BYTES].hex(" ", _NAME_BYTES).split()


def _header(kind: str, size: int) -> bytes:
    """The kind and four bits of the size, then seven bits a byte. A top bit says "more"."""
    header = bytearray([_KINDS[kind] << 4 | size & 0xF])
    size >>= 4
    while size:
        header[-1] |= 0x80
        header.append(size & 0x7F)
        size >>= 7
    return bytes(header)
