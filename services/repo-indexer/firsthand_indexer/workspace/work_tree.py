"""One open work tree: it follows the files, and gives readers a view that has every save in it."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

import structlog

from firsthand import config
from firsthand import home as homes
from firsthand.errors import FirsthandError, Refused, Unavailable
from firsthand.messages.common import Progress, State
from firsthand_indexer import settings
from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.domains.protocol import Domain
from firsthand_indexer.files.backlog import Backlog
from firsthand_indexer.files.listing import Inventory, Listing, stamp_at
from firsthand_indexer.files.watcher import Events, open_watcher
from firsthand_indexer.jobs.cache import Cache
from firsthand_indexer.jobs.extraction import Extractor
from firsthand_indexer.jobs.workers import Workers
from firsthand_indexer.snapshot.completeness import Condition, assess
from firsthand_indexer.snapshot.snapshots import Snapshots
from firsthand_indexer.snapshot.store.generations import Generations
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.snapshot.words import Words
from firsthand_indexer.workspace.code_index import FACTS_KIND, CodeIndex
from firsthand_indexer.workspace.domain_runner import Runner
from firsthand_indexer.workspace.generation_builder import Builder

# An update of more source files than this is a build, which readers wait for only at first.
FILES_IN_A_BUILD = 100
BUILD_PATIENCE_SECONDS = 2.0
RETRY_SECONDS = 1.0
CLOSE_SECONDS = 5.0

log = structlog.get_logger()


class WorkTree:
    """Its own thread applies changes to the code; each domain and the builder have another.

    One condition, `changed`, guards what they share. No file is read while it is held.
    """

    def __init__(self, home: Path, root: Path, domains: Sequence[type[Domain]]) -> None:
        self.home, self.root = home, root
        self.folder = homes.folder(home, "repos", homes.graph_folder(home, root).name)
        if not os.access(self.folder, os.R_OK | os.W_OK | os.X_OK):
            raise Refused(
                f"Cannot write the index in {self.folder}.",
                "Check its owner and permissions.",
                reason="HOME_UNUSABLE",
            )
        self.changed = threading.Condition()
        self.condition = Condition()
        self.inventory = Inventory()
        self.progress: Progress | None = Progress(activity="Listing files")
        self.failure = ""
        self._retry_at = 0.0
        self.started = False
        self._unread: set[str] = set()
        self._surroundings = self._stamp_surroundings()
        self._settings = settings.read(home)

        workers = Workers(self._settings.worker_count)
        self.extractor = Extractor(Cache(self.folder / "cache.sqlite"), workers, self.folder)
        self.snapshots = Snapshots()
        self._words = Words(root)
        self.backlog = Backlog(self.changed)
        self._code = CodeIndex(root, self.extractor, self._report)
        self._generations = Generations(self.folder, FACTS_KIND)
        self.builder = Builder(self._generations, workers, self.changed, self._settled, self._swap)
        self._runners = [Runner(kind, self) for kind in domains]
        self.watcher = open_watcher(root, self._settings.watch, self._take_events)
        self._listing = Listing(root, home, self.folder / "rules", self.watcher.add)
        self._thread = threading.Thread(target=self._run, name="work tree", daemon=True)
        self._thread.start()

    def view(self, seconds: float, wait_for: Collection[str] = ()) -> View:
        """The graph with every change made before this call, if that takes at most `seconds`."""
        deadline = time.monotonic() + seconds
        applied = self.backlog.wait(self.catch_up(), seconds)
        if applied and self.started and wait_for:
            self.hurry_domains(wait_for)(deadline - time.monotonic())
        if self.backlog.closed:
            raise Unavailable("The index was closed meanwhile.", "Ask again.")
        return self._view(behind=not applied)

    def current(self) -> View:
        """The graph as it stands, without waiting."""
        return self._view(behind=not self.backlog.is_empty)

    def applied(self) -> View:
        """The graph as of the last update, for a domain to refresh from."""
        return self._view(behind=False)

    def catch_up(self) -> int:
        """Starts on every change made so far, and gives their number in the backlog."""
        surroundings = self._stamp_surroundings()
        with self.changed:
            self._take_events()
            retry = self.failure and self.backlog.is_empty and time.monotonic() > self._retry_at
            if retry or surroundings != self._surroundings:
                self.backlog.add(Events(anything=True))
            return self.backlog.hurry()

    def hurry_domains(
        self, names: Collection[str], *, in_part: bool = False
    ) -> Callable[[float], bool]:
        """Gives a way to wait some seconds for the refreshes that are due now, not later ones."""
        due = {each: each.hurry() for each in self._runners if each.name in names}

        def wait(seconds: float) -> bool:
            with self.changed:
                return self.changed.wait_for(
                    lambda: all(each.has_served(n, in_part=in_part) for each, n in due.items()),
                    seconds,
                )

        return wait

    @property
    def is_settled(self) -> bool:
        """Whether the domains that `index` waits for are current."""
        return self.started and all(r.is_current for r in self._runners if not r.domain.background)

    def rejoin(self) -> None:
        """Says that the generation no longer holds everything."""
        self.builder.request(self._settings.quiet_seconds)

    def close(self) -> None:
        self.backlog.close()
        self.watcher.close()
        self.builder.close()
        for runner in self._runners:
            runner.close()
        self.extractor.workers.close()
        self._thread.join(CLOSE_SECONDS)

    def _stamp_surroundings(self) -> tuple[object, ...]:
        """What no watch reports: the settings, and whether the root is still the same folder."""
        return (stamp_at(config.path(self.home)), stamp_at(self.root)[-1:])

    def _take_events(self) -> None:
        # As one step, or a reader could find the events in neither place.
        with self.changed:
            self.backlog.add(self.watcher.take())

    def _report(self, progress: Progress) -> None:
        if self.backlog.closed:
            raise Unavailable("The index was closed.")
        self.progress = progress

    def _view(self, *, behind: bool) -> View:
        with self.changed:
            contributions = {runner.name: runner.shown for runner in self._runners}
            domains = [runner.domain for runner in self._runners]
            state, notes = self._state(behind=behind)
            snapshot, words = self.snapshots.current, self._words
            return View(self.root, snapshot, state, notes, contributions, domains, words=words)

    def _state(self, *, behind: bool) -> tuple[State, tuple[str, ...]]:
        if not self.started and not self.snapshots.current.parsed:
            return State.BUILDING, (self.failure or "The first index is being built; ask again.",)
        if self.failure or behind or not self.started:
            return State.STALE, (self.failure or "Recent changes are being indexed; ask again.",)
        causes = [self.condition.cause] if self.condition.cause else []
        failed = [
            each.contribution.cause
            for each in self._runners
            if each.domain.refines_code and each.contribution.state == State.PARTIAL
        ]
        return State.PARTIAL if failed else self.condition.state, (*causes, *failed)

    def _settled(self) -> View | None:
        """The view for a generation, unless something that it must hold is on its way."""
        return self.applied() if self.is_settled else None

    def _swap(self, joined: View) -> None:
        self.snapshots.swap(joined.snapshot)
        self.extractor.cache.prune({(path, joined.digest(path)) for path in joined.sources})

    def _run(self) -> None:
        self._recover()
        while job := self.backlog.take():
            events, number = job
            first, failure = not self.started, ""
            try:
                self._update(events)
            except Exception as error:  # Readers keep the last good view, and are told why.
                if self.backlog.closed:
                    return
                log.exception("update failed")
                known = isinstance(error, FirsthandError)
                failure = f"Indexing failed: {error if known else repr(error)}"
            with self.changed:
                self.failure, self.progress = failure, None
                self._retry_at = time.monotonic() + RETRY_SECONDS
                self.backlog.finish(number)
            if first and not failure:
                with suppress(Exception):  # The first edit tries again, and reports a failure.
                    self._code.warm()
            if not failure:
                self._read_words()

    def _read_words(self) -> None:
        """Spares the next answer that work. It gives way to the domains, and to any new change."""

        def is_idle() -> bool:
            return self.backlog.is_empty and not self.backlog.closed

        with self.changed:
            self.changed.wait_for(lambda: not is_idle() or self._settled())
        with suppress(Exception):  # The answer that needs them tries again, and reports a failure.
            while is_idle() and self.applied().read_words(seconds=0):
                pass

    def _recover(self) -> None:
        """Takes up the last good generation, if there is one."""
        recovered = self._generations.recover()
        if recovered:
            contents = recovered.read()
            self.snapshots.update(frozenset(), contents.parsed, contents.configs)
            if self._generations.is_outdated(recovered):
                self.backlog.begin_build(BUILD_PATIENCE_SECONDS)
            else:
                self._code.segments, self._code.configs = contents.parsed, contents.configs
                self._unread = {*contents.parsed, *contents.configs}
        self.builder.start(recovered)

    def _update(self, events: Events) -> None:
        surroundings = self._stamp_surroundings()
        reconfigured, self._surroundings = surroundings != self._surroundings, surroundings
        if reconfigured or self.failure:
            self._settings = settings.read(self.home)
        # Kept until they are indexed, so that a failed update loses none.
        self._unread |= self._listing.update(events, self._settings.exclude)
        paths, inventory = self._unread, self._listing.inventory
        if inventory is not self.inventory:
            with self.changed:
                domains = (runner.watched for runner in self._runners)
                self.watcher.keep({*self._listing.watched}.union(*domains))
        self._words.touch(paths)
        self._update_code(paths, inventory)
        self._unread = set()
        with self.changed:
            for runner in self._runners:
                if reconfigured or not self.started or runner.is_touched(events, paths):
                    runner.request()
            self.started = True
            self.changed.notify_all()

    def _update_code(self, paths: set[str], inventory: Inventory) -> None:
        started, code = time.monotonic(), self._code
        sources = sum(language_of(path) is not None for path in paths)
        if self.started and sources > FILES_IN_A_BUILD:
            self.backlog.begin_build(BUILD_PATIENCE_SECONDS)
        code.update(paths, inventory.files)
        old = self.snapshots.current
        relisted = inventory is not self.inventory
        edited = code.segments is not old.parsed or (relisted and inventory.files != old.files)
        if edited:
            self.snapshots.update(inventory.files, code.segments, code.configs)
        if edited or relisted or sources:
            self.condition = assess(inventory, code.segments, code.unreadable)
        self.inventory = inventory
        if edited or not self.started:
            self.rejoin()
            log.info("updated", paths=len(paths), seconds=round(time.monotonic() - started, 3))
