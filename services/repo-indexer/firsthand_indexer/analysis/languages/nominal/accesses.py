"""What a name that is not called means, alone or after a dot."""

from __future__ import annotations

from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Named, Values

from . import (
    candidates,
    contexts,
    generated,
    marks,
    members,
    names,
    overloads,
    signatures,
    types,
)
from .conversions import MAYBE, NO
from .overloads import Argument
from .step import Step


def name(step: Step) -> Values:
    for frame in contexts.frames(step.evaluator, step.file, step.operands[0]):
        if frame.kind == marks.LOCAL:
            if found := _one_of(step, frame.named(step.text)):
                return found
        elif found := _held(step, frame.values) or _extension_property(step, frame.values):
            return found
    return _top_level(step, step.text)


def _top_level(step: Step, dotted: str) -> Values:
    evaluator, file = step.evaluator, step.file
    for level in contexts.visible(evaluator, file, step.operands[0], dotted):
        level = [each for each in level if not each.definition.flags & marks.EXTENSION]
        level = [each for each in level if members.is_visible(evaluator, file, each)]
        if found := _one_of(step, sorted(level, key=lambda each: names.nearness(file, each))):
            return found
    # What has no known meaning is a library's class, a package, or an inherited property.
    is_type = step.text[:1].isupper() and not step.text.isupper()
    return (types.foreign(evaluator, step.text),) if is_type else ()


def _one_of(step: Step, found: list[Named]) -> Values:
    """What a name that is not called means, of all that have it."""
    evaluator, file = step.evaluator, step.file
    if held := [each for each in found if each.definition.kind in members.VALUE_KINDS]:
        return (held[0],)
    if named := names.the_type(
        evaluator, file, found, 0 if file.language == marks.CSHARP else None
    ):
        return (named.bound(()),)
    kinds = CALLABLE_KINDS if file.language == marks.CSHARP else ("module",)
    others = [each for each in found if each.definition.kind in kinds]
    return tuple(each for each in others if each.definition.parent == others[0].definition.parent)


def _held(step: Step, owner: Values) -> Values:
    """A value's own member of the step's name."""
    evaluator, file, name = step.evaluator, step.file, step.text
    for holder, only_static in members.holders(evaluator, owner):
        if holder.definition.name == marks.TUPLE_TYPE:
            parts = {f"Item{n}": each for n, (_, each) in enumerate(holder.bindings, 1)}
            return (parts | dict(holder.bindings)).get(name, ())
        if name == "INSTANCE" and holder.definition.flags & marks.OBJECT:
            return (holder,)
        found = [
            members.seen_from(holder, each)
            for each in members.named(evaluator, holder, name)
            if members.is_visible(evaluator, file, each)
            and not (each.definition.flags & marks.EXTENSION and file.language == marks.KOTLIN)
            and (not only_static or members.is_static(evaluator, each))
        ]
        if chosen := found and _one_of(step, found):
            return chosen
        if file.language == marks.KOTLIN and not only_static:
            is_set = marks.read(step.expression)[0] == marks.ASSIGNED
            if accessor := generated.as_property(evaluator, holder, name, is_set=is_set):
                return (accessor,)
    return ()


def _extension_property(step: Step, owner: Values) -> Values:
    evaluator, file = step.evaluator, step.file
    arguments = [Argument(signatures.as_objects(evaluator, owner))]
    if not types.is_known(arguments[0].values):
        return ()
    for level in candidates.extensions(evaluator, file, step.operands[0], step.text):
        held = (
            signatures.overload(evaluator, each)
            for each in level
            if each.definition.kind in members.VALUE_KINDS
        )
        matches = filter(
            None, (overloads.match(evaluator, file.language, each, arguments) for each in held)
        )
        worst = MAYBE if candidates.is_common(evaluator, step.text) else NO
        for each in overloads.best(
            evaluator, file, [each for each in matches if each.fits[0] > worst]
        ):
            target = each.overload.target
            return (target.bound(overloads.inferred(evaluator, each) + target.bindings),)
    return ()


def member(step: Step) -> Values:
    owner = step.values(1)
    if found := _held(step, owner) or _extension_property(step, owner):
        return found
    is_library = bool(owner) and type(owner[0]) is Named and owner[0].file is step.evaluator.prelude
    if (is_library or not owner) and (dotted := contexts.spelling(step.file, step.operands[1])):
        return _top_level(step, f"{dotted}.{step.text}") or (EXTERNAL if owner else ())
    return EXTERNAL if members.holders(step.evaluator, owner) else ()
