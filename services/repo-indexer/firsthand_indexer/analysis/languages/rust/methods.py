"""Finds a Rust value's fields, methods and associated items, through traits and `Deref`."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Definition, Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import bind, compose, distinct, substitute
from firsthand_indexer.analysis.resolver.guesses import MAX_NAMESAKES
from firsthand_indexer.analysis.resolver.offers import exported
from firsthand_indexer.analysis.resolver.values import (
    EXTERNAL,
    SELF_TYPE,
    Bindings,
    Instance,
    Named,
    Shape,
    Value,
    Values,
    Variable,
)

from . import impls, marks, modules
from .impls import Impl

MAX_DEREFS = 6
FOREIGN = "Foreign"  # The prelude's stand-in for a library's type with one type argument.

Wanted = Callable[[Definition], bool]
# An item, and the trait under which it was found, if any.
Found = tuple[Named, Values | None]


def is_method(item: Definition) -> bool:
    return item.kind == "method" and not item.flags & facts.STATIC


def is_type(item: Definition) -> bool:
    return item.kind == "type"


def is_value(item: Definition) -> bool:
    return item.kind != "type"


def built_in(evaluator: Evaluator, name: str, *arguments: Values) -> Values:
    return evaluator.instances(evaluator.builtin(marks.entry("", marks.TYPE, name)), [*arguments])


def prelude_name(evaluator: Evaluator, value: Value) -> str:
    is_built_in = type(value) is Instance and value.of.file is evaluator.prelude
    return value.of.key if is_built_in and type(value) is Instance else ""


def member(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    _, name, owner, *is_field = expression
    receivers = evaluator.values(file, owner)
    if is_field:
        return field(evaluator, receivers, name)
    levels = []
    is_common = name in evaluator.language.builtin_members
    for level in derefs(evaluator, receivers):
        if found := items(evaluator, level, name, is_method):
            return settled(evaluator, file, found)
        levels.append(level)
        if is_common and prelude_name(evaluator, level[0]) == FOREIGN:
            break
    if not levels:
        return ()
    extended = extension(evaluator, file, levels, name, is_method)
    extended = extended or universal(evaluator, receivers, name)
    is_unbound = all(type(each) is Variable and not each.bound for each in levels[-1])
    return extended or (() if is_unbound else EXTERNAL)


def derefs(evaluator: Evaluator, values: Values) -> Iterator[Values]:
    """A value, and each that it dereferences to."""
    if any(type(each) is Named and each.definition.kind == "struct" for each in values):
        values = evaluator.instances(values)  # The name of a unit struct is its value.
    for _ in range(MAX_DEREFS):
        if not values:
            return
        yield values
        values = own_type(evaluator, values, "Target")


def own_type(evaluator: Evaluator, values: Values, name: str) -> Values:
    """An associated type of a value's own type."""
    found = items(evaluator, values, name, is_type)
    return evaluator.value_of(found[0][0]) if found else ()


def associated_type(evaluator: Evaluator, values: Values, name: str) -> Values:
    types = (own_type(evaluator, level, name) for level in derefs(evaluator, values))
    return next(filter(None, types), ())


def field(evaluator: Evaluator, receivers: Values, name: str) -> Values:
    level: Values = ()
    for level in derefs(evaluator, receivers):
        for each in level:
            if type(each) is Instance:
                found = declared_field(evaluator, each.of, name)
            elif type(each) is Shape and each.expression[0] == facts.TUPLE and name.isdigit():
                indexes = each.expression[2:][int(name) :][:1]
                return substitute(
                    tuple(v for i in indexes for v in evaluator.values(each.file, i)), each.bindings
                )
            else:
                continue
            if found is not None:
                return found
    return EXTERNAL if level == EXTERNAL else ()


def declared_field(evaluator: Evaluator, owner: Named, name: str) -> Values | None:
    """A field of a struct or a variant, under the bindings that the owner has."""
    indexes = exported(evaluator.reader, owner.file, marks.field(owner.key, name))
    found = tuple(each for index in indexes for each in evaluator.meaning(owner.file, index))
    return substitute(found, owner.bindings) if indexes else None


def items(evaluator: Evaluator, values: Values, name: str, wanted: Wanted) -> list[Found]:
    """A type's associated items of a name. Inherent ones hide those of its traits."""
    found: list[Found] = []
    for value in values:
        for each in value.bound if type(value) is Variable else (value,):
            if type(each) is not Instance:
                continue
            receiver = (value,) if type(value) is Variable else values
            if each.of.definition.kind == "trait":
                declared = _of_trait(evaluator, each.of, name, wanted, receiver)
                if declared:
                    return [(item, (each,)) for item in declared]
            for block in impls.for_type(evaluator, each.of):
                if block.trait is not None and found and found[0][1] is None:
                    break
                found += _of_block(evaluator, block, (each,), name, wanted)
    return found


def _of_trait(
    evaluator: Evaluator, trait: Named, name: str, wanted: Wanted, receiver: Values
) -> list[Named]:
    own = ((SELF_TYPE, receiver),)
    declared = (each for each in evaluator.inherited(trait, name) if wanted(each.definition))
    return [each.bound(compose(each.bindings, trait.bindings) + own) for each in declared]


