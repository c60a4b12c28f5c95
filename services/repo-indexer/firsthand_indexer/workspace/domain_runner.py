"""Refreshes one domain on a thread of its own, and contains its failures."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

import structlog

from firsthand.errors import FirsthandError
from firsthand.messages.common import State
from firsthand_indexer.domains.memo import Memo
from firsthand_indexer.domains.protocol import Domain, DomainContext, Signs
from firsthand_indexer.files.listing import Inventory
from firsthand_indexer.files.watcher import Events, Watcher
from firsthand_indexer.jobs.extraction import Extractor
from firsthand_indexer.snapshot.contribution import Contribution
from firsthand_indexer.snapshot.snapshots import Snapshots
from firsthand_indexer.snapshot.view import View

Result = TypeVar("Result")
Memos = dict[tuple[object, ...], Memo[Any]]

# An agent asks about the code that it has just saved. A refresh that nobody waits for holds back
# this long, so that it does not compete with that answer, and takes a burst of saves as one.
YIELD_SECONDS = 0.3

log = structlog.get_logger()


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
        containing: Signs = b"",
    ) -> Mapping[str, Result]:
        key = (function, version, containing)
        memo = self.memos.setdefault(key, self.earlier.get(key) or Memo(*key))
        return memo.results(self.extractor, self.view, paths)

    def in_worker(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return self.extractor.workers.run(function, *arguments)


class Tree(Protocol):
    """What a runner needs of its work tree."""

    home: Path
    root: Path
    folder: Path
    changed: threading.Condition
    started: bool
    inventory: Inventory
    extractor: Extractor
    snapshots: Snapshots
    watcher: Watcher

    @property
    def is_settled(self) -> bool: ...

    def applied(self) -> View: ...

    def rejoin(self) -> None: ...


class Runner:
    """Requests are numbered, and the work tree's condition guards the counts."""

    def __init__(self, kind: type[Domain], tree: Tree) -> None:
        self._tree = tree
        self._changed = tree.changed
        self._requested = self._served = 0
        self._hurried = not kind.background
        self._closed = False
        self._memos: Memos = {}
        self._selected: tuple[Inventory, list[str], list[str]] = (Inventory(), [], [])
        self.name = kind.name
        self.watched: Set[str] = frozenset()
        self.contribution = self._behind = Contribution(State.BUILDING)
        folder = tree.folder / kind.name
        folder.mkdir(exist_ok=True)
        self.domain = kind(DomainContext(tree.home, tree.root, folder, self.request))
        threading.Thread(target=self._run, name=self.name, daemon=True).start()

    @property
    def is_current(self) -> bool:
        return 0 < self._requested == self._served

    @property
    def shown(self) -> Contribution:
        """The last contribution, marked while a refresh is due."""
        return self.contribution if self.is_current else self._behind

    def is_touched(self, events: Events, paths: Iterable[str]) -> bool:
        if self.watched and events.anything:
            return True
        places = (place for path in events.paths for place in (path, path.rpartition("/")[0]))
        return not self.watched.isdisjoint(places) or any(map(self.domain.wants, paths))

    def request(self) -> None:
        with self._changed:
            self._requested += 1
            self._changed.notify_all()

    def hurry(self) -> int:
        """Has a due refresh start without delay, and gives the number to wait for."""
        with self._changed:
            if self._requested > self._served:
                self._hurried = True
                self._changed.notify_all()
            return self._requested

    def has_served(self, number: int, *, in_part: bool = False) -> bool:
        is_enough = in_part and self.contribution.unfinished
        return self._served >= number or is_enough or self._closed

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self.domain.close()

    def _run(self) -> None:
        while number := self._next():
            started, earlier = time.monotonic(), self.contribution
            try:
                contribution, refined = self._refresh()
            except Exception as error:  # A domain fails alone.
                if self._closed:
                    return
                log.exception("refresh failed", domain=self.name)
                last = replace(earlier, unfinished=False)
                contribution, refined = _marked(last, State.PARTIAL, _cause(error)), False
            behind = _marked(contribution, State.STALE, contribution.cause)
            differs = (contribution.nodes, contribution.links) != (earlier.nodes, earlier.links)
            differs |= contribution.border is not earlier.border
            with self._changed:
                self.contribution, self._behind = contribution, behind
                if not contribution.unfinished:
                    self._served = number
                if differs or refined:
                    self._tree.rejoin()
                self._changed.notify_all()
            log.info("refreshed", domain=self.name, seconds=round(time.monotonic() - started, 3))

    def _next(self) -> int:
        """Waits for a request, and gives its number; 0 once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._is_due() or self._closed)
            self._changed.wait_for(lambda: self._hurried or self._closed, YIELD_SECONDS)
            self._hurried = False
            return 0 if self._closed else self._requested

    def _is_due(self) -> bool:
        has_turn = self._hurried or not self.domain.starts_last or self._tree.is_settled
        return self._requested > self._served and self._tree.started and has_turn

    def _refresh(self) -> tuple[Contribution, bool]:
        """The contribution, and whether it changed the code's edges."""
        view = self._tree.applied()
        sources = _Sources(view, *self._select(), self._tree.extractor, self._memos)
        # A folder is watched before it is read, also one that was deleted and made again.
        self._watch(self.contribution)
        contribution = self.domain.refresh(sources)
        while self._watch(contribution):
            contribution = self.domain.refresh(sources)
        # A function that was asked for with other options has no more use for its old results.
        asked = {key[0] for key in sources.memos}
        others = {key: memo for key, memo in self._memos.items() if key[0] not in asked}
        self._memos = others | sources.memos
        refines = self.domain.refines_code
        refined = refines and self._tree.snapshots.refine(contribution.refined, view.snapshot)
        return contribution, refined

    def _watch(self, contribution: Contribution) -> bool:
        """Watches the folders that a contribution names. True if any of them is new."""
        folders = set(map(str, contribution.watch))
        with self._changed:
            earlier, self.watched = self.watched, folders
        for folder in folders:
            self._tree.watcher.add(folder)
        return not folders <= earlier

    def _select(self) -> tuple[list[str], list[str]]:
        """The files and the ignored entries that the domain wants."""
        inventory = self._tree.inventory
        if self._selected[0] is not inventory:
            files = sorted(filter(self.domain.wants, inventory.files))
            ignored = sorted(filter(self.domain.wants, inventory.ignored))
            self._selected = (inventory, files, ignored)
            for memo in self._memos.values():
                memo.forget_all_but(inventory.files)
        return self._selected[1:]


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
