"""What binds or narrows a local variable in Kotlin: declarations, lambdas, loops and branches."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.languages.nominal import calling, declaring, marks, reading
from firsthand_indexer.analysis.languages.nominal.reading import (
    Handler,
    Place,
    Reader,
    after,
    bind,
    child,
    children,
    expected_of,
    expecting,
    known,
    mark,
)

_VARIABLES = ("variable_declaration", "multi_variable_declaration")
_JUMPS = ("return", "throw", "continue", "break", "error(")


def parameters(walk: Reader, function: Node, place: Place) -> list[int]:
    """A parameter's modifiers and its default stand beside it in the tree."""
    found, is_rest = [], False
    for each in parts(child(function, "function_value_parameters")):
        if each.type == "parameter_modifiers":
            is_rest = "vararg" in walk.text(each).split()
            walk.children(each, place)
        elif each.type in ("parameter", "variable_declaration") and (
            at := child(each, "identifier")
        ):
            stated, following = walk.visit(after(each, ":"), place), each.next_sibling
            is_optional = following is not None and following.type == "="
            if following and is_optional:
                expecting(walk, following.next_named_sibling, place, stated)
            stated = known(walk, "Array", stated) if is_rest else stated
            found.append(
                declaring.parameter(
                    walk, at, stated, place, is_optional=is_optional, is_rest=is_rest
                )
            )
            is_rest = False
    return found


def function_body(walk: Reader, body: Node | None, place: Place) -> int:
    """What a function gives that states no result."""
    if body is None or not child(body, "="):
        walk.visit(body, place)
        return known(walk, "void")
    return expecting(walk, after(body, "="), place, place.returns)


def initial_value(walk: Reader, node: Node, stated: int, place: Place) -> int:
    if delegate := child(node, "property_delegate"):
        held = walk.last(delegate, place)
        return calling.implied(
            walk, held, "getValue", place, facts.UNKNOWN, facts.UNKNOWN, at=delegate
        )
    return expecting(walk, after(node, "="), place, stated)


def _declare(
    walk: Reader, variable: Node | None, value: int, place: Place, stated: int | None = None
) -> int:
    """Bind a name, or each of `(a, b)`. The result is the type that it states."""
    if variable is None:
        return facts.UNKNOWN
    for n, each in enumerate(children(variable, "variable_declaration")):
        _declare(walk, each, mark(walk, marks.PART, str(n), value), place)
    stated = walk.visit(after(variable, ":"), place) if stated is None else stated
    bind(walk, child(variable, "identifier"), stated or value, place)
    return stated


def local_variable(walk: Reader, node: Node, place: Place) -> int:
    variable = child(node, *_VARIABLES)
    stated = walk.visit(after(variable, ":"), place) if variable else facts.UNKNOWN
    _declare(walk, variable, initial_value(walk, node, stated, place), place, stated)
    return facts.UNKNOWN


def _lambda(walk: Reader, node: Node, place: Place) -> int:
    expected, listed = expected_of(node, place), child(node, "lambda_parameters")
    inner = place.inner()
    inner.results = []
    if expected:
        inner.context = mark(
            walk,
            marks.WITH,
            _label(walk, node),
            calling.taken(walk, expected, marks.RECEIVER),
            place.context,
        )
    stated = [
        _declare(walk, each, calling.taken(walk, expected, n), inner)
        for n, each in enumerate(parts(listed))
    ]
    has_arrow = child(node, "->")
    if not has_arrow:
        outer = place.find("it")
        inner.names["it"] = (mark(walk, marks.PARAMETER, "0", expected, *(outer or ())[:1]), False)
    value = known(walk, "void")
    for each in parts(node):
        if each != listed:
            value = expecting(walk, each, inner, calling.taken(walk, expected, marks.RETURNED))
    count = str(len(stated)) if has_arrow else marks.AT_MOST_ONE
    return mark(walk, marks.LAMBDA, count, value, *stated)


def _label(walk: Reader, literal: Node) -> str:
    """What `this@label` calls a lambda: its own label, or the function that it is given to."""
    holder = literal.parent
    if label := child(holder, "label"):
        return walk.text(label).rstrip("@")
    callee = holder.prev_named_sibling if holder else None
    while callee is not None and callee.type in ("call_expression", "navigation_expression"):
        callee = callee.children[0 if callee.type == "call_expression" else -1]
    return walk.text(callee) if callee is not None and callee.type == "identifier" else ""


def _anonymous_function(walk: Reader, node: Node, place: Place) -> int:
    inner = calling.literal_scope(walk, expected_of(node, place), place)
    stated = [walk.builder.expressions[each][2] for each in parameters(walk, node, inner)]
    result = walk.visit(after(node, ":"), inner)
    value = function_body(walk, child(node, "function_body"), inner)
    return mark(walk, marks.LAMBDA, str(len(stated)), result or value, *stated)


