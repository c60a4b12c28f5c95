"""How many of the calls that a compiler resolves are found, and how many of those found are right.

    python -m bench.calls REPOSITORY TRUTH [--list missed|wrong]

TRUTH is an `index.scip` of the repository, or JSON Lines of `{path, line, name, target}`: the line
of a called name, and its definition as `path:line`, or `elsewhere` for one outside the repository.
Only the parser's edges are measured: no SCIP index takes part in the answers.
"""

import argparse
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from firsthand_indexer.code.graph import CALLS, RESOLVED
from firsthand_indexer.code.parsing import is_config, language_of, parse
from firsthand_indexer.code.project import Project
from firsthand_indexer.code.scip.reader import Document, Occurrence, documents, is_local, name_of
from firsthand_indexer.code.text import decode

ELSEWHERE = "elsewhere"
SKIPPED_FOLDERS = {".git", ".venv", "node_modules"}
# After a called name: perhaps `?.`, `!` or type arguments, and then the parenthesis.
CALL_AFTER = re.compile(r"(\?\.|!)?(<[^()]*>)?\(")
JSX_BEFORE = re.compile(r"(^|[^\w>])<([\w$]+\.)*$")
DECLARES = re.compile(r"\b(def|class|function\*?|func) +$")


class Row(NamedTuple):
    path: str
    line: int
    name: str
    target: str


class Answer(NamedTuple):
    row: Row
    derivation: str
    is_resolved: bool


def lines_of(path: Path) -> list[str]:
    return (decode(path.read_bytes()) or "").split("\n")


def read_truth(root: Path, truth: Path) -> set[Row]:
    if truth.suffix == ".scip":
        return set(rows_from_scip(root, list(documents(truth))))
    return {Row(**json.loads(line)) for line in lines_of(truth) if line.strip()}


def rows_from_scip(root: Path, index: list[Document]) -> Iterator[Row]:
    """A call is a reference in callee position. Symbols with several definitions are left out."""
    index = [each for each in index if language_of(each.path) and (root / each.path).is_file()]
    places: dict[str, set[str]] = defaultdict(set)
    for document in index:
        for each in document.occurrences:
            if each.is_definition and not is_local(each.symbol):
                places[each.symbol].add(f"{document.path}:{each.line}")
    packages = {package_of(symbol) for symbol in places}
    for document in index:
        lines = lines_of(root / document.path)
        for each in document.occurrences:
            symbol = each.symbol
            if symbol.endswith("#`<constructor>`()."):
                symbol = symbol.removesuffix("`<constructor>`().")
            name = name_of(symbol)
            if not name or each.is_definition or not is_call(document, lines, each, name):
                continue
            if len(places.get(symbol, ())) == 1:
                yield Row(document.path, each.line, name, min(places[symbol]))
            elif package_of(symbol) not in packages:
                yield Row(document.path, each.line, name, ELSEWHERE)


def package_of(symbol: str) -> str:
    return " ".join(symbol.split(" ")[:3])


def is_call(document: Document, lines: list[str], at: Occurrence, name: str) -> bool:
    """The name is checked against the text too, since scip-python errs through star imports."""
    line = lines[at.line - 1] if at.line <= len(lines) else ""
    width = len("a".encode(document.column_encoding))
    head = line.encode(document.column_encoding)[: at.column * width]
    before = head.decode(document.column_encoding, "ignore")
    after = line[len(before) :]
    if not after.startswith(name) or DECLARES.search(before):
        return False
    is_element = document.path.endswith("sx") and JSX_BEFORE.search(before)
    return bool(is_element or CALL_AFTER.match(after, len(name)))


def paths_in(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(set(folders) - SKIPPED_FOLDERS)
        paths = (Path(folder, name) for name in sorted(names))
        yield from (path.relative_to(root).as_posix() for path in paths if path.is_file())


def answers_in(root: Path) -> list[Answer]:
    paths = list(paths_in(root))
    project = Project(
        [parse(path, (root / path).read_bytes()) for path in paths if language_of(path)],
        {path: (root / path).read_bytes() for path in paths if is_config(path)},
    )
    resolutions = [project.resolve(path) for path in project.files]
    symbols = {symbol.id: symbol for file in resolutions for symbol in file.symbols}
    answers = set()
    for file in resolutions:
        for edge in file.edges:
            if edge.kind == CALLS:
                target = symbols[edge.target]
                row = Row(file.path, edge.line, target.name, f"{target.path}:{target.line}")
                answers.add(Answer(row, edge.derivation, edge.confidence >= RESOLVED))
    return sorted(answers)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part} of {whole})" if whole else "none to judge"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--list", choices=("missed", "wrong"), help="print each such site")
    options = parser.parse_args()

    truth = read_truth(options.repository, options.truth)
    answers = answers_in(options.repository)
    wanted = {row for row in truth if row.target != ELSEWHERE}
    sites = {row[:3] for row in truth}
    judged = [each for each in answers if each.row[:3] in sites]
    resolved = {each.row for each in judged if each.is_resolved}

    listed = {"missed": wanted - resolved, "wrong": resolved - truth}.get(options.list, ())
    for row in sorted(listed):
        source = lines_of(options.repository / row.path)[row.line - 1].strip()
        print(f"{row.path}:{row.line} {row.name} -> {row.target} | {source[:100]}")
    print(f"found {share(len(wanted & resolved), len(wanted))}")
    print(f"right {share(len(resolved & truth), len(resolved))}")
    totals = Counter(each.derivation for each in judged)
    agreed = Counter(each.derivation for each in judged if each.row in truth)
    for derivation, total in totals.most_common():
        print(f"  {derivation:12} {share(agreed[derivation], total)}")


if __name__ == "__main__":
    main()
