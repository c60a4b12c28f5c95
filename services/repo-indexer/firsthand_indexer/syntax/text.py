"""Source bytes as text, with the lines that an editor shows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from charset_normalizer.utils import iana_name

from firsthand.text import decode as plain_text

# Hand-written files stay below this; larger ones are bundles or generated tables.
MAX_SOURCE_BYTES = 4 * 1024 * 1024
# PEP 263, which Ruby follows too: a comment on the first or second line.
_CODING_COOKIE = re.compile(
    rb"(?:[^\r\n]*(?:\r\n|\r|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)
# As far as git looks for a NUL before it calls a file binary.
_SNIFFED_CHARACTERS = 8000


def decode(source: bytes) -> str | None:
    """The text of a source file with `\\n` for every line ending, or None if it is binary."""
    text = plain_text.decode(source, _encodings(source))
    return None if "\0" in text[:_SNIFFED_CHARACTERS] else text


def source_of(content: bytes) -> bytes:
    """What a grammar is given: the text in UTF-8, or nothing for a binary or oversized file."""
    if len(content) > MAX_SOURCE_BYTES:
        return b""
    return (decode(content) or "").encode(errors="replace")


def _encodings(source: bytes) -> Sequence[str]:
    """UTF-8 comes before what a coding cookie declares, since editors save over stale cookies."""
    cookie = None if source.isascii() else _CODING_COOKIE.match(source)
    declared = [iana_name(cookie[1].decode(), strict=False)] if cookie else []
    first, *others = plain_text.ACCEPTED
    return [first, *declared, *others]
