"""Processes race for a room's tasks while the indexer is killed; each task must be claimed once.

python -m bench.rooms [--processes 16] [--tasks 200]
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import TypeVar

from firsthand import Client
from firsthand.errors import Unavailable
from firsthand.home import INDEXER
from tests.harness import Installation, installed

Answer = TypeVar("Answer")

ROOM = "race"
PATIENCE_SECONDS = 240


@dataclass(frozen=True)
class Result:
    claims: Counter[int]  # How often each task was handed out, as the agents saw it.
    done_once: int  # Tasks that the board shows as done after one claim, by that agent.
    winners: int
    done_at_kill: int
    seconds: float


def persistently(call: Callable[[], Answer]) -> Answer:
    """The call carries its own request id, so sending it again is safe."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return call()
        except Unavailable:
            if time.monotonic() > deadline:
                raise


def work(home: Path, start: Barrier, agent: str) -> list[int]:
    claimed: list[int] = []
    with Client("/", home) as client:
        client.room(room=ROOM)
        start.wait(PATIENCE_SECONDS)
        while True:
            act = partial(client.room_task, room=ROOM, agent=agent)
            turn = f"{agent} {len(claimed)}"
            task = persistently(partial(act, action="claim", request_id=f"claim {turn}")).task
            if task is None:
                return claimed
            claimed.append(task.id)
            persistently(partial(act, action="done", task=task.id, request_id=f"done {turn}"))


def race(installation: Installation, processes: int, tasks: int) -> Result:
    context = multiprocessing.get_context("spawn")
    agents = [f"agent-{number}" for number in range(processes)]
    with (
        installation.client() as client,
        context.Manager() as shared,
        ProcessPoolExecutor(processes, context) as pool,
    ):
        client.room(action="open", room=ROOM)
        for number in range(tasks):
            client.room_task(room=ROOM, title=f"Task {number}")
        start = shared.Barrier(processes + 1)
        running = pool.map(partial(work, installation.home, start), agents)
        start.wait(PATIENCE_SECONDS)
        started, done = time.monotonic(), 0
        while done < tasks // 3:
            done = client.room_task(room=ROOM, state="done", limit=1).total
        installation.kill(INDEXER)
        claimed = dict(zip(agents, running, strict=True))
        seconds = time.monotonic() - started
        finished = client.room_task(room=ROOM, state="done", limit=tasks).tasks
    return Result(
        Counter(number for numbers in claimed.values() for number in numbers),
        sum(each.claims == 1 and each.id in claimed[str(each.agent)] for each in finished),
        sum(map(bool, claimed.values())),
        done,
        seconds,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--processes", type=int, default=16)
    parser.add_argument("--tasks", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, installed(Path(home)) as installation:
        result = race(installation, options.processes, options.tasks)
    once = sum(count == 1 for count in result.claims.values())
    print(f"kill -9 of the indexer after {result.done_at_kill} tasks were done")
    print(f"claimed exactly once {once} of {options.tasks}, by {result.winners} processes")
    print(f"claimed twice        {len(result.claims) - once}")
    print(f"done on the board    {result.done_once}, in {result.seconds:.1f} s with the restart")
    return 0 if once == result.done_once == options.tasks else 1


if __name__ == "__main__":
    sys.exit(main())
