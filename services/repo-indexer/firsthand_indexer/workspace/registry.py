"""The work trees of one home: opened by the first question, and released when long unused."""

from __future__ import annotations

import gc
import shutil
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self

import structlog

from firsthand import config, repository
from firsthand import home as homes
from firsthand.errors import FirsthandError, Unavailable
from firsthand.messages.code import IndexEvent, RepoStatus
from firsthand.messages.common import Progress, State
from firsthand.process.background import repeating
from firsthand.rpc import context
from firsthand_indexer import settings
from firsthand_indexer.domains.listed import DOMAINS
from firsthand_indexer.domains.protocol import Domain
from firsthand_indexer.jobs.workers import collect_long_lived
from firsthand_indexer.model.nodes import CONFIG, HTTP, SCHEMA
from firsthand_indexer.snapshot.neighbour import Neighbour
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.workspace import status, stored
from firsthand_indexer.workspace.work_tree import WorkTree

# How long a question waits for a first index or a domain. Agent hosts give up on a tool after 60 s.
PATIENCE_SECONDS = 20.0
# What is left of a call's deadline for making the answer.
ANSWER_SECONDS = 1.0
STATUS_PATIENCE_SECONDS = 0.5
PROGRESS_SECONDS = 0.1
SWEEP_SECONDS = 300.0

log = structlog.get_logger()


