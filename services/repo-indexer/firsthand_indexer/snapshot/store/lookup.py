"""Finds records by key: in a generation's segments, and in the overlay of those changed since."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy

from firsthand_indexer.snapshot.store.segment import Segment, hash_of


class Lookup:
    """The records of a fixed set of segments, sorted by the hash of their keys."""

    def __init__(self, segments: Iterable[Segment] = ()) -> None:
        self.segments = {segment.path: segment for segment in segments}
        self._owners = owners = list(self.segments.values())
        hashes = numpy.frombuffer(b"".join(each.hashes for each in owners), numpy.uint32)
        offsets = numpy.frombuffer(b"".join(each.offsets for each in owners), numpy.uint32)
        sizes = [len(each.hashes) // hashes.itemsize for each in owners]
        numbers = numpy.arange(len(owners), dtype=numpy.uint32).repeat(sizes)
        # NumPy sorts without the interpreter's lock, so readers go on meanwhile.
        order = hashes.argsort()
        self._hashes = hashes[order].data
        self._offsets = offsets[order].data
        self._numbers = numbers[order].data

    def find(self, key: str) -> Iterator[tuple[Segment, Any]]:
        wanted, hashes = hash_of(key), self._hashes
        position = bisect_left(hashes, wanted)
        while position < len(hashes) and hashes[position] == wanted:
            segment = self._owners[self._numbers[position]]
            found, value = segment.record(self._offsets[position])
            if found == key:
                yield segment, value
            position += 1

    def count(self, key: str) -> int:
        """How many segments have a record of this key, or of one with its hash."""
        return len(self._holders(key))

    def paths(self, key: str) -> list[str]:
        """The paths of those segments."""
        return [self._owners[number].path for number in self._holders(key)]

    def _holders(self, key: str) -> memoryview:
        wanted = hash_of(key)
        return self._numbers[bisect_left(self._hashes, wanted) : bisect_right(self._hashes, wanted)]


@dataclass(frozen=True, eq=False)
class Layers:
    """`segments` is the code as it is now. Each is in the generation's lookup or the overlay's."""

    segments: Mapping[str, Segment]
    generation: Lookup
    overlay: Lookup

    @staticmethod
    def over(generation: Lookup, segments: Mapping[str, Segment]) -> Layers:
        held = generation.segments
        changed = (segment for path, segment in segments.items() if held.get(path) is not segment)
        return Layers(segments, generation, Lookup(changed))

    def find(self, key: str) -> list[tuple[str, Any]]:
        """Each file that has a record of this key, and its value, in the order of their paths."""
        found = [
            (segment.path, value)
            for lookup in (self.generation, self.overlay)
            if lookup.segments
            for segment, value in lookup.find(key)
            if self.segments.get(segment.path) is segment
        ]
        found.sort()
        return found
