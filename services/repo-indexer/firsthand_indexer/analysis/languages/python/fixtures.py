"""pytest's fixtures and unittest's set-up methods: what a test uses without calling it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver.values import Module, Named, Values
from firsthand_indexer.model import symbols
from firsthand_indexer.model.symbols import CONFIDENCE, Edge, symbol_id

from .bindings import Parameter, element
from .scope import PythonScope, PythonWalk, last_name, string_content

if TYPE_CHECKING:
    from firsthand_indexer.analysis.resolver.evaluator import Evaluator

# Exports that no identifier can collide with.
_AUTOUSE = "pytest autouse"
_PLUGINS = "pytest plugins"
_RENAMED = "pytest fixture "

_SET_UP_METHODS = (
    *("setUp", "asyncSetUp", "setUpClass", "setUpTestData", "tearDown", "tearDownClass"),
    *("setup_method", "setup_class", "teardown_method", "teardown_class"),
)


def declare(walk: PythonWalk, draft: Draft, decorators: Sequence[Node], scope: PythonScope) -> None:
    """Mark a function that a decorator makes a fixture."""
    for decorator in decorators:
        if last_name(walk, decorator) != "fixture":
            continue
        draft.flags |= facts.FIXTURE
        own = walk.add(facts.DEFINITION, draft.key)
        exports = walk.builder.exports
        for argument in parts(decorator.child_by_field_name("arguments")):
            keyword, value = (
                walk.field_text(argument, "name"),
                argument.child_by_field_name("value"),
            )
            if keyword == "name" and (content := string_content(value)):
                exports[_RENAMED + walk.text(content)] = own
            elif keyword == "autouse" and value and value.type == "true":
                slot = _AUTOUSE + scope.owner.key
                exports[slot] = walk.any_of([exports.get(slot, facts.UNKNOWN), own])


def read_plugins(walk: PythonWalk, name: str, value: Node) -> None:
    if name == "pytest_plugins":
        contents = filter(None, map(string_content, [value, *parts(value)]))
        modules = [walk.add(facts.MODULE, walk.text(each)) for each in contents]
        walk.builder.exports[_PLUGINS] = walk.any_of(modules)


def requests(
    walk: PythonWalk, draft: Draft, listed: list[Parameter], decorators: Sequence[Node]
) -> dict[str, int]:
    """Record the fixtures that a test or a fixture asks for, and return their values by name."""
    if not draft.flags & (facts.TEST | facts.FIXTURE):
        return {}
    supplied: set[str] = set()
    for decorator in decorators:
        arguments = parts(decorator.child_by_field_name("arguments"))
        if last_name(walk, decorator) == "parametrize" and arguments:
            is_indirect = "indirect" in (walk.field_text(each, "name") for each in arguments)
            supplied.update(() if is_indirect else re.findall(r"\w+", walk.text(arguments[0])))
        elif last_name(walk, decorator) == "usefixtures":
            for content in filter(None, map(string_content, arguments)):
                _request(walk, draft, walk.text(content), content)
    asked = (each for each in listed if each.label == each.name and each.name not in supplied)
    return {each.name: _request(walk, draft, each.name, each.at) for each in asked}


def _request(walk: PythonWalk, draft: Draft, name: str, at: Node) -> int:
    fixture = walk.add(facts.SPECIAL, f"{name} {draft.key}")
    walk.site(facts.FIXTURE_SITE, fixture, draft, at)
    return walk.add(facts.CALL, "", fixture)


def provided(walk: PythonWalk, draft: Draft, body: Node | None, result: int) -> int:
    """What calling a function gives; for a fixture that yields, what tests are handed."""
    if (
        not draft.flags & facts.FIXTURE
        or body is None
        or not re.search(r"\byield\b", walk.text(body))
    ):
        return result
    return walk.add(facts.FIRST, "", element(walk, result), result)


def find(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    """The nearest fixture of a name. One that overrides its namesake asks for the next."""
    name, _, asker = expression[1].rpartition(" ")
    for found in _candidates(evaluator, file, name, asker.rpartition(".")[0]):
        for each in found:
            is_fixture = type(each) is Named and each.definition.flags & facts.FIXTURE
            if is_fixture and type(each) is Named and (each.path, each.key) != (file.path, asker):
                return (each.bound(()),)
    return ()


def _candidates(evaluator: Evaluator, file: FileFacts, name: str, home: str) -> Iterator[Values]:
    while home:
        if owner := evaluator.reader.definition(file, home):
            yield tuple(evaluator.inherited(owner, name))
        home = home.rpartition(".")[0]
    for path in _providers(evaluator, file):
        yield evaluator.exported(path, _RENAMED + name)
        yield evaluator.exported(path, name)


def _providers(evaluator: Evaluator, file: FileFacts) -> Iterator[str]:
    """The modules whose fixtures a file sees, nearest first."""
    paths, folder = [file.path], file.path
    while folder:
        folder = folder.rpartition("/")[0]
        paths.append(f"{folder}/conftest.py" if folder else "conftest.py")
    yield from paths
    for path in paths:
        plugins = evaluator.exported(path, _PLUGINS)
        yield from (each.path for each in plugins if type(each) is Module)


def implicit_uses(evaluator: Evaluator, file: FileFacts) -> Iterator[Edge]:
    """From each test to the autouse fixtures and set-up methods that run with it."""
    used: dict[str, list[str]] = {}
    for test in file.definitions:
        if not test.flags & facts.TEST or test.kind not in facts.CALLABLE_KINDS:
            continue
        if test.parent not in used:
            used[test.parent] = _run_for(evaluator, file, test.parent)
        source = symbol_id(file.path, test.key)
        for target in used[test.parent]:
            yield Edge(
                source,
                target,
                symbols.USES_FIXTURE,
                test.line,
                test.column,
                "fixture",
                CONFIDENCE["fixture"],
            )


def _run_for(evaluator: Evaluator, file: FileFacts, home: str) -> list[str]:
    found = [
        each for path in _providers(evaluator, file) for each in evaluator.exported(path, _AUTOUSE)
    ]
    if home and (owner := evaluator.reader.definition(file, home)):
        for ancestor in evaluator.lineage(owner).classes:
            found += evaluator.exported(ancestor.path, _AUTOUSE + ancestor.key)
        for name in _SET_UP_METHODS:
            found += evaluator.inherited(owner, name)
    return list(dict.fromkeys(each.id for each in found if type(each) is Named))