def _for(walk: Reader, node: Node, place: Place) -> int:
    inner, source = place.inner(), after(node, "in")
    _declare(
        walk,
        child(node, *_VARIABLES),
        calling.element(walk, walk.visit(source, place), place),
        inner,
    )
    walk.visit(after(node, ")"), inner)
    return facts.UNKNOWN


def _catch(walk: Reader, node: Node, place: Place) -> int:
    inner = place.inner()
    bind(walk, child(node, "identifier"), walk.visit(after(node, ":"), place), inner)
    return walk.visit(child(node, "block"), inner)


def _try(walk: Reader, node: Node, place: Place) -> int:
    values = [walk.visit(each, place) for each in children(node, "block", "catch_block")]
    walk.visit(child(node, "finally_block"), place)
    return reading.either(walk, values)


def narrow(walk: Reader, subject: Node | None, value: int, tested: int, place: Place) -> None:
    """From here on in a scope, a name, a dotted name or `this` also has the tested type."""
    if subject is None or not tested:
        return
    both = mark(walk, marks.BOTH, "", tested, value)
    if subject.type == "this_expression":
        place.context = mark(walk, marks.WITH, "", both, place.context)
    elif subject.type == "identifier" and place.find(name := reading.word(walk, subject)):
        place.names[name] = (both, False)
    else:
        place.names[narrowed(value)] = (both, False)


def narrowed(member: int) -> str:
    """The name in a scope of a property that has been narrowed."""
    return f"is {member}"


def _is(walk: Reader, node: Node, place: Place) -> int:
    value, tested = walk.field(node, "left", place), walk.field(node, "right", place)
    place.tests[node.id] = (value, tested)
    return known(walk, "boolean")


def assume(walk: Reader, condition: Node | None, holds: bool, place: Place) -> Place:
    """Narrow by the `is` tests that must have passed, if a condition that was visited is so."""
    for test in _passed(condition, holds):
        if tested := place.tests.get(test.id):
            narrow(walk, test.child_by_field_name("left"), *tested, place)
    return place


def _passed(condition: Node | None, holds: bool) -> Iterator[Node]:
    waiting = [(condition, holds)] if condition else []
    while waiting:
        node, holds = waiting.pop()
        if node.type == "is_expression" and bool(child(node, "is")) == holds:
            yield node
        elif node.type == "parenthesized_expression" or child(node, "&&" if holds else "||", "!"):
            waiting += ((each, holds != bool(child(node, "!"))) for each in parts(node))


def _if(walk: Reader, node: Node, place: Place) -> int:
    expected, condition = expected_of(node, place), node.child_by_field_name("condition")
    walk.visit(condition, place)
    values = []
    for holds, branch in ((True, after(node, ")")), (False, after(node, "else"))):
        if branch is None or (holds and branch == after(node, "else")):
            continue
        values.append(
            expecting(walk, branch, assume(walk, condition, holds, place.inner()), expected)
        )
        last = (parts(branch) or [branch])[-1] if branch.type == "block" else branch
        if (
            walk.builder.source[last.start_byte : last.start_byte + 8]
            .decode(errors="ignore")
            .startswith(_JUMPS)
        ):
            assume(walk, condition, not holds, place)
    return reading.either(walk, values)


def _while(walk: Reader, node: Node, place: Place) -> int:
    condition = node.child_by_field_name("condition")
    walk.visit(condition, place)
    walk.visit(after(node, ")"), assume(walk, condition, True, place.inner()))
    return facts.UNKNOWN


def _when(walk: Reader, node: Node, place: Place) -> int:
    expected, scope, head = expected_of(node, place), place.inner(), child(node, "when_subject")
    subject = parts(head)[-1] if head else None
    value = walk.visit(subject, scope)
    if variable := child(head, "variable_declaration"):
        _declare(walk, variable, value, scope)
        subject = child(variable, "identifier")
    values = []
    for entry in children(node, "when_entry"):
        inner, conditions = scope.inner(), entry.children_by_field_name("condition")
        for each in conditions:
            tested = walk.last(each, scope) if each.type == "type_test" else walk.visit(each, inner)
            if each.type == "type_test" and (len(conditions) == 1 or child(each, "!is")):
                narrow(walk, subject, value, tested, inner if child(each, "is") else scope)
            elif len(conditions) == 1 and head is None:
                assume(walk, each, True, inner)
                assume(walk, each, False, scope)
        values.append(expecting(walk, after(entry, "->"), inner, expected))
    return reading.either(walk, values)


def _return(walk: Reader, node: Node, place: Place) -> int:
    label = node.child_by_field_name("label")
    for each in parts(node):
        if each != label:
            expecting(walk, each, place, facts.UNKNOWN if label else place.returns)
    return facts.UNKNOWN


HANDLERS: dict[str, Handler] = {
    "block": reading.block,
    "lambda_literal": _lambda,
    "anonymous_function": _anonymous_function,
    "for_statement": _for,
    "while_statement": _while,
    "try_expression": _try,
    "catch_block": _catch,
    "is_expression": _is,
    "if_expression": _if,
    "when_expression": _when,
    "return_expression": _return,
}
