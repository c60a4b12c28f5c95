"""The stated limits, and the one door by which people's text comes in."""

import re

from firsthand.text.decode import COLOUR
from firsthand.text.redaction import redact
from firsthand.validation import LIMITS, within

__all__ = ["admitted", "tidied", "within"]

# In characters. Those of a statement's own fields are in `firsthand.validation`.
NAME = LIMITS["subject"]
REASON = 2_000
QUERY = 4_000
EXCERPT = 64_000
SUMMARY = 4_000
POINTER = 4_200

EPISODES_IN_BATCH = 1_000
ANCHORS = 200
MOVED_MEMORIES = 10_000

CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff\ud800-\udfff]")


def tidied(text: str, limit: int, what: str) -> str:
    """Without control characters, which would act on the terminal that shows them."""
    within(len(text), limit, what)
    return CONTROL.sub("", COLOUR.sub("", text)).replace("\r\n", "\n").replace("\r", "\n").strip()


def admitted(text: str, limit: int, what: str) -> str:
    """The text as it may be stored."""
    return redact(tidied(text, limit, what)) if text else ""
