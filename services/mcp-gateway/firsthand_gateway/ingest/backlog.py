"""Transcripts that hooks have asked to have ingested, and the one worker that does it.

Hooks import this, so it loads nothing but the standard library.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO

from firsthand import home as homes
from firsthand.files import write_atomically

WORKER = "firsthand_gateway.ingest.worker"


def add(home: Path, transcript: str) -> None:
    if not transcript:
        return
    path = os.fsencode(Path(transcript).expanduser().absolute())
    write_atomically(_folder(home) / hashlib.sha256(path).hexdigest()[:32], path)


def start_worker(home: Path) -> None:
    """The worker inherits the lock, so however many hooks race, one process starts."""
    with lock_file(home) as lock:
        if not _waiting(home) or not _take(lock):
            return
        with (homes.folder(home, "logs") / "ingest.log").open("wb") as log:
            subprocess.Popen(
                [sys.executable, "-P", "-m", WORKER],
                stdin=lock,
                stdout=log,
                stderr=log,
                cwd="/",
                env={**os.environ, "FIRSTHAND_HOME": str(home)},
                start_new_session=True,
            )


def drain(home: Path, lock: IO[bytes], ingest: Callable[[list[Path]], None]) -> None:
    """Works until nothing waits. If `ingest` fails, its transcripts wait for the next worker."""
    while _take(lock):
        # A hook that asks again meanwhile writes a new request, and not to these.
        claimed = [request.replace(request.with_suffix(".taken")) for request in _waiting(home)]
        ingest(sorted({Path(os.fsdecode(request.read_bytes())) for request in claimed}))
        for request in set(claimed):
            request.unlink()
        # A request that arrives after this look finds the lock free, and starts a worker.
        fcntl.flock(lock, fcntl.LOCK_UN)
        if not _waiting(home):
            return


def lock_file(home: Path) -> IO[bytes]:
    return (homes.folder(home, "ingest") / "worker.lock").open("a+b")


def _waiting(home: Path) -> list[Path]:
    return list(_folder(home).glob("[!.]*"))


def _folder(home: Path) -> Path:
    return homes.folder(home, "ingest", "backlog")


def _take(lock: IO[bytes]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
