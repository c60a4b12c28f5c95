"""Reads text files as people and Windows save them."""

import codecs
import re

# UTF-32's marks come first, because UTF-16's are their prefixes.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
SNIFFED_BYTES = 4096
# What a terminal's colours leave in pasted output.
COLOUR = re.compile(r"\x1b\[[\d;]*m")


def wide_encoding(start: bytes) -> str | None:
    """The encoding that a byte order mark declares, or UTF-16 where every other byte is zero."""
    for mark, encoding in MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[0:SNIFFED_BYTES:2], start[1:SNIFFED_BYTES:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and 0 not in low:
            return encoding
    return None


def decode(data: bytes) -> str:
    """The file's text, with `\\n` for every line ending. What is not Unicode is Windows-1252."""
    if encoding := wide_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
