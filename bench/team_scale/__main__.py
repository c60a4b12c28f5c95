"""Measures recall, `remember` and the gate's start in a large store, against a small one.

Usage: python -m bench.team_scale FOLDER [STEP...] [--memories 1000000] [--cold]

    fill      makes an empty store, one of 10,000 memories and a large one, in SQLite
    embedded  times the start of a gate that holds each in its memory (before `move` only)
    move      moves each to PostgreSQL, where a gate makes its copy and its indexes
    measure   starts a gate on each, and times it

FOLDER keeps everything, so a step that is stopped goes on when it is run again. It needs a short
path, and about 20 kB for each memory. filler.py says how the memories and their vectors are made.
"""

import argparse
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

from bench import gate
from bench.team_scale import measures, stores
from firsthand_gate.replica import snapshot
from firsthand_gate.settings import Settings
from tests.harness import commit, eventually, git, installed

SMALL = 10_000
STEPS = ("fill", "embedded", "move", "measure")


def show(sizes, rows):
    print(f"{'':44}{''.join(f'{size:>11,}' for size in sizes)}{'ratio':>8}")
    for name, values in rows.items():
        cells = "".join(f"{value:11.{3 if value <= 1 else 1}f}" for value in values)
        print(f"{name:44}{cells}{values[-1] / (values[0] or float('nan')):8.2f}", flush=True)


def by_name(columns):
    return {name: [column[name] for column in columns] for name in columns[0]}


def embedded(sizes, installations):
    saved = installations[-1].home / "gate/catalog.pickle"
    saved.unlink(missing_ok=True)
    print("A first start, which reads the whole feed:")
    show(sizes, by_name(list(map(measures.start, installations))))
    if sizes[-1] >= snapshot.CHANGES_BETWEEN:
        eventually(saved.exists, seconds=600)
        print(f"A later one, from a snapshot of {saved.stat().st_size / 1e6:.0f} MB:")
        show(sizes, by_name(list(map(measures.start, installations))))


def measure(folder, sizes, installations, database, models):
    show(sizes, by_name([measures.start(each) for each in installations]))
    installations[0].stop()
    if not (folder / "repository").exists():
        commit(folder / "repository", {"README.md": "A reader works here.\n"})
        git(folder / "repository", "remote", "add", "origin", f"https://{stores.REMOTE}")
    urls = [database.url(f"store_{size}") for size in sizes[1:]]
    with ExitStack() as stack:
        used = installations[1:]
        clients = [stack.enter_context(each.client(folder / "repository")) for each in used]
        rows = measures.times(used, clients, urls)
        rows |= by_name(list(map(measures.purge, used, clients)))
    show(sizes[1:], rows | {"the gate's memory after it, MB": list(map(measures.memory, used))})
    for each in used:
        each.stop()
    show(sizes[1:], by_name([measures.exactness(url, models) for url in urls]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("steps", nargs="*", metavar="STEP", default=STEPS)
    parser.add_argument("--memories", type=int, default=1_000_000)
    parser.add_argument("--cold", action="store_true", help="leave the database's memory empty")
    given = parser.parse_args()
    if unknown := set(given.steps) - set(STEPS):
        parser.error(f"there is no step {unknown.pop()}")
    # So that the services and the database are stopped too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    folder, sizes = given.folder.resolve(), (0, SMALL, given.memories)
    folder.mkdir(exist_ok=True)
    models = gate.opened(Settings(), str(folder / "outputs.db")).models
    for step in given.steps:
        with ExitStack() as stack:
            if step in ("move", "measure"):
                durable = {"fsync": "on", "full_page_writes": "on"} if step == "measure" else {}
                database = stack.enter_context(stores.database_server(folder / "pg", **durable))
            installations = [stack.enter_context(installed(folder / str(n))) for n in sizes]
            if step == "fill":
                for size, each in zip(sizes, installations, strict=True):
                    stores.fill(each.home, size, models)
            elif step == "embedded":
                embedded(sizes[::2], installations[::2])
            elif step == "move":
                for size, each in zip(sizes, installations, strict=True):
                    stores.move(each, database, f"store_{size}")
                    each.stop()
            else:
                for size in () if given.cold else sizes:
                    stores.warm(database, f"store_{size}")
                measure(folder, sizes, installations, database, models)


if __name__ == "__main__":
    main()
