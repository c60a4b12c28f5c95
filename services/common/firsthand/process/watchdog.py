"""Notices a service that lives and does not answer, so that it can be replaced."""

import os
import signal
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import grpc

from firsthand import home as homes
from firsthand.process import launch
from firsthand.rpc.channels import channel_to

HEALTH_CHECK = "/grpc.health.v1.Health/Check"
# Two minutes of silence, as WatchdogSec in deploy/systemd. They are counted in checks, so that a
# pause of the whole machine is one missed check and ends nothing.
CHECK_SECONDS = 10.0
MISSED_CHECKS = 12


def answers(address: Path) -> bool:
    with channel_to(address) as channel:
        check: Any = channel.unary_unary(HEALTH_CHECK)
        try:
            check(b"", timeout=CHECK_SECONDS, wait_for_ready=True)
        except grpc.RpcError:
            return False
    return True


class Watchdog:
    """Kills a local service that stays silent. systemd or the next call then starts another."""

    def __init__(self, home: Path, service: str) -> None:
        self._home = home
        self._service = service
        self._watching = threading.Lock()

    def suspect(self) -> None:
        """Returns at once. The watch ends with the service's first answer."""
        if self._watching.acquire(blocking=False):
            threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def _watch(self) -> None:
        try:
            with suppress(OSError):
                self._kill_if_silent()
        finally:
            self._watching.release()

    def _kill_if_silent(self) -> None:
        if (process := launch.running(self._home, self._service)) is None:
            return
        address = homes.socket_path(self._home, self._service)
        for _ in range(MISSED_CHECKS):
            if answers(address) or launch.running(self._home, self._service) != process:
                return
        os.kill(process.pid, signal.SIGKILL)
