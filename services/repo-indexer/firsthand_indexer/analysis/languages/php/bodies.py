"""PHP's statements and expressions. A variable holds what was last assigned to it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.doc_comments import comment_above
from firsthand_indexer.analysis.extract.route_titles import define_handler, route_title
from firsthand_indexer.analysis.extract.scopes import Binding
from firsthand_indexer.analysis.extract.walk import parts

from . import names, types
from .names import PhpScope, PhpWalk

_SCALARS = ("integer", "float", "boolean", "string", "nowdoc")
_LONGEST_TUPLE = 6  # A longer array is seldom taken apart by position.
# What `instanceof` can narrow: a variable, or a property of `$this`.
_NARROWED = ("variable_name", "member_access_expression")
_PROVIDERS = frozenset({"app", "resolve", "make", "get", "createMock", "createStub", "mock"})
_CLASS_NAME = re.compile(r"([\w\\]+)::class")
_EXITS = frozenset({"return_statement", "continue_statement", "break_statement", "exit_statement"})

Variables = dict[str, Binding]


def _variable(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    name = walk.text(node)
    walk.local(node)
    if name in scope.names:
        return scope.names[name][0]
    return names.relative(walk, name, scope) or facts.UNKNOWN


def _constant(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    return names.use(walk, names.CONSTANT, node, scope, facts.REFERENCE_SITE)


def _class(walk: PhpWalk, node: Node | None, scope: PhpScope, site: int) -> int:
    """The class that stands before `::`, or after `new` or `instanceof`."""
    if node is None:
        return facts.UNKNOWN
    if node.type not in names.NAME_NODES and node.type != "relative_scope":
        return walk.visit(node, scope)
    own = names.relative(walk, walk.text(node), scope)
    if own is None:
        return names.use(walk, names.CLASS, node, scope, site)
    expression = walk.derive(facts.CLASS_OF, "", own)
    if site == facts.CALL_SITE:
        walk.site(site, expression, scope.owner, node)
    return expression


def _arguments(
    walk: PhpWalk, node: Node | None, scope: PhpScope, method: Node | None = None
) -> list[int]:
    given, owner = parts(node), scope.owner
    title = route_title(walk.builder, method, given)
    values = []
    for each in given:
        scope.owner = (title and define_handler(walk.builder, title, each, owner)) or owner
        values.append(walk.visit(each, scope))
    scope.owner = owner
    return values


def _argument(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    value = walk.visit(parts(node)[-1], scope)
    label = walk.field_text(node, "name")
    return walk.add(facts.LABELLED, label, value) if label else value


def _member(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    """A method call or a property, after `->`, `?->` or `::`."""
    name, arguments = node.child_by_field_name("name"), node.child_by_field_name("arguments")
    static = node.child_by_field_name("scope")
    if static:
        owner = _class(walk, static, scope, facts.REFERENCE_SITE)
    else:
        owner = walk.field(node, "object", scope)
    member = facts.UNKNOWN
    if name and name.type == ("variable_name" if static and not arguments else "name"):
        # A property's name keeps its `$`, which sets it apart from a method of the same name.
        text = walk.text(name) if arguments or static else f"${walk.text(name)}"
        member = walk.member(owner, text)
        walk.site(facts.CALL_SITE if arguments else facts.REFERENCE_SITE, member, scope.owner, name)
    else:
        walk.visit(name, scope)
    if arguments is None:
        is_own = walk.builder.expressions[owner][0] == facts.SELF
        narrowed = scope.names.get(walk.text(node)) if is_own else None
        return narrowed[0] if narrowed and narrowed[0] else member
    result = walk.derive(facts.CALL, "", member, *_arguments(walk, arguments, scope, name))
    return _provided(walk, name, arguments, result, scope)


def _provided(
    walk: PhpWalk, callee: Node | None, arguments: Node | None, result: int, scope: PhpScope
) -> int:
    """A container or a mock builder that is given `Job::class` returns a Job."""
    if callee is None or walk.text(callee) not in _PROVIDERS or not parts(arguments):
        return result
    asked = _CLASS_NAME.fullmatch(walk.text(parts(arguments)[0]))
    return (
        walk.add(facts.FIRST, "", result, types.from_text(walk, asked[1], scope))
        if asked
        else result
    )


def _class_constant(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    first, *_, name = node.children
    owner = _class(walk, first, scope, facts.REFERENCE_SITE)
    if walk.text(name) == "class":
        return owner
    member = walk.member(owner, walk.text(name))
    walk.site(facts.REFERENCE_SITE, member, scope.owner, name)
    return member


def _function_call(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    function = node.child_by_field_name("function")
    if function and function.type in names.NAME_NODES:
        callee = names.use(walk, names.FUNCTION, function, scope, facts.CALL_SITE)
    else:
        callee = walk.visit(function, scope)
    listed = node.child_by_field_name("arguments")
    if _pest_test(walk, node, scope):
        return facts.UNKNOWN
    arguments = _arguments(walk, listed, scope)
    if listed and walk.field_text(node, "function").lstrip("\\") == "assert":
        _narrow(walk, listed, scope, holds=True)
    return _provided(walk, function, listed, walk.derive(facts.CALL, "", callee, *arguments), scope)


def _pest_test(walk: PhpWalk, node: Node, scope: PhpScope) -> bool:
    """Defines and reads `it('adds up', function () {...})`, if that is what a call is."""
    given = parts(node.child_by_field_name("arguments"))
    if walk.field_text(node, "function") not in ("it", "test") or len(given) != 2:
        return False
    title, owner = walk.text(given[0]), scope.owner
    if title[0] not in "'\"" or not facts.is_test_path(walk.builder.path):
        return False
    test = walk.builder.define(owner, title[1:-1] or "it", "function", given[0], node)
    test.signature = walk.builder.signature(node.start_byte, given[0].end_byte) + ")"
    test.flags |= facts.TEST | facts.SECONDARY
    # Its sites are the test's, and what it defines keeps the key that stored anchors have.
    scope.owner = replace(owner, index=test.index)
    walk.visit(given[1], scope)
    scope.owner = owner
    return True


def _new(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    """An object's creation, or an attribute, which is one too."""
    first, *rest = parts(node)
    arguments = [each for listed in rest for each in _arguments(walk, listed, scope)]
    created = _class(walk, first, scope, facts.CALL_SITE)
    return walk.derive(facts.CALL, "", created, *arguments)


