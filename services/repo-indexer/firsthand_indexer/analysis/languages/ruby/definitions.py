"""The definitions of a Ruby file: classes, modules, constants and methods."""

from __future__ import annotations

import re
from dataclasses import replace

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.doc_comments import comment_above
from firsthand_indexer.analysis.extract.walk import parts

from . import bodies, calls, macros, marks, specs, templates
from .scope import Group, Method, Place, RubyScope, RubyWalk

# Folders that are on the load path by convention.
_LOAD_PATH = re.compile(r"(?:^|/)(?:lib|test|spec)(?=/(.+)\.rb$)")
# YARD's `@param name [Type]`, `@param [Type] name` and `@return [Type]`.
_YARD_TAG = re.compile(r"@(param|return)[ \t]+(?:(\w+)[ \t]+)?\[([^\]\n]{1,200})\](?:[ \t]+(\w+))?")
_YARD_TYPE = re.compile(r"(Array<)?((?:::)?[A-Z][\w:]*)>?")
_POSITIONAL = frozenset({"identifier", "optional_parameter"})


def extract(builder: FactsBuilder) -> None:
    walk = RubyWalk(builder, _HANDLERS)
    module = builder.module
    module.value = walk.add(facts.OUTSIDE, marks.OBJECT)
    builder.provides += map(marks.feature, _LOAD_PATH.findall(builder.path))
    root, scope = builder.parse("ruby"), RubyScope(module, Place(module, marks.OBJECT, module))
    if builder.path.lower().endswith(".erb"):
        scope = templates.view_scope(walk, root, scope)
    walk.children(root, scope)
    walk.agenda.run()
    walk.finish()


def _full_name(written: str, nesting: tuple[str, ...]) -> str:
    """In `class A::B`, `A` is taken for a class around it that has that name, or else a new one."""
    first, _, rest = written.partition("::")
    if not first or not nesting:
        return written.removeprefix("::")
    around = nesting[0].split("::")
    if rest and first in around:
        around = around[: around.index(first)]
    return "::".join([*around, written])


def _class(walk: RubyWalk, node: Node, outer: RubyScope) -> int:
    written = node.child_by_field_name("name")
    if written is None:
        return walk.children(node, outer)
    at = written.child_by_field_name("name") or written
    draft = walk.define(
        outer, walk.text(at), "class" if node.type == "class" else "namespace", at, node
    )
    name = _full_name(walk.text(written), outer.place.nesting)
    draft.value = walk.add(facts.OUTSIDE, name)
    body = node.child_by_field_name("body")
    is_wrapper = bool(parts(body)) and all(each.type in ("class", "module") for each in parts(body))
    reference = walk.add(facts.DEFINITION, draft.key)
    # `module Shop` around a class says less of Shop than the opening that has its methods.
    walk.offer(
        marks.constant(name), walk.add(facts.LABELLED, "", reference) if is_wrapper else reference
    )
    implied = name
    for _ in range(walk.text(written).count("::")):
        if implied := implied.rpartition("::")[0]:
            walk.offer(marks.constant(implied), facts.UNKNOWN)
    heading = outer.block(draft)
    walk.field(written, "scope", heading)
    place = Place(draft, name, draft, (name, *outer.place.nesting), marks.SINGLETON)
    heading.place = replace(heading.place, keyed=draft)
    for base in parts(node.child_by_field_name("superclass")):
        walk.inherit(name, marks.SUPERCLASS, bodies.use(walk, base, heading, facts.INHERIT_SITE))
        place = replace(place, superclass=walk.text(base) if base.type in bodies.CONSTANTS else "")
    walk.visit(body, RubyScope(draft, place))
    return facts.UNKNOWN


def _singleton_class(walk: RubyWalk, node: Node, outer: RubyScope) -> int:
    place = _singleton_place(walk, node.child_by_field_name("value"), outer)
    walk.field(node, "body", RubyScope(outer.owner, place))
    return facts.UNKNOWN


def _singleton_place(walk: RubyWalk, subject: Node | None, scope: RubyScope) -> Place:
    """Where `def subject.name` and `class << subject` add their methods."""
    place, written = scope.place, walk.text(subject) if subject else ""
    walk.visit(subject, scope)
    if written == marks.last_name(place.name) or (written, place.side) == ("self", marks.SINGLETON):
        return replace(place, side=marks.SINGLETON, defines=marks.SINGLETON)
    # One object's own methods are found only if it is a class, named in full.
    name = written.removeprefix("::") if written[:1].isupper() or written[:1] == ":" else ""
    return replace(place, name=name, defines=marks.SINGLETON)


