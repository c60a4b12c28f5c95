"""SQL in the string literals of source code."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from firsthand_indexer.analysis.outline.lowering import line_of
from firsthand_indexer.syntax import literals
from firsthand_indexer.syntax.grammars import language_name
from firsthand_indexer.syntax.text import source_of
from firsthand_indexer.syntax.trees import parse_file

from .accesses import HOLE, Access
from .changes import Change, Drop, DropColumn, DropConstraint
from .script_splitter import dialect_of, split

# Enough of a statement to tell it from most sentences that start with the same word.
_SHAPE = (
    r"""(?:select\s(?:[^;"]|"(?!"")){1,4000}?(?:\b|(?<=\\n))from\s|delete\s+(?:\w+\s+)?from\s"""
    r"|(?:insert|replace|merge)\s+(?:or\s+\w+\s+|ignore\s+)?into\s|truncate\s+(?:table\s|\S+$)"
    r"|update\s(?!%)[^;]{1,200}?\sset\s"
    r"|with\s+(?:recursive\s+)?\w+(?:\([^)]*\))?\s+as\s*(?:\w+\s+){0,2}\("
    r"|(?:create|alter|drop)\s+(?:(?:or|replace|unique|virtual|materialized)\s+){0,3}"
    r"(?:table|view|index|type)\s)(?!%)"
)
_STATEMENT = re.compile(rf"[\s(]*(?:{_SHAPE})", re.IGNORECASE)
# In source, words may also be parted by an escape or by the end of one literal.
_SOURCE_SHAPE = _SHAPE.replace(r"\s", r"""(?:\\[nt]|[\s"'+.])""").replace(
    r"\S+$", "[\"'`]?\\w+[\"'`;]"
)
# A quote or a heredoc's first line, then comments or brackets, then a statement.
SIGNS = (
    rb"""["'`<](?:<[<~-]?['"]?\w[^\n]{0,80}\n|(?<!<))(?:[\s(]|\\n?|--[^\n]*\n|/\*[^*]*\*/){0,200}+"""
    rb"(?=[SIUDRMTWCAsiudrmtwca])(?=((?i:%b)))" % _SOURCE_SHAPE.encode()
)
_START = re.compile(SIGNS)
_DDL = re.compile(r"(?:create|alter|drop)\s", re.IGNORECASE)
_COMPUTED_NAME = re.compile(rf"[^(]*(?:{HOLE}|[%{{])")
_BACKWARDS = re.compile(rb"\b(?:[Dd]own|downgrade|rollback)\w*\s*[(=:]|reverse_sql")
_UP_THEN_DOWN = re.compile(rb"\b(?:[Uu]p|upgrade)\s*\(.*?\b(?:[Dd]own|downgrade)\s*\(", re.DOTALL)
_CONCATENATIONS = ("binary_operator", "binary_expression", "parenthesized_expression")


@dataclass(frozen=True)
class EmbeddedSql:
    accesses: tuple[Access, ...] = ()
    changes: tuple[Change, ...] = ()


def signs_of(tables: Iterable[str]) -> bytes:
    """A pattern for SQL that is near one of these names."""
    names = b"|".join(re.escape(table.rpartition(".")[2].encode()) for table in sorted(tables))
    return rb"%b(?s:.{0,2000}?)\b(?i:%b)\b" % (SIGNS, names)


def read(path: str, content: bytes) -> EmbeddedSql:
    source = source_of(content)
    starts = [found.start(1) for found in _START.finditer(source)]
    if not starts or not language_name(path):
        return EmbeddedSql()
    accesses: list[Access] = []
    changes: list[Change] = []
    if "migrat" in path.lower() and (halves := _UP_THEN_DOWN.search(source)):
        # What follows undoes the migration.
        starts = [start for start in starts if start < halves.end()]
    for script, line in _scripts(parse_file(path, source), source, starts):
        dialect = dialect_of(script)
        for statement in split(script, dialect, line):
            if not _STATEMENT.match(statement.text):
                continue
            # Both import sqlglot.
            from . import ddl, queries

            if not _DDL.match(statement.text):
                accesses += queries.accesses(statement, dialect)
            elif not _COMPUTED_NAME.match(statement.text):
                changes += ddl.read([statement], path, dialect)[0]
    return EmbeddedSql(tuple(accesses), tuple(_without_resets(changes, path, source)))


def _without_resets(found: list[Change], path: str, source: bytes) -> Iterator[Change]:
    """Nothing says when code runs. What it drops is a reset, unless the file only migrates up."""
    if "migrat" in path.lower() and (_UP_THEN_DOWN.search(source) or not _BACKWARDS.search(source)):
        return iter(found)
    return (each for each in found if not isinstance(each, Drop | DropColumn | DropConstraint))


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
    if node and not literals.is_string(node):
        node = node.parent
    if node is None or not literals.is_string(node):
        return None
    while (parent := node.parent) and (literals.is_string(parent) or _concatenates(parent)):
        node = parent
    return node


def _concatenates(node: Node) -> bool:
    operator = literals.text(node.child_by_field_name("operator"))
    return node.type in _CONCATENATIONS and operator in ("+", ".", "")


def _is_docstring(node: Node) -> bool:
    holder = node.parent.type if node.parent else ""
    return node.type == "string" and holder in ("expression_statement", "block", "module")


def _parts(expression: Node, source: bytes) -> Iterator[str]:
    pending = [expression]
    while pending:
        node = pending.pop()
        if _concatenates(node):
            pending += reversed(node.named_children)
        elif literals.is_string(node):
            for piece in literals.pieces(node):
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
