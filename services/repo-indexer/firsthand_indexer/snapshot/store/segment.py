"""One resolved file, packed as records that can be read one at a time."""

from __future__ import annotations

import marshal
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import accumulate
from typing import Any

from firsthand_indexer.model.symbols import (
    Edge,
    Resolution,
    Symbol,
)

# A record is `(key, value)`. Its key is one of these letters, then an id or a name.
SYMBOL = "s"  # The symbol's fields.
EDGES_OUT = "o"  # The fields of each edge that leaves the symbol.
EDGES_IN = "i"  # The fields of each of this file's edges that enter the symbol.
NAMED = "n"  # The ids of this file's symbols of that name.
DOTTED = "d"  # The same, by dotted name.
CHILDREN = "c"  # The ids of what is directly inside the symbol.


def hash_of(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))


@dataclass(frozen=True, slots=True)
class Reading:
    """How the parser found a file."""

    digest: str
    language: str
    notes: tuple[str, ...]
    skipped: bool


@dataclass(frozen=True, eq=False, slots=True)
class Segment:
    path: str
    reading: Reading
    reads: bytes
    names: str  # One a line.
    symbol_count: int  # The symbols' records come first.
    source_count: int  # The records of edges out come next.
    edge_count: int
    hashes: bytes  # 32 bits for each record's key.
    offsets: bytes  # 32 bits for where each record starts in `records`.
    records: bytes
    revision: int
    marks: bytes = b""  # 64 bits for the `mark` of each site and definition.

    def record(self, offset: int) -> tuple[str, Any]:
        record: tuple[str, Any] = marshal.loads(memoryview(self.records)[offset:])
        return record

    def symbols(self) -> list[Symbol]:
        return list(map(Symbol._make, self._values(0, self.symbol_count)))

    def edges(self) -> list[Edge]:
        groups = self._values(self.symbol_count, self.source_count)
        edges = [Edge._make(edge) for group in groups for edge in group]
        return sorted(edges, key=lambda edge: (edge.line, edge.column))

    def resolution(self) -> Resolution:
        marks = memoryview(self.marks).cast("Q")
        symbols, edges = tuple(self.symbols()), tuple(self.edges())
        return Resolution(self.path, symbols, edges, self.reads, marks)

    def to_bytes(self) -> bytes:
        path, reading, *rest = _values_of(self)
        return marshal.dumps((path, _values_of(reading), *rest))

    @staticmethod
    def from_bytes(data: bytes) -> Segment:
        path, reading, *rest = marshal.loads(data)
        return Segment(path, Reading(*reading), *rest)

    def _values(self, first: int, count: int) -> Iterator[Any]:
        offsets = memoryview(self.offsets).cast("I")[first : first + count]
        return (self.record(offset)[1] for offset in offsets)


def pack(resolution: Resolution, reading: Reading) -> Segment:
    symbols = resolution.symbols
    edges: list[tuple[Any, ...]] = list(map(tuple, resolution.edges))
    edges_out = _grouped(EDGES_OUT, ((edge[0], edge) for edge in edges))
    records: list[tuple[str, Any]] = [
        *((SYMBOL + symbol.id, tuple(symbol)) for symbol in symbols),
        *edges_out,
        *_grouped(EDGES_IN, ((edge[1], edge) for edge in edges)),
        *_grouped(NAMED, ((symbol.name, symbol.id) for symbol in symbols)),
        *_grouped(DOTTED, ((symbol.symbol, symbol.id) for symbol in symbols)),
        *_grouped(CHILDREN, ((symbol.parent, symbol.id) for symbol in symbols[1:])),
    ]
    packed = list(map(marshal.dumps, records))
    joined = b"".join(packed)
    return Segment(
        path=resolution.path,
        reading=reading,
        reads=resolution.reads,
        names="\n".join(dict.fromkeys(symbol.name for symbol in symbols)),
        symbol_count=len(symbols),
        source_count=len(edges_out),
        edge_count=len(edges),
        hashes=array("I", [hash_of(key) for key, _ in records]).tobytes(),
        offsets=array("I", accumulate(map(len, packed), initial=0))[:-1].tobytes(),
        records=joined,
        revision=zlib.crc32(joined, hash_of(reading.digest)),
        marks=array("Q", sorted(resolution.marks)).tobytes(),
    )


def _grouped(letter: str, pairs: Iterable[tuple[str, Any]]) -> list[tuple[str, list[Any]]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return [(letter + key, values) for key, values in groups.items()]


def _values_of(instance: Segment | Reading) -> list[Any]:
    return [getattr(instance, field.name) for field in fields(instance)]
