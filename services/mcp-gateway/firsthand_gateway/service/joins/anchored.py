"""Caches each repository's anchored memories, so that code answers never wait for memory."""

import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace

import structlog

from firsthand import home as homes
from firsthand.errors import Denied, FirsthandError
from firsthand.messages.common import Caller
from firsthand.messages.links import (
    AnchoredRequest,
    AnchoredResponse,
    AttachAnchorsRequest,
    LinkService,
)
from firsthand.messages.memory import Memory
from firsthand.process import launch
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins.anchors import resolve

# How long a healthy authority is given beyond the code's own answer. One that misses it is not
# waited for again until it has answered.
GRACE_SECONDS = 0.15
# Memories that came without anchors (extracted, imported) are looked at this often at most.
COMPLETION_SECONDS = 60.0

log = structlog.get_logger()


@dataclass
class _Shelf:
    held: AnchoredResponse = field(default_factory=AnchoredResponse)
    refresh: Future[bool] | None = None
    lagging: bool = False
    completed_at: float = -COMPLETION_SECONDS
    tried: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Pending:
    shelf: _Shelf
    refresh: Future[bool] | None

    def memories(self, seconds: float = GRACE_SECONDS) -> tuple[tuple[Memory, ...], bool]:
        """The cached memories, and whether the refresh finished in time."""
        if self.refresh is None:
            return (), True
        wait([self.refresh], 0 if self.shelf.lagging else seconds)
        current = self.refresh.done() and self.refresh.result()
        self.shelf.lagging = not current
        return self.shelf.held.memories, current


class AnchoredMemories:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._shelves: dict[object, _Shelf] = {}
        self._lock = threading.Lock()

    def ask(self, repo: str) -> Pending:
        """Starts a refresh, to run beside the question about code."""
        home = self._backends.home
        # Someone who has never used memory should not have it started for them.
        if not (homes.memory_folder(home).exists() or launch.is_remote(home, homes.AUTHORITY)):
            return Pending(_Shelf(), None)
        caller = self._backends.caller(repo)
        if caller.repository is None:
            return Pending(_Shelf(), None)
        with self._lock:
            shelf = self._shelves.setdefault((caller.user, caller.repository), _Shelf())
            if shelf.refresh is None or shelf.refresh.done():
                shelf.refresh = Future()
                arguments = (shelf, shelf.refresh, repo, caller)
                threading.Thread(target=self._refresh, args=arguments, daemon=True).start()
            return Pending(shelf, shelf.refresh)

    def _refresh(self, shelf: _Shelf, done: Future[bool], repo: str, caller: Caller) -> None:
        request = AnchoredRequest(repo=repo, caller=caller)
        try:
            fresh = self._backends.call(
                LinkService.anchored, replace(request, version=shelf.held.version)
            )
            if not fresh.unchanged:
                shelf.held = fresh
            shelf.lagging = False
            done.set_result(True)
            if time.monotonic() - shelf.completed_at > COMPLETION_SECONDS:
                shelf.completed_at = time.monotonic()
                self._complete(shelf, request)
        except FirsthandError as error:
            log.info("anchored memories not refreshed", outcome=error.reason)
        finally:
            if not done.done():
                done.set_result(False)

    def _complete(self, shelf: _Shelf, request: AnchoredRequest) -> None:
        """Anchors the memories that were stored while the repository's index was out of reach."""
        listed = self._backends.call(LinkService.anchored, replace(request, unanchored=True))
        for memory in listed.memories:
            bare = [anchor.target for anchor in memory.anchors if not anchor.fingerprints]
            if memory.id in shelf.tried or (memory.anchors and not bare):
                continue
            found = resolve(self._backends, request.repo, bare, memory.text, memory.recorded_at)
            if not found.complete:
                return
            if found.anchors:
                attach = AttachAnchorsRequest(
                    id=memory.id, anchors=found.anchors, caller=request.caller
                )
                # A team's reader may not, and need not try again.
                with suppress(Denied):
                    self._backends.call(LinkService.attach_anchors, attach)
            shelf.tried.add(memory.id)
