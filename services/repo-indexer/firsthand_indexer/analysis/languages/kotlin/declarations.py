"""Kotlin's packages, imports, classes, functions and properties."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.languages.nominal import calling, declaring, marks, reading
from firsthand_indexer.analysis.languages.nominal.reading import (
    Place,
    Reader,
    after,
    child,
    children,
    expecting,
    known,
    mark,
)

from . import expressions, statements, types
from .expressions import arguments

_MODIFIERS = {
    "private": marks.PRIVATE,
    "override": marks.OVERRIDE,
    "actual": marks.PLATFORM,
}
_JVM_NAME = re.compile(r'JvmName\("([^"]+)"')
_BODIES = ("class_body", "enum_class_body")


def extract(builder: FactsBuilder) -> None:
    declaring.read_file(builder, "kotlin", _HANDLERS)


def _file(walk: Reader, node: Node, place: Place) -> int:
    """Java sees the top of `util.kt` as the class `UtilKt`, unless `JvmName` renames it."""
    walk.children(node, place)
    stem = walk.builder.module.name
    names = [one for each in children(node, "file_annotation") for one in _jvm_names(walk, each)]
    facade = names[0] if names else f"{stem[:1].upper()}{stem[1:]}Kt"
    declaring.offer(walk, place.namespace, facade, "")
    return facts.UNKNOWN


def _jvm_names(walk: Reader, annotations: Node | None) -> list[str]:
    return _JVM_NAME.findall(walk.text(annotations)) if annotations else []


def _package(walk: Reader, node: Node, place: Place) -> int:
    if name := child(node, "qualified_identifier"):
        declaring.enter_namespace(walk, reading.dotted(walk, name), place)
    return facts.UNKNOWN


def _import(walk: Reader, node: Node, place: Place) -> int:
    if name := child(node, "qualified_identifier"):
        last = name.children[-1]
        alias = None if child(node, "*") else reading.word(walk, after(node, "as") or last)
        declaring.import_name(walk, reading.dotted(walk, name), last, place, alias)
    return facts.UNKNOWN


def _modifiers(walk: Reader, node: Node) -> set[str]:
    """Its keywords, and its annotations' names after `@`."""
    found = set()
    for each in parts(child(node, "modifiers")):
        written = child(child(each, "constructor_invocation") or each, "user_type")
        found.add(f"@{walk.text(written).rpartition('.')[2]}" if written else walk.text(each))
    return found


def _define(
    walk: Reader, node: Node, at: Node, kind: str, place: Place, name: str = "", flags: int = 0
) -> tuple[Draft, Place]:
    modifiers = _modifiers(walk, node)
    flags |= sum(_MODIFIERS.get(each, 0) for each in modifiers)
    if "@Deprecated" in modifiers and "HIDDEN" in walk.text(child(node, "modifiers") or node):
        flags |= marks.EXPLICIT
    if kind in facts.CALLABLE_KINDS:
        flags |= declaring.test_flags(each for each in modifiers if each[0] == "@")
    draft = declaring.define(walk, at, kind, node, place, flags, name)
    for other in _jvm_names(walk, child(node, "modifiers")):
        declaring.export(walk, marks.renamed(draft.parent, other), draft.key)
    listed = child(node, "function_value_parameters", "primary_constructor")
    declaring.describe(walk, draft, listed or at, child(node, "function_body", *_BODIES))
    head = declaring.inside(walk, draft, place)
    walk.visit(child(node, "modifiers"), head)
    declared = children(child(node, "type_parameters"), "type_parameter")
    constrained = [*declared, *parts(child(node, "type_constraints"))]

    def bounds(name: str) -> list[int]:
        own = (each for each in constrained if walk.text(child(each, "identifier") or each) == name)
        return [walk.visit(after(each, ":"), head) for each in own]

    names = [one for each in declared if (one := child(each, "identifier"))]
    declaring.type_parameters(walk, draft, names, bounds, head)
    return draft, head


