"""Runs every fault, each on a new installation, and prints one table.

Usage: python -m bench.faults [--minutes 10] [--models] [SCENARIO...]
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
