"""Gathers the candidates for a query, and scores how relevant each is."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from firsthand.messages.memory import Kind, Memory
from firsthand_gate.models.calibration import Signals, probability
from firsthand_gate.models.protocols import Models, Vector
from firsthand_gate.replica.records import Record
from firsthand_gate.replica.retriever import EPISODES, MEMORIES, Among, Passage
from firsthand_gate.retrieval import fusion, lineage
from firsthand_gate.retrieval.fusion import MOST_EXACT_PASSAGES, Found, Ranking
from firsthand_gate.retrieval.query import Query
from firsthand_gate.text import terms
from firsthand_gate.text.shapes import QUESTIONS

RULES = (Kind.DECISION, Kind.CONSTRAINT, Kind.PREFERENCE)
# In choosing a record's best passage, the share of the query's words counts this much.
SHARE_WEIGHT = 0.5
# Without a vector, relevance is the share of the query's words, and this for an exact match.
EXACT_BONUS = 0.1
# In log-odds. A conversation touches many subjects in passing.
EPISODE_DISCOUNT = 0.3
# A quoted phrase shorter than this is a name, not a message.
QUOTE_WORDS = 3
QUOTED = re.compile(r"`([^`]+)`|\"([^\"]+)\"|(?<!\w)'([^']+)'(?!\w)")
# The crowd is the passage in this place, whose similarity is what this store gives by chance.
CROWD_RANK = 10
CENTRE_OF = 20
# In log-odds: a candidate further behind the leader seldom wins on a closer reading.
CONTENDING = 7.0
GRAPH_SEEDS = 3
GRAPH_NEIGHBOURS = 5


@dataclass(frozen=True)
class Candidate:
    memory: Memory
    record: Record
    found: Found
    passage: Passage
    """The one that matches best."""
    terms: frozenset[str]
    exact: tuple[str, ...]
    """Identifiers and quoted messages that it has in common with the query and few others have."""
    signals: Signals
    odds: float
    """The log-odds of its relevance."""
    mismatches: tuple[str, ...] = ()
    """Why it is about something other than what was asked."""
    handicap: float = 0.0
    """Taken from `odds` in ordering, so that a memory that fits passes one that does not."""
    favour: float = 0.0
    """Added to `odds` only in deciding whether it is relevant enough to be shown."""

    @property
    def is_embedded(self) -> bool:
        return self.passage.vector is not None and "similarity" in self.signals

    @property
    def is_quoted(self) -> bool:
        """Whether the query has a message that it quotes, and not only an identifier."""
        return any(" " in each for each in self.exact)

    @property
    def merit(self) -> float:
        return self.odds - self.handicap

    def reaches(self, least: float) -> bool:
        return probability(self.odds + self.favour) >= least or bool(self.exact)


@dataclass(frozen=True)
class Backdrop:
    """What the rest of the store scores, against which one candidate is measured."""

    crowd: float
    centre: Vector | None
    """The mean of the nearest passages, which is what they have in common."""
    bm25: Ranking

    def genericness(self, models: Models, passage: Passage) -> float:
        """Above zero for a passage that says little but the topic, and so is near many queries."""
        if self.centre is None or passage.vector is None:
            return 0.0
        centre = self.centre
        return models.similarity(passage.vector, centre) - models.similarity(centre, centre)


def gather(query: Query) -> tuple[list[Candidate], list[Candidate]]:
    """The memories and the episodes, each in order."""
    effort = query.request.effort
    by_source, backdrop = _sources(query, MEMORIES)
    memories = _scored(query, fusion.fuse(query, by_source)[: effort.pool // 2], backdrop)
    memories = _expanded(query, memories, backdrop)[: effort.shortlist]
    by_source, backdrop = _sources(query, EPISODES)
    return memories, _scored(query, fusion.fuse(query, by_source)[: effort.shortlist], backdrop)


def rerank(query: Query, ranked: Sequence[Candidate]) -> list[Candidate]:
    """Has the reranker read a question's contenders. With other shapes it does not help."""
    models, room = query.models, query.request.effort.reranked
    if not (models and models.reranker and room and query.shape in QUESTIONS):
        return list(ranked)
    read = []
    for each in ranked:
        if room > 0 and each.is_embedded and ranked[0].merit - each.merit <= CONTENDING:
            read.append(each)
            room -= len(query.gist) + len(each.passage.text)
    scores = models.reranker.score([(query.gist, each.passage.text) for each in read])
    rule = models.calibration.rules["reranked"]
    measured = [
        # In a crowd of memories on the topic, nearness says little about which one answers.
        {
            **each.signals,
            "answers": score,
            "answers_in_crowd": score * each.signals["crowd"],
            "similarity_in_crowd": each.signals["similarity"] * each.signals["crowd"],
        }
        for each, score in zip(read, scores, strict=True)
    ]
    # The reranker decides their order. How relevant the first of them is stays as it was.
    shift = max((each.odds for each in read), default=0) - max(map(rule.odds, measured), default=0)
    again = {
        each.memory.id: replace(each, signals=signals, odds=rule.odds(signals) + shift)
        for each, signals in zip(read, measured, strict=True)
    }
    return in_order(again.get(each.memory.id, each) for each in ranked)


