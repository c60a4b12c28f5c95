"""The gate's copy of the store: every record, cut into passages, each passage a row."""

import threading
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

import numpy as np

from firsthand.messages.feed import Belief, FeedEpisode, FeedMemory
from firsthand.messages.memory import Memory, Source
from firsthand_gate.replica.bm25 import Lexicon
from firsthand_gate.replica.vectors import Mask, Matrix
from firsthand_gate.text import passages, terms

NOBODY = 0


@dataclass(frozen=True, slots=True)
class Record:
    """A memory, or a raw episode in a memory's shape and without a text of its own."""

    memory: Memory
    audience: str
    repositories: frozenset[str]
    """The ids of those that it was learnt in. None at all means that it holds everywhere."""
    rows: tuple[int, ...] = ()
    entities: tuple[str, ...] = ()
    beliefs: tuple[Belief, ...] = ()
    is_episode: bool = False

    def holds_in(self, repository: str) -> bool:
        """A reader who is in no repository is at home in all."""
        return not (repository and self.repositories) or repository in self.repositories

    def as_known(self, moment: datetime | None) -> Memory | None:
        """The memory as it was believed then (by default now), if it was believed at all."""
        memory = self.memory
        if moment and memory.recorded_at and memory.recorded_at > moment:
            return None
        held = [b for b in self.beliefs if moment and b.known_from and b.known_from <= moment]
        if held:
            memory = replace(
                memory,
                valid_from=held[-1].valid_from,
                valid_to=held[-1].valid_to,
                superseded_by=held[-1].superseded_by,
                invalidated=held[-1].invalidated,
            )
        return None if memory.invalidated else memory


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

    def put_memory(self, fed: FeedMemory) -> None:
        memory = fed.memory or Memory()
        labels = [memory.applies_to, memory.subject, memory.object]
        labels += [anchor.target for anchor in memory.anchors if anchor.derivation == "about"]
        places = _places(fed.repository, *fed.other_repositories)
        record = Record(memory, fed.audience, places, entities=fed.entities, beliefs=fed.beliefs)
        self._put(record, passages.of_memory(memory), " ".join(labels))

    def put_episode(self, fed: FeedEpisode) -> None:
        if (episode := fed.episode) is None:
            return
        shape = Memory(
            id=episode.id,
            scope=episode.scope,
            valid_from=episode.occurred_at,
            recorded_at=episode.recorded_at,
            repository=episode.repository,
            source=Source(episode=episode.id, kind=episode.kind, ref=episode.ref),
        )
        record = Record(shape, fed.audience, _places(fed.repository), is_episode=True)
        self._put(record, passages.of_episode(episode), "")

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

    def _put(self, record: Record, texts: list[str], labels: str) -> None:
        """`labels` are searched as words of the record, and not embedded."""
        known = self.records.get(record.memory.id)
        self.remove(record.memory.id)
        # An episode comes again each time that it grows, and most of its passages are as they were.
        rows = list(known.rows[: len(texts)]) if known else []
        for at, text in enumerate(texts):
            wording = _with_labels(terms.terms(text), labels)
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
        self.records[record.memory.id] = replace(record, rows=tuple(rows))

    def _append(self, record: Record, text: str, wording: tuple[str, ...]) -> int:
        self.texts.append(text)
        self.owners.append(record.memory.id)
        self.lexicon.append(wording)
        self.subjects.append((terms.stem(terms.subject(text)),))
        self._groups.append(NOBODY)
        self._is_episode.append(record.is_episode)
        self._is_embedded.append(False)
        return len(self.texts) - 1


@lru_cache(maxsize=1024)
def _places(*repositories: str) -> frozenset[str]:
    """Shared between records. Once stated in no repository, a memory holds in all."""
    return frozenset(repositories if all(repositories) else ())


def _with_labels(found: list[str], labels: str) -> tuple[str, ...]:
    if labels.strip():
        found += [term for term in terms.terms(labels) if term not in found]
    return tuple(found)
