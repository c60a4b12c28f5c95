"""The rules that the resolver asks of Java, Kotlin and C#."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import CLASS_KINDS, Definition, Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.guesses import MAX_CANDIDATES, MAX_NAMESAKES
from firsthand_indexer.analysis.resolver.index import Reader
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Instance, Named, Shape, Values
from firsthand_indexer.model.symbols import CONFIDENCE, OVERRIDES, USES_FIXTURE, Edge, symbol_id

from . import callees, candidates, marks, members, overloads, overrides, signatures, types
from .names import Projects
from .operations import OPERATIONS
from .step import Step


@dataclass(frozen=True)
class NominalRules(Projects):
    def module_name(self, reader: Reader, file: FileFacts) -> str:
        package = marks.lines(file, reader.export(file, marks.PACKAGE))
        return package[0] if package else super().module_name(reader, file)

    def special(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
        operation, text = marks.read(expression)
        return OPERATIONS[operation](Step(evaluator, file, expression, text))

    def as_read(self, evaluator: Evaluator, named: Named, stored: Values) -> Values:
        """An extension property and an indexer are stored as functions."""
        if stored and type(stored[0]) is Shape:
            return signatures.declared_result(evaluator, named)
        return signatures.as_objects(evaluator, stored)

    def derivation(self, evaluator: Evaluator, file: FileFacts, index: int, target: Named) -> str:
        expression, definition = file.expressions[index], target.definition
        operation = marks.read(expression)[0]
        by_place = super().derivation(evaluator, file, index, target)
        if operation in marks.CALLS:
            choice = callees.choose(evaluator, file, expression)
            is_built = all(
                target in (m.overload.builds, m.overload.through) for m in choice.matches
            )
            if not choice.is_sure and not is_built:
                return "alternative"
        elif operation != marks.IMPORT and len(evaluator.meaning(file, index)) > 1:
            return "alternative"
        is_member = definition.kind in facts.MEMBER_KINDS
        if not is_member or definition.flags & marks.CONSTRUCTOR or operation == marks.IMPORT:
            return by_place
        if operation in (
            marks.MEMBER,
            marks.ASSIGNED,
            marks.METHOD,
            marks.IMPLIED,
            marks.REFERENCE,
        ):
            if marks.read(file.expressions[expression[3]])[0] not in (marks.THIS, marks.SUPER):
                is_class = all(
                    type(each) is Named for each in evaluator.values(file, expression[3])
                )
                return by_place if is_class and not definition.flags & marks.EXTENSION else "type"
            if marks.read(file.expressions[expression[3]])[0] == marks.SUPER:
                return "inheritance"
        return by_place if definition.flags & facts.STATIC else "self"

    def overridden(
        self, evaluator: Evaluator, file: FileFacts, member: Definition, base: Named
    ) -> list[Named]:
        return overrides.overridden(evaluator, Named(file.path, member.key, (), file, member), base)

    def guesses(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> list[Named]:
        operation, _ = marks.read(expression)
        if operation not in (marks.METHOD, marks.REFERENCE):
            return []
        found = _named_like(evaluator, file, expression, ("method",))
        if operation == marks.METHOD and found:
            arguments, _ = callees.arguments_of(evaluator, file, expression[4:])
            tried = (
                overloads.match(
                    evaluator, file.language, signatures.overload(evaluator, each), arguments
                )
                for each in found
            )
            found = [each.overload.target for each in tried if each and all(each.fits)]
        classes = {(each.path, each.definition.parent) for each in found}
        return found if len(classes) <= MAX_CANDIDATES else []

    def guessed_references(
        self, evaluator: Evaluator, file: FileFacts, expression: Expression
    ) -> list[Named]:
        if marks.read(expression)[0] not in (marks.MEMBER, marks.ASSIGNED):
            return []
        found = _named_like(evaluator, file, expression, ("property", "attribute"))
        return found if len(found) == 1 else []

    def is_outside(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
        """A member of a library's type may yet be an extension, or one of a narrower type."""
        operation, _ = marks.read(expression)
        if operation == marks.ONLY:
            # If the project has the type, the name's other site has the edge.
            meanings = evaluator.meaning(file, expression[2])
            return any(type(m) is Named and m.file is not evaluator.prelude for m in meanings)
        if operation == marks.KEYWORD:  # A parameter, but `copy` takes the names of properties.
            return marks.read(file.expressions[expression[2]])[1] != "copy"
        if operation == marks.FUNCTION:
            return callees.choose(evaluator, file, expression).is_sure
        if operation not in (marks.METHOD, marks.MEMBER, marks.ASSIGNED):
            return False
        owner = evaluator.values(file, expression[3])
        if file.language != marks.JAVA:
            choice = (
                callees.choose(evaluator, file, expression) if operation == marks.METHOD else None
            )
            return bool(choice and choice.is_sure and choice.is_outside)
        is_stated = bool(owner) and type(owner[0]) is Instance
        return is_stated and types.name_of(evaluator, owner) not in ("", types.TOP)

    def more_edges(self, evaluator: Evaluator, file: FileFacts) -> Iterator[Edge]:
        """From each test to what its class and that class's ancestors run before it, and from
        Kotlin's `actual` to its `expect`."""
        yield from self._to_expected(evaluator, file)
        fixtures: dict[str, list[Named]] = {}
        for test in file.definitions:
            if not test.flags & facts.TEST:
                continue
            if test.parent not in fixtures:
                fixtures[test.parent] = _fixtures(evaluator, file, test.parent)
            source, place = symbol_id(file.path, test.key), (test.line, test.column)
            for each in fixtures[test.parent]:
                yield Edge(source, each.id, USES_FIXTURE, *place, "fixture", CONFIDENCE["fixture"])

    def _to_expected(self, evaluator: Evaluator, file: FileFacts) -> Iterator[Edge]:
        reader = evaluator.reader
        for own in (each for each in file.definitions if each.flags & marks.PLATFORM):
            actual, place = Named(file.path, own.key, (), file, own), (own.line, own.column)
            for each in reader.named(file.language, own.name):
                is_its_twin = (
                    not each.definition.flags & marks.PLATFORM
                    and each.file is not file
                    and each.definition.parent == own.parent
                    and self.module_name(reader, each.file) == self.module_name(reader, file)
                )
                if is_its_twin and overrides.has_same_parameters(evaluator, actual, each):
                    confidence = CONFIDENCE["import"]
                    yield Edge(actual.id, each.id, OVERRIDES, *place, "import", confidence)


