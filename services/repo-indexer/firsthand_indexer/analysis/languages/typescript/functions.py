"""Functions and object literals: what takes its types from the place where it stands."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.facts import UNKNOWN

from . import jsdoc, types, unions
from .narrowing import narrowed
from .scope import Frame, ScriptScope, ScriptWalk, define, has_token, key_text, use

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
# What can learn something from the type that is expected of it.
CONTEXTUAL = FUNCTIONS | {"object", "array", "parenthesized_expression", "ternary_expression"}
# A literal's type is taken from its first items.
MAX_ITEMS = 6

_PROPERTY_MODIFIERS = frozenset({"accessibility_modifier", "readonly", "override_modifier"})


def expecting(
    walk: ScriptWalk,
    node: Node | None,
    scope: ScriptScope,
    expected: int,
    holder: Draft | None = None,
) -> int:
    """Visit an expression whose type is expected. An object's functions become the holder's."""
    if node is None or node.type not in CONTEXTUAL:
        return walk.visit(node, scope)
    return walk.nested(lambda *_: _contextual(walk, node, scope, expected, holder), node, scope)


def _contextual(
    walk: ScriptWalk, node: Node, scope: ScriptScope, expected: int, holder: Draft | None
) -> int:
    kind = node.type
    if kind == "object":
        return object_literal(walk, node, scope, expected, holder)
    if kind == "array":
        return array_literal(walk, node, scope, expected)
    if kind == "ternary_expression":
        return ternary(walk, node, scope, expected)
    if kind == "parenthesized_expression":
        return expecting(walk, next(iter(parts(node)), None), scope, expected, holder)
    return function(walk, node, scope, expected=expected)


def function(
    walk: ScriptWalk,
    node: Node,
    scope: ScriptScope,
    draft: Draft | None = None,
    expected: int = UNKNOWN,
    this: int = UNKNOWN,
) -> int:
    """A function's FUNCTION expression. Its body is read when the scopes around it are whole."""
    is_arrow = node.type == "arrow_function"
    frame = Frame(scope.frame.this if is_arrow else this, scope.frame.home)
    inner = ScriptScope(scope, draft or scope.holder, frame)
    if node.type in FUNCTIONS and (name := walk.field_text(node, "name")):
        inner.names[name] = (
            walk.add(facts.DEFINITION, draft.key) if draft else UNKNOWN,
            bool(draft),
        )
    variables = types.type_parameters(walk, node, inner)
    documented = jsdoc.stated(walk, draft.start, inner) if draft else {}
    labels = _parameters(walk, node, inner, expected, documented)
    returns, body = node.child_by_field_name("return_type"), node.child_by_field_name("body")
    stated = walk.visit(returns, inner) or documented.get(jsdoc.RESULT, UNKNOWN)
    is_async = has_token(node, "async")
    frame.expected = walk.derive(facts.AWAIT, "", stated or walk.derive(facts.CALL, "", expected))

    def read_body() -> int:
        if body is not None and body.type == "statement_block":
            walk.children(body, inner)
        else:
            frame.returns.append(expecting(walk, body, inner, frame.expected, draft))
        if frame.yields:
            return walk.add(facts.BUILTIN, "Iterable", walk.any_of(frame.yields))
        result = walk.any_of(frame.returns)
        return (
            walk.add(facts.BUILTIN, "Promise", walk.derive(facts.AWAIT, "", result))
            if is_async
            else result
        )

    if not (stated or returns) and body:
        return types.function(walk, variables, walk.postpone(read_body), labels)
    walk.agenda.later(read_body)
    return types.function(walk, variables, stated, labels)


def describe(walk: ScriptWalk, draft: Draft, start: Node, node: Node) -> None:
    """Set a definition's signature: from `start` to the body of `node`."""
    body = node.child_by_field_name("body")
    first = next(
        (each for each in start.children if each.type not in ("decorator", "comment")), start
    )
    signature = walk.builder.signature(first.start_byte, body.start_byte if body else node.end_byte)
    draft.signature = signature.removesuffix(" =>").rstrip(";")


