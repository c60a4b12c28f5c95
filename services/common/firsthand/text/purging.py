"""What `purge --containing` counts as holding a text, in memory and in rooms alike."""

from collections.abc import Callable

from firsthand.errors import BadInput
from firsthand.text.terminal import printable

# What stands in the place of a purged text, where its row must stay.
GONE = "(purged)"
# A shorter text would be found in memories that have nothing to do with it.
SHORTEST_TEXT = 6


def finder(text: str, ignore_case: bool) -> Callable[[str], bool]:
    """A test of stored texts. Like them, the text has no terminal codes and no outer spaces."""
    fold = str.casefold if ignore_case else str
    wanted = fold(printable(text).strip())
    if len(wanted) < SHORTEST_TEXT:
        raise BadInput(
            f"A text to purge needs at least {SHORTEST_TEXT} characters.", "Give more of it."
        )
    # Rooms of releases before 0.3.0 kept their line ends and terminal codes.
    return lambda stored: wanted in fold(stored) or wanted in fold(printable(stored))
