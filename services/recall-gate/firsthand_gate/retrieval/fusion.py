"""Collects passages from each source, and fuses their rankings."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from firsthand_gate.replica.retriever import Among, Passage
from firsthand_gate.retrieval import lineage
from firsthand_gate.retrieval.query import Query
from firsthand_gate.text import terms

# With the customary 60, BM25's chance matches outvote the embedder's first choice.
FUSION_K = 2
# BM25 has its full vote once its best passage matches this much of the query.
FULL_VOTE_SHARE = 0.5
METADATA_VOTE = 0.5
SNAPSHOT_VOTE = 0.1
# An identifier that more passages hold than this points at none of them.
MOST_EXACT_PASSAGES = 10


@dataclass(frozen=True)
class Ranking:
    source: str
    passages: Sequence[Passage]
    vote: float = 1.0
    scores: Mapping[Passage, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Found:
    """A memory that holds at the time in question, or an episode."""

    id: str
    passages: tuple[Passage, ...]
    """Those that led to it, which may belong to a memory that it replaced."""
    ranks: dict[str, int]


def rankings(query: Query, among: Among) -> dict[str, Ranking]:
    store, view, pool = query.store, query.request.view, query.request.effort.pool

    def nearest_of(ids: Collection[str]) -> list[Passage]:
        return store.nearest(query.vector, pool, replace(among, ids=ids))

    scores = dict(store.by_words(query.weights, pool, among))
    share = query.share(next(iter(scores)).terms) if scores else 0
    nearest = store.nearest(query.vector, pool, among)
    # In a store of many repositories, the others must not crowd this one out of the pool.
    if view.repository and len(nearest) == pool:
        nearest += store.nearest(
            query.vector, pool // 5, replace(among, repository=view.repository)
        )
    found = [
        Ranking("vector", list(dict.fromkeys(nearest))),
        Ranking("bm25", list(scores), min(share / FULL_VOTE_SHARE, 1), scores),
        Ranking("exact", nearest_of(set(_exact_owners(query, among)))),
        Ranking("metadata", nearest_of(store.about(e.id for e in view.entities)), METADATA_VOTE),
        Ranking("snapshot", nearest_of(view.snapshot), SNAPSHOT_VOTE),
    ]
    return {each.source: each for each in found}


def fuse(query: Query, sources: Collection[Ranking]) -> list[Found]:
    """Reciprocal rank fusion. A memory that does not hold gives its place to the one that does."""
    passages: dict[str, dict[Passage, None]] = defaultdict(dict)
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    scores: dict[str, float] = defaultdict(float)
    for ranking in sources:
        places: dict[str, int] = {}
        for passage in ranking.passages:
            if memory := lineage.standing(query, passage.owner):
                passages[memory.id][passage] = None
                places.setdefault(memory.id, len(places) + 1)
        for memory_id, place in places.items():
            ranks[memory_id][ranking.source] = place
            scores[memory_id] += ranking.vote / (FUSION_K + place)
    order = sorted(scores, key=scores.__getitem__, reverse=True)
    return [Found(each, tuple(passages[each]), ranks[each]) for each in order]


def _exact_owners(query: Query, among: Among) -> Iterator[str]:
    for identifier in query.wording.identifiers:
        term = terms.stem(identifier)
        if 0 < query.store.count(term, episodes=among.episodes) <= MOST_EXACT_PASSAGES:
            yield from (e.owner for e in query.store.holding(term, MOST_EXACT_PASSAGES, among))
