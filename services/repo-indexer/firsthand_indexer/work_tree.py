"""One open work tree: it follows the files, and gives readers a view that has every save in it."""

from __future__ import annotations

import threading
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import structlog

from firsthand import config
from firsthand import home as homes
from firsthand.errors import FirsthandError, Unavailable
from firsthand.messages.common import Progress, State
from firsthand_indexer import condition, settings
from firsthand_indexer.builder import Builder
from firsthand_indexer.code_index import FACTS_KIND, CodeIndex
from firsthand_indexer.domains import refinement
from firsthand_indexer.domains.protocol import Contribution, Domain, Site
from firsthand_indexer.domains.runner import Runner
from firsthand_indexer.extraction import Extractor
from firsthand_indexer.store.cache import Cache
from firsthand_indexer.store.generations import Generations
from firsthand_indexer.store.lookup import Layers, Lookup
from firsthand_indexer.tree.listing import Inventory, Listing, stamp_at
from firsthand_indexer.tree.watcher import Events, open_watcher
from firsthand_indexer.view import Snapshot, View
from firsthand_indexer.workers import Workers

# With nobody waiting, an update holds back this long, so that it sees a save and not its steps.
SETTLE_SECONDS = 0.02
# An update of more files than this is a build. Readers wait for one only in its first moments.
FILES_IN_A_BUILD = 100
BUILD_PATIENCE_SECONDS = 2.0
RETRY_SECONDS = 1.0
CLOSE_SECONDS = 5.0

log = structlog.get_logger()


