"""Spawned processes for heavy work. They last for one job, and never outlive the indexer."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from firsthand.errors import Unavailable

Item = TypeVar("Item")
Result = TypeVar("Result")

# Parsing makes millions of tuples and few cycles; the default of 700 collects mostly in vain.
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


class WorkerDied(Unavailable):
    """A worker was killed, as by a lack of memory, or crashed."""


class Workers:
    """One work tree's workers. Closing it ends those that are running."""

    def __init__(self, count: int) -> None:
        self.count = count
        # gRPC does not survive a fork.
        self._context = multiprocessing.get_context("spawn")
        # Nothing is ever sent: a worker ends when the writing end closes, as it does on any exit.
        self._lifeline, self._holder = self._context.Pipe(duplex=False)

    @contextmanager
    def pool(self, count: int) -> Iterator[ProcessPoolExecutor]:
        pool = ProcessPoolExecutor(count, self._context, _prepare, (self._lifeline,))
        try:
            yield pool
        except BrokenProcessPool as error:
            raise WorkerDied("A worker process died.", "Check that memory is free.") from error
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        with self.pool(1) as pool:
            return pool.submit(function, *arguments).result()

    @property
    def closed(self) -> bool:
        return self._holder.closed

    def close(self) -> None:
        self._holder.close()


def batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


@contextmanager
def long_lived() -> Iterator[None]:
    """Keeps what is made here from the cycle collector, whose passes would stall every reader."""
    gc.collect()  # Freezing takes all that there is, so garbage would be kept with it.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def collect_long_lived() -> None:
    """One pass over everything, for when a work tree's objects have become garbage."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def _prepare(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    threading.Thread(target=_exit_after, args=(lifeline,), daemon=True).start()


def _exit_after(lifeline: Connection) -> None:
    wait([lifeline])
    os._exit(1)
