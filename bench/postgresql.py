"""Times one store on SQLite and on PostgreSQL, in turns, and its move from one to the other.

Usage: python -m bench.postgresql [--memories 6000]

The store is `bench.memory_scale`'s. The authority runs in this process, so gRPC is left out. The
server is started here, on a Unix socket, with fsync on. Each call's figure is a median.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from bench.memory_scale import SERVICES, fill, sentence
from firsthand_authority.extraction import queue
from tests import postgresql_server
from tests.authority.fixture import Authority, span

ROUNDS = 9


def calls(authority, turn):
    chance, service = random.Random(turn + 1), f"service {turn % SERVICES}"
    rare, store = f"word{20_000 + turn}", authority.store
    stored = authority.remember(sentence(chance)).id
    cursor = authority.changes(limit=1).cursor
    return {
        "remember": lambda: authority.remember(sentence(chance)),
        "remember, closing a fact": lambda: authority.relate(service, "deployed_on", f"new {turn}"),
        "correct": lambda: authority.correct("invalidate", stored),
        "add an episode": lambda: authority.add_episodes([span(f"k{turn}", sentence(chance))]),
        "related, for extraction": lambda: queue.related(store, queue.next_pending(store)),
        "a reader's view": authority.view,
        "open a memory": lambda: authority.get_memory(stored),
        "open an entity": lambda: authority.get_entity(service),
        "search episodes": lambda: authority.episodes(query=f"word1 {rare}"),
        "search memories": lambda: authority.list_memories(query=rare),
        "list memories": authority.list_memories,
        "browse": authority.browse,
        "review queue": authority.review_queue,
        "a page of the feed": lambda: authority.changes(cursor),
    }


def jobs(authority):
    return {
        "backup": authority.backup,
        "restore": authority.restore,
        "purge of a memory": lambda: authority.purge(id=authority.remember("A leak.").id),
        "purge of a text": lambda: authority.purge(containing="word20001 "),
    }


def timed(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def row(name, seconds):
    file, database = (statistics.median(each) * 1000 for each in seconds)
    print(f"{name:28}{file:10,.1f}{database:12,.1f}{database / file:8.2f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--memories", type=int, default=6_000)
    size = parser.parse_args().memories
    with (
        tempfile.TemporaryDirectory() as folder,
        postgresql_server.running(fsync="on", full_page_writes="on") as server,
        server.database() as url,
    ):
        fill(Path(folder, "file"), size)
        shutil.copytree(Path(folder, "file"), Path(folder, "database"))
        with (
            closing(Authority(Path(folder, "file"))) as file,
            closing(Authority(Path(folder, "database"), database=url)) as database,
        ):
            print(f"Moving {size:,} memories took {timed(database.view):.1f} s.")
            print(f"MB: {file.store.size() / 1e6:,.0f} and {database.store.size() / 1e6:,.0f}.")
            print(f"{'ms':28}{'SQLite':>10}{'PostgreSQL':>12}{'ratio':>8}")
            times = defaultdict(lambda: ([], []))
            for turn in range(ROUNDS):
                for side, authority in enumerate((file, database)):
                    for name, function in calls(authority, turn).items():
                        times[name][side].append(timed(function))
            for name, seconds in times.items():
                row(name, seconds)
            for name in jobs(file):
                row(name, [[timed(jobs(each)[name])] for each in (file, database)])


if __name__ == "__main__":
    main()
