"""Runs every fault, each on a new installation, and prints one table.

Usage: python -m bench.faults [--minutes 10] [--models] [SCENARIO...]

Each scenario has a new home, and a copy of the installed click as its repository. Six agents use
the Python client, each about five times a second in one domain: code, rooms, `remember`,
`episodes`, `recall` or `status`. In `soak` each of 32 agents mixes them, with edits and Cypher, and
pauses for 1 to 2 s between calls. In `rush` they store nothing and pause for 0.05 to 0.15 s, so
growth there is a leak or a cache that fills with use. Without `--models` the gate matches words
only; with it, a run takes about 35 minutes. The exit status is 1 if a row fails.

A row passes when all of these hold:
- No other domain fails, no answer is wrong, no error is `INTERNAL`, and every tool works again
  within 30 s. The indexer's own domains are code, Cypher and rooms; the graph's, code and Cypher;
  the authority's and the store's, `remember`, `episodes` and `recall`; the gate's and its cache's,
  `recall`; the disk's, the writes; and the gateway's, all.
- Every call returns within its deadline and 0.5 s.
- Every acknowledged memory is in an export, and every acknowledged message in its room.
- Of five periods, a service's median memory with its workers grows by at most 5% from the second,
  when its threads and caches exist, to the fifth.
- An idle service uses at most 1% of a core over 30 s, once the gate has caught up.

Corruption overwrites every second 4 KB block after the first. In the store it hits the database and
not the journal, from which `restore` replays the writes since the backup. The disk is a 64 MB tmpfs
in a private mount namespace, refilled every 5 ms; where there is no such namespace, its row says
so.

A limit holds when the error, the answer or `status` names it within 20 s, and all processes
together grow by less than 1,500 MB. `excesses.py` lists those that are tried. Not tried are the
review page's request size, and bounds on the product's own work that refuse nothing, such as steps
of inference, a commit's listed files, `covers` edges and the proxy's kept exchanges.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from bench.faults import damage, limits, outages, site, soak
from bench.faults.rows import HEADER, Row
from firsthand.home import SERVICES

FULL_DISK = "full-disk"
PRIVATE_MOUNTS = ("unshare", "--map-root-user", "--mount")
SMALL_DISK = ("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs")


def scenarios(minutes):
    return {
        **{f"kill-{name}": partial(outages.killed, name) for name in SERVICES},
        **{f"freeze-{name}": partial(outages.frozen, name) for name in SERVICES},
        "freeze-for-good": outages.frozen_for_good,
        "corrupt-graph": damage.corrupt_graph,
        "corrupt-cache": damage.corrupt_cache,
        "corrupt-store": damage.corrupt_store,
        FULL_DISK: damage.full_disk,
        "limits": limits.exceeded,
        "soak": partial(soak.soak, minutes),
        "rush": partial(soak.rush, minutes),
    }


def run(scenario, folder, *, models):
    """Prints the scenario's rows, and returns whether all passed."""
    passed = True
    with site.opened(folder, folder / "home", models=models) as opened:
        for row in scenario(opened):
            print(row, flush=True)
            passed &= row.passed
    return passed


def run_on_small_disk(folder, *, models):
    """In a process with mounts of its own, so that the disk needs no root and ends with it."""
    (folder / "home").mkdir()
    probe = [*PRIVATE_MOUNTS, *SMALL_DISK, folder / "home"]
    if not shutil.which(probe[0]) or subprocess.run(probe, capture_output=True).returncode:
        print(Row("disk full", seen="skipped: this system gives no private mount namespace"))
        return True
    again = [sys.executable, "-m", __package__, "--small-disk-in", folder]
    return not subprocess.run([*PRIVATE_MOUNTS, *again, *["--models"] * models]).returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("only", nargs="*", metavar="SCENARIO", help=", ".join(scenarios(0)))
    parser.add_argument("--minutes", type=float, default=10, help="the length of soak and of rush")
    parser.add_argument("--models", action="store_true", help="load the gate's default models")
    parser.add_argument("--small-disk-in", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if folder := options.small_disk_in:
        subprocess.run([*SMALL_DISK, folder / "home"], check=True)
        return run(damage.full_disk, folder, models=options.models)
    known = scenarios(options.minutes)
    if unknown := set(options.only) - set(known):
        parser.error(f"there is no scenario {min(unknown)}; --help lists them")

    gate = "its default models" if options.models else "words only"
    print(f"The gate uses {gate}.\n\n{HEADER}", flush=True)
    passed = True
    for name in options.only or known:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary).resolve()
            if name == FULL_DISK:
                passed &= run_on_small_disk(folder, models=options.models)
            else:
                passed &= run(known[name], folder, models=options.models)
    return passed


if __name__ == "__main__":
    sys.exit(not main())
