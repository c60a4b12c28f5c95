"""Evaluates the expressions of files' facts, for every language."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS, FileFacts

from . import members
from .generics import bind, distinct, substitute
from .index import Reader
from .language import Language, Rules
from .members import Lineage
from .operations import OPERATIONS
from .values import EXTERNAL, Instance, Module, Named, Shape, Value, Values, Variable

T = TypeVar("T")

# How many steps of inference one answer may rest on. It keeps Python's stack far from its limit.
MAX_DEPTH = 48
# A shared answer starts again from depth 0, so it is only asked for from this near the top.
MAX_SHARING_DEPTH = 16
# A generic type can spread into ever new ones, which no memo stops; so few such steps may nest.
NESTED_STEP = 6

# Kinds whose name is the thing itself. The names of other kinds stand for their value.
_OPAQUE_KINDS = CLASS_KINDS | CALLABLE_KINDS | {"namespace", "module"}
_TYPE_KINDS = CLASS_KINDS | {"type"}
_TYPE_ONLY_KINDS = frozenset({"interface", "type"})


def as_types(values: Values) -> Values:
    """Where a type and a value share a name, the type."""
    if len(values) < 2:
        return values
    types = (v for v in values if type(v) is Named and v.definition.kind in _TYPE_KINDS)
    return tuple(types) or values


def as_values(values: Values) -> Values:
    """Where a type and a value share a name, the value."""
    if len(values) < 2:
        return values
    rest = (v for v in values if type(v) is not Named or v.definition.kind not in _TYPE_ONLY_KINDS)
    return tuple(rest) or values


class Evaluator:
    """Lives for the resolution of the file at `home`. A cycle finds its memo blank, and so ends."""

    def __init__(
        self, reader: Reader, language: Language, rules: Rules, prelude: FileFacts | None, home: str
    ) -> None:
        self.reader = reader
        self.language = language
        self.rules: Rules = rules
        self.prelude = prelude
        self._home = home
        self._depth = 0
        self._mentions: set[str] | None = None
        self._meanings: dict[tuple[str, int], Values] = {}
        self._members: dict[tuple[str, str, str, int], list[Named]] = {}
        self._nested: dict[tuple[Values, str], Values] = {}
        self._answers: dict[tuple[str, str, str], Any] = {}

    def meaning(self, file: FileFacts, index: int) -> Values:
        """What an expression names: a variable is itself here, and not yet its value."""
        slot = (file.path, index)
        known = self._meanings.get(slot)
        if known is not None:
            return known
        if self._depth > MAX_DEPTH:
            return ()
        self._meanings[slot] = ()
        self._depth += 1
        expression = file.expressions[index]
        operation = OPERATIONS.get(expression[0])
        found = (
            operation(self, file, expression) if operation else (Shape(file.path, index, (), file),)
        )
        self._depth -= 1
        self._meanings[slot] = found
        return found

    def has_met(self, file: FileFacts, index: int) -> bool:
        """Whether an expression has been evaluated, or is being so."""
        return (file.path, index) in self._meanings

    def values(self, file: FileFacts, index: int) -> Values:
        meanings = self.meaning(file, index)
        if len(meanings) > 1:
            return self.expand(as_values(meanings))
        if (
            meanings
            and type(only := meanings[0]) is Named
            and only.definition.kind not in _OPAQUE_KINDS
        ):
            return self.value_of(only)
        return meanings

    def expand(self, meanings: Values) -> Values:
        """Replace each variable, attribute and alias by its value."""
        expanded: list[Value] = []
        for each in meanings:
            if type(each) is Named and each.definition.kind not in _OPAQUE_KINDS:
                expanded += self.value_of(each)
            else:
                expanded.append(each)
        return distinct(expanded)

    def value_of(self, named: Named) -> Values:
        def work(evaluator: Evaluator) -> Values:
            stored = evaluator.values(named.file, evaluator.reader.details(named).value)
            return evaluator.rules.as_read(evaluator, named, stored)

        return substitute(self.answer(("value", named.path, named.key), (), work), named.bindings)

    def exported(self, path: str, name: str) -> Values:
        """What a file offers under a name, itself or through its wildcards."""

        def work(evaluator: Evaluator) -> Values:
            file = evaluator.reader.file(path)
            if file is None:
                return ()
            index = evaluator.reader.export(file, name)
            return (
                evaluator.from_wildcards(file, name)
                if index is None
                else evaluator.meaning(file, index)
            )

        return self.answer((f"{self.language.name} export", path, name), (), work)

    def lineage(self, of: Named) -> Lineage:
        slot = ("lineage", of.path, of.key)
        known: Lineage | None = self._answers.get(slot)
        return known or self.answer(
            slot, Lineage((of.bound(()),), ()), lambda ev: members.linearise(ev, of)
        )

    def answer(
        self, slot: tuple[str, str, str], blank: T, work: Callable[[Evaluator], T], steps: int = 1
    ) -> T:
        """Answer a question about a file once. One about another file is shared between files.

        A question that fans out counts as several steps, so that few of its kind can nest.
        """
        known: T | None = self._answers.get(slot)
        if known is not None:
            return known
        if self._home and slot[1] != self._home and self._depth <= MAX_SHARING_DEPTH:
            known = self.reader.shared(
                slot, lambda reader: self._afresh(reader).answer(slot, blank, work, steps)
            )
        elif self._depth > MAX_DEPTH:
            return blank
        else:
            self._answers[slot] = blank
            self._depth += steps
            known = work(self)
            self._depth -= steps
        self._answers[slot] = known
        return known

    def _afresh(self, reader: Reader) -> Evaluator:
        return Evaluator(reader, self.language, self.rules, self.prelude, "")

    def from_wildcards(self, file: FileFacts, name: str) -> Values:
        """The first of a file's wildcards that has the name. An external one only may have it."""
        fallback: Values = ()
        for wildcard in self.reader.wildcards(file):
            for module in self.values(file, wildcard):
                if type(module) is Module and not self.rules.passes_on(self, module, name):
                    continue
                found = self.member((module,), name)
                if found and found != EXTERNAL:
                    return found
                fallback = fallback or found
        return fallback

    def mentions(self, file: FileFacts) -> set[str]:
        """Every name that the file being resolved uses."""
        if self._mentions is None:
            self._mentions = {expression[1] for expression in file.expressions}
        return self._mentions

    def builtin(self, name: str) -> Values:
        """A name of the prelude; any other that no file binds is external."""
        index = self.prelude.exports.get(name) if self.prelude else None
        return self.meaning(self.prelude, index) if self.prelude and index is not None else EXTERNAL

    def member(self, owners: Values, name: str) -> Values:
        if len(owners) == 1:
            return members.member(self, owners[0], name, owners[0])
        return distinct(
            [each for owner in owners for each in members.member(self, owner, name, owner)]
        )

    def nested_member(self, owners: Values, name: str) -> Values:
        """A member of values that may lead back to the one in hand."""
        if not owners or self._depth > MAX_DEPTH:
            return ()
        found = self._nested.get((owners, name))
        if found is None:
            self._nested[owners, name] = ()
            self._depth += NESTED_STEP
            found = self._nested[owners, name] = self.member(owners, name)
            self._depth -= NESTED_STEP
        return found

    def inherited(self, of: Named, name: str, skip: int = 0) -> list[Named]:
        """The nearest definitions of a name in a class's lineage, leaving out the first `skip`."""
        slot = (of.path, of.key, name, skip)
        found = self._members.get(slot)
        if found is None:
            found = self._members[slot] = members.nearest(
                self, self.lineage(of).classes[skip:], name
            )
        return found

    def type_parameters(self, of: Named) -> list[Variable]:
        indexes = self.reader.details(of).type_parameters
        if not indexes:
            return []
        values = (value for index in indexes for value in self.values(of.file, index))
        return list({value.name: value for value in values if type(value) is Variable}.values())

    def instances(self, types: Values, arguments: list[Values] | None = None) -> Values:
        """The values that have these types."""
        found: list[Value] = []
        for each in as_types(types):
            if type(each) is Variable:
                found.append(Variable(each.name, each.bound))
            elif type(each) is not Named:
                found.append(each)
            elif each.definition.kind in _TYPE_KINDS:
                generic = self._applied(each, arguments or [])
                is_alias = each.definition.kind == "type"
                found += self.value_of(generic) if is_alias else (Instance(generic),)
            elif each.definition.kind not in _OPAQUE_KINDS:
                found += self.instances(self.value_of(each), arguments)
        return distinct(found)

    def _applied(self, generic: Named, arguments: list[Values]) -> Named:
        """A type with its arguments. Those that are left out are the variables' bounds."""
        variables = self.type_parameters(generic)
        given = [*arguments, *(each.bound for each in variables[len(arguments) :])]
        return generic.bound(bind(zip((each.name for each in variables), given, strict=False)))