def _fixtures(evaluator: Evaluator, file: FileFacts, key: str) -> list[Named]:
    """Set-up methods, and constructors, since a runner builds the class for its tests."""
    owner = evaluator.reader.definition(file, key)
    if owner is None or owner.definition.kind not in CLASS_KINDS:
        return []
    return [
        each
        for ancestor in evaluator.lineage(owner).classes
        if ancestor.file is not evaluator.prelude
        for each in evaluator.reader.all_children(ancestor)
        if each.definition.flags & (facts.FIXTURE | marks.CONSTRUCTOR)
    ]


def _named_like(
    evaluator: Evaluator, file: FileFacts, expression: Expression, kinds: tuple[str, ...]
) -> list[Named]:
    """The members that an unknown receiver's may be. What a library returned needs its class
    named in the file."""
    name = marks.read(expression)[1]
    if candidates.is_common(evaluator, name) or not expression[3]:
        return []
    found = [
        each
        for each in candidates.namesakes(evaluator, file, name, MAX_NAMESAKES)
        if each.definition.kind in kinds
        and not each.definition.flags & (marks.EXTENSION | marks.CONSTRUCTOR | facts.STATIC)
        and members.is_visible(evaluator, file, each)
        and (facts.is_test_path(file.path) or not facts.is_test_path(each.path))
    ]
    if found and evaluator.values(file, expression[3]) == EXTERNAL:
        mentioned = evaluator.mentions(file)
        spelt = (f"{marks.TYPE} {{}}", f"{marks.TYPE} {{}}/0", f"{marks.NAME} {{}}")
        return [
            m for m in found if any(each.format(m.definition.parent) in mentioned for each in spelt)
        ]
    return found
