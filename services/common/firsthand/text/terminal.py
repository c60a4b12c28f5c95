"""Keeps control characters in people's text from acting on the terminal that shows it."""

import re

CONTROL = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff"
# Whole ECMA-48 sequences first: colours and cursor moves, then titles and links.
REMOVED = re.compile(
    rf"[{CONTROL}\ufeff]"
    r"(?:(?<=\x1b)(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]{0,4096}+(?:\x07|\x1b\\)|\(B))?"
)
# The two bidirectional overrides make a line read in another order than it runs.
SHOWN = re.compile(f"[{CONTROL}\u202d\u202e]")


def printable(text: str) -> str:
    """For text that is stored: removes terminal codes, and ends every line with `\\n`."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return REMOVED.sub("", text)


def escaped(text: str) -> str:
    """For text that is shown: writes ESC as `\\u001b`, and so on. JSON stays the same JSON."""
    return SHOWN.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))