def _parameters(
    walk: ScriptWalk, node: Node, inner: ScriptScope, expected: int, documented: dict[str, int]
) -> list[int]:
    single = node.child_by_field_name("parameter")
    labels: list[int] = []
    for each in [single] if single else parts(node.child_by_field_name("parameters")):
        label, pattern = types.parameter_label(walk, each)
        stated = walk.field(each, "type", inner)
        if documented:
            stated = stated or documented.get(walk.text(pattern), UNKNOWN)
        if pattern.type == "this":
            inner.frame.this = stated
            continue
        for decorator in each.children_by_field_name("decorator"):
            walk.visit(decorator, inner)
        default = each.child_by_field_name("value") or each.child_by_field_name("right")
        fallback = _unnamed(walk, expecting(walk, default, inner, stated))
        value = stated
        if not (stated or each.child_by_field_name("type")) and not label.startswith("*"):
            value = walk.derive(facts.PARAMETER, str(len(labels)), expected) or fallback
        bind(walk, pattern, value, inner)
        labels.append(types.labelled(walk, label, stated or fallback))
        home = inner.frame.home
        if home and any(child.type in _PROPERTY_MODIFIERS for child in each.children):
            attribute = define(walk, home, "attribute", pattern, each)
            attribute.signature = walk.builder.signature(each.start_byte, each.end_byte)
            attribute.value, attribute.flags = value, attribute.flags | facts.DECLARED
    return labels


def _unnamed(walk: ScriptWalk, default: int) -> int:
    """A default gives a parameter its type, but a call of the one is no call of the other."""
    is_made = walk.builder.expressions[default][0] in (facts.CALL, facts.OUTSIDE, facts.BUILTIN)
    return default if is_made else UNKNOWN


def targets(
    walk: ScriptWalk, pattern: Node, value: int, scope: ScriptScope, site: int
) -> list[tuple[Node, int]]:
    """The names that a pattern binds, each with its part of the value."""
    found, pending = [], [(pattern, value)]
    while pending:
        node, value = pending.pop()
        kind = node.type
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            found.append((node, value))
        elif kind == "object_pattern":
            pending += [_property(walk, each, value, scope, site) for each in reversed(parts(node))]
        elif kind == "array_pattern":
            position = 0
            for each in node.children:
                if each.type == ",":
                    position += 1
                elif each.is_named:
                    is_rest = each.type == "rest_pattern"
                    pending.append(
                        (each, value if is_rest else walk.derive(facts.ITEM, str(position), value))
                    )
        elif kind in ("assignment_pattern", "object_assignment_pattern", "rest_pattern"):
            walk.field(node, "right", scope)
            pending += [(each, value) for each in parts(node)[:1]]
    return found


def _property(
    walk: ScriptWalk, node: Node, owner: int, scope: ScriptScope, site: int
) -> tuple[Node, int]:
    if node.type == "rest_pattern":
        return node, owner
    key = node.child_by_field_name("key") or node.child_by_field_name("left") or node
    if key.type == "computed_property_name":
        walk.children(key, scope)
    member = walk.derive(facts.MEMBER, key_text(walk, key), owner)
    if member > facts.OUTSIDE:
        walk.site(site, member, scope.owner, key)
    return node.child_by_field_name("value") or node, member


def bind(walk: ScriptWalk, pattern: Node | None, value: int, scope: ScriptScope) -> None:
    for name, part in targets(walk, pattern, value, scope, facts.REFERENCE_SITE) if pattern else ():
        scope.names[walk.text(name)] = (part, False)
        if name.type == "identifier":  # In `{ name }` it is a key too.
            walk.local(name)


def array_literal(walk: ScriptWalk, node: Node, scope: ScriptScope, expected: int = UNKNOWN) -> int:
    wanted = walk.derive(facts.ITEM, "", expected)
    items, is_spread = [], False
    for each in parts(node):
        item = expecting(walk, each, scope, wanted)
        is_spread = is_spread or each.type == "spread_element"
        items.append(walk.derive(facts.ITEM, "", item) if each.type == "spread_element" else item)
    if 1 < len(items) <= MAX_ITEMS and not is_spread:
        return walk.add(facts.TUPLE, "", *items)
    return walk.add(facts.BUILTIN, "Array", walk.any_of(items[:MAX_ITEMS]))


