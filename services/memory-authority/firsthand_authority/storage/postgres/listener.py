"""Hears of the other authorities' writes, by LISTEN."""

import os
import threading
from collections.abc import Callable

import psycopg

from firsthand import postgresql
from firsthand.errors import FirsthandError
from firsthand.process.background import Backoff

CHANNEL = "firsthand_writes"
# The payload of a write that leaves episodes to extract.
QUEUED = "queued"
STOP_SECONDS = 0.5


class Listener:
    """`heard` gets each notice's payload, and QUEUED whenever some may have been missed."""

    def __init__(self, url: str, heard: Callable[[str], None]) -> None:
        self._url, self._heard = url, heard
        self._stopped = threading.Event()
        threading.Thread(target=self._run, name="listener", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        backoff = Backoff(0.1, 2.0)
        while not self._stopped.is_set():
            try:
                with postgresql.connect(self._url, f"firsthand-listener {os.getpid()}") as link:
                    link.execute(f"SET idle_session_timeout = 0; LISTEN {CHANNEL}")
                    backoff.reset()
                    self._heard(QUEUED)
                    while not self._stopped.is_set():
                        for notice in link.notifies(timeout=STOP_SECONDS):
                            self._heard(notice.payload)
            except (FirsthandError, psycopg.Error):
                # Each read and write reports the same failure to someone who can act on it.
                self._stopped.wait(backoff.pause())
