"""The definitions of a C or C++ file, from a query's matches. Stored anchors rest on their keys.

@definition.KIND  a definition, with its @name, which may be qualified, and its @parameters
@variable.type    beside a field: its type
@is_test          beside a function: it is a test, named with a @name.suffix

Where two patterns match one name, the one with more captures is taken, so some captures exist only
to be counted.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from tree_sitter import Node, Query, QueryCursor

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.headings import describe
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.syntax.grammars import grammar
from firsthand_indexer.syntax.repairs import without_macros

from . import marks

Match = dict[str, Node]

_HOLDER_KINDS = facts.CLASS_KINDS | {"namespace"}
_TYPE_KINDS = _HOLDER_KINDS | {"type"}
# From a line's start, words or a macro such as `API(int)`, then a name and its parameters.
_PROTOTYPE = re.compile(
    rb"^(?=\w)(?:\w+\([\w *]*\) +)?(?:\w+[ \t*]+)*\(?(?P<name>[A-Za-z_]\w*)\)?[ \t]*\(",
    re.MULTILINE,
)
_WORDS = re.compile(r"[^\W\d]\w*")


@cache
def _query(language: str, more: str) -> Query:
    own = files(__package__).joinpath("definitions.scm").read_text(encoding="utf-8")
    return Query(grammar(language), f"{own}\n{more}")


def prototypes(source: bytes) -> Iterator[re.Match[bytes]]:
    """Each `name` that a header seems to declare, by the text alone."""
    return _PROTOTYPE.finditer(source)


def _key(parent: Draft, name: str) -> str:
    return f"{parent.key}.{name}" if parent.key else name


@dataclass
class Block:
    """A definition that the reading is inside."""

    owner: Draft  # Whose sites these are.
    parent: Draft  # Whose key the definitions in it extend.
    end: int
    class_name: str
    variables: dict[str, str] = field(default_factory=dict)  # Each one's type, or "".


class Definitions:
    """C++ adds patterns, and reads their matches in `use`."""

    patterns = ""
    roles: tuple[str, ...] = ()  # Where several patterns match one name, the first of these wins.

    def __init__(self, builder: FactsBuilder) -> None:
        self.builder = builder
        self.blocks = [Block(builder.module, builder.module, len(builder.source) + 1, "")]
        self.offered: dict[str, list[int]] = defaultdict(list)

    def read(self) -> Node:
        builder = self.builder
        builder.source = without_macros(builder.source)
        root = builder.parse(builder.language)
        builder.notes.clear()  # Without a preprocessor, most C has syntax errors.
        builder.provides.append(marks.header(builder.path.rpartition("/")[2]))
        for role, match in self._matches(root):
            while match[role].start_byte >= self.blocks[-1].end:
                self.blocks.pop()
            if role in self.roles:
                self.use(role, match)
            else:
                self._define(role.partition(".")[2], match[role], match)
        for tag, expressions in self.offered.items():
            builder.exports[tag] = builder.add(facts.UNION, "", *expressions)
            builder.provides.append(tag)
        return root

    def use(self, role: str, match: Match) -> None:
        """Read a match that has one of `roles`."""

    def type_name(self, node: Node) -> str:
        """The `C` of `const a::b::C<D>`."""
        head = re.split(r"[<(\[]", self.builder.text(node), maxsplit=1)[0]
        return ["", *_WORDS.findall(head)][-1]

    def _matches(self, root: Node) -> list[tuple[str, Match]]:
        """One match for each name, in source order, a definition before what it holds."""
        best: dict[int, tuple[tuple[int, int, int], str, Match]] = {}
        cursor = QueryCursor(_query(self.builder.language, self.patterns))
        for pattern, captures in cursor.matches(root):
            match = {name: nodes[0] for name, nodes in captures.items()}
            role = next(name for name in match if name in self.roles or "definition." in name)
            rank = (self.roles.index(role) if role in self.roles else -1, -len(match), pattern)
            place = (match.get("is_test") or match.get("name", match[role])).start_byte
            if place not in best or rank < best[place][0]:
                best[place] = (rank, role, match)
        found = sorted(best.values(), key=lambda each: (each[2][each[1]].start_byte, each[0]))
        return [(role, match) for _, role, match in found]

    def _define(self, kind: str, span: Node, match: Match) -> None:
        builder, block, at = self.builder, self.blocks[-1], match["name"]
        parent, holder = block.parent, block.class_name
        if parent.kind in facts.CALLABLE_KINDS:
            holder = ""
        while at.type == "qualified_identifier" and (inner := at.child_by_field_name("name")):
            # After an unknown macro the grammar takes a result type for a class, without `::`.
            if not any(each.is_missing for each in at.children):
                holder = self.type_name(at.children[0])
                key = _key(parent, holder)
                parent = builder.drafts.get(key) or replace(parent, key=key, kind="class")
            at = inner
        if kind == "function" and holder and "is_test" not in match:
            kind = "method"
        name = " ".join(builder.text(at).lstrip(":").split())
        if "name.suffix" in match:
            name = f"{name}_{builder.text(match['name.suffix'])}"
        if kind in facts.CLASS_KINDS and builder.drafts.get(_key(parent, name)) is block.owner:
            # `typedef struct a {...} a;` defines one thing.
            block.owner.kind, block.parent = kind, block.owner
            return
        draft = builder.define(parent, name, kind, at, span)
        if parent.key not in builder.drafts:
            draft.parent = block.owner.key
        describe(builder, draft, span, match["name"])
        if "parameters" in match:
            draft.value = builder.add(facts.OUTSIDE, str(len(parts(match["parameters"]))))
        reference = builder.add(facts.DEFINITION, draft.key)
        class_name = (
            draft.name if kind in facts.CLASS_KINDS else "" if kind == "namespace" else holder
        )
        if "is_test" in match:  # A test's body is a method of its fixture.
            draft.flags |= facts.TEST
            class_name = builder.text(at)
        elif kind in _TYPE_KINDS:
            self.offered[marks.types(name)].append(reference)
        elif kind in facts.CALLABLE_KINDS:
            self.offered[marks.members(holder, name)].append(reference)
        if "variable.type" in match:
            block.variables[name] = self.type_name(match["variable.type"])
        # A field owns the uses in its declaration, but its neighbours there are not inside it.
        holds = kind in _HOLDER_KINDS | facts.CALLABLE_KINDS
        variables = {} if holds else block.variables
        inner_parent = draft if holds else block.parent
        self.blocks.append(Block(draft, inner_parent, span.end_byte, class_name, variables))
