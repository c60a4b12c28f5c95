"""Keeps a copy of the store level with the authority's change feed."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, fields, replace
from typing import Generic, TypeVar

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

Copy = TypeVar("Copy")

PAGE = 500
LONG_POLL_SECONDS = 290
RETRY_SECONDS = 5
# While a reader waits, a step that has failed is tried again this soon.
WANTED_RETRY_SECONDS = 0.2
# When another gate is reading a long feed into a shared copy, this one looks again this often.
OVERTAKEN_SECONDS = 1

log = structlog.get_logger()


@dataclass(frozen=True)
class Reached(Generic[Copy]):
    """A copy, and how much of the feed it holds."""

    copy: Copy
    cursor: FeedCursor = field(default_factory=FeedCursor)
    head: int = 0
    is_whole: bool = False
    """Whether it has held all of this epoch at least once."""

    @property
    def percent_read(self) -> int | None:
        if self.is_whole or not self.cursor.epoch:
            return None
        return 100 * self.cursor.position // max(self.head, 1)


class Follower(Generic[Copy]):
    """Only its own thread applies pages. Readers wait until it has reached their head.

    `apply` is given the cursor that a page was asked with, and the page. A copy that gates share
    may be elsewhere by then. It then leaves the page, and says where it is.
    """

    def __init__(
        self,
        feed: Transport,
        empty: Copy,
        apply: Callable[[FeedCursor, ChangesResponse], Reached[Copy]],
        on_change: Callable[[bool], None],
        poll_seconds: float = LONG_POLL_SECONDS,
        *,
        may_continue: bool = False,
    ) -> None:
        """`on_change` is called after each page, with whether that made the copy whole.

        `may_continue` says that the copy keeps no trace of what a page removes.
        """
        self.reached = Reached(empty)
        self._feed, self._apply, self._on_change = feed, apply, on_change
        self._poll_seconds, self._may_continue = poll_seconds, may_continue
        self._next = FeedCursor()
        self._fetcher = ThreadPoolExecutor(1, "Fetcher")
        self._ahead: Future[ChangesResponse] | None = None
        self._moved = threading.Condition()
        self._wanted = threading.Event()
        self._is_stopped = False

    def run(self, start: FeedCursor | None = None) -> None:
        """`start` is where the copy already is. Readers see it once the authority has agreed."""
        self._next = start or FeedCursor()
        while not self._is_stopped:
            self._wanted.clear()
            try:
                self._step()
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
    ) -> tuple[Copy, ReaderView, int]:
        """Waits for every write acknowledged so far. The number is of changes still unread."""
        asked, deadline = self.reached.cursor, time.monotonic() + seconds
        now = view_of(authority, reader, asked)
        view, head = now.view or ReaderView(), now.head or FeedCursor()

        def has_news() -> bool:
            cursor = self.reached.cursor
            if cursor.epoch == head.epoch:
                return cursor.position >= head.position
            return cursor.epoch != asked.epoch

        with self._moved:
            while not has_news() and (left := deadline - time.monotonic()) > 0:
                self._wanted.set()
                self._moved.wait(min(left, WANTED_RETRY_SECONDS))
            reached = self.reached
        if reached.cursor.epoch == head.epoch:
            return reached.copy, view, max(head.position - reached.cursor.position, 0)
        if reached.cursor.epoch != asked.epoch:
            # Only the authority knows whether this third epoch is before or after its own.
            return self.catch_up(authority, reader, deadline - time.monotonic())
        raise Unavailable(
            "The gate is still reading the store; this is not a MISS.", "Try again shortly."
        )

    def _step(self) -> None:
        before, asked = self.reached, self._next
        wait = self._poll_seconds if before.is_whole and before.cursor == asked else 0
        ahead, self._ahead = self._ahead, None
        page = ahead.result() if ahead else self._page(asked, wait)
        if self._is_stopped:
            return
        end = page.cursor or FeedCursor()
        # The authority makes the next page while this one is applied.
        ahead = self._fetcher.submit(self._page, end) if page.more else None
        now = self._apply(asked, page)
        self._next, self._ahead = now.cursor, ahead if now.cursor == end else None
        # A shared copy may have been left at an epoch that is over, and readers must not see that.
        if now.cursor.epoch != end.epoch:
            return
        with self._moved:
            self.reached = now
            self._moved.notify_all()
        self._on_change(now.is_whole and not (before.is_whole and before.cursor.epoch == end.epoch))
        if now.cursor != end and not now.is_whole:
            self._wanted.wait(OVERTAKEN_SECONDS)

    def _page(self, cursor: FeedCursor, wait: float = 0) -> ChangesResponse:
        request = ChangesRequest(
            cursor=cursor, limit=PAGE, wait_seconds=wait, may_continue=self._may_continue
        )
        return self._feed.call(FeedService.changes, request)


def view_of(authority: Transport, reader: ViewRequest, cursor: FeedCursor) -> ViewResponse:
    try:
        return authority.call(ViewService.view, reader)
    except Unsupported:
        # An authority from before 0.3.0 gives the view with a page of the feed.
        asked = {each.name: getattr(reader, each.name) for each in fields(reader)}
        page = authority.call(FeedService.changes, ChangesRequest(cursor=cursor, limit=1, **asked))
        head = replace(page.cursor or FeedCursor(), position=page.head)
        return ViewResponse(view=page.view, head=head)
