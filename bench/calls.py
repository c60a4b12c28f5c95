"""How many of the calls that a compiler resolves are found, and how many of those found are right.

    python -m bench.calls REPOSITORY TRUTH [--references] [--traced] [--list]

TRUTH is an `index.scip` of the repository, or JSON Lines of `{path, line, name, target}`: the line
of a called name, and its definition as `path:line`, or `elsewhere` for one outside the repository.
It holds every call, `new` or JSX component that a compiler resolves. These make it:

    Python, TypeScript  scip-python 0.6.6, scip-typescript 0.4.0
    Go                  go run bench/go_calls.go MODULE, which asks go/types
    Java, Kotlin, C#    javac, kotlinc's front end and Roslyn, through bench/truth
    Rust, C             rust-analyzer and clang, through bench/truth
    Ruby, PHP           a traced run of the project's tests, through bench/truth

Only the parser's edges at 0.8 and above count: no guess and no SCIP index takes part. *Found* is
the share of calls into the repository that have an edge to the same definition. *Right* is the
share of edges that agree, on lines where the truth has a call of that name. Dependencies need not
be installed, and an edge where the compiler resolved nothing counts neither way.

Left out are symbols that SCIP calls local, defines twice or never defines, and references whose
name differs from the text. A type and a value of one name are one target, and so are overloads,
except in Java, Kotlin and C#. A call of what a macro or `define_method` makes counts as missed.

`--references` judges every use of a name, as `refs` lists them. With `--traced` the rows are the
calls of a run, in which a site may reach several definitions. An edge is then right if its target
ran there, or an override of its target did. `--list` prints each miss and disagreement.

Most misses are receivers of a type that only a compiler or a run knows. Most disagreements are
receivers of two possible types, where the compiler names one, and definitions for two platforms,
where it sees one.
"""

import argparse
import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from firsthand_indexer.analysis.parsing import is_config, language_of, parse
from firsthand_indexer.analysis.project import Project
from firsthand_indexer.domains.scip.reader import Document, Occurrence, documents, is_local, name_of
from firsthand_indexer.model.symbols import (
    CALLS,
    INHERITS,
    OVERRIDES,
    RESOLVED,
    Edge,
    Resolution,
    Symbol,
)
from firsthand_indexer.navigation.reach import is_constructor
from firsthand_indexer.syntax.grammars import grammar_name
from firsthand_indexer.syntax.text import decode
from firsthand_indexer.syntax.trees import parse_file

ELSEWHERE = "elsewhere"
SKIPPED_FOLDERS = {".git", ".venv", "node_modules"}
# Nodes whose last name is what they name, and nodes that call the one in their callee's field.
QUALIFIED = {"attribute", "member_expression", "selector_expression", "non_null_expression"}
CALLEE_FIELDS = {
    "call": "function",
    "call_expression": "function",
    "new_expression": "constructor",
    "jsx_opening_element": "name",
    "jsx_self_closing_element": "name",
}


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


def read_truth(root: Path, truth: Path, calls_only: bool) -> set[Row]:
    if truth.suffix == ".scip":
        return set(rows_from_scip(root, list(documents(truth)), calls_only))
    return {Row(**json.loads(line)) for line in lines_of(truth) if line.strip()}


def rows_from_scip(root: Path, index: list[Document], calls_only: bool) -> Iterator[Row]:
    """A call is a reference in callee position. Symbols with several definitions are left out."""
    index = [each for each in index if grammar_name(each.path) and (root / each.path).is_file()]
    places = definitions_in(index)
    packages = {package_of(symbol) for symbol in places}
    for document in index:
        lines = lines_of(root / document.path)
        tree = parse_file(document.path, "\n".join(lines).encode())
        for each in document.occurrences:
            symbol = each.symbol
            if symbol.endswith("#`<constructor>`()."):
                symbol = symbol.removesuffix("`<constructor>`().")
            name = name_of(symbol)
            if not name or each.is_definition:
                continue
            # The name is checked against the text, since scip-python errs through star imports.
            node = node_at(tree, lines, each, document.column_encoding)
            if node is None or node.text != name.encode() or (calls_only and not is_called(node)):
                continue
            if len(places.get(symbol, ())) == 1:
                yield Row(document.path, each.line, name, min(places[symbol]))
            elif package_of(symbol) not in packages:
                yield Row(document.path, each.line, name, ELSEWHERE)