def in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: each.merit, reverse=True)


def messages(passage: str, *more: str) -> list[str]:
    """What a passage quotes, and any further texts, if they are too long to be names."""
    quotes = (*map("".join, QUOTED.findall(passage)), *more)
    return [quote for quote in quotes if len(terms.tokens(quote)) >= QUOTE_WORDS]


def _sources(query: Query, among: Among) -> tuple[list[Ranking], Backdrop]:
    rankings = fusion.rankings(query, among)
    nearest = rankings["vector"].passages[:CENTRE_OF]
    vectors = [each.vector for each in nearest if each.vector is not None]
    crowd = query.similarity(nearest[CROWD_RANK - 1]) if len(nearest) >= CROWD_RANK else None
    centre = np.mean(vectors, axis=0) if len(vectors) == CENTRE_OF else None
    return list(rankings.values()), Backdrop(crowd or 0, centre, rankings["bm25"])


def _expanded(query: Query, candidates: Sequence[Candidate], backdrop: Backdrop) -> list[Candidate]:
    """Adds the nearest memories that share an entity with the relevant ones, hop by hop."""
    least = query.request.thresholds.relevant
    seeds = [each for each in candidates if each.reaches(least)][:GRAPH_SEEDS]
    known = {each.memory.id: each for each in candidates}
    for _ in range(query.request.effort.graph_depth):
        ids = query.store.about(each for seed in seeds for each in seed.record.entities)
        beside = query.store.nearest(query.vector, GRAPH_NEIGHBOURS, Among(ids=ids - known.keys()))
        seeds = _scored(query, fusion.fuse(query, [Ranking("graph", beside, 0)]), backdrop)
        known = {each.memory.id: each for each in seeds} | known
    return in_order(known.values())


def _scored(query: Query, found: Iterable[Found], backdrop: Backdrop) -> list[Candidate]:
    return in_order(filter(None, (_candidate(query, each, backdrop) for each in found)))


def _candidate(query: Query, found: Found, backdrop: Backdrop) -> Candidate | None:
    memory, record = lineage.readable(query, found.id), query.store.record(found.id)
    if memory is None or record is None:
        return None
    own = () if record.is_episode else query.store.passages(found.id)
    passages = list(dict.fromkeys((*own, *found.passages)))
    passage = max(
        passages,
        key=lambda each: (query.similarity(each) or 0) + SHARE_WEIGHT * query.share(each.terms),
    )
    # Words scattered over a long conversation do not add up to a match.
    passages = [passage] if record.is_episode else passages
    words = frozenset(term for each in passages for term in each.terms)
    words |= frozenset(_entity_terms(query, record))
    quoted = [each for each in messages(passage.text, memory.symptom) if query.wording.quotes(each)]
    exact = (*_identifiers(query, record, words), *quoted)
    signals = {"share": query.share(words)}
    if query.models and (similarity := query.similarity(passage)) is not None:
        bm25 = max(backdrop.bm25.scores.get(each, 0) for each in passages)
        signals |= {
            "similarity": similarity,
            "crowd": backdrop.crowd,
            "generic": backdrop.genericness(query.models, passage),
            "quoted": float(bool(quoted)),
            "bm25": math.log1p(bm25),
            "bm25_share": bm25 / max(backdrop.bm25.scores.values(), default=1),
            "other_language": float(bool(query.language)),
            "is_rule": float(memory.kind in RULES or memory.kind is Kind.PROCEDURE),
        }
        odds = query.models.calibration.rules["relevance"].odds(signals, query.shape)
        odds -= EPISODE_DISCOUNT * record.is_episode
    else:
        by_words = min(max(signals["share"] + EXACT_BONUS * bool(exact), 0.01), 0.99)
        odds = math.log(by_words / (1 - by_words))
    shown = replace(memory, text=passage.text) if record.is_episode else memory
    return Candidate(shown, record, found, passage, words, exact, signals, odds)


def _entity_terms(query: Query, record: Record) -> Iterator[str]:
    """A memory about an entity matches each of its names."""
    for entity in query.request.view.entities:
        if entity.id in record.entities:
            yield from terms.terms(" ".join((entity.name, *entity.aliases)))


def _identifiers(query: Query, record: Record, words: frozenset[str]) -> Iterator[str]:
    for name in query.distinctive:
        if (stem := terms.stem(name)) in words and (
            not record.is_episode or query.store.count(stem, episodes=True) <= MOST_EXACT_PASSAGES
        ):
            yield name
