"""What a member of an unknown receiver may be, going by its name alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts

from .values import EXTERNAL, Module, Named, Values

if TYPE_CHECKING:
    from .evaluator import Evaluator

# With more definitions than this, a name says too little about which is meant.
MAX_CANDIDATES = 3
# Names this common are not even listed, which keeps the look-up's cost flat in a large project.
MAX_NAMESAKES = 24

_METHOD_KINDS = frozenset({"method"})
# Receivers whose member, if it is not the project's, is plainly a library's.
_PLAIN_RECEIVERS = frozenset(
    {facts.MODULE, facts.FREE, facts.OUTSIDE, facts.BUILTIN, facts.SELF, facts.SUPER}
)


def methods_named_like(
    evaluator: Evaluator, file: FileFacts, expression: Expression
) -> list[Named]:
    """The few methods of a called name: all of them, or those of classes that the file names."""
    candidates = _candidates(evaluator, file, expression, _METHOD_KINDS)
    if len(candidates) > MAX_CANDIDATES:
        candidates = _of_mentioned_classes(evaluator, file, candidates)
    return candidates if len(candidates) <= MAX_CANDIDATES else []


def member_named_like(evaluator: Evaluator, file: FileFacts, expression: Expression) -> list[Named]:
    """The only member of a name. A private one is seldom read far from its class."""
    candidates = _candidates(evaluator, file, expression, facts.MEMBER_KINDS)
    if len(candidates) != 1:
        return []
    is_private = expression[1].startswith("_")
    return _of_mentioned_classes(evaluator, file, candidates) if is_private else candidates


def returned_from_outside(
    evaluator: Evaluator, file: FileFacts, expression: Expression
) -> list[Named]:
    """A library may hand back the project's own objects, as in `load(Order).cancel()`."""
    if expression[0] != facts.MEMBER or not _comes_from_a_call(file, expression[2]):
        return []
    candidates = _candidates(evaluator, file, expression, _METHOD_KINDS)
    return _of_mentioned_classes(evaluator, file, candidates) if len(candidates) == 1 else []


def may_be_anyones(evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
    """Whether a member that was not resolved may still be one of the project's."""
    if expression[0] != facts.MEMBER or expression[1] in evaluator.language.builtin_members:
        return False
    receiver = file.expressions[expression[2]]
    is_imported = receiver[0] == facts.MEMBER and file.expressions[receiver[2]][0] == facts.MODULE
    return not (is_imported or receiver[0] in _PLAIN_RECEIVERS)


def is_outside(evaluator: Evaluator, file: FileFacts, index: int) -> bool:
    """Whether a name that made no edge is known to mean something outside the project."""
    meanings, expression = evaluator.meaning(file, index), file.expressions[index]
    if meanings != EXTERNAL:
        return _are_built_in(evaluator, meanings)
    if expression[0] == facts.UNION and len(expression) == 3:  # A name that is bound further down.
        return is_outside(evaluator, file, expression[2])
    if expression[0] == facts.MEMBER:
        receiver = file.expressions[expression[2]]
        if receiver[0] == facts.BUILTIN:
            return True
        # A stated type without arguments. One with arguments may hand on their members.
        if receiver[0] == facts.INSTANCE and len(receiver) == 3:
            return is_outside(evaluator, file, receiver[2])
    return evaluator.rules.is_outside(evaluator, file, expression)


def _are_built_in(evaluator: Evaluator, meanings: Values) -> bool:
    """What has no line only stands in for a name that was not found."""
    return bool(meanings) and all(
        type(each) is Named and each.file is evaluator.prelude and each.definition.line
        for each in meanings
    )


def _comes_from_a_call(file: FileFacts, index: int) -> bool:
    expression = file.expressions[index]
    return expression[0] in (facts.CALL, facts.ITEM, facts.AWAIT) or (
        expression[0] == facts.MEMBER and file.expressions[expression[2]][0] == facts.SELF
    )


def _candidates(
    evaluator: Evaluator, file: FileFacts, expression: Expression, kinds: frozenset[str]
) -> list[Named]:
    name = expression[1]
    if (
        expression[0] != facts.MEMBER
        or name in evaluator.language.builtin_members
        or name[:2] == "__"
    ):
        return []
    namesakes = evaluator.reader.named(file.language, name, MAX_NAMESAKES)
    if not namesakes or any(type(each) is Module for each in evaluator.values(file, expression[2])):
        return []
    return [
        each
        for each in namesakes
        if each.definition.kind in kinds
        and (each.file is file or not facts.is_test_path(each.path))
    ]


def _of_mentioned_classes(
    evaluator: Evaluator, file: FileFacts, members: list[Named]
) -> list[Named]:
    return [each for each in members if each.definition.parent in evaluator.mentions(file)]
