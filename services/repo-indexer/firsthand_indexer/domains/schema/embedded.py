"""SQL in the string literals of source code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from firsthand_indexer.domains.outline import grammars
from firsthand_indexer.domains.outline.lowering import line_of

from .accesses import HOLE, Access
from .changes import Change
from .statements import dialect_of, split

_OPENING = rb"(?:select|insert|update|delete|replace|merge|truncate|with|create|alter|drop)(?:\s|\\n|[\"'])"
# A quote or a heredoc's first line, then comments or brackets, then a statement's first word.
_START = re.compile(
    rb"(?:[\"'`]|<<[<~-]?['\"]?\w+[^\n]{0,80}\n)(?:[\s(]|\\n?|--[^\n]*\n|/\*[^*]*\*/){0,200}+"
    rb"(" + _OPENING + rb")",
    re.IGNORECASE,
)
SIGNS = b"(?i)" + _START.pattern
# Enough of a statement to tell it from most sentences that start with the same word.
_SHAPE = (
    r"select\s.{1,4000}?\bfrom\s|(?:insert|replace|merge)\s+(?:or\s+\w+\s+|ignore\s+)?into\s"
    r"|update\s.{1,200}?\sset\s|delete\s+(?:\w+\s+)?from\s|truncate\s|with\s.{1,200}?\sas\s*\("
    r"|(?:create|alter|drop)\s+(?:\w+\s+){0,3}(?:table|view|index|type)\s"
)
_STATEMENT = re.compile(rf"[\s(]*(?:{_SHAPE})", re.IGNORECASE | re.DOTALL)
_ROUGH_STATEMENT = re.compile(_SHAPE.replace(r"\s", r"[\s\\\"'+.]").encode(), re.I | re.DOTALL)
_DDL = re.compile(r"(?:create|alter|drop)\s", re.IGNORECASE)
_CONCATENATIONS = ("binary_operator", "binary_expression", "parenthesized_expression")


@dataclass(frozen=True)
class EmbeddedSql:
    accesses: tuple[Access, ...] = ()
    changes: tuple[Change, ...] = ()


def read(path: str, content: bytes) -> EmbeddedSql:
    source = grammars.source_of(content)
    starts = [
        found.start(1)
        for found in _START.finditer(source)
        if _ROUGH_STATEMENT.match(source, found.start(1))
    ]
    if not starts or not grammars.language_name(path):
        return EmbeddedSql()
    accesses: list[Access] = []
    changes: list[Change] = []
    for script, line in _scripts(grammars.parse(path, source), source, starts):
        dialect = dialect_of(script)
        for statement in split(script, dialect, line):
            if not _STATEMENT.match(statement.text):
                continue
            # Both import sqlglot.
            from . import ddl, queries

            if not _DDL.match(statement.text):
                accesses += queries.accesses(statement, dialect)
            elif HOLE not in statement.text.partition("(")[0]:
                changes += ddl.read([statement], path, dialect)[0]
    return EmbeddedSql(tuple(accesses), tuple(changes))


def _scripts(root: Node, source: bytes, starts: list[int]) -> Iterator[tuple[str, int]]:
    """The text and first line of each string expression that holds one of the offsets."""
    read_to = 0
    for start in starts:
        node = _expression(root.descendant_for_byte_range(start, start + 1))
        if node and start >= read_to and not _is_docstring(node):
            read_to = node.end_byte
            # A heredoc's text starts on the line after its mark.
            skipped = node.type in ("heredoc", "nowdoc")
            yield "".join(_parts(node, source)), line_of(node) + skipped


def _expression(node: Node | None) -> Node | None:
    if node and not grammars.is_string(node):
        node = node.parent
    if node is None or not grammars.is_string(node):
        return None
    while (parent := node.parent) and (grammars.is_string(parent) or _concatenates(parent)):
        node = parent
    return node


def _concatenates(node: Node) -> bool:
    operator = grammars.text(node.child_by_field_name("operator"))
    return node.type in _CONCATENATIONS and operator in ("+", ".", "")


def _is_docstring(node: Node) -> bool:
    return node.parent is not None and node.parent.type in ("expression_statement", "block")


def _parts(expression: Node, source: bytes) -> Iterator[str]:
    pending = [expression]
    while pending:
        node = pending.pop()
        if _concatenates(node):
            pending += reversed(node.named_children)
        elif grammars.is_string(node):
            for piece in grammars.pieces(node):
                yield piece if isinstance(piece, str) else _interpolated(piece, source)
        elif node.type != "comment":
            yield _interpolated(node, source)


def _interpolated(node: Node, source: bytes) -> str:
    """The word that a constant of the same file holds, which is often a table's name."""
    name = re.fullmatch(rb"\$?\{?(?:\w+(?:\.|::))?([A-Z]\w*)\}?", node.text or b"")
    if name:
        values = re.findall(rb"\b%b\b(?:: *\w+)? *= *[\"']([\w.]+)[\"']" % name[1], source)
        if len(values) == 1:
            return str(values[0].decode())
    return HOLE
