"""Runs one language's indexer for one work tree, whenever its files have changed and gone quiet."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

# An indexer can take gigabytes, so one runs at a time, whatever the repository.
_ONE_AT_A_TIME = threading.Lock()
_NICENESS = 10
_LOG_TAIL_BYTES = 4000
_LONGEST_COMPLAINT = 200


@dataclass(frozen=True)
class Order:
    stamp: str  # Differs whenever the command or a file does.
    command: Sequence[str]
    digests: Mapping[str, str]
    timeout_seconds: float


@dataclass(frozen=True)
class Outcome:
    order: Order
    failure: str = ""


class Background:
    def __init__(self, root: Path, folder: Path, finished: Callable[[], None]) -> None:
        self.output = folder / "output.scip"
        self.log = folder / "log.txt"
        self._root = root
        self._finished = finished
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        self._wanted: Order | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._is_running = False
        self._is_closed = False
        self._outcome: Outcome | None = None

    def order(self, order: Order | None, delay: float = 0) -> None:
        """Run after a delay, in place of an order that has not begun. None only withdraws that."""
        with self._lock:
            is_same = order and self._wanted and order.stamp == self._wanted.stamp
            if is_same or self._is_closed or self._is_running or self._outcome:
                return  # The end of a run brings a refresh, which orders again.
            if self._timer:
                self._timer.cancel()
            self._wanted = order
            if order:
                self._timer = threading.Timer(delay, self._run, [order])
                self._timer.daemon = True
                self._timer.start()

    def take(self) -> Outcome | None:
        """The outcome of a run that has ended, once."""
        with self._lock:
            outcome, self._outcome = self._outcome, None
            return outcome

    def close(self) -> None:
        with self._lock:
            self._wanted, self._is_closed = None, True
            if self._timer:
                self._timer.cancel()
            self._kill()

    def _run(self, order: Order) -> None:
        with _ONE_AT_A_TIME:
            try:
                failure = self._wait(process, order) if (process := self._start(order)) else ""
            except OSError as error:
                failure = f"could not be started ({error.strerror})"
            # Before the next run can begin, or this would forget that one's process.
            with self._lock:
                self._is_running, self._process = False, None
                if self._wanted is not order:
                    return
                self._wanted, self._outcome = None, Outcome(order, failure)
        self._finished()

    def _start(self, order: Order) -> subprocess.Popen[bytes] | None:
        with self._lock:
            if self._wanted is not order:
                return None
            self.output.unlink(missing_ok=True)
            with self.log.open("wb") as log:
                self._process = subprocess.Popen(
                    order.command,
                    cwd=self._root,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            self._is_running = True
            with suppress(psutil.Error):
                psutil.Process(self._process.pid).nice(_NICENESS)
            return self._process

    def _wait(self, process: subprocess.Popen[bytes], order: Order) -> str:
        try:
            status = process.wait(order.timeout_seconds)
        except subprocess.TimeoutExpired:
            self._kill()
            process.wait()
            return f"was stopped after scip.timeout_seconds ({order.timeout_seconds:g})"
        if status:
            return f"failed with status {status}{self._complaint()}"
        return "" if self.output.exists() else "wrote no index"

    def _kill(self) -> None:
        if self._process and self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _complaint(self) -> str:
        """The line of its output that most likely says why."""
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - _LOG_TAIL_BYTES))
            lines = [line.strip() for line in log.read().decode(errors="replace").splitlines()]
        errors = [line for line in lines if "error" in line.lower()] or list(filter(None, lines))
        return f" ({errors[-1][:_LONGEST_COMPLAINT]})" if errors else ""
