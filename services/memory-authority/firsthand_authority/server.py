"""Binds each RPC to the function that answers it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from firsthand import config
from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand.messages.adoption import AdoptionService
from firsthand.messages.common import Caller
from firsthand.messages.corrections import CorrectionService
from firsthand.messages.feed import FeedService, ViewService
from firsthand.messages.lifecycle import DescribeRequest, ServiceStatus
from firsthand.messages.links import LinkService
from firsthand.messages.memory import MemoryService
from firsthand.messages.review import ReviewService
from firsthand.messages.store import PurgeService, StoreService
from firsthand.rpc import server
from firsthand.rpc.methods import Handler, Unary
from firsthand_authority import health, team
from firsthand_authority.derive import update
from firsthand_authority.extraction import Extractor, proposals
from firsthand_authority.read import (
    entities,
    feed,
    memories,
    midnight,
    paths,
    reader_view,
    repositories,
    review,
)
from firsthand_authority.read.adopted import list_adopted
from firsthand_authority.read.anchors import anchored
from firsthand_authority.read.browse import browse
from firsthand_authority.read.corrections import list_corrections
from firsthand_authority.read.episodes import trace
from firsthand_authority.storage.sqlite import database as sqlite
from firsthand_authority.storage.store import Store
from firsthand_authority.transfer import exports, imports
from firsthand_authority.transfer.backups import Backups
from firsthand_authority.write import (
    adoption,
    anchors,
    conflicts,
    corrections,
    purge,
    remember,
)

# Each takes the store and a request that says who asks.
ON_BEHALF: dict[Unary[Any, Any], Callable[[Store, Any], Any]] = {
    MemoryService.remember: remember.remember,
    MemoryService.episodes: trace,
    AdoptionService.adopt_texts: adoption.adopt_texts,
    AdoptionService.list_adopted: list_adopted,
    CorrectionService.correct: corrections.correct,
    CorrectionService.list_corrections: list_corrections,
    ReviewService.get_memory: memories.get_memory,
    ReviewService.list_memories: memories.list_memories,
    ReviewService.browse: browse,
    ReviewService.get_entity: entities.get_entity,
    ReviewService.list_entities: entities.list_entities,
    ReviewService.review_queue: review.review_queue,
    ReviewService.get_repository: repositories.get_repository,
    LinkService.attach_anchors: anchors.attach_anchors,
    LinkService.anchored: anchored,
    LinkService.memory_edges: paths.surroundings,
    LinkService.memory_path: paths.shortest_path,
    ViewService.view: reader_view.view,
    ViewService.later_that_day: midnight.later_that_day,
    **team.ON_BEHALF,
}
# These may leave episodes to extract.
WAKING = (
    MemoryService.add_episodes,
    CorrectionService.correct,
    StoreService.import_,
    StoreService.restore,
)


def store_path(home: Path) -> Path:
    homes.folder(home, homes.memory_folder(home).name)
    return homes.store_file(home)


def open_store(home: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> Store:
    if url := config.table(home, "database", config.Database).url:
        # The default store should not wait for psycopg to load.
        from firsthand_authority.storage.postgres import database as postgres

        return postgres.Store(url, store_path(home), clock)
    return sqlite.Store(store_path(home), clock)


@contextmanager
def opened(home: Path) -> Iterator[server.Service]:
    """It serves even when the store cannot be opened, so that `restore` can replace it."""
    store = open_store(home)
    extractor = Extractor(home, store)

    def describe(request: DescribeRequest) -> ServiceStatus:
        status = health.describe(store, request.caller or _local_caller(home))
        facts, detail = extractor.describe()
        return replace(
            status, facts={**status.facts, **facts}, detail=f"{status.detail} {detail}".strip()
        )

    def waking(handler: Handler) -> Handler:
        def answer(request: Any) -> Any:
            response = handler.function(request)
            extractor.wake()
            return response

        return replace(handler, function=answer) if handler.method in WAKING else handler

    threading.Thread(target=_finish_leftovers, args=(store,), name="scrub", daemon=True).start()
    extractor.start()
    store.on_queued(extractor.wake)
    try:
        yield server.Service([waking(each) for each in handlers(home, store)], describe)
    finally:
        extractor.stop()
        with suppress(FirsthandError):
            store.close()


def handlers(home: Path, store: Store) -> list[Handler]:
    backups = Backups(home, store)

    def on_behalf(function: Callable[[Store, Any], Any], request: Any) -> Any:
        if request.caller is None:
            request = replace(request, caller=_local_caller(home))
        return function(store, request)

    bound = [
        *team.handlers(store),
        *(method.to(partial(on_behalf, function)) for method, function in ON_BEHALF.items()),
        MemoryService.add_episodes.to(partial(on_behalf, partial(proposals.add_episodes, home))),
        FeedService.changes.to(partial(feed.follow, store)),
        FeedService.report_conflict.to(partial(conflicts.report_conflict, store)),
        StoreService.backup.to(backups.back_up),
        StoreService.restore.to(backups.restore),
        StoreService.export.to(lambda _: exports.export(store)),
        StoreService.import_.to(partial(imports.import_, store)),
        StoreService.check_store.to(
            lambda request: health.check(store, backups, request.caller or _local_caller(home))
        ),
        PurgeService.purge.to(lambda request: purge.purge(store, request, backups.copies)),
    ]
    return [team.audited(store, each) for each in bound]


def _local_caller(home: Path) -> Caller:
    """For a client that calls this socket itself, with no gateway to say who it is."""
    identity = config.identity(home)
    return Caller(user=identity.user, machine=identity.machine)


def _finish_leftovers(store: Store) -> None:
    """Completes a migration, and a purge or a restore that a crash cut short."""
    with suppress(FirsthandError):
        with store.writing() as tx:
            update.finish_migration(tx)
        purge.finish(store)
