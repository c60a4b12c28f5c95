"""What a table or an endpoint is, in a form that a memory's anchor can be checked against."""

from typing import NamedTuple


class Definition(NamedTuple):
    node: str
    path: str  # Empty when no file declares it.
    text: str  # Position and formatting do not change it.
    symbols: tuple[str, ...] = ()  # The ids of an endpoint's handlers.
