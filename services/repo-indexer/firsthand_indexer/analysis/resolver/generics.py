"""Replacing type variables by what they stand for."""

from __future__ import annotations

from collections.abc import Iterable

from firsthand_indexer.analysis.facts import CLASS_KINDS

from .values import Bindings, Instance, Named, Shape, Value, Values, Variable

# A fluent chain can double a type at each link. Past this many parts, its arguments are forgotten.
MAX_TYPE_PARTS = 24
# Wider unions are cut: they say little about a receiver, and cost a look-up for each member.
MAX_ALTERNATIVES = 24


def distinct(values: list[Value]) -> Values:
    if len(values) < 2:
        return tuple(values)
    return tuple(dict.fromkeys(values))[:MAX_ALTERNATIVES]


def bind(pairs: Iterable[tuple[str, Values]]) -> Bindings:
    return tuple(
        (name, values if _parts(values) <= MAX_TYPE_PARTS else tuple(map(_bare, values)))
        for name, values in pairs
    )


def substitute(values: Values, bindings: Bindings) -> Values:
    if not bindings or not values:
        return values
    replaced: list[Value] = []
    for value in values:
        if type(value) is Variable:
            replaced += _replace(value, bindings)
        elif type(value) is Instance and value.of.bindings:
            replaced.append(Instance(value.of.bound(compose(value.of.bindings, bindings))))
        elif type(value) is Shape:
            replaced.append(Shape(value.path, value.index, _close(value, bindings), value.file))
        elif type(value) is Named and value.definition.kind in CLASS_KINDS:
            replaced.append(value.bound(compose(value.bindings, bindings)))
        elif type(value) is Named:
            replaced.append(value.bound(_close(value, bindings)))
        else:
            replaced.append(value)
    return distinct(replaced)


def compose(inner: Bindings, outer: Bindings) -> Bindings:
    if not inner or not outer:
        return inner
    return bind((name, substitute(values, outer)) for name, values in inner)


def free_variables(values: Values) -> list[Variable]:
    found: list[Variable] = []
    for value in values:
        if type(value) is Variable:
            found.append(value)
        elif type(value) is Instance:
            for _, arguments in value.of.bindings:
                found += free_variables(arguments)
    return found


def classes_of(values: Values) -> Values:
    classes: list[Value] = []
    for value in values:
        if type(value) is Instance:
            classes.append(value.of)
        elif type(value) is Variable:
            classes.append(Variable(value.name, value.bound, is_class=True))
        elif type(value) is not Shape:
            classes.append(value)
    return tuple(classes)


def _replace(variable: Variable, bindings: Bindings) -> Values:
    for name, values in bindings:
        if name == variable.name:
            return classes_of(values) if variable.is_class else values
    return (variable,)


def _close(value: Shape | Named, outer: Bindings) -> Bindings:
    """Which variables a lazy value mentions is not known yet, so it keeps them all."""
    own = {name for name, _ in value.bindings}
    return compose(value.bindings, outer) + tuple(pair for pair in outer if pair[0] not in own)


def _parts(values: Values) -> int:
    count = len(values)
    for value in values:
        holder = value.of if type(value) is Instance else value
        if type(holder) is Named or type(holder) is Shape:
            for _, inner in holder.bindings:
                count += _parts(inner)
    return count


def _bare(value: Value) -> Value:
    if type(value) is Instance:
        return Instance(value.of.bound(tuple((name, ()) for name, _ in value.of.bindings)))
    if type(value) is Shape:
        return Shape(value.path, value.index, (), value.file)
    return value.bound(()) if type(value) is Named else value