def _class(walk: Reader, node: Node, place: Place) -> int:
    at, modifiers = node.child_by_field_name("name"), _modifiers(walk, node)
    kind = "interface" if child(node, "interface") else "enum" if "enum" in modifiers else "class"
    flags = 0 if node.type == "class_declaration" else marks.OBJECT
    if "inner" not in modifiers and place.holder.kind in facts.CLASS_KINDS:
        flags |= facts.STATIC
    draft, head = _define(walk, node, at or node, kind, place, "" if at else "Companion", flags)
    if node.type == "companion_object":
        declaring.export(walk, marks.companion(place.holder.key), draft.key)
    _class_body(walk, node, draft, head)
    return facts.UNKNOWN


def _object_literal(walk: Reader, node: Node, place: Place) -> int:
    first = next(iter(parts(child(node, "delegation_specifiers"))), None)
    written = first and child(child(first, "constructor_invocation") or first, "user_type")
    title = walk.text(children(written, "identifier")[-1]) if written else "Any"
    draft, head = declaring.anonymous_class(walk, node, node, title, place)
    _class_body(walk, node, draft, head)
    return declaring.own(walk, draft)


def _class_body(walk: Reader, node: Node, draft: Draft, head: Place) -> None:
    """A primary constructor's parameters are seen by initializers, and not by functions."""
    body = declaring.members(walk, draft, head)
    initial, before = body.inner(), head.inner()
    if primary := child(node, "primary_constructor"):
        draft.value = declaring.signature(
            walk, facts.UNKNOWN, _class_parameters(walk, primary, body, initial, before)
        )
    # A base's arguments see the parameters and the class's static side.
    before.names |= initial.names
    before.context = mark(
        walk, marks.IN_CLASS, marks.STATIC_SIDE, walk.add(facts.DEFINITION, draft.key), head.context
    )
    for each in parts(child(node, "delegation_specifiers")):
        _base(walk, parts(each)[-1], draft, head, before)
    if draft.kind == "enum":
        draft.bases.append(known(walk, "Enum", declaring.own(walk, draft)))
    for each in parts(child(node, *_BODIES)):
        is_initial = each.type in ("property_declaration", "anonymous_initializer")
        walk.visit(each, initial if is_initial else body)


def _class_parameters(
    walk: Reader, primary: Node, body: Place, initial: Place, before: Place
) -> list[int]:
    found = []
    for each in children(child(primary, "class_parameters"), "class_parameter"):
        if (at := child(each, "identifier")) is None:
            continue
        is_property = child(each, "val", "var")
        draft, scope = (
            _define(walk, each, at, "property", body, flags=marks.ACCESSORS)
            if is_property
            else (None, initial)
        )
        stated, default = walk.visit(after(each, ":"), scope), after(each, "=")
        expecting(walk, default, initial, stated)
        is_rest = "vararg" in _modifiers(walk, each)
        stated = known(walk, "Array", stated) if is_rest else stated
        found.append(
            declaring.parameter(walk, at, stated, scope, is_optional=bool(default), is_rest=is_rest)
        )
        if draft:
            draft.value = stated
            before.names[draft.name] = (walk.add(facts.DEFINITION, draft.key), True)
    return found


def _base(walk: Reader, node: Node, draft: Draft, head: Place, before: Place) -> None:
    is_plain = node.type not in ("constructor_invocation", "explicit_delegation")
    written = node if is_plain else parts(node)[0]
    draft.bases.append(types.user_type(walk, written, head, facts.INHERIT_SITE))
    if node.type == "constructor_invocation":
        at = next(iter(children(written, "identifier")[-1:]), None)
        calling.construct(walk, draft.bases[-1], at, arguments(walk, node), before)
    elif not is_plain:
        walk.visit(parts(node)[-1], before)


def _enum_entry(walk: Reader, node: Node, place: Place) -> int:
    if at := child(node, "identifier"):
        draft, inner = _define(walk, node, at, "constant", place, flags=facts.STATIC)
        draft.value = declaring.own(walk, place.holder)
        calling.construct(
            walk,
            draft.value,
            child(node, "value_arguments"),
            arguments(walk, node),
            inner,
            marks.CHAINED,
        )
        if body := child(node, "class_body"):
            own, head = declaring.anonymous_class(walk, body, node, place.holder.name, inner)
            own.bases.append(draft.value)
            _class_body(walk, node, own, head)
    return facts.UNKNOWN


