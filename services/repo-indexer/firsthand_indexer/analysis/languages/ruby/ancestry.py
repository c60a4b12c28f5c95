"""Ruby's constants and the ancestors of its classes, across all the files that open them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.guesses import MAX_CANDIDATES, MAX_NAMESAKES
from firsthand_indexer.analysis.resolver.offers import exported, nearest, offered
from firsthand_indexer.analysis.resolver.values import (
    EXTERNAL,
    Module,
    Named,
    Value,
    Values,
    Variable,
)

from . import marks

LIBRARY = ""  # In a list of ancestors, one that is not the project's.
_CLASS_KINDS = frozenset({"class", "namespace", "module"})
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_ROOTS = (marks.OBJECT + marks.INSTANCE, "Kernel#")
_CLASS_ROOTS = ("Class#", "Module#")
# What a test class has above it, and a project's test helper may add to.
_TEST_BASES = (
    "RSpec::Matchers",
    "Minitest::Spec",
    "ActiveSupport::TestCase",
    "Minitest::Test",
    "Minitest::Assertions",
    "Test::Unit::TestCase",
    "Test::Unit::Assertions",
)


def offers(evaluator: Evaluator, tag: str) -> Iterable[tuple[FileFacts, int]]:
    """What all files say of a class. One without a name has its file's path in the tag."""
    if marks.ANONYMOUS not in tag:
        return offered(evaluator.reader, tag)
    path = tag.removeprefix("ruby ").removeprefix("bases ").partition(marks.ANONYMOUS)[0]
    file = evaluator.reader.file(path)
    return [(file, index) for index in exported(evaluator.reader, file, tag)] if file else ()


def name_of(evaluator: Evaluator, value: Value) -> str:
    """The full name of a class or module, and nothing for other values."""
    if type(value) is Module:
        return value.path
    if type(value) is Named and value.definition.kind in _CLASS_KINDS:
        return str(value.file.expressions[evaluator.reader.details(value).value][1])
    return ""


def defined(evaluator: Evaluator, full_name: str) -> Values:
    """A constant by its full name. A class is each opening that adds to it, if they are few."""

    def work(evaluator: Evaluator) -> Values:
        openings = list(offers(evaluator, marks.constant(full_name)))
        own = [pair for pair in openings if pair[0].expressions[pair[1]][0] == facts.DEFINITION]
        found = [each for pair in own or openings for each in evaluator.meaning(*pair)]
        if not found:
            return (Module(full_name),) if openings else ()
        return tuple(found) if own and len(found) <= MAX_NAMESAKES else (_lead(found, full_name),)

    return evaluator.answer(("ruby constant", "", full_name), (), work)


def _lead(openings: list[Value], full_name: str) -> Value:
    """The opening in the file or folder named after the class, or else the one nearest the root."""
    stem = _WORD_START.sub("_", marks.last_name(full_name)).lower()

    def remoteness(opening: Value) -> tuple[bool, bool, int]:
        path = f"/{opening.path}" if type(opening) is Named else ""
        return not path.endswith(f"/{stem}.rb"), f"/{stem}/" not in path, path.count("/")

    return min(openings, key=remoteness)


def seen_from(file: FileFacts, found: Values, full_name: str = "") -> Values:
    """Of the definitions of one name, those that a file is likely to run with."""
    named = [each for each in found if type(each) is Named]
    if len(named) < 2:
        return found
    shipped = [each for each in named if not facts.is_test_path(each.path)]
    own = [each for each in named if each.file is file]
    if own and not (full_name and shipped):
        return tuple(own)
    named = shipped or named
    # Two applications in one repository each have their own `User`.
    if len({_project_of(each.path) for each in named}) > 1 or not shipped:
        named = nearest(file, named)
    if full_name and (len(named) > MAX_CANDIDATES or named[0].definition.kind == "namespace"):
        return (_lead(list(named), full_name),)
    return tuple(named)


def _project_of(path: str) -> str:
    return re.split(r"(?:^|/)(?:app|lib|config)/", path, maxsplit=1)[0]


def constant(evaluator: Evaluator, file: FileFacts, name: str, nesting: tuple[str, ...]) -> Values:
    """In the classes around it, then in the innermost one's ancestors, then at the top level."""
    for around in nesting:
        if found := _constant_in(evaluator, file, around, name):
            return found
    found = inherited_constant(evaluator, file, nesting[0], name) if nesting else ()
    found = found or inherited_constant(evaluator, file, marks.OBJECT, name)
    return found or evaluator.builtin(marks.constant(name))


def inherited_constant(evaluator: Evaluator, file: FileFacts, owner: str, name: str) -> Values:
    if found := _constant_in(evaluator, file, owner, name):
        return found
    for holder in ancestors(evaluator, owner + marks.INSTANCE):
        if holder and (found := _constant_in(evaluator, file, holder[:-1], name)):
            return found
    return ()


