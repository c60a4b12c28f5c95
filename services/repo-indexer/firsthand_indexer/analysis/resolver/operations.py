"""What each operator of an expression does."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts

from . import calls, members
from .calls import Arguments
from .generics import classes_of, distinct, substitute
from .values import EXTERNAL, Instance, Named, Shape, Super, Value, Values, Variable

if TYPE_CHECKING:
    from .evaluator import Evaluator


def _definition(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    named = evaluator.reader.definition(file, expression[1])
    return (named,) if named else ()


def _member(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    if look_up := evaluator.language.member:
        return look_up(evaluator, file, expression)
    owners = evaluator.values(file, expression[2])
    if not owners or owners is EXTERNAL:
        return owners
    found = evaluator.member(owners, expression[1])
    if found or not evaluator.language.members_are_items:
        return found
    return _items(evaluator, file, owners)


def _union(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    return distinct([each for index in expression[2:] for each in evaluator.meaning(file, index)])


def _first(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    fallback: Values = ()
    for index in expression[2:-1]:
        values = evaluator.values(file, index)
        if values and values != EXTERNAL:
            return evaluator.meaning(file, index)
        fallback = fallback or values
    return evaluator.meaning(file, expression[-1]) or fallback


def _instance(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    if expression[0] == facts.BUILTIN:
        types, arguments = evaluator.builtin(expression[1]), expression[2:]
    else:
        types, arguments = evaluator.meaning(file, expression[2]), expression[3:]
    if not types or types is EXTERNAL:
        return types
    return evaluator.instances(types, [evaluator.values(file, index) for index in arguments])


def _own_class(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    if len(expression) > 2:
        return evaluator.values(file, expression[2])
    of = evaluator.reader.definition(file, expression[1])
    if of is None:
        return ()
    return (members.self_of(of),) if expression[0] == facts.SELF else (Super(of),)


def _call(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    callees = evaluator.values(file, expression[2])
    if not callees or callees is EXTERNAL:
        return callees
    return calls.result(evaluator, callees, Arguments.read(file, expression[3:]))


def _expected(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    slot, _, count = expression[1].partition("/")
    callees, earlier = evaluator.values(file, expression[2]), Arguments.read(file, expression[3:])
    return calls.expected(
        evaluator, callees, int(slot) if slot.isdigit() else slot, int(count), earlier
    )


def _item(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    found: list[Value] = []
    for owner in evaluator.values(file, expression[2]):
        if expression[1] and (row := _as_tuple(evaluator, owner)):
            for index in row.expression[2:][int(expression[1]) :][:1]:
                found += substitute(evaluator.values(row.file, index), row.bindings)
        elif type(owner) is Named and owner.definition.kind in facts.CLASS_KINDS:
            is_enum = owner.definition.kind == "enum"
            found.append(Instance(owner) if is_enum else owner)  # `Box[int]` is still `Box`.
        else:
            found += _items(evaluator, file, (owner,))
    return distinct(found)


def _as_tuple(evaluator: Evaluator, value: Value) -> Shape | None:
    """A TUPLE, or the one that a class of named fields has as its base."""
    for each in evaluator.lineage(value.of).others if type(value) is Instance else (value,):
        if type(each) is Shape and each.expression[0] == facts.TUPLE:
            return each
    return None


def _items(evaluator: Evaluator, file: FileFacts, owners: Values) -> Values:
    getters = evaluator.expand(evaluator.member(owners, evaluator.language.item_method))
    own = tuple(each for each in getters if each not in EXTERNAL) or getters
    return calls.result(evaluator, own, Arguments(file, [facts.OUTSIDE], {}))


def _await(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    """Beside a promise, other values are the rest of its type, as in `Promise<T> & Extras`."""
    values = evaluator.values(file, expression[2])
    awaitable = evaluator.builtin(evaluator.language.awaitable)[0]
    if type(awaitable) is not Named:
        return values
    promises = (members.as_instance_of(evaluator, value, awaitable) for value in values)
    results = [promise.bindings[0][1] for promise in promises if promise and promise.bindings]
    return distinct([each for result in results for each in result]) if results else values


# FUNCTION, RECORD and TUPLE are absent: each is its own value, a Shape.
OPERATIONS: dict[int, Callable[[Evaluator, FileFacts, Expression], Values]] = {
    facts.UNKNOWN: lambda ev, file, e: (),
    facts.OUTSIDE: lambda ev, file, e: EXTERNAL,
    facts.DEFINITION: _definition,
    facts.FREE: lambda ev, file, e: ev.rules.free_name(ev, file, e[1]),
    facts.MODULE: lambda ev, file, e: ev.rules.find_module(ev, file, e[1]),
    facts.MEMBER: _member,
    facts.CALL: _call,
    facts.UNION: _union,
    facts.FIRST: _first,
    facts.INSTANCE: _instance,
    facts.BUILTIN: _instance,
    facts.SELF: _own_class,
    facts.SUPER: _own_class,
    facts.CLASS_OF: lambda ev, file, e: classes_of(ev.values(file, e[2])),
    facts.TYPE_VARIABLE: lambda ev, file, e: (Variable(e[1], ev.values(file, e[2])),),
    facts.LABELLED: lambda ev, file, e: ev.meaning(file, e[2]),
    facts.ITEM: _item,
    facts.AWAIT: _await,
    facts.EXPECTED: _expected,
    facts.PARAMETER: lambda ev, file, e: calls.parameter(ev, ev.values(file, e[2]), int(e[1])),
    facts.SPECIAL: lambda ev, file, e: ev.rules.special(ev, file, e),
}
