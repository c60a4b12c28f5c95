"""Members that a JVM compiler or Lombok writes. A use of one is a use of what it was made from."""

from __future__ import annotations

import re

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.values import Instance, Named

from . import marks, members, signatures, types
from .signatures import Overload, Parameter

_ACCESSOR = re.compile(r"(get|set|is)([A-Z_]\w*)")
_BUILDER = "LombokBuilder"


def methods(evaluator: Evaluator, file: FileFacts, owner: Named, name: str) -> list[Overload]:
    own = (Instance(owner),)
    if name == "copy" and owner.file.language == marks.KOTLIN:
        taken = signatures.overload(evaluator, owner).parameters
        optional = tuple(each._replace(is_optional=True) for each in taken)
        return [Overload(owner, optional, result=own, builds=owner)] if taken else []
    if name in ("builder", "toBuilder") and owner.definition.flags & marks.ACCESSORS:
        return [Overload(owner, (), result=types.known(evaluator, _BUILDER, own), builds=owner)]
    if types.name_of(evaluator, own) == _BUILDER:
        built = types.instances(evaluator, types.arguments_of(own)[0])
        fields = [each for one in built for each in members.named(evaluator, one.of, name)]
        return [Overload(each, signatures.ANYTHING, result=own) for each in fields[:1]]
    if file.language == marks.JAVA and (found := _renamed(evaluator, owner, name)):
        return found
    is_java = marks.JAVA in (file.language, owner.file.language) or owner.file is evaluator.prelude
    return accessors(evaluator, owner, name) if is_java else []


def _renamed(evaluator: Evaluator, owner: Named, name: str) -> list[Overload]:
    found = []
    for ancestor in evaluator.lineage(owner).classes:
        if ancestor.file.language != marks.KOTLIN or ancestor.file is evaluator.prelude:
            continue
        for each in types.offered(evaluator, ancestor.file, marks.renamed(ancestor.key, name)):
            member = members.seen_from(owner, each.bound(ancestor.bindings))
            if member.definition.kind in facts.CALLABLE_KINDS:
                found.append(signatures.overload(evaluator, member))
            else:
                found.append(Overload(member, signatures.ANYTHING, (), evaluator.value_of(member)))
    return found


def accessors(evaluator: Evaluator, owner: Named, name: str) -> list[Overload]:
    """What Java's `getName()` is when no method has that name: a property or a field."""
    verb, rest = found.groups() if (found := _ACCESSOR.fullmatch(name)) else ("", name)
    spellings = (name, rest[0].lower() + rest[1:], rest, f"is{rest}") if verb else (name,)
    for member in (each for one in spellings for each in members.named(evaluator, owner, one)):
        if member.definition.flags & marks.ACCESSORS:
            values = evaluator.value_of(members.seen_from(owner, member))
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
        for each in members.methods(evaluator, owner, spelling):
            if len(each.parameters) == is_set:
                return each.target
    return None