def _method(walk: RubyWalk, node: Node, outer: RubyScope) -> int:
    at = node.child_by_field_name("name")
    if at is None:
        return walk.children(node, outer)
    place, name = outer.place, walk.text(at)
    if node.type == "singleton_method":
        place = _singleton_place(walk, node.child_by_field_name("object"), outer)
    draft = walk.define(outer, name, "method" if place.opening.key else "function", at, node)
    if place.name:
        walk.offer_method(place.name + place.defines, name, draft)
    if outer.is_module_function:
        walk.offer_method(place.name + marks.SINGLETON, name, draft)
    side = marks.SINGLETON if place.is_lent else place.defines
    place = replace(place, keyed=draft, side=side, defines=marks.INSTANCE, evaluator=facts.UNKNOWN)
    scope = RubyScope(draft, place, method := Method(draft))
    if draft.kind == "method" and name != "initialize":
        above = walk.add(facts.MEMBER, name, walk.own(place, facts.SUPER))
        walk.site(facts.OVERRIDE_SITE, above, draft, at)
    specs.note_method(walk, draft, at, place.group)
    stated = _documented(walk, comment_above(walk.builder.source, node.start_byte), scope)
    _parameters(walk, node.child_by_field_name("parameters"), stated, scope, method)
    method.returns.append(walk.field(node, "body", scope))
    draft.value = _first(walk, stated.get(""), walk.any_of(method.returns))
    return facts.OUTSIDE


def _first(walk: RubyWalk, stated: int | None, inferred: int) -> int:
    return walk.add(facts.FIRST, "", stated, inferred) if stated else inferred


def _documented(walk: RubyWalk, comment: str, scope: RubyScope) -> dict[str, int]:
    """The types that YARD tags give to parameters, and under the empty name, to the result."""
    stated = {}
    for tag, before, written, after in _YARD_TAG.findall(comment):
        options = []
        for match in filter(None, map(_YARD_TYPE.fullmatch, written.replace(" ", "").split(","))):
            instance = bodies.instance_of(walk, walk.constant(match[2], scope))
            options.append(walk.array_of(instance) if match[1] else instance)
        if tag == "return" or before or after:
            stated["" if tag == "return" else before or after] = walk.any_of(options)
    return stated


def _parameters(
    walk: RubyWalk, listed: Node | None, stated: dict[str, int], scope: RubyScope, method: Method
) -> None:
    is_counted = True  # After a splat, positions are unknown.
    for position, each in enumerate(parts(listed)):
        at = each.child_by_field_name("name") or each
        name, value = walk.text(at), facts.UNKNOWN
        is_counted = is_counted and each.type in _POSITIONAL
        if is_counted or each.type == "keyword_parameter":
            slot = str(position) if is_counted else name
            passed = walk.special(marks.PASSED, slot, method.draft.key)
            inferred = walk.any_of([passed, walk.field(each, "value", scope)])
            value = _first(walk, stated.get(name), inferred)
            method.arguments.append(value if is_counted else walk.add(facts.LABELLED, name, value))
        else:
            walk.field(each, "value", scope)
        bodies.bind(walk, at, value, scope)
        if each.type == "block_parameter":
            method.block_parameter = name
        elif position == 0:
            method.first_parameter = name


def _assignment(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None or left.type not in ("constant", "scope_resolution"):
        return bodies.assignment(walk, node, scope)
    at = left.child_by_field_name("name") or left
    walk.field(left, "scope", scope)
    is_class = macros.makes_a_class(walk, right)
    flags = 0 if at is left and node.type == "assignment" else facts.SECONDARY
    draft = walk.define(scope, walk.text(at), "class" if is_class else "constant", at, node, flags)
    name = _full_name(walk.text(left), scope.place.nesting)
    if is_class:
        macros.class_body(walk, right, walk.class_block(draft, name, scope, Group()))
    else:
        _constant(walk, draft, name, right, scope)
    return walk.add(facts.DEFINITION, draft.key)


def _constant(walk: RubyWalk, draft: Draft, name: str, value: Node, scope: RubyScope) -> None:
    walk.offer(marks.constant(name), walk.add(facts.DEFINITION, draft.key))
    draft.value = walk.visit(value, scope.block(draft))


_HANDLERS = {
    **bodies.HANDLERS,
    **calls.HANDLERS,
    "call": macros.call,
    "alias": macros.alias,
    "class": _class,
    "module": _class,
    "singleton_class": _singleton_class,
    "method": _method,
    "singleton_method": _method,
    "assignment": _assignment,
    "operator_assignment": _assignment,
}
