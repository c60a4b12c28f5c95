"""What one request searches when the copy is in PostgreSQL."""

import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from firsthand_gate.models.protocols import Models
from firsthand_gate.replica import recent
from firsthand_gate.replica.postgres import embedding, keys
from firsthand_gate.replica.postgres.database import Database
from firsthand_gate.replica.postgres.retriever import SharedRetriever

# How often to look whether another gate has finished the passages that it holds.
POLL_SECONDS = 0.02
# With more waiting than this it is a backlog, however short they are.
MOST_RECENT = 1000
WAITING = """SELECT passage, characters FROM unnest($1::int8[]) AS wanted, LATERAL (
        SELECT * FROM unembedded WHERE shelf = wanted ORDER BY passage DESC LIMIT $2
    ) AS newest"""
COUNTED = "SELECT count(*) FROM unembedded WHERE {} = ANY($1::int8[])"


@dataclass(frozen=True)
class SharedCorpus:
    database: Database
    reading: int
    models: Models | None
    why_no_models: str

    def retriever(self, audiences: Collection[str]) -> SharedRetriever:
        shelves, has_vectors = _all_shelves(audiences), self.models is not None
        return SharedRetriever(self.database, shelves, self.reading, has_vectors=has_vectors)

    def embed_recent(self, audiences: Collection[str]) -> None:
        until = recent.deadline()
        for episodes, most in ((False, recent.MEMORY_BATCHES), (True, recent.EPISODE_BATCHES)):
            waiting = self._waiting(audiences, episodes=episodes)
            is_backlog = sum(waiting.values()) > most * recent.BATCH_CHARACTERS
            numbers = [max(waiting)] if is_backlog or len(waiting) >= MOST_RECENT else list(waiting)
            while numbers and time.monotonic() < until and self._embed(numbers):
                pass

    def embed_all(self, audiences: Collection[str]) -> Iterator[tuple[int, int]]:
        shelves, total = _all_shelves(audiences), 0
        while self.models and (left := self.database.rows(COUNTED.format("shelf"), shelves)[0][0]):
            total = max(total, left)
            yield total - left, total
            waiting = self._waiting(audiences, episodes=False)
            self._embed(list(waiting or self._waiting(audiences, episodes=True)))

    def _waiting(self, audiences: Collection[str], *, episodes: bool) -> dict[int, int]:
        shelves = _shelves(audiences, episodes=episodes)
        return dict(self.database.rows(WAITING, shelves, MOST_RECENT)) if self.models else {}

    def _embed(self, numbers: list[int]) -> bool:
        """Embeds a batch of these, or waits a moment for another gate. True if some are left."""
        if self.models and not embedding.embed_batch(self.database, self.models, numbers):
            time.sleep(POLL_SECONDS)
        return bool(self.database.rows(COUNTED.format("passage"), numbers)[0][0])


def _all_shelves(audiences: Collection[str]) -> list[int]:
    return [*_shelves(audiences, episodes=False), *_shelves(audiences, episodes=True)]


def _shelves(audiences: Collection[str], *, episodes: bool) -> list[int]:
    return [keys.shelf(audience, episodes=episodes) for audience in audiences]