def definitions_in(index: list[Document]) -> dict[str, set[str]]:
    """Each `path:line` that defines a symbol."""
    places: dict[str, set[str]] = defaultdict(set)
    for document in index:
        for each in document.occurrences:
            if each.is_definition and not is_local(each.symbol):
                places[each.symbol].add(f"{document.path}:{each.line}")
    return places


def package_of(symbol: str) -> str:
    return " ".join(symbol.split(" ")[:3])


def node_at(tree: Node, lines: list[str], at: Occurrence, encoding: str) -> Node | None:
    line = lines[at.line - 1] if at.line <= len(lines) else ""
    unit = len("a".encode(encoding))
    column = len(line.encode(encoding)[: at.column * unit].decode(encoding, "ignore").encode())
    return tree.named_descendant_for_point_range((at.line - 1, column), (at.line - 1, column + 1))


def is_called(node: Node) -> bool:
    is_lower_case = (node.text or b"")[:1].islower()
    while node.parent and node.parent.type in QUALIFIED and node.next_named_sibling is None:
        node = node.parent
    call = node.parent
    if call is None or call.type not in CALLEE_FIELDS:
        return False
    is_platform_tag = call.type.startswith("jsx") and node.type == "identifier" and is_lower_case
    return call.child_by_field_name(CALLEE_FIELDS[call.type]) == node and not is_platform_tag


