"""The nodes and edges that every domain adds to a repository graph."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from firsthand_indexer.model.symbols import ID_SEPARATOR

# Domains.
CODE, GIT, SCHEMA, HTTP, COVERAGE = "code", "git", "schema", "http", "coverage"
CONFIG = "config"

# How the id of each kind of node starts.
FILE, TABLE, ENDPOINT, COMMIT, AUTHOR = "file:", "table:", "endpoint:", "commit:", "author:"
ENV = "env:"
DOMAIN_OF = {FILE: CODE, TABLE: SCHEMA, ENDPOINT: HTTP, ENV: CONFIG, COMMIT: GIT, AUTHOR: GIT}
PREFIXES = tuple(DOMAIN_OF)

# Kinds of edge, beside those of the code in `symbols`.
DEFINES = "defines"  # A file defines its module, and a module or class what is directly inside it.
SERVES = "serves"
REQUESTS = "requests"
QUERIES = "queries"
READS, SETS = "reads", "sets"  # Of an environment variable.
COVERS = "covers"
AUTHORED_BY = "authored_by"
CHANGED = "changed"
MERGED = "merged"

# How a QUERIES edge uses its table. A mention only spells the table's name.
READ, WRITE, MENTION = "read", "write", "mention"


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


class Declaration(NamedTuple):
    """What a table or an endpoint is, in a form that a memory's anchor can be checked against."""

    node: str
    path: str  # Empty when no file declares it.
    text: str  # Position and formatting do not change it.
    symbols: tuple[str, ...] = ()  # The ids of an endpoint's handlers.


def access_of(link: Link) -> str:
    return link.detail.partition(" ")[0]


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
