"""How much a room takes. More is refused, never cut."""

from firsthand.errors import BadInput
from firsthand.text.storable import storable

LONGEST = {"room": 100, "agent": 100, "title": 300, "goal": 2000, "note": 8000, "text": 8000}
ONE_LINE = frozenset({"room", "agent", "title"})
MOST_DEPENDENCIES = 200
LONGEST_LEASE_SECONDS = 7 * 86400
LONGEST_WAIT_SECONDS = 300
# Each holds one of the indexer's threads, and questions about code need the rest.
MOST_WAITING = 128


def checked(field: str, value: str, *, needed_for: str = "") -> str:
    """The value as it may be stored: within its limit, and without secrets."""
    if len(value) > LONGEST[field]:
        raise BadInput(
            f"`{field}` has {len(value):,} characters, and the limit is {LONGEST[field]:,}.",
            "Shorten it; put anything long in a file, and give its path.",
        )
    value = storable(value)
    if needed_for and not value.strip():
        raise BadInput(f"`{field}` is empty.", f"Give one to {needed_for}.")
    return " ".join(value.split()) if field in ONE_LINE else value


def within(field: str, value: float, most: int) -> None:
    if not 0 <= value <= most:
        raise BadInput(f"`{field}` is {value:g}.", f"Give a number from 0 to {most:,}.")
