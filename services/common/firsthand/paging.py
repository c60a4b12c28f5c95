"""`limit` and `page`, the same for every list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from firsthand.errors import BadInput

Item = TypeVar("Item")

MAX_LIMIT = 10_000


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: tuple[Item, ...]
    total: int
    next_page: int | None


def bounds(limit: int, page: int, default_limit: int) -> tuple[int, int]:
    """The offset and the size of a page. Zero, as on the wire, means the default."""
    if not 0 <= limit <= MAX_LIMIT:
        raise BadInput(f"`limit` is {limit}.", f"Give one from 1 to {MAX_LIMIT:,}.")
    if page < 0:
        raise BadInput(f"`page` is {page}.", "Pages count from 1.")
    size = limit or default_limit
    return ((page or 1) - 1) * size, size


def paginate(items: Sequence[Item], limit: int, page: int, default_limit: int) -> Page[Item]:
    start, size = bounds(limit, page, default_limit)
    more = start + size < len(items)
    return Page(tuple(items[start : start + size]), len(items), (page or 1) + 1 if more else None)
