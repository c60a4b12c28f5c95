"""How a Go name reaches other files: through its package, and through go.mod."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from posixpath import commonpath

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS, Expression, FileFacts
from firsthand_indexer.analysis.resolver import calls
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.index import Reader
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.values import (
    EXTERNAL,
    Instance,
    Module,
    Named,
    Shape,
    Value,
    Values,
)
from firsthand_indexer.model.symbols import Edge

from . import marks
from .interfaces import implicit_edges
from .packages import folder_of, is_test_file, offers, package_name, siblings_offer

_MODULE_LINE = re.compile(r"""^\s*module\s*\(?\s*["`]?([^\s"`()]+)""", re.MULTILINE)
_TYPE_KINDS = CLASS_KINDS | {"type"}


def configure(configs: Mapping[str, str]) -> Rules:
    named = ((_MODULE_LINE.search(text), path) for path, text in configs.items())
    return GoRules(tuple((match[1], folder_of(path)) for match, path in named if match))


@dataclass(frozen=True)
class GoRules(Rules):
    modules: tuple[tuple[str, str], ...] = ()  # A module's import path, and its folder.

    def module_name(self, reader: Reader, file: FileFacts) -> str:
        """The package's folder, ending in the name that importers write."""
        above, _, own = folder_of(file.path).rpartition("/")
        package = package_name(reader, file)
        last = own if own and package in ("", "main") else package
        return f"{above}/{last}".strip("/").replace("/", ".")

    def find_module(self, evaluator: Evaluator, file: FileFacts, specifier: str) -> Values:
        holders = [each for each in self.modules if f"{specifier}/".startswith(f"{each[0]}/")]
        if not holders:
            return EXTERNAL
        # The longest import path wins; of copies of one module, the nearest.
        module, root = max(
            holders, key=lambda each: (len(each[0]), len(commonpath([each[1], file.path])))
        )
        folder = (root + specifier.removeprefix(module)).strip("/")
        return (Module(folder),) if evaluator.reader.is_folder(folder) else EXTERNAL

    def module_member(self, evaluator: Evaluator, module: Module, name: str) -> Values:
        reader = evaluator.reader
        return tuple(
            meaning
            for file, index in offers(reader, module.path, name)
            if not package_name(reader, file).endswith("_test")
            for meaning in evaluator.meaning(file, index)
        )

    def free_name(self, evaluator: Evaluator, file: FileFacts, name: str) -> Values:
        reader = evaluator.reader
        if (own := reader.export(file, name)) is not None:
            return evaluator.meaning(file, own)
        for package in evaluator.meaning(file, reader.export(file, marks.IMPORTS) or facts.UNKNOWN):
            if type(package) is Module and reader.providers(
                marks.in_package(package.path, marks.package_named(name))
            ):
                return (package,)
        # Files for different platforms may each define the name, and then all are meant.
        found = tuple(
            meaning
            for other, index in siblings_offer(reader, file, name)
            if is_test_file(file.path) or not is_test_file(other.path)
            for meaning in evaluator.meaning(other, index)
        )
        return found or evaluator.from_wildcards(file, name) or EXTERNAL

    def own_member(self, evaluator: Evaluator, owner: Named, name: str) -> list[Named]:
        reader = evaluator.reader
        if found := reader.children(owner, name):
            return found
        meanings = [
            meaning
            for file, index in siblings_offer(reader, owner.file, f"{owner.key}.{name}")
            for meaning in evaluator.meaning(file, index)
        ]
        if not meanings and owner.definition.kind == "struct":
            # An embedded type is also a field of its own name.
            bases = reader.details(owner).bases
            embedded = (value for base in bases for value in evaluator.values(owner.file, base))
            return [v.of for v in embedded if type(v) is Instance and v.of.definition.name == name]
        return [each for each in meanings if type(each) is Named]

    def special(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
        return _SPECIALS[expression[1]](evaluator, file, expression)

    def is_outside(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
        """A name of another module's package. Without a go.mod, no package is known to be one."""
        owner = file.expressions[expression[2]] if expression[0] == facts.MEMBER else expression
        return (
            bool(self.modules)
            and owner is not expression
            and owner[0] in (facts.FREE, facts.MODULE)
        )

    def more_edges(self, evaluator: Evaluator, file: FileFacts) -> Iterable[Edge]:
        return implicit_edges(evaluator, file)


def _are(meanings: Values, kinds: frozenset[str]) -> bool:
    return any(type(each) is Named and each.definition.kind in kinds for each in meanings)


def _call(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    if _are(meanings := evaluator.meaning(file, expression[2]), _TYPE_KINDS):
        return evaluator.instances(meanings)
    callees: list[Value] = []
    for callee in evaluator.values(file, expression[2]):
        # A value of `type Handler func()` is called as the function type beneath it.
        beneath = evaluator.lineage(callee.of).others if type(callee) is Instance else ()
        callees += [each for each in beneath if type(each) is Shape] or [callee]
    return calls.result(evaluator, tuple(callees), calls.Arguments.read(file, expression[3:]))


def _index(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    operand = evaluator.meaning(file, expression[2])
    is_generic = _are(operand, CALLABLE_KINDS | _TYPE_KINDS)
    return operand if is_generic else evaluator.values(file, expression[3])


def _literal_key(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    return evaluator.meaning(file, expression[2]) or evaluator.meaning(file, expression[3])


def _named_type(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    return tuple(
        Instance(each.bound(tuple((v.name, (v,)) for v in evaluator.type_parameters(each))))
        for each in evaluator.meaning(file, expression[2])
        if type(each) is Named
    )


def _lead_file(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    """A package has no symbol, so an import points at the file named after it, or its first."""
    for package in evaluator.meaning(file, expression[2]):
        if type(package) is Module:
            listing = evaluator.reader.listing(package.path)
            paths = [path for path in listing if path.endswith(".go") and not is_test_file(path)]
            namesake = f"{package.path}/{package.path.rpartition('/')[2]}.go"
            return tuple(map(Module, [namesake] if namesake in paths else paths[:1]))
    return EXTERNAL


_SPECIALS = {
    marks.CALL: _call,
    marks.INDEX: _index,
    marks.LITERAL_KEY: _literal_key,
    marks.NAMED_TYPE: _named_type,
    marks.LEAD_FILE: _lead_file,
}
