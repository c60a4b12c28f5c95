"""How often `search` puts the file to change first, beside codegraph's own search.

    python -m bench.search issues ISSUES.jsonl RELEASE... [--codegraph PROGRAM]
    python -m bench.search commits CLONE... [--codegraph PROGRAM]

A row of ISSUES is `{id, release, query, path}`, and each RELEASE is a folder named for a `release`.
Its title alone is asked too. For `commits`, a clone is cut 400 commits back, and the subjects of
later commits are the queries. Only the first page of an answer counts. Times are the client's, and
CPU is that of the indexer and the gateway, or of codegraph's command with its start.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from bench.index import CODEGRAPH_QUIET
from firsthand import Client
from firsthand.home import GATEWAY, INDEXER
from firsthand.process import launch
from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.navigation.roles import Role, role_of
from tests.harness import git, installed

COMMITS_BACK = 400
MOST_COMMITS = 100
# codegraph's command takes most of a second, so it is given fewer.
COMMITS_FOR_THE_PEER = 20
FILES_COUNTED = 5


class Case(NamedTuple):
    group: str
    query: str
    files: set[str]
    for_the_peer: bool


class Outcome(NamedTuple):
    first: bool
    early: bool
    seconds: float
    cpu: float


def issue_cases(issues: Path, source: Path, root: Path) -> Iterator[Case]:
    shutil.copytree(source, root, symlinks=True)
    for row in map(json.loads, issues.read_text().splitlines()):
        if row["release"] == source.name and (root / row["path"]).exists():
            project = source.name.rpartition("-")[0]
            title = row["query"].strip().partition("\n")[0]
            yield Case(f"issues, {project}", row["query"][:20_000], {row["path"]}, True)
            yield Case(f"titles, {project}", title, {row["path"]}, False)


def commit_cases(source: Path, root: Path) -> Iterator[Case]:
    """Those of three words or more that changed one or two files of the project's own code."""
    git(source, "clone", "--shared", "--no-checkout", ".", root)
    head = git(root, "rev-parse", "HEAD")
    git(root, "checkout", git(root, "rev-list", "--first-parent", "HEAD").split()[COMMITS_BACK])
    log = git(
        root, "log", "--no-merges", "--reverse", "--format=%x01%s", "--name-only", f"..{head}"
    )
    count = 0
    for entry in log.split("\x01")[1:]:
        subject, *paths = entry.split("\n")
        code = {path for path in paths if language_of(path) and role_of(path) == Role.CODE}
        exist = all((root / path).exists() for path in code)
        if 1 <= len(code) <= 2 and exist and len(subject.split()) >= 3 and count < MOST_COMMITS:
            yield Case(f"subjects, {source.name}", subject, code, count < COMMITS_FOR_THE_PEER)
            count += 1


def cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    """With that of their finished children."""
    return sum(sum(each.cpu_times()[:4]) for each in processes)


def outcome(
    find: Callable[[str], Sequence[str]], case: Case, processes: Sequence[psutil.Process]
) -> Outcome:
    started, used = time.perf_counter(), cpu_seconds(processes)
    files = list(dict.fromkeys(find(case.query)))
    first, early = (not case.files.isdisjoint(files[:n]) for n in (1, FILES_COUNTED))
    return Outcome(first, early, time.perf_counter() - started, cpu_seconds(processes) - used)


def searched(client: Client, query: str) -> list[str]:
    return [each.path for each in client.search(query=query).results]


def codegraph(program: Path, root: Path, *arguments: str) -> str:
    environment = {**os.environ, **CODEGRAPH_QUIET, "HOME": str(root.parent), "NO_COLOR": "1"}
    return subprocess.run(
        [program, *arguments], cwd=root, env=environment, check=True, capture_output=True, text=True
    ).stdout


def explored(program: Path, root: Path, query: str) -> list[str]:
    """The files whose source `explore` shows, in its order."""
    return re.findall(r"^\*\*`([^`]+)`\*\*", codegraph(program, root, "explore", "--", query), re.M)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["issues", "commits"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--codegraph", type=Path)
    options = parser.parse_args()
    paths = [each.resolve() for each in options.paths]
    make = partial(issue_cases, paths.pop(0)) if options.mode == "issues" else commit_cases
    outcomes: dict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for source in paths:
        with tempfile.TemporaryDirectory() as folder, installed(Path(folder, "home")) as firsthand:
            root = Path(folder, source.name)
            cases = list(make(source, root))
            firsthand.configure('[gate]\nembedder = ""\n[index]\nquiet_seconds = 3600\n')
            firsthand.json("index", root)
            with firsthand.client(root) as client:
                client.history()
                client.search(query="ready")
                running = (launch.running(firsthand.home, name) for name in (INDEXER, GATEWAY))
                services = [psutil.Process(each.pid) for each in running]
                own = [outcome(partial(searched, client), case, services) for case in cases]
            if options.codegraph:
                codegraph(options.codegraph.absolute(), root, "init", "-y")
            for case, ours in zip(cases, own, strict=True):
                outcomes[case.group, "search"].append(ours)
                if options.codegraph and case.for_the_peer:
                    find = partial(explored, options.codegraph.absolute(), root)
                    outcomes[case.group, "codegraph"].append(
                        outcome(find, case, [psutil.Process()])
                    )
                    if options.mode == "commits":
                        outcomes[case.group, "search, the same queries"].append(ours)
    print("| Queries | Tool | Count | First | In five | Median ms | Slowest | Median CPU | Most |")
    print("|---" * 9 + "|")
    for (group, tool), found in sorted(outcomes.items()):
        first, early, *clocks = zip(*found, strict=True)
        cells = (group, tool, len(found), sum(first), sum(early))
        times = (round(1000 * pick(each)) for each in clocks for pick in (median, max))
        print("|", " | ".join(map(str, (*cells, *times))), "|")


if __name__ == "__main__":
    main()
