"""Scores candidates, drops the irrelevant, follows the entity graph, and reranks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from firsthand.messages.memory import Memory
from firsthand.rpc import context
from firsthand_gate.models.protocols import Vector
from firsthand_gate.replica.catalog import Record
from firsthand_gate.replica.vector_cache import digest
from firsthand_gate.replica.vectors import best_of
from firsthand_gate.retrieval import fusion, lineage
from firsthand_gate.retrieval.fusion import MOST_EXACT_ROWS, Found, Ranking
from firsthand_gate.retrieval.query import Query
from firsthand_gate.text import terms

# Relevance is a cosine plus what words add. These were set on the sets of `bench.gate_fit`.
CAREFUL_PART = 0.6
SHARE_WEIGHT = 0.3
EXACT_BONUS = 0.1
# A conversation touches many subjects in passing.
EPISODE_DISCOUNT = 0.03
# Without a cosine, the share of the query's words has to speak for it too.
WORDS_ONLY_WEIGHT = 1.0
# The first pass keeps what the careful embedder might yet lift over the threshold.
FIRST_PASS_SLACK = 0.15
# A quoted phrase shorter than this is a name, not a message.
QUOTE_WORDS = 3
QUOTED = re.compile(r"`([^`]+)`|\"([^\"]+)\"|(?<!\w)'([^']+)'(?!\w)")
# Enough for the staging memory to pass its production twin when staging was asked about.
MISMATCH_HANDICAP = 0.15
# A candidate further behind the leader than this seldom wins on a second reading.
CONTENDING = 0.35
# Chance is measured by the similarity of the passage in this place. Past the largest crowding it
# is no longer chance: the store has many memories on the subject.
CROWD_RANK = 20
SMALL_STORE_CROWD = 0.15
LARGEST_CROWDING = 0.2
CROWD_WEIGHT = 0.6
GRAPH_SEEDS = 3
GRAPH_NEIGHBOURS = 5
# What reranking leaves of a call's time, for the verifier and the reply.
RESERVED_SECONDS = 2.5


@dataclass(frozen=True)
class Candidate:
    memory: Memory
    record: Record
    found: Found
    row: int
    """The passage that matches best."""
    passage: str
    terms: frozenset[str]
    share: float
    """Of the query's weight, what its terms match."""
    exact: tuple[str, ...]
    """Identifiers and quoted messages that it has in common with the query and few others have."""
    quick: float | None
    careful: float | None = None
    mismatches: tuple[str, ...] = ()
    """Why it is about something other than what was asked."""

    def reaches(self, least: float) -> bool:
        return self.relevance >= least or bool(self.exact)

    @property
    def handicap(self) -> float:
        return MISMATCH_HANDICAP if self.mismatches else 0.0

    @property
    def similarity(self) -> float:
        return (self.quick or 0) if self.careful is None else self.careful

    @property
    def relevance(self) -> float:
        bonus = EXACT_BONUS * bool(self.exact)
        if self.quick is None:
            return WORDS_ONLY_WEIGHT * self.share + bonus
        meaning = CAREFUL_PART * self.similarity + (1 - CAREFUL_PART) * self.quick
        return (
            meaning + SHARE_WEIGHT * self.share + bonus - EPISODE_DISCOUNT * self.record.is_episode
        )


def score(query: Query, found: Iterable[Found], similarity: Vector) -> list[Candidate]:
    with query.index.catalog.lock:
        return list(filter(None, (_scored(query, each, similarity) for each in found)))


def floor(query: Query, similarity: Vector) -> float:
    """The least relevance that counts. It rises with what a large store matches by chance."""
    readable = similarity[query.readable]
    crowd = np.partition(readable, -CROWD_RANK)[-CROWD_RANK] if len(readable) >= CROWD_RANK else 0
    raised = CROWD_WEIGHT * min(max(float(crowd) - SMALL_STORE_CROWD, 0), LARGEST_CROWDING)
    return query.request.thresholds.relevant + raised


def above(candidates: Iterable[Candidate], least: float) -> list[Candidate]:
    return [each for each in candidates if each.reaches(least)]


