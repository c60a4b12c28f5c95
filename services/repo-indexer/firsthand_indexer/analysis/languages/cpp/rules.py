"""Which definitions a name may mean. Nothing here is resolved: every edge is a guess."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.languages.c import marks
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.guesses import MAX_CANDIDATES, MAX_NAMESAKES
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.offers import exported, offered
from firsthand_indexer.analysis.resolver.values import Named
from firsthand_indexer.model import symbols
from firsthand_indexer.model.symbols import Edge, symbol_id

from . import uses
from .uses import Use

# Classes of one name are taken for one class, so a hierarchy can seem endless.
MAX_ANCESTORS = 32


@dataclass(frozen=True)
class NameRules(Rules):
    def guesses(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> list[Named]:
        return _Search(evaluator, file).meanings(Use.read(expression[1]))

    def more_edges(self, evaluator: Evaluator, file: FileFacts) -> Iterator[Edge]:
        """The resolver guesses only at calls; these are the uses of types, and the overrides."""
        search = _Search(evaluator, file)
        known: dict[int, list[Named]] = {}
        for site, index, owner, line, column in file.sites():
            if site == facts.CALL_SITE:
                continue
            if index not in known:
                known[index] = search.meanings(Use.read(file.expressions[index][1]))
            source = symbol_id(file.path, file.definitions[owner].key)
            for target in known[index]:
                kind = facts.SITE_KINDS[site]
                yield _guess(source, target, kind, line, column, len(known[index]))
        for each in file.definitions:
            holder = each.key.split(".")[-2].partition("#")[0] if "." in each.key else ""
            if each.kind == "method" and each.name != holder:
                use = Use(uses.INHERITED, each.name, holder, file.expressions[each.value][1])
                targets = search.meanings(use)
                for target in targets:
                    source, place = symbol_id(file.path, each.key), (each.line, each.column)
                    yield _guess(source, target, symbols.OVERRIDES, *place, len(targets))


def _guess(source: str, target: Named, kind: str, line: int, column: int, rivals: int) -> Edge:
    confidence = symbols.CONFIDENCE["name"] if rivals == 1 else symbols.SHARED_NAME_CONFIDENCE
    return Edge(source, target.id, kind, line, column, "name", confidence)


@dataclass(frozen=True)
class _Search:
    evaluator: Evaluator
    file: FileFacts

    def meanings(self, use: Use) -> list[Named]:
        found = self._candidates(use)
        if not facts.is_test_path(self.file.path):
            found = [each for each in found if not facts.is_test_path(each.path)]
        if use.form != uses.MEMBER:
            found = [each for each in found if each.file is self.file] or found
        # Overloads are one candidate, narrowed by the number of arguments where that helps.
        if len({(each.path, each.definition.parent) for each in found}) > MAX_CANDIDATES:
            return []
        return [each for each in found if self._parameters(each) == use.arguments] or found

    def _candidates(self, use: Use) -> list[Named]:
        if use.form == uses.TYPE:
            return self._offered(marks.types(use.name))
        if use.form == uses.MEMBER:
            return self._any_method(use.name)
        lineage = self._lineage(use.qualifier)
        for holder in lineage[1:] if use.form == uses.INHERITED else lineage:
            if found := self._offered(marks.members(holder, use.name)):
                return found
        if use.form == uses.BARE:
            found = self._offered(marks.members("", use.name))
            # A type is called to build it.
            found = found or self._offered(marks.types(use.name))
            return found or self._any_method(use.name)
        if use.form == uses.QUALIFIED:
            found = self._offered(marks.members("", use.name))
            return [each for each in found if _is_within(each, use.qualifier)]
        return []

    def _any_method(self, name: str) -> list[Named]:
        if name in self.evaluator.language.builtin_members:
            return []
        named = self.evaluator.reader.named(self.file.language, name, MAX_NAMESAKES)
        return [each for each in named if each.definition.kind == "method"]

    def _lineage(self, name: str) -> list[str]:
        """A class's name, then its ancestors', nearest first."""
        names = [name] if name else []
        for each in names:
            for file, index in self._exports(marks.bases(each)):
                base = file.expressions[index][1]
                if base not in names and len(names) < MAX_ANCESTORS:
                    names.append(base)
        return names

    def _offered(self, tag: str) -> list[Named]:
        meanings = (self.evaluator.meaning(file, index) for file, index in self._exports(tag))
        return [each for meaning in meanings for each in meaning if type(each) is Named]

    def _exports(self, tag: str) -> list[tuple[FileFacts, int]]:
        reader = self.evaluator.reader
        found = list(offered(reader, tag, MAX_NAMESAKES))
        return found or [(self.file, index) for index in exported(reader, self.file, tag)]

    def _parameters(self, named: Named) -> str:
        return str(named.file.expressions[self.evaluator.reader.details(named).value][1])


def _is_within(function: Named, qualifier: str) -> bool:
    """Whether `qualifier::f` can be this function: in that namespace, file or folder."""
    return qualifier in {
        *function.key.split(".")[:-1],
        *function.path.rpartition(".")[0].split("/"),
    }
