"""What a call returns, and what it expects of its arguments."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import FileFacts

from .generics import bind, distinct, free_variables, substitute
from .members import as_instance_of
from .values import EXTERNAL, External, Instance, Named, Shape, Value, Values, Variable

if TYPE_CHECKING:
    from .evaluator import Evaluator

# How far into a parameter's type its variables are looked for, as in `() => Promise<T[]>`.
MAX_INFERENCE_DEPTH = 3


@dataclass(frozen=True, slots=True)
class Arguments:
    """The expressions of one call. Their values are looked at only if the result needs them."""

    file: FileFacts
    positional: list[int]
    keywords: dict[str, int]

    @staticmethod
    def read(file: FileFacts, operands: tuple[int, ...]) -> Arguments:
        arguments = Arguments(file, [], {})
        for operand in operands:
            expression = file.expressions[operand]
            if expression[0] == facts.LABELLED:
                arguments.keywords[expression[1]] = expression[2]
            else:
                arguments.positional.append(operand)
        return arguments


class Signature:
    """A FUNCTION shape. A parameter's label is `name`, `name?` if optional, `*name` or `**name`."""

    def __init__(self, shape: Shape) -> None:
        self.file = shape.file
        _, own, self.result, *parameters = shape.expression
        self.type_parameters: list[str] = own.split()
        self.parameters: list[tuple[str, int]] = [
            shape.file.expressions[each][1:] for each in parameters
        ]
        self.bindings = tuple(
            pair for pair in shape.bindings if pair[0] not in self.type_parameters
        )

    def parameter(self, slot: int | str) -> int | None:
        """The type of the parameter that takes a position or a keyword."""
        for position, (label, expression) in enumerate(self.parameters):
            if isinstance(slot, str):
                if label.rstrip("?") == slot or label.startswith("**"):
                    return expression
            elif label == "*" or label.startswith("**"):
                break
            elif position == slot or label.startswith("*"):
                return expression
        return None

    def accepts(self, count: int, keywords: dict[str, int]) -> bool:
        given = [key for key in keywords if key != facts.TYPE_ARGUMENTS]
        if any(self.parameter(slot) is None for slot in ([count - 1] if count else []) + given):
            return False
        return all(
            label.endswith("?") or label.startswith("*") or label in keywords
            for label, _ in self.parameters[count:]
        )


def result(evaluator: Evaluator, callees: Values, arguments: Arguments) -> Values:
    results: list[Value] = []
    for callee in callees:
        if type(callee) is External:
            results += EXTERNAL
        elif type(callee) is Variable and callee.is_class:
            results.append(Variable(callee.name, callee.bound))
        elif type(callee) is Named and callee.definition.kind in facts.CLASS_KINDS:
            results.append(_construct(evaluator, callee, arguments))
        else:
            overloads = signatures(evaluator, callee)
            for signature in _fitting(evaluator, overloads, len(arguments.positional), arguments)[
                :1
            ]:
                results += _apply(evaluator, signature, signature.result, arguments)
    return distinct(results)


def last_result(evaluator: Evaluator, callees: Values, file: FileFacts) -> Values:
    """What a call with no known arguments returns by its last overload, which is the widest."""
    last = [each for callee in callees for each in signatures(evaluator, callee)][-1:]
    return _apply(evaluator, last[0], last[0].result, Arguments(file, [], {})) if last else ()


def expected(
    evaluator: Evaluator, callees: Values, slot: int | str, count: int, earlier: Arguments
) -> Values:
    """The type that a call of `count` positional arguments expects in one of them.

    `earlier` may end in an outline of that argument itself, which only chooses the overload.
    """
    before = (
        replace(earlier, positional=earlier.positional[:slot]) if type(slot) is int else earlier
    )
    for callee in callees:
        for signature in _fitting(evaluator, signatures(evaluator, callee), count, earlier):
            parameter = signature.parameter(slot)
            values = _apply(evaluator, signature, parameter, before) if parameter else ()
            # Overloads that take a plain value there cannot be the one that a callback meets.
            if any(type(value) is not External for value in values):
                return values
    return EXTERNAL if callees == EXTERNAL else ()


def parameter(evaluator: Evaluator, functions: Values, position: int) -> Values:
    """The type of a callback's parameter, from the type expected of the callback."""
    found: list[Value] = []
    for function in functions:
        for signature in signatures(evaluator, function)[:1]:
            if expression := signature.parameter(position):
                found += substitute(
                    evaluator.values(signature.file, expression), signature.bindings
                )
    return distinct(found)


def signatures(evaluator: Evaluator, callee: Value) -> list[Signature]:
    """The overloads of anything that can be called."""
    shapes: Values
    if type(callee) is Shape and callee.expression[0] == facts.FUNCTION:
        shapes = (callee,)
    elif type(callee) is Named and callee.definition.kind in facts.CALLABLE_KINDS:
        shapes = evaluator.value_of(callee)
        # A function may be declared by an interface that has call signatures.
        shapes += evaluator.member(
            tuple(v for v in shapes if type(v) is Instance), evaluator.language.call_method
        )
    elif type(callee) is Variable and not callee.is_class:
        return [each for bound in callee.bound for each in signatures(evaluator, bound)]
    else:
        is_class = type(callee) is Named and callee.definition.kind in facts.CLASS_KINDS
        language = evaluator.language
        owner = Instance(callee) if is_class and type(callee) is Named else callee
        names = language.constructors if is_class else (language.call_method,)
        shapes = ()
        for name in names:
            for method in evaluator.member((owner,), name):
                shapes += evaluator.value_of(method) if type(method) is Named else (method,)
    return [
        Signature(shape)
        for shape in shapes
        if type(shape) is Shape and shape.expression[0] == facts.FUNCTION
    ]


