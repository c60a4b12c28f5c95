"""How Ruby's SPECIAL expressions are evaluated, what `require` loads, and what is guessed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from posixpath import commonpath, dirname, join, normpath

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.guesses import MAX_CANDIDATES, MAX_NAMESAKES
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Module, Named, Values, Variable

from . import ancestry, inference, marks, messages

_MOST_ALTERNATIVES = 24


@dataclass(frozen=True)
class RubyRules(Rules):
    def find_module(self, evaluator: Evaluator, file: FileFacts, specifier: str) -> Values:
        name = specifier.removesuffix(".rb")
        if name.startswith("./"):
            paths = [normpath(join(dirname(file.path), f"{name}.rb"))]
        else:
            paths = evaluator.reader.providers(marks.feature(name))
        paths = [path for path in paths if evaluator.reader.file(path)]
        if not paths:
            return EXTERNAL
        return (Module(max(paths, key=lambda path: len(commonpath([path, file.path])))),)

    def special(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
        kind, *words = expression[1].split("\t")
        return _SPECIALS[kind](evaluator, file, expression, *words)

    def derivation(self, evaluator: Evaluator, file: FileFacts, index: int, target: Named) -> str:
        if file.expressions[index][1] == marks.BUILT:
            return "type"
        return super().derivation(evaluator, file, index, target)

    def is_outside(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
        """A method that overrides nothing of the project's is no mention of its own name. Whether
        a `new` is explained is said by the site of the class that it builds."""
        if expression[:2] == (facts.MEMBER, "new"):
            return True
        receiver = file.expressions[expression[2]] if expression[0] == facts.MEMBER else expression
        if receiver[0] == facts.CLASS_OF:
            receiver = file.expressions[receiver[2]]
        return bool(receiver[0] == facts.SUPER)

    def may_mean_more(self, file: FileFacts, expression: Expression) -> bool:
        """A parameter or an instance variable has the types that were seen, and perhaps others."""
        is_sent = expression[0] == facts.MEMBER or expression[:2] == (facts.SPECIAL, marks.BUILT)
        waiting = [expression[2]] if is_sent else []
        for index in islice(waiting, _MOST_ALTERNATIVES):
            operator, text, *operands = file.expressions[index]
            if operator in (facts.UNION, facts.FIRST):
                waiting += operands
            elif operator == facts.SPECIAL and text.startswith((marks.FIELD, marks.PASSED)):
                return True
        return False

    def guesses(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> list[Named]:
        """Any method, attribute or alias of a rare name; a test's own only in that test's file."""
        name = expression[1]
        is_word = name[:1].isalpha() or name[:1] == "_"
        if (
            expression[0] != facts.MEMBER
            or not is_word
            or name in evaluator.language.builtin_members
        ):
            return []
        found = [
            each
            for spelling in dict.fromkeys((name, name.removesuffix("=")))
            for each in evaluator.reader.named(file.language, spelling, MAX_NAMESAKES)
            if each.definition.kind in (facts.MEMBER_KINDS if spelling == name else {"property"})
            and (each.file is file or not facts.is_test_path(each.path))
        ]
        return found if len(found) <= MAX_CANDIDATES else []


def _nested(evaluator: Evaluator, file: FileFacts, expression: Expression, name: str) -> Values:
    owners = evaluator.values(file, expression[2])
    for owner in owners:
        full_name = messages.holder_of(evaluator, owner)[:-1]
        if full_name and (found := ancestry.inherited_constant(evaluator, file, full_name, name)):
            return found
    return EXTERNAL if owners else ()


def _built(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    """The classes that a `new` without a constant before it builds."""
    values = evaluator.values(file, expression[2])
    return tuple(v for v in values if type(v) is Named or (type(v) is Variable and v.is_class))


def _item(
    evaluator: Evaluator, file: FileFacts, expression: Expression, position: str = ""
) -> Values:
    containers = evaluator.values(file, expression[2])
    return inference.items_of(evaluator, containers, int(position) if position else None)


_SPECIALS: dict[str, Callable[..., Values]] = {
    marks.CONSTANT: lambda ev, file, e, name, *nesting: ancestry.constant(ev, file, name, nesting),
    marks.NESTED: _nested,
    marks.EXAMPLES: lambda ev, file, e: (Module(marks.EXAMPLES),),
    marks.BUILT: _built,
    marks.INSTANCE_OF: lambda ev, file, e: inference.instances(ev, ev.values(file, e[2])),
    marks.RESULT: inference.result,
    marks.YIELDED: inference.yielded,
    marks.PASSED: lambda ev, file, e, slot, key: inference.passed(ev, file, slot, key),
    marks.FIELD: inference.field,
    marks.CONTAINER: lambda ev, file, e, kind: inference.container(ev, kind, ev.values(file, e[2])),
    marks.ITEM: _item,
}
