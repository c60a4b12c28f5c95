"""What a framework reads from a trace: routes on routers, and routers mounted on others."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from firsthand_indexer.domains.http.tracing import Trace
from firsthand_indexer.domains.http.values import Thing, Value
from firsthand_indexer.snapshot.view import View

ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
VERBS = frozenset(method.lower() for method in METHODS)


@dataclass(frozen=True)
class Route:
    router: Hashable
    method: str
    pattern: str  # As `paths` spells it.
    handler: Value
    at: Thing


@dataclass(frozen=True)
class Mount:
    router: Hashable
    parent: Hashable
    prefix: str
    replaces_own: bool = False


@dataclass(frozen=True)
class OwnPrefix:
    """A prefix that a router has wherever it is mounted."""

    router: Hashable
    prefix: str


Declaration = Route | Mount | OwnPrefix


@dataclass(frozen=True)
class Framework:
    name: str
    extensions: tuple[str, ...]
    signs: bytes
    """A pattern for the calls that wire routes up. Only files and functions with it are read.

    Each of its alternatives starts with a literal, which makes the search several times faster.
    """
    calls: frozenset[str]
    """The names of its own functions."""
    read: Callable[[Trace, View], Iterable[Declaration]]
    keeps_slash: bool = True
    """Whether `/` under the prefix `/a` is `/a/`, and not `/a`."""
