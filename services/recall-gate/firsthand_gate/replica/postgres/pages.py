"""Applies a page of the feed to the shared tables, in one transaction with the cursor.

Every gate follows the feed. The first to lock the state applies the page, and the others find the
cursor moved and leave theirs. So there is no leader to lose.

After an admin's purge or a restore the feed is read from its start. A record is served again once
that reading has met it, and keeps its vectors. Those that it never meets are deleted at its end.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import orjson

from firsthand.messages.feed import ChangesResponse, FeedCursor, FeedEpisode
from firsthand.postgresql import Connection
from firsthand.rpc import codec
from firsthand.version import __version__
from firsthand_gate.replica import records
from firsthand_gate.replica.follower import Reached
from firsthand_gate.replica.postgres import keys, postings
from firsthand_gate.replica.postgres.database import Database, copy, fetch
from firsthand_gate.replica.vector_cache import digest_of

REMOVED_TOGETHER = 2000
STATE = "SELECT epoch, position, head, is_whole, reading, next_passage FROM state"


@dataclass(frozen=True)
class _Stored:
    """A passage as its row has it. One that stays the same keeps its number, and so its vector."""

    owner: str
    shelf: int
    places: tuple[str, ...]
    body: bytes


def apply(database: Database, asked: FeedCursor, page: ChangesResponse) -> Reached[None]:
    with database.transaction() as connection:
        ((epoch, position, head, is_whole, reading, number),) = fetch(
            connection, f"{STATE} FOR UPDATE"
        )
        cursor, end = FeedCursor(epoch=epoch, position=position), page.cursor or FeedCursor()
        if cursor != asked or cursor == end:
            return Reached(None, cursor, head, is_whole)
        if page.continues:
            connection.execute("UPDATE state SET swept = reading - 1")
        elif end.epoch != epoch:
            reading, is_whole = reading + 1, False
        writer = _Writer(connection, reading, number)
        writer.put([*page.memories, *page.episodes], page.removed)
        if not (is_whole or page.more):
            is_whole = True
            writer.remove_unmet()
        connection.execute(
            """UPDATE state SET (epoch, position, head, is_whole, reading, next_passage)
                = ($1, $2, $3, $4, $5, $6)""",
            (end.epoch, end.position, page.head, is_whole, reading, writer.next_passage),
        )
    return Reached(None, end, page.head, is_whole)


class _Writer:
    def __init__(self, connection: Connection, reading: int, next_passage: int) -> None:
        self._connection, self._reading = connection, reading
        self.next_passage = next_passage
        self._begin()

    def put(self, given: Sequence[records.Fed], removed: Sequence[str]) -> None:
        connection = self._connection
        arrived = {(record := records.of(fed)).memory.id: (fed, record) for fed in given}
        encoded = {key: codec.encode(fed) for key, (fed, _) in arrived.items()}
        digests = {key: digest_of(__version__.encode() + data) for key, data in encoded.items()}
        met = """UPDATE records SET reading = $1 WHERE id = ANY($2::text[]) RETURNING id, digest"""
        known = dict(fetch(connection, met, self._reading, [*arrived, *removed]))
        former = self._take([key for key in known if known[key] != digests.get(key)])
        rows, uncompared = [], []
        for key, (fed, record) in arrived.items():
            if known.get(key) == digests[key]:
                continue
            shelf = keys.shelf(record.audience, episodes=record.is_episode)
            places = tuple(sorted(record.repositories)) or ("",)
            numbers = []
            for text, terms in records.passages_of(fed):
                opening = records.opening(text)
                stored = _Stored(key, shelf, places, orjson.dumps((text, terms, opening)))
                same = former.get(stored)
                numbers.append(same.pop() if same else self._add(stored, text, terms, opening))
            if isinstance(fed, FeedEpisode) and fed.episode:
                bare = replace(fed.episode, excerpt="", summary="")
                encoded[key] = codec.encode(replace(fed, episode=bare))
            elif numbers and key not in known:
                uncompared.append((key, numbers[0]))
            shape = record.is_episode, list(record.entities), numbers
            rows.append((key, shelf, self._reading, *shape, encoded[key], digests[key]))
        copy(connection, "records", "text int8 int4 bool text[] int8[] bytea bytea", rows)
        copy(connection, "uncompared (id, passage)", "text int8", uncompared)
        self._finish(former, removed)

    def remove_unmet(self) -> None:
        unmet = fetch(self._connection, "SELECT id FROM records WHERE reading < $1", self._reading)
        for start in range(0, len(unmet), REMOVED_TOGETHER):
            ids = [key for (key,) in unmet[start : start + REMOVED_TOGETHER]]
            self._finish(self._take(ids), ids)

    def _begin(self) -> None:
        self._postings = postings.Changes()
        self._passages: list[tuple[object, ...]] = []
        self._unembedded: list[tuple[object, ...]] = []
        self._more_passages: Counter[int] = Counter()
        self._more_terms: Counter[int] = Counter()
        self._more_placed: Counter[tuple[int, str]] = Counter()

    def _take(self, ids: list[str]) -> dict[_Stored, list[int]]:
        """Deletes these records, and returns the passages that they leave behind."""
        query = """WITH gone AS (DELETE FROM records WHERE id = ANY($1::text[]) RETURNING passages)
            SELECT * FROM passages WHERE number = ANY(ARRAY(SELECT unnest(passages) FROM gone))"""
        left = defaultdict(list)
        for number, owner, shelf, places, body in (
            fetch(self._connection, query, ids) if ids else ()
        ):
            left[_Stored(owner, shelf, tuple(places), body)].append(number)
        return left

    def _add(self, stored: _Stored, text: str, terms: Sequence[str], opening: str) -> int:
        number, shelf = self.next_passage, stored.shelf
        self.next_passage += 1
        self._passages.append((number, stored.owner, shelf, list(stored.places), stored.body))
        self._unembedded.append((number, shelf, keys.holds_episodes(shelf), len(text)))
        self._postings.add(number, shelf, terms, opening)
        self._count(stored, len(terms), 1)
        return number

    def _count(self, stored: _Stored, terms: int, sign: int) -> None:
        self._more_passages[stored.shelf] += sign
        self._more_terms[stored.shelf] += sign * terms
        for place in stored.places:
            self._more_placed[stored.shelf, place] += sign

    def _finish(self, unused: dict[_Stored, list[int]], removed: Sequence[str]) -> None:
        connection = self._connection
        self._remove_passages(unused)
        if removed:
            fetch(connection, "DELETE FROM uncompared WHERE id = ANY($1::text[])", list(removed))
        copy(connection, "passages", "int8 text int8 text[] bytea", self._passages)
        copy(connection, "unembedded", "int8 int8 bool int4", self._unembedded)
        self._postings.write(connection)
        totals = [
            (shelf, more, self._more_terms[shelf]) for shelf, more in self._more_passages.items()
        ]
        connection.cursor().executemany(
            """INSERT INTO shelves VALUES ($1, $2, $3) ON CONFLICT (shelf) DO UPDATE SET
                passages = shelves.passages + excluded.passages,
                terms = shelves.terms + excluded.terms""",
            totals,
        )
        connection.cursor().executemany(
            """INSERT INTO places VALUES ($1, $2, $3) ON CONFLICT (shelf, place)
                DO UPDATE SET passages = places.passages + excluded.passages""",
            [(*key, more) for key, more in self._more_placed.items() if more],
        )
        self._begin()

    def _remove_passages(self, unused: dict[_Stored, list[int]]) -> None:
        numbers = []
        for stored, each in unused.items():
            for number in each:
                _, terms, opening = orjson.loads(stored.body)
                numbers.append(number)
                self._postings.remove(number, stored.shelf, terms, opening)
                self._count(stored, len(terms), -1)
        # The first waits for a gate that is embedding one of them, so the second sees its vector.
        order = {"unembedded": "passage", "vectors": "passage", "passages": "number"}
        for table, column in order.items() if numbers else ():
            fetch(
                self._connection, f"DELETE FROM {table} WHERE {column} = ANY($1::int8[])", numbers
            )
