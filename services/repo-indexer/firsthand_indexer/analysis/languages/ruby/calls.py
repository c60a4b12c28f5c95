"""Ruby's ordinary calls: their receivers, arguments and blocks, and `super` and `yield`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts

from . import bodies, library, marks
from .scope import RubyScope, RubyWalk

_DISPATCHERS = frozenset({"send", "public_send", "__send__", "try", "try!"})
_REFLECTORS = frozenset({"method", "instance_method", "public_method", "respond_to?"})
_APPENDERS = frozenset({"<<", "push", "append", "unshift"})
_FACTORIES = frozenset({"create", "build", "build_stubbed"})  # `create(:user)` makes a User.
_RAISERS = frozenset({"raise", "fail"})


def send(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    field = node.child_by_field_name
    before, at, given = field("receiver"), field("method"), parts(field("arguments"))
    name = walk.text(at) if at else "call"
    if at and at.type == "super":
        return _super(walk, node, scope)
    builds = name == "new"
    if before is None:
        receiver = walk.own(scope.place)
    else:
        site = facts.CALL_SITE if builds else facts.REFERENCE_SITE
        receiver = bodies.use(walk, before, scope, site)
    if builds and at and not (before and before.type in bodies.CONSTANTS):
        walk.site(facts.CALL_SITE, walk.special(marks.BUILT, receiver), scope.owner, at)
    if given and given[0].type == "simple_symbol" and name in _DISPATCHERS | _REFLECTORS:
        named = walk.text(given[0])[1:]
        if name in _DISPATCHERS:
            name, at, given = named, given[0], given[1:]
        else:
            member = walk.add(facts.MEMBER, named, receiver)
            walk.site(facts.REFERENCE_SITE, member, scope.owner, given[0])
    member = walk.add(facts.MEMBER, name, receiver)
    walk.site(facts.CALL_SITE, member, scope.owner, at or node.children[1])
    if name in _RAISERS and not before and given and given[0].type in bodies.CONSTANTS:
        bodies.use(walk, given.pop(0), scope, facts.CALL_SITE)
    arguments, block_value = _arguments(walk, given, member, scope)
    if before and arguments and name in _APPENDERS:
        bodies.store(walk, before, "Array", arguments[0], scope)
    if before and scope.method and walk.text(before) == scope.method.block_parameter:
        _note_yield(walk, arguments, scope)
    walk.passes(_called_as(walk, name, before, scope), member, arguments)
    may_evaluate = name in library.EVALUATORS or bool(before and before.type in bodies.CONSTANTS)
    block_value = block(walk, field("block"), member, scope, may_evaluate) or block_value
    result = walk.special(marks.RESULT, member, block_value, *arguments[:1])
    is_factory = name in _FACTORIES and (before is None or walk.text(before) == "FactoryBot")
    if is_factory and given and given[0].type == "simple_symbol":
        model = walk.constant(walk.text(given[0])[1:].title().replace("_", ""), scope)
        return walk.add(facts.FIRST, "", result, bodies.instance_of(walk, model))
    return result


def _called_as(walk: RubyWalk, name: str, receiver: Node | None, scope: RubyScope) -> str:
    """`new` is too common a name to find its calls by, so the class's own stands for it."""
    if name != "new":
        return name
    is_named = receiver and receiver.type in bodies.CONSTANTS
    written = walk.text(receiver) if receiver and is_named else scope.place.name
    return marks.last_name(written)


def _arguments(
    walk: RubyWalk, given: list[Node], member: int, scope: RubyScope
) -> tuple[list[int], int]:
    """The arguments whose position or keyword is known, and the value of a `&:name` block."""
    arguments, block_value, is_counted = [], facts.UNKNOWN, True
    for each in given:
        if each.type == "pair" and each.children[0].type == "hash_key_symbol":
            label = walk.text(each.children[0])
            arguments.append(walk.add(facts.LABELLED, label, _pair(walk, each, scope)))
        elif each.type == "block_argument" and each.children[-1].type == "simple_symbol":
            item = walk.special(marks.YIELDED, "0", member)
            block_value = _message(walk, item, walk.text(each)[2:], each.children[-1], scope)
        elif (
            each.type == "block_argument"
            and scope.method
            and walk.text(each) == f"&{scope.method.block_parameter}"
        ):
            for position in ("0", "1", marks.BLOCK_SELF):  # The block is handed on.
                yielded = walk.special(marks.YIELDED, position, member)
                walk.export(marks.yields(scope.method.draft.key, position), yielded)
        else:
            value = walk.visit(each, scope)
            is_counted = is_counted and each.type != "pair" and not each.type.endswith("_argument")
            arguments += [value] * is_counted
    return arguments, block_value


