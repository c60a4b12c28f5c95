"""What the gate keeps of each memory and episode in the feed, wherever it keeps it."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

from firsthand.messages.feed import Belief, FeedEpisode, FeedMemory
from firsthand.messages.memory import Episode, Memory, Source
from firsthand_gate.text import passages, terms

Fed = FeedMemory | FeedEpisode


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

    def with_rows(self, rows: tuple[int, ...]) -> "Record":
        """As `replace` would, in a third of its time. A start does this for every record."""
        shared = self.memory, self.audience, self.repositories
        return Record(*shared, rows, self.entities, self.beliefs, self.is_episode)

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


def of(fed: Fed) -> Record:
    if isinstance(fed, FeedMemory):
        places = _places(fed.repository, *fed.other_repositories)
        memory = fed.memory or Memory()
        return Record(memory, fed.audience, places, entities=fed.entities, beliefs=fed.beliefs)
    episode = fed.episode or Episode()
    shape = Memory(
        id=episode.id,
        scope=episode.scope,
        valid_from=episode.occurred_at,
        recorded_at=episode.recorded_at,
        repository=episode.repository,
        source=Source(episode=episode.id, kind=episode.kind, ref=episode.ref),
    )
    return Record(shape, fed.audience, _places(fed.repository), is_episode=True)


def passages_of(fed: Fed) -> list[tuple[str, tuple[str, ...]]]:
    """Each with its terms. A memory's labels are searched as its words, and not embedded."""
    if isinstance(fed, FeedEpisode):
        texts, labels = passages.of_episode(fed.episode or Episode()), []
    else:
        memory = fed.memory or Memory()
        texts = passages.of_memory(memory)
        labels = [memory.applies_to, memory.subject, memory.object]
        labels += [anchor.target for anchor in memory.anchors if anchor.derivation == "about"]
    return [(text, _with_labels(terms.terms(text), " ".join(labels))) for text in texts]


def opening(text: str) -> str:
    """The term that a passage opens with."""
    return terms.stem(terms.subject(text))


@lru_cache(maxsize=1024)
def _places(*repositories: str) -> frozenset[str]:
    """Shared between records. Once stated in no repository, a memory holds in all."""
    return frozenset(repositories if all(repositories) else ())


def _with_labels(found: list[str], labels: str) -> tuple[str, ...]:
    if labels.strip():
        found += [term for term in terms.terms(labels) if term not in found]
    return tuple(found)
