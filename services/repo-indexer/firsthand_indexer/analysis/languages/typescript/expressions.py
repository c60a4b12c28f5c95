"""The expressions of TypeScript and JSX."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.injection import INJECTORS, is_class_name
from firsthand_indexer.analysis.extract.walk import Walk, parts
from firsthand_indexer.analysis.facts import OUTSIDE, UNKNOWN

from . import callbacks, modules, types, unions
from .classes import class_expression
from .functions import (
    CONTEXTUAL,
    FUNCTIONS,
    array_literal,
    expected_property,
    expecting,
    function,
    key_of,
    object_literal,
    ternary,
)
from .narrowing import narrowed
from .scope import Handler, ScriptScope, ScriptWalk, dotted, key_text, named, use


def _identifier(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    return use(walk, node, scope, facts.REFERENCE_SITE)


def _member(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    return named(walk, node, scope, facts.REFERENCE_SITE)


def _call(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    target = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    listed = node.child_by_field_name("arguments")
    if target is None:
        return walk.children(node, scope)
    nodes = parts(listed) if listed is None or listed.type == "arguments" else [listed]
    if (module := modules.loaded(walk, target, nodes, scope)) is not None:
        return module
    method = walk.field_text(target, "property")
    if method in ("call", "apply", "bind"):
        return _indirect(walk, target, method, nodes, scope)
    callee = _callee(walk, target, scope)
    stated = types.type_arguments(walk, node, scope)
    result = _result(walk, callee, nodes, scope, stated, callbacks.title(walk, node, method, nodes))
    name = walk.text(target) if target.type == "identifier" else method
    if name in INJECTORS and nodes and is_class_name(walk.text(nodes[0])):
        wanted = walk.derive(facts.INSTANCE, "", dotted(walk, walk.text(nodes[0]), scope))
        return walk.add(facts.FIRST, "", result, wanted)
    return result


def _callee(walk: ScriptWalk, target: Node, scope: ScriptScope) -> int:
    home = scope.frame.home
    if target.type == "super" and home and home.bases:
        built = walk.derive(facts.CLASS_OF, "", home.bases[0])
    elif target.type == "this":
        built = scope.frame.this
    else:
        return named(walk, target, scope, facts.CALL_SITE)
    walk.site(facts.CALL_SITE, built, scope.owner, target)
    return built


def _result(
    walk: ScriptWalk,
    callee: int,
    nodes: list[Node],
    scope: ScriptScope,
    stated: list[int],
    title: callbacks.Title | None = None,
) -> int:
    typed = walk.type_arguments(stated)
    arguments: list[int] = []
    for each in nodes:
        if each.type in CONTEXTUAL:
            slot = f"{len(arguments)}/{len(nodes)}"
            earlier = [*arguments, *_keys(walk, each)][: facts.MAX_ARGUMENTS]
            expected = walk.derive(facts.EXPECTED, slot, callee, *typed, *earlier)
            if title and each.type in FUNCTIONS:
                arguments.append(
                    function(
                        walk, each, scope, callbacks.declare(walk, title, each, scope), expected
                    )
                )
            else:
                arguments.append(expecting(walk, each, scope, expected))
        elif title and (wrapped := callbacks.wrapped(each)):
            inner = scope.block()
            inner.holder = callbacks.declare(walk, title, wrapped, scope)
            arguments.append(walk.visit(each, inner))
        else:
            value = walk.visit(each, scope)
            arguments.append(
                walk.derive(facts.ITEM, "", value) if each.type == "spread_element" else value
            )
    return walk.derive(facts.CALL, "", callee, *typed, *arguments)


def _keys(walk: ScriptWalk, node: Node) -> list[int]:
    """An object literal's keys without their values, unless a spread may add more."""
    if node.type != "object":
        return []
    keys = [key_of(each) for each in parts(node)]
    names = dict.fromkeys((key_text(walk, key) for key in keys if key), UNKNOWN)
    return [types.record(walk, names)] if all(keys) else []


def _indirect(
    walk: ScriptWalk, target: Node, method: str, nodes: list[Node], scope: ScriptScope
) -> int:
    """`f.call(...)` calls `f` if that is a function; else `call` is a method like any other."""
    site = facts.REFERENCE_SITE if method == "bind" else facts.INDIRECT_SITE
    subject = named(walk, target.child_by_field_name("object"), scope, site)
    callee = walk.member(subject, method)
    walk.site(facts.CALL_SITE, callee, scope.owner, target.named_children[-1])
    as_function = subject if method == "bind" else walk.derive(facts.CALL, "", subject)
    return walk.add(facts.FIRST, "", _result(walk, callee, nodes, scope, []), as_function)


