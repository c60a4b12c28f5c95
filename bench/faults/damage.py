"""Damaged files, and a full disk."""

import errno
import random
import threading
import time
from contextlib import contextmanager

from bench.faults import load
from bench.faults.rows import judged
from firsthand import home as homes
from firsthand.process import launch

BLOCK = 4096
LOAD_SECONDS = 6
REFILL_SECONDS = 0.005


def scramble(folder, pattern="*"):
    """Overwrites every second block of each file. Headers stay, so that the files still open."""
    chance = random.Random(0)
    found = folder.rglob(pattern)
    files = [path for path in found if path.is_file() and path.stat().st_size > BLOCK]
    assert files, f"{folder} has nothing to damage"
    for path in files:
        size = path.stat().st_size
        with path.open("r+b") as file:
            for start in range(BLOCK, size, 2 * BLOCK):
                file.seek(start)
                file.write(chance.randbytes(min(BLOCK, size - start)))


def under_load(site):
    with load.specialists(site) as calls:
        once = load.each_once(site)
        time.sleep(LOAD_SECONDS)
    return calls + once


def corrupt_graph(site):
    graphs = homes.graphs_folder(site.home)
    scramble(graphs)
    yield judged(site, "graph corrupt while it serves", under_load(site), ("code", "cypher"))
    launch.stop(site.home, homes.INDEXER)
    scramble(graphs)
    yield judged(site, "graph corrupt at a start", under_load(site), ("code", "cypher"))


def corrupt_cache(site):
    calls = under_load(site)
    launch.stop(site.home, homes.GATE)
    scramble(site.home / "gate")
    yield judged(site, "gate's cache corrupt", calls + under_load(site), ("recall",))


def corrupt_store(site):
    calls = under_load(site)
    site.client.backup()
    calls += under_load(site)
    site.installation.stop()
    scramble(homes.memory_folder(site.home), "*.sqlite3*")
    calls += under_load(site)
    site.client.restore()
    own = ("remember", "episodes", "recall")
    yield judged(site, "store corrupt some writes after a backup, then restored", calls, own)


@contextmanager
def kept_full(folder):
    """As a runaway writer does, it also takes whatever the services free."""
    ballast, stop = folder / "ballast", threading.Event()

    def refill(file):
        while not stop.wait(REFILL_SECONDS):
            _fill(file)

    with ballast.open("wb", buffering=0) as file:
        _fill(file)
        writer = threading.Thread(target=refill, args=[file])
        writer.start()
        try:
            yield
        finally:
            stop.set()
            writer.join()
    ballast.unlink()


def _fill(file):
    try:
        while True:
            file.write(bytes(BLOCK))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise


def full_disk(site):
    """The home must be on a small file system of its own."""
    own = ("remember", "rooms")
    with kept_full(site.home):
        calls = under_load(site)
    yield judged(site, "disk full", calls, own)
    site.installation.stop()
    with kept_full(site.home):
        calls = under_load(site)
    yield judged(site, "disk full at a start", calls, own)
