"""Exceeds each stated limit, under a cap on time and memory."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil

from bench.faults import load
from bench.faults.excesses import EXCESSES
from bench.faults.rows import judged
from bench.faults.site import resident_megabytes
from firsthand import FirsthandError
from firsthand.home import SERVICES

# The longest limit on time that is tried is Cypher's 10 s, and the largest on memory its 1 GB.
CAP_SECONDS = 20
CAP_MEGABYTES = 1500
WATCH_SECONDS = 0.1


def exceeded(site):
    for group, excesses in EXCESSES.items():
        with _memory_watched(site) as growth:
            calls = [_attempt(site, *excess) for excess in excesses]
        grew = f"memory grew by {max(growth):,} MB"
        yield judged(site, f"limits of {group}", calls, (), grew, if_none="each is named")


def _attempt(site, name, expected, exceed):
    """A limit holds when the error or the answer names it, and does so in time."""
    pool, started = ThreadPoolExecutor(1), time.monotonic()
    try:
        said = str(pool.submit(exceed, site).result(CAP_SECONDS))
    except (FirsthandError, TimeoutError) as error:
        said = str(error)
    finally:
        pool.shutdown(wait=False)
    seconds = time.monotonic() - started
    failure = "" if expected in said else f"no {expected!r} in {said[:200]!r}"
    return load.Call(name, seconds, seconds >= CAP_SECONDS, failure)


@contextmanager
def _memory_watched(site):
    """Yields readings of how far the services and the commands have grown, in megabytes.

    Past the cap the largest process is killed, which fails the call that it was answering.
    A limit on address space would not do: Kuzu reserves terabytes that it never touches.
    """

    def everything():
        services = (process for name in SERVICES for process in site.processes(name))
        return {*services, *psutil.Process().children(recursive=True)}

    baseline, growth, stop = resident_megabytes(everything()), [0], threading.Event()

    def watch():
        while not stop.wait(WATCH_SECONDS):
            processes = everything()
            growth.append(resident_megabytes(processes) - baseline)
            if growth[-1] > CAP_MEGABYTES:
                with suppress(psutil.NoSuchProcess):
                    max(processes, key=lambda each: resident_megabytes([each])).kill()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield growth
    finally:
        stop.set()
        watcher.join()