def _of_block(
    evaluator: Evaluator, block: Impl, receiver: Values, name: str, wanted: Wanted
) -> list[Found]:
    """A block's own item, or else the default that its trait has."""
    trait = next((each.of for each in block.trait or () if type(each) is Instance), None)
    if name not in block.members and not (trait and evaluator.reader.children(trait, name)):
        return []
    variables: dict[str, Values] = {}
    if not impls.fits(evaluator, block.subject, receiver, variables):
        return []
    bindings = bind(variables.items())
    found = [each for each in _members(evaluator, block, name, bindings) if wanted(each.definition)]
    if not found and trait:
        arguments = dict(compose(trait.bindings, bindings))
        for key in arguments.keys() & block.members.keys():
            for each in _members(evaluator, block, key, bindings):
                arguments[key] = evaluator.value_of(each)
        found = _of_trait(evaluator, trait.bound(bind(arguments.items())), name, wanted, receiver)
    return [(each, block.trait) for each in found]


def _members(evaluator: Evaluator, block: Impl, name: str, bindings: Bindings) -> list[Named]:
    meanings = (evaluator.meaning(block.file, index) for index in block.members.get(name, ()))
    return [each.bound(bindings) for meaning in meanings for each in meaning if type(each) is Named]


def settled(evaluator: Evaluator, file: FileFacts, found: list[Found]) -> Values:
    """One trait's items, of which only `cfg` makes several. Between traits, it is unknown."""
    if len({trait for _, trait in found}) > 1:
        found = [pair for pair in found if _is_in_scope(evaluator, file, pair[1] or ())]
    if len({trait for _, trait in found}) > 1 and len({item.id for item, _ in found}) > 1:
        return ()
    return distinct([item for item, _ in found])


def _is_in_scope(evaluator: Evaluator, file: FileFacts, trait: Values) -> bool:
    module = evaluator.reader.definition(file, "")
    for each in trait:
        if type(each) is Instance and module:
            name = each.of.definition.name
            if (
                each.of.file is file
                or evaluator.reader.export(file, marks.imported(name)) is not None
            ):
                return True
            if modules.look_up(evaluator, module, marks.TYPE, name):
                return True
    return False


def universal(evaluator: Evaluator, receiver: Values, name: str) -> Values:
    """What nearly every type has from a derive or a blanket impl, such as `clone` and `default`."""
    traits = (each.of for each in built_in(evaluator, "Universal") if type(each) is Instance)
    return tuple(
        each for trait in traits for each in _of_trait(evaluator, trait, name, is_value, receiver)
    )


def traits_with(evaluator: Evaluator, file: FileFacts, name: str) -> Iterator[Named]:
    """The project's traits that declare a name."""
    for item in evaluator.reader.named(file.language, name, MAX_NAMESAKES):
        owner = evaluator.reader.definition(item.file, item.definition.parent)
        if owner and owner.definition.kind == "trait":
            yield owner


def _has_traits(evaluator: Evaluator, values: Values, bounds: Values) -> bool:
    """Whether a value is known to implement each of the project's traits in a bound, and one."""
    traits = [v.of for v in bounds if type(v) is Instance and not prelude_name(evaluator, v)]
    had: list[Value] = []
    for each in values[0].bound if type(values[0]) is Variable else values:
        if type(each) is Instance:
            had += map(Instance, evaluator.lineage(each.of).classes)
            had += (v for block in impls.for_type(evaluator, each.of) for v in block.trait or ())
    return bool(traits) and all(impls.names(had, trait) for trait in traits)


def extension(
    evaluator: Evaluator, file: FileFacts, levels: list[Values], name: str, wanted: Wanted
) -> Values:
    """The one item that a trait in scope gives to every type, or to a library's.

    A name that the standard library has too is taken only where the value is known to fit."""
    is_rare = name not in evaluator.language.builtin_members
    values = (each for level in levels for each in level)
    is_foreign = any(
        each in EXTERNAL or prelude_name(evaluator, each) == FOREIGN for each in values
    )
    found: list[Found] = []
    for trait in traits_with(evaluator, file, name):
        if not _is_in_scope(evaluator, file, (Instance(trait),)):
            continue
        for block in impls.of_trait(evaluator, trait):
            subject = (block.subject or EXTERNAL)[0]
            if type(subject) is Variable:
                # An impl for `&T` where T has the trait merely hands calls on.
                fitting = (
                    level for level in levels if _has_traits(evaluator, level, subject.bound)
                )
                level = next(fitting, levels[0] if is_rare else ())
                if level and not impls.names(subject.bound, trait):
                    found += _of_block(evaluator, block, level, name, wanted)
            elif (
                is_rare
                and is_foreign
                and (type(subject) is not Instance or prelude_name(evaluator, subject))
            ):
                found += _of_block(evaluator, block, block.subject, name, wanted)
    return (found[0][0],) if len({item.id for item, _ in found}) == 1 else ()
