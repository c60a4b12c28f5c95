"""Tests in Minitest, test-unit, Rails and RSpec.

Each `describe` is a class without a name that inherits from the one around it, as it is when it
runs. So `let`, helper methods and instance variables are found as any class's are.
"""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts

from . import bodies, calls, marks
from .scope import Group, RubyScope, RubyWalk

_GROUPS = (
    "describe",
    "context",
    "feature",
    "shared_examples",
    "shared_examples_for",
    "shared_context",
)
_HOOKS = ("before", "after", "around", "setup", "teardown", "background")
# Stored anchors name these tests, and what is defined inside them, by their titles.
_KEYED_TESTS = ("it", "specify", "test")
_UNNAMED = facts.SECONDARY | facts.LOCAL


def note_method(walk: RubyWalk, draft: Draft, at: Node, group: Group) -> None:
    if draft.name.startswith("test_"):
        _mark_test(walk, draft, at, group)
    elif draft.name in ("setup", "teardown"):
        group.fixtures.append(draft)


def _mark_test(walk: RubyWalk, draft: Draft, at: Node, group: Group) -> None:
    def link() -> None:
        around: Group | None = group
        while around:
            for each in around.fixtures:
                walk.site(facts.FIXTURE_SITE, walk.add(facts.DEFINITION, each.key), draft, at)
            around = around.outer

    draft.flags |= facts.TEST
    walk.agenda.later(link)


def _pieces(node: Node) -> tuple[Node, list[Node], Node | None]:
    """A call's name, arguments and block."""
    field = node.child_by_field_name
    return field("method") or node, parts(field("arguments")), field("block")


def _title(given: list[Node]) -> Node | None:
    first = parts(given[0])[:1] if given and given[0].type == "string" else []
    return first[0] if first and first[0].type == "string_content" else None


def _group(walk: RubyWalk, node: Node, outer: RubyScope) -> int | None:
    at, given, body = _pieces(node)
    if body is None or outer.method:
        return None
    subject = _title(given) or next(iter(given), None)
    name = " ".join([walk.text(at), *(walk.text(subject).split() if subject else ())])
    draft = walk.define(outer, name, "namespace", at, node, _UNNAMED)
    values = [walk.visit(each, outer.block(draft)) for each in given]
    around = outer.place
    group = Group(around.group, around.group.described)
    scope = walk.anonymous(draft, outer, group)
    is_inner = around.opening.kind == "class" or marks.ANONYMOUS in around.name
    base = (
        walk.add(facts.DEFINITION, around.opening.key) if is_inner else walk.special(marks.EXAMPLES)
    )
    walk.inherit(scope.place.name, marks.SUPERCLASS, base)
    if given and given[0].type in bodies.CONSTANTS:
        group.described = values[0]
    calls.block(walk, body, facts.UNKNOWN, scope)
    return facts.UNKNOWN


def _test(walk: RubyWalk, node: Node, outer: RubyScope) -> int | None:
    at, given, body = _pieces(node)
    title = _title(given)
    if body is None or not (title or outer.place.group.outer):
        return None
    is_keyed = bool(title) and walk.text(at) in _KEYED_TESTS
    name = " ".join(walk.text(title or at).lstrip(":").split())
    draft = walk.define(outer, name, "function", title or at, node, 0 if is_keyed else _UNNAMED)
    _mark_test(walk, draft, title or at, outer.place.group)
    walk.field(node, "arguments", outer.block(draft))
    keyed = draft if is_keyed else outer.place.keyed
    calls.block(walk, body, facts.UNKNOWN, outer.block(draft, side=marks.INSTANCE, keyed=keyed))
    return facts.UNKNOWN


def _hook(walk: RubyWalk, node: Node, outer: RubyScope) -> int | None:
    at, _, body = _pieces(node)
    if body is None or outer.method or not facts.is_test_path(walk.builder.path):
        return None
    draft = walk.define(outer, walk.text(at), "function", at, node, _UNNAMED | facts.FIXTURE)
    outer.place.group.fixtures.append(draft)
    calls.block(walk, body, facts.UNKNOWN, outer.block(draft, side=marks.INSTANCE))
    return facts.UNKNOWN


def _let(walk: RubyWalk, node: Node, outer: RubyScope) -> int | None:
    at, given, body = _pieces(node)
    if body is None or outer.method or not outer.place.opening.key:
        return None
    macro = walk.text(at)
    at = given[0] if given and given[0].type == "simple_symbol" else at
    name = walk.text(at).lstrip(":").removesuffix("!")
    draft = walk.define(outer, name, "method", at, node, _UNNAMED | facts.FIXTURE)
    for each in dict.fromkeys((name, "subject" if macro.startswith("subject") else name)):
        walk.offer_method(outer.place.name + marks.INSTANCE, each, draft)
    outer.place.group.has_subject |= macro.startswith("subject") or name == "subject"
    if macro.endswith("!"):
        outer.place.group.fixtures.append(draft)
    draft.value = calls.block(walk, body, facts.UNKNOWN, outer.block(draft, side=marks.INSTANCE))
    return facts.UNKNOWN


# Each reads a call of its name on `self`, or returns None if it is an ordinary call after all.
MACROS: dict[str, Callable[[RubyWalk, Node, RubyScope], int | None]] = {
    **dict.fromkeys(_GROUPS, _group),
    **dict.fromkeys((*_KEYED_TESTS, "scenario", "example", "should"), _test),
    **dict.fromkeys(_HOOKS, _hook),
    **dict.fromkeys(("let", "let!", "subject", "subject!", "let_it_be"), _let),
}
