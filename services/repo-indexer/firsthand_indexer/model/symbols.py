"""What resolving a file yields: its symbols, and one edge for each use of a symbol."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from firsthand.confidence import RESOLVED as RESOLVED

CALLS = "calls"
REFERENCES = "references"
IMPORTS = "imports"
INHERITS = "inherits"
IMPLEMENTS = "implements"
OVERRIDES = "overrides"
USES_FIXTURE = "uses_fixture"

# How an edge was derived, and how far that is trusted. These rank the derivations; they are not
# fitted probabilities. `bench.calls` gives the share of each that a compiler agrees with.
CONFIDENCE = {
    "scope": 1.0,
    "import": 0.95,
    "self": 0.95,
    "inheritance": 0.95,
    "fixture": 0.95,
    "type": 0.9,
    "structure": 0.85,
    "alias": 0.85,
    "alternative": 0.7,
    "name": 0.5,
}
# A guess by a name that several definitions share, or on what a library returned.
SHARED_NAME_CONFIDENCE = 0.3

ID_SEPARATOR = "::"


def symbol_id(path: str, key: str = "") -> str:
    """The id of a definition; with no key, of the file's module. No edit elsewhere changes it."""
    return f"{path}{ID_SEPARATOR}{key}"


class Symbol(NamedTuple):
    """A definition as users see it. Lines count from 1, columns count characters from 0."""

    id: str
    symbol: str  # The dotted name. Unlike the id, two definitions may share one.
    name: str
    kind: str
    path: str
    line: int
    column: int
    start_line: int
    end_line: int
    signature: str
    doc: str
    parent: str  # An id; empty for a module.
    is_test: bool


class Edge(NamedTuple):
    """One use of `target` by `source` (both ids), at a name in the source's file."""

    source: str
    target: str
    kind: str
    line: int
    column: int
    derivation: str
    confidence: float


# What is known of the name at a place. Where several of these hold, the lowest counts.
LINKED = 0  # It has a resolved edge.
OPEN = 1  # It is used in code, and nothing says for certain what it means.
SETTLED = 2  # It is a definition's, a local variable's or a library's.
STATUS_BITS = 0b11


def mark(line: int, column: int, status: int = LINKED) -> int:
    """A place and its status as one number, which sorts by place and then by status."""
    return line << 32 | column << 2 | status


def marks_of(edges: Iterable[Edge]) -> list[int]:
    return [mark(each.line, each.column) for each in edges if each.confidence >= RESOLVED]


@dataclass(frozen=True, slots=True)
class Resolution:
    """One file, resolved. The first symbol is its module; edges are in source order."""

    path: str
    symbols: tuple[Symbol, ...]
    edges: tuple[Edge, ...]
    reads: bytes  # Opaque: what the result depended on, and the members that it left unresolved.
    marks: Sequence[int] = ()  # The `mark` of each site and definition.
