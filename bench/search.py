"""How often `search` puts the file to change first, beside codegraph's own search.

    python -m bench.search issues ISSUES.jsonl RELEASE... [--codegraph PROGRAM]
    python -m bench.search commits CLONE... [--codegraph PROGRAM]

A row of ISSUES is `{id, release, query, path}`, and each RELEASE is a folder named for a `release`.
A third of the rows, chosen by a hash of the id, took no part in fitting the weights. For `commits`,
a clone is cut 400 commits back, and the subjects of later commits are the queries.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench.index import CODEGRAPH_QUIET
from firsthand import Client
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


Outcome = tuple[bool, bool, float]  # Right first, right among the first files, and the seconds.


def issue_cases(issues: Path, source: Path, root: Path) -> Iterator[Case]:
    shutil.copytree(source, root, symlinks=True)
    for row in map(json.loads, issues.read_text().splitlines()):
        if row["release"] == source.name and (root / row["path"]).exists():
            part = "fitted" if zlib.crc32(row["id"].encode()) % 3 else "unseen"
            title = row["query"].strip().partition("\n")[0]
            yield Case(f"issues, {part}", row["query"][:20_000], {row["path"]}, True)
            yield Case(f"titles, {part}", title, {row["path"]}, False)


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


def outcome(find: Callable[[str], Sequence[str]], case: Case) -> Outcome:
    started = time.perf_counter()
    files = list(dict.fromkeys(find(case.query)))
    first, early = (not case.files.isdisjoint(files[:n]) for n in (1, FILES_COUNTED))
    return first, early, time.perf_counter() - started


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
                own = [outcome(partial(searched, client), case) for case in cases]
            if options.codegraph:
                codegraph(options.codegraph.absolute(), root, "init", "-y")
            for case, ours in zip(cases, own, strict=True):
                outcomes[case.group, "search"].append(ours)
                if options.codegraph and case.for_the_peer:
                    find = partial(explored, options.codegraph.absolute(), root)
                    outcomes[case.group, "codegraph"].append(outcome(find, case))
                    if options.mode == "commits":
                        outcomes[case.group, "search, the same queries"].append(ours)
    print("| Queries | Tool | Count | First | In five | Median ms | Slowest |\n" + "|---" * 7 + "|")
    for (group, tool), found in sorted(outcomes.items()):
        first, early, seconds = zip(*found, strict=True)
        cells = (group, tool, len(found), sum(first), sum(early))
        times = (round(1000 * each) for each in (median(seconds), max(seconds)))
        print("|", " | ".join(map(str, (*cells, *times))), "|")


if __name__ == "__main__":
    main()