def _array(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    elements = [parts(each) for each in parts(node)]
    items = [[walk.visit(each, scope) for each in element][-1] for element in elements if element]
    if len(elements) == 2 and elements[1] and elements[1][0].type == "string":
        _callable_array(walk, items[0], elements[1][0], scope)
    item = walk.any_of(items)
    if item <= facts.OUTSIDE:
        return facts.UNKNOWN
    is_a_tuple = len(items) <= _LONGEST_TUPLE and all(len(each) == 1 for each in elements)
    return types.array_of(walk, item, items if is_a_tuple else ())


def _callable_array(walk: PhpWalk, owner: int, name: Node, scope: PhpScope) -> None:
    """`[$this, 'run']` and `[Job::class, 'run']` name a method."""
    if walk.builder.expressions[owner][0] in (facts.SELF, facts.FREE, facts.CLASS_OF):
        for content in parts(name)[:1]:
            member = walk.member(owner, walk.text(content))
            walk.site(facts.REFERENCE_SITE, member, scope.owner, content)


def _subscript(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    values = [walk.visit(each, scope) for each in parts(node)]
    return walk.derive(facts.MEMBER, types.ITEM, values[0])


def _last_part(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    return [facts.UNKNOWN, *(walk.visit(each, scope) for each in parts(node))][-1]


def _assignment(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    value, left = walk.field(node, "right", scope), node.child_by_field_name("left")
    if left is None:
        return value
    if node.type == "augmented_assignment_expression":
        earlier = walk.visit(left, scope)
        if walk.field_text(node, "operator") != "??=":
            return earlier
        value = walk.any_of([earlier, value])
    elif left.type not in ("variable_name", "list_literal"):
        walk.visit(left, scope)
    _assign(walk, left, value, comment_above(walk.builder.source, node.start_byte), scope)
    return value


def _assign(walk: PhpWalk, target: Node, value: int, docblock: str, scope: PhpScope) -> None:
    name = walk.text(target)
    if target.type == "variable_name":
        walk.local(target)
        scope.names[name] = (types.documented(walk, docblock, "var", name, scope) or value, False)
    elif target.type == "by_ref":
        for each in parts(target):
            _assign(walk, each, value, "", scope)
    elif target.type == "list_literal":
        position = 0
        for each in target.children:
            position += each.type == ","
            if each.is_named:
                _assign(walk, each, walk.derive(facts.MEMBER, str(position), value), "", scope)
    elif target.type == "subscript_expression" and value > facts.OUTSIDE:
        holder, items = target.children[0], types.array_of(walk, value)
        if holder.type in _NARROWED:
            earlier = scope.names.get(walk.text(holder), (facts.UNKNOWN,))[0]
            _assign(walk, holder, walk.any_of([earlier, items]), "", scope)
    elif scope.context and name.startswith("$this->"):
        scope.names.pop(name, None)
        draft = scope.context.properties.get(name.replace("this->", ""))
        if draft and not draft.flags & facts.DECLARED:
            draft.value = walk.any_of([draft.value, value])


def _comment(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    """`/** @var Job $job */` types a variable from there on."""
    for written, words in types.tags(walk.text(node), "var"):
        if words and words[0].startswith("$"):
            scope.names[words[0]] = (types.from_text(walk, written, scope), False)
    return facts.UNKNOWN


def _binary(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    operator, left = walk.field_text(node, "operator").lower(), node.child_by_field_name("left")
    first, right = walk.visit(left, scope), node.child_by_field_name("right")
    if operator == "instanceof":
        _class(walk, right, scope, facts.TYPE_SITE)
    elif operator in ("&&", "and", "||", "or"):
        _assuming(walk, left, right, scope, holds=operator in ("&&", "and"))
    else:
        second = walk.visit(right, scope)
        return walk.any_of([first, second]) if operator == "??" else facts.OUTSIDE
    return facts.OUTSIDE


def _conditional(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    field = node.child_by_field_name
    condition = field("condition")
    tested = walk.visit(condition, scope)
    body = _assuming(walk, condition, field("body"), scope, holds=True) if field("body") else tested
    return walk.any_of([body, _assuming(walk, condition, field("alternative"), scope, holds=False)])


def _assuming(
    walk: PhpWalk, condition: Node | None, node: Node | None, scope: PhpScope, *, holds: bool
) -> int:
    """Visit a node that runs only when a condition holds, or only when it does not."""
    before = dict(scope.names)
    assumed = _narrow(walk, condition, scope, holds=holds)
    value = walk.visit(node, scope)
    scope.names.update({name: before.get(name, (facts.UNKNOWN, False)) for name in assumed})
    return value


def _narrow(walk: PhpWalk, condition: Node | None, scope: PhpScope, *, holds: bool) -> list[str]:
    """Give variables the types that `instanceof` has shown them to have, and name them."""
    proven = list(_instance_tests(walk, condition, holds))
    for variable, tested in proven:
        scope.names[variable] = (types.from_text(walk, tested, scope), False)
    return [variable for variable, _ in proven]


def _instance_tests(walk: PhpWalk, node: Node | None, holds: bool) -> Iterator[tuple[str, str]]:
    waiting = [(node, holds)] if node else []
    while waiting:
        node, holds = waiting.pop()
        inner, operator = parts(node), walk.field_text(node, "operator").lower()
        if node.type in ("parenthesized_expression", "arguments", "argument") or operator == "!":
            waiting += [(each, holds != (operator == "!")) for each in inner[:1]]
        elif operator in (("&&", "and") if holds else ("||", "or")):
            waiting += [(each, holds) for each in inner]
        elif operator == "instanceof" and holds and inner[0].type in _NARROWED:
            yield walk.text(inner[0]), walk.text(inner[-1])


def _if(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    outcomes: list[Variables] = []
    condition = None
    for branch in (node, *node.children_by_field_name("alternative")):
        condition, body = map(branch.child_by_field_name, ("condition", "body"))
        walk.visit(condition, scope)
        otherwise = dict(scope.names)
        _narrow(walk, condition, scope, holds=True)
        narrowed = dict(scope.names)
        walk.visit(body, scope)
        if not _exits(body):
            # What the branch merely assumed of a variable ends with it.
            assigned = {n: v for n, v in scope.names.items() if v != narrowed.get(n)}
            outcomes.append(otherwise | assigned)
        scope.names = otherwise
        _narrow(walk, condition, scope, holds=False)
    if outcomes:
        _join(walk, [*outcomes, scope.names] if condition else outcomes, scope)
    return facts.UNKNOWN


def _exits(body: Node | None) -> bool:
    last = parts(body)[-1:] if body and body.type == "compound_statement" else [body]
    return any(
        each.type in _EXITS or [inner.type for inner in parts(each)] == ["throw_expression"]
        for each in last
        if each
    )


def _join(walk: PhpWalk, outcomes: list[Variables], scope: PhpScope) -> None:
    """After branches, a variable holds whatever any of them left in it."""
    joined: Variables = {}
    for name in dict.fromkeys(name for outcome in outcomes for name in outcome):
        values = [outcome[name][0] for outcome in outcomes if name in outcome]
        # A property is narrowed only if every branch narrowed it.
        if "->" not in name or len(values) == len(outcomes):
            joined[name] = (walk.any_of(values), False)
    scope.names = joined


def _maybe_run(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    before = dict(scope.names)
    walk.children(node, scope)
    _join(walk, [before, dict(scope.names)], scope)
    return facts.UNKNOWN


def _foreach(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    source, target, *rest = parts(node)
    item = walk.derive(facts.MEMBER, types.ITEM, walk.visit(source, scope))
    if target.type == "pair":
        key, target = parts(target)
        _assign(walk, key, facts.UNKNOWN, "", scope)
    _assign(walk, target, item, comment_above(walk.builder.source, node.start_byte), scope)
    for each in rest:
        walk.visit(each, scope)
    return facts.UNKNOWN


def _catch(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    before = dict(scope.names)
    caught = types.declared(walk, node.child_by_field_name("type"), scope)
    scope.names[walk.field_text(node, "name")] = (caught, False)
    walk.field(node, "body", scope)
    _join(walk, [before, dict(scope.names)], scope)
    return facts.UNKNOWN


def _return(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    scope.returns.append(_last_part(walk, node, scope))
    return facts.UNKNOWN


HANDLERS: dict[str, Callable[[PhpWalk, Node, PhpScope], int]] = {
    **dict.fromkeys(_SCALARS, lambda walk, node, scope: facts.OUTSIDE),
    **dict.fromkeys(names.NAME_NODES, _constant),
    "variable_name": _variable,
    "argument": _argument,
    "member_call_expression": _member,
    "member_access_expression": _member,
    "nullsafe_member_call_expression": _member,
    "nullsafe_member_access_expression": _member,
    "scoped_call_expression": _member,
    "scoped_property_access_expression": _member,
    "class_constant_access_expression": _class_constant,
    "function_call_expression": _function_call,
    "object_creation_expression": _new,
    "attribute": _new,
    "array_creation_expression": _array,
    "subscript_expression": _subscript,
    "parenthesized_expression": _last_part,
    "clone_expression": _last_part,
    "assignment_expression": _assignment,
    "reference_assignment_expression": _assignment,
    "augmented_assignment_expression": _assignment,
    "binary_expression": _binary,
    "conditional_expression": _conditional,
    "if_statement": _if,
    "case_statement": _maybe_run,
    "default_statement": _maybe_run,
    "while_statement": _maybe_run,
    "for_statement": _maybe_run,
    "foreach_statement": _foreach,
    "catch_clause": _catch,
    "return_statement": _return,
    "comment": _comment,
}
