"""A large catalog in a file, so that a start reads only the feed's latest changes.

It holds text, so it is removed as soon as the feed's epoch changes, as it does at a purge. A small
store is read in a few seconds, and has none.
"""

import pickle
import threading
from contextlib import suppress
from pathlib import Path

import structlog

from firsthand.files import write_atomically
from firsthand.messages.feed import FeedCursor
from firsthand.version import __version__
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.follower import Reached

# Reading this many changes takes a start about four seconds.
CHANGES_BETWEEN = 20_000

log = structlog.get_logger()


class Snapshot:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._saved = FeedCursor()
        """The epoch that may be saved, and how much of it has been."""

    def exists(self) -> bool:
        return self._path.exists()

    def load(self) -> Reached[Catalog]:
        """An empty catalog, unless this release saved one."""
        try:
            with self._path.open("rb") as file:
                if pickle.load(file) == __version__:
                    self._saved, catalog = pickle.load(file)
                    return Reached(catalog, self._saved)
        except FileNotFoundError:
            pass
        except Exception as error:
            log.warning("snapshot unusable", error=type(error).__name__)
        return Reached(Catalog())

    def discard(self, new_epoch: str = "") -> None:
        with self._lock:
            self._saved = FeedCursor(epoch=new_epoch)
            # A gate that was killed while saving has left a draft.
            for path in self._path.parent.glob(f"*{self._path.name}*"):
                path.unlink(missing_ok=True)

    def save_if_due(self, reached: Reached[Catalog]) -> None:
        """The catalog may be past the cursor by now. Applying a change twice does no harm."""
        cursor, catalog = reached.cursor, reached.copy
        if cursor.position - self._saved.position < CHANGES_BETWEEN:
            return
        with catalog.lock:
            # Only a start from nothing drops removed rows, so there is one when they are half.
            is_wanted = catalog.live().sum() >= max(len(catalog.texts) / 2, CHANGES_BETWEEN)
            copy = catalog.without_vectors() if is_wanted else None
        data = pickle.dumps(__version__) + pickle.dumps((cursor, copy)) if copy else b""
        with self._lock, suppress(OSError):
            if self._saved.epoch == cursor.epoch:
                self._saved = cursor
                if data:
                    write_atomically(self._path, data)
                else:
                    self._path.unlink(missing_ok=True)
