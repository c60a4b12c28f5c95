"""Collects candidates from each source, and fuses their rankings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from firsthand_gate.models.protocols import Vector
from firsthand_gate.replica.vectors import Mask, best, best_of
from firsthand_gate.retrieval import lineage
from firsthand_gate.retrieval.query import Query

# With the customary 60, BM25's chance matches outvote the embedder's first choice.
FUSION_K = 2
# BM25 has its full vote once its best passage matches this much of the query.
FULL_VOTE_SHARE = 0.5
METADATA_VOTE = 0.5
SNAPSHOT_VOTE = 0.1
# An identifier that more passages hold than this points at none of them.
MOST_EXACT_ROWS = 10


@dataclass(frozen=True)
class Ranking:
    source: str
    rows: Sequence[int]
    vote: float = 1.0


@dataclass(frozen=True)
class Found:
    """A memory that holds at the time in question, or an episode."""

    id: str
    rows: tuple[int, ...]
    """The passages that led to it, which may be those of a memory that it replaced."""
    ranks: dict[str, int]


def similarities(query: Query) -> Vector:
    size = len(query.readable)
    if (vector := query.vector) is None:
        return np.zeros(size, np.float32)
    with query.index.catalog.lock:
        return query.index.catalog.vectors.similarities(vector, size)


def rankings(query: Query, similarity: Vector, among: Mask) -> list[Ranking]:
    catalog, view, pool = query.index.catalog, query.request.view, query.request.effort.pool

    def nearest(rows: Iterable[int]) -> list[int]:
        return best_of(similarity, rows, among, pool)

    with catalog.lock:
        by_words = catalog.lexicon.search(query.weights, among, pool)
        share = query.share(catalog.lexicon.terms(by_words[0])) if by_words else 0
        named = {each for entity in view.entities for each in catalog.about.get(entity.id, ())}
        return [
            Ranking("vector", best(similarity, among & (similarity > 0), pool)),
            Ranking("bm25", by_words, min(share / FULL_VOTE_SHARE, 1)),
            Ranking("exact", nearest(_exact_rows(query, among))),
            Ranking("metadata", nearest(rows_of(query, named)), METADATA_VOTE),
            Ranking("snapshot", nearest(rows_of(query, view.snapshot)), SNAPSHOT_VOTE),
        ]


def fuse(query: Query, sources: Sequence[Ranking]) -> list[Found]:
    """Reciprocal rank fusion. A memory that does not hold gives its place to the one that does."""
    rows: dict[str, dict[int, None]] = defaultdict(dict)
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    scores: dict[str, float] = defaultdict(float)
    catalog = query.index.catalog
    with catalog.lock:
        for ranking in sources:
            places: dict[str, int] = {}
            for row in ranking.rows:
                if memory := lineage.standing(catalog, query.request, catalog.owners[row]):
                    rows[memory.id][row] = None
                    places.setdefault(memory.id, len(places) + 1)
            for memory_id, place in places.items():
                ranks[memory_id][ranking.source] = place
                scores[memory_id] += ranking.vote / (FUSION_K + place)
    order = sorted(scores, key=scores.__getitem__, reverse=True)
    return [Found(each, tuple(rows[each]), ranks[each]) for each in order]


def rows_of(query: Query, ids: Iterable[str]) -> Iterator[int]:
    for record_id in ids:
        if record := query.index.catalog.records.get(record_id):
            yield from record.rows


def _exact_rows(query: Query, among: Mask) -> Iterator[int]:
    for identifier in query.wording.identifiers:
        if len(rows := query.rows_with(identifier, among)) <= MOST_EXACT_ROWS:
            yield from rows