def _receiver(walk: Reader, node: Node, draft: Draft, inner: Place) -> list[int]:
    """An extension's first parameter, which is also `this` in its body."""
    if (dot := child(node, ".")) is None:
        return []
    stated = walk.visit(dot.prev_named_sibling, inner)
    draft.flags |= marks.EXTENSION
    inner.context = mark(walk, marks.WITH, draft.name, stated, inner.context)
    return [walk.add(facts.LABELLED, marks.RECEIVER, stated)]


def _function(walk: Reader, node: Node, place: Place) -> int:
    if (at := node.child_by_field_name("name")) is None:
        return walk.children(node, place)
    is_member = node.parent is not None and node.parent.type in _BODIES
    is_local = (
        not is_member
        and node.parent is not None
        and node.parent.type not in ("source_file", "ERROR")
    )
    draft, inner = _define(
        walk, node, at, "method" if is_member else "function", place, flags=facts.LOCAL * is_local
    )
    taken = _receiver(walk, node, draft, inner) + statements.parameters(walk, node, inner)
    inner.returns = walk.visit(after(node, ":"), inner)
    body = child(node, "function_body")
    draft.flags |= 0 if body else marks.ABSTRACT
    inferred = statements.function_body(walk, body, inner)
    draft.value = declaring.signature(walk, inner.returns or inferred, taken)
    return facts.UNKNOWN


def _constructor(walk: Reader, node: Node, place: Place) -> int:
    at = child(node, "constructor") or node
    draft, inner = _define(walk, node, at, "method", place, place.holder.name, marks.CONSTRUCTOR)
    draft.value = declaring.signature(walk, facts.UNKNOWN, statements.parameters(walk, node, inner))
    if chained := child(node, "constructor_delegation_call"):
        keyword = chained.children[0]
        built = (reading.this if keyword.type == "this" else reading.base)(walk, keyword, inner)
        calling.construct(walk, built, keyword, arguments(walk, chained), inner, marks.CHAINED)
    return walk.visit(child(node, "block"), inner)


def _property(walk: Reader, node: Node, place: Place) -> int:
    variable, around = child(node, "variable_declaration"), node.parent.type if node.parent else ""
    at = child(variable, "identifier")
    if variable is None or at is None or around not in (*_BODIES, "source_file"):
        return statements.local_variable(walk, node, place)
    kind = "variable" if around == "source_file" else "property"
    draft, inner = _define(walk, node, at, kind, place, flags=marks.ACCESSORS)
    taken = _receiver(walk, node, draft, inner)
    inner.returns = stated = walk.visit(after(variable, ":"), inner)
    value = statements.initial_value(walk, node, stated, inner)
    for each in children(node, "getter", "setter"):
        scope = inner.inner()
        scope.names["field"] = (stated or value, False)
        reading.bind(walk, child(each, "identifier"), stated or value, scope)
        given = statements.function_body(walk, child(each, "function_body"), scope)
        value = value or given
    draft.value = declaring.signature(walk, stated or value, taken) if taken else stated or value
    return facts.UNKNOWN


def _alias(walk: Reader, node: Node, place: Place) -> int:
    if at := node.child_by_field_name("type"):
        draft, inner = _define(walk, node, at, "type", place)
        draft.value = walk.visit(after(node, "="), inner)
    return facts.UNKNOWN


def _annotation(walk: Reader, node: Node, place: Place) -> int:
    stated = walk.visit(parts(node)[0], place)
    calling.construct(walk, stated, None, arguments(walk, node), place)
    return facts.UNKNOWN


_HANDLERS = {
    **types.HANDLERS,
    **expressions.HANDLERS,
    **statements.HANDLERS,
    **dict.fromkeys(("class_declaration", "object_declaration", "companion_object"), _class),
    "source_file": _file,
    "package_header": _package,
    "import": _import,
    "object_literal": _object_literal,
    "enum_entry": _enum_entry,
    "function_declaration": _function,
    "secondary_constructor": _constructor,
    "property_declaration": _property,
    "type_alias": _alias,
    "constructor_invocation": _annotation,
}
