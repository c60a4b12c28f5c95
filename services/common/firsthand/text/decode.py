"""Turns a file's bytes into text, however its editor saved it."""

import math
from collections.abc import Sequence

from charset_normalizer import from_bytes

# In order of preference. Left to guess freely, the library misreads short Windows-1252 files.
ACCEPTED = ("utf_8", "cp1252")
# The library takes these only after a byte order mark.
MARKED = ("utf_16", "utf_32")
# Almost any bytes decode as these, so they are offered only when the first two hold a NUL.
UNMARKED = ("utf_16_le", "utf_16_be")


def encoding_of(data: bytes, accepted: Sequence[str] = ACCEPTED) -> str:
    """UTF-16 or UTF-32 if the data is that; else the first accepted encoding that fits all of it,
    or the last when none does."""
    is_wide = b"\0" in data[:2]
    offered = [*MARKED, *(UNMARKED if is_wide else ()), *accepted]
    # Source code looks like noise to the library, so no encoding is ruled out for its looks.
    matches = from_bytes(data, 1, 64, math.inf, offered, preemptive_behaviour=False)
    fitting = [name for match in matches for name in match.could_be_from_charset]
    return next(
        (name for name in (fitting if is_wide else offered) if name in fitting), offered[-1]
    )


def decode(data: bytes, accepted: Sequence[str] = ACCEPTED) -> str:
    """The text, with `\\n` for every line ending and U+FFFD for each byte that does not fit."""
    text = data.decode(encoding_of(data, accepted), "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
