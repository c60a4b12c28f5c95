"""Does in the gateway what systemd does elsewhere: keeps services up, and runs timed jobs."""

import math
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import structlog

from firsthand import config
from firsthand import home as homes
from firsthand.process import launch
from firsthand.process.background import repeating
from firsthand.process.watchdog import Watchdog
from firsthand_gateway.agents import entries

# Commands of the CLI, and the seconds between runs. The timers in deploy/systemd match.
JOBS = {"ingest": 15 * 60, "backup": 24 * 3600}
RESIDENT = (*homes.REMOTE, homes.PORT)
LOOK_SECONDS = 30.0


log = structlog.get_logger()


class Keeper:
    def __init__(self, home: Path, clock: Callable[[], float] = time.time) -> None:
        """The wall clock, because a monotonic one stands still while a laptop sleeps."""
        self._home = home
        self._clock = clock
        self._jobs: dict[str, subprocess.Popen[bytes]] = {}
        self._watchdogs = {service: Watchdog(home, service) for service in RESIDENT}

    @contextmanager
    def keeping(self) -> Iterator[None]:
        try:
            with repeating("keeper", self.look, LOOK_SECONDS, at_once=True):
                yield
        finally:
            # A job that lived on would start the gateway again.
            for process in self._jobs.values():
                process.terminate()

    def look(self) -> dict[str, subprocess.Popen[bytes]]:
        """Starts what is missing or due, and returns the jobs that it started."""
        if config.server(self._home).host:
            launch.start_tunnel(self._home)
        self._jobs = {job: each for job, each in self._jobs.items() if each.poll() is None}
        wanted = config.deployment(self._home)
        started = {job: self._start(job) for job in wanted.jobs if self._is_due(job)}
        self._jobs.update(started)
        for service in wanted.resident:
            self._revive(service)
        return started

    def _revive(self, service: str) -> None:
        if service not in RESIDENT:
            takes = f"{' and '.join(homes.REMOTE)}, and on a team {homes.PORT}"
            raise config.invalid(self._home, f"deployment.resident takes {takes}.")
        launch.ensure(self._home, service)
        self._watchdogs[service].suspect()

    def _is_due(self, job: str) -> bool:
        if job not in JOBS:
            raise config.invalid(self._home, f"deployment.jobs takes {' and '.join(JOBS)}.")
        output = self._output(job)
        waited = abs(self._clock() - output.stat().st_mtime) if output.exists() else math.inf
        return job not in self._jobs and waited >= JOBS[job]

    def _start(self, job: str) -> subprocess.Popen[bytes]:
        log.info("job started", job=job)
        with self._output(job).open("wb") as output:
            return subprocess.Popen(
                [entries.executable(), job],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={**os.environ, "FIRSTHAND_HOME": str(self._home)},
            )

    def _output(self, job: str) -> Path:
        return homes.folder(self._home, "logs") / f"{job}.last"
