"""Collects a file's facts while a language walks its syntax tree."""

from __future__ import annotations

import posixpath
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from operator import sub

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Definition, Expression, FileFacts
from firsthand_indexer.syntax import trees
from firsthand_indexer.syntax.embedded.excerpt import Excerpt

# Longer signatures and doc lines end in an ellipsis; the source has the rest.
MAX_SIGNATURE = 300
MAX_DOC = 200
MAX_STATEMENT = 120

_CONTINUATION_BYTE = re.compile(rb"[\x80-\xbf]")  # In UTF-8, it begins no character.
_LINE_COMMENT = re.compile(r"(?<=\s)(?:#|//) [^\n\"']*(?=\n)")
_BODIED_KINDS = facts.CALLABLE_KINDS | {"property"}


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
    """`source` is UTF-8 with `\\n` line endings, whatever the file held.

    Where the code is only part of its file, `source` is the excerpt's. The facts have the file's
    own positions.
    """

    def __init__(
        self, path: str, language: str, source: bytes, excerpt: Excerpt | None = None
    ) -> None:
        self.excerpt = excerpt
        self.path = path
        self.language = language  # A reader may correct it, as for a C++ header named `.h`.
        self.source = source
        self.root: Node | None = None
        self.exports: dict[str, int] = {}
        self.wildcards: list[int] = []
        self.provides: list[str] = []
        self.notes: list[str] = []
        self.expressions: list[Expression] = [(facts.UNKNOWN, ""), (facts.OUTSIDE, "")]
        stem = posixpath.splitext(path)[0].rpartition("/")[2]
        self.module = Draft(0, "", stem, "module", "", 0, 0, len(source))
        self.drafts = {"": self.module}
        self._ascii = source.decode() if source.isascii() else ""  # Offsets then count characters.
        self._interned: dict[Expression, int] = {}
        self._repeats: dict[str, int] = {}
        self._sites: list[tuple[int, int, int, int]] = []

    def parse(self, grammar: str) -> Node:
        """The root of the syntax tree. A syntax error is noted, and the rest is still read."""
        root = self.root = trees.parse(grammar, self.source)
        if root.has_error:
            line = self.line_of(trees.first_error(root).start_byte)
            self.notes.append(f"syntax error near line {line}; the rest of the file is indexed")
        return root

    def line_of(self, offset: int) -> int:
        return _Lines(self.source, self.excerpt).lines([offset])[0]

    def text(self, node: Node) -> str:
        if self._ascii:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def signature(self, start: int, end: int, limit: int = MAX_SIGNATURE) -> str:
        """The source between two offsets, on one line and without its line comments."""
        words = self.source[start : min(end, start + 16 * limit)].decode(errors="ignore")
        if "\n" in words:
            words = " ".join(_LINE_COMMENT.sub("", words).split())
            words = words.replace("( ", "(").replace(", )", ")").replace(" )", ")")
        return _shorten(words.strip(), limit)

    def statement(self, start: int, end: int) -> str:
        """A variable's signature: the beginning of its statement."""
        return self.signature(start, end, MAX_STATEMENT)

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
        if parent.kind in _BODIED_KINDS or parent.flags & facts.LOCAL:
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

    def site_at(self, kind: int, expression: int, owner: Draft, offset: int) -> None:
        """The same for a name in text that the grammar leaves whole, such as a C macro's body."""
        self._sites.append((offset, kind, expression, owner.index))

    def local(self, at: Node) -> None:
        """Record that the name `at` is a local variable's or a parameter's, and so no symbol's."""
        self._sites.append((at.start_byte, facts.LOCAL_SITE, facts.UNKNOWN, 0))

    def finish(self, *, skipped: bool = False) -> FileFacts:
        lines = _Lines(self.source, self.excerpt)
        offsets, kinds, expressions, owners = tuple(zip(*self._sites, strict=True)) or ((),) * 4
        sites = array("I", kinds + expressions + owners)
        for column in lines.positions(offsets):
            sites.fromlist(column)
        return FileFacts(
            self.path,
            self.language,
            _definitions(list(self.drafts.values()), lines),
            tuple(self.expressions),
            self.exports,
            tuple(self.wildcards),
            tuple(dict.fromkeys(self.provides)),
            sites.tobytes(),
            tuple(self.notes),
            skipped,
        )


class _Lines:
    """Turns byte offsets into lines and columns, a whole file's at once for speed."""

    def __init__(self, source: bytes, excerpt: Excerpt | None) -> None:
        self._excerpt, source = excerpt, excerpt.source if excerpt else source
        found = () if source.isascii() else _CONTINUATION_BYTE.finditer(source)
        self._continuations = [match.start() for match in found]
        lengths = map(len, source.splitlines(keepends=True))
        self._starts = [0, 0, *accumulate(lengths)][: source.count(b"\n") + 2]  # By line number.

    def lines(self, offsets: Iterable[int]) -> list[int]:
        return self._lines(self._excerpt.origins(offsets) if self._excerpt else offsets)

    def _lines(self, offsets: Iterable[int]) -> list[int]:
        return list(map(partial(bisect_right, self._starts[1:]), offsets))

    def positions(self, offsets: Sequence[int]) -> tuple[list[int], list[int]]:
        offsets = self._excerpt.origins(offsets) if self._excerpt else offsets
        lines = self._lines(offsets)
        starts = list(map(self._starts.__getitem__, lines))
        if self._continuations:
            offsets, starts = self._characters(offsets), self._characters(starts)
        return lines, list(map(sub, offsets, starts))

    def _characters(self, offsets: Sequence[int]) -> list[int]:
        return [offset - bisect_left(self._continuations, offset) for offset in offsets]


def _definitions(drafts: list[Draft], lines: _Lines) -> tuple[Definition, ...]:
    places = zip(
        *lines.positions([draft.at for draft in drafts]),
        lines.lines(draft.start for draft in drafts),
        lines.lines(max(draft.start, draft.end - 1) for draft in drafts),
        strict=True,
    )
    return tuple(
        Definition(
            draft.key,
            draft.name,
            draft.kind,
            draft.parent,
            *place,
            draft.signature,
            _shorten(draft.doc, MAX_DOC),
            draft.flags,
            draft.value,
            tuple(draft.bases),
            tuple(draft.type_parameters),
        )
        for draft, place in zip(drafts, places, strict=True)
    )


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
