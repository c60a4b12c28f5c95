"""The members of a class and of its ancestors, as each language sees them."""

from __future__ import annotations

from firsthand_indexer.analysis.facts import CALLABLE_KINDS, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import compose
from firsthand_indexer.analysis.resolver.values import Instance, Named, Values

from . import marks, names, signatures, types
from .signatures import Overload

VALUE_KINDS = frozenset({"attribute", "property", "constant", "variable"})


def named(evaluator: Evaluator, owner: Named, name: str) -> list[Named]:
    """Every member of a name, the nearest first, in terms of the class's own type parameters."""
    if owner.definition.flags & marks.FOREIGN:
        owner = types.built_in(evaluator, types.TOP)[0]

    def work(evaluator: Evaluator) -> list[Named]:
        classes = [*evaluator.lineage(owner).classes, *types.built_in(evaluator, types.TOP)]
        return [
            each.bound(ancestor.bindings)
            for ancestor in classes
            if not ancestor.definition.flags & marks.FOREIGN
            for each in names.children(evaluator, ancestor, name)
            if not each.definition.flags & (marks.CONSTRUCTOR | marks.EXPLICIT)
        ]

    return evaluator.answer((f"members {name}", owner.path, owner.key), [], work)


def is_visible(evaluator: Evaluator, file: FileFacts, member: Named) -> bool:
    """A private member is seen in its own file, and in the other parts of its class."""
    if not member.definition.flags & marks.PRIVATE or member.file is file:
        return True
    outermost = evaluator.reader.definition(file, member.key.partition(".")[0])
    return bool(outermost and outermost.definition.flags & marks.PARTIAL)


def nested_type(
    evaluator: Evaluator, file: FileFacts, owner: Named, name: str, count: int | None
) -> Named | None:
    """Its own come first, since a class may name one of them among its bases."""
    found = names.the_type(evaluator, file, names.children(evaluator, owner, name), count)
    if found is None and evaluator.reader.details(owner).bases:
        inherited = named(evaluator, owner, name)
        for each in inherited:
            if is_visible(evaluator, file, each) and (
                found := names.the_type(evaluator, file, [each], count)
            ):
                break
    return found and found.bound(())


def methods(evaluator: Evaluator, owner: Named, name: str) -> list[Overload]:
    """A class's overloads of a name, without those that it overrides."""

    def work(evaluator: Evaluator) -> list[Overload]:
        found: list[Overload] = []
        nearest: dict[tuple[object, ...], int] = {}
        holders: dict[tuple[str, str], int] = {}
        for member in named(evaluator, owner, name):
            if member.definition.kind not in CALLABLE_KINDS and name != marks.INDEXER:
                continue
            distance = holders.setdefault((member.path, member.definition.parent), len(holders))
            each = signatures.overload(evaluator, member)._replace(distance=distance)
            slot = (len(each.variables), *signatures.identity(each))
            place = nearest.setdefault(slot, len(found))
            if place == len(found) or found[place].distance == distance:
                found.append(each)
            elif member.file.language == marks.KOTLIN:
                found[place] = _with_defaults(found[place], each)
        return found

    if not named(evaluator, owner, name):
        return []
    found: list[Overload] = evaluator.answer((f"methods {name}", owner.path, owner.key), [], work)
    if not owner.bindings:
        return found
    return [each._replace(target=seen_from(owner, each.target)) for each in found]


def _with_defaults(override: Overload, overridden: Overload) -> Overload:
    pairs = zip(override.parameters, overridden.parameters, strict=True)
    merged = (
        own._replace(is_optional=own.is_optional or above.is_optional) for own, above in pairs
    )
    return override._replace(parameters=tuple(merged))


def seen_from(owner: Named, member: Named) -> Named:
    return member.bound(compose(member.bindings, owner.bindings))


def holders(evaluator: Evaluator, values: Values) -> list[tuple[Named, bool]]:
    """The classes in which to look for a value's member, and whether only for static ones."""
    found: list[tuple[Named, bool]] = []
    for value in values:
        if type(value) is not Named:
            found += ((each.of, False) for each in types.instances(evaluator, (value,)))
        elif value.definition.kind == "type":
            aliased = evaluator.instances((value,))
            found += holders(evaluator, tuple(v.of for v in aliased if type(v) is Instance))
        elif value.definition.kind not in CALLABLE_KINDS:
            found += ((each, False) for each in names.companion(evaluator, value))
            is_class = (
                value.definition.kind != "module" and not value.definition.flags & marks.OBJECT
            )
            found.append((value, is_class))
        elif value.file.language != marks.CSHARP:
            found += holders(evaluator, signatures.as_objects(evaluator, (value,)))
    return found


def is_static(evaluator: Evaluator, member: Named) -> bool:
    """Whether a class's name leads to a member. Only Kotlin needs to tell the others apart."""
    is_kotlin = member.file.language == marks.KOTLIN and member.file is not evaluator.prelude
    return not is_kotlin or member.definition.kind not in ("method", "property")
