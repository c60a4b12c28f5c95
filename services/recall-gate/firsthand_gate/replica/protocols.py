"""What the gate needs of its copy of the store, whether that is in memory or in PostgreSQL."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Protocol

from firsthand.messages.feed import ReaderView, ViewRequest
from firsthand.messages.memory import Memory
from firsthand.rpc.methods import Transport
from firsthand_gate.models.protocols import Models
from firsthand_gate.replica.retriever import Retriever


class Corpus(Protocol):
    """What one request searches: the store's copy, and the models that go with its vectors."""

    @property
    def models(self) -> Models | None: ...

    @property
    def why_no_models(self) -> str: ...

    def retriever(self, audiences: Collection[str]) -> Retriever: ...

    def embed_recent(self, audiences: Collection[str]) -> None:
        """Embeds the latest writes, so that a search sees them. It leaves a backlog alone."""

    def embed_all(self, audiences: Collection[str]) -> Iterator[tuple[int, int]]:
        """Before each batch, it yields how many passages are done, and of how many."""


@dataclass(frozen=True)
class Uncompared:
    """A memory that has not been checked for conflicts, and where to look for them."""

    memory: Memory
    corpus: Corpus
    audiences: tuple[str, ...]


class Replica(Protocol):
    def run(self) -> None:
        """Follows the feed until it is stopped."""

    def stop(self) -> None: ...

    def use(self, models: Models) -> None:
        """Says that these have been loaded."""

    def catch_up(
        self, authority: Transport, reader: ViewRequest, seconds: float
    ) -> tuple[Corpus, ReaderView, int]:
        """Waits for every write acknowledged so far. The number is of changes still unread."""

    def embed_backlog(self) -> Iterator[None]:
        """Memories before episodes, and the newest first. It yields after each batch."""

    def uncompared(self) -> Iterator[Uncompared | None]:
        """Each counts as compared when the next is asked for. None is only a chance to pause."""

    def sweep(self) -> None:
        """Clears away what is left of purged records. It is called when level with the feed."""

    def percent_read(self) -> int | None:
        """None unless it is part of the way through an epoch."""

    def percent_embedded(self) -> int: ...

    def trouble(self) -> str:
        """What keeps it from working fully, if anything."""
