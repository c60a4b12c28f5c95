"""What a call's expression means and gives: its receiver and arguments, and then its callee."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.values import Instance, Named, Values

from . import contexts, marks, overloads, signatures, types
from .candidates import Call, Choice
from .overloads import Argument, Literal


def choose_early(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Choice:
    """Without the bodies of its lambdas, whose parameters get their types from this."""
    slot = ("early call", file.path, repr(expression))
    return evaluator.answer(slot, Choice(), lambda ev: _choose(ev, file, expression))


def choose(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Choice:
    """In Java and C#, what a lambda gives may decide between overloads."""
    early = choose_early(evaluator, file, expression)
    is_open = len(early.matches) > 1 and any(each.literal for each in early.matches[0].arguments)
    if not is_open or file.language == marks.KOTLIN:
        return early
    slot = ("call", file.path, repr(expression))
    return evaluator.answer(slot, early, lambda ev: _choose(ev, file, expression, is_late=True))


def result(evaluator: Evaluator, file: FileFacts, index: int) -> Values:
    """Overloads that cannot be told apart often give the same."""
    matches = choose(evaluator, file, file.expressions[index]).matches
    found = [overloads.result(evaluator, each) for each in matches]
    alike = {types.erasure(each, deep=False) for each in found}
    return found[0] if len(alike) == 1 else types.common(evaluator, found) if all(found) else ()


def value(evaluator: Evaluator, file: FileFacts, index: int) -> Values:
    return signatures.as_objects(evaluator, evaluator.values(file, index))


def _choose(
    evaluator: Evaluator, file: FileFacts, expression: Expression, *, is_late: bool = False
) -> Choice:
    operation, name = marks.read(expression)
    if operation == marks.REFERENCE:
        return _referred(evaluator, file, name, *expression[2:])
    has_receiver = operation in (marks.METHOD, marks.IMPLIED)
    receiver = _receiver(evaluator, file, expression[3]) if has_receiver else ()
    arguments, stated = arguments_of(
        evaluator, file, expression[3 + has_receiver :], is_late=is_late
    )
    call = Call(evaluator, file, expression[2], name, arguments, stated)
    if has_receiver:
        return call.on(receiver, contexts.spelling(file, expression[3]))
    if operation == marks.FUNCTION:
        return call.bare()
    return call.construct(evaluator.values(file, expression[2]))


def _receiver(evaluator: Evaluator, file: FileFacts, index: int) -> Values:
    """A chain is evaluated from its start, so that its length does not count as depth."""
    chain = [index]
    while not evaluator.has_met(file, chain[-1]):
        expression = file.expressions[chain[-1]]
        operation = marks.read(expression)[0]
        if operation in (marks.METHOD, marks.IMPLIED, marks.MEMBER):
            chain.append(expression[3])
        elif (
            operation in (marks.RESULT, marks.PRESENT, marks.NULLABLE)
            or expression[0] == facts.UNION
        ):
            chain.append(expression[2])
        else:
            break
    for each in reversed(chain):
        evaluator.meaning(file, each)
    return evaluator.values(file, index)


def arguments_of(
    evaluator: Evaluator, file: FileFacts, operands: Iterable[int], *, is_late: bool = False
) -> tuple[list[Argument], list[Values]]:
    arguments, stated = [], []
    for index in operands:
        expression, label = file.expressions[index], ""
        if expression[0] == facts.LABELLED:
            _, label, index = expression
            expression = file.expressions[index]
        operation, text = marks.read(expression)
        if label == facts.TYPE_ARGUMENTS:
            stated = [evaluator.values(file, each) for each in expression[2:]]
        elif operation == marks.LAMBDA:
            count, _, form = text.partition(" ")
            given = [evaluator.values(file, each) for each in expression[3:]]
            body = partial(value, file=file, index=expression[2])
            arguments.append(Argument((), label, Literal(count, form, given, body, is_late)))
        elif operation == marks.REFERENCE:
            body = partial(result, file=file, index=index)
            arguments.append(Argument((), label, Literal(marks.ANY_COUNT, "", [], body)))
        else:
            values = value(evaluator, file, index)
            if label == marks.SPREAD:
                values = next(iter(types.arguments_of(values)), ())
            is_unknown_member = operation == marks.MEMBER and not types.is_known(values)
            holder = contexts.spelling(file, expression[3]) if is_unknown_member else ""
            group = _method_group(evaluator, values)
            arguments.append(Argument(values, label, group, holder.rpartition(".")[2]))
    return arguments, stated


def _method_group(evaluator: Evaluator, values: Values) -> Literal | None:
    """C# passes a method by its bare name."""
    first = values[0] if values else None
    if type(first) is not Named or first.definition.kind not in CALLABLE_KINDS:
        return None
    count = len(signatures.overload(evaluator, first).parameters)
    result = signatures.declared_result(evaluator, first)
    is_void = types.name_of(evaluator, result) == types.VOID
    form = marks.GIVES_NOTHING if is_void else marks.GIVES_VALUE
    return Literal(
        str(count) if len(values) == 1 else marks.ANY_COUNT,
        form,
        [],
        lambda _: result,
        len(values) == 1,
    )


def _referred(
    evaluator: Evaluator, file: FileFacts, name: str, context: int, owner: int, expected: int
) -> Choice:
    """`A::f` is chosen as a call with the expected function's arguments, the first maybe an `A`."""
    receiver = evaluator.values(file, owner)
    first = receiver[0] if receiver else None
    of_class = types.of(evaluator, first, []) if type(first) is Named else ()

    def tried(arguments: list[Argument] | None) -> Iterator[Choice]:
        call = Call(evaluator, file, context, name, arguments)
        if name == "new":
            yield call.construct(of_class or receiver)
        subject = arguments[0].values if arguments else ()
        if of_class and type(first) is Named and arguments != []:
            seen = types.seen_as(evaluator, subject[0], first) if subject else None
            if seen or not types.is_known(subject):
                unbound = replace(call, arguments=arguments and arguments[1:])
                yield unbound.on((Instance(seen),) if seen else of_class)
        yield call.on(receiver) if owner else call.bare()

    choices: list[Choice] = []
    if function := signatures.function_of(evaluator, evaluator.values(file, expected)):
        taken = [function.receiver] if function.receiver is not None else []
        choices += tried([Argument(each) for each in taken + function.parameters])
    if not any(each.is_sure for each in choices):
        choices += tried(None)
    return max(choices, key=lambda each: (each.is_sure, bool(each.matches)))
