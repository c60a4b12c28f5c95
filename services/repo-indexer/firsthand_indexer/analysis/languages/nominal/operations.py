"""What each of the expressions in `marks` means."""

from __future__ import annotations

from collections.abc import Callable

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import substitute
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Instance, Named, Values

from . import (
    accesses,
    callees,
    contexts,
    marks,
    members,
    names,
    overloads,
    signatures,
    types,
)
from .step import Step


def _type(step: Step) -> Values:
    evaluator, file = step.evaluator, step.file
    name, slash, number = step.text.partition("/")
    count = int(number) if slash else None
    if len(step.operands) > 1:
        owner = step.named(1)
        for holder, _ in members.holders(evaluator, (owner,) if owner else ()):
            if found := members.nested_type(evaluator, file, holder, name, count):
                return (found,)
        name = f"{contexts.spelling(file, step.operands[1])}.{name}"
    return (contexts.type_named(evaluator, file, step.operands[0], name, count),)


def _of(step: Step) -> Values:
    named = step.named(0)
    if named is None or named.definition.kind not in types.TYPE_KINDS:
        return step.values(0)
    return types.of(step.evaluator, named, step.objects(1))


def _structure(step: Step) -> Values:
    kind, *labels = step.text.split(" ")
    return types.structure(step.evaluator, kind, zip(labels, step.objects(), strict=True))


def _only(step: Step) -> Values:
    named = step.named(0)
    is_wanted = named and (named.definition.kind == "interface") == (step.text == "interface")
    return (named,) if named and is_wanted else EXTERNAL


def _declared(step: Step) -> Values:
    found = (step.named(n) for n in range(len(step.operands)))
    return (
        tuple(each for each in found if each and each.file is not step.evaluator.prelude)[:1]
        or EXTERNAL
    )


def _unboxed(evaluator: Evaluator, values: Values) -> Values:
    name = types.name_of(evaluator, values)
    if name in types.PRIMITIVES and evaluator.language.name != marks.CSHARP:
        return types.known(evaluator, types.PRIMITIVES[name])
    return types.arguments_of(values)[0] if name == types.NULLABLE else values


def _own_class(step: Step) -> Named:
    return contexts.definition(step.evaluator, step.file, step.operands[0])


def _other_parts(step: Step) -> Values:
    evaluator = step.evaluator
    return tuple(
        base
        for part in names.parts(evaluator, _own_class(step))
        for index in evaluator.reader.details(part).bases[:-1]
        for base in evaluator.values(part.file, index)
    )


def _imported(step: Step) -> Values:
    return tuple(names.qualified(step.evaluator, step.file, step.text)) or EXTERNAL


def _this(step: Step) -> Values:
    for frame in contexts.frames(step.evaluator, step.file, step.operands[0]):
        if frame.kind in (marks.IN_CLASS, marks.WITH) and step.text in ("", frame.label):
            return frame.values
    return ()


def _super(step: Step) -> Values:
    """The superclass, and then the interfaces."""
    evaluator = step.evaluator
    for kind, _, operand in contexts.links(step.file, step.operands[0]):
        if kind == marks.IN_CLASS:
            named = contexts.definition(evaluator, step.file, operand)
            indexes = evaluator.reader.details(named).bases
            bases = [each for index in indexes for each in evaluator.values(named.file, index)]
            found = [each for each in bases if type(each) is Instance]
            classes = [each for each in found if each.of.definition.kind != "interface"]
            if step.file.language != marks.KOTLIN:
                return tuple(classes[:1]) or types.known(evaluator, types.TOP)
            return (*classes, *(each for each in found if each not in classes))
    return ()


def _both(step: Step) -> Values:
    tested, before = step.objects()
    if not types.is_known(tested) or not types.is_known(before):
        return tested
    first = tested[0]
    is_wider = type(first) is Instance and types.seen_as(step.evaluator, before[0], first.of)
    return before if is_wider else (*tested, *before[:2])


def _arithmetic(step: Step) -> Values:
    evaluator = step.evaluator
    left, right = (
        _unboxed(evaluator, callees.value(evaluator, step.file, each)) for each in step.operands[:2]
    )
    sides = [types.name_of(evaluator, each) for each in (left, right)]
    if types.STRING in (sides[:1] if step.file.language == marks.KOTLIN else sides):
        return types.known(evaluator, types.STRING)
    narrowest = types.known(evaluator, "Int32" if step.file.language == marks.CSHARP else "int")
    if all(sides) and (number := types.common(evaluator, [left, right, narrowest])):
        return number
    return step.values(2)


def _part(step: Step) -> Values:
    """A tuple's item, a record's or a data class's parameter, or a list's element."""
    evaluator, position = step.evaluator, int(step.text)
    for each in types.instances(evaluator, step.objects()[0]):
        if each.of.definition.name == marks.TUPLE_TYPE:
            return next(iter(types.arguments_of((each,))[position:]), ())
        parameters = signatures.overload(evaluator, each.of).parameters[position:]
        if parameters and not parameters[0].is_rest:
            return substitute(parameters[0].values, each.of.bindings)
        return (
            next(iter(types.arguments_of((each,))), ()) if each.of.file is evaluator.prelude else ()
        )
    return ()


