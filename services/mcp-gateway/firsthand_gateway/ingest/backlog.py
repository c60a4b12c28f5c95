"""Transcripts that hooks have asked to have ingested, and the one worker that does it.

Hooks import this, so it loads nothing but the standard library.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from firsthand import home as homes
from firsthand.files import write_atomically

WORKER = "firsthand_gateway.ingest.worker"
# How long a transcript that was read is watched for lines that its host wrote late.
WATCHED_SECONDS = 7 * 24 * 3600


def add(home: Path, transcript: str, project: str = "") -> None:
    if not transcript:
        return
    path = os.fsencode(Path(transcript).expanduser().absolute())
    request = path + b"\0" + os.fsencode(project)
    write_atomically(_folder(home) / hashlib.sha256(path).hexdigest()[:32], request)


def add_grown(home: Path) -> None:
    """Asks again for each transcript that has changed since it was read."""
    for request in _watched(home).iterdir():
        # Another process may be doing the same, and the transcript may be gone or yet to come.
        with suppress(OSError, ValueError):
            read_at = request.stat().st_mtime
            if read_at < time.time() - WATCHED_SECONDS:
                request.unlink()
            elif _asked(request)[0].stat().st_mtime >= read_at:
                request.replace(_folder(home) / request.name)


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


def drain(home: Path, lock: IO[bytes], ingest: Callable[[dict[Path, str]], None]) -> None:
    """Works until nothing waits. If `ingest` fails, its transcripts wait for the next worker.

    It is given each transcript with its project.
    """
    while _waiting(home) and _take(lock):
        # A hook that asks again meanwhile writes a new request, and not to these.
        claimed = [request.replace(request.with_suffix(".taken")) for request in _waiting(home)]
        for request in claimed:
            request.touch()
        ingest(dict(sorted(map(_asked, claimed))))
        for request in set(claimed):
            request.replace(_watched(home) / request.stem)
        # A request that arrives after this look finds the lock free, and starts a worker.
        fcntl.flock(lock, fcntl.LOCK_UN)
    fcntl.flock(lock, fcntl.LOCK_UN)


def lock_file(home: Path) -> IO[bytes]:
    return (homes.folder(home, "ingest") / "worker.lock").open("a+b")


def _asked(request: Path) -> tuple[Path, str]:
    transcript, _, project = os.fsdecode(request.read_bytes()).partition("\0")
    return Path(transcript), project


def _watched(home: Path) -> Path:
    return homes.folder(home, "ingest", "watched")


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
