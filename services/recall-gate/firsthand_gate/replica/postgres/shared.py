"""The replica of a team: its tables are shared, and the gate itself holds nothing of the store."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import structlog

from firsthand import disposable
from firsthand.errors import FirsthandError
from firsthand.messages.feed import FeedMemory, ReaderView, ViewRequest
from firsthand.process.background import repeating
from firsthand.rpc import codec
from firsthand.rpc.methods import Transport
from firsthand_gate.models.loader import Loader
from firsthand_gate.models.protocols import Models
from firsthand_gate.replica.follower import Follower
from firsthand_gate.replica.postgres import embedding, hnsw, pages, sweeping
from firsthand_gate.replica.postgres.corpus import SharedCorpus
from firsthand_gate.replica.postgres.database import Database
from firsthand_gate.replica.protocols import Uncompared

# How soon a gate takes up what another has left: a batch, an index or a sweep.
ROUND_SECONDS = 10
LEASE_SECONDS = 60
# The audience that every reader is in. A memory is compared with it and with its own.
GLOBAL = "global"
# The newest memory that has its vector, and that no other gate is comparing.
LEASE = f"""WITH leased AS (
        UPDATE uncompared SET leased_until = now() + interval '{LEASE_SECONDS} seconds'
        WHERE id = (
            SELECT id FROM uncompared WHERE leased_until < now()
                AND NOT EXISTS (SELECT FROM unembedded WHERE passage = uncompared.passage OFFSET 0)
            ORDER BY passage DESC LIMIT 1 FOR UPDATE SKIP LOCKED
        ) RETURNING id
    ) SELECT id, (SELECT fed FROM records WHERE records.id = leased.id) FROM leased"""

log = structlog.get_logger()


class SharedReplica:
    def __init__(
        self, url: str, cache: Path, feed: Transport, loader: Loader, on_change: Callable[[], None]
    ) -> None:
        """`cache` is the file of vectors that the gate kept before the store moved, if it did."""
        self._database = Database(url, hnsw.SESSION)
        self._cache, self._loader, self._on_change = cache, loader, on_change
        apply = partial(pages.apply, self._database)
        self._follower = Follower(
            feed, None, apply, self._store_changed, ROUND_SECONDS, may_continue=True
        )
        self._inheriting: Iterator[None] | None = None
        self._stopped = threading.Event()

    def run(self) -> None:
        threading.Thread(target=self._keep, name="Keeper", daemon=True).start()
        self._follower.run()

    def stop(self) -> None:
        self._stopped.set()
        self._follower.stop()
        self._database.close()

    def use(self, models: Models) -> None:
        """The next request, or upkeep, sees whether the vectors are this embedder's."""

    def catch_up(
        self, authority: Transport, reader: ViewRequest, seconds: float
    ) -> tuple[SharedCorpus, ReaderView, int]:
        # So that a database that is down is reported at once, and not as a gate that is behind.
        self._database.rows("SELECT FROM state")
        _, view, unread = self._follower.catch_up(authority, reader, seconds)
        corpus, is_whole = self._corpus()
        return corpus, view, unread or int(not is_whole)

    def embed_backlog(self) -> Iterator[None]:
        corpus, is_whole = self._corpus()
        if not (is_whole and (models := corpus.models)):
            return
        if self._cache.exists():
            # Each write breaks this pass off, and the next one goes on from the same place.
            self._inheriting = self._inheriting or embedding.inherit(
                self._database, models, self._cache
            )
            for _ in self._inheriting:  # `yield from` would close it.
                yield
        self._inheriting = None
        while not self._cache.exists() and embedding.embed_batch(self._database, models):
            yield

    def uncompared(self) -> Iterator[Uncompared | None]:
        corpus, is_whole = self._corpus()
        if not (is_whole and corpus.models and corpus.models.verifier):
            return
        while leased := self._database.rows(LEASE):
            ((key, data),) = leased
            if data and (fed := codec.decode(FeedMemory, data)).memory:
                yield Uncompared(fed.memory, corpus, tuple({fed.audience, GLOBAL}))
            self._database.rows("DELETE FROM uncompared WHERE id = $1", key)
            yield None

    def sweep(self) -> None:
        # The file may hold what was purged, and it also holds hours of work on all the rest.
        if self._cache.exists() and (models := self._corpus()[0].models):
            for _ in embedding.inherit(self._database, models, self._cache):
                pass
        disposable.discard(self._cache)
        while not sweeping.sweep(self._database):
            time.sleep(0.1)

    def percent_read(self) -> int | None:
        return self._follower.reached.percent_read

    def percent_embedded(self) -> int:
        query = "SELECT sum(passages)::int8, (SELECT count(*) FROM unembedded) FROM shelves"
        ((total, waiting),) = self._database.rows(query)
        return int(100 * (total - waiting) // total) if total else 100

    def trouble(self) -> str:
        try:
            has_models = self._loader.models is not None
            corpus, _ = self._corpus()
        except FirsthandError as error:
            return str(error)
        return corpus.why_no_models if has_models and not corpus.models else ""

    def _corpus(self) -> tuple[SharedCorpus, bool]:
        models, why_not = self._loader.models, self._loader.status.detail
        query = "SELECT reading, is_whole, name FROM state, space"
        ((reading, is_whole, space),) = self._database.rows(query)
        if models and space != models.space and not embedding.use_space(self._database, models):
            why_not = (
                f"the database has the vectors of {space}, and this gate's embedder replaces "
                "them only when no gate has used that one for a minute"
            )
            models = None
        return SharedCorpus(self._database, reading, models, why_not), is_whole

    def _store_changed(self, _became_whole: bool) -> None:
        if self._follower.reached.is_whole:
            self._on_change()

    def _keep(self) -> None:
        """Each job has a thread, since building an index may take an hour."""
        with ExitStack() as jobs:
            for job in (self._keep_space, self._build_indexes, self._sweep_if_due):
                jobs.enter_context(repeating(job.__name__, partial(_tried, job), ROUND_SECONDS))
            self._stopped.wait()

    def _keep_space(self) -> None:
        if models := self._loader.models:
            embedding.use_space(self._database, models)

    def _build_indexes(self) -> None:
        # Building an index is several times faster than adding to one.
        if not self._cache.exists():
            hnsw.build_missing(self._database)

    def _sweep_if_due(self) -> None:
        if self._database.rows(sweeping.DUE):
            self.sweep()


def _tried(job: Callable[[], None]) -> None:
    try:
        job()
    except FirsthandError as error:
        log.warning("upkeep interrupted", reason=error.reason)
