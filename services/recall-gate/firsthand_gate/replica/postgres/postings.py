"""The word index: for each term and shelf, the passages that have the term.

PostgreSQL's own text search has no BM25, and reads every matching row to rank it. These lists
carry all that BM25 needs, so a search reads one value for each term and scores it with NumPy.
A list is cut into blocks by passage number, so that a write rewrites only its end.
"""

import struct
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from firsthand.postgresql import Connection
from firsthand_gate.replica.bm25 import saturation
from firsthand_gate.replica.postgres import keys
from firsthand_gate.replica.postgres.database import Database, fetch

ENTRY = np.dtype([("passage", "<u4"), ("repeats", "<u2"), ("length", "<u2")])
PACKED = struct.Struct("<IHH")
BLOCK_PASSAGES = 16_384
KEYS = "unnest($1::int8[], $2::int8[], $3::int4[]) AS given (term, shelf, block)"
ENTRIES = "SELECT * FROM unnest($1::int8[], $2::int8[], $3::int4[], $4::bytea[])"
COUNTED = """MERGE INTO holders h
    USING unnest($1::int8[], $2::int8[], $3::int4[]) AS given (term, shelf, more)
    ON (h.term, h.shelf) = (given.term, given.shelf)
    WHEN MATCHED AND passages + more = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET passages = passages + more
    WHEN NOT MATCHED THEN INSERT VALUES (given.term, given.shelf, more)"""

Key = tuple[int, int, int]


class Changes:
    """Collects a page's changes, to write each list once."""

    def __init__(self) -> None:
        self._added: dict[Key, bytearray] = defaultdict(bytearray)
        self._removed: dict[Key, list[int]] = defaultdict(list)

    def add(self, passage: int, shelf: int, terms: Sequence[str], opening: str) -> None:
        block, length = passage // BLOCK_PASSAGES, min(len(terms), 0xFFFF)
        for term, repeats in _repeats(terms, opening).items():
            self._added[term, shelf, block] += PACKED.pack(passage, min(repeats, length), length)

    def remove(self, passage: int, shelf: int, terms: Sequence[str], opening: str) -> None:
        for term in _repeats(terms, opening):
            self._removed[term, shelf, passage // BLOCK_PASSAGES].append(passage)

    def write(self, connection: Connection) -> None:
        self._count(connection)
        if self._removed:
            taken = f"""DELETE FROM postings p USING {KEYS}
                WHERE (p.term, p.shelf, p.block) = (given.term, given.shelf, given.block)
                RETURNING p.*"""
            for term, shelf, block, packed in fetch(connection, taken, *_columns(self._removed)):
                key, entries = (term, shelf, block), np.frombuffer(packed, ENTRY)
                if left := entries[~np.isin(entries["passage"], self._removed[key])].tobytes():
                    self._added[key][:0] = left
        if self._added:
            appended = f"""INSERT INTO postings {ENTRIES} ON CONFLICT (term, shelf, block)
                DO UPDATE SET entries = postings.entries || excluded.entries"""
            fetch(connection, appended, *_columns(self._added), list(self._added.values()))

    def _count(self, connection: Connection) -> None:
        more: Counter[tuple[int, int]] = Counter()
        for (term, shelf, _), packed in self._added.items():
            more[term, shelf] += len(packed) // ENTRY.itemsize
        for (term, shelf, _), passages in self._removed.items():
            more[term, shelf] -= len(passages)
        if changed := [(*key, by) for key, by in more.items() if by]:
            fetch(connection, COUNTED, *_columns(changed))


def counts(
    database: Database, terms: Collection[int], shelves: Sequence[int]
) -> dict[tuple[int, int], int]:
    """For each term and shelf."""
    query = "SELECT * FROM holders WHERE term = ANY($1::int8[]) AND shelf = ANY($2::int8[])"
    found = database.rows(query, list(terms), list(shelves))
    return {(term, shelf): passages for term, shelf, passages in found}


def lists(
    database: Database, terms: Collection[int], shelves: Sequence[int]
) -> dict[int, NDArray[np.void]]:
    query = """SELECT term, string_agg(entries, ''::bytea) FROM postings
        WHERE term = ANY($1::int8[]) AND shelf = ANY($2::int8[]) GROUP BY term"""
    found = database.rows(query, list(terms), list(shelves))
    return {term: np.frombuffer(packed, ENTRY) for term, packed in found}


def first(database: Database, term: int, shelves: Sequence[int], most: int) -> list[int]:
    """The oldest passages that have the term. It reads no more of a long list than that takes."""
    query = """SELECT start FROM unnest($2::int8[]) AS wanted, LATERAL (
            SELECT substr(entries, 1, $3::int4) AS start FROM postings
            WHERE term = $1::int8 AND shelf = wanted ORDER BY block LIMIT $4
        ) AS blocks"""
    found = database.rows(query, term, list(shelves), most * ENTRY.itemsize, most)
    entries = np.frombuffer(b"".join(start for (start,) in found), ENTRY)
    return sorted(entries["passage"].tolist())[:most]


def scores(
    found: Mapping[int, NDArray[np.void]], weights: Mapping[int, float], average_length: float
) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    """The passages of these lists in order, and BM25's score of each."""
    passages = np.concatenate([entries["passage"] for entries in found.values()])
    parts = [
        weights[term] * saturation(entries["repeats"], entries["length"], average_length)
        for term, entries in found.items()
    ]
    # The lists are nearly in order already, which a stable sort makes use of.
    order = np.argsort(passages, kind="stable")
    passages = passages[order]
    starts = np.flatnonzero(np.append(True, passages[1:] != passages[:-1]))
    return passages[starts], np.add.reduceat(np.concatenate(parts)[order], starts)


def _repeats(terms: Sequence[str], opening: str) -> Counter[int]:
    return Counter([*map(keys.term, terms), keys.opening(opening)])


def _columns(rows: Collection[Key]) -> list[list[int]]:
    return [list(column) for column in zip(*rows, strict=True)]
