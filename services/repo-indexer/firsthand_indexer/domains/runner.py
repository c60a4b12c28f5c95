"""Refreshes one domain on a thread of its own, and contains its failures."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

import structlog

from firsthand.errors import FirsthandError
from firsthand.messages.common import State
from firsthand_indexer.domains.memo import Memo
from firsthand_indexer.domains.protocol import Contribution, Domain, Site
from firsthand_indexer.extraction import Extractor
from firsthand_indexer.tree.listing import Inventory
from firsthand_indexer.view import View

Result = TypeVar("Result")
Memos = dict[tuple[object, ...], Memo[Any]]

# An agent asks about the code that it has just saved. A refresh that nobody waits for holds back
# this long, so that it does not compete with that answer, and takes a burst of saves as one.
YIELD_SECONDS = 0.3

log = structlog.get_logger()


class Host(Protocol):
    """The work tree, as a runner sees it."""

    @property
    def extractor(self) -> Extractor: ...

    def inputs(self) -> tuple[View, Inventory]: ...

    def watch(self, domain: str, folders: set[str]) -> bool:
        """Watches these folders for a domain. True if any of them is new."""

    def accept(self, runner: Runner, contribution: Contribution, view: View) -> None:
        """Called on the runner's thread, before the contribution shows in views."""


@dataclass(frozen=True)
class _Sources:
    view: View
    files: Sequence[str]
    ignored: Sequence[str]
    extractor: Extractor
    earlier: Memos
    memos: Memos = field(default_factory=dict)

    def extract(
        self,
        function: Callable[[str, bytes], Result],
        paths: Iterable[str],
        *,
        version: int,
        containing: bytes = b"",
    ) -> Mapping[str, Result]:
        key = (function, version, containing)
        memo = self.memos.setdefault(key, self.earlier.get(key) or Memo(*key))
        return memo.results(self.extractor, self.view, paths)

    def in_worker(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return self.extractor.workers.run(function, *arguments)


class Runner:
    """`changed` guards its counters, and is the work tree's own condition."""

    def __init__(
        self, kind: type[Domain], site: Site, host: Host, changed: threading.Condition
    ) -> None:
        self.name = kind.name
        self.domain = kind(replace(site, changed=self.request))
        self.contribution = Contribution(State.BUILDING)
        """The last refresh's."""
        self.requested = 0
        self.served = 0
        self._behind = self.contribution
        self._host = host
        self._changed = changed
        self._hurried = False
        self._closed = False
        self._memos: Memos = {}
        self._selected: tuple[Inventory, list[str], list[str]] = (Inventory(), [], [])
        self._thread = threading.Thread(target=self._run, name=self.name, daemon=True)

    @property
    def is_current(self) -> bool:
        return 0 < self.requested == self.served

    @property
    def shown(self) -> Contribution:
        """The contribution, marked while a refresh is due."""
        return self.contribution if self.is_current else self._behind

    def start(self) -> None:
        with self._changed:
            self._hurried = not self.domain.background
            self.request()
            self._thread.start()

    def request(self) -> None:
        with self._changed:
            self.requested += 1
            self._changed.notify_all()

    def hurry(self) -> None:
        with self._changed:
            self._hurried = self.requested > self.served
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self.domain.close()

    def _run(self) -> None:
        while ticket := self._next():
            view, inventory = self._host.inputs()
            started = time.monotonic()
            try:
                # A folder is watched before it is read, also one that was deleted and made again.
                self._watch(self.contribution)
                contribution = self._refresh(view, inventory)
                while self._watch(contribution):
                    contribution = self._refresh(view, inventory)
                self._host.accept(self, contribution, view)
            except Exception as error:  # A domain fails alone.
                if self._closed:
                    return
                log.exception("refresh failed", domain=self.name)
                contribution = _marked(self.contribution, State.PARTIAL, _cause(error))
            behind = _marked(contribution, State.STALE, contribution.cause)
            with self._changed:
                self.contribution, self._behind, self.served = contribution, behind, ticket
                self._changed.notify_all()
            log.info("refreshed", domain=self.name, seconds=round(time.monotonic() - started, 3))

    def _next(self) -> int:
        """Waits for a request, and gives its number; 0 once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self.requested > self.served or self._closed)
            self._changed.wait_for(lambda: self._hurried or self._closed, YIELD_SECONDS)
            self._hurried = False
            return 0 if self._closed else self.requested

    def _watch(self, contribution: Contribution) -> bool:
        return self._host.watch(self.name, set(map(str, contribution.watch)))

    def _refresh(self, view: View, inventory: Inventory) -> Contribution:
        if self._selected[0] is not inventory:
            files = sorted(filter(self.domain.wants, inventory.files))
            ignored = sorted(filter(self.domain.wants, inventory.ignored))
            self._selected = (inventory, files, ignored)
            for memo in self._memos.values():
                memo.forget_all_but(inventory.files)
        _, files, ignored = self._selected
        sources = _Sources(view, files, ignored, self._host.extractor, self._memos)
        contribution = self.domain.refresh(sources)
        # A function that was asked for with other options has no more use for its old results.
        asked = {key[0] for key in sources.memos}
        others = {key: memo for key, memo in self._memos.items() if key[0] not in asked}
        self._memos = others | sources.memos
        return contribution


def _marked(contribution: Contribution, state: State, cause: str) -> Contribution:
    """The same facts in another state. Their indexes are made here, off the readers' threads."""
    marked = replace(contribution, state=state, cause=cause)
    vars(marked).update(
        nodes_by_id=contribution.nodes_by_id, links_by_end=contribution.links_by_end
    )
    return marked


def _cause(error: Exception) -> str:
    if isinstance(error, FirsthandError):
        return str(error)
    return f"It could not be read ({type(error).__name__}: {error}); the indexer's log has more."
