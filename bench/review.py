"""How much of a change `impact` foresees, and how many failing tests `tests` chooses.

    python -m bench.review replay CLONE...
    python -m bench.review break CLONE... [--functions N]

`replay` applies only the first source file of real commits, and counts the commit's other files
that `impact` names. `break` makes functions fail, one at a time, and runs the whole suite: with
pytest, `go test` or `node --test`, which must pass beforehand. Both work on a copy.
SUITE_PYTHON names the interpreter that has a Python suite's dependencies.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from firsthand import Client
from firsthand.messages.code import CodeResult, ImpactAnswer
from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.navigation.roles import Role, role_of
from tests.harness import git, installed

COMMITS = 40
MOST_FILES = 10
ALL = 10_000
SUITE_SECONDS = 60
FAULTS = {".py": 'raise RuntimeError("broken")', ".go": 'panic("broken")', ".js": "throw 'broken';"}
# Go's first panic ends the run, so each test has a process of its own.
GO_SUITE = """
for d in $(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}' ./...); do
  (cd "$d" && go test -vet=off -c -o "$0" . && for t in $("$0" -test.list '^(Test|Example)'); do
    case " $SLOW " in *" $t "*) continue;; esac
    "$0" -test.run "^$t\\$" -test.timeout 1s > /dev/null 2>&1 || echo "FAILED $t"
  done)
done
"""


@contextmanager
def copied(source: Path) -> Iterator[tuple[Path, Client]]:
    with tempfile.TemporaryDirectory() as folder, installed(Path(folder, "home")) as firsthand:
        root = Path(folder, source.name)
        git(source, "clone", "--shared", ".", root)
        firsthand.configure('[gate]\nembedder = ""\n[index]\nquiet_seconds = 3600\n')
        firsthand.json("index", root)
        with firsthand.client(root) as client:
            yield root, client


def is_code(path: str) -> bool:
    return bool(language_of(path)) and role_of(path) == Role.CODE


def named_files(answer: ImpactAnswer) -> set[str]:
    ends = (end for edge in answer.co_changed for end in (edge.source, edge.target))
    found = (*answer.broken, *answer.results, *answer.tests, *answer.mentions)
    return {each.path for each in found} | {end.removeprefix("file:") for end in ends}


def replay(source: Path) -> str:
    counts: Counter[str] = Counter()
    with copied(source) as (root, client):
        log = git(root, "log", "--no-merges", "-3000", "--format=%x01%H", "--name-status")
        for entry in log.split("\x01")[1:]:
            sha, *lines = filter(None, entry.split("\n"))
            edited = [line[2:] for line in lines if line.startswith("M\t")]
            first = next(filter(is_code, edited), None)
            if not (first and len(edited) > 1 and len(lines) <= MOST_FILES):
                continue
            git(root, "checkout", "--force", f"{sha}^")
            git(root, "checkout", sha, "--", first)
            client.history(limit=1)
            others = set(edited) - {first}
            counts.update(commits=1, others=len(others))
            for page, limit in (("page", 0), ("all", ALL)):
                named = named_files(client.impact(limit=limit)) - {first}
                counts.update({page: len(others & named), f"{page} named": len(named)})
            if counts["commits"] == COMMITS:
                break
    return f"{source.name}: {dict(counts)}"


def failing(root: Path, suffix: str, slow: set[str]) -> set[str]:
    """Python's and Go's tests by name, and Node's by file."""
    command = {
        ".py": [
            os.environ.get("SUITE_PYTHON", sys.executable),
            "-Bm",
            "pytest",
            "-q",
            "--tb=no",
            "--continue-on-collection-errors",
        ],
        ".go": ["sh", "-c", GO_SUITE, str(root.parent / "suite")],
        ".js": ["node", "--test", "--test-reporter=tap"],
    }[suffix]
    environment = {**os.environ, "PYTHONPATH": str(root / "src"), "SLOW": " ".join(slow)}
    done = subprocess.run(
        command, cwd=root, env=environment, capture_output=True, text=True, timeout=SUITE_SECONDS
    )
    if suffix == ".js":
        return set(re.findall(rf"location: '{re.escape(str(root))}/([^:]+)", done.stdout))
    if suffix == ".py" and done.returncode > 1:
        raise subprocess.SubprocessError("The suite does not even load.")
    return set(re.findall(r"^(?:FAILED|ERROR) (?:\S+?::)*?(\w+)(?:\[| |$)", done.stdout, re.M))


def broken(text: str, function: CodeResult, fault: str) -> str | None:
    """The text with a fault as the function's first statement."""
    lines = text.split("\n")
    for at in range(function.line - 1, function.end_line - 1):
        if lines[at].endswith(":" if function.path.endswith(".py") else "{"):
            indent = re.match(r"\s*", lines[at + 1])[0]
            return "\n".join([*lines[: at + 1], indent + fault, *lines[at + 1 :]])
    return None


def break_functions(source: Path, wanted: int) -> str:
    counts: Counter[str] = Counter()
    shares = []
    with copied(source) as (root, client):
        files = [path for path in git(root, "ls-files").split("\n") if is_code(path)]
        ((suffix, _),) = Counter(Path(path).suffix for path in files).most_common(1)
        outlines = (client.defs(symbol=f, limit=ALL).results for f in files if f.endswith(suffix))
        functions = [s for each in outlines for s in each if s.kind in ("function", "method")]
        random.Random(0).shuffle(functions)
        count = "MATCH (s:Symbol) WHERE s.is_test RETURN count(s)"
        suite = int(client.graph_query(cypher=count).rows[0][0])
        already = failing(root, suffix, set())
        for function in functions:
            file = root / function.path
            if not (text := broken(file.read_text(), function, FAULTS[suffix])):
                continue
            file.write_text(text)
            chosen = client.tests(limit=ALL).results
            try:
                failed = failing(root, suffix, already) - already
            except subprocess.SubprocessError:
                failed = set()
            git(root, "checkout", "--force", ".")
            if not failed:
                continue
            for name, weakest in (("chosen", 0), ("at 0.5", 0.5)):
                tests = [each for each in chosen if each.confidence >= weakest]
                keys = {t.path if suffix == ".js" else t.symbol.rpartition(".")[2] for t in tests}
                counts[name] += len(failed & keys)
                if not weakest and failed - keys:
                    print(
                        f"  {function.symbol}: missed {len(failed - keys)}, as {min(failed - keys)}"
                    )
            counts.update(functions=1, failing=len(failed))
            shares.append(len(chosen) / suite)
            if len(shares) == wanted:
                break
    share = f"mean {sum(shares) / len(shares):.2f}, median {median(shares):.2f}"
    return f"{source.name}: {dict(counts)}; of {suite} tests it chose {share}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["replay", "break"])
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--functions", type=int, default=15)
    options = parser.parse_args()
    for clone in (each.resolve() for each in options.clones):
        is_replay = options.mode == "replay"
        print(replay(clone) if is_replay else break_functions(clone, options.functions), flush=True)


if __name__ == "__main__":
    main()
