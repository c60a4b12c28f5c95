"""Which of its bases' members a member overrides: the overload with the same parameters."""

from __future__ import annotations

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Definition
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.values import Named

from . import generated, marks, members, signatures
from .signatures import Overload


def overridden(evaluator: Evaluator, member: Named, base: Named) -> list[Named]:
    """What a member overrides or implements along one base of its class."""
    definition = member.definition
    is_hidden = definition.flags & marks.PRIVATE and not definition.flags & marks.EXPLICIT
    if is_hidden or definition.flags & marks.CONSTRUCTOR:
        return []
    found: list[Named] = []
    if definition.kind == "method":
        own = signatures.overload(evaluator, member)
        above = members.methods(evaluator, base, definition.name)
        found = [each.target for each in above if _overrides(own, each)][:1]
        if not above and member.file.language == marks.JAVA:
            found = [each.target for each in generated.accessors(evaluator, base, definition.name)]
    elif definition.kind == "property":
        inherited = members.named(evaluator, base, definition.name)
        found = [each for each in inherited if each.definition.kind == "property"][:1]
    return [each for each in found if _may_override(evaluator, definition, each)]


def has_same_parameters(evaluator: Evaluator, one: Named, other: Named) -> bool:
    """By their number, since a platform may give a parameter's type through an alias."""
    pair = (one, other)
    if any(each.definition.kind not in facts.CALLABLE_KINDS for each in pair):
        return all(each.definition.kind not in facts.CALLABLE_KINDS for each in pair)
    return len({len(signatures.overload(evaluator, each).parameters) for each in pair}) == 1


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
