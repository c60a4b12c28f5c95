"""How a C name reaches other files: through `#include`, and through the linker."""

from __future__ import annotations

from dataclasses import dataclass
from posixpath import dirname, join, normpath
from typing import NamedTuple

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.guesses import MAX_CANDIDATES, MAX_NAMESAKES
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.offers import exported, nearest, offered
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Module, Named, Values

from . import marks
from .directives import is_for_another_system

# In angle brackets these are the system's, even if the project has a header of the same name.
_SYSTEM_HEADERS = frozenset(
    {"assert", "ctype", "dirent", "errno", "fcntl", "float", "glob", "limits", "locale", "math"}
    | {"memory", "poll", "regex", "sched", "signal", "stdarg", "stdbool", "stddef", "stdint"}
    | {"stdio", "stdlib", "string", "strings", "syslog", "termios", "time", "unistd", "wchar"}
)
# A macro may be defined again for each of hundreds of uses. A file's repeats are one symbol anyway.
_MAX_REPEATS = 6


@dataclass(frozen=True)
class CRules(Rules):
    def find_module(self, evaluator: Evaluator, file: FileFacts, specifier: str) -> Values:
        """Beside the file, or else the nearest whose path ends so: no build names the folders."""
        reader, name = evaluator.reader, normpath(specifier[1:])
        if specifier[0] == '"' and reader.file(beside := normpath(join(dirname(file.path), name))):
            return (Module(beside),)
        if specifier[0] == "<" and name.removesuffix(".h") in _SYSTEM_HEADERS:
            return EXTERNAL
        ending = "/" + name.rpartition("../")[2]
        paths = reader.providers(marks.header(name.rpartition("/")[2]))
        files = (reader.file(path) for path in paths if f"/{path}".endswith(ending))
        modules = (reader.definition(each, "") for each in files if each and each is not file)
        found = nearest(file, list(filter(None, modules)))
        return tuple(Module(each.path) for each in found) or EXTERNAL

    def special(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
        kind = expression[1].partition("\t")[0]
        found = _look_up(evaluator, file, _name_in(file, expression)[0])
        if kind == marks.VALUE_OF:
            types = [each.named for each in found if each.reach != marks.MACRO]
            return evaluator.value_of(types[0]) if types else ()
        if kind == marks.NAME:
            return tuple(each.named for each in found)
        return tuple(each.named for each in found if each.reach == marks.MACRO) or EXTERNAL

    def is_outside(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
        """A prototype's own reference says whether its name is explained."""
        return bool(expression[1] == marks.MACRO_ONLY and evaluator.meaning(file, expression[2]))

    def derivation(self, evaluator: Evaluator, file: FileFacts, index: int, target: Named) -> str:
        tag, *is_optional = _name_in(file, file.expressions[index])
        found = _look_up(evaluator, file, tag)
        if not is_optional and any(each.is_optional for each in found if each.named == target):
            return "alternative"
        return super().derivation(evaluator, file, index, target)

    def guesses(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> list[Named]:
        """A function that no visible header declares, or one in C++; or a struct's callback."""
        if expression[0] == facts.MEMBER:
            return self.guessed_references(evaluator, file, expression)
        if not expression[1].startswith(marks.NAME):
            return []
        tag = _name_in(file, expression)[0]
        functions = offered(evaluator.reader, marks.members("", _spelt(tag)), MAX_NAMESAKES)
        found = [v for each in functions for v in evaluator.meaning(*each) if type(v) is Named]
        sources = _offers(evaluator, {each.path for each in found if each.path.endswith(".c")}, tag)
        private = [each.named for each in sources if each.reach != marks.LINKED]
        found = _likeliest(file, [each for each in found if each not in private])
        return found if len(found) <= MAX_CANDIDATES else []


class _Offer(NamedTuple):
    named: Named
    reach: str
    is_optional: bool


def _name_in(file: FileFacts, expression: Expression) -> list[str]:
    """The words of a NAME, or of the NAME that an expression is about."""
    text: str = (file.expressions[expression[2]] if len(expression) > 2 else expression)[1]
    return text.split("\t")[1:]


def _spelt(tag: str) -> str:
    return tag.rpartition(" ")[2]


def _look_up(evaluator: Evaluator, file: FileFacts, tag: str) -> list[_Offer]:
    """The file's own definitions, else its headers', else the linker's. Optional ones come last,
    and hide nothing."""

    def work(evaluator: Evaluator) -> list[_Offer]:
        paths, visible = {*evaluator.reader.providers(tag)}, included(evaluator, file)
        found = _offers(evaluator, paths & {file.path}, tag)
        if any(not each.is_optional for each in found):
            return found
        found += _offers(evaluator, paths & visible - {file.path}, tag)
        # Under `#if`, a header may have a macro in place of a prototype.
        if any(each.reach != marks.MACRO and not each.is_optional for each in found):
            return found
        others = _offers(evaluator, paths - visible, tag)
        if file.path.endswith(".h"):
            found += [each for each in others if _is_set_for(evaluator, each, file)]
        is_tag = tag == marks.tagged(_spelt(tag))
        for is_optional in () if is_tag else (False, True):
            if not visible.isdisjoint(
                evaluator.reader.providers(marks.declares(_spelt(tag), is_optional))
            ):
                return found + _linked(file, others, is_optional)
        # A header may count on what was included before it, or name a struct that a source defines.
        return found + others * (len(paths) == 1 and (is_tag or file.path.endswith(".h")))

    if not evaluator.reader.providers(tag):
        return []
    found: list[_Offer] = evaluator.answer(("c name", file.path, tag), [], work)
    return sorted(found, key=lambda each: each.is_optional)


def _is_set_for(evaluator: Evaluator, offer: _Offer, header: FileFacts) -> bool:
    """Whether a macro's file includes the header, as each user of a list of `X(...)` lines does."""
    return offer.reach == marks.MACRO and header.path in _direct(evaluator, offer.named.path)


def _linked(file: FileFacts, offers: list[_Offer], is_optional: bool) -> list[_Offer]:
    """Where several files define a name, a build picks one, and each is only an alternative."""
    kept = _likeliest(file, [each.named for each in offers if each.reach == marks.LINKED])
    usual = {each.named.path for each in offers if each.named in kept and not each.is_optional}
    usual = {path for path in usual if "linux" in path} or usual
    return [
        each._replace(is_optional=is_optional or usual != {each.named.path} or each.is_optional)
        for each in offers
        if each.named in kept
    ]


def _offers(evaluator: Evaluator, paths: set[str], tag: str) -> list[_Offer]:
    return [
        _Offer(each, file.expressions[index][1], bool(each.definition.flags & marks.OPTIONAL))
        for file in filter(None, map(evaluator.reader.file, sorted(paths)))
        for index in exported(evaluator.reader, file, tag)[:_MAX_REPEATS]
        for each in evaluator.meaning(file, index)
        if type(each) is Named
    ]


def _likeliest(file: FileFacts, definitions: list[Named]) -> list[Named]:
    """The nearest, and all for other systems. A test's stand-in is linked only into tests."""
    shipped = [each for each in definitions if not facts.is_test_path(each.path)] or definitions
    if is_for_another_system(file.path):
        return nearest(file, shipped)
    optional = [each for each in shipped if each.definition.flags & marks.OPTIONAL]
    return nearest(file, [each for each in shipped if each not in optional]) + optional


def included(evaluator: Evaluator, file: FileFacts) -> frozenset[str]:
    """The paths of a file and of all that it includes, under any `#if`."""

    def work(evaluator: Evaluator) -> frozenset[str]:
        waiting, seen = [file.path], {file.path}
        for path in waiting:
            listed = _direct(evaluator, path)
            waiting += [each for each in listed if each not in seen]
            seen.update(listed)
        return frozenset(seen)

    return evaluator.answer(("c included", file.path, ""), frozenset(), work)


def _direct(evaluator: Evaluator, path: str) -> list[str]:
    def work(evaluator: Evaluator) -> list[str]:
        file = evaluator.reader.file(path)
        indexes = evaluator.reader.wildcards(file) if file else ()
        meanings = (evaluator.meaning(file, index) for index in indexes if file)
        return [each.path for meaning in meanings for each in meaning if type(each) is Module]

    return evaluator.answer(("c includes", path, ""), [], work)