def expected_property(walk: ScriptWalk, key: Node, scope: ScriptScope, expected: int) -> int:
    """A key of a literal refers to the property of the expected type, and is never a guess."""
    if expected <= facts.OUTSIDE:
        return expected
    wanted = walk.add(facts.FIRST, "", walk.add(facts.MEMBER, key_text(walk, key), expected))
    walk.site(facts.REFERENCE_SITE, wanted, scope.owner, key)
    return wanted


def object_literal(
    walk: ScriptWalk,
    node: Node,
    scope: ScriptScope,
    expected: int = UNKNOWN,
    holder: Draft | None = None,
) -> int:
    whole = walk.builder.reserve()  # Its methods know it as `this`.
    this = walk.add(facts.FIRST, "", expected, whole) if expected else whole
    found = []
    entries = [(each, key_of(each)) for each in parts(node)]
    expected = _chosen(walk, entries, expected) if expected > facts.OUTSIDE else expected
    for each, key in entries:
        kind = each.type
        if key is None:
            found.append(walk.visit(each, scope))
            continue
        if key.type == "computed_property_name":
            walk.children(key, scope)
        wanted = expected_property(walk, key, scope, expected)
        content = each.child_by_field_name("value") or each
        if content is key:
            value = use(walk, key, scope, facts.REFERENCE_SITE)
        elif kind == "method_definition" and has_token(each, "set"):
            function(walk, each, scope, this=this)
            continue
        elif kind == "method_definition" or content.type in FUNCTIONS:
            value = _method(walk, each, key, scope, holder, wanted, this)
        else:
            value = expecting(walk, content, scope, wanted, holder)
        found.append(walk.add(facts.LABELLED, key_text(walk, key), value))
    walk.builder.expressions[whole] = (facts.RECORD, "", *found)
    return whole


def key_of(entry: Node) -> Node | None:
    """The key of an object literal's entry. A spread has none."""
    if entry.type == "shorthand_property_identifier":
        return entry
    return entry.child_by_field_name("key") or entry.child_by_field_name("name")


def _chosen(walk: ScriptWalk, entries: list[tuple[Node, Node | None]], expected: int) -> int:
    """The members of an expected union that fit a literal's tags."""
    for each, key in entries[:MAX_ITEMS]:
        value = each.child_by_field_name("value")
        if key and value and value.type in ("string", "true", "false", "member_expression"):
            tags = unions.tags_in(walk, value)
            expected = unions.filtered(walk, expected, key_text(walk, key), tags)
    return expected


def _method(
    walk: ScriptWalk,
    node: Node,
    key: Node,
    scope: ScriptScope,
    holder: Draft | None,
    wanted: int,
    this: int,
) -> int:
    """A literal's function or getter. It is a definition if the literal has a holder."""
    content = node.child_by_field_name("value") or node
    is_getter = has_token(node, "get")
    draft = (
        define(walk, holder, "property" if is_getter else "method", key, node) if holder else None
    )
    value = function(walk, content, scope, draft, wanted, this)
    if is_getter:
        value = walk.builder.expressions[value][2]
    if draft is None:
        return value
    describe(walk, draft, node, content)
    draft.value = value
    if wanted > facts.OUTSIDE:
        walk.site(facts.OVERRIDE_SITE, wanted, draft, key)
    return walk.add(facts.DEFINITION, draft.key)


def ternary(walk: ScriptWalk, node: Node, scope: ScriptScope, expected: int = UNKNOWN) -> int:
    test = node.child_by_field_name("condition")
    walk.visit(test, scope)
    branches = [
        expecting(
            walk, node.child_by_field_name(name), narrowed(walk, test, scope, holds), expected
        )
        for name, holds in (("consequence", True), ("alternative", False))
    ]
    return walk.any_of(branches)
