"""The default replica: the whole store in the gate's memory, and in files for the next start."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from firsthand.messages.feed import ChangesResponse, FeedCursor, ReaderView, ViewRequest
from firsthand.rpc.methods import Transport
from firsthand_gate.models.loader import Loader
from firsthand_gate.models.protocols import Models
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.follower import Follower, Reached
from firsthand_gate.replica.index import Index
from firsthand_gate.replica.protocols import Uncompared
from firsthand_gate.replica.snapshot import Snapshot
from firsthand_gate.replica.vector_cache import Cache, digest

LOOKED_UP_TOGETHER = 1000


class EmbeddedReplica:
    def __init__(
        self,
        cache: Cache,
        snapshot: Snapshot,
        feed: Transport,
        loader: Loader,
        on_change: Callable[[], None],
    ) -> None:
        self._cache, self._loader, self._on_change = cache, loader, on_change
        self._follower = Follower(feed, Catalog(), self._apply, self._store_changed)
        self._snapshot, self._applied = snapshot, self._follower.reached
        self._catalog: Catalog | None = None
        self._unchecked: list[str] = []
        self._rows_seen = 0

    def run(self) -> None:
        self._applied = self._snapshot.load()
        self._follower.run(self._applied.cursor)

    def stop(self) -> None:
        self._follower.stop()

    def use(self, models: Models) -> None:
        self._cache.keep_models([models.space])

    def catch_up(
        self, authority: Transport, reader: ViewRequest, seconds: float
    ) -> tuple[Index, ReaderView, int]:
        catalog, view, unread = self._follower.catch_up(authority, reader, seconds)
        return replace(self._index(), catalog=catalog), view, unread

    def embed_backlog(self) -> Iterator[None]:
        index = self._index()
        if models := index.models:
            index.restore(models)
        if (reached := self._follower.reached).is_whole:
            self._snapshot.save_if_due(reached)
        if models is None:
            return
        catalog = index.catalog
        with catalog.lock:
            live, episodes = catalog.live(), catalog.episodes()
        waiting = [*index.unembedded(live & episodes), *index.unembedded(live & ~episodes)][::-1]
        for batch in index.batches(waiting):
            index.embed(models, batch)
            yield

    def uncompared(self) -> Iterator[Uncompared | None]:
        index = self._index()
        if not (index.models and index.models.verifier):
            return
        catalog = index.catalog
        if catalog is not self._catalog:
            self._catalog, self._unchecked, self._rows_seen = catalog, [], 0
        while rows := range(self._rows_seen, len(catalog.texts))[:LOOKED_UP_TOGETHER]:
            with catalog.lock:
                ids = {digest(catalog.owners[row]): catalog.owners[row] for row in rows}
            done = self._cache.compared(ids)
            self._unchecked += (each for key, each in ids.items() if key not in done)
            self._rows_seen = rows.stop
        while self._unchecked:
            record = catalog.records.get(self._unchecked[-1])
            if record and not record.is_episode:
                with catalog.lock:
                    audiences = catalog.audiences()
                yield Uncompared(record.memory, index, audiences)
                self._cache.mark_compared(digest(record.memory.id))
            self._unchecked.pop()
            yield None

    def sweep(self) -> None:
        catalog = self._follower.reached.copy
        with catalog.lock:
            records = list(catalog.records.values())
        kept = {digest(catalog.texts[row]) for record in records for row in record.rows}
        kept |= {digest(record.memory.id) for record in records}
        self._cache.keep_only(kept)

    def percent_read(self) -> int | None:
        reached = self._follower.reached
        is_loading = not reached.cursor.epoch and self._snapshot.exists()
        return 0 if is_loading else reached.percent_read

    def percent_embedded(self) -> int:
        return self._follower.reached.copy.percent_embedded()

    def trouble(self) -> str:
        return ""

    def _index(self) -> Index:
        loader = self._loader
        return Index(self._follower.reached.copy, self._cache, loader.models, loader.status.detail)

    def _apply(self, asked: FeedCursor, page: ChangesResponse) -> Reached[Catalog]:
        before, cursor = self._applied, page.cursor or FeedCursor()
        if cursor.epoch != asked.epoch:
            before = Reached(Catalog())
            self._snapshot.discard(cursor.epoch)
        elif page.head < asked.position:
            # An older copy of the store's file has been put back, so the catalog knows too much.
            self._applied = Reached(Catalog())
            return self._applied
        catalog = before.copy
        with catalog.lock:
            for record_id in page.removed:
                catalog.remove(record_id)
            for memory in page.memories:
                catalog.put_memory(memory)
            for episode in page.episodes:
                catalog.put_episode(episode)
        self._applied = Reached(catalog, cursor, page.head, before.is_whole or not page.more)
        return self._applied

    def _store_changed(self, became_whole: bool) -> None:
        if became_whole:
            self.sweep()
        # Each pass of upkeep looks at every row, so it waits for the last page of a first reading.
        if self._follower.reached.is_whole:
            self._on_change()
