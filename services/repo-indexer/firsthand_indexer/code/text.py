"""Source bytes as text, with the lines that an editor shows."""

from __future__ import annotations

import codecs
import re

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# PEP 263, which Ruby follows too: a comment on the first or second line.
_CODING_COOKIE = re.compile(
    rb"(?:[^\r\n]*(?:\r\n|\r|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)
# As far as git looks for a NUL before it calls a file binary.
_SNIFFED_BYTES = 8000


def decode(source: bytes) -> str | None:
    """The text of a source file with `\\n` for every line ending, or None if it is binary."""
    text = _decode(source)
    if "\0" in text[:_SNIFFED_BYTES]:
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(source: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if source.startswith(mark):
            return source.decode(encoding, "replace")
    if wide := _unmarked_utf16(source[:_SNIFFED_BYTES]):
        return source.decode(wide, "replace")
    try:
        return source.decode()
    except UnicodeDecodeError:
        pass
    cookie = _CODING_COOKIE.match(source)
    for encoding in ([cookie[1].decode()] if cookie else []) + ["cp1252"]:
        try:
            return source.decode(encoding)
        except (LookupError, ValueError):
            continue
    return source.decode("latin-1")


def _unmarked_utf16(head: bytes) -> str | None:
    """Code is mostly ASCII, so in UTF-16 every other byte is mostly NUL and the rest hardly ever."""
    if b"\0" not in head:
        return None
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) * 4 < len(head) or min(even, odd) * 20 > len(head):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
