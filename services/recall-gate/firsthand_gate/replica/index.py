"""What a recall searches: the catalog, the models if they are there, and the vectors between."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from firsthand_gate.models.protocols import Models, Vector
from firsthand_gate.replica import recent
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.retriever import CatalogRetriever
from firsthand_gate.replica.vector_cache import Cache, digest
from firsthand_gate.replica.vectors import Mask

RESTORED_TOGETHER = 1000


@dataclass(frozen=True)
class Index:
    catalog: Catalog
    cache: Cache = field(default_factory=Cache)
    models: Models | None = None
    why_no_models: str = "no embedder is configured"

    def retriever(self, audiences: Collection[str]) -> CatalogRetriever:
        return CatalogRetriever(self.catalog, audiences)

    def embed_recent(self, audiences: Collection[str]) -> None:
        if (models := self.models) is None:
            return
        self.restore(models)
        with self.catalog.lock:
            readable = self.catalog.readable(audiences)
            episodes = readable & self.catalog.episodes()
        until = recent.deadline()
        for among, most in (
            (readable & ~episodes, recent.MEMORY_BATCHES),
            (episodes, recent.EPISODE_BATCHES),
        ):
            newest_first = self.unembedded(among)[::-1]
            batches = list(islice(self.batches(newest_first), most + 1))
            for batch in batches if len(batches) <= most else [newest_first[:1]]:
                if time.monotonic() < until:
                    self.embed(models, batch)

    def embed_all(self, audiences: Collection[str]) -> Iterator[tuple[int, int]]:
        if (models := self.models) is None:
            return
        with self.catalog.lock:
            readable = self.catalog.readable(audiences)
        self.restore(models)
        waiting, done = self.unembedded(readable), 0
        for batch in self.batches(waiting):
            yield done, len(waiting)
            self.embed(models, batch)
            done += len(batch)

    def vectors(self, models: Models, texts: Sequence[str]) -> list[Vector]:
        """Of stored texts. A query's vector is never cached."""
        keys = [digest(text) for text in texts]
        found = self.cache.vectors(models.space, keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        if missing:
            made = dict(zip(missing, models.embedder.embed(list(missing.values())), strict=True))
            self.cache.save(models.space, made)
            found |= made
        return [found[key] for key in keys]

    def unembedded(self, among: Mask) -> list[int]:
        with self.catalog.lock:
            return [
                int(row) for row in np.flatnonzero(among & ~self.catalog.embedded()[: len(among)])
            ]

    def batches(self, rows: Iterable[int]) -> Iterator[list[int]]:
        batch: list[int] = []
        size = 0
        for row in rows:
            batch.append(row)
            size += len(self.catalog.texts[row])
            if size >= recent.BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def embed(self, models: Models, rows: Sequence[int]) -> None:
        vectors = self.vectors(models, [self.catalog.texts[row] for row in rows])
        self._place(models, dict(zip(rows, vectors, strict=True)))

    def restore(self, models: Models) -> None:
        """Takes what the cache has for the new rows, and embeds nothing."""
        catalog = self.catalog
        while True:
            with catalog.lock:
                catalog.use_space(models.space)
                rows = range(catalog.rows_restored, len(catalog.texts))[:RESTORED_TOGETHER]
                if not rows:
                    return
                keys = {row: digest(catalog.texts[row]) for row in rows}
                found = self.cache.vectors(models.space, keys.values())
                self._place(models, {r: found[key] for r, key in keys.items() if key in found})
                catalog.rows_restored = rows.stop

    def _place(self, models: Models, vectors: dict[int, Vector]) -> None:
        with self.catalog.lock:
            self.catalog.use_space(models.space)
            for row, vector in vectors.items():
                if models.reads_script(self.catalog.texts[row]):
                    self.catalog.vectors.put(row, vector)
            self.catalog.mark_embedded(vectors)
