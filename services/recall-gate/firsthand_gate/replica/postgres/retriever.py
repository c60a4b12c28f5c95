"""One request's searches of the shared tables. It keeps what it has fetched, and no more."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import orjson
from pgvector import HalfVector

from firsthand.messages.feed import FeedEpisode, FeedMemory
from firsthand.rpc import codec
from firsthand_gate.models.protocols import Vector
from firsthand_gate.replica import records
from firsthand_gate.replica.postgres import hnsw, keys, postings
from firsthand_gate.replica.postgres.database import Database
from firsthand_gate.replica.records import Record
from firsthand_gate.replica.retriever import Among, Passage, specificity
from firsthand_gate.replica.vectors import best

# A search by words reads its weightiest terms' lists, up to this many entries.
MOST_ENTRIES = 300_000
# Every record and passage is fetched through this test, whatever led to it.
SERVED = "records.shelf = ANY($1::int8[]) AND reading >= $2"
RECORD = "id, is_episode, records.passages, fed"


class SharedRetriever:
    def __init__(
        self, database: Database, shelves: Collection[int], reading: int, *, has_vectors: bool
    ) -> None:
        self._database, self._reading, self._has_vectors = database, reading, has_vectors
        query = "SELECT shelf, passages, terms FROM shelves WHERE shelf = ANY($1::int8[])"
        found = database.rows(query, list(shelves))
        self._sizes: dict[int, int] = {shelf: size for shelf, size, _ in found}
        self._terms: dict[int, int] = {shelf: terms for shelf, _, terms in found}
        self._counts: dict[int, dict[int, int]] = {}
        self._first_expected: list[str] = []
        self._holders: dict[tuple[str, int, bool], list[int]] = {}
        self._rows: dict[str, Sequence[Any] | None] = {}
        self._records: dict[str, Record] = {}
        self._passages: dict[int, Passage | None] = {}

    def record(self, record_id: str) -> Record | None:
        if not (row := self._row(record_id)):
            return None
        if record_id not in self._records:
            _, is_episode, _, fed = row
            self._records[record_id] = records.of(
                codec.decode(FeedEpisode, fed) if is_episode else codec.decode(FeedMemory, fed)
            )
        return self._records[record_id]

    def passages(self, record_id: str) -> list[Passage]:
        row = self._row(record_id)
        return list(self._fetched(row[2]).values()) if row else []

    def about(self, entities: Iterable[str]) -> set[str]:
        if not (wanted := list(entities)):
            return set()
        query = f"""SELECT id FROM records
            WHERE {SERVED} AND entities && $3::text[] AND entities != '{{}}'"""
        return {key for (key,) in self._served(query, wanted)}

    def nearest(self, vector: Vector | None, count: int, among: Among) -> list[Passage]:
        sizes = {shelf: self._sizes[shelf] for shelf in self._shelves(among.episodes)}
        vector = vector if self._has_vectors else None
        if not sizes:
            numbers = []
        elif among.ids is not None:
            numbers = self._listed(among, vector, count)
        elif vector is not None:
            numbers = hnsw.nearest(self._database, vector, count, sizes, among.repository)
        else:
            numbers = []
        return list(self._fetched(numbers).values())

    def by_words(
        self, weights: Mapping[str, float], count: int, among: Among
    ) -> list[tuple[Passage, float]]:
        self.expect(weights)
        shelves, chosen, room = self._shelves(among.episodes), {}, MOST_ENTRIES
        for term in sorted(weights, key=weights.__getitem__, reverse=True):
            if room > 0 and (size := self.count(term, episodes=among.episodes)):
                chosen[keys.term(term)] = weights[term]
                room -= size
        if not (chosen and (found := postings.lists(self._database, chosen, shelves))):
            return []
        terms, passages = (
            sum(map(each.__getitem__, shelves)) for each in (self._terms, self._sizes)
        )
        numbers, scores = postings.scores(found, chosen, max(terms, 1) / max(passages, 1))
        places = best(scores, self._allowed(numbers, among), count)
        scored = dict(zip(numbers[places].tolist(), scores[places].tolist(), strict=True))
        return [(passage, scored[number]) for number, passage in self._fetched(scored).items()]

    def holding(self, term: str, most: int, among: Among) -> list[Passage]:
        is_narrowed = among.ids is not None or among.repository
        wanted = self.count(term, episodes=among.episodes) if is_narrowed else most
        if (key := (term, wanted, among.episodes)) not in self._holders:
            shelves = self._shelves(among.episodes)
            self._holders[key] = postings.first(self._database, keys.term(term), shelves, wanted)
        numbers = np.array(self._holders[key], int)
        return list(self._fetched(numbers[self._allowed(numbers, among)][:most].tolist()).values())

    def expect(self, terms: Iterable[str]) -> None:
        terms = list(terms)
        self._first_expected = self._first_expected or terms
        self._expect(map(keys.term, terms))

    def count(self, term: str, *, episodes: bool = False) -> int:
        return self._count(keys.term(term), self._shelves(episodes))

    def specificity(self, term: str) -> float:
        return specificity(self._count(keys.term(term), self._sizes), sum(self._sizes.values()))

    def openings(self, term: str) -> int:
        # The first terms to be expected are the query's, and each will be asked about.
        self._expect(map(keys.opening, (term, *self._first_expected)))
        return self._count(keys.opening(term), self._shelves(episodes=False))

    def unembedded(self, among: Among) -> int:
        query = "SELECT count(*) FROM unembedded WHERE shelf = ANY($1::int8[])"
        values = [self._shelves(among.episodes)]
        if among.ids is not None or among.repository:
            query += " AND passage = ANY($2::int8[])"
            values.append(self._listed(among))
        return int(self._database.rows(query, *values)[0][0])

    def _shelves(self, episodes: bool) -> list[int]:
        return [shelf for shelf in self._sizes if keys.holds_episodes(shelf) == episodes]

    def _served(self, query: str, *values: object) -> list[Any]:
        return self._database.rows(query, list(self._sizes), self._reading, *values)

    def _row(self, record_id: str) -> Sequence[Any] | None:
        # An id may be a caller's text, and PostgreSQL's cannot hold NUL.
        if record_id and record_id not in self._rows and "\0" not in record_id:
            query = f"SELECT {RECORD} FROM records WHERE {SERVED} AND id = $3"
            self._rows[record_id] = next(iter(self._served(query, record_id)), None)
        return self._rows.get(record_id)

    def _fetched(self, numbers: Collection[int]) -> dict[int, Passage]:
        """In the order given. Their records come too, since they are asked for next."""
        if missing := [number for number in numbers if number not in self._passages]:
            self._passages |= dict.fromkeys(missing)
            query = f"""SELECT number, body, (SELECT vector FROM vectors WHERE passage = number),
                    {RECORD}
                FROM passages, LATERAL (SELECT * FROM records WHERE id = owner OFFSET 0) AS records
                WHERE number = ANY($3::int8[]) AND {SERVED}"""
            for number, body, half, *row in self._served(query, missing):
                text, terms, _ = orjson.loads(body)
                is_usable = half is not None and self._has_vectors
                vector = half.to_numpy().astype(np.float32) if is_usable else None
                self._passages[number] = Passage(row[0], text, tuple(terms), vector)
                self._rows[row[0]] = self._rows.get(row[0]) or row
        return {number: passage for number in numbers if (passage := self._passages[number])}

    def _listed(
        self, among: Among, vector: Vector | None = None, count: int | None = None
    ) -> list[int]:
        """The passages of the records that `among` names, nearest first."""
        if among.ids is not None and not among.ids:
            return []
        source = "passages"
        if among.ids is not None:
            source = """(SELECT * FROM passages WHERE number = ANY(ARRAY(
                SELECT unnest(passages) FROM records WHERE id = ANY($5::text[])
            ))) AS passages"""
        query = f"""SELECT number FROM {source}
            WHERE shelf = ANY($1::int8[]) AND ($2 = '' OR places && ARRAY['', $2])
            ORDER BY (SELECT vector <#> $3::halfvec FROM vectors WHERE passage = number), number
            LIMIT $4::int8"""
        half = None if vector is None else HalfVector(vector)
        values: list[object] = [self._shelves(among.episodes), among.repository, half, count]
        values += [] if among.ids is None else [list(among.ids)]
        return [number for (number,) in self._database.rows(query, *values)]

    def _allowed(self, numbers: np.ndarray, among: Among) -> np.ndarray:
        if among.ids is None and not among.repository:
            return np.ones(len(numbers), bool)
        return np.isin(numbers, self._listed(among))

    def _expect(self, terms: Iterable[int]) -> None:
        if missing := {term for term in terms if term not in self._counts}:
            found = postings.counts(self._database, missing, list(self._sizes))
            for term in missing:
                self._counts[term] = {shelf: found.get((term, shelf), 0) for shelf in self._sizes}

    def _count(self, term: int, shelves: Iterable[int]) -> int:
        self._expect([term])
        return sum(map(self._counts[term].__getitem__, shelves))
