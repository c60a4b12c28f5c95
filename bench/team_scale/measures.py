"""What is measured of each store. The stores take turns, so that the machine's load hits all."""

import statistics
import time
from collections import Counter, defaultdict
from contextlib import closing
from operator import methodcaller

import numpy as np
import psutil
from pgvector import HalfVector

from bench import gate_sets
from bench.gate_scale import timed
from bench.team_scale import stores
from bench.team_scale.filler import SOURCES
from firsthand import home as homes
from firsthand import postgresql
from firsthand.messages.lifecycle import DescribeRequest, LifecycleService, ServiceState
from firsthand.messages.store import PurgeRequest
from firsthand.messages.team import TeamService
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand_authority.model.records import GLOBAL
from firsthand_gate.replica.postgres import hnsw, keys
from firsthand_gate.replica.postgres.database import Database

TOP = 10
QUERIES, WRITES = 40, 40
MODES = ("simple", "balanced")
MEMBER = f"user:{stores.READER}"


def start(installation):
    """Starts the gate afresh beside a running authority, and waits until it has every vector."""
    home = installation.home
    launch.stop(home, homes.GATE)
    launch.ensure(home, homes.AUTHORITY)
    before, began = _cpu(_process(home, homes.AUTHORITY)), time.perf_counter()
    with closing(Peer(home, homes.GATE)) as peer:
        while True:
            status = peer.call(LifecycleService.describe, DescribeRequest(), 60)
            assert status.state is not ServiceState.DEGRADED, status.detail
            if status.state is ServiceState.READY and not status.progress:
                break
            time.sleep(0.25)
    gate = _process(home, homes.GATE)
    return {
        "start, s": time.perf_counter() - began,
        "start, the gate's CPU s": _cpu(gate),
        "start, the authority's CPU s": _cpu(_process(home, homes.AUTHORITY)) - before,
        "the gate's memory, MB": memory(installation),
    }


def memory(installation):
    return _process(installation.home, homes.GATE).memory_info().rss / 1e6


def times(installations, clients, urls):
    """Through the gateway, for a reader who is in a repository.

    A time is a median. The CPU time is a mean, and includes the upkeep that a write causes.
    """
    queries = [trial.query for trial in gate_sets.load(stores.ASKED).queries]
    step, run = len(queries) // QUERIES, time.time_ns()
    # Each mode has its own queries, so that neither finds pages that the other has read.
    calls = {
        f"recall, {mode}": [methodcaller("recall", each, mode=mode) for each in queries[at::step]]
        for at, mode in enumerate(MODES)
    }
    calls["remember"] = [
        methodcaller("remember", f"Batch {run} of bay {number} is kept in the red folder.")
        for number in range(WRITES)
    ]
    for client in clients:
        client.recall(queries[-1])
    rows = defaultdict(list)
    for name, made in calls.items():
        taken = [[] for _ in clients]
        before = list(map(_spent, installations, urls))
        for call in made:
            for side, client in zip(taken, clients, strict=True):
                side.append(timed(call, client))
        rows[f"{name}, ms"] = list(map(statistics.median, taken))
        for first, last in zip(before, map(_spent, installations, urls), strict=True):
            used = Counter()
            for (part, pid), seconds in last.items():
                used[part] += (seconds - first.get((part, pid), 0)) * 1000 / len(made)
            for part, milliseconds in {"all": used.total(), **used}.items():
                rows[f"{name}, CPU ms: {part}"].append(milliseconds)
    return rows


def purge(installation, client):
    """A member purges one private memory, and then asks for it."""
    secret = client.remember(f"The locker opens with {time.time_ns()}.", scope="user").id
    client.recall("What opens the locker?")
    began = time.perf_counter()
    with closing(Peer(installation.home, homes.AUTHORITY)) as peer:
        assert peer.call(TeamService.purge_own, PurgeRequest(id=secret)).memories == 1
    purged = time.perf_counter()
    answer = client.recall("What opens the locker?")
    assert secret not in repr(answer)
    assert "partial" not in " ".join(answer.reasons)
    return {
        "a member's purge, s": purged - began,
        "the next recall, s": time.perf_counter() - purged,
    }


def _spent(installation, url):
    """The CPU time so far of each process that serves a store."""
    with postgresql.connect(url, "bench") as connection:
        serving = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
        found = connection.execute(f"{serving} AND application_name LIKE 'firsthand%'")
        processes = [("database", psutil.Process(pid)) for (pid,) in found]
    processes += [(each, _process(installation.home, each)) for each in homes.REMOTE]
    return {(part, process.pid): _cpu(process) for part, process in processes}


def exactness(url, models):
    """The share of the exact top ten that the gate's search finds, for real queries."""
    queries = [
        trial.query for name in (stores.ASKED, *SOURCES) for trial in gate_sets.load(name).queries
    ]
    # The index's settings were chosen on the queries at the offsets 0 and 1.
    vectors = models.embedder.embed(queries[2 :: len(queries) // 100][:100], as_query=True)
    shelves = [keys.shelf(each, episodes=False) for each in (GLOBAL, MEMBER)]
    here = stores.repository(1)
    with closing(Database(url, hnsw.SESSION)) as database:
        sizes = dict(database.rows("SELECT shelf, passages FROM shelves"))
        rows = database.rows(
            """SELECT passage, shelf, places && $2::int8[], vector FROM vectors
            WHERE shelf = ANY($1::int8[])""",
            shelves,
            [place for shelf in shelves for place in keys.places(shelf, ("", here))],
        )
        numbers, on_shelf, is_here, halves = zip(*rows, strict=True)
        matrix = np.array(list(map(HalfVector.to_numpy, halves)), np.float32)
        cosines, numbers = np.array(vectors) @ matrix.T, np.array(numbers)
        cases = {
            "exact top ten found": (shelves, "", np.ones(len(rows), bool)),
            "the same, in one repository": (shelves, here, np.array(is_here)),
            "the same, in one member's scope": (shelves[1:], "", np.array(on_shelf) == shelves[1]),
        }
        shares = {}
        for name, (searched, repository, allowed) in cases.items():
            among, hits = {shelf: sizes[shelf] for shelf in searched}, 0
            for vector, scores in zip(vectors, cosines, strict=True):
                exact = numbers[allowed][np.argsort(-scores[allowed])[:TOP]]
                found = hnsw.nearest(database, vector, TOP, among, repository)
                hits += np.isin(exact, found).mean()
            shares[name] = hits / len(vectors)
        for schema in ("firsthand", "firsthand_gate"):
            query = """SELECT sum(pg_total_relation_size(oid))::float8 FROM pg_class
                WHERE relnamespace = $1::text::regnamespace AND relkind = 'r'"""
            shares[f"schema {schema}, MB"] = database.rows(query, schema)[0][0] / 1e6
    return shares


def _process(home, service):
    return psutil.Process(launch.running(home, service).pid)


def _cpu(process):
    return sum(process.cpu_times()[:2])
