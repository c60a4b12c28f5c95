"""Hashes that stand for terms and audiences, so that a key is short and holds nobody's words."""

from collections.abc import Iterable
from functools import lru_cache

from firsthand_gate.replica.vector_cache import digest


@lru_cache(maxsize=65_536)
def term(text: str) -> int:
    return int.from_bytes(digest(text)[:8], signed=True)


def opening(text: str) -> int:
    """A term at the start of a passage. No term begins with a line break."""
    return term(f"\n{text}")


def shelf(audience: str, *, episodes: bool) -> int:
    """It is odd for episodes."""
    return term(audience) >> 1 & (2**62 - 2) | episodes


def places(shelf: int, repositories: Iterable[str]) -> list[int]:
    return [term(f"{shelf} {each}") for each in repositories]


def holds_episodes(shelf: int) -> bool:
    return bool(shelf & 1)
