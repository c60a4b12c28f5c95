"""The members of a class and of its ancestors, as each language sees them."""

from __future__ import annotations

import re

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, Definition, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import compose
from firsthand_indexer.analysis.resolver.values import Instance, Named, Values

from . import marks, names, signatures, types
from .signatures import Overload, Parameter

_ACCESSOR = re.compile(r"(get|set|is)([A-Z_]\w*)")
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


def accessors(evaluator: Evaluator, owner: Named, name: str) -> list[Overload]:
    """What Java's `getName()` is when no method has that name: a property or a field."""
    verb, rest = found.groups() if (found := _ACCESSOR.fullmatch(name)) else ("", name)
    spellings = (name, rest[0].lower() + rest[1:], rest, f"is{rest}") if verb else (name,)
    for member in (each for one in spellings for each in named(evaluator, owner, one)):
        if member.definition.flags & marks.ACCESSORS:
            values = evaluator.value_of(seen_from(owner, member))
            takes = signatures.ANYTHING if member.definition.flags & marks.EXTENSION else ()
            return [
                Overload(member, (Parameter("", values),) if verb == "set" else takes, (), values)
            ]
    return []


def as_property(evaluator: Evaluator, owner: Named, name: str, *, is_set: bool) -> Named | None:
    """What Kotlin's `a.name` is in a Java class that has no such field: a getter or a setter."""
    title = name[:1].upper() + name[1:]
    is_flag = name.startswith("is") and name[2:3].isupper()
    getters = (name,) if is_flag else (f"get{title}", f"get{name.upper()}")
    setters = (f"set{name[2:] if is_flag else title}",)
    for spelling in setters if is_set else getters:
        for each in methods(evaluator, owner, spelling):
            if len(each.parameters) == is_set:
                return each.target
    return None


def overridden(evaluator: Evaluator, member: Named, base: Named) -> list[Named]:
    """What a member overrides or implements along one base of its class."""
    definition = member.definition
    is_hidden = definition.flags & marks.PRIVATE and not definition.flags & marks.EXPLICIT
    if is_hidden or definition.flags & marks.CONSTRUCTOR:
        return []
    found: list[Named] = []
    if definition.kind == "method":
        own = signatures.overload(evaluator, member)
        above = methods(evaluator, base, definition.name)
        found = [each.target for each in above if _overrides(own, each)][:1]
        if not above and member.file.language == marks.JAVA:
            found = [each.target for each in accessors(evaluator, base, definition.name)]
    elif definition.kind == "property":
        inherited = named(evaluator, base, definition.name)
        found = [each for each in inherited if each.definition.kind == "property"][:1]
    return [each for each in found if _may_override(evaluator, definition, each)]


def _overrides(own: Overload, above: Overload) -> bool:
    """A parameter of a variable's type, or of none that is known, may be any other's."""
    mine, theirs = signatures.identity(own), signatures.identity(above)
    if mine == theirs or len(mine) != len(theirs):
        return mine == theirs
    pairs = zip(mine, theirs, own.parameters, strict=True)
    is_marked = own.target.definition.flags & marks.OVERRIDE
    return bool(is_marked) and all(a == b or (None, one.is_rest) == b for a, b, one in pairs)


def _may_override(evaluator: Evaluator, definition: Definition, above: Named) -> bool:
    if above.definition.flags & marks.PRIVATE:
        return False
    holder = evaluator.reader.definition(above.file, above.definition.parent)
    if holder and holder.definition.kind == "interface" and above.file.language == marks.CSHARP:
        return True
    return bool(definition.flags & marks.OVERRIDE) and not definition.flags & facts.STATIC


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