class WorkTree:
    """One condition guards the fields that threads share. No file is read while it is held."""

    def __init__(self, home: Path, root: Path, domains: Sequence[type[Domain]]) -> None:
        self.home, self.root = home, root
        self.settings = settings.read(home)
        self.folder = folder = homes.folder(home, "repos", homes.graph_folder(home, root).name)
        self.changed = threading.Condition()
        self.condition = condition.Condition()
        self.progress: Progress | None = Progress(activity="Listing files")
        self.failure = ""
        self._snapshot = Snapshot()
        self._inventory = Inventory()
        self._unparsed: Mapping[str, list[str]] = {}
        self._refinements: Mapping[str, refinement.Refinement] = {}
        # Events are numbered as they are taken, and a reader waits for the last one's number.
        self._events, self._seen, self._applied = Events(anything=True), 1, 0
        self._unread: set[str] = set()
        self._patient_until: float | None = None
        self._retry_at = 0.0
        self._hurried, self._closed, self._started = True, False, False
        self._surroundings = self._stamp_surroundings()
        self._publishing = threading.Lock()
        self._watching = threading.Lock()
        self._domain_folders: dict[str, set[str]] = {}

        workers = Workers(self.settings.worker_count)
        self.extractor = Extractor(Cache(folder / "cache.sqlite"), workers)
        self._code = CodeIndex(root, folder, self.extractor, self._report)
        self._generations = Generations(folder, FACTS_KIND)
        self.builder = Builder(
            self._generations, workers, self.changed, self._settled_view, self._swap
        )
        self.runners = {
            kind.name: Runner(kind, self._site(kind.name), self, self.changed) for kind in domains
        }
        self.watcher = open_watcher(root, self.settings.watch, self._take_events)
        self._listing = Listing(root, home, folder / "rules", self.watcher.add)
        self._thread = threading.Thread(target=self._run, name="work tree", daemon=True)
        self._thread.start()

    def view(self, seconds: float, wait_for: Collection[str] = ()) -> View:
        """The graph with every change made before this call, if that takes at most `seconds`."""
        deadline = time.monotonic() + seconds
        ticket = self.catch_up()
        with self.changed:
            while self._applied < ticket and not self._closed:
                remaining = min(deadline, self._patient_until or deadline) - time.monotonic()
                if remaining <= 0:
                    break
                self.changed.wait(remaining)
            if self._applied >= ticket and self._started:
                self.await_domains(wait_for, deadline - time.monotonic())
            if self._closed:
                raise Unavailable("The index was closed meanwhile.", "Ask again.")
            return self._view(behind=self._applied < ticket)

    def catch_up(self) -> int:
        """Starts on every change made so far. They are in once `has_applied` the number."""
        surroundings = self._stamp_surroundings()
        with self.changed:
            self._take_events()
            retry = (
                self.failure and self._applied == self._seen and time.monotonic() > self._retry_at
            )
            if retry or surroundings != self._surroundings:
                self._add_events(Events(anything=True))
            if self._applied < self._seen:
                self._hurried = True
                self.changed.notify_all()
            return self._seen

    def has_applied(self, ticket: int) -> bool:
        return self._applied >= ticket or self._closed

    def await_domains(self, names: Collection[str], seconds: float) -> bool:
        """Waits for the refreshes that are due now, and not for later ones."""
        with self.changed:
            due = {self.runners[name]: 0 for name in names if name in self.runners}
            for runner in due:
                due[runner] = runner.requested
                runner.hurry()
            return self.changed.wait_for(
                lambda: self._closed or all(each.served >= due[each] for each in due), seconds
            )

    def current(self) -> View:
        """The graph as it stands, without waiting."""
        with self.changed:
            return self._view(behind=self._applied < self._seen)

    def inputs(self) -> tuple[View, Inventory]:
        with self.changed:
            return self._view(behind=False), self._inventory

    def watch(self, domain: str, folders: set[str]) -> bool:
        with self._watching:
            new = folders - self._domain_folders.get(domain, set())
            self._domain_folders[domain] = folders
            for folder in folders:
                self.watcher.add(folder)
            return bool(new)

    def accept(self, runner: Runner, contribution: Contribution, view: View) -> None:
        earlier = runner.contribution
        if contribution.refined or earlier.refined:
            refined = refinement.refine(
                contribution.refined, view.snapshot.parsed, self._refinements
            )
            with self._publishing:
                if refined != self._refinements:
                    self._refinements = refined
                    self._publish(self._snapshot, self._snapshot.layers.generation)
                    self.builder.request(self.settings.quiet_seconds)
        if (contribution.nodes, contribution.links) != (earlier.nodes, earlier.links):
            self.builder.request(self.settings.quiet_seconds)

    def close(self) -> None:
        with self.changed:
            self._closed = True
            self.changed.notify_all()
        self.watcher.close()
        self.builder.close()
        for runner in self.runners.values():
            runner.close()
        self.extractor.workers.close()
        self._thread.join(CLOSE_SECONDS)

    def _site(self, name: str) -> Site:
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        return Site(self.home, self.root, folder, lambda: None)

    def _stamp_surroundings(self) -> tuple[object, ...]:
        """What no watch reports: the settings, and whether the root is still the same folder."""
        return (stamp_at(config.path(self.home)), stamp_at(self.root)[-1:])

    def _take_events(self) -> None:
        with self.changed:
            if events := self.watcher.take():
                self._add_events(events)

    def _add_events(self, events: Events) -> None:
        self._events.add(events)
        self._seen += 1
        self.changed.notify_all()

    def _report(self, progress: Progress) -> None:
        if self._closed:
            raise Unavailable("The index was closed.")
        self.progress = progress

    def _view(self, *, behind: bool) -> View:
        contributions = {name: runner.shown for name, runner in self.runners.items()}
        domains = [runner.domain for runner in self.runners.values()]
        state, notes = self._state(behind=behind)
        return View(self.root, self._snapshot, state, notes, contributions, domains)

    def _state(self, *, behind: bool) -> tuple[State, tuple[str, ...]]:
        if not self._started and not self._snapshot.parsed:
            return State.BUILDING, (self.failure or "The first index is being built; ask again.",)
        if self.failure or behind or not self._started:
            return State.STALE, (self.failure or "Recent changes are being indexed; ask again.",)
        causes = [self.condition.cause] if self.condition.cause else []
        failed = [
            each.contribution.cause
            for each in self.runners.values()
            if each.domain.refines_code and each.contribution.state == State.PARTIAL
        ]
        return State.PARTIAL if failed else self.condition.state, (*causes, *failed)

    def _settled_view(self) -> View | None:
        """The view for a generation, unless something that it must hold is on its way."""
        waited_for = (each for each in self.runners.values() if not each.domain.background)
        settled = self._started and all(each.is_current for each in waited_for)
        return self._view(behind=False) if settled else None

    def _recover(self) -> None:
        """Takes up the last good generation, if there is one."""
        recovered = self._generations.recover()
        if recovered:
            contents = recovered.read()
            with self._publishing:
                self._publish(Snapshot(parsed=contents.parsed), Lookup(contents.parsed.values()))
            if self._generations.is_outdated(recovered):
                self._begin_build()
            else:
                self._code.segments, self._code.configs = contents.parsed, contents.configs
                self._unread = {*contents.parsed, *contents.configs}
        self.builder.start(recovered)

    def _begin_build(self) -> None:
        with self.changed:
            self._patient_until = time.monotonic() + BUILD_PATIENCE_SECONDS
            self.changed.notify_all()

    def _run(self) -> None:
        self._recover()
        while job := self._next():
            events, ticket = job
            first, failure = not self._started, ""
            try:
                self._update(events)
            except Exception as error:  # Readers keep the last good view, and are told why.
                if self._closed:
                    return
                log.exception("update failed")
                known = isinstance(error, FirsthandError)
                failure = f"Indexing failed: {error if known else repr(error)}"
            with self.changed:
                self._applied, self.failure = ticket, failure
                self._retry_at = time.monotonic() + RETRY_SECONDS
                self._patient_until = self.progress = None
                self.changed.notify_all()
            if first and not failure and not self._closed:
                self._code.warm()

    def _next(self) -> tuple[Events, int] | None:
        with self.changed:
            self.changed.wait_for(lambda: self._applied < self._seen or self._closed)
            self.changed.wait_for(lambda: self._hurried or self._closed, SETTLE_SECONDS)
            events, self._events, self._hurried = self._events, Events(), False
            return None if self._closed else (events, self._seen)

    def _update(self, events: Events) -> None:
        surroundings = self._stamp_surroundings()
        unsettled, self._surroundings = surroundings != self._surroundings, surroundings
        if unsettled or self.failure:
            self.settings = settings.read(self.home)
        with self._watching:
            self._unread |= self._listing.update(events, self.settings.exclude)
            if self._listing.inventory is not self._inventory:
                self.watcher.keep({*self._listing.watched}.union(*self._domain_folders.values()))
        paths, inventory = self._unread, self._listing.inventory
        if self._started and len(paths) > FILES_IN_A_BUILD:
            self._begin_build()
        if paths or inventory is not self._inventory or not self._started:
            self._update_code(paths, inventory)
        self._unread = set()
        self._wake_domains(events, paths, everything=unsettled)

    def _update_code(self, paths: set[str], inventory: Inventory) -> None:
        started, code = time.monotonic(), self._code
        code.update(paths, inventory.files)
        reshaped = inventory is not self._inventory and inventory.files != self._inventory.files
        if reshaped:
            self._unparsed = condition.unparsed_languages(inventory)
        assessed = condition.assess(inventory, self._unparsed, code.segments, code.unreadable)
        with self._publishing:
            old = self._snapshot
            if not self._started or code.segments is not old.parsed or reshaped:
                new = Snapshot(inventory.files, code.segments, code.configs)
                # Until there is a generation, the first index stands in for one.
                base = old.layers.generation if old.parsed else Lookup(code.segments.values())
                self._publish(new, base)
                self.builder.request(self.settings.quiet_seconds)
                log.info("updated", paths=len(paths), seconds=round(time.monotonic() - started, 3))
        with self.changed:
            self.condition, self._inventory = assessed, inventory

    def _wake_domains(self, events: Events, paths: set[str], *, everything: bool) -> None:
        folders = events.paths | {path.rpartition("/")[0] for path in events.paths}
        with self.changed:
            for runner in self.runners.values():
                watched = self._domain_folders.get(runner.name, set())
                touched = watched and (events.anything or not watched.isdisjoint(folders))
                if not self._started:
                    runner.start()
                elif everything or touched or any(map(runner.domain.wants, paths)):
                    runner.request()
            self._started = True

    def _publish(self, snapshot: Snapshot, generation: Lookup) -> None:
        """The swap: readers take this one reference, and so see all of a change or none of it."""
        segments = refinement.served(snapshot.parsed, self._refinements)
        self._snapshot = replace(snapshot, layers=Layers.over(generation, segments))

    def _swap(self, joined: View) -> None:
        """Moves what a new generation holds out of the overlay."""
        generation = Lookup(joined.snapshot.layers.segments.values())
        with self._publishing:
            self._publish(self._snapshot, generation)
        parsed = joined.snapshot.parsed
        self.extractor.cache.prune({(path, each.reading.digest) for path, each in parsed.items()})
