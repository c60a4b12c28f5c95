"""The searches that the read path makes, each within what one reader may see.

Nothing above this module knows of rows or masks, so `postgres/` can answer them instead.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from firsthand_gate.models.protocols import Vector
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.records import Record
from firsthand_gate.replica.vectors import Mask, best

# A store of two passages says little about rarity, and BM25's usual IDF is zero or less there.
# So count as if this many other passages were stored too.
UNSEEN_PASSAGES = 30


@dataclass(frozen=True)
class Passage:
    owner: str
    """The id of its memory or episode."""
    text: str
    terms: tuple[str, ...] = field(compare=False)
    vector: Vector | None = field(compare=False)
    """None until it is embedded, and for a script that the embedder cannot read."""


@dataclass(frozen=True)
class Among:
    """Which records to search: by default, all memories."""

    episodes: bool = False
    ids: Collection[str] | None = None
    repository: str = ""


MEMORIES = Among()
EPISODES = Among(episodes=True)


class Retriever(Protocol):
    def record(self, record_id: str) -> Record | None: ...

    def passages(self, record_id: str) -> list[Passage]: ...

    def about(self, entities: Iterable[str]) -> set[str]:
        """The ids of the memories about any of these entities."""

    def nearest(self, vector: Vector | None, count: int, among: Among) -> list[Passage]:
        """Those without a vector come last, and only when `among` lists ids."""

    def by_words(
        self, weights: Mapping[str, float], count: int, among: Among
    ) -> list[tuple[Passage, float]]:
        """The best by BM25, with their scores."""

    def holding(self, term: str, most: int, among: Among) -> list[Passage]:
        """Up to `most` of the passages that have the term."""

    def expect(self, terms: Iterable[str]) -> None:
        """Says that these will be counted, so that a database can count them together."""

    def count(self, term: str, *, episodes: bool = False) -> int:
        """How many passages of memories, or of episodes, have the term."""

    def specificity(self, term: str) -> float: ...

    def openings(self, term: str) -> int:
        """How many passages of memories begin with the term."""

    def unembedded(self, among: Among) -> int: ...


def specificity(found: int, passages: int) -> float:
    """IDF, scaled so that a term found nowhere has 1."""
    size = passages + UNSEEN_PASSAGES
    return math.log(size / (found + 0.5)) / math.log(size / 0.5)


class CatalogRetriever:
    """Searches the rows that the catalog had when it was made."""

    def __init__(self, catalog: Catalog, audiences: Collection[str]) -> None:
        self._catalog, self._audiences = catalog, audiences
        with catalog.lock:
            self._readable = catalog.readable(audiences)
            self._episodes = self._readable & catalog.episodes()
        self._memories = self._readable & ~self._episodes
        self._size = int(np.count_nonzero(self._readable))
        self._compared: tuple[Vector | None, Vector] = None, np.zeros(len(self._readable), "f")

    def record(self, record_id: str) -> Record | None:
        with self._catalog.lock:
            record = self._catalog.records.get(record_id)
        return record if record and record.audience in self._audiences else None

    def passages(self, record_id: str) -> list[Passage]:
        record = self.record(record_id)
        return self._passages(record.rows if record else ())

    def about(self, entities: Iterable[str]) -> set[str]:
        with self._catalog.lock:
            return {each for entity in entities for each in self._catalog.about.get(entity, ())}

    def nearest(self, vector: Vector | None, count: int, among: Among) -> list[Passage]:
        if among.ids is not None and not among.ids:
            return []
        # A query asks several times with one vector, and the product is the costly part.
        if vector is not None and vector is not self._compared[0]:
            with self._catalog.lock:
                cosines = self._catalog.vectors.similarities(vector, len(self._readable))
            self._compared = vector, cosines
        cosines, allowed = self._compared[1], self._mask(among)
        allowed = allowed & (cosines > 0) if among.ids is None else allowed
        return self._passages(best(cosines, allowed, count))

    def by_words(
        self, weights: Mapping[str, float], count: int, among: Among
    ) -> list[tuple[Passage, float]]:
        with self._catalog.lock:
            scores = dict(self._catalog.lexicon.search(weights, self._mask(among), count))
        return list(zip(self._passages(scores), scores.values(), strict=True))

    def holding(self, term: str, most: int, among: Among) -> list[Passage]:
        with self._catalog.lock:
            return self._passages(self._catalog.lexicon.rows(term, self._mask(among))[:most])

    def expect(self, terms: Iterable[str]) -> None:
        pass

    def count(self, term: str, *, episodes: bool = False) -> int:
        with self._catalog.lock:
            return len(self._catalog.lexicon.rows(term, self._mask(Among(episodes))))

    def specificity(self, term: str) -> float:
        with self._catalog.lock:
            found = len(self._catalog.lexicon.rows(term, self._readable))
        return specificity(found, self._size)

    def openings(self, term: str) -> int:
        with self._catalog.lock:
            return len(self._catalog.subjects.rows(term, self._memories))

    def unembedded(self, among: Among) -> int:
        with self._catalog.lock:
            embedded = self._catalog.embedded()[: len(self._readable)]
        return int(np.count_nonzero(self._mask(among) & ~embedded))

    def _mask(self, among: Among) -> Mask:
        catalog, size = self._catalog, len(self._readable)
        mask = self._episodes if among.episodes else self._memories
        with catalog.lock:
            if among.repository:
                mask = mask & catalog.readable(self._audiences, among.repository)[:size]
            if among.ids is not None:
                records = filter(None, map(catalog.records.get, among.ids))
                listed = np.zeros(size, bool)
                listed[[row for record in records for row in record.rows if row < size]] = True
                mask = mask & listed
        return mask

    def _passages(self, rows: Iterable[int]) -> list[Passage]:
        catalog = self._catalog
        with catalog.lock:
            return [
                Passage(
                    catalog.owners[row],
                    catalog.texts[row],
                    catalog.lexicon.terms(row),
                    catalog.vectors.get(row),
                )
                for row in rows
            ]
