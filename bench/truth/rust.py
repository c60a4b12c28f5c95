"""Prints the calls in rust-analyzer's index of a repository, as rows for `bench.calls`.

    rust-analyzer scip REPOSITORY --output index.scip
    python -m bench.truth.rust REPOSITORY index.scip > truth.jsonl

A call is a function, method, tuple constructor or macro in callee position, also among a macro's
arguments. Symbols that the index defines in several places are left out.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from bench.calls import ELSEWHERE, Row, definitions_in, lines_of, node_at, package_of
from firsthand_indexer.domains.scip.reader import documents, name_of
from firsthand_indexer.syntax.trees import parse

# For each node that can be a callee, the field that leads to the called name.
CALLEE_PATHS = {
    "call_expression": "function",
    "macro_invocation": "macro",
    "generic_function": "function",
    "field_expression": "field",
    "scoped_identifier": "name",
}


def is_called(node: Node) -> bool:
    if node.parent and node.parent.type == "token_tree":
        after = node.next_sibling
        return after is not None and (after.text or b"")[:1] in (b"(", b"!") and after.type != "!="
    while (outer := node.parent) and outer.type in CALLEE_PATHS:
        if outer.child_by_field_name(CALLEE_PATHS[outer.type]) != node:
            break
        if outer.type in ("call_expression", "macro_invocation"):
            return True
        node = outer
    return False


def rows(root: Path, index_file: Path) -> Iterator[Row]:
    index = [each for each in documents(index_file) if (root / each.path).is_file()]
    places = definitions_in(index)
    packages = {package_of(symbol) for symbol in places}
    for document in index:
        lines = lines_of(root / document.path)
        tree = parse("rust", "\n".join(lines).encode())
        for each in document.occurrences:
            name = name_of(each.symbol)
            node = node_at(tree, lines, each, document.column_encoding)
            if each.is_definition or not node or node.text != name.encode() or not is_called(node):
                continue
            if len(places.get(each.symbol, ())) == 1:
                yield Row(document.path, each.line, name, min(places[each.symbol]))
            elif package_of(each.symbol) not in packages:
                yield Row(document.path, each.line, name, ELSEWHERE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("index", type=Path)
    options = parser.parse_args()
    for row in sorted(set(rows(options.repository, options.index))):
        print(json.dumps(row._asdict()))


if __name__ == "__main__":
    main()
