"""What a recall searches: the catalog, the models if they are there, and the vectors between."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from firsthand_gate.models.protocols import Models, Vector
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.vector_cache import Cache, digest
from firsthand_gate.replica.vectors import Mask

RESTORED_TOGETHER = 1000
# About a tenth of a second: a recall that arrives during a batch waits for the model.
BATCH_CHARACTERS = 1200


@dataclass(frozen=True)
class Index:
    catalog: Catalog
    cache: Cache = field(default_factory=Cache)
    models: Models | None = None
    why_no_models: str = "no embedder is configured"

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
            if size >= BATCH_CHARACTERS:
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