def _callee(step: Step) -> Values:
    """A constructor's call is also its class's."""
    choice = callees.choose(step.evaluator, step.file, step.expression)
    chosen = [each.overload for each in choice.matches]
    is_chained = marks.read(step.expression)[0] == marks.CHAINED
    classes = [each.builds for each in chosen if each.builds and not is_chained]
    named = [each.through for each in chosen if each.through]
    found = [each.bound(()) for each in (*named, *classes, *(each.target for each in chosen))]
    if not found and marks.read(step.expression)[0] == marks.NEW:
        found = [each.of for each in step.values(0) if type(each) is Instance]
    own = tuple(dict.fromkeys(each for each in found if each.file is not step.evaluator.prelude))
    return own or (EXTERNAL if choice.is_outside or choice.is_sure else ())


def _result(step: Step) -> Values:
    call = step.file.expressions[step.operands[0]]
    found = callees.result(step.evaluator, step.file, step.operands[0])
    if not found and marks.read(call)[0] == marks.NEW:
        return step.evaluator.values(step.file, call[2])
    return found or (EXTERNAL if callees.choose(step.evaluator, step.file, call).is_outside else ())


def _expected(step: Step) -> Values:
    """Counted from the last argument, since an extension's receiver may come before the first."""
    evaluator = step.evaluator
    call = step.file.expressions[step.operands[0]]
    matches = callees.choose_early(evaluator, step.file, call).matches
    found = [
        overloads.expected(evaluator, each, len(each.wanted) - int(step.text)) for each in matches
    ]
    if len(found) > 1:
        functions = [signatures.function_of(evaluator, each) for each in found]
        taken = [
            (each.receiver, each.parameters) if each else one
            for each, one in zip(functions, found, strict=True)
        ]
        if any(each != taken[0] for each in taken):
            return ()
    return found[0] if found else ()


def _keyword(step: Step) -> Values:
    evaluator = step.evaluator
    for each in callees.choose(
        evaluator, step.file, step.file.expressions[step.operands[0]]
    ).matches:
        if each.overload.target.definition.kind in facts.CLASS_KINDS:
            found = names.children(evaluator, each.overload.target, step.text)
            return tuple(each for each in found if each.definition.kind == "property") or EXTERNAL
    return EXTERNAL


def _lambda(step: Step) -> Values:
    result, *stated = step.objects()
    parts = [*((str(n), each) for n, each in enumerate(stated)), (marks.RETURNED, result)]
    return types.structure(step.evaluator, marks.FUNCTION_TYPE, parts)


def _task(step: Step) -> Values:
    (result,) = step.objects()
    if types.name_of(step.evaluator, result) == types.VOID:
        return types.known(step.evaluator, "Task")
    return types.known(step.evaluator, "Task", result) if types.is_known(result) else ()


def _parameter(step: Step) -> Values:
    function = signatures.function_of(step.evaluator, step.values(0))
    if function is None:
        return ()
    if not step.text.isdigit():
        return function.result if step.text == marks.RETURNED else function.receiver or ()
    taken = function.parameters
    if function.receiver is not None and step.file.language == marks.JAVA:
        taken = [function.receiver, *taken]
    # Where a literal takes nothing, `it` is that of the literal around it.
    otherwise = step.objects(1) if not taken else []
    return next(iter(taken[int(step.text) :] or otherwise), ())


OPERATIONS: dict[str, Callable[[Step], Values]] = {
    marks.TYPE: _type,
    marks.OF: _of,
    marks.KNOWN: lambda step: types.known(step.evaluator, step.text, *step.objects()),
    marks.NULLABLE: lambda step: types.nullable(step.evaluator, step.values(0)),
    marks.PRESENT: lambda step: _unboxed(step.evaluator, step.objects()[0]),
    marks.DECLARED: _declared,
    marks.STRUCTURE: _structure,
    marks.OWN: lambda step: (types.own(step.evaluator, _own_class(step)),),
    marks.ONLY: _only,
    marks.OTHER_PARTS: _other_parts,
    marks.IMPORT: _imported,
    marks.NAME: accesses.name,
    marks.MEMBER: accesses.member,
    marks.ASSIGNED: accesses.member,
    marks.THIS: _this,
    marks.SUPER: _super,
    marks.BOTH: _both,
    marks.EITHER: lambda step: types.common(step.evaluator, step.objects()),
    marks.ARITHMETIC: _arithmetic,
    marks.PART: _part,
    **dict.fromkeys(marks.CALLS, _callee),
    marks.RESULT: _result,
    marks.EXPECTED: _expected,
    marks.KEYWORD: _keyword,
    marks.LAMBDA: _lambda,
    marks.TASK: _task,
    marks.PARAMETER: _parameter,
}
