"""Which overload a call means, and what its type variables then stand for.

A compiler knows every type, and here some are unknown. So an overload is dropped only if another is
better whatever those types are, and several may be left.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import bind, substitute
from firsthand_indexer.analysis.resolver.values import Bindings, Instance, Values, Variable

from . import marks, names, signatures, types
from .conversions import CONVERTED, EXACT, MAYBE, NO, SUBTYPE, Conversions
from .signatures import Function, Overload

_MAX_INFERENCE_DEPTH = 4


class Literal(NamedTuple):
    """A function literal or reference. Its body depends on the overload, so it is read after."""

    takes: str  # How many parameters.
    form: str
    stated: list[Values]
    result: Callable[[Evaluator], Values]
    is_readable: bool = False  # Whether its result may be asked for while choosing.


class Argument(NamedTuple):
    values: Values
    label: str = ""
    literal: Literal | None = None
    # The library's class that it is a static member of. As with an enum, that may be its type.
    holder: str = ""


@dataclass
class Match:
    """An overload laid against a call's arguments, of which an extension's receiver is first."""

    overload: Overload
    arguments: Sequence[Argument]
    stated: Sequence[Values]  # The call's type arguments.
    wanted: list[Values]  # For each argument.
    fits: list[int]
    is_expanded: bool  # Whether a parameter takes the rest of the arguments one by one.
    defaults: int

    @cached_property
    def erased(self) -> list[object]:
        return [types.erasure(each, deep=True) for each in self.wanted]


def match(
    evaluator: Evaluator,
    language: str,
    overload: Overload,
    arguments: Sequence[Argument],
    stated: Sequence[Values] = (),
) -> Match | None:
    """None if the numbers or the names of the arguments are wrong."""
    parameters, bindings = overload.parameters, overload.target.bindings
    places = _places(overload, arguments)
    is_shown = overload.target.file is not evaluator.prelude and overload.result is None
    if places is None or (stated and is_shown and len(stated) != len(overload.variables)):
        return None
    given = tuple(
        (v.name, each) for v, each in zip(overload.variables, stated, strict=False) if each
    )
    bindings = given + bindings
    conversions = Conversions(evaluator, language, [each.name for each in overload.variables])
    wanted = [substitute(signatures.item_of(parameters[each]), bindings) for each in places]
    is_expanded = any(each.is_rest for each in parameters)
    if is_expanded and language != marks.KOTLIN and len(places) == len(parameters):
        whole = substitute(parameters[-1].values, bindings)
        if conversions.fit(arguments[-1].values, whole) >= CONVERTED:
            wanted[-1], is_expanded = whole, False
    fits = [_fit(conversions, each, one) for each, one in zip(arguments, wanted, strict=True)]
    defaults = sum(each.is_optional for n, each in enumerate(parameters) if n not in places)
    return Match(overload, arguments, stated, wanted, fits, is_expanded, defaults)


def _places(overload: Overload, arguments: Sequence[Argument]) -> list[int] | None:
    """The parameter that takes each argument."""
    parameters, places, position = overload.parameters, [], 0
    for argument in arguments:
        if argument.label == marks.TRAILING:
            position = len(parameters) - 1
            if position in places and parameters is not signatures.ANYTHING:
                return None
        elif argument.label and parameters is not signatures.ANYTHING:
            is_spread = argument.label == marks.SPREAD
            named = (
                n
                for n, each in enumerate(parameters)
                if (each.is_rest if is_spread else each.name == argument.label)
            )
            position = next(named, -1)
        if not 0 <= position < len(parameters):
            return None
        places.append(position)
        position += not parameters[position].is_rest
    is_whole = all(n in places or p.is_optional or p.is_rest for n, p in enumerate(parameters))
    return places if is_whole else None


def _fit(conversions: Conversions, argument: Argument, wanted: Values) -> int:
    if argument.literal:
        return _literal_fit(conversions, argument.literal, wanted)
    if argument.holder and argument.holder == types.name_of(conversions.evaluator, wanted):
        return EXACT
    return conversions.fit(argument.values, wanted)


def _literal_fit(conversions: Conversions, literal: Literal, wanted: Values) -> int:
    evaluator = conversions.evaluator
    function = signatures.function_of(evaluator, wanted)
    if function is None:
        first = wanted[0] if wanted else None
        if type(first) is not Instance or first.of.definition.flags & marks.FOREIGN:
            return CONVERTED if type(first) is Variable else MAYBE
        takes_any = types.name_of(evaluator, wanted) in (types.TOP, "Delegate")
        return CONVERTED if takes_any and conversions.language != marks.JAVA else NO
    count = len(function.parameters)
    if literal.takes == marks.ANY_COUNT:
        return MAYBE
    if count > 1 if literal.takes == marks.AT_MOST_ONE else count != int(literal.takes):
        return NO
    pairs = zip(function.parameters, literal.stated, strict=False)
    if any(
        conversions.fit(one, other) == conversions.fit(other, one) == NO for one, other in pairs
    ):
        return NO
    if conversions.language == marks.KOTLIN:
        return EXACT if types.name_of(evaluator, wanted) == marks.FUNCTION_TYPE else SUBTYPE
    return _result_fit(conversions, literal, function)


def _result_fit(conversions: Conversions, literal: Literal, function: Function) -> int:
    evaluator = conversions.evaluator
    takes_nothing = types.name_of(evaluator, function.result) == types.VOID
    if literal.form == marks.GIVES_NOTHING:
        return EXACT if takes_nothing else NO
    if takes_nothing and literal.form == marks.GIVES_VALUE:
        return NO
    if not literal.is_readable:
        return EXACT
    result = literal.result(evaluator)
    if types.name_of(evaluator, result) == types.VOID:
        return EXACT if takes_nothing else NO
    if takes_nothing:
        return CONVERTED if types.is_known(result) else MAYBE
    if literal.form == marks.ASYNC and types.name_of(evaluator, function.result) == "ValueTask":
        result = types.known(evaluator, "ValueTask", *types.arguments_of(result))
    return conversions.fit(result, function.result)


def best(evaluator: Evaluator, file: FileFacts, matches: list[Match]) -> list[Match]:
    """Those that no other is better than."""
    if len(matches) == 1:
        return matches
    plain = [each for each in matches if not each.is_expanded]
    # Java tries every overload without varargs first.
    if file.language == marks.JAVA and any(min(m.fits, default=EXACT) >= CONVERTED for m in plain):
        matches = plain
    left = [
        each
        for each in matches
        if not any(other is not each and _beats(evaluator, file, other, each) for other in matches)
    ]
    return left or matches


def _beats(evaluator: Evaluator, file: FileFacts, one: Match, other: Match) -> bool:
    if len(one.fits) != len(other.fits):
        return False
    is_better = False
    for n in range(len(one.fits)):
        order = _order(evaluator, file.language, one, other, n)
        if order is None or order < 0:
            return False
        is_better = is_better or order > 0
    return is_better or _rank(evaluator, file, one) < _rank(evaluator, file, other)


def _rank(evaluator: Evaluator, file: FileFacts, each: Match) -> tuple[object, ...]:
    overload = each.overload
    is_generic = bool(overload.variables) and not overload.builds
    nearness = names.nearness(file, overload.target)
    return (
        is_generic,
        each.is_expanded,
        each.defaults,
        overload.distance,
        not any(
            types.name_of(evaluator, one.values).endswith("Span") for one in overload.parameters
        ),
        nearness,
    )


def _order(evaluator: Evaluator, language: str, one: Match, other: Match, n: int) -> int | None:
    """Whether one argument goes better (1), as well or worse (-1); None if that is not known."""
    mine, theirs = one.wanted[n], other.wanted[n]
    fit, rival = one.fits[n], other.fits[n]
    if fit == rival and one.erased[n] == other.erased[n]:
        return 0
    literal = one.arguments[n].literal
    awaits_body = literal and not literal.is_readable and fit == rival == EXACT
    if fit == rival == MAYBE or (awaits_body and language != marks.KOTLIN):
        return None
    if MAYBE in (fit, rival):
        sure = mine if fit > rival else theirs
        takes_any = type(sure[0]) is Variable or types.name_of(evaluator, sure) == types.TOP
        return None if takes_any and max(fit, rival) != EXACT else 1 if fit > rival else -1
    if fit != rival:
        return 1 if fit > rival else -1
    return _is_narrower(evaluator, mine, theirs, other) - _is_narrower(evaluator, theirs, mine, one)


def _is_narrower(evaluator: Evaluator, given: Values, wanted: Values, of: Match) -> bool:
    free = [each.name for each in of.overload.variables]
    return Conversions(evaluator, marks.KOTLIN, free).fit(given, wanted) >= CONVERTED


def inferred(evaluator: Evaluator, chosen: Match, before: int | None = None) -> Bindings:
    """The overload's own variables. Function literals count only `before` an argument's place."""
    variables = {each.name: each for each in chosen.overload.variables}
    if not variables:
        return ()
    found: dict[str, list[Values]] = {name: [] for name in variables}

    def lay(wanted: Values, given: Values, depth: int = 0) -> None:
        pattern = wanted[0] if wanted else None
        if not types.is_known(given) or depth > _MAX_INFERENCE_DEPTH:
            return
        if type(pattern) is Variable and pattern.name in found:
            found[pattern.name].append(given)
            for bound in variables[pattern.name].bound:
                lay((bound,), given, depth + _MAX_INFERENCE_DEPTH // 2)
        elif type(pattern) is Instance and pattern.of.bindings:
            seen = next(
                filter(None, (types.seen_as(evaluator, v, pattern.of) for v in given)), None
            )
            parts = seen.bindings if seen else ()
            if types.name_of(evaluator, wanted) == types.NULLABLE and not seen:
                parts = (("", given),)
            for (_, inner), (_, actual) in zip(pattern.of.bindings, parts, strict=False):
                lay(inner, actual, depth + 1)

    for n, (argument, wanted) in enumerate(zip(chosen.arguments, chosen.wanted, strict=True)):
        if argument.literal is None:
            lay(wanted, argument.values)
        elif function := signatures.function_of(evaluator, wanted):
            for one, stated in zip(function.parameters, argument.literal.stated, strict=False):
                lay(one, stated)
            if (before is None or n < before) and _mentions(function.result, variables):
                lay(function.result, argument.literal.result(evaluator))
    given = {name: each for name, each in zip(variables, chosen.stated, strict=False) if each}
    unbound = tuple((name, ()) for name in variables)
    return bind(
        (
            name,
            given.get(name) or _settled(evaluator, found[name]) or substitute(each.bound, unbound),
        )
        for name, each in variables.items()
    )


def _settled(evaluator: Evaluator, found: list[Values]) -> Values:
    return types.common(evaluator, found) or (
        found[0] if len(found) > 1 and type(found[0][0]) is Variable else ()
    )


def _mentions(values: Values, variables: dict[str, Variable]) -> bool:
    first = values[0] if values else None
    if type(first) is Variable:
        return first.name in variables
    return any(_mentions(each, variables) for each in types.arguments_of(values))


def result(evaluator: Evaluator, chosen: Match) -> Values:
    overload = chosen.overload
    declared = overload.result
    if declared is None:
        declared = signatures.declared_result(evaluator, overload.target)
    is_generic = _mentions(declared, {each.name: each for each in overload.variables})
    own = inferred(evaluator, chosen) if is_generic else ()
    return substitute(declared, own + overload.target.bindings)


def expected(evaluator: Evaluator, chosen: Match, place: int) -> Values:
    return substitute(chosen.wanted[place], inferred(evaluator, chosen, place))
