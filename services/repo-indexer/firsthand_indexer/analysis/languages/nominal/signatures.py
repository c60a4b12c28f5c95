"""What a method, a constructor or a function type takes and gives."""

from __future__ import annotations

from typing import NamedTuple

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import compose, substitute
from firsthand_indexer.analysis.resolver.values import Instance, Named, Values, Variable

from . import marks, names, types

# A class declares these anyway, so an interface that repeats them may still be a function.
_OF_EVERY_OBJECT = frozenset({"equals", "hashCode", "toString"})


class Parameter(NamedTuple):
    name: str
    values: Values
    is_optional: bool = False
    is_rest: bool = False


class Overload(NamedTuple):
    """Something to call. The bindings of `target` are those of the receiver's class."""

    target: Named
    parameters: tuple[Parameter, ...]
    variables: tuple[Variable, ...] = ()
    result: Values | None = None  # None if it is the one that `target` declares.
    distance: int = 0  # How far up the receiver's lineage it is.
    builds: Named | None = None  # The class of a constructor.
    through: Named | None = None  # What the call names, if that is an alias or has an `invoke`.


class Function(NamedTuple):
    """A type that a function literal can have."""

    parameters: list[Values]
    result: Values
    receiver: Values | None = None


ANYTHING = (Parameter("", (), is_rest=True),)


def item_of(parameter: Parameter) -> Values:
    """The type of each argument that a parameter takes."""
    return (
        next(iter(types.arguments_of(parameter.values)), ())
        if parameter.is_rest
        else parameter.values
    )


def overload(evaluator: Evaluator, named: Named) -> Overload:
    def work(evaluator: Evaluator) -> Overload:
        file = named.file
        expression = file.expressions[evaluator.reader.details(named).value]
        labelled = expression[3:] if expression[0] == facts.FUNCTION else ()
        parameters = tuple(
            Parameter(label.strip("*?"), evaluator.values(file, index), "?" in label, "*" in label)
            for _, label, index in (file.expressions[each] for each in labelled)
        )
        return Overload(named, parameters, tuple(evaluator.type_parameters(named)))

    slot = ("overload", named.path, named.key)
    return evaluator.answer(slot, Overload(named, ANYTHING), work)._replace(target=named)


def declared_result(evaluator: Evaluator, named: Named) -> Values:
    """A function's result, stated or inferred, with no variable replaced."""

    def work(evaluator: Evaluator) -> Values:
        expression = named.file.expressions[evaluator.reader.details(named).value]
        if expression[0] != facts.FUNCTION:
            return ()
        return as_objects(evaluator, evaluator.values(named.file, expression[2]))

    return evaluator.answer(("result", named.path, named.key), (), work)


def as_objects(evaluator: Evaluator, values: Values) -> Values:
    """In Kotlin the name of an object, of a companion's class or of a Java getter is a value."""
    first = values[0] if values else None
    if type(first) is not Named or first.file.language == marks.CSHARP:
        return values
    if first.definition.kind in facts.CALLABLE_KINDS:
        return substitute(declared_result(evaluator, first), first.bindings)
    if first.definition.flags & marks.OBJECT:
        return (Instance(first),)
    return tuple(map(Instance, names.companion(evaluator, first))) or values


def identity(each: Overload) -> tuple[object, ...]:
    """What an override has in common with the method that it overrides."""
    deep, bindings = each.target.file.language == marks.CSHARP, each.target.bindings
    return tuple(
        (types.erasure(substitute(one.values, bindings), deep=deep), one.is_rest)
        for one in each.parameters
    )


def constructors(evaluator: Evaluator, named: Named) -> list[Overload]:
    """A primary constructor, and the one that a compiler supplies, are their class."""
    built = (types.own(evaluator, named),)
    variables = tuple(evaluator.type_parameters(named))
    own = names.children(evaluator, named, named.definition.name)
    written = [each for each in own if each.definition.flags & marks.CONSTRUCTOR]
    written += (
        each for each in names.parts(evaluator, named) if evaluator.reader.details(each).value
    )
    found = [overload(evaluator, each) for each in written]
    if named.definition.kind == "interface":  # Kotlin's `Runnable { }`.
        found = [Overload(named, (Parameter("", built, is_optional=True),))]
    elif named.file is evaluator.prelude and not found:
        found = [Overload(named, ANYTHING)]
    elif not found or (
        named.definition.kind == "struct" and all(each.parameters for each in found)
    ):
        found.append(Overload(named, ()))
    return [each._replace(variables=variables, result=built, builds=named) for each in found]


def function_of(evaluator: Evaluator, values: Values) -> Function | None:
    """A function type, a delegate, or an interface with one abstract method."""
    first = values[0] if values else None
    if type(first) is not Instance:
        return None
    name = types.name_of(evaluator, values)
    if name == "Expression" and first.of.bindings:
        return function_of(evaluator, first.of.bindings[0][1])
    if name == marks.FUNCTION_TYPE:
        parts = dict(first.of.bindings)
        result, receiver = parts.pop(marks.RETURNED), parts.pop(marks.RECEIVER, None)
        return Function(list(parts.values()), result, receiver)
    if first.of.definition.kind != "interface" or first.of.file.language == marks.CSHARP:
        return None
    for method in _only_abstract_method(evaluator, first.of):
        bindings = compose(method.bindings, first.of.bindings)
        taken = [
            substitute(each.values, bindings) for each in overload(evaluator, method).parameters
        ]
        receiver = taken.pop(0) if method.definition.flags & marks.EXTENSION else None
        return Function(taken, substitute(declared_result(evaluator, method), bindings), receiver)
    return None


def _only_abstract_method(evaluator: Evaluator, named: Named) -> list[Named]:
    def work(evaluator: Evaluator) -> list[Named]:
        nearest: dict[tuple[str, object], Named] = {}
        for ancestor in evaluator.lineage(named).classes:
            for each in evaluator.reader.all_children(ancestor):
                if (
                    each.definition.kind == "method"
                    and each.definition.name not in _OF_EVERY_OBJECT
                ):
                    method = each.bound(ancestor.bindings)
                    slot = (each.definition.name, identity(overload(evaluator, method)))
                    nearest.setdefault(slot, method)
        found = [each for each in nearest.values() if each.definition.flags & marks.ABSTRACT]
        return found if len(found) == 1 else []

    return evaluator.answer(("abstract", named.path, named.key), [], work)
