"""A first index of repositories in any language, beside codegraph's: seconds, and CPU seconds.

    python -m bench.cold_index REPOSITORY... --codegraph PROGRAM

On a machine with other work, trust the ratio of CPU. `bench.index` measures the rest.
"""

import argparse
import os
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import psutil

from bench.index import CODEGRAPH_QUIET, timed
from firsthand.home import GATEWAY, INDEXER
from firsthand.process import launch
from tests.harness import installed


class Cost(NamedTuple):
    seconds: float
    cpu: float


def cost_of(action: Callable[[], object], home: Path | None = None) -> Cost:
    """With the CPU of the commands that it runs, and of the services that they start in a home."""

    def ended() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, seconds = ended(), timed(action)
    services = (launch.running(home, name) for name in (INDEXER, GATEWAY) if home)
    tops = [psutil.Process(each.pid) for each in services if each]
    running = {each for top in tops for each in (top, *top.children(recursive=True))}
    return Cost(seconds, ended() - before + sum(sum(each.cpu_times()[:4]) for each in running))


def compare(source: Path, folder: Path, program: Path) -> None:
    ours, theirs = (shutil.copytree(source, folder / name, symlinks=True) for name in "ab")
    with installed(folder / "home") as firsthand:
        own = cost_of(lambda: firsthand.json("index", ours), firsthand.home)
    options = {"cwd": theirs, "env": {**os.environ, **CODEGRAPH_QUIET}, "capture_output": True}
    peer = cost_of(lambda: subprocess.run([program, "init", "-y"], check=True, **options))
    cells = (f"{a:.1f} s | {b:.1f} s | {a / b:.2f}" for a, b in zip(own, peer, strict=True))
    print(f"| {source.name} | {' | '.join(cells)} |", flush=True)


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
