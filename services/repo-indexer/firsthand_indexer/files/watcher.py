"""Says which paths changed. A change that was made before `take` is called is in its answer."""

import errno
import os
import select
import sys
import threading
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import structlog
from inotify_simple import INotify, flags

log = structlog.get_logger()

_ENTRY_EVENTS = (
    flags.MODIFY | flags.ATTRIB | flags.MOVED_FROM | flags.MOVED_TO | flags.CREATE | flags.DELETE
)
_MASK = _ENTRY_EVENTS | flags.DELETE_SELF | flags.MOVE_SELF | flags.EXCL_UNLINK


@dataclass
class Events:
    paths: set[str] = field(default_factory=set)
    """Absolute."""
    anything: bool = False
    """Some changes are not among the paths, so every file must be looked at."""

    def __bool__(self) -> bool:
        return self.anything or bool(self.paths)

    def add(self, other: "Events") -> None:
        self.paths |= other.paths
        self.anything |= other.anything


class Watcher(Protocol):
    @property
    def limitation(self) -> str:
        """Why answers cost more than they should, if they do."""

    def add(self, folder: str) -> None:
        """Watches the entries of one folder, and not those below them; or one file by any name."""

    def keep(self, folders: Set[str]) -> None:
        """Stops watching all others."""

    def take(self) -> Events: ...

    def close(self) -> None: ...


def open_watcher(root: Path, mode: str, woken: Callable[[], None]) -> Watcher:
    """`woken` is called, on a thread of the watcher's, when there is something to `take`."""
    if mode == "scan":
        return Scanning(None, woken)
    if sys.platform != "linux":
        return Scanning(root, woken)
    try:
        return Inotify(woken)
    except OSError as error:
        return Scanning(None, woken, f"Changes cannot be watched ({error.strerror})")


class Inotify:
    """Linux queues an event before the write that caused it returns, so an empty queue proves that
    nothing has changed. watchfiles hides the queue behind a timer, and watches ignored trees."""

    def __init__(self, woken: Callable[[], None]) -> None:
        self._queue = INotify(nonblocking=True)
        self._lock = threading.Lock()
        self._watch_of: dict[str, int] = {}
        # A folder that was moved has its old and its new name until `keep` is called.
        self._folders_of: dict[int, set[str]] = {}
        self._unwatched: set[str] = set()
        self._closed = False
        self._stopped, self._stop = os.pipe()
        threading.Thread(target=self._wait, args=(woken,), name="watcher", daemon=True).start()

    @property
    def limitation(self) -> str:
        if not self._unwatched:
            return ""
        return "Too few watches are left; raise the sysctl fs.inotify.max_user_watches"

    def add(self, folder: str) -> None:
        with self._lock:
            if self._closed:
                return
            try:
                watch = self._queue.add_watch(folder, _MASK)
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.ENOMEM):
                    self._unwatched.add(folder)
                return
            if self._watch_of.get(folder, watch) != watch:
                self._forget(folder)
            self._unwatched.discard(folder)
            self._watch_of[folder] = watch
            self._folders_of.setdefault(watch, set()).add(folder)

    def keep(self, folders: Set[str]) -> None:
        with self._lock:
            self._unwatched &= folders
            for folder in self._watch_of.keys() - folders:
                self._forget(folder)

    def take(self) -> Events:
        with self._lock:
            events = Events(anything=bool(self._unwatched))
            for event in () if self._closed else self._queue.read(timeout=0):
                events.anything |= bool(event.mask & flags.Q_OVERFLOW)
                for folder in tuple(self._folders_of.get(event.wd, ())):
                    events.paths.add(f"{folder}/{event.name}" if event.name else folder)
                    if event.mask & flags.IGNORED:
                        self._forget(folder)
            return events

    def close(self) -> None:
        with self._lock:
            if not self._closed:
                self._closed = True
                self._watch_of.clear()
                os.close(self._stop)

    def _forget(self, folder: str) -> None:
        watch = self._watch_of.pop(folder)
        self._folders_of[watch].discard(folder)
        if not self._folders_of[watch]:
            del self._folders_of[watch]
            with suppress(OSError):  # The system ends the watch of a deleted folder itself.
                self._queue.rm_watch(watch)

    def _wait(self, woken: Callable[[], None]) -> None:
        poll = select.poll()
        poll.register(self._queue, select.POLLIN)
        poll.register(self._stopped, select.POLLIN)
        while all(ready != self._stopped for ready, _ in poll.poll()):
            woken()
        with self._lock:
            self._queue.close()
            os.close(self._stopped)


class Scanning:
    """Without a queue to trust, every answer starts with a look at every file. Where the system
    has events, they only let the index catch up before it is asked."""

    def __init__(self, root: Path | None, woken: Callable[[], None], limitation: str = "") -> None:
        self.limitation = limitation
        self._stop = threading.Event()
        if root:
            threading.Thread(target=self._wait, args=(root, woken), daemon=True).start()

    def add(self, folder: str) -> None:
        pass

    def keep(self, folders: Set[str]) -> None:
        pass

    def take(self) -> Events:
        return Events(anything=True)

    def close(self) -> None:
        self._stop.set()

    def _wait(self, root: Path, woken: Callable[[], None]) -> None:
        import watchfiles

        try:
            for _ in watchfiles.watch(root, stop_event=self._stop, step=250):
                woken()
        except (OSError, RuntimeError) as error:
            log.warning("watching failed", error=type(error).__name__)