class WorkTrees:
    def __init__(
        self,
        home: Path,
        domains: Sequence[type[Domain]] = DOMAINS,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.home = home
        self._domains = domains
        self._clock = clock
        self._lock = threading.Lock()
        self._open: dict[Path, WorkTree] = {}
        self._used: dict[Path, float] = {}
        self._has_garbage = False
        self._closed = False
        self._background = ExitStack()

    def __enter__(self) -> Self:
        self._background.enter_context(repeating("sweeper", self._tidy, SWEEP_SECONDS))
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._background.close()
        with self._lock:
            for root in list(self._open):
                self._close(root)

    def open(self, repo: str) -> WorkTree:
        """The work tree that holds a path. Opening it starts its index."""
        # Finding the root takes longer than most answers, and an agent mostly names the root.
        root = Path(repo)
        if root not in self._open or not root.is_dir():
            root = repository.work_tree(self.home, repo)
        with self._lock:
            if self._closed:
                raise Unavailable("The indexer is stopping.", "Ask again.")
            if root not in self._open:
                self._open[root] = WorkTree(self.home, root, self._domains)
                status.record(self._open[root])
            self._used[root] = self._clock()
            return self._open[root]

    def view(self, repo: str, wait_for: Collection[str] = (), seconds: float | None = None) -> View:
        """The graph with every save made so far, and with the domains named if time allows."""
        tree = self.open(repo)
        view = tree.view(_patience() if seconds is None else seconds, wait_for)
        if view.state == State.BUILDING and tree.failure:
            raise _failed(tree)
        return view

    def neighbours(self, root: Path, *, wait: bool) -> list[Neighbour]:
        """One work tree of each other repository: a loaded one, or else the last that was stored.

        With `wait`, loaded ones have every save, and one that has no stored index is loaded.
        """
        with self._lock:
            loaded = {tree.folder: tree for tree in self._open.values()}
        found: list[Neighbour] = []
        for folder in self._folders():
            tree = loaded.get(folder)
            other = tree.root if tree else status.recorded_root(folder)
            if other is None or other == root or not other.is_dir():
                continue
            kept = None if tree else stored.neighbour(folder, other)
            with suppress(FirsthandError):
                if kept is None and wait:
                    kept = Neighbour.of(self.view(str(other), (SCHEMA, HTTP, CONFIG)))
            found += filter(None, [kept or (Neighbour.of(tree.current()) if tree else None)])
        machine = config.identity(self.home).machine if found else ""
        seen, distinct = [repository.identify(root, machine)] if found else [], []
        for each in sorted(found, key=lambda each: (each.age or 0, each.root)):
            identity = repository.identify(each.root, machine)
            if not any(repository.same(identity, other) for other in seen):
                seen.append(identity)
                distinct.append(each)
        return distinct

    def graph(self, repo: str) -> tuple[Path | None, State]:
        """The generation's Kuzu file and how current it is. Only the first build is waited for."""
        deadline = time.monotonic() + _patience()
        tree = self.open(repo)
        builder = tree.builder
        tree.view(deadline - time.monotonic())
        with tree.changed:
            earlier = builder.graph() and builder.joined and builder.joined.edition > 0
            builder.hurry()
            if not earlier:
                tree.changed.wait_for(lambda: builder.is_idle, deadline - time.monotonic())
            if builder.graph() is None and builder.failure:
                raise FirsthandError(builder.failure, "Ask again to retry.", reason="BUILD_FAILED")
            return builder.graph(), status.generation_state(tree)

    def index(self, repo: str) -> Iterator[IndexEvent]:
        """Reports progress until the code and the domains that `index` waits for can be queried."""
        tree = self.open(repo)
        number = tree.catch_up()
        yield from _progress(
            partial(tree.backlog.wait, number, through_builds=True), lambda: tree.progress
        )
        if tree.failure:
            raise _failed(tree)
        waited_for = [each.name for each in self._domains if not each.background]
        reading = Progress(activity="Reading routes and SQL")
        yield from _progress(tree.hurry_domains(waited_for, in_part=True), lambda: reading)
        if tree.backlog.closed:
            raise Unavailable("The index was closed meanwhile.", "Run it again.")
        status.record(tree)
        yield IndexEvent(repo=status.of_open(tree))

    def statuses(self) -> list[RepoStatus]:
        with self._lock:
            trees = {tree.folder: tree for tree in self._open.values()}
        deadline = time.monotonic() + STATUS_PATIENCE_SECONDS
        for tree in trees.values():
            with suppress(Unavailable):
                tree.view(deadline - time.monotonic())
        found = [status.of_open(tree) for tree in trees.values() if tree.root.is_dir()]
        closed = (
            status.of_closed(self.home, each) for each in self._folders() if each not in trees
        )
        return sorted([*found, *filter(None, closed)], key=lambda each: each.path)

    def sweep(self) -> None:
        """Frees the memory of idle work trees, and the disk of long-unused or deleted ones."""
        limits, now = settings.read(self.home), self._clock()
        with self._lock:
            for root in list(self._open):
                if now - self._used[root] > limits.idle_minutes * 60 or not root.is_dir():
                    self._close(root)
            in_use = {tree.folder for tree in self._open.values()}
            for folder in set(self._folders()) - in_use:
                recorded = status.recorded_root(folder)
                last_used = (folder / status.RECORD if recorded else folder).stat().st_mtime
                gone = recorded and not recorded.is_dir()
                if gone or now - last_used > limits.keep_days * 86400:
                    shutil.rmtree(folder, ignore_errors=True)
                    log.info("released", folder=folder.name)

    def _folders(self) -> list[Path]:
        return [each for each in homes.graphs_folder(self.home).glob("*") if each.is_dir()]

    def _close(self, root: Path) -> None:
        tree = self._open.pop(root)
        self._used.pop(root, None)
        status.record(tree)
        tree.close()
        self._has_garbage = True

    def _tidy(self) -> None:
        # A sweep later, when the closed work tree's threads have let go of it.
        if self._has_garbage:
            self._has_garbage = False
            collect_long_lived()
        elif self._open:
            # At this process's threshold, the oldest generation's turn would never come.
            gc.collect()
        self.sweep()


def _progress(
    wait: Callable[[float], bool], progress: Callable[[], Progress | None]
) -> Iterator[IndexEvent]:
    """Each new state of the progress, until the wait ends or the caller has gone."""
    shown = None
    while context.current().is_active() and not wait(PROGRESS_SECONDS):
        if (current := progress()) and current != shown:
            shown = current
            yield IndexEvent(progress=current)


def _patience() -> float:
    remaining = context.current().remaining()
    return min(PATIENCE_SECONDS, max(remaining - ANSWER_SECONDS, remaining / 2))


def _failed(tree: WorkTree) -> FirsthandError:
    return FirsthandError(tree.failure, "Ask again to retry.", reason="INDEX_FAILED")
