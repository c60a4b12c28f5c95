"""How long history takes to ingest, beside `git log --name-only` over the same commits.

    python -m bench.history [REPOSITORY] [--commits 10000]

With no repository, one is generated. Ingestion is the git domain's whole first refresh: reading
the commits, storing them, following renames and computing the `changed_with` edges.
"""

import argparse
import gc
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pygit2

from firsthand_indexer.domains.git.domain import GitDomain
from firsthand_indexer.domains.protocol import DomainContext
from firsthand_indexer.jobs.workers import ALLOCATIONS_BETWEEN_COLLECTIONS

TARGET = 3.0
RUNS = 3
FILES, FOLDERS, AUTHORS = 2000, 60, 200
BULK_EVERY, RENAME_EVERY = 500, 50
NO_SOURCES: Any = None  # The git domain reads none.


def generated(count: int) -> Iterator[str]:
    """A stream for `git fast-import`: mostly small commits within one folder."""
    chance = random.Random(0)
    paths = [f"src/part{number % FOLDERS}/file{number}.py" for number in range(FILES)]
    for number in range(count):
        person = f"Author {chance.randrange(AUTHORS)} <a@example.com> {10**9 + number * 3600} +0000"
        yield f"commit refs/heads/main\ncommitter {person}\ndata <<END\nChange {number}\nEND\n"
        folder = range(chance.randrange(FOLDERS), FILES, FOLDERS)
        touched = chance.sample(folder, chance.choice((1, 1, 2, 2, 3, 4, 8)))
        if number % BULK_EVERY == 0:
            touched = chance.sample(range(FILES), 200 if number else FILES)
        elif number % RENAME_EVERY == 0:
            moved = touched.pop()
            old, paths[moved] = paths[moved], f"{paths[moved][:-3]}x.py"
            yield f"R {old} {paths[moved]}\n"
        for index in touched:
            yield f"M 644 inline {paths[index]}\ndata <<END\nfile = {index}\nat = {number}\nEND\n"


def git(root: Path, *arguments: str, stdin: str = "") -> None:
    command = ["git", "-C", str(root), *arguments]
    subprocess.run(command, input=stdin.encode(), stdout=subprocess.DEVNULL, check=True)


def timed(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def read_with_pygit2(root: Path, count: int) -> None:
    repository = pygit2.Repository(str(root))
    walk = repository.walk(repository.head.target)
    plain = (commit for commit in walk if len(commit.parent_ids) == 1)
    for _, commit in zip(range(count), plain, strict=False):
        diff = commit.parents[0].tree.diff_to_tree(commit.tree)
        diff.find_similar()
        list(diff.deltas)


def measure(root: Path, count: int, scratch: Path) -> None:
    (scratch / "config.toml").write_text(f"[git]\nmax_commits = {count}\n")

    def ingest(folder: str) -> None:
        contribution = GitDomain(DomainContext(scratch, root, Path(folder), lambda: None)).refresh(
            NO_SOURCES
        )
        assert contribution.facts, contribution.cause

    baseline, cold, warm = [], [], []
    for _ in range(RUNS):
        folder = tempfile.mkdtemp(dir=scratch)
        baseline.append(timed(lambda: git(root, "log", "--name-only", "--no-merges", f"-{count}")))
        cold.append(timed(lambda folder=folder: ingest(folder)))
        warm.append(timed(lambda folder=folder: ingest(folder)))
    unit = statistics.median(baseline)
    for name, seconds in (
        ("git log --name-only", unit),
        (f"first ingestion (target: at most {TARGET:g})", statistics.median(cold)),
        ("after a restart", statistics.median(warm)),
        ("the same commits through pygit2", timed(lambda: read_with_pygit2(root, count))),
    ):
        print(f"{name:40} {seconds:6.2f} s {seconds / unit:6.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", nargs="?", type=Path)
    parser.add_argument("--commits", type=int, default=10_000)
    options = parser.parse_args()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)  # As in the indexer.
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        root = options.repository or scratch / "generated"
        if not options.repository:
            git(scratch, "init", "--quiet", "--initial-branch=main", root.name)
            git(root, "fast-import", "--quiet", stdin="".join(generated(options.commits)))
        print(f"The newest {options.commits:,} commits of {root.name}, without merges")
        measure(root.resolve(), options.commits, scratch)


if __name__ == "__main__":
    main()
