"""C's expressions, and the names in a macro's body. A pointer or an array is what it holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.offers import OfferingWalk
from firsthand_indexer.analysis.extract.scopes import Scope
from firsthand_indexer.analysis.extract.walk import parts

from . import marks
from .definitions import prototypes
from .directives import Directives, is_for_another_system

_OPENS = re.compile(rb"[\s\\]*\(")
# What has no names in it, or else a name with what stands before it.
_TOKEN = re.compile(
    rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|/\*.*?\*/|//[^\n]*|\d[\w.]*"""
    rb"|(?:(?P<before>\.|->|\#+|(?:struct|union|enum)\b)[\s\\]*)?"
    rb"(?P<name>[A-Za-z_]\w*)(?P<pasted>\s*\#\#)?",
    re.DOTALL,
)
_PLAIN = ("number_literal", "string_literal", "char_literal", "null", "true", "false", "comment")
_TRANSPARENT = ("parenthesized_expression", "pointer_expression", "comma_expression")


class CWalk(OfferingWalk[Scope]):
    def __init__(
        self, builder: FactsBuilder, handlers: Mapping[str, Callable[[Any, Node, Scope], int]]
    ) -> None:
        super().__init__(builder, handlers)
        self.directives = Directives(builder.source)
        self.prototypes = {each.start("name"): each["name"] for each in prototypes(builder.source)}
        self.read: set[int] = set()  # The offsets of the names that were read in macros' bodies.
        self.macros: set[str] = set()  # The names of the file's own.
        self._is_all_optional = is_for_another_system(builder.path)
        self.defined = {draft.at: draft for draft in builder.drafts.values() if draft.key}
        self.functions = {
            each.name: each for each in self.defined.values() if each.kind == "function"
        }

    def is_called(self, end: int) -> bool:
        """By the text, which holds also where a macro has misled the grammar."""
        return _OPENS.match(self.builder.source, end) is not None

    def is_optional(self, offset: int) -> bool:
        return self._is_all_optional or self.directives.is_optional(offset)

    def free(self, tag: str, offset: int) -> int:
        return self.special(marks.NAME, tag, *["optional"] * self.is_optional(offset))

    def declare(self, name: str, offset: int) -> None:
        self.builder.provides.append(marks.declares(name, self.is_optional(offset)))


def name(walk: CWalk, node: Node, scope: Scope) -> int:
    text = walk.text(node)
    if node.start_byte in walk.read:
        return facts.UNKNOWN
    if local := scope.find(text):
        walk.local(node)
        return local[0]
    if not scope.owner.key and node.start_byte in walk.prototypes:
        return prototype(walk, node, scope)
    if not scope.owner.key:  # It may be the name in a prototype that the grammar has misread.
        walk.declare(text, node.start_byte)
    found = walk.free(marks.ordinary(text), node.start_byte)
    site = facts.CALL_SITE if walk.is_called(node.end_byte) else facts.REFERENCE_SITE
    walk.site(site, found, scope.owner, node)
    return found


def prototype(walk: CWalk, at: Node, scope: Scope) -> int:
    """It refers to the definition, unless it only looks like a prototype and calls a macro."""
    found = walk.free(marks.ordinary(walk.text(at)), at.start_byte)
    walk.declare(walk.text(at), at.start_byte)
    walk.site(facts.REFERENCE_SITE, found, scope.owner, at)
    if walk.is_called(at.end_byte):
        walk.site(facts.CALL_SITE, walk.special(marks.MACRO_ONLY, found), scope.owner, at)
    return found


def macro_body(walk: CWalk, start: int, end: int, parameters: set[str], owner: Draft) -> None:
    for token in _TOKEN.finditer(walk.builder.source, start, end):
        text, before = (token["name"] or b"").decode(), token["before"] or b""
        walk.read.add(token.start("name"))
        if not text or token["pasted"] or before.startswith(b"#"):
            continue
        site = facts.CALL_SITE if walk.is_called(token.end()) else facts.REFERENCE_SITE
        if text in parameters:
            site, found = facts.LOCAL_SITE, facts.UNKNOWN
        elif before in (b".", b"->"):
            found = walk.add(facts.MEMBER, text, facts.UNKNOWN)
        else:
            found = walk.free((marks.tagged if before else marks.ordinary)(text), start)
        walk.builder.site_at(site, found, owner, token.start("name"))


def _member(walk: CWalk, owner: int, at: Node, scope: Scope) -> int:
    member = walk.add(facts.MEMBER, walk.text(at), owner)
    site = facts.CALL_SITE if walk.is_called(at.end_byte) else facts.REFERENCE_SITE
    if at.start_byte not in walk.read:
        walk.site(site, member, scope.owner, at)
    return member


def _field(walk: CWalk, node: Node, scope: Scope) -> int:
    return _member(walk, walk.field(node, "argument", scope), node.children[-1], scope)


def _call(walk: CWalk, node: Node, scope: Scope) -> int:
    callee, *_ = (walk.visit(each, scope) for each in node.named_children)
    return walk.derive(facts.CALL, "", callee)


def _first(walk: CWalk, node: Node, scope: Scope) -> int:
    """An item of an array, and a pointer after arithmetic, have the type of the first operand."""
    return [*(walk.visit(each, scope) for each in node.named_children), facts.UNKNOWN][0]


def _assignment(walk: CWalk, node: Node, scope: Scope) -> int:
    target = _first(walk, node, scope)
    _note_implementation(walk, target, parts(node)[-1], scope)
    return target


def _note_implementation(walk: CWalk, field: int, value: Node, scope: Scope) -> None:
    """A function of this file that is stored in a struct's field implements that field."""
    at = value.children[-1] if value.type == "pointer_expression" else value
    function = walk.functions.get(walk.text(at)) if at.type == "identifier" else None
    if (
        function
        and walk.builder.expressions[field][0] == facts.MEMBER
        and not scope.find(function.name)
    ):
        walk.site(facts.OVERRIDE_SITE, field, function, at)


def initializer(walk: CWalk, node: Node | None, of: int, scope: Scope) -> None:
    """The value of a variable of a known type, whose designators name that type's fields."""
    waiting = [(node, of)] if node else []
    while waiting:
        node, of = waiting.pop()
        if node.type == "initializer_list":
            waiting += [(each, of) for each in reversed(parts(node))]
        elif node.type == "initializer_pair":
            *designators, value = parts(node)
            for each in designators:
                if each.type == "field_designator":
                    of = _member(walk, of, each.children[-1], scope)
                else:
                    walk.visit(each, scope)
            _note_implementation(walk, of, value, scope)
            waiting.append((value, of))
        else:
            walk.visit(node, scope)


def _typed(walk: CWalk, node: Node, scope: Scope) -> int:
    """A cast, or a compound literal."""
    stated = walk.field(node, "type", scope)
    initializer(walk, node.child_by_field_name("value"), stated, scope)
    return stated


HANDLERS: dict[str, Callable[[Any, Node, Scope], int]] = {
    **dict.fromkeys(_PLAIN, lambda walk, node, scope: facts.OUTSIDE),
    **dict.fromkeys(_TRANSPARENT, CWalk.last),
    **dict.fromkeys(("subscript_expression", "binary_expression", "update_expression"), _first),
    **dict.fromkeys(("cast_expression", "compound_literal_expression"), _typed),
    "for_statement": lambda walk, node, scope: walk.children(node, Scope(scope, scope.owner)),
    "identifier": name,
    "field_expression": _field,
    "call_expression": _call,
    "assignment_expression": _assignment,
    "conditional_expression": CWalk.last,
}
