"""Keeps ssh forwarding the memory host's two sockets to where local ones would be."""

import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil
import structlog

from firsthand import config
from firsthand import home as homes
from firsthand.errors import FirsthandError, Refused, Unavailable
from firsthand.process import launch, logs, systemd
from firsthand.process.background import Backoff
from firsthand_gateway.deploy import ssh

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 10.0
# A connection that lasted this long was a good one, and the next is tried at once.
STEADY_SECONDS = 10.0

log = structlog.get_logger()


def last_failure(home: Path) -> str:
    try:
        return _record(home, "failure").read_text()
    except FileNotFoundError:
        return ""


def keep_open(home: Path) -> NoReturn:
    backoff = Backoff(FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)
    while True:
        started = time.monotonic()
        failure = _forward(home)
        if failure != last_failure(home):
            log.warning("tunnel down", cause=failure)
            with suppress(OSError):
                _record(home, "failure").write_text(failure)
        if time.monotonic() - started > STEADY_SECONDS:
            backoff.reset()
        time.sleep(backoff.pause())


def _forward(home: Path) -> str:
    """Returns why it ended."""
    server = config.server(home)
    if not server.host:
        raise Refused("No memory host is set.", "Run `firsthand setup laptop --memory-host HOST`.")
    try:
        there = Path(server.sockets or ssh.find_sockets(server))
        command = ssh.forwarding(server, homes.socket_folder(home), there)
        _end_orphan(home, command)
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    except (Unavailable, OSError) as error:
        return str(error)
    last = b""
    try:
        with suppress(OSError):
            _record(home, "ssh").write_text(str(child.pid))
        # ssh complains of each refused connection, for as long as it runs.
        for line in child.stderr or ():
            last = line
    finally:
        child.kill()
        child.wait()
    return ssh.last_words(last.decode(errors="replace"))


def _end_orphan(home: Path, command: list[str]) -> None:
    """A tunnel that was killed leaves its ssh behind."""
    with suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int(_record(home, "ssh").read_text()))
        if process.cmdline()[-4:] == command[-4:]:
            process.kill()


def _record(home: Path, name: str) -> Path:
    return homes.folder(home, "run") / f"{homes.TUNNEL}.{name}"


def main() -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
    home = homes.current()
    try:
        with launch.claim(home, homes.TUNNEL):
            logs.configure(home, homes.TUNNEL, to_stderr=launch.is_watched())
            # Ready means trying: a laptop that boots offline has not failed.
            systemd.Notifier().send("READY=1")
            keep_open(home)
    except FirsthandError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
