"""Times recalls through the gateway, in a smaller store and a larger one, in turns.

Usage: python -m bench.gate_scale [--memories 10000 100000]

Each store holds the `web` set among filler. Embedding the filler would take hours, so its vectors
are random and are put in the cache beforehand; searching them costs what real ones would.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil

from bench import gate_sets
from firsthand import home as homes
from firsthand.process import launch
from firsthand_authority import server
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive import update
from firsthand_authority.model import ids
from firsthand_authority.model.records import GLOBAL
from firsthand_authority.storage import memories
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.write import remember
from firsthand_gate import settings
from firsthand_gate.models import download
from firsthand_gate.replica.vector_cache import Cache, digest
from tests.harness import eventually, installed

BATCH = 2_000
WORDS = 30
DIMENSIONS = 384
EVERY_NTH_QUERY = 5
MODES = ("simple", "balanced", "deep")
WRITES = 10


def fill(home, size):
    """Filler is made of the other sets' words, so that the queries' words have long postings."""
    others = (gate_sets.load(name).memories for name in ("devices", "data", "notes"))
    words = [word for each in others for memory in each for word in memory.text.split()]
    chance, noise = random.Random(0), np.random.default_rng(0)
    store, cache = Store(server.store_path(home)), Cache(homes.folder(home, "gate") / "cache.db")
    reader = Reader("default", "bench", "", "", (GLOBAL,), gate_sets.NOW.replace(year=2020))
    for start in range(0, size, BATCH):
        numbers = range(start, min(start + BATCH, size))
        texts = {
            ids.make(ids.MEMORY, str(n)): " ".join(chance.sample(words, WORDS)) for n in numbers
        }
        with store.writing() as tx:
            for statement, text in texts.items():
                fact = remember.Fact(text=text, valid_from=gate_sets.NOW.replace(year=2020))
                episode = remember.add_manual_episode(tx, reader, statement, fact, GLOBAL, "")
                remember.state(tx, fact, episode, statement)
            update.refresh(tx, texts)
            cache.mark_compared(*map(digest, memories.holding(tx, list(texts)).values()))
        vectors = noise.normal(0, DIMENSIONS**-0.5, (len(texts), DIMENSIONS)).astype(np.float32)
        made = dict(zip(map(digest, texts.values()), vectors, strict=True))
        cache.save(download.pinned(settings.EMBEDDER), made)
    store.close()


def start(installation, client):
    """Returns the seconds until the gate has its models and every vector."""
    began = time.perf_counter()
    installation.text("up")
    eventually(lambda: not client.status().services[homes.GATE].progress, seconds=600)
    return time.perf_counter() - began


def timed(action, *arguments, **options):
    began = time.perf_counter()
    action(*arguments, **options)
    return (time.perf_counter() - began) * 1000


def measure(clients, labelled):
    times = defaultdict(lambda: [[] for _ in clients])
    for trial in labelled.queries[::EVERY_NTH_QUERY]:
        for side, client in enumerate(clients):
            for mode in MODES:
                times[f"{mode}, ms"][side].append(timed(client.recall, trial.query, mode=mode))
    for number in range(WRITES):
        for side, client in enumerate(clients):
            client.remember(f"The hatch code for bay {number} is kept in the red folder.")
            took = timed(client.recall, f"hatch code for bay {number}", mode="simple")
            times["simple after a write, ms"][side].append(took)
    return {name: list(map(statistics.median, sides)) for name, sides in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--memories", type=int, nargs="+", default=[10_000])
    sizes, labelled = parser.parse_args().memories, gate_sets.load("web")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        installations = [stack.enter_context(installed(Path(folder, str(n)))) for n in sizes]
        clients = [stack.enter_context(each.client()) for each in installations]
        starts = []
        for size, installation, client in zip(sizes, installations, clients, strict=True):
            fill(installation.home, size)
            starts.append(start(installation, client))
            for memory in labelled.memories:
                client.remember(memory.text, kind=memory.kind)
            start(installation, client)
        rows = measure(clients, labelled) | {"start from the cache, s": starts}
        gates = [
            psutil.Process(launch.running(each.home, homes.GATE).pid) for each in installations
        ]
        rows["gate's memory, MB"] = [gate.memory_info().rss / 1e6 for gate in gates]
    print(f"{'median':28}{''.join(f'{size:>10,}' for size in sizes)}{'ratio':>8}")
    for name, values in rows.items():
        cells = "".join(f"{value:10.0f}" for value in values)
        print(f"{name:28}{cells}{values[-1] / values[0]:8.2f}")


if __name__ == "__main__":
    main()
