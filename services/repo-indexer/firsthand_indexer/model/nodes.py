"""The nodes and edges that every domain adds to a repository graph."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from firsthand_indexer.model.symbols import ID_SEPARATOR

CODE = "code"
# A file defines its module, and a module or class what is directly inside it.
DEFINES = "defines"
FILE = "file:"
PREFIXES = (FILE, "table:", "endpoint:", "commit:", "author:")


class Node(NamedTuple):
    """Something that is not a symbol. Its id is one of `PREFIXES`, then its name."""

    id: str
    path: str = ""  # Where it is declared, if in a file.
    line: int = 0
    detail: str = ""  # One line about it: a commit's subject, a table's columns.


class Link(NamedTuple):
    """An edge of any domain. Each end is a symbol's id or a node's."""

    source: str
    target: str
    kind: str
    domain: str
    derivation: str
    confidence: float
    path: str = ""  # Where to check it, if in a file.
    line: int = 0
    detail: str = ""  # The rest of the evidence.
    column: int = 0

    @property
    def evidence(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return ", ".join(part for part in (place, self.detail) if part)


def is_symbol(node: str) -> bool:
    return ID_SEPARATOR in node and not node.startswith(PREFIXES)


def defines(owner: str, node: str, path: str) -> Link:
    return Link(owner, node, DEFINES, CODE, "scope", 1.0, path)


def by_end(links: Iterable[Link]) -> dict[str, list[Link]]:
    ends: dict[str, list[Link]] = {}
    for link in links:
        for end in {link.source, link.target}:
            ends.setdefault(end, []).append(link)
    return ends


def code_links(path: str, edges: Iterable[Sequence[Any]]) -> list[Link]:
    return [
        Link(source, target, kind, CODE, derivation, confidence, path, line, "", column)
        for source, target, kind, line, column, derivation, confidence in edges
    ]