def _constant_in(evaluator: Evaluator, file: FileFacts, owner: str, name: str) -> Values:
    full_name = name if owner == marks.OBJECT else f"{owner}::{name}"
    if marks.ANONYMOUS in owner or not evaluator.reader.providers(marks.constant(full_name)):
        return ()
    return seen_from(file, defined(evaluator, full_name), full_name)


def ancestors(evaluator: Evaluator, holder: str) -> tuple[str, ...]:
    """The holders whose methods this one answers to, in the order of look-up, without Object."""

    def work(evaluator: Evaluator) -> tuple[str, ...]:
        name, side = holder[:-1], holder[-1]
        bases = _bases(evaluator, name)

        def chain(how: str, side: str) -> list[str]:
            named = (each for kind, each in reversed(bases) if kind == how)
            return [
                above
                for each in named
                for above in (ancestors(evaluator, each + side) if each else (LIBRARY,))
            ]

        if side == marks.INSTANCE:
            found = [*chain(marks.PREPEND, side), holder, *chain(marks.INCLUDE, side)]
        else:
            found = [holder, *chain(marks.EXTEND, marks.INSTANCE), *_lent(evaluator, name)]
        above = chain(marks.SUPERCLASS, side)
        # A module that the superclass has is not included again.
        return tuple(dict.fromkeys([*(each for each in found if each not in above), *above]))

    return evaluator.answer(("ruby ancestors", "", holder), (holder,), work)


def roots(evaluator: Evaluator, file: FileFacts, holder: str) -> list[str]:
    """The holders after those, by which a project adds to every test, class or object."""
    names: tuple[str, ...]
    names = (*_CLASS_ROOTS, *_ROOTS) if holder.endswith(marks.SINGLETON) else _ROOTS
    above = {each[:-1] for each in ancestors(evaluator, holder)}
    if facts.is_test_path(file.path) and not above.isdisjoint(
        (LIBRARY, marks.EXAMPLES, *_TEST_BASES)
    ):
        names = (*(each + holder[-1] for each in _TEST_BASES), *names)
    return [each for name in names for each in ancestors(evaluator, name)]


def _lent(evaluator: Evaluator, name: str) -> Iterator[str]:
    """The class methods that come with a class's modules."""
    for holder in ancestors(evaluator, name + marks.INSTANCE):
        if holder and marks.ANONYMOUS not in holder:
            lent = [
                each for how, each in _bases(evaluator, holder[:-1]) if how == marks.LENDS and each
            ]
            for each in (*lent, holder[:-1] + marks.CLASS_METHODS):
                yield from ancestors(evaluator, each + marks.INSTANCE)


def _bases(evaluator: Evaluator, name: str) -> list[tuple[str, str]]:
    found = []
    for file, index in offers(evaluator, marks.bases(name)):
        for _, how, base in (file.expressions[each] for each in file.expressions[index][2:]):
            values = _without_ancestors(evaluator, file, base) or evaluator.values(file, base)
            first = (values or EXTERNAL)[0]
            if type(first) is Variable:  # `extend self`
                found.append((how, name))
            else:
                found.append((how, name_of(evaluator, first)))
    return found


def _without_ancestors(evaluator: Evaluator, file: FileFacts, index: int) -> Values:
    """A base's constant by nesting alone, since the ancestors are what is being worked out."""
    operator, text, *operands = file.expressions[index]
    kind, name, *owners = f"{text}\t".split("\t") if operator == facts.SPECIAL else ("", "")
    if kind == marks.NESTED:
        owners = [name_of(evaluator, v) for v in _without_ancestors(evaluator, file, operands[0])]
    elif kind == marks.CONSTANT:
        owners[-1] = marks.OBJECT
    found = (_constant_in(evaluator, file, owner, name) for owner in owners if owner)
    return evaluator.expand(next(filter(None, found), ()))


def heirs(evaluator: Evaluator, holder: str) -> tuple[str, ...]:
    """The holders that have this one directly among their ancestors, if they are few."""

    def work(evaluator: Evaluator) -> tuple[str, ...]:
        tag = marks.heirs(marks.last_name(holder[:-1].removesuffix(marks.CLASS_METHODS)))
        names = (
            file.expressions[index][1]
            for file, index in offered(evaluator.reader, tag, MAX_NAMESAKES)
        )
        sides = (name + side for name in names for side in (marks.INSTANCE, marks.SINGLETON))
        return tuple(each for each in sides if holder in ancestors(evaluator, each))

    return evaluator.answer(("ruby heirs", "", holder), (), work)
