"""The `impl` blocks of a type or of a trait, in whichever files they stand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.offers import exported, offered
from firsthand_indexer.analysis.resolver.values import (
    Instance,
    Named,
    Shape,
    Value,
    Values,
    Variable,
)

from . import marks


class Impl(NamedTuple):
    file: FileFacts
    subject: Values  # The type that it is for, with the block's own type variables in it.
    trait: Values | None  # None in an inherent block.
    members: dict[str, list[int]]


def is_same(one: Named, other: Named) -> bool:
    return one.key == other.key and one.path == other.path


def for_type(evaluator: Evaluator, of: Named) -> list[Impl]:
    """Inherent blocks come first."""

    def work(evaluator: Evaluator) -> list[Impl]:
        name = of.definition.name
        aliases = offered(evaluator.reader, marks.aliases_of(name))
        names = dict.fromkeys([name, *(file.expressions[index][1] for file, index in aliases)])
        blocks = (each for name in names for each in _read(evaluator, marks.impls_for(name)))
        own = [
            block
            for block in blocks
            if any(type(each) is Instance and is_same(each.of, of) for each in block.subject)
        ]
        return sorted(own, key=lambda block: block.trait is not None)

    return evaluator.answer((f"rust impls {of.path}", "", of.key), [], work)


def of_trait(evaluator: Evaluator, trait: Named) -> list[Impl]:
    def work(evaluator: Evaluator) -> list[Impl]:
        blocks = _read(evaluator, marks.impls_of(trait.definition.name))
        return [block for block in blocks if names(block.trait or (), trait)]

    return evaluator.answer((f"rust implementers {trait.path}", "", trait.key), [], work)


def names(values: Iterable[Value], of: Named) -> bool:
    return any(type(each) is Instance and is_same(each.of, of) for each in values)


def _read(evaluator: Evaluator, tag: str) -> Iterator[Impl]:
    blocks = list(offered(evaluator.reader, tag))
    if (prelude := evaluator.prelude) is not None:
        blocks += [(prelude, index) for index in exported(evaluator.reader, prelude, tag)]
    for file, index in blocks:
        subject, trait, *listed = file.expressions[index][2:]
        members: dict[str, list[int]] = {}
        for _, name, reference in map(file.expressions.__getitem__, listed):
            members.setdefault(name, []).append(reference)
        traits = evaluator.values(file, trait) if trait else None
        yield Impl(file, evaluator.values(file, subject), traits, members)


def fits(evaluator: Evaluator, pattern: Values, given: Values, settled: dict[str, Values]) -> bool:
    """Whether a value may have a type. Notes what falls on each of the type's variables."""
    if not pattern or not given:
        return True
    wanted, value = pattern[0], given[0]
    if type(wanted) is Variable:
        settled.setdefault(wanted.name, given)
        return True
    if type(wanted) is Instance and type(value) is Instance:
        if not names(pattern, value.of):
            return False
        arguments = dict(value.of.bindings)
        return all(
            fits(evaluator, inner, arguments.get(name, ()), settled)
            for name, inner in wanted.of.bindings
        )
    # Only what is known to be the project's own cannot be what a library's type stands for.
    known = wanted if type(wanted) is Instance else value
    is_own = type(known) is Instance and known.of.file is not evaluator.prelude
    return type(value) is Variable or not (
        is_own or (Shape in (type(wanted), type(value)) and type(wanted) is not type(value))
    )
