"""Holds the current snapshot, and replaces it after an edit, a refinement or a new generation."""

import threading
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace

from firsthand_indexer.model.symbols import OPEN, STATUS_BITS, Edge, marks_of
from firsthand_indexer.snapshot.code_view import Snapshot
from firsthand_indexer.snapshot.store.lookup import Layers, Lookup
from firsthand_indexer.snapshot.store.segment import Segment, pack


@dataclass(frozen=True)
class _Refinement:
    """A file with a domain's more precise edges. It stands for as long as its basis does."""

    basis: Segment
    edges: tuple[Edge, ...]
    segment: Segment


class Snapshots:
    """Readers take the one reference `current`, and so see all of a change or none of it."""

    def __init__(self) -> None:
        self.current = Snapshot()
        self._refinements: Mapping[str, _Refinement] = {}
        self._writing = threading.Lock()

    def update(
        self, files: Set[str], parsed: Mapping[str, Segment], configs: Mapping[str, bytes]
    ) -> None:
        """Puts what changed in the overlay. Until there is a generation, the first stands in."""
        with self._writing:
            old = self.current
            generation = old.layers.generation if old.parsed else Lookup(parsed.values())
            self._publish(Snapshot(files, parsed, configs), generation)

    def refine(self, edges_by_path: Mapping[str, tuple[Edge, ...]], basis: Snapshot) -> bool:
        """Lays edges over those that were parsed in `basis`. True if that changes anything."""
        refinements = {
            path: _refined(basis.parsed[path], edges, self._refinements.get(path))
            for path, edges in edges_by_path.items()
            if path in basis.parsed
        }
        if refinements == self._refinements:
            return False
        with self._writing:
            self._refinements = refinements
            self._publish(self.current, self.current.layers.generation)
        return True

    def swap(self, joined: Snapshot) -> None:
        """Moves what a new generation holds out of the overlay."""
        generation = Lookup(joined.layers.segments.values())
        with self._writing:
            self._publish(self.current, generation)

    def _publish(self, snapshot: Snapshot, generation: Lookup) -> None:
        parsed = snapshot.parsed
        standing = {
            path: each.segment
            for path, each in self._refinements.items()
            if parsed.get(path) is each.basis
        }
        self.current = replace(snapshot, layers=Layers.over(generation, {**parsed, **standing}))


def _refined(basis: Segment, edges: tuple[Edge, ...], known: _Refinement | None) -> _Refinement:
    if known and known.basis is basis and known.edges is edges:
        return known
    parsed = basis.resolution()
    # A place whose parsed edge the domain took away is open again.
    marks = [each if each & STATUS_BITS else each | OPEN for each in parsed.marks] + marks_of(edges)
    return _Refinement(basis, edges, pack(replace(parsed, edges=edges, marks=marks), basis.reading))