def _element(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    """`<Button ... />` calls Button. A name in lower case is the platform's."""
    name = node.child_by_field_name("name")
    types.type_arguments(walk, node, scope)
    if name is None or _is_plain(walk, name):
        properties = _plain_element(walk, name, scope)
    else:
        properties = walk.derive(facts.EXPECTED, "0/1", named(walk, name, scope, facts.CALL_SITE))
    for attribute in node.children_by_field_name("attribute"):
        if attribute.type != "jsx_attribute":
            walk.visit(attribute, scope)
            continue
        key, *values = parts(attribute)
        wanted = expected_property(walk, key, scope, properties)
        for value in values:
            for each in parts(value) if value.type == "jsx_expression" else [value]:
                expecting(walk, each, scope, wanted)
    return OUTSIDE


def _closing(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    name = node.child_by_field_name("name")
    if name is None or _is_plain(walk, name):
        _plain_element(walk, name, scope)
    else:
        named(walk, name, scope, facts.REFERENCE_SITE)
    return UNKNOWN


def _is_plain(walk: ScriptWalk, name: Node) -> bool:
    return name.type == "identifier" and walk.text(name)[:1].islower()


def _plain_element(walk: ScriptWalk, name: Node | None, scope: ScriptScope) -> int:
    """The attributes of `<div>`. They are the project's only if it declares JSX's elements."""
    if name is None:
        return OUTSIDE
    element = walk.member(walk.add(facts.SPECIAL, unions.INTRINSIC), walk.text(name))
    walk.site(facts.REFERENCE_SITE, element, scope.owner, name)
    return element


def _binary(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    test, operator = node.child_by_field_name("left"), walk.field_text(node, "operator")
    left = walk.visit(test, scope)
    if operator in ("&&", "||"):
        scope = narrowed(walk, test, scope, operator == "&&")
    right = walk.field(node, "right", scope)
    if operator in ("||", "??"):
        return walk.any_of([left, right])
    return right if operator == "&&" else OUTSIDE


def _assertion(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    """`value as Type`, `value satisfies Type` and `<Type>value`."""
    children = parts(node)
    if node.type == "type_assertion":
        children = [children[-1], *parts(children[0])]
    stated = walk.visit(children[1], scope) if len(children) > 1 else UNKNOWN
    keeps_own = node.type == "satisfies_expression" or len(children) == 1
    holder = scope.holder if keeps_own and scope.holder is not scope.owner else None
    value = expecting(walk, children[0], scope, stated, holder)
    return value if keeps_own else stated


def _subscript(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    owner, index = walk.field(node, "object", scope), node.child_by_field_name("index")
    if index is not None and index.type == "string":
        member = walk.member(owner, key_text(walk, index))
        walk.site(facts.REFERENCE_SITE, walk.add(facts.FIRST, "", member), scope.owner, index)
        return walk.add(facts.FIRST, "", member, walk.derive(facts.ITEM, "", owner))
    walk.visit(index, scope)
    position = walk.text(index) if index is not None and index.type == "number" else ""
    return walk.derive(facts.ITEM, position if len(position) == 1 else "", owner)


def _first(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    return next(iter([walk.visit(each, scope) for each in parts(node)]), UNKNOWN)


def _yield(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    value = walk.last(node, scope)
    delegates = any(child.type == "*" for child in node.children)
    scope.frame.yields.append(walk.derive(facts.ITEM, "", value) if delegates else value)
    return UNKNOWN


def _super(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    home = scope.frame.home
    return walk.add(facts.SUPER, home.key) if home else UNKNOWN


def _decorator(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    return named(walk, node.named_child(0), scope, facts.CALL_SITE)


EXPRESSIONS: dict[str, Handler] = {
    "identifier": _identifier,
    "shorthand_property_identifier": _identifier,
    "object": object_literal,
    "array": array_literal,
    "class": class_expression,
    "ternary_expression": ternary,
    "binary_expression": _binary,
    "subscript_expression": _subscript,
    "await_expression": Walk.awaited,
    "yield_expression": _yield,
    "instantiation_expression": _first,
    "decorator": _decorator,
    "jsx_closing_element": _closing,
    "super": _super,
    "this": lambda walk, node, scope: scope.frame.this,
    **dict.fromkeys(FUNCTIONS, function),
    **dict.fromkeys(("member_expression", "nested_identifier"), _member),
    **dict.fromkeys(("call_expression", "new_expression"), _call),
    **dict.fromkeys(("jsx_opening_element", "jsx_self_closing_element"), _element),
    **dict.fromkeys(("as_expression", "satisfies_expression", "type_assertion"), _assertion),
    **dict.fromkeys(
        (
            "parenthesized_expression",
            "non_null_expression",
            "sequence_expression",
            "spread_element",
        ),
        Walk.last,
    ),
    **dict.fromkeys(("template_string", "unary_expression", "jsx_element"), Walk.plain),
    **dict.fromkeys(("string", "number", "regex", "true", "false"), lambda *_: OUTSIDE),
    **dict.fromkeys(("comment", "null", "undefined"), lambda *_: UNKNOWN),
}
