"""Ruby's variables, literals and branches. A variable holds what was last assigned on any path."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.scopes import Binding
from firsthand_indexer.analysis.extract.walk import parts

from . import marks
from .scope import RubyScope, RubyWalk

Variables = dict[str, Binding]

CONSTANTS = ("constant", "scope_resolution")
_FIELDS = ("instance_variable", "class_variable")
_SCALARS = ("integer", "float", "true", "false", "simple_symbol", "hash_key_symbol", "character")
_PLAIN = ("regex", "range", "delimited_symbol", "symbol_array", "string_array", "subshell")
_SEQUENCES = ("then", "else", "do", "block_body", "parenthesized_statements", "in", "pattern")
_TYPE_TESTS = frozenset({"is_a?", "kind_of?", "instance_of?"})


def use(walk: RubyWalk, node: Node, scope: RubyScope, site: int = facts.REFERENCE_SITE) -> int:
    """Any expression. If it is a constant, its last name is a site of this kind."""
    if node.type not in CONSTANTS:
        return walk.visit(node, scope)
    at, before = node.child_by_field_name("name") or node, node.child_by_field_name("scope")
    if before:
        found = walk.special(marks.NESTED, walk.text(at), walk.visit(before, scope))
    else:
        found = walk.constant(walk.text(node), scope)
    walk.site(site, found, scope.owner, at)
    return found


def instance_of(walk: RubyWalk, of: int) -> int:
    return walk.special(marks.INSTANCE_OF, of) if of > facts.OUTSIDE else of


def item_of(walk: RubyWalk, container: int) -> int:
    return walk.special(marks.ITEM, container) if container > facts.OUTSIDE else facts.UNKNOWN


def part_of(walk: RubyWalk, value: int, position: int) -> int:
    """What one name takes when several are assigned at once."""
    if value <= facts.OUTSIDE:
        return facts.UNKNOWN
    return walk.special(marks.ITEM, str(position), value)


def bind(walk: RubyWalk, target: Node, value: int, scope: RubyScope) -> None:
    """Assign to a variable, an attribute, an item, or a list of those."""
    kind = target.type
    if kind == "identifier":
        walk.local(target)
        scope.names[walk.text(target)] = (value, False)
    elif kind in _FIELDS:
        scope.names[walk.text(target)] = (value, False)
        _hold(walk, target, value, scope)
    elif kind == "call" and (at := target.child_by_field_name("method")):
        name = f"{walk.text(at)}="
        setter = walk.add(facts.MEMBER, name, walk.field(target, "receiver", scope))
        walk.site(facts.CALL_SITE, setter, scope.owner, at)
        walk.passes(name, setter, [value])
    elif kind == "element_reference":
        owner, *_ = (walk.visit(each, scope) for each in parts(target))
        walk.site(facts.CALL_SITE, walk.member(owner, "[]="), scope.owner, target.children[1])
        store(walk, target.children[0], "Hash", value, scope)
    elif kind in ("optional_parameter", "keyword_parameter"):
        default = walk.field(target, "value", scope)
        bind(walk, target.children[0], walk.any_of([value, default]), scope)
    else:
        is_list = kind.startswith(("destructured", "left_assignment"))
        for position, each in enumerate(parts(target)):
            part = part_of(walk, value, position) if is_list else facts.UNKNOWN
            walk.nested(partial(_bind_part, value=part), each, scope)


def _bind_part(walk: RubyWalk, target: Node, scope: RubyScope, value: int) -> int:
    bind(walk, target, value, scope)
    return value


def store(walk: RubyWalk, container: Node, kind: str, item: int, scope: RubyScope) -> None:
    """Note that an item was put into the container that a variable holds."""
    if item <= facts.OUTSIDE:
        return
    name, filled = walk.text(container), walk.special(marks.CONTAINER, kind, item)
    if container.type in _FIELDS:
        _hold(walk, container, filled, scope)
    if name in scope.names:
        scope.names[name] = (walk.any_of([scope.names[name][0], filled]), False)


def _hold(walk: RubyWalk, field: Node, value: int, scope: RubyScope) -> None:
    if value:
        side = marks.INSTANCE if field.type == "class_variable" else scope.place.side
        walk.offer(marks.member(scope.place.name + side, walk.text(field)), value)


def assignment(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    left, value = node.child_by_field_name("left"), walk.field(node, "right", scope)
    if left is None:
        return value
    if node.type == "operator_assignment":
        is_new = left.type == "identifier" and walk.text(left) not in scope.names
        earlier = facts.UNKNOWN if is_new else walk.visit(left, scope)
        is_choice = walk.field_text(node, "operator") in ("||=", "&&=")
        value = walk.any_of([earlier, value]) if is_choice else earlier
        # The parts of the target were just read, and must not be sites twice.
        if left.type == "call" and (at := left.child_by_field_name("method")):
            receiver = walk.builder.expressions[walk.builder.expressions[earlier][2]][2]
            setter = walk.add(facts.MEMBER, f"{walk.text(at)}=", receiver)
            walk.site(facts.CALL_SITE, setter, scope.owner, node.children[1])
            return value
        if left.type == "element_reference":
            store(walk, left.children[0], "Hash", value, scope)
            return value
    bind(walk, left, value, scope)
    return value


def _field(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    name = walk.text(node)
    if (assigned := scope.names.get(name)) and assigned[0]:
        return assigned[0]
    is_shared = node.type == "class_variable"
    own = walk.add(facts.SELF, scope.place.opening.key) if is_shared else walk.own(scope.place)
    return walk.special(marks.FIELD, name, own)


def _array(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    items = [walk.visit(each, scope) for each in parts(node)]
    # A short list may be taken apart by position, as a method's two results are.
    if 1 < len(items) <= facts.MAX_ARGUMENTS and max(items) > facts.OUTSIDE:
        return walk.add(facts.TUPLE, "", *items)
    return walk.array_of(walk.any_of(items))


def _hash(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """Its keys usually name things of different kinds, so its values are not taken for items."""
    walk.children(node, scope)
    return walk.special(marks.CONTAINER, "Hash", facts.UNKNOWN)


def _string(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    walk.children(node, scope)
    return walk.add(facts.BUILTIN, marks.constant("String"))


def join(walk: RubyWalk, outcomes: list[Variables], scope: RubyScope) -> None:
    """After branches, a variable holds whatever any of them left in it."""
    joined = outcomes[0]
    for outcome in outcomes[1:]:
        for name, held in outcome.items():
            if (other := joined.setdefault(name, held)) is not held:
                joined[name] = (walk.any_of([other[0], held[0]]), False)
    # An instance variable that one branch leaves alone may hold anything that the class gives it.
    scope.names = {
        name: held
        for name, held in joined.items()
        if name[0] != "@" or all(name in each for each in outcomes[1:] or outcomes)
    }


def _branches(
    walk: RubyWalk, branches: Iterable[tuple[Node | None, dict[str, int]]], scope: RubyScope
) -> int:
    """Visit alternatives, each with the variables that its condition has narrowed."""
    before, outcomes, values = scope.names, [], []
    for branch, narrowed in branches:
        assumed = {name: (value, False) for name, value in narrowed.items()}
        scope.names = before | assumed
        values.append(walk.visit(branch, scope))
        for name, held in assumed.items():
            if scope.names.get(name) is held:
                scope.names[name] = before.get(name, (facts.UNKNOWN, False))
        outcomes.append(scope.names)
    join(walk, outcomes, scope)
    return walk.any_of(values)


def _type_tests(walk: RubyWalk, node: Node | None, scope: RubyScope) -> Iterator[tuple[str, int]]:
    """The variables whose class is known when a condition holds."""
    waiting = [node] if node else []
    while waiting:
        node = waiting.pop()
        operator, inner = walk.field_text(node, "operator"), parts(node)
        if operator in ("&&", "and") or node.type == "parenthesized_statements":
            waiting += inner
        elif operator == "===":
            yield from _is_one_of(walk, inner[-1], inner[:1], scope)
        elif walk.field_text(node, "method") in _TYPE_TESTS:
            yield from _is_one_of(walk, inner[0], parts(inner[-1]), scope)


def _is_one_of(
    walk: RubyWalk, variable: Node | None, classes: list[Node], scope: RubyScope
) -> Iterator[tuple[str, int]]:
    is_variable = variable and (variable.type in _FIELDS or walk.text(variable) in scope.names)
    if variable and is_variable and classes and all(each.type in CONSTANTS for each in classes):
        tested = [instance_of(walk, walk.constant(walk.text(each), scope)) for each in classes]
        yield walk.text(variable), walk.any_of(tested)


def _if(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    field = node.child_by_field_name
    condition, body = field("condition"), field("consequence") or field("body")
    walk.visit(condition, scope)
    proven = dict(_type_tests(walk, condition, scope))
    is_negated = node.type.startswith(("unless", "until"))
    first, second = ({}, proven) if is_negated else (proven, {})
    value = _branches(walk, [(body, first), (field("alternative"), second)], scope)
    if node.type == "unless_modifier" and body and _leaves(walk, body):
        scope.names.update({name: (each, False) for name, each in proven.items()})
    return value


def _leaves(walk: RubyWalk, node: Node) -> bool:
    return node.type in ("return", "next", "break") or walk.field_text(node, "method") == "raise"


def _case(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    subject = node.child_by_field_name("value")
    walk.visit(subject, scope)
    branches: list[tuple[Node | None, dict[str, int]]] = [(None, {})]
    for each in parts(node)[bool(subject) :]:
        tests = [
            test for pattern in each.children_by_field_name("pattern") for test in parts(pattern)
        ]
        branches.append((each, dict(_is_one_of(walk, subject, tests, scope))))
    return _branches(walk, branches, scope)


def _matching(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """`in` and `=>` with a pattern, whose bare names are new variables."""
    waiting = node.children_by_field_name("pattern")
    while waiting:
        each = waiting.pop()
        if each.type == "identifier" or (each.type == "keyword_pattern" and len(parts(each)) == 1):
            scope.names[walk.text(each).rstrip(":")] = (facts.UNKNOWN, False)
        waiting += each.named_children
    return walk.last(node, scope)


def _body(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """Statements, whose value is the last one's or a `rescue` clause's."""
    value = facts.UNKNOWN
    for each in parts(node):
        if each.type == "rescue":
            value = walk.any_of([value, _branches(walk, [(None, {}), (each, {})], scope)])
        elif each.type == "ensure":
            walk.children(each, scope)
        else:
            value = walk.visit(each, scope)
    return value


def _rescue(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    classes = [walk.visit(each, scope) for each in parts(node.child_by_field_name("exceptions"))]
    for variable in parts(node.child_by_field_name("variable")):
        bind(walk, variable, walk.any_of([instance_of(walk, each) for each in classes]), scope)
    return walk.field(node, "body", scope)


def _for(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    item = item_of(walk, walk.field(node, "value", scope))
    for pattern in node.children_by_field_name("pattern"):
        bind(walk, pattern, item, scope)
    _branches(walk, [(None, {}), (node.child_by_field_name("body"), {})], scope)
    return facts.UNKNOWN


def either(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """`a && b`, `a || b` and `a rescue b`."""
    left, right = parts(node)[0], parts(node)[-1]
    first = walk.visit(left, scope)
    is_both = walk.field_text(node, "operator") in ("&&", "and")
    proven = dict(_type_tests(walk, left, scope)) if is_both and left.type != "binary" else {}
    second = _branches(walk, [(None, {}), (right, proven)], scope)
    return second if is_both else walk.any_of([first, second])


def _return(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    for listed in parts(node):
        value = (_array if len(parts(listed)) > 1 else RubyWalk.last)(walk, listed, scope)
        if scope.method:
            scope.method.returns.append(value)
    return facts.UNKNOWN


HANDLERS: dict[str, Callable[[Any, Node, RubyScope], int]] = {
    **dict.fromkeys(_SCALARS, lambda walk, node, scope: facts.OUTSIDE),
    **dict.fromkeys(_PLAIN, RubyWalk.plain),
    **dict.fromkeys(("string", "heredoc_beginning", "chained_string"), _string),
    **dict.fromkeys((*_SEQUENCES, "when"), RubyWalk.last),
    **dict.fromkeys(CONSTANTS, use),
    **dict.fromkeys(_FIELDS, _field),
    **dict.fromkeys(("if", "elsif", "unless", "conditional", "while", "until"), _if),
    **dict.fromkeys(("if_modifier", "unless_modifier", "while_modifier", "until_modifier"), _if),
    **dict.fromkeys(("in_clause", "match_pattern", "test_pattern"), _matching),
    "self": lambda walk, node, scope: walk.own(scope.place),
    "splat_argument": lambda walk, node, scope: item_of(walk, walk.last(node, scope)),
    "array": _array,
    "right_assignment_list": _array,
    "hash": _hash,
    "case": _case,
    "case_match": _case,
    "body_statement": _body,
    "begin": _body,
    "rescue": _rescue,
    "rescue_modifier": either,
    "for": _for,
    "return": _return,
}
