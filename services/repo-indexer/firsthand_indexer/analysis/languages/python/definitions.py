"""Python's `def` and `class`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.facts import UNKNOWN

from . import fixtures
from .annotations import annotation, type_arguments, type_parameters
from .bindings import Parameter, element, parameters
from .expressions import named
from .scope import PythonScope, PythonWalk, last_name

_ACCESSORS = frozenset({"setter", "getter", "deleter"})
_IMPLICIT_CLASS_METHODS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_CONTEXT_MANAGERS = frozenset({"contextmanager", "asynccontextmanager"})
_MARKER_BASES = frozenset({"object", "Generic", "Protocol", "ABC"})
_HEADER_ENDS = ("return_type", "parameters", "superclasses", "type_parameters")
_ENUM_BASES = frozenset({"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"})


class _Header(NamedTuple):
    node: Node
    name: Node
    span: Node  # With the decorators.
    decorators: dict[str, Node]  # By their last names.


def definition(walk: PythonWalk, span: Node, scope: PythonScope) -> int:
    node, decorators = span, []
    if span.type == "decorated_definition":
        *above, node = parts(span)
        decorators = [each.named_children[0] for each in above if each.named_child_count]
    name = node.child_by_field_name("name")
    if name is None:
        return walk.children(span, scope)
    header = _Header(node, name, span, {last_name(walk, each): each for each in decorators})
    is_class = node.type == "class_definition"
    draft = (
        _declare_class(walk, header, scope) if is_class else _declare_function(walk, header, scope)
    )
    # Decorators, defaults and annotations see the names around, but belong to the definition.
    around = PythonScope(scope, draft)
    around.skipped_for = scope.outer
    if generic := node.child_by_field_name("type_parameters"):
        around.skipped_for = PythonScope(scope.outer, draft)
        draft.type_parameters = type_parameters(walk, generic, around)
        around.outer.names.update(around.names)
    applied = [named(walk, each, around, facts.CALL_SITE)[0] for each in decorators]
    if is_class:
        _class(walk, header, draft, around)
    else:
        fixtures.declare(walk, draft, decorators, scope)
        _function(walk, header, draft, around, decorators)
        if applied and draft.kind == "function":
            draft.bases = [walk.derive(facts.CALL, "", applied[0], draft.value)]
    scope.bind(draft.name, (walk.add(facts.DEFINITION, draft.key), True))
    return UNKNOWN


def docstring(walk: PythonWalk, statement: Node | None) -> str:
    """The first line of the string that a statement consists of."""
    while statement is not None and statement.type == "comment":
        statement = statement.next_named_sibling
    if statement is None or statement.type != "expression_statement":
        return ""
    string = statement.named_child(0)
    content = string.named_child(1) if string and string.type == "string" else None
    if content is None or content.type != "string_content":
        return ""
    return walk.text(content).lstrip("\\ \t\n").partition("\n")[0].strip()


def _describe(walk: PythonWalk, header: _Header, draft: Draft) -> None:
    node = header.node
    body = node.child_by_field_name("body")
    last = next(filter(None, map(node.child_by_field_name, _HEADER_ENDS)), header.name)
    draft.signature = walk.builder.signature(node.start_byte, last.end_byte)
    draft.doc = (
        docstring(walk, body.named_child(0) if body and body.named_child_count else None)
        or draft.doc
    )


def _declare_class(walk: PythonWalk, header: _Header, scope: PythonScope) -> Draft:
    draft = walk.builder.define(
        scope.owner, walk.text(header.name), "class", header.name, header.span
    )
    _describe(walk, header, draft)
    return draft


def _class(walk: PythonWalk, header: _Header, draft: Draft, around: PythonScope) -> None:
    stated: list[int] = []
    inherited: list[int] = []
    base_names = set()
    for base in parts(header.node.child_by_field_name("superclasses")):
        generic = base.named_children[0] if base.type == "subscript" else base
        expression, name = named(walk, generic, around, facts.INHERIT_SITE)
        nodes = type_arguments(base) if base.type == "subscript" else []
        arguments = [annotation(walk, each, around) for each in nodes]
        (stated if name in _MARKER_BASES else inherited).extend(arguments)
        base_names.add(name)
        if base.type != "keyword_argument" and name not in _MARKER_BASES:
            draft.bases.append(walk.derive(facts.INSTANCE, "", expression, *arguments))
    draft.type_parameters = draft.type_parameters or stated or inherited
    body = PythonScope(around, draft, is_local=False)
    body.home = draft
    walk.field(header.node, "body", body)
    if base_names & _ENUM_BASES:
        draft.kind = "enum"
        for field in _fields(walk, body):
            field.value = walk.add(facts.INSTANCE, "", walk.add(facts.DEFINITION, draft.key))
    elif "NamedTuple" in base_names:
        draft.bases.append(
            walk.add(facts.TUPLE, "", *(field.value for field in _fields(walk, body)))
        )


def _fields(walk: PythonWalk, body: PythonScope) -> list[Draft]:
    public = (name for name in body.names if not name.startswith("_"))
    members = (walk.builder.drafts.get(f"{body.owner.key}.{name}") for name in public)
    return [member for member in members if member and member.kind == "attribute"]


def _declare_function(walk: PythonWalk, header: _Header, scope: PythonScope) -> Draft:
    """A new definition, or the earlier one that this overload or accessor continues."""
    name = walk.text(header.name)
    operator, key, *_ = walk.builder.expressions[scope.names.get(name, (UNKNOWN,))[0]]
    earlier = walk.builder.drafts[key] if operator == facts.DEFINITION else None
    is_accessor = not _ACCESSORS.isdisjoint(header.decorators)
    if earlier and earlier.name == name and (is_accessor or earlier.flags & facts.OVERLOADED):
        earlier.end = header.span.end_byte
        if not is_accessor and "overload" not in header.decorators:
            earlier.at = header.name.start_byte
            _describe(walk, header, earlier)
        return earlier
    kind = "method" if scope.owner is scope.home and not scope.is_local else "function"
    if kind == "method" and (
        is_accessor or any(_makes_property(each) for each in header.decorators)
    ):
        kind = "property"
    draft = walk.builder.define(scope.owner, name, kind, header.name, header.span)
    _describe(walk, header, draft)
    if kind == "property":
        draft.flags |= facts.DECLARED
    if name.startswith("test") and not scope.is_local and facts.is_test_path(walk.builder.path):
        is_runnable = kind != "property" and "fixture" not in header.decorators
        for each in (draft, scope.home) if is_runnable else ():
            if each:
                each.flags |= facts.TEST
    return draft


def _makes_property(decorator: str) -> bool:
    return decorator.lower().endswith("property") or decorator in ("reify", "cached_attribute")


def _function(
    walk: PythonWalk, header: _Header, draft: Draft, around: PythonScope, decorators: Sequence[Node]
) -> None:
    inner = PythonScope(around.outer, draft)
    inner.home = around.home
    listed = parameters(walk, header.node.child_by_field_name("parameters"), around)
    returns = header.node.child_by_field_name("return_type")
    has_receiver = draft.kind != "function" and "staticmethod" not in header.decorators
    if has_receiver and listed and not listed[0].label.startswith("*"):
        _bind_receiver(walk, header, listed.pop(0), around, inner)
    requested = fixtures.requests(walk, draft, listed, decorators)
    labels = []
    for each in listed:
        stated = annotation(walk, each.annotation, around)
        labels.append(walk.add(facts.LABELLED, each.label, stated))
        inner.names[each.name] = (_argument(walk, each, stated, requested.get(each.name)), False)
        if stated and not each.label.startswith("*"):
            inner.declared[each.name] = stated

    def read_body() -> int:
        walk.field(header.node, "body", inner)
        if inner.yields:
            return walk.add(facts.BUILTIN, "Iterator", walk.any_of(inner.yields))
        return walk.any_of(inner.returns)

    if returns:
        result = annotation(walk, returns, around)
        walk.agenda.later(read_body)
    else:
        result = walk.postpone(read_body)
    if not _CONTEXT_MANAGERS.isdisjoint(header.decorators):
        result = walk.add(facts.BUILTIN, "ContextManager", element(walk, result))
    result = fixtures.provided(walk, draft, header.node.child_by_field_name("body"), result)
    _set_value(walk, header, draft, result, labels)


def _set_value(
    walk: PythonWalk, header: _Header, draft: Draft, result: int, labels: list[int]
) -> None:
    if draft.kind == "property":
        draft.value = draft.value or result
        return
    own = " ".join(walk.builder.expressions[each][1] for each in draft.type_parameters)
    signature = walk.add(facts.FUNCTION, own, result, *labels)
    if "overload" in header.decorators:
        draft.flags |= facts.OVERLOADED
        draft.value = walk.any_of([draft.value, signature])
    elif draft.flags & facts.OVERLOADED:
        draft.flags &= ~facts.OVERLOADED  # Callers see the overloads, and not this signature.
    else:
        draft.value = draft.value or signature


def _bind_receiver(
    walk: PythonWalk, header: _Header, receiver: Parameter, around: PythonScope, inner: PythonScope
) -> None:
    own = walk.add(facts.SELF, inner.home.key) if inner.home else UNKNOWN
    own_class = walk.derive(facts.CLASS_OF, "", own)
    takes_class = any(each.startswith("class") for each in header.decorators)
    takes_class = takes_class or walk.text(header.name) in _IMPLICIT_CLASS_METHODS
    inner.names[receiver.name] = (own_class if takes_class else own, False)
    if receiver.annotation:
        annotation(walk, receiver.annotation, around)
        # `def copy(self: T) -> T` is the older spelling of `Self`.
        variable = walk.text(receiver.annotation).rpartition("[")[2].strip("]\"'")
        is_bare = takes_class or "[" not in walk.text(receiver.annotation)
        if is_bare and variable.isidentifier() and inner.home and variable != inner.home.name:
            around.names[variable] = (own_class, False)


def _argument(walk: PythonWalk, parameter: Parameter, stated: int, fixture: int | None) -> int:
    if parameter.label.startswith("**"):
        return walk.add(facts.BUILTIN, "Mapping", facts.OUTSIDE, stated)
    if parameter.label.startswith("*"):
        return walk.add(facts.BUILTIN, "Sequence", stated)
    return stated or fixture or UNKNOWN
