"""A first index of repositories in any language, beside codegraph's: seconds, and CPU seconds.

    python -m bench.cold_index REPOSITORY... --codegraph PROGRAM

Firsthand has two rows: until questions about code are answered, and until `index` returns, which is
after routes and tables too. Both count from stopped services and an empty home. codegraph runs
`init -y`. On a machine with other work, trust the ratio of CPU. `bench.index` measures the rest,
and says how to get Django and codegraph.
"""

import argparse
import os
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from bench.index import CODEGRAPH_QUIET, services_cpu
from tests.harness import FIRSTHAND, Installation, installed


class Cost(NamedTuple):
    seconds: float
    cpu: float


class Meter:
    """Counts the CPU of the commands that have ended, and of the services of a home."""

    def __init__(self, home: Path | None = None) -> None:
        self._home = home
        self._start = self._now()

    def read(self) -> Cost:
        return Cost(*(now - start for now, start in zip(self._now(), self._start, strict=True)))

    def _now(self) -> Cost:
        ended = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        return Cost(time.perf_counter(), ended + (services_cpu(self._home) if self._home else 0))


def own_costs(firsthand: Installation, root: Path) -> dict[str, Cost]:
    costs, meter = {}, Meter(firsthand.home)
    environment = {**os.environ, **firsthand.environment}
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([FIRSTHAND, "index", root], env=environment, **streams) as command:
        for line in command.stderr:
            if line.startswith("Reading routes"):
                costs["code"] = meter.read()
    if command.returncode:
        raise SystemExit(f"The index of {root} failed.")
    return costs | {"all": meter.read()}


def compare(source: Path, folder: Path, program: Path) -> None:
    ours, theirs = (shutil.copytree(source, folder / name, symlinks=True) for name in "ab")
    with installed(folder / "home") as firsthand:
        costs = own_costs(firsthand, ours)
    options = {"cwd": theirs, "env": {**os.environ, **CODEGRAPH_QUIET}, "capture_output": True}
    meter = Meter()
    subprocess.run([program, "init", "-y"], check=True, **options)
    peer = meter.read()
    for until, own in costs.items():
        cells = (f"{a:.1f} s | {b:.1f} s | {a / b:.2f}" for a, b in zip(own, peer, strict=True))
        print(f"| {source.name}, {until} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--codegraph", type=Path, required=True)
    options = parser.parse_args()
    print(f"| | Firsthand | codegraph | Ratio | CPU | codegraph's | Ratio |\n{'|---' * 7}|")
    for source in options.repositories:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            os.environ["HOME"] = tempfile.mkdtemp(dir=folder)
            compare(source.resolve(), folder, options.codegraph.absolute())


if __name__ == "__main__":
    main()
