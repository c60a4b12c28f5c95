"""Lays a domain's more precise edges over the parser's, for as long as the file is unchanged."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from firsthand_indexer.code.graph import Edge
from firsthand_indexer.store.segment import Segment, pack


@dataclass(frozen=True)
class Refinement:
    basis: Segment
    edges: tuple[Edge, ...]
    segment: Segment


def refine(
    edges_by_path: Mapping[str, tuple[Edge, ...]],
    parsed: Mapping[str, Segment],
    earlier: Mapping[str, Refinement],
) -> dict[str, Refinement]:
    refinements = {}
    for path in edges_by_path.keys() & parsed.keys():
        basis, edges, known = parsed[path], edges_by_path[path], earlier.get(path)
        if known and known.basis is basis and known.edges is edges:
            refinements[path] = known
        else:
            segment = pack(replace(basis.resolution(), edges=edges), basis.reading)
            refinements[path] = Refinement(basis, edges, segment)
    return refinements


def served(
    parsed: Mapping[str, Segment], refinements: Mapping[str, Refinement]
) -> Mapping[str, Segment]:
    valid = {
        path: each.segment for path, each in refinements.items() if parsed.get(path) is each.basis
    }
    return {**parsed, **valid} if valid else parsed
