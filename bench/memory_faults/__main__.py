"""Kills the authority inside writes, imports, purges, backups and restores, and audits each time.

Usage: python -m bench.memory_faults [--kills 200] [--seed 0] [--seconds N] [--power-cut]
"""

import argparse
import math
import sys
import tempfile
from pathlib import Path

from bench.memory_faults.trial import FAULTS, run


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=math.inf, help="Stop early after this.")
    parser.add_argument("--power-cut", action="store_true", help="Each kill drops unsynced writes.")
    with tempfile.TemporaryDirectory() as scratch:
        results = run(Path(scratch).resolve(), **vars(parser.parse_args()))
    for name, value in sorted(results.items(), key=lambda item: (item[0] in FAULTS, item[0])):
        print(f"{name:40}{value:8,}")
    sys.exit(any(results[each] for each in FAULTS))


if __name__ == "__main__":
    main()
