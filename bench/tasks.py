"""What it costs to find a function from a task's words, read it and list its uses.

    python -m bench.tasks CLONE... [--tasks N]

A task is the subject of a real commit that changed one function, asked of the clone as it was
400 commits back. Both sides are scripts, which know the function when an answer shows any line of
it. Firsthand reads up to three pages of `search`. ripgrep (`rg`, on the PATH) tries the three
likeliest words in the files of that language, without tests.
"""

import argparse
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bench.review import copied, is_code
from bench.search import COMMITS_BACK
from firsthand import Client
from firsthand.messages.code import CodeResult
from firsthand_gateway.operations import OPERATIONS
from tests.harness import git

TRIES = 3
# Agent hosts cut a search's output, and read a file by a window of lines.
MOST_LINES = 100
WINDOW = 100


@dataclass
class Cost:
    calls: int = 0
    characters: int = 0
    solved: bool = False

    def pay(self, output: str) -> None:
        self.calls += 1
        self.characters += len(output)


def tasks(root: Path, client: Client) -> Iterator[tuple[str, CodeResult]]:
    head = git(root, "rev-parse", "HEAD")
    git(root, "checkout", git(root, "rev-list", "--first-parent", "HEAD").split()[COMMITS_BACK])
    log = git(
        root, "log", "--no-merges", "--reverse", "--format=%x01%H %s", "--numstat", f"..{head}"
    )
    for entry in log.split("\x01")[1:]:
        line, *files = filter(None, entry.split("\n"))
        sha, _, subject = line.partition(" ")
        if len(subject.split()) < 4 or sum(is_code(f.split("\t")[-1]) for f in files) != 1:
            continue
        changes = [c for c in client.impact(symbol=f"commit:{sha}").changes if not c.is_test]
        if len(changes) == 1 and changes[0].tests is not None:
            (change,) = changes
            if change.kind in ("function", "method") and change.change != "added":
                yield subject, client.defs(symbol=f"{change.path}:{change.line}").results[0]


def with_firsthand(client: Client, words: str, target: CodeResult) -> Cost:
    cost, place = Cost(), f"{target.path}:{target.line}"

    def call(tool: str, **arguments: object) -> str:
        cost.pay(text := OPERATIONS[tool].run(client, arguments, as_json=False))
        return text

    if any(f"{place} " in call("search", query=words, page=n) for n in range(1, TRIES + 1)):
        call("defs", symbol=place, source=True)
        call("callers", symbol=place)
        cost.solved = True
    return cost


def with_ripgrep(root: Path, words: str, target: CodeResult) -> Cost:
    cost = Cost()

    def rg(*arguments: str) -> list[str]:
        command = [
            "rg",
            "-n",
            "-F",
            "--sort=path",
            f"-g*{Path(target.path).suffix}",
            *arguments,
            ".",
        ]
        found = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
        lines = [line.removeprefix("./") for line in found.splitlines()[:MOST_LINES]]
        cost.pay("\n".join(lines))
        return lines

    def likelihood(word: str) -> tuple[bool, int]:
        return bool(re.search(r"_|[a-z][A-Z]", word)), len(word)

    inside = tuple(f"{target.path}:{n}:" for n in range(target.line, target.end_line + 1))
    for word in sorted(dict.fromkeys(re.findall(r"\w+", words)), key=likelihood)[::-1][:TRIES]:
        if any(line.startswith(inside) for line in rg("-i", "-g!*test*", "-e", word)):
            lines = (root / target.path).read_text().split("\n")
            last = max(target.end_line, target.line + WINDOW)
            cost.pay(
                "\n".join(f"{n} {lines[n - 1]}" for n in range(target.line, min(last, len(lines))))
            )
            rg("-w", "-e", target.symbol.rpartition(".")[2])
            cost.solved = True
            break
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--tasks", type=int, default=5, help="for each clone")
    options = parser.parse_args()
    pairs = []
    for clone in options.clones:
        with copied(clone.resolve()) as (root, client):
            for words, target in islice(tasks(root, client), options.tasks):
                pairs.append(
                    (with_firsthand(client, words, target), with_ripgrep(root, words, target))
                )
                print(words, *pairs[-1], sep="\n  ")
    both = [pair for pair in pairs if all(cost.solved for cost in pair)]
    for title, chosen in (("All", pairs), ("Solved by both", both)):
        for tool, costs in zip(("Firsthand", "ripgrep"), zip(*chosen, strict=True), strict=False):
            totals = {name: sum(getattr(each, name) for each in costs) for name in vars(Cost())}
            print(f"{title}, {len(chosen)} tasks, {tool}: {totals}")


if __name__ == "__main__":
    main()
