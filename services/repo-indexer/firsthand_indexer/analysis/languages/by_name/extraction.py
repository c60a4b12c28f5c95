"""From a query's matches to facts. A match has one of these captures:

@definition.KIND  a definition, with its @name, which may be qualified, and its @parameters
@members          a block that adds members to the class @name, as Rust's `impl` does
@call             a called name, with its @receiver or @scope and its @arguments, if any
@call.bare        a name that is a call unless a variable has it
@call.type        a type that is built
@type             a type that is mentioned
@inherits, @implements  a base of the class around it
@variable         a variable's name, with its @variable.type if that is stated
@is_test          beside a definition: it is a test, perhaps named with a @name.suffix
@test             something that marks the definition around or after it as a test
@package          what the file's dotted names begin with

Where two patterns match one name, the one with more captures is taken, so some captures exist only
to be counted.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from tree_sitter import Node, QueryCursor

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.doc_comments import comment_above, first_line
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.syntax.repairs import without_macros

from . import uses
from .dialects import Dialect, dialect_of, query
from .uses import Use

Match = dict[str, Node]

# Where several patterns match one name, the first of these wins.
_ROLES = (
    "package",
    "members",
    "definition",
    "variable",
    "inherits",
    "implements",
    "call.type",
    "call",
    "call.bare",
    "type",
    "test",
)
_TYPE_SITES = {
    "inherits": facts.INHERIT_SITE,
    "implements": facts.IMPLEMENT_SITE,
    "call.type": facts.CALL_SITE,
    "type": facts.TYPE_SITE,
}
_SELF = frozenset({"self", "this", "Self", "self.class"})
_SUPER = frozenset({"super", "base"})
_UNSTATED = frozenset({"var", "auto"})
_HOLDER_KINDS = facts.CLASS_KINDS | {"namespace"}
_TYPE_KINDS = _HOLDER_KINDS | {"type"}
_HEAD_ENDS = ("return_type", "parameters", "declarator")
_WORDS = re.compile(r"[^\W\d]\w*")


def extract(stated: Dialect, builder: FactsBuilder) -> None:
    dialect = dialect_of(stated, builder.path, builder.source)
    if dialect.family == "c":
        builder.source = without_macros(builder.source)
    root = builder.parse(dialect.grammar)
    if dialect.family == "c":
        builder.notes.clear()  # Without a preprocessor, most C has syntax errors.
    file = _File(dialect, builder)
    for role, match in _matches(dialect, root):
        file.read(role, match)
    file.finish()


def _matches(dialect: Dialect, root: Node) -> list[tuple[str, Match]]:
    """One match for each name, in source order, a definition before what it holds."""
    best: dict[tuple[int, bool], tuple[tuple[int, int, int], str, Match]] = {}
    for pattern, captures in QueryCursor(query(dialect)).matches(root):
        match = {name: nodes[0] for name, nodes in captures.items()}
        role = next(name for name in match if name in _ROLES or name.startswith("definition."))
        rank = (_ROLES.index("definition" if role not in _ROLES else role), -len(match), pattern)
        is_block = role in ("members", "test")
        at = match[role] if is_block else match.get("is_test") or match.get("name", match[role])
        place = (at.start_byte, is_block)
        if place not in best or rank < best[place][0]:
            best[place] = (rank, role, match)
    found = sorted(best.values(), key=lambda each: (each[2][each[1]].start_byte, each[0]))
    return [(role, match) for _, role, match in found]


def _key(parent: Draft, name: str) -> str:
    return f"{parent.key}.{name}" if parent.key else name


@dataclass
class _Block:
    """A definition that the reading is inside."""

    owner: Draft  # Whose sites these are.
    parent: Draft  # Whose key the definitions in it extend.
    end: int
    class_name: str
    variables: dict[str, str] = field(default_factory=dict)  # Each one's type, or "".


class _File:
    def __init__(self, dialect: Dialect, builder: FactsBuilder) -> None:
        self.dialect = dialect
        self.builder = builder
        self.blocks = [_Block(builder.module, builder.module, len(builder.source) + 1, "")]
        self.offered: dict[str, list[int]] = defaultdict(list)
        self.bases: dict[str, list[str]] = defaultdict(list)
        self.next_is_test = False

    def read(self, role: str, match: Match) -> None:
        node, builder = match[role], self.builder
        while node.start_byte >= self.blocks[-1].end:
            self.blocks.pop()
        block = self.blocks[-1]
        if role.startswith("definition."):
            self._define(role.partition(".")[2], node, match)
        elif role == "members":
            self._members(node, match["name"])
        elif role == "variable":
            stated = self._type_name(match["variable.type"]) if "variable.type" in match else ""
            block.variables[builder.text(node)] = "" if stated in _UNSTATED else stated
        elif role == "package":
            builder.exports.setdefault(uses.PACKAGE, builder.add(facts.OUTSIDE, builder.text(node)))
        elif role == "test":
            self.next_is_test = block.owner.kind not in facts.CALLABLE_KINDS
            block.owner.flags |= 0 if self.next_is_test else facts.TEST
        elif role in _TYPE_SITES:
            self._type(role, node)
        elif role == "call" or self._variable(builder.text(node)) is None:
            self._site(facts.CALL_SITE, self._call(node, match), node)

    def finish(self) -> None:
        builder, family = self.builder, self.dialect.family
        for owner, names in self.bases.items():
            self.offered[uses.bases(family, owner)] = [builder.add(facts.OUTSIDE, " ".join(names))]
        for tag, expressions in self.offered.items():
            builder.exports[tag] = builder.union(expressions)
            builder.provides.append(tag)

    def _define(self, kind: str, span: Node, match: Match) -> None:
        builder, block, at = self.builder, self.blocks[-1], match["name"]
        parent, holder = block.parent, block.class_name
        if parent.kind in facts.CALLABLE_KINDS and kind != "method":
            holder = ""
        while at.type == "qualified_identifier" and (inner := at.child_by_field_name("name")):
            # After an unknown macro the grammar takes a result type for a class, without `::`.
            if not any(each.is_missing for each in at.children):
                holder = self._type_name(at.children[0])
                parent = self._stand_in(parent, holder)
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
        self._describe(draft, span, match)
        if not draft.flags & facts.TEST:
            self._offer(draft, holder)
        class_name = draft.name if kind in _HOLDER_KINDS else holder
        if kind == "namespace" and not self.dialect.mixins:
            class_name = ""
        if "name.suffix" in match:  # A test's body is a method of its fixture.
            class_name = builder.text(at)
        if "variable.type" in match:
            block.variables[name] = self._type_name(match["variable.type"])
        # A field owns the uses in its declaration, but its neighbours there are not inside it.
        holds = kind in _HOLDER_KINDS | facts.CALLABLE_KINDS
        variables = {} if holds else block.variables
        inner_parent = draft if holds else block.parent
        self.blocks.append(_Block(draft, inner_parent, span.end_byte, class_name, variables))

    def _describe(self, draft: Draft, span: Node, match: Match) -> None:
        builder = self.builder
        body = span.child_by_field_name("body")
        head = next(filter(None, map(span.child_by_field_name, _HEAD_ENDS)), match["name"])
        line_end = builder.source.find(b"\n", head.end_byte, span.end_byte)
        end = span.end_byte if line_end < 0 else line_end
        end = min(end, body.start_byte) if body else end
        start = max(span.start_byte, builder.source.rfind(b"\n", 0, draft.at) + 1)
        draft.signature = builder.signature(start, end).rstrip(" ;{")
        draft.doc = first_line(comment_above(builder.source, span.start_byte))
        if "parameters" in match and self.dialect.overloads:
            draft.value = builder.add(facts.OUTSIDE, str(len(parts(match["parameters"]))))
        if draft.kind in facts.CALLABLE_KINDS and (self.next_is_test or "is_test" in match):
            draft.flags |= facts.TEST
        self.next_is_test = False

    def _offer(self, draft: Draft, holder: str) -> None:
        family, reference = self.dialect.family, self.builder.add(facts.DEFINITION, draft.key)
        if draft.kind in _TYPE_KINDS:
            self.offered[uses.types(family, draft.name)].append(reference)
        elif draft.kind in facts.CALLABLE_KINDS | {"property"}:
            self.offered[uses.members(family, holder, draft.name)].append(reference)

    def _stand_in(self, around: Draft, class_name: str) -> Draft:
        """The class as this file defines it, or else something that has its key."""
        key = _key(around, class_name)
        return self.builder.drafts.get(key) or replace(around, key=key, kind="class")

    def _members(self, span: Node, name: Node) -> None:
        class_name = self._type_name(name)
        parent = self._stand_in(self.blocks[-1].parent, class_name)
        owner = parent if parent.key in self.builder.drafts else self.blocks[-1].owner
        self.blocks.append(_Block(owner, parent, span.end_byte, class_name))

    def _type(self, role: str, node: Node) -> None:
        name = self._type_name(node)
        holder = self.blocks[-1].class_name
        if role in ("inherits", "implements") and holder:
            self.bases[holder].append(name)
        if name and name not in _SELF:
            self._site(_TYPE_SITES[role], Use(uses.TYPE, name), node)

    def _call(self, node: Node, match: Match) -> Use:
        name, around = self.builder.text(node), self.blocks[-1].class_name
        count = str(len(parts(match["arguments"]))) if "arguments" in match else ""
        before = match.get("receiver") or match.get("scope")
        if before is None:
            return Use(uses.BARE, name, around if self.dialect.implicit_self else "", count)
        # Only a short receiver can be a name; a long one is the whole chain before it.
        is_name = before.child_count == 0 or before.end_byte - before.start_byte < 80
        written = self.builder.text(before) if is_name else "()"
        if written in _SELF or (written in _SUPER and "scope" not in match):
            return Use(uses.OWN if written in _SELF else uses.INHERITED, name, around, count)
        stated = self._variable(written.removeprefix("this.").removeprefix("self."))
        if "scope" in match or (stated is None and re.fullmatch(r"([A-Z]\w*(\.|::)?)+", written)):
            stated = self._type_name(before)
        return Use(uses.QUALIFIED if stated else uses.MEMBER, name, stated or "", count)

    def _variable(self, name: str) -> str | None:
        return next((b.variables[name] for b in reversed(self.blocks) if name in b.variables), None)

    def _type_name(self, node: Node) -> str:
        """The `C` of `&mut a::b::C<D>`."""
        head = re.split(r"[<(\[]", self.builder.text(node), maxsplit=1)[0]
        return ["", *_WORDS.findall(head)][-1]

    def _site(self, kind: int, use: Use, at: Node) -> None:
        expression = self.builder.add(facts.SPECIAL, use.text())
        self.builder.site(kind, expression, self.blocks[-1].owner, at)
