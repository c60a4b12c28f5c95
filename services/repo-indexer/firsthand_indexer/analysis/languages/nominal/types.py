"""Types as values: the project's classes, the prelude's, and those known only by their name.

A library's type keeps its name and arguments, since overloads and extensions differ by them.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Definition, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import bind, substitute
from firsthand_indexer.analysis.resolver.members import as_instance_of
from firsthand_indexer.analysis.resolver.values import Instance, Named, Value, Values, Variable

from . import marks

# Names that both preludes declare, or give an alias.
TOP, ARRAY, STRING, VOID, NULLABLE = "Object", "Array", "String", "void", "Nullable"
# The JVM's primitives, and their classes.
BOXES = {name: name.title() for name in ("boolean", "byte", "short", "long", "float", "double")} | {
    "int": "Integer",
    "char": "Character",
}
PRIMITIVES = {box: name for name, box in BOXES.items()}
TYPE_KINDS = facts.CLASS_KINDS | {"type"}


def offered(evaluator: Evaluator, file: FileFacts | None, name: str) -> list[Named]:
    """The definitions that a file exports under a name."""
    if file is None:
        return []
    reader = evaluator.reader
    keys = marks.lines(file, reader.export(file, name))
    return [named for key in keys if (named := reader.definition(file, key))]


def built_in(evaluator: Evaluator, name: str) -> list[Named]:
    """The prelude's definitions of a name. It never changes, so no read of it is recorded."""
    file = evaluator.prelude
    assert file is not None
    keys = marks.lines(file, file.exports.get(name))
    return [Named(file.path, key, (), file, file.by_key[key]) for key in keys]


def foreign(evaluator: Evaluator, name: str) -> Named:
    """A class outside the project. It counts as the prelude's, so no edge leads to it."""
    file, definition = evaluator.prelude, _foreign_definition(name)
    assert file is not None
    return Named(file.path, definition.key, (), file, definition)


@lru_cache(4096)
def _foreign_definition(name: str) -> Definition:
    return Definition(f"?{name}", name, "class", "", 0, 0, 0, 0, "", "", marks.FOREIGN, 0, (), ())


def structure(evaluator: Evaluator, kind: str, parts: Iterable[tuple[str, Values]]) -> Values:
    return (Instance(foreign(evaluator, kind).bound(bind(parts))),)


def of(evaluator: Evaluator, named: Named, arguments: list[Values]) -> Values:
    """A value of a type with these arguments."""
    if named.definition.flags & marks.FOREIGN:
        return structure(
            evaluator, named.definition.name, ((str(n), each) for n, each in enumerate(arguments))
        )
    return evaluator.instances((named,), arguments)


def known(evaluator: Evaluator, name: str, *arguments: Values) -> Values:
    found = [each for each in built_in(evaluator, name) if each.definition.kind in TYPE_KINDS]
    found.sort(key=lambda each: len(each.definition.type_parameters) != len(arguments))
    return of(evaluator, found[0] if found else foreign(evaluator, name), list(arguments))


def own(evaluator: Evaluator, named: Named) -> Instance:
    """`this` in a class: each type parameter stands for itself."""
    variables = evaluator.type_parameters(named)
    return Instance(named.bound(tuple((each.name, (each,)) for each in variables)))


def name_of(evaluator: Evaluator, values: Values) -> str:
    """The name of a type that is not the project's, and else nothing."""
    first = values[0] if values else None
    is_outside = type(first) is Instance and first.of.file is evaluator.prelude
    return first.of.definition.name if is_outside and type(first) is Instance else ""


def arguments_of(values: Values) -> list[Values]:
    first = values[0] if values else None
    return [each for _, each in first.of.bindings] if type(first) is Instance else []


def is_known(values: Values) -> bool:
    return bool(values) and type(values[0]) in (Instance, Variable)


def is_same(one: Named, other: Named) -> bool:
    return one.key == other.key and one.path == other.path


def seen_as(evaluator: Evaluator, value: Value, wanted: Named) -> Named | None:
    """A value's class or ancestor, with its arguments. A foreign class's lineage has none."""
    if type(value) is Instance and is_same(value.of, wanted):
        return value.of
    return as_instance_of(evaluator, value, wanted)


def is_open(evaluator: Evaluator, named: Named) -> bool:
    """Whether a class may have members and ancestors that the project does not show."""
    lineage = evaluator.lineage(named)
    return any(each.file is evaluator.prelude for each in lineage.classes)


def is_struct(evaluator: Evaluator, value: Value) -> bool:
    """Whether `null` is none of a type's values."""
    if type(value) is Variable:
        return any(name_of(evaluator, (each,)) == "ValueType" for each in value.bound)
    if type(value) is not Instance:
        return False
    definition = value.of.definition
    if value.of.file.language == marks.CSHARP:
        return definition.kind in ("struct", "enum")
    return value.of.file is evaluator.prelude and definition.name in BOXES


def nullable(evaluator: Evaluator, values: Values) -> Values:
    if not values or not is_struct(evaluator, values[0]):
        return values
    box = BOXES.get(name_of(evaluator, values))
    return known(evaluator, box) if box else known(evaluator, NULLABLE, values)


def instances(evaluator: Evaluator, values: Values) -> list[Instance]:
    """The classes whose members a value has. A type variable has those of its bounds."""
    found: list[Instance] = []
    for value in values:
        if type(value) is Variable:
            bounds = value.bound or known(evaluator, TOP)
            for bound in bounds:
                # `T extends Builder<T>` was read with the inner `T` unbounded.
                is_class = type(bound) is Instance
                again = substitute((bound,), ((value.name, (value,)),)) if is_class else (bound,)
                found += instances(evaluator, again)
        elif type(value) is Instance:
            found.append(value)
            if name_of(evaluator, (value,)) == NULLABLE:
                found += (
                    each for inner in arguments_of((value,)) for each in instances(evaluator, inner)
                )
    return found


def common(evaluator: Evaluator, branches: Iterable[Values]) -> Values:
    """The nearest type that all the known branches have."""
    shown = [each for each in branches if is_known(each)]
    shown = [each for each in shown if name_of(evaluator, each) != marks.NULL_TYPE]
    # `emptyList()` says less than the branch beside it.
    shown.sort(key=lambda each: not all(arguments_of(each)))
    if not shown or all(each[0] == shown[0][0] for each in shown):
        return shown[0] if shown else ()
    for first in instances(evaluator, shown[0]):
        for ancestor in evaluator.lineage(first.of).classes:
            if all(seen_as(evaluator, each[0], ancestor) for each in shown[1:]):
                seen = seen_as(evaluator, first, ancestor)
                return (Instance(seen),) if seen else ()
    return ()


def erasure(values: Values, *, deep: bool) -> object:
    """What tells one overload's parameter from another's. All type variables are alike."""
    first = values[0] if values else None
    if type(first) is not Instance:
        return None
    named = first.of
    if deep or named.definition.name in (ARRAY, marks.FUNCTION_TYPE):
        return (named.path, named.key, *(erasure(each, deep=deep) for _, each in named.bindings))
    return (named.path, named.key)
