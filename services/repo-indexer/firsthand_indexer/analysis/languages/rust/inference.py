"""The types of Rust's calls, patterns and operators."""

from __future__ import annotations

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import CLASS_KINDS, Expression, FileFacts
from firsthand_indexer.analysis.resolver import calls
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import bind, classes_of, distinct
from firsthand_indexer.analysis.resolver.values import (
    EXTERNAL,
    Instance,
    Named,
    Shape,
    Value,
    Values,
    Variable,
)

from . import impls, methods

_FALLIBLE = ("Option", "Result")


def applied(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    """A value of a named type, with its arguments and associated types."""
    given = calls.Arguments.read(file, expression[3:])
    arguments = [evaluator.values(file, index) for index in given.positional]
    types, found = evaluator.meaning(file, expression[2]), list[Value]()
    if types in ((), EXTERNAL) and len(arguments) == 1:
        return methods.built_in(evaluator, methods.FOREIGN, *arguments)
    for each in types:
        if type(each) is not Named:
            found += evaluator.instances((each,))
            continue
        variables = evaluator.type_parameters(each)
        bindings = {
            v.name: v.bound for v in variables if each.definition.kind == "trait" or not arguments
        }
        bindings |= {v.name: () for v in variables if v.name not in bindings}
        bindings |= dict(each.bindings) | dict(
            zip((v.name for v in variables), arguments, strict=False)
        )
        bindings |= {name: evaluator.values(file, index) for name, index in given.keywords.items()}
        generic = each.bound(bind(bindings.items()))
        found += (
            (Instance(generic),)
            if each.definition.kind in CLASS_KINDS
            else evaluator.value_of(generic)
        )
    return distinct(found)


def call(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    callees, operands = evaluator.values(file, expression[2]), expression[3:]
    if not callees or callees == EXTERNAL:
        return callees
    callee = callees[0]
    if type(callee) is Named and callee.definition.kind == "struct":
        callees = evaluator.value_of(callee)
    elif type(callee) is Instance:  # Such as `Box<dyn Fn()>`.
        *_, callees = methods.derefs(evaluator, callees)
    elif type(callee) is Named and methods.is_method(callee.definition):
        # Called by its path, a method takes `self` as its first argument.
        operands = operands[file.expressions[expression[2]][0] != facts.MEMBER :]
    result = calls.result(evaluator, callees[:1], calls.Arguments.read(file, operands))
    is_built_in = type(callee) is Named and callee.file is evaluator.prelude
    return _with_items(evaluator, result) if is_built_in else result


def _with_items(evaluator: Evaluator, values: Values) -> Values:
    """Replaces the prelude's `ItemOf<T>`, where it is a result or a result's argument."""
    result = values[0] if values else None
    if type(result) is not Instance or not any(
        _is_item_of(evaluator, inner) for _, inner in result.of.bindings
    ):
        return values
    arguments = (
        (
            name,
            methods.associated_type(evaluator, _first_argument(inner), "Item")
            if _is_item_of(evaluator, inner)
            else inner,
        )
        for name, inner in result.of.bindings
    )
    return (Instance(result.of.bound(bind(arguments))),)


def _is_item_of(evaluator: Evaluator, values: Values) -> bool:
    return bool(values) and methods.prelude_name(evaluator, values[0]) == "ItemOf"


def _first_argument(values: Values) -> Values:
    value = values[0] if values else None
    return value.of.bindings[0][1] if type(value) is Instance and value.of.bindings else ()


def tried(evaluator: Evaluator, values: Values) -> Values:
    """A library's alias of `Result` is a Foreign, and a lock's guard may stand for its `Result`."""
    name = methods.prelude_name(evaluator, values[0]) if values else ""
    if name in (*_FALLIBLE, methods.FOREIGN):
        return _first_argument(values)
    return values if name == "Guard" or values == EXTERNAL else ()


def awaited(evaluator: Evaluator, values: Values) -> Values:
    """An `async fn` is taken to return its output, so only a stated future has one to unwrap."""
    for level in methods.derefs(evaluator, values):
        for each in level:
            for option in each.bound if type(each) is Variable else (each,):
                if methods.prelude_name(evaluator, option) in ("Future", "BoxFuture"):
                    return _first_argument((option,))
    return values


def part(evaluator: Evaluator, file: FileFacts, expression: Expression, name: str) -> Values:
    """A field of the struct or variant that a pattern or a literal names, or of a tuple."""
    owners, subject = evaluator.meaning(file, expression[2]), expression[3]
    if not expression[2] or owners in ((), EXTERNAL):
        values = evaluator.values(file, subject)
        is_wrapper = values and methods.prelude_name(evaluator, values[0]) == methods.FOREIGN
        if expression[2]:  # As in `Json(body): Json<Order>`.
            return _first_argument(values) if is_wrapper and name == "0" else owners
        return methods.field(evaluator, values, name)
    owner = owners[0]
    if type(owner) is not Named or owner.definition.kind == "type":
        owner = next(iter(classes_of(evaluator.instances(owners))), owner)
    if type(owner) is not Named:
        return ()
    is_variant = owner.definition.kind == "constant"
    of = evaluator.reader.definition(owner.file, owner.definition.parent) if is_variant else owner
    if of and (variables := evaluator.type_parameters(of)):
        levels = methods.derefs(evaluator, evaluator.values(file, subject))
        options = (each for level in levels for each in level if type(each) is Instance)
        bindings = tuple((each.name, each.bound) for each in variables)
        for each in options:
            is_alias = (
                of.key == "Result" and methods.prelude_name(evaluator, each) == methods.FOREIGN
            )
            if impls.is_same(each.of, of) or is_alias:
                bindings = each.of.bindings + bindings
                break
        owner = owner.bound(bindings)
    return methods.declared_field(evaluator, owner, name) or ()


def merged(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    found: Values = ()
    for index in expression[2:]:
        found = _merge(evaluator, found, evaluator.values(file, index))
        if _is_whole(found):
            break
    return found


def _is_whole(values: Values) -> bool:
    first = values[0] if values else None
    if type(first) is Instance:
        return all(_is_whole(inner) or inner == EXTERNAL for _, inner in first.of.bindings)
    return (
        first is not None
        and values != EXTERNAL
        and not (type(first) is Variable and not first.bound)
    )


def _merge(evaluator: Evaluator, known: Values, more: Values) -> Values:
    """Fills the gaps of a type from another view of it, or from the items that it collects."""
    first, second = known[0] if known else None, more[0] if more else None
    if type(first) is not Instance:
        return known if _is_whole(known) else more or known
    if type(second) is not Instance or not first.of.bindings:
        return known
    if impls.is_same(first.of, second.of):
        given = dict(second.of.bindings)
    elif methods.prelude_name(evaluator, second) == "Vec":
        item = _first_argument(more)
        if methods.prelude_name(evaluator, first) in _FALLIBLE:
            item = methods.built_in(evaluator, "Vec", tried(evaluator, item))
        names = [name for name, _ in first.of.bindings]
        given = {names[0]: item}
        if item and type(item[0]) is Shape and len(names) == 2:
            given = {name: methods.field(evaluator, item, str(at)) for at, name in enumerate(names)}
    else:
        return known
    pairs = (
        (name, _merge(evaluator, inner, given.get(name, ()))) for name, inner in first.of.bindings
    )
    return (Instance(first.of.bound(bind(pairs))),)


def filled(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    values = evaluator.values(file, expression[2])
    container = values[0] if values else None
    if type(container) is not Instance or container.of.file is not evaluator.prelude:
        return values
    *others, (name, item) = container.of.bindings or (("", EXTERNAL),)
    if item:
        return values
    return (
        Instance(
            container.of.bound(bind([*others, (name, evaluator.values(file, expression[3]))]))
        ),
    )
