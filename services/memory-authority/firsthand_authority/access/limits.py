"""The stated limits, and the checks that people's text passes on its way in."""

from firsthand.text.storable import storable
from firsthand.text.terminal import printable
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
ADOPTED_IN_BATCH = 5_000
ANCHORS = 200
MOVED_MEMORIES = 10_000


def tidied(text: str, limit: int, what: str) -> str:
    """Without control characters, which would act on the terminal that shows them."""
    within(len(text), limit, what)
    return printable(text).strip()


def admitted(text: str, limit: int, what: str) -> str:
    """The text as it may be stored."""
    within(len(text), limit, what)
    return storable(text).strip() if text else ""
