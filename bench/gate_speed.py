"""Times the gate beside an earlier release's, in turns: taking in, recalling, and a rush of agents.

Usage: python -m bench.gate_speed RELEASE [--set FOLDER]

RELEASE is a checkout of the earlier release. It runs with this environment's packages.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil

from bench import gate_sets
from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand.messages.memory import MemoryService, RememberRequest
from firsthand.messages.recall import RecallRequest, RecallService
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from tests.harness import installed

MEMORIES = 40
QUERIES = 32
AGENTS = 32
IDLE_SECONDS = 2


class Side:
    def __init__(self, installation):
        installation.text("up")
        self.failures = []
        self.gateway = Peer(installation.home, homes.GATEWAY, start=False)
        self.gate = psutil.Process(launch.running(installation.home, homes.GATE).pid)
        self.others = [
            psutil.Process(launch.running(installation.home, name).pid)
            for name in (homes.GATEWAY, homes.AUTHORITY)
        ]

    def cpu(self):
        return sum(self.gate.cpu_times()[:2])

    def all_cpu(self):
        return self.cpu() + sum(sum(each.cpu_times()[:2]) for each in self.others)

    def take_in(self, memories):
        """The gate's CPU seconds for each, until it has nothing left to do."""
        before = last = self.cpu()
        for each in memories:
            self.gateway.call(
                MemoryService.remember, RememberRequest(text=each.text, kind=each.kind)
            )
        while time.sleep(IDLE_SECONDS) or self.cpu() - last > 0.05:
            last = self.cpu()
        return (self.cpu() - before) / len(memories)

    def recall(self, query):
        began = time.perf_counter()
        try:
            self.gateway.call(RecallService.recall, RecallRequest(query=query))
        except FirsthandError as error:
            self.failures.append(error.reason)
        return (time.perf_counter() - began) * 1000


def measure(sides, labelled):
    rows = defaultdict(list)
    queries = [each.query for each in labelled.queries]
    queries = queries[:: max(len(queries) // QUERIES, 1)][:QUERIES]
    for side in sides:
        rows["CPU to take in a memory, ms"].append(
            side.take_in(labelled.memories[:MEMORIES]) * 1000
        )
    before = [side.cpu() for side in sides]
    times = zip(*([side.recall(query) for side in sides] for query in queries), strict=True)
    for side, took, cpu in zip(sides, times, before, strict=True):
        rows["a recall, median ms"].append(statistics.median(took))
        rows["a recall, mean CPU ms"].append((side.cpu() - cpu) / len(queries) * 1000)
        rows["resident memory, MB"].append(side.gate.memory_info().rss / 1e6)
    for side in sides:
        cpu = side.all_cpu()
        with ThreadPoolExecutor(AGENTS) as agents:
            took = list(agents.map(side.recall, queries * 2))
        rows["CPU ms for each, in all services"].append((side.all_cpu() - cpu) / len(took) * 1000)
        rows[f"{AGENTS} agents, 95th percentile ms"].append(statistics.quantiles(took, n=20)[-1])
        rows["resident memory after that, MB"].append(side.gate.memory_info().rss / 1e6)
        rows["recalls that failed"].append(len(side.failures))
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("release", type=Path)
    parser.add_argument("--set", default="commits")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        then, now = (stack.enter_context(installed(Path(folder, name))) for name in ("then", "now"))
        services = given.release.resolve().glob("services/*")
        then.environment["PYTHONPATH"] = os.pathsep.join(map(str, services))
        rows = measure([Side(then), Side(now)], gate_sets.load(given.set))
    print(f"{'':36}{'release':>10}{'now':>10}{'ratio':>8}   (load {os.getloadavg()[0]:.1f})")
    for name, (old, new) in rows.items():
        print(f"{name:36}{old:10.0f}{new:10.0f}{new / (old or 1):8.2f}")


if __name__ == "__main__":
    main()
