"""Keeps the catalog level with the authority's change feed."""

import threading
from collections.abc import Callable
from dataclasses import fields, replace

import structlog

from firsthand.errors import FirsthandError, Unavailable, Unsupported
from firsthand.messages.feed import (
    ChangesRequest,
    ChangesResponse,
    FeedCursor,
    FeedService,
    ReaderView,
    ViewRequest,
    ViewResponse,
    ViewService,
)
from firsthand.rpc.methods import Transport
from firsthand_gate.replica.catalog import Catalog

PAGE = 500
LONG_POLL_SECONDS = 290
RETRY_SECONDS = 5

log = structlog.get_logger()


class Follower:
    """Only its own thread writes to the catalog. Readers wait until it has reached their head."""

    def __init__(
        self, feed: Transport, on_change: Callable[[], None], on_whole: Callable[[], None]
    ) -> None:
        self.catalog = Catalog()
        self.cursor = FeedCursor()
        self.head = 0
        self.is_whole = False
        """Whether it has read this epoch to its end at least once."""
        self._feed = feed
        self._on_change = on_change
        self._on_whole = on_whole
        self._moved = threading.Condition()
        self._wanted = threading.Event()
        self._is_stopped = False

    def run(self) -> None:
        while not self._is_stopped:
            self._wanted.clear()
            wait = LONG_POLL_SECONDS if self.is_whole else 0
            request = ChangesRequest(cursor=self.cursor, limit=PAGE, wait_seconds=wait)
            try:
                self._apply(self._feed.call(FeedService.changes, request))
            except FirsthandError as error:
                log.debug("feed unavailable", reason=error.reason)
                self._wanted.wait(RETRY_SECONDS)
            except Exception:
                # Were this thread to end, every later recall would be partial until a restart.
                log.exception("following failed")
                self._wanted.wait(RETRY_SECONDS)

    def stop(self) -> None:
        self._is_stopped = True
        self._wanted.set()

    def catch_up(
        self, authority: Transport, reader: ViewRequest, seconds: float
    ) -> tuple[Catalog, ReaderView, int]:
        """Waits for every write acknowledged so far. The number is of changes still unread."""
        asked = self.cursor
        now = view_of(authority, reader, asked)
        view, head = now.view or ReaderView(), now.head or FeedCursor()
        self._wanted.set()

        def is_level() -> bool:
            # A third epoch is later than the one that the authority named.
            if self.cursor.epoch not in (head.epoch, asked.epoch):
                return self.is_whole
            return self.cursor.epoch == head.epoch and self.cursor.position >= head.position

        with self._moved:
            if self._moved.wait_for(is_level, max(seconds, 0)):
                return self.catalog, view, 0
            if self.cursor.epoch != head.epoch:
                raise Unavailable(
                    "The gate has not begun to read the store; this is not a MISS.",
                    "Try again shortly.",
                )
            return self.catalog, view, head.position - self.cursor.position

    def _apply(self, page: ChangesResponse) -> None:
        cursor = page.cursor or FeedCursor()
        is_new = cursor.epoch != self.cursor.epoch
        catalog = Catalog() if is_new else self.catalog
        with catalog.lock:
            for record_id in page.removed:
                catalog.remove(record_id)
            for memory in page.memories:
                catalog.put_memory(memory)
            for episode in page.episodes:
                catalog.put_episode(episode)
        was_whole = self.is_whole and not is_new
        with self._moved:
            self.is_whole = was_whole or not page.more
            self.catalog, self.cursor, self.head = catalog, cursor, page.head
            self._moved.notify_all()
        if self.is_whole and not was_whole:
            self._on_whole()
        self._on_change()


def view_of(authority: Transport, reader: ViewRequest, cursor: FeedCursor) -> ViewResponse:
    try:
        return authority.call(ViewService.view, reader)
    except Unsupported:
        # An authority from before 0.3.0 gives the view with a page of the feed.
        asked = {field.name: getattr(reader, field.name) for field in fields(reader)}
        page = authority.call(FeedService.changes, ChangesRequest(cursor=cursor, limit=1, **asked))
        head = replace(page.cursor or FeedCursor(), position=page.head)
        return ViewResponse(view=page.view, head=head)
