"""Collects a file's facts while a language walks its syntax tree."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate

from tree_sitter import Node, Parser

from . import facts
from .facts import Definition, Expression, FileFacts

# Longer signatures and doc lines end in an ellipsis; the source has the rest.
MAX_SIGNATURE = 300
MAX_DOC = 200
SHORT_STATEMENT = 120


@dataclass(slots=True)
class Draft:
    """A definition that is still being read. Positions are byte offsets."""

    index: int
    key: str
    name: str
    kind: str
    parent: str
    at: int
    start: int
    end: int
    signature: str = ""
    doc: str = ""
    flags: int = 0
    value: int = facts.UNKNOWN
    bases: list[int] = field(default_factory=list)
    type_parameters: list[int] = field(default_factory=list)


class FactsBuilder:
    """`source` is UTF-8 with `\\n` line endings, whatever the file held."""

    def __init__(self, path: str, language: str, source: bytes) -> None:
        self.path = path
        self.source = source
        self.exports: dict[str, int] = {}
        self.wildcards: list[int] = []
        self.provides: list[str] = []
        self.notes: list[str] = []
        self.expressions: list[Expression] = [(facts.UNKNOWN, ""), (facts.OUTSIDE, "")]
        stem = path.rpartition("/")[2].rpartition(".")[0]
        self.module = Draft(0, "", stem, "module", "", 0, 0, len(source))
        self.drafts = {"": self.module}
        self._language = language
        self._interned: dict[Expression, int] = {}
        self._repeats: dict[str, int] = {}
        self._sites: list[tuple[int, int, int, int]] = []

    def parse(self, parser: Parser, respell: Callable[[bytes], bytes] | None = None) -> Node:
        """The root of the syntax tree. A syntax error is noted, and the rest is still read.

        `respell` gives source that the grammar fails on a second try, with no position moved.
        """
        root = parser.parse(self.source).root_node
        if root.has_error and respell and (respelled := respell(self.source)) != self.source:
            second = parser.parse(respelled).root_node
            if (
                not second.has_error
                or _first_error(second).start_byte > _first_error(root).start_byte
            ):
                root = second
        if root.has_error:
            line = self.source.count(b"\n", 0, _first_error(root).start_byte) + 1
            self.notes.append(f"syntax error near line {line}; the rest of the file is indexed")
        return root

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def signature(self, start: int, end: int) -> str:
        """The source between two offsets, on one line."""
        words = self.source[start : min(end, start + 8 * MAX_SIGNATURE)].decode(errors="ignore")
        line = " ".join(words.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
        return _shorten(line, MAX_SIGNATURE)

    def statement(self, start: int, end: int) -> str:
        """A variable's signature: its whole statement if that is short, else the first line."""
        line_end = self.source.find(b"\n", start, end)
        if end - start <= SHORT_STATEMENT or line_end < 0:
            return self.signature(start, end)
        return self.signature(start, line_end) + " …"

    def define(self, parent: Draft, name: str, kind: str, at: Node, span: Node) -> Draft:
        """Add a definition whose name is the node `at`."""
        key = f"{parent.key}.{name}" if parent.key else name
        if key in self.drafts:
            self._repeats[key] = self._repeats.get(key, 1) + 1
            key = f"{key}#{self._repeats[key]}"
        draft = Draft(
            len(self.drafts),
            key,
            name,
            kind,
            parent.key,
            at.start_byte,
            span.start_byte,
            span.end_byte,
        )
        if parent.kind in facts.CALLABLE_KINDS or parent.flags & facts.LOCAL:
            draft.flags = facts.LOCAL
        self.drafts[key] = draft
        return draft

    def add(self, *expression: int | str) -> int:
        """The index of `(operator, text, *operands)`. Equal expressions share one."""
        index = self._interned.get(expression)
        if index is None:
            index = self._interned[expression] = len(self.expressions)
            self.expressions.append(expression)
        return index

    def union(self, alternatives: list[int]) -> int:
        distinct = dict.fromkeys(alternatives)
        if len(distinct) > 1:
            return self.add(facts.UNION, "", *distinct)
        return next(iter(distinct), facts.UNKNOWN)

    def reserve(self) -> int:
        """An index for an expression that is known only later; assign to `expressions[index]`."""
        self.expressions.append((facts.UNKNOWN, ""))
        return len(self.expressions) - 1

    def site(self, kind: int, expression: int, owner: Draft, at: Node) -> None:
        """Record that the name `at`, inside `owner`, uses whatever `expression` names."""
        self._sites.append((at.start_byte, kind, expression, owner.index))

    def finish(self, *, skipped: bool = False) -> FileFacts:
        lines = _Lines(self.source)
        sites = array("I")
        for at, kind, expression, owner in sorted(self._sites):
            sites.extend((kind, expression, owner, *lines.position(at)))
        return FileFacts(
            self.path,
            self._language,
            tuple(_definition(draft, lines) for draft in self.drafts.values()),
            tuple(self.expressions),
            self.exports,
            tuple(self.wildcards),
            tuple(dict.fromkeys(self.provides)),
            sites.tobytes(),
            tuple(self.notes),
            skipped,
        )


class _Lines:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._ascii = source.isascii()
        self._starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        start = self._starts[line - 1]
        if self._ascii:
            return line, offset - start
        return line, len(self._source[start:offset].decode(errors="replace"))


def _definition(draft: Draft, lines: _Lines) -> Definition:
    return Definition(
        draft.key,
        draft.name,
        draft.kind,
        draft.parent,
        *lines.position(draft.at),
        lines.line(draft.start),
        lines.line(max(draft.start, draft.end - 1)),
        draft.signature,
        _shorten(draft.doc, MAX_DOC),
        draft.flags,
        draft.value,
        tuple(draft.bases),
        tuple(draft.type_parameters),
    )


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node