def paths_in(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(set(folders) - SKIPPED_FOLDERS)
        paths = (Path(folder, name) for name in sorted(names))
        yield from (path.relative_to(root).as_posix() for path in paths if path.is_file())


def resolve_all(root: Path) -> list[Resolution]:
    files = {path: (root / path).read_bytes() for path in paths_in(root)}
    project = Project(
        [parse(path, content) for path, content in files.items() if language_of(path, content)],
        {path: content for path, content in files.items() if is_config(path, content)},
    )
    return [project.resolve(path) for path in project.files]


def places_of(symbols: list[Symbol]) -> dict[str, str]:
    """Each symbol's `path:line`. As in `callers`, a type and a value of one name are one target,
    and so are the alternatives that one C file has under `#if`."""
    first: dict[tuple[str, str], Symbol] = {}
    places = {}
    for symbol in symbols:
        namesake = first.setdefault((symbol.path, symbol.symbol), symbol)
        is_apart = namesake.kind == symbol.kind and not symbol.path.endswith((".c", ".h"))
        places[symbol.id] = f"{symbol.path}:{(symbol if is_apart else namesake).line}"
    return places


def answers_in(
    resolutions: list[Resolution], symbols: list[Symbol], calls_only: bool
) -> set[Answer]:
    """A call of a constructor is also its class's, and is judged once, as the constructor's."""
    by_id, places = {symbol.id: symbol for symbol in symbols}, places_of(symbols)
    answers = set()
    for file in resolutions:
        edges = [
            e for e in file.edges if e.kind == CALLS or not (calls_only or e.kind == OVERRIDES)
        ]
        owners = {(e.line, e.column, by_id[e.target].symbol.rpartition(".")[0]) for e in edges}
        for edge in edges:
            # The path in `from "./Cart"` is no use of the name `Cart` on that line.
            if by_id[edge.target].kind == "module" and not file.path.endswith((".py", ".pyi")):
                continue
            if (edge.line, edge.column, by_id[edge.target].symbol) not in owners:
                row = Row(file.path, edge.line, by_id[edge.target].name, places[edge.target])
                answers.add(Answer(row, edge.derivation, edge.confidence >= RESOLVED))
    return answers


def folded(truth: set[Row], symbols: list[Symbol]) -> set[Row]:
    """Overloads are one symbol, which `callers PATH:LINE` reaches from any of their lines."""
    spans, places = defaultdict(list), places_of(symbols)
    for symbol in symbols:
        spans[symbol.path, symbol.name].append(symbol)
    rows = set()
    for row in truth:
        path, _, line = row.target.rpartition(":")
        around = [s for s in spans[path, row.name] if s.start_line <= int(line) <= s.end_line]
        innermost = max(around, key=lambda symbol: symbol.start_line, default=None)
        rows.add(row._replace(target=places[innermost.id]) if innermost else row)
    return rows


def above(resolutions: list[Resolution], kind: str) -> Callable[[str], list[str]]:
    """From a symbol's id to itself and all that its edges of a kind lead to, nearest first."""
    steps = defaultdict(list)
    for edge in (edge for file in resolutions for edge in file.edges if edge.kind == kind):
        steps[edge.source].append(edge.target)

    def chain(start: str) -> list[str]:
        found = [start]
        for each in found:
            found += [target for target in steps[each] if target not in found]
        return found

    return chain


def with_constructors(resolutions: list[Resolution], symbols: list[Symbol]) -> list[Resolution]:
    """Makes each call of a class a call of the constructor that it runs, as `callers` does."""
    own = {each.parent: each.id for each in symbols if is_constructor(each)}
    lineage = above(resolutions, INHERITS)

    def redirected(edge: Edge) -> Edge:
        classes = lineage(edge.target) if edge.kind == CALLS else ()
        return next((edge._replace(target=own[each]) for each in classes if each in own), edge)

    return [replace(file, edges=tuple(map(redirected, file.edges))) for file in resolutions]


def as_answered(
    truth: set[Row], answers: set[Answer], resolutions: list[Resolution], symbols: list[Symbol]
) -> tuple[set[Row], set[Row]]:
    """The rows that a trace allows, and one for each site that reached the repository's code."""
    places, overridden = places_of(symbols), above(resolutions, OVERRIDES)
    ids = {(places[each.id], each.name): each.id for each in symbols}
    allowed = truth | {
        row._replace(target=places[each])
        for row in truth
        if (row.target, row.name) in ids
        for each in overridden(ids[row.target, row.name])
    }
    agreed = allowed & {each.row for each in answers if each.is_resolved}
    rows = [*sorted(row for row in truth if row.target != ELSEWHERE), *sorted(agreed)]
    return allowed, set({row[:3]: row for row in rows}.values())


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part} of {whole})" if whole else "none to judge"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--list", action="store_true", help="print each missed or wrong site")
    parser.add_argument("--references", action="store_true", help="judge every use of a name")
    parser.add_argument("--traced", action="store_true", help="the truth is the calls of a run")
    options = parser.parse_args()
    calls_only = not options.references

    resolutions = resolve_all(options.repository)
    symbols = [symbol for file in resolutions for symbol in file.symbols]
    if options.traced:
        resolutions = with_constructors(resolutions, symbols)
    answers = answers_in(resolutions, symbols, calls_only)
    truth = folded(read_truth(options.repository, options.truth, calls_only), symbols)
    wanted = {row for row in truth if row.target != ELSEWHERE}
    if options.traced:
        truth, wanted = as_answered(truth, answers, resolutions, symbols)
    sites = {row[:3] for row in truth}
    judged = [each for each in answers if each.row[:3] in sites]
    resolved = {each.row for each in judged if each.is_resolved}

    errors = {"missed": wanted - resolved, "wrong": resolved - truth} if options.list else {}
    for error, row in sorted((kind, row) for kind, rows in errors.items() for row in rows):
        source = lines_of(options.repository / row.path)[row.line - 1].strip()
        print(f"{error} {row.path}:{row.line} {row.name} -> {row.target} | {source[:100]}")
    print(f"found {share(len(wanted & resolved), len(wanted))}")
    print(f"right {share(len(resolved & truth), len(resolved))}")
    totals = Counter(each.derivation for each in judged)
    agreed = Counter(each.derivation for each in judged if each.row in truth)
    for derivation, total in totals.most_common():
        print(f"  {derivation:12} {share(agreed[derivation], total)}")


if __name__ == "__main__":
    main()
