"""The overloads that a call's name may reach, tried from the nearest outwards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from firsthand_indexer.analysis.facts import CALLABLE_KINDS, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.values import Instance, Named, Values

from . import contexts, generated, marks, members, overloads, signatures, types
from .conversions import MAYBE, NO
from .overloads import Argument, Match
from .signatures import Overload, Parameter

_INVOKE = ("invoke", "Invoke")


class Choice(NamedTuple):
    """With no match, `is_outside` tells a library's function from an unknown one."""

    matches: Sequence[Match] = ()
    is_sure: bool = False
    is_outside: bool = False


class _Level(NamedTuple):
    overloads: Sequence[Overload]
    receiver: Values | None = None  # For extensions.


@dataclass(frozen=True, slots=True)
class Call:
    evaluator: Evaluator
    file: FileFacts
    context: int
    name: str
    arguments: list[Argument] | None  # None where they are unknown, so that any overload fits.
    stated: Sequence[Values] = ()

    def construct(self, values: Values) -> Choice:
        first = values[0] if values else None
        if type(first) is not Instance:
            return Choice()
        call = replace(self, stated=types.arguments_of(values))
        if first.of.definition.flags & marks.FOREIGN:
            is_delegate = signatures.function_of(self.evaluator, values)
            takes = (Parameter("", values),) if is_delegate else signatures.ANYTHING
            found = [Overload(first.of, takes, result=values)]
        else:
            found = signatures.constructors(self.evaluator, first.of.bound(()))
        return call._first([_Level(found)], is_closed=True)

    def on(self, receiver: Values, spelling: str = "") -> Choice:
        evaluator = self.evaluator
        holders = members.holders(evaluator, receiver)
        is_foreign = all(each.definition.flags & marks.FOREIGN for each, _ in holders)
        is_closed = bool(holders) and not any(types.is_open(evaluator, each) for each, _ in holders)
        # A name that was taken for a library's class may be an inherited property.
        is_typed = bool(holders) and not (is_foreign and type(receiver[0]) is Named)

        def levels() -> Iterator[_Level]:
            if self.name in _INVOKE:
                yield _Level(self._invocations(None, receiver))
            yield from self._members(holders)
            if spelling and is_foreign and self.file.language == marks.KOTLIN:
                yield from self._top_level(f"{spelling}.{self.name}")
            objects = signatures.as_objects(evaluator, receiver)
            if self.file.language == marks.KOTLIN or not is_typed or types.is_known(objects):
                yield from self._extensions(objects)

        choice = self._first(levels(), is_closed=is_closed)
        if choice.matches:
            is_built_in = choice.matches[0].overload.target.file is evaluator.prelude
            return choice._replace(is_outside=bool(holders) and is_built_in)
        return Choice(is_outside=bool(holders) and not is_closed)

    def bare(self) -> Choice:
        evaluator = self.evaluator
        classes: list[Named] = []

        def levels() -> Iterator[_Level]:
            for frame in contexts.frames(evaluator, self.file, self.context):
                if frame.kind == marks.VARIABLE:
                    yield _Level(self._invocations(None, frame.values))
                elif frame.kind == marks.LOCAL:
                    yield _Level(self._callables(frame.named(self.name)))
                else:
                    holders = members.holders(evaluator, frame.values)
                    classes.extend(each for each, _ in holders)
                    yield from self._members(holders)
                    if self.file.language == marks.KOTLIN and type(frame.values[0]) is not Named:
                        yield from self._extensions(frame.values)
            yield from self._top_level(self.name)
            if self.file.language == marks.KOTLIN:  # A library's lambda may bring any receiver.
                yield from self._extensions(())

        choice = self._first(levels(), is_closed=False)
        if not choice.is_sure and len(choice.matches) == 1 and NO in choice.matches[0].fits:
            choice = choice._replace(is_sure=not any(types.is_open(evaluator, c) for c in classes))
        if not choice.matches and self.file.language == marks.KOTLIN and self.name[:1].isupper():
            built = types.of(evaluator, types.foreign(evaluator, self.name), list(self.stated))
            return self.construct(built)._replace(is_sure=False, is_outside=True)
        return choice._replace(is_outside=not choice.matches)

    def _first(self, levels: Iterable[_Level], *, is_closed: bool) -> Choice:
        """The best of the first level that fits. If none does, a type was misread, or a library's
        overload is meant; without a library in the way, the one that comes nearest is taken."""
        misfits: list[Match] = []
        for level in levels:
            matches = [one for each in level.overloads if (one := self._match(each, level))]
            if fitting := [each for each in matches if NO not in each.fits]:
                found = overloads.best(self.evaluator, self.file, fitting)
                return Choice(found, self._is_sure(found, level))
            if level.receiver is not None:
                matches = [each for each in matches if each.fits[0] > MAYBE]
            misfits = misfits or matches
        fewest = min((each.fits.count(NO) for each in misfits), default=0)
        misfits = [each for each in misfits if each.fits.count(NO) == fewest]
        return Choice(misfits, is_closed and len(misfits) == 1)

    def _match(self, overload: Overload, level: _Level) -> Match | None:
        target = overload.target
        if target.definition.flags & marks.EXPLICIT:
            return None
        is_generated = overload.builds or (
            target.definition.flags & marks.ACCESSORS and target.file.language == marks.JAVA
        )
        if not is_generated and not members.is_visible(self.evaluator, self.file, target):
            return None
        arguments = [] if level.receiver is None else [Argument(level.receiver)]
        if self.arguments is None:
            arguments += [Argument(()) for _ in overload.parameters[len(arguments) :]]
        else:
            arguments += self.arguments
        return overloads.match(self.evaluator, self.file.language, overload, arguments, self.stated)

    def _is_sure(self, found: list[Match], level: _Level) -> bool:
        """Several count as one if they are the same function under `#if`."""
        first = found[0].overload
        if any(
            each.overload.parameters != first.parameters
            or each.overload.target.path != first.target.path
            for each in found[1:]
        ):
            return False
        if level.receiver is None or found[0].fits[0] > MAYBE:
            return True
        # The receiver may have a member of its own by this name, or a library an extension.
        evaluator = self.evaluator
        if is_common(evaluator, self.name):
            return False
        return types.is_known(level.receiver) or not any(
            each.definition.kind == "method" and not each.definition.flags & marks.EXTENSION
            for each in namesakes(evaluator, self.file, self.name)
        )

    def _members(self, holders: list[tuple[Named, bool]]) -> Iterator[_Level]:
        evaluator, is_kotlin = self.evaluator, self.file.language == marks.KOTLIN
        for owner, only_static in holders:
            reached = [
                each
                for each in members.named(evaluator, owner, self.name)
                if not (is_kotlin and each.definition.flags & marks.EXTENSION)
                and (not only_static or members.is_static(evaluator, each))
            ]
            if reached:
                keys = {each.id for each in reached}
                found = members.methods(evaluator, owner, self.name)
                yield _Level([each for each in found if each.target.id in keys])
            others = [each for each in reached if each.definition.kind not in CALLABLE_KINDS]
            if others and self.file.language != marks.JAVA:
                yield _Level(self._callables([members.seen_from(owner, others[0])]))
            if self.file.language != marks.CSHARP:
                yield _Level(generated.methods(evaluator, self.file, owner, self.name))

    def _extensions(self, receiver: Values) -> Iterator[_Level]:
        evaluator, file = self.evaluator, self.file
        for found in extensions(evaluator, file, self.context, self.name):
            callables = (each for each in found if each.definition.kind in CALLABLE_KINDS)
            yield _Level([signatures.overload(evaluator, each) for each in callables], receiver)
        for kind, _, operand in contexts.links(file, self.context):
            held = evaluator.values(file, operand) if kind == marks.VARIABLE else ()
            function = signatures.function_of(evaluator, held)
            if function and function.receiver is not None:  # `a.block()`
                yield _Level(self._invocations(None, held))

    def _top_level(self, name: str) -> Iterator[_Level]:
        for level in contexts.visible(self.evaluator, self.file, self.context, name):
            yield _Level(self._callables(level))

    def _callables(self, found: list[Named]) -> list[Overload]:
        """Functions, variables that hold one, and in Kotlin classes."""
        evaluator, is_kotlin = self.evaluator, self.file.language == marks.KOTLIN
        callables: list[Overload] = []
        for each in found:
            if is_kotlin and each.definition.flags & marks.EXTENSION:
                continue
            if each.definition.kind in CALLABLE_KINDS:
                callables.append(signatures.overload(evaluator, each))
            elif each.definition.kind in members.VALUE_KINDS:
                if self.file.language != marks.JAVA:
                    callables += self._invocations(each, evaluator.value_of(each))
            elif is_kotlin and members.is_visible(evaluator, self.file, each):
                for built in evaluator.instances((each.bound(()),)):
                    if type(built) is Instance and not built.of.definition.flags & marks.OBJECT:
                        makers = signatures.constructors(evaluator, built.of.bound(()))
                        callables += (one._replace(through=each) for one in makers)
                if each.definition.kind != "type":
                    callables += self._invocations(each, signatures.as_objects(evaluator, (each,)))
        return callables

    def _invocations(self, holder: Named | None, values: Values) -> list[Overload]:
        """What calling a value runs. The edge leads to the variable that holds a function."""
        evaluator = self.evaluator
        is_function = types.name_of(evaluator, values) == marks.FUNCTION_TYPE
        if is_function and (function := signatures.function_of(evaluator, values)):
            taken = [Parameter("", each) for each in function.parameters]
            if function.receiver is not None and len(self.arguments or ()) > len(taken):
                taken.insert(0, Parameter("", function.receiver))
            target = holder or types.foreign(evaluator, marks.FUNCTION_TYPE)
            return [Overload(target.bound(()), tuple(taken), result=function.result)]
        if self.file.language == marks.CSHARP:
            is_delegate = holder and all(
                each.of.definition.flags & marks.FOREIGN
                for each in types.instances(evaluator, values)
            )
            return (
                [Overload(holder, signatures.ANYTHING, result=())] if holder and is_delegate else []
            )
        owners = types.instances(evaluator, values)
        found = (each for one in owners for each in members.methods(evaluator, one.of, "invoke"))
        return [each._replace(through=holder) for each in found]


