"""The gate's copy of the store: every record, cut into passages, each passage a row."""

import threading
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from typing import Any

import numpy as np

from firsthand.messages.feed import FeedEpisode, FeedMemory
from firsthand_gate.replica import records
from firsthand_gate.replica.bm25 import Lexicon
from firsthand_gate.replica.records import Record
from firsthand_gate.replica.vectors import Mask, Matrix

NOBODY = 0


class Catalog:
    """Rows are only ever added; a removed record's rows become nobody's. Hold `lock` to use it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.records: dict[str, Record] = {}
        self.about: dict[str, set[str]] = defaultdict(set)
        """The memories about each entity."""
        self.texts: list[str] = []
        self.owners: list[str] = []
        self.lexicon = Lexicon()
        self.subjects = Lexicon()
        """The word that each row opens with."""
        self.space = ""
        self.vectors = Matrix()
        self.rows_restored = 0
        """Rows before this one have been looked up in the cache."""
        self._group_numbers: dict[tuple[str, frozenset[str]], int] = {}
        self._groups = array("i")
        """For each row, the number of its audience and repositories."""
        self._is_episode = bytearray()
        self._is_embedded = bytearray()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=threading.RLock())

    def without_vectors(self) -> "Catalog":
        """A copy that later changes leave alone. It shares the records, which never change."""
        made = Catalog()
        vars(made).update({name: copy(part) for name, part in self.__getstate__().items()})
        made.about = defaultdict(set, {entity: set(ids) for entity, ids in self.about.items()})
        made.space, made.vectors, made.rows_restored = "", Matrix(), 0
        made._is_embedded = bytearray(len(self.texts))
        return made

    def put_memory(self, fed: FeedMemory) -> None:
        self._put(records.of(fed), records.passages_of(fed))

    def put_episode(self, fed: FeedEpisode) -> None:
        self._put(records.of(fed), records.passages_of(fed))

    def remove(self, record_id: str) -> None:
        if record := self.records.pop(record_id, None):
            for entity in record.entities:
                self.about[entity].discard(record_id)
            for row in record.rows:
                self._groups[row] = NOBODY

    def readable(self, audiences: Collection[str], repository: str = "") -> Mask:
        """With a repository, only the rows that hold there."""
        allowed = np.zeros(len(self._group_numbers) + 1, bool)
        for (audience, places), number in self._group_numbers.items():
            is_here = not (repository and places) or repository in places
            allowed[number] = is_here and audience in audiences
        readable: Mask = allowed[np.array(self._groups)]
        return readable

    def audiences(self) -> tuple[str, ...]:
        return tuple({audience for audience, _ in self._group_numbers})

    def live(self) -> Mask:
        return np.array(self._groups) > NOBODY

    def episodes(self) -> Mask:
        return np.frombuffer(bytes(self._is_episode), bool)

    def embedded(self) -> Mask:
        return np.frombuffer(bytes(self._is_embedded), bool)

    def percent_embedded(self) -> int:
        with self.lock:
            flags = self.embedded()[self.live()]
        return 100 * int(np.count_nonzero(flags)) // len(flags) if len(flags) else 100

    def use_space(self, name: str) -> None:
        """Vectors of two models do not compare, so a change of model drops them all."""
        if name != self.space:
            self.space, self.vectors, self.rows_restored = name, Matrix(), 0
            self._is_embedded = bytearray(len(self.texts))

    def mark_embedded(self, rows: Iterable[int]) -> None:
        for row in rows:
            self._is_embedded[row] = True

    def _put(self, record: Record, passages: list[tuple[str, tuple[str, ...]]]) -> None:
        known = self.records.get(record.memory.id)
        if known:
            self.remove(record.memory.id)
        # An episode comes again each time that it grows, and most of its passages are as they were.
        rows = list(known.rows[: len(passages)]) if known else []
        for at, (text, wording) in enumerate(passages):
            if at == len(rows):
                rows.append(self._append(record, text, wording))
            elif (self.texts[rows[at]], self.lexicon.terms(rows[at])) != (text, wording):
                rows[at] = self._append(record, text, wording)
        numbers = self._group_numbers
        group = numbers.setdefault((record.audience, record.repositories), len(numbers) + 1)
        for row in rows:
            self._groups[row] = group
        for entity in record.entities:
            self.about[entity].add(record.memory.id)
        self.records[record.memory.id] = record.with_rows(tuple(rows))

    def _append(self, record: Record, text: str, wording: tuple[str, ...]) -> int:
        self.texts.append(text)
        self.owners.append(record.memory.id)
        self.lexicon.append(wording)
        self.subjects.append((records.opening(text),))
        self._groups.append(NOBODY)
        self._is_episode.append(record.is_episode)
        self._is_embedded.append(False)
        return len(self.texts) - 1