def _fitting(
    evaluator: Evaluator, overloads: list[Signature], count: int, arguments: Arguments
) -> list[Signature]:
    if len(overloads) < 2:
        return overloads
    fitting = [each for each in overloads if each.accepts(count, arguments.keywords)] or overloads
    return [each for each in fitting if not _clashes(evaluator, each, arguments)] or fitting


def _clashes(evaluator: Evaluator, signature: Signature, arguments: Arguments) -> bool:
    """Whether a literal is passed where only a function or one of the project's types will do,
    or the language rejects an argument."""
    for position, argument in enumerate(arguments.positional):
        if argument and (expression := signature.parameter(position)):
            wanted = evaluator.values(signature.file, expression)
            if argument != facts.OUTSIDE:
                if evaluator.rules.rejects(evaluator, wanted, arguments.file, argument):
                    return True
            elif wanted and all(type(each) in (Shape, Instance) for each in wanted):
                return True
    return False


def _apply(
    evaluator: Evaluator, signature: Signature, expression: int, arguments: Arguments
) -> Values:
    """A type in a signature, with the variables that the receiver and the arguments settle."""
    values = evaluator.values(signature.file, expression)
    settled = {name for name, _ in signature.bindings}
    unsettled = {
        each.name: each.bound for each in free_variables(values) if each.name not in settled
    }
    if not unsettled and not signature.type_parameters:
        return substitute(values, signature.bindings)
    inferred = _infer(evaluator, signature, arguments)
    for name, bound in unsettled.items():
        if name in signature.type_parameters or not signature.type_parameters:
            inferred.setdefault(name, bound)
    own = bind((name, each) for name, each in inferred.items() if name not in settled)
    return substitute(values, own + signature.bindings)


def _construct(evaluator: Evaluator, of: Named, arguments: Arguments) -> Instance:
    variables = evaluator.type_parameters(of)
    if not variables:
        return Instance(of.bound(()))
    inferred: dict[str, Values] = {name: values for name, values in of.bindings if values}
    for signature in signatures(evaluator, of.bound(()))[:1]:
        inferred |= _infer(evaluator, signature, arguments)
    inferred |= zip((each.name for each in variables), _stated(evaluator, arguments), strict=False)
    return Instance(
        of.bound(bind((each.name, inferred.get(each.name, each.bound)) for each in variables))
    )


def _stated(evaluator: Evaluator, arguments: Arguments) -> list[Values]:
    stated = arguments.keywords.get(facts.TYPE_ARGUMENTS)
    types = arguments.file.expressions[stated][2:] if stated else ()
    return [evaluator.values(arguments.file, each) for each in types]


def _infer(evaluator: Evaluator, signature: Signature, arguments: Arguments) -> dict[str, Values]:
    inferred = dict(zip(signature.type_parameters, _stated(evaluator, arguments), strict=False))
    slots: list[tuple[int | str, int]] = [
        *enumerate(arguments.positional),
        *arguments.keywords.items(),
    ]
    for slot, argument in slots:
        if argument and slot != facts.TYPE_ARGUMENTS and (expression := signature.parameter(slot)):
            wanted = evaluator.values(signature.file, expression)
            if free_variables(wanted) or any(type(each) is Shape for each in wanted):
                _match(evaluator, wanted, evaluator.values(arguments.file, argument), inferred, 0)
    return inferred


def _match(
    evaluator: Evaluator, wanted: Values, given: Values, inferred: dict[str, Values], depth: int
) -> None:
    """Lay the given type over the wanted one, and note what falls on each variable."""
    if not given or depth > MAX_INFERENCE_DEPTH:
        return
    # In `T | Promise<T>`, the bare variable takes only what the others leave.
    for pattern in sorted(wanted, key=lambda each: type(each) is Variable):
        if type(pattern) is Variable:
            inferred.setdefault(
                pattern.name, evaluator.instances(given) if pattern.is_class else given
            )
            continue
        for value in given:
            for inner_wanted, inner_given in _counterparts(evaluator, pattern, value):
                _match(evaluator, inner_wanted, inner_given, inferred, depth + 1)


def _counterparts(
    evaluator: Evaluator, pattern: Value, value: Value
) -> list[tuple[Values, Values]]:
    if type(pattern) is Instance and pattern.of.bindings:
        seen_as = as_instance_of(evaluator, value, pattern.of)
        given = dict(seen_as.bindings) if seen_as else {}
        return [(inner, given.get(name, ())) for name, inner in pattern.of.bindings]
    if type(pattern) is Shape and pattern.expression[0] == facts.FUNCTION:
        signature = Signature(pattern)
        wanted = substitute(evaluator.values(pattern.file, signature.result), signature.bindings)
        if free_variables(wanted):
            return [(wanted, result(evaluator, (value,), Arguments(pattern.file, [], {})))]
    return []