def extensions(
    evaluator: Evaluator, file: FileFacts, context: int, name: str
) -> Iterator[list[Named]]:
    """The extensions of a name that are in scope, the nearest first."""
    if file.language == marks.JAVA:
        return
    levels: list[list[Named]] = []
    for frame in contexts.frames(evaluator, file, context) if file.language == marks.KOTLIN else ():
        if frame.kind == marks.LOCAL:
            levels.append(frame.named(name))
        elif frame.kind != marks.VARIABLE:
            levels += (
                [members.seen_from(owner, each) for each in members.named(evaluator, owner, name)]
                for owner, only_static in members.holders(evaluator, frame.values)
                if not only_static
            )
    offered = name if file.language == marks.KOTLIN else marks.extension(name)
    for level in (*levels, *contexts.visible(evaluator, file, context, offered)):
        if found := [each for each in level if each.definition.flags & marks.EXTENSION]:
            yield found


def namesakes(
    evaluator: Evaluator, file: FileFacts, name: str, at_most: int | None = None
) -> list[Named]:
    family = marks.FAMILIES[file.language]
    return [each for one in family for each in evaluator.reader.named(one, name, at_most)]


def is_common(evaluator: Evaluator, name: str) -> bool:
    """Whether the standard library has a member of this name."""
    return name in evaluator.language.builtin_members
