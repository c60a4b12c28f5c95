"""Whether every site that a compiler knows is a result or a mention.

    python -m bench.mentions REPOSITORY TRUTH [--references] [--list]

TRUTH is as for `bench.calls`. Each target is asked about through the indexer's own `callers`, or
`refs`. The repository must hold no `index.scip`, which would answer for the parser.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from bench.calls import ELSEWHERE, Row, lines_of, read_truth, share
from firsthand.messages.code import CallsRequest, CodeAnswer, RefsRequest
from firsthand.paging import MAX_LIMIT
from firsthand_indexer.answers.code import sites
from firsthand_indexer.model.symbols import RESOLVED, Symbol
from firsthand_indexer.snapshot.view import View
from tests.indexer.indexing import indexer, view_of

RESULT, MENTION, NAMESAKE, LOST = "a result", "a mention", "resolved to a namesake", "lost"


class Pinned(View):
    """A name is a symbol's id here, since two definitions may share both a name and a line."""

    def find(self, text: str) -> list[Symbol]:
        return self.symbols_of([text])


def symbol_of(view: View, row: Row) -> Symbol | None:
    """The smallest definition that holds the target's line and goes by the row's name."""
    path, _, line = row.target.rpartition(":")
    symbols = view.symbols_in(path)
    names = {each.id: each.name for each in symbols}
    around = [each for each in symbols[1:] if each.start_line <= int(line) <= each.end_line]
    named = [each for each in around if row.name in (each.name, each.name.lstrip("$#"))]
    built = [each for each in around if each.line == int(line) and names[each.parent] == row.name]
    built = [each for each in built if each.kind == "method"]
    return min(built or named, key=lambda each: each.end_line - each.start_line, default=None)


def outcome(view: View, row: Row, answer: CodeAnswer) -> str:
    for name, listed in ((RESULT, answer.results), (MENTION, answer.mentions)):
        if any((each.path, each.line) == (row.path, row.line) for each in listed):
            return name
    edges = (each for each in view.edges_of(row.path) if each.line == row.line)
    targets = view.symbols_of(each.target for each in edges if each.confidence >= RESOLVED)
    return NAMESAKE if any(each.name == row.name for each in targets) else LOST


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--list", action="store_true", help="print each site in neither list")
    parser.add_argument("--references", action="store_true", help="judge every use of a name")
    options = parser.parse_args()
    root = options.repository.resolve()
    truth = read_truth(root, options.truth, not options.references)
    with tempfile.TemporaryDirectory() as home, indexer(Path(home)) as trees:
        whole = view_of(trees, root)
        view = Pinned(whole.root, whole.snapshot, words=whole.words)
        rows = defaultdict(list)
        for row in sorted(each for each in truth if each.target != ELSEWHERE):
            rows[row.target, row.name].append(row)
        outcomes, totals, unnamed = Counter(), [], 0
        for group in rows.values():
            if (symbol := symbol_of(view, group[0])) is None:
                unnamed += len(group)
                continue
            if options.references:
                answer = sites.refs(view, RefsRequest(symbol=symbol.id, limit=MAX_LIMIT))
            else:
                answer = sites.callers(view, CallsRequest(symbol=symbol.id, limit=MAX_LIMIT))
            totals.append(answer.mentions_total)
            for row in group:
                outcomes[found := outcome(view, row, answer)] += 1
                if options.list and found in (NAMESAKE, LOST):
                    source = lines_of(root / row.path)[row.line - 1].strip()[:100]
                    print(f"{found} {row.path}:{row.line} {row.name} -> {row.target} | {source}")
    print(f"listed {share(outcomes[RESULT] + outcomes[MENTION], outcomes.total())}")
    print(", ".join(f"{name}: {outcomes[name]}" for name in (RESULT, MENTION, NAMESAKE, LOST)))
    print(f"left out, since the target is no symbol: {unnamed}")
    none = share(totals.count(0), len(totals))
    print(f"mentions of a target: median {median(totals):.0f}; none for {none}")


if __name__ == "__main__":
    main()
