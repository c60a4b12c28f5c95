"""Source bytes as text, with the lines that an editor shows."""

from __future__ import annotations

import re

from firsthand.text import decode as plain_text

# PEP 263, which Ruby follows too: a comment on the first or second line.
_CODING_COOKIE = re.compile(
    rb"(?:[^\r\n]*(?:\r\n|\r|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)
# As far as git looks for a NUL before it calls a file binary.
_SNIFFED_CHARACTERS = 8000


def decode(source: bytes) -> str | None:
    """The text of a source file with `\\n` for every line ending, or None if it is binary."""
    text = plain_text.decode(_as_declared(source))
    return None if "\0" in text[:_SNIFFED_CHARACTERS] else text


def _as_declared(source: bytes) -> bytes:
    """In UTF-8, if it is not that already and a coding cookie says what it is."""
    cookie = None if source.isascii() else _CODING_COOKIE.match(source)
    if cookie is None or _decoded(source, "utf-8") is not None:
        return source
    text = _decoded(source, cookie[1].decode())
    # A cookie that cannot be read in its own encoding is wrong.
    return text.encode(errors="replace") if text and "coding" in text else source


def _decoded(source: bytes, encoding: str) -> str | None:
    try:
        return source.decode(encoding)
    except (LookupError, ValueError):
        return None
