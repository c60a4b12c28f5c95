"""What a name means where it is written: in the classes, receivers and package around it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.values import Instance, Named, Values

from . import marks, members, names, types

_LONGEST_PACKAGE = 16


class Frame(NamedTuple):
    """One link of a context, evaluated."""

    kind: str
    label: str
    values: Values

    def named(self, name: str) -> list[Named]:
        """A LOCAL link's definition, if it has this name."""
        return [
            each for each in self.values if type(each) is Named and each.definition.name == name
        ]


def links(file: FileFacts, index: int) -> Iterator[tuple[str, str, int]]:
    """Each link's kind, text and operand, without the last."""
    while len(expression := file.expressions[index]) > 2:
        yield *marks.read(expression), expression[2]
        index = expression[3]


def namespace(file: FileFacts, index: int) -> str:
    while len(expression := file.expressions[index]) > 2:
        index = expression[3]
    return marks.read(expression)[1]


def visible(evaluator: Evaluator, file: FileFacts, context: int, name: str) -> names.Levels:
    return names.visible(evaluator, file, namespace(file, context), name)


def definition(evaluator: Evaluator, file: FileFacts, index: int) -> Named:
    """The class or local function that a link or an expression points at."""
    named = evaluator.reader.definition(file, file.expressions[index][1])
    assert named is not None
    return names.parts(evaluator, named)[0]


def frames(evaluator: Evaluator, file: FileFacts, context: int) -> Iterator[Frame]:
    """From a nested class that is not inner, only the static side of those around it is seen."""
    has_instance = True
    for kind, text, operand in links(file, context):
        if kind == marks.LOCAL:
            yield Frame(kind, text, (definition(evaluator, file, operand),))
        elif kind != marks.IN_CLASS:
            if values := evaluator.values(file, operand):
                yield Frame(kind, text, values)
        else:
            named = definition(evaluator, file, operand)
            label, flags = named.definition.name, named.definition.flags
            if text != marks.STATIC_SIDE and has_instance:
                yield Frame(kind, label, (types.own(evaluator, named),))
            elif text != marks.STATIC_SIDE or not flags & marks.OBJECT:
                yield Frame(marks.STATIC_SIDE, label, (named,))
            if file.language == marks.KOTLIN:
                for ancestor in evaluator.lineage(named).classes:
                    for each in names.companion(evaluator, ancestor):
                        yield Frame(marks.WITH, each.definition.name, (Instance(each),))
                has_instance = has_instance and not flags & facts.STATIC


def type_named(
    evaluator: Evaluator, file: FileFacts, context: int, name: str, count: int | None
) -> Named:
    """A type that the project does not declare is the prelude's, or else foreign."""
    for kind, _, operand in links(file, context) if "." not in name else ():
        if kind not in (marks.IN_CLASS, marks.LOCAL):
            continue
        named = definition(evaluator, file, operand)
        if kind == marks.LOCAL:
            if named.definition.name == name and named.definition.kind in types.TYPE_KINDS:
                return named
            continue
        for owner in (named, *names.companion(evaluator, named)):
            if found := members.nested_type(evaluator, file, owner, name, count):
                return found
    for level in visible(evaluator, file, context, name):
        level = [
            each
            for each in level
            if members.is_visible(evaluator, file, each) or file.language == marks.CSHARP
        ]
        if found := names.the_type(evaluator, file, level, count):
            return found
    return types.foreign(evaluator, name.rpartition(".")[2])


def spelling(file: FileFacts, index: int) -> str:
    """`a.b.C`, if an expression is only names and dots, and so may begin with a package."""
    words: list[str] = []
    while len(words) < _LONGEST_PACKAGE:
        expression = file.expressions[index]
        operation, text = marks.read(expression)
        if operation not in (marks.NAME, marks.MEMBER, marks.TYPE):
            break
        words.append(text.partition("/")[0])
        if len(expression) == 3:
            return ".".join(reversed(words))
        index = expression[3]
    return ""