def expand(
    query: Query, candidates: Sequence[Candidate], similarity: Vector, least: float
) -> list[Candidate]:
    """Adds the nearest memories that share an entity with the relevant ones, hop by hop."""
    catalog = query.index.catalog
    seeds = above(candidates, least)[:GRAPH_SEEDS]
    known = {each.memory.id: each for each in candidates}
    for _ in range(query.request.effort.graph_depth):
        entities = {entity for seed in seeds for entity in seed.record.entities}
        with catalog.lock:
            ids = {each for entity in entities for each in catalog.about[entity]} - known.keys()
            beside = list(fusion.rows_of(query, ids))
        nearest = Ranking("graph", best_of(similarity, beside, query.readable, GRAPH_NEIGHBOURS))
        seeds = score(query, fusion.fuse(query, [nearest]), similarity)
        known = {each.memory.id: each for each in seeds} | known
    added = [each for each in known.values() if "graph" in each.found.ranks]
    return [*candidates, *added]


def rerank(query: Query, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The shortlist in order. The careful embedder reads its contenders, as time allows."""
    models, effort = query.models, query.request.effort
    shortlist = in_order(candidates)[: effort.shortlist]
    if not (models and query.careful_vector and shortlist):
        return shortlist
    [asked] = query.careful_vector.result()
    least = shortlist[0].relevance - CONTENDING
    for at, candidate in enumerate(shortlist):
        is_contender = candidate.quick is not None and candidate.relevance > least
        is_ready = query.index.cache.vectors(models.careful.name, [digest(candidate.passage)])
        if is_contender and (is_ready or context.current().remaining() > RESERVED_SECONDS):
            [stored] = query.index.vectors(models.careful, [candidate.passage])
            shortlist[at] = replace(candidate, careful=float(stored @ asked))
    return in_order(shortlist)


def in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: each.relevance - each.handicap, reverse=True)


def _scored(query: Query, found: Found, similarity: Vector) -> Candidate | None:
    catalog = query.index.catalog
    memory = lineage.readable(catalog, query.request, found.id)
    if memory is None:
        return None
    record = catalog.records[found.id]
    own = () if record.is_episode else record.rows
    rows = [row for row in dict.fromkeys((*own, *found.rows)) if row < len(similarity)]
    row = max(
        rows,
        key=lambda row: similarity[row] + SHARE_WEIGHT * query.share(catalog.lexicon.terms(row)),
    )
    # Words scattered over a long conversation do not add up to a match.
    rows = [row] if record.is_episode else rows
    words = frozenset(term for row in rows for term in catalog.lexicon.terms(row))
    words |= frozenset(_entity_terms(query, record))
    passage = catalog.texts[row]
    quoted = filter(query.wording.says, messages(passage, memory.symptom))
    return Candidate(
        memory=replace(memory, text=passage) if record.is_episode else memory,
        record=record,
        found=found,
        row=row,
        passage=passage,
        terms=words,
        share=query.share(words),
        exact=(*_identifiers(query, record, words), *quoted),
        # A row that has no vector has a similarity of exactly zero.
        quick=float(similarity[row]) or None,
    )


def _entity_terms(query: Query, record: Record) -> Iterator[str]:
    """A memory about an entity matches each of its names."""
    for entity in query.request.view.entities:
        if entity.id in record.entities:
            yield from terms.terms(" ".join((entity.name, *entity.aliases)))


def _identifiers(query: Query, record: Record, words: frozenset[str]) -> Iterator[str]:
    for name in (name for name in query.distinctive if terms.stem(name) in words):
        if not record.is_episode or len(query.rows_with(name, query.episodes)) <= MOST_EXACT_ROWS:
            yield name


def messages(passage: str, *more: str) -> list[str]:
    """What a passage quotes, and any further texts, if they are too long to be names."""
    quotes = (*map("".join, QUOTED.findall(passage)), *more)
    return [quote for quote in quotes if len(terms.tokens(quote)) >= QUOTE_WORDS]
