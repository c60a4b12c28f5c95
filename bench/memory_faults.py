"""Kills the authority again and again under eight writers, then counts what the store holds.

Usage: python -m bench.memory_faults [--kills 200]
"""

import argparse
import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

from firsthand.errors import Unavailable
from firsthand.home import AUTHORITY
from firsthand.messages.memory import MemoryService, RememberRequest
from firsthand.messages.review import GetEntityRequest, ReviewService
from firsthand.messages.store import CheckStoreRequest, ExportRequest, StoreService
from firsthand.rpc.connection import Peer
from tests.harness import installed

WRITERS = 8
LONGEST_LIFE_SECONDS = 0.1


def write(home, writer, acknowledged, progress, stop):
    """Sends each write until it is acknowledged, and never after."""
    authority = Peer(home, AUTHORITY)
    for number in count():
        if stop.is_set():
            break
        text = f"Writer {writer} reached step {number}."
        request = RememberRequest(
            text=text,
            subject=f"writer {writer}",
            relation="status",
            object=f"step {number}",
            request_id=text,
        )
        while text not in acknowledged:
            with suppress(Unavailable):
                acknowledged[text] = authority.call(MemoryService.remember, request).id
        progress.set()


def run(home, kills):
    acknowledged, progress, stop = {}, threading.Event(), threading.Event()
    chance = random.Random(0)
    with installed(home) as firsthand, ThreadPoolExecutor(WRITERS) as pool:
        writers = [
            pool.submit(write, home, n, acknowledged, progress, stop) for n in range(WRITERS)
        ]
        try:
            for _ in range(kills):
                # Each kill falls on a process that is acknowledging writes.
                progress.clear()
                if not progress.wait(120):
                    raise TimeoutError("The authority did not come back.")
                time.sleep(chance.uniform(0, LONGEST_LIFE_SECONDS))
                firsthand.kill(AUTHORITY)
        finally:
            stop.set()
        for writer in writers:
            writer.result()
        return {"kills": kills, **audit(Peer(home, AUTHORITY), acknowledged)}


def audit(authority, acknowledged):
    parts = authority.download(StoreService.export, ExportRequest())
    records = [json.loads(line) for part in parts for line in part.lines]
    stored = [(it["text"], it["id"]) for it in records if it["record"] == "statement"]
    cards = [
        authority.call(ReviewService.get_entity, GetEntityRequest(entity=f"writer {writer}"))
        for writer in range(WRITERS)
    ]
    return {
        "acknowledged": len(acknowledged),
        "lost": len(acknowledged.items() - set(stored)),
        "doubled": sum(times > 1 for times in Counter(text for text, _ in stored).values()),
        "broken histories": sum(len(card.facts) != 1 for card in cards),
        "integrity problems": len(
            authority.call(StoreService.check_store, CheckStoreRequest()).problems
        ),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    with tempfile.TemporaryDirectory() as home:
        results = run(Path(home).resolve(), parser.parse_args().kills)
    for name, value in results.items():
        print(f"{name:20}{value:8,}")
    sys.exit(any(list(results.values())[2:]))


if __name__ == "__main__":
    main()
