"""Starts, finds and stops service processes.

A running service holds a lock on its pid file, so a crash can never leave a false record.
"""

import fcntl
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TextIO

from firsthand import config
from firsthand import home as homes
from firsthand.errors import Refused, Unavailable
from firsthand.process import systemd
from firsthand.version import __version__, is_older

START_SECONDS = 30.0
STOP_SECONDS = 10.0
CLAIM_SECONDS = 1.0
TUNNEL_SECONDS = 4.0
POLL_SECONDS = 0.02
ON_DEMAND = "FIRSTHAND_ON_DEMAND"


@dataclass(frozen=True)
class Process:
    pid: int
    version: str


def is_remote(home: Path, service: str) -> bool:
    return service in homes.REMOTE and bool(config.memory_host(home))


def is_watched() -> bool:
    """Whether a person or a journal reads this process's standard error."""
    return ON_DEMAND not in os.environ


def command(service: str) -> list[str]:
    # -P keeps a module in the working directory from shadowing one of ours.
    return [sys.executable, "-P", "-m", homes.MODULES[service]]


@contextmanager
def claim(home: Path, service: str) -> Iterator[None]:
    """Makes this process the service's only instance."""
    with _open(home, f"{service}.pid") as record:
        # `running` takes the lock for an instant, so one failed try proves nothing.
        if not _wait(lambda: _lock(record, fcntl.LOCK_EX), CLAIM_SECONDS):
            raise Refused(
                f"{service} is already running.",
                "Stop it first with `firsthand down`.",
                reason="ALREADY_RUNNING",
            )
        # Over the old record: on a full disk, a block that is given up may not be had again.
        json.dump(asdict(Process(os.getpid(), __version__)), record)
        record.truncate()
        yield


def running(home: Path, service: str) -> Process | None:
    with _open(home, f"{service}.pid") as record:
        for _ in range(int(CLAIM_SECONDS / POLL_SECONDS)):
            if _lock(record, fcntl.LOCK_SH):
                break
            record.seek(0)
            # The holder writes its record just after it takes the lock.
            with suppress(ValueError):
                found = json.load(record)
                return Process(found["pid"], found["version"])
            time.sleep(POLL_SECONDS)
    return None


def listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(str(path)) == 0


def ensure(home: Path, service: str, timeout: float = START_SECONDS) -> None:
    """Returns once a service of this release or a later one listens, starting it if need be."""
    address = homes.socket_path(home, service)
    if is_remote(home, service):
        # A tunnel that runs and does not listen is offline, and nobody should wait for it.
        if config.server(home).host and not listening(address) and start_tunnel(home):
            _wait(lambda: listening(address), min(timeout, TUNNEL_SECONDS))
        return
    if listening(address) and not _outdated(home, service):
        return
    deadline = time.monotonic() + timeout
    with _open(home, f"{service}.start") as turn:
        if not _wait(lambda: _lock(turn, fcntl.LOCK_EX), timeout):
            raise _slow(service)
        if _outdated(home, service):
            stop(home, service)
        alive = None
        while not listening(address):
            if time.monotonic() > deadline:
                raise _slow(service)
            if not (alive and alive()) and not running(home, service):
                if alive:
                    raise _failed(home, service)
                alive = _start(home, service)
            time.sleep(POLL_SECONDS)


def start_tunnel(home: Path) -> bool:
    """Returns whether it had to be started."""
    with _open(home, f"{homes.TUNNEL}.start") as turn:
        if not _lock(turn, fcntl.LOCK_EX):
            return True
        if _outdated(home, homes.TUNNEL):
            stop(home, homes.TUNNEL)
        if running(home, homes.TUNNEL):
            return False
        alive = _start(home, homes.TUNNEL)
        _wait(lambda: bool(running(home, homes.TUNNEL)) or not alive(), TUNNEL_SECONDS)
        return True


def stop(home: Path, service: str) -> bool:
    """Stops a service, by force if it will not. Returns whether it was running."""
    # One that was just spawned has no pid file yet, and would come up after we had looked.
    with _open(home, f"{service}.spawned") as spawned:
        _wait(lambda: bool(running(home, service)) or _lock(spawned, fcntl.LOCK_EX), START_SECONDS)
    process = running(home, service)
    if process is None:
        return False
    # SIGCONT lets a frozen process act on the SIGTERM.
    for signals in ((signal.SIGTERM, signal.SIGCONT), (signal.SIGKILL,)):
        with suppress(ProcessLookupError):
            for number in signals:
                os.kill(process.pid, number)
        if _wait(lambda: running(home, service) != process, STOP_SECONDS):
            break
    return True


def _open(home: Path, name: str) -> TextIO:
    path = homes.folder(home, "run") / name
    return os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+")


def _lock(file: TextIO, mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _wait(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def _outdated(home: Path, service: str) -> bool:
    process = running(home, service)
    return process is not None and is_older(process.version, __version__)


def _stderr_path(home: Path, service: str) -> Path:
    return homes.folder(home, "logs") / f"{service}.stderr"


def _start(home: Path, service: str) -> Callable[[], bool]:
    """Returns a way to ask whether the new process is still there."""
    unit = systemd.unit(service)
    # Behind systemd's back, the process would escape the unit's limits and block its restarts.
    if service in config.deployment(home).units and systemd.control("start", unit):
        return lambda: False
    with (
        _stderr_path(home, service).open("wb") as stderr,
        _open(home, f"{service}.spawned") as spawned,
    ):
        # The child inherits this lock, and so holds it from its first instant.
        _lock(spawned, fcntl.LOCK_SH)
        child = subprocess.Popen(
            command(service),
            stdin=subprocess.DEVNULL,
            stdout=stderr,
            stderr=stderr,
            cwd="/",
            env={**os.environ, "FIRSTHAND_HOME": str(home), ON_DEMAND: "1"},
            start_new_session=True,
            pass_fds=(spawned.fileno(),),
        )
    threading.Thread(target=child.wait, name=f"reap {service}", daemon=True).start()
    return lambda: child.returncode is None


def _slow(service: str) -> Unavailable:
    return Unavailable(
        f"{service} is still starting.", "Try again in a moment.", reason="SERVICE_STARTING"
    )


def _failed(home: Path, service: str) -> Unavailable:
    lines = _stderr_path(home, service).read_text(errors="replace").strip().splitlines()
    return Unavailable(
        f"{service} could not start: {lines[-1] if lines else 'it exited without a word.'}",
        f"(`firsthand serve {service}` runs it in the foreground.)",
        reason="SERVICE_DOWN",
    )