def _pair(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """In `{ total: }` the key is also the value."""
    return walk.last(node, scope) if len(parts(node)) > 1 else _bare(walk, node.children[0], scope)


def block(
    walk: RubyWalk, node: Node | None, member: int, scope: RubyScope, may_evaluate: bool = False
) -> int:
    """A block's value. It may or may not run, and it shares the variables around it."""
    if node is None:
        return facts.UNKNOWN
    inner = scope.block()
    parameters = parts(node.child_by_field_name("parameters"))
    if may_evaluate and not parameters:
        evaluator = walk.special(marks.YIELDED, marks.BLOCK_SELF, member)
        inner.place = replace(inner.place, evaluator=evaluator)
    if not parameters and member:
        inner.names["_1"] = inner.names["it"] = (walk.special(marks.YIELDED, "0", member), False)
    for position, each in enumerate(parameters):
        yielded = walk.special(marks.YIELDED, str(position), member) if member else facts.UNKNOWN
        bodies.bind(walk, each, yielded, inner)
    own = {walk.text(each) for each in parameters}
    value = walk.field(node, "body", inner)
    for name, held in scope.names.items():
        if name not in own and (after := inner.names.get(name, held)) is not held:
            scope.names[name] = (walk.any_of([held[0], after[0]]), False)
    return value


def _message(walk: RubyWalk, receiver: int, name: str, at: Node, scope: RubyScope) -> int:
    member = walk.add(facts.MEMBER, name, receiver)
    walk.site(facts.CALL_SITE, member, scope.owner, at)
    return walk.special(marks.RESULT, member, facts.UNKNOWN)


def _bare(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """A variable, or else a call without parentheses."""
    name = walk.text(node)
    if held := scope.names.get(name):
        walk.local(node)
        return held[0]
    if name == "described_class" and scope.place.group.described:
        return scope.place.group.described
    if name == "module_function":
        scope.is_module_function = True
    own = walk.own(scope.place)
    if name == "new":
        walk.site(facts.CALL_SITE, walk.special(marks.BUILT, own), scope.owner, node)
    result, group = _message(walk, own, name, node, scope), scope.place.group
    if name != "subject" or not group.described:
        return result
    implied = walk.postpone(lambda: bodies.instance_of(walk, group.implied_subject()))
    return walk.add(facts.FIRST, "", result, implied)


def _super(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    member, method = facts.UNKNOWN, scope.method
    if method:
        member = walk.add(facts.MEMBER, method.draft.name, walk.own(scope.place, facts.SUPER))
        walk.site(facts.CALL_SITE, member, scope.owner, node)
    listed = node.child_by_field_name("arguments")
    arguments, _ = _arguments(walk, parts(listed), member, scope)
    block(walk, node.child_by_field_name("block"), member, scope)
    if method is None:
        return facts.UNKNOWN
    is_built = method.draft.name == "initialize"
    name = marks.last_name(scope.place.superclass) if is_built else method.draft.name
    walk.passes(name, member, arguments if listed else method.arguments)
    return walk.special(marks.RESULT, member, facts.UNKNOWN)


def _yield(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    _note_yield(walk, [walk.visit(each, scope) for of in parts(node) for each in parts(of)], scope)
    return facts.UNKNOWN


def _note_yield(walk: RubyWalk, values: list[int], scope: RubyScope) -> None:
    for position, value in enumerate(values):
        if scope.method and value:
            walk.export(marks.yields(scope.method.draft.key, position), value)


def _element(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    owner, *_ = (walk.visit(each, scope) for each in parts(node))
    return _message(walk, owner, "[]", node.children[1], scope) if owner else facts.UNKNOWN


def _binary(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    left, at = node.child_by_field_name("left"), node.child_by_field_name("operator")
    if left is None or at is None:
        return walk.children(node, scope)
    if at.type in ("&&", "||", "and", "or"):
        return bodies.either(walk, node, scope)
    receiver, argument = walk.visit(left, scope), walk.field(node, "right", scope)
    if at.type == "<<":
        bodies.store(walk, left, "Array", argument, scope)
    return _message(walk, receiver, at.type, at, scope) if receiver > facts.OUTSIDE else receiver


def _lambda(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    inner = scope.block()
    inner.method = None  # Its `return` is its own.
    for each in parts(node.child_by_field_name("parameters")):
        bodies.bind(walk, each, facts.UNKNOWN, inner)
    block(walk, node.child_by_field_name("body"), facts.UNKNOWN, inner)
    return facts.OUTSIDE


HANDLERS: dict[str, Callable[[Any, Node, RubyScope], int]] = {
    "identifier": _bare,
    "super": _super,
    "yield": _yield,
    "pair": _pair,
    "element_reference": _element,
    "binary": _binary,
    "lambda": _lambda,
}
