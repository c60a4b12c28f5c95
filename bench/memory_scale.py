"""Times writes and entity lookups in a small store and a large one, in turns.

Usage: python -m bench.memory_scale [--memories 100000]

The two installations take turns for 200 rounds, through the gateway. Half of each store is
twenty-word notes, and half is moves of 100 services.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from firsthand_authority import server
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive import update
from firsthand_authority.model import ids
from firsthand_authority.model.records import GLOBAL
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.write import remember
from firsthand_authority.write.remember import Fact
from tests.harness import installed

SMALL = 1_000
# Both stores have this many services, so each one's history grows with the store.
SERVICES = 100
BATCH = 2_000
ROUNDS = 200
WARM_UP = 10
BEGINNING = datetime(2020, 1, 1, tzinfo=UTC)


def sentence(chance):
    """Twenty words, the common ones far more often than the rare, as in prose."""
    return " ".join(f"word{int(50_000 ** chance.random())}" for _ in range(20))


def fact(number, chance):
    """Half are moves of a service, which close the one before; half are notes with no entity."""
    when = BEGINNING + timedelta(minutes=number)
    if number % 2:
        return Fact(text=sentence(chance), valid_from=when)
    relation = {"subject": f"service {number // 2 % SERVICES}", "relation": "deployed_on"}
    return Fact(text=sentence(chance), valid_from=when, object=f"host {number}", **relation)


def fill(home, size):
    """Takes the steps that `remember` takes, with many to a transaction."""
    store, chance = Store(server.store_path(home)), random.Random(0)
    reader = Reader("default", "bench", "", "", (GLOBAL,), BEGINNING)
    for start in range(0, size, BATCH):
        with store.writing() as tx:
            stated = {
                ids.make(ids.MEMORY, str(n)): n for n in range(start, min(start + BATCH, size))
            }
            for statement, number in stated.items():
                new = fact(number, chance)
                episode = remember.add_manual_episode(tx, reader, statement, new, GLOBAL, "")
                remember.state(tx, new, episode, statement)
            update.refresh(tx, stated)
    store.close()


async def measure(installations):
    times, chance = defaultdict(list), random.Random(1)
    async with AsyncExitStack() as stack:
        clients = [stack.enter_context(each.client()) for each in installations]
        sessions = [await stack.enter_async_context(each.mcp()) for each in installations]
        for turn in range(-WARM_UP, ROUNDS):
            for side, (client, session) in enumerate(zip(clients, sessions, strict=True)):
                for name, seconds in await one_round(client, session, turn, chance):
                    times[name, side].append(seconds)
    return {key: statistics.median(values[WARM_UP:]) * 1000 for key, values in times.items()}


async def one_round(client, session, turn, chance):
    service = f"service {turn % SERVICES}"
    move = {"subject": service, "relation": "deployed_on", "object": f"new host {turn}"}
    marks = [time.perf_counter()]
    client.remember(sentence(chance))
    marks.append(time.perf_counter())
    closed = client.remember(sentence(chance), **move).superseded
    marks.append(time.perf_counter())
    card = client.get_entity(service)
    marks.append(time.perf_counter())
    result = await session.call_tool("remember", {"text": sentence(chance)})
    marks.append(time.perf_counter())
    assert len(closed) == len(card.facts) == 1
    assert not result.is_error
    names = ("remember", "remember, closing a fact", "entity lookup", "remember through MCP")
    return [(name, end - start) for name, (start, end) in zip(names, pairwise(marks), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--memories", type=int, default=100_000)
    large = parser.parse_args().memories
    with tempfile.TemporaryDirectory() as folder:
        homes = Path(folder, "small"), Path(folder, "large")
        fill(homes[0], SMALL)
        fill(homes[1], large)
        size = server.store_path(homes[1]).stat().st_size
        with installed(homes[0]) as first, installed(homes[1]) as second:
            medians = asyncio.run(measure([first, second]))
    print(f"{'median, ms':28}{SMALL:>10,}{large:>10,}{'ratio':>8}")
    for name in dict.fromkeys(name for name, _ in medians):
        small, big = medians[name, 0], medians[name, 1]
        print(f"{name:28}{small:10.1f}{big:10.1f}{big / small:8.2f}")
    print(f"The large store takes {size / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
