"""The `queries` edges from code to tables."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate

from firsthand_indexer.analysis.facts import CALLABLE_KINDS, is_test_path
from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.nodes import MENTION, QUERIES, SCHEMA, TABLE, Link, access_of
from firsthand_indexer.model.symbols import CALLS, REFERENCES, RESOLVED, Symbol
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.syntax.text import source_of

from . import mentions
from .accesses import CONFIDENCE, DEFINE, Access
from .catalog import Catalog
from .orm import active_record, entity_uses, uses
from .orm.models import Model
from .orm.repositories import Repositories

EXPLAINING_CALLS = 2
# Of one model in one function. A seeder may name it thousands of times, always to the same end.
SITES_JUDGED = 40

# What says whether a use of a model reads or writes, where that is not `uses.accesses`.
_JUDGES = {
    **dict.fromkeys(entity_uses.ORMS, entity_uses.of_entity),
    active_record.NAME: uses.of_record,
}
_WORD = re.compile(r"\w+")
_DATA_KINDS = frozenset({"variable", "constant", "attribute"})


def callees(view: View, symbols: Sequence[str], depth: int) -> list[str]:
    """What resolved calls reach in at most `depth` steps, nearest first."""
    found: dict[str, None] = {}
    for _ in range(depth):
        edges = (edge for symbol in symbols for edge in view.edges_out(symbol))
        called = {e.target: None for e in edges if e.kind == CALLS and e.confidence >= RESOLVED}
        symbols = [symbol for symbol in called if symbol not in found]
        found |= called
    return list(found)


def _link(source: str, found: Access, path: str, how: str = "", limit: float = 1.0) -> Link:
    confidence = min(CONFIDENCE[found.derivation], limit)
    detail = f"{found.access} {how}".strip()
    target = TABLE + found.table
    return Link(
        source, target, QUERIES, SCHEMA, found.derivation, confidence, path, found.line, detail
    )


class _File:
    """Reads a file, and lists its symbols, only if something asks."""

    def __init__(self, view: View, path: str) -> None:
        self.view = view
        self.path = path

    @cached_property
    def source(self) -> bytes:
        try:
            return source_of(read_file(self.view.root / self.path))
        except OSError:
            return b""

    @cached_property
    def text(self) -> str:
        return self.source.decode()

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        return {symbol.id: symbol for symbol in self.view.symbols_in(self.path)}

    @cached_property
    def resolved(self) -> set[tuple[int, str]]:
        """The line and the spelling of each name that means a symbol."""
        edges = self.view.edges_of(self.path)
        words = ((e.line, _WORD.match(self.text, self.offset(e.line) + e.column)) for e in edges)
        return {(line, word[0]) for line, word in words if word}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    @cached_property
    def _holders(self) -> dict[int, Symbol]:
        widest_first = sorted(self.symbols.values(), key=lambda s: s.start_line - s.end_line)
        return {
            line: symbol
            for symbol in widest_first
            if symbol.parent
            for line in range(symbol.start_line, symbol.end_line + 1)
        }

    def offset(self, line: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1]

    def holder(self, line: int) -> Symbol:
        return self._holders.get(line) or next(iter(self.symbols.values()))


class Linker:
    """For one set of table names and models. It keeps each file's edges until the file changes."""

    def __init__(
        self, catalog: Catalog, models: Sequence[Model], repositories: Repositories
    ) -> None:
        self._repositories = repositories
        self._catalog = catalog
        self._given = models
        self._models = {model.symbol: model for model in models}
        self._querying = {model.path for model in models if model.path.endswith((".php", ".rb"))}
        self._words = mentions.by_word(table.name for table in catalog.tables.values())
        self._known: dict[str, tuple[object, list[Link]]] = {}

    def fits(self, catalog: Catalog, models: Sequence[Model], repositories: Repositories) -> bool:
        def names(each: Catalog) -> list[str]:
            return [table.name for table in each.tables.values()]

        is_same = (self._given, self._repositories) == (models, repositories)
        return is_same and names(catalog) == names(self._catalog)

    def links(self, view: View, accesses: Mapping[str, Sequence[Access]]) -> list[Link]:
        sites: dict[str, list[Link]] = {}
        for model in self._models:
            for edge in view.edges_in(model):
                # Tests make models all the time, and are many times the size of what they test.
                if edge.kind in (CALLS, REFERENCES) and not is_test_path(edge.path):
                    sites.setdefault(edge.path, []).append(edge)
        known, self._known = self._known, {}
        for path in sorted(view.sources) if self._catalog.tables else ():
            inputs = (view.revision(path), accesses.get(path, ()), sites.get(path, ()))
            if path in known and known[path][0] == inputs:
                self._known[path] = known[path]
            else:
                self._known[path] = (
                    inputs,
                    _strongest(self._of_file(_File(view, path), *inputs[1:])),
                )
        found = [link for _, links in self._known.values() for link in links]
        found += self._definitions()
        return _without_explained(view, _strongest([*found, *_through_constants(view, found)]))

    def _definitions(self) -> Iterator[Link]:
        for model in self._models.values():
            if model.defines and (table := self._catalog.find(model.table)):
                found = Access(table.name, DEFINE, "orm_model", model.line)
                article = "an" if model.orm[0] in "AEIOU" else "a"
                yield _link(model.symbol, found, model.path, f"as {article} {model.orm} model")

    def _of_file(
        self, file: _File, accesses: Iterable[Access], sites: Iterable[Link]
    ) -> Iterator[Link]:
        for found in accesses:
            if table := self._catalog.find(found.table):
                yield _link(file.holder(found.line).id, found._replace(table=table.name), file.path)
        seen: Counter[tuple[str, str]] = Counter()
        for site in (*sites, *self._own_sites(file)):
            seen[site.source, site.target] += 1
            if seen[site.source, site.target] <= SITES_JUDGED:
                yield from self._through_model(file, site)
        # Tests and migrations name every table, and are not what anyone is looking for.
        if not is_test_path(file.path) and "/migrations/" not in f"/{file.path}":
            yield from self._through_repositories(file)
            yield from self._mentions(file)

    def _through_repositories(self, file: _File) -> Iterator[Link]:
        known = self._repositories
        for name, access, through, start in (
            known.accesses(file.text) if known.models or known.properties else ()
        ):
            if table := self._catalog.find(name):
                line = file.text.count("\n", 0, start) + 1
                found = Access(table.name, access, "orm", line)
                yield _link(file.holder(line).id, found, file.path, f"through {through}")

    def _own_sites(self, file: _File) -> Iterator[Link]:
        for start in uses.own_queries(file.path, file.text) if file.path in self._querying else ():
            line = file.text.count("\n", 0, start) + 1
            method = file.holder(line)
            if method.parent in self._models:
                place = Link(method.id, method.parent, CALLS, SCHEMA, "self", 1.0, file.path, line)
                yield place._replace(column=start - file.offset(line))

    def _mentions(self, file: _File) -> Iterator[Link]:
        for found in mentions.mentions(file.source, self._words):
            holder = file.holder(found.line)
            # Decorators, and a module or a blueprint of the table's name, mean something else.
            is_symbol = found.derivation == "name" and (found.line, found.table) in file.resolved
            if holder.kind in CALLABLE_KINDS and found.line >= holder.line and not is_symbol:
                yield _link(holder.id, found, file.path)

    def _through_model(self, file: _File, site: Link) -> Iterator[Link]:
        model, user = self._models[site.target], file.symbols.get(site.source)
        table = self._catalog.find(model.table)
        if user is None or table is None:
            return
        start, end = file.offset(site.line) + site.column, file.offset(user.end_line + 1)
        end = min(end, start + uses.FURTHEST_USE)
        # A class's `queryset` or `Meta` speaks for the class.
        while user.parent in file.symbols and (user.kind == "attribute" or user.name == "Meta"):
            user = file.symbols[user.parent]
        for access in _JUDGES.get(model.orm, uses.accesses)(file.text, start, end):
            if access == MENTION and user.kind not in CALLABLE_KINDS:
                continue
            derivation = "orm_reference" if access == MENTION else "orm"
            found = Access(table.name, access, derivation, site.line)
            how = f"through {model.symbol.rpartition(':')[2]}"
            yield _link(user.id, found, file.path, how, site.confidence)


def _strongest(links: Iterable[Link]) -> list[Link]:
    """One edge for each symbol, table and access."""
    kept: dict[tuple[str, str, str], Link] = {}
    for link in links:
        ends = link.source, link.target, access_of(link)
        if ends not in kept or link.confidence > kept[ends].confidence:
            kept[ends] = link
    return list(kept.values())


def _through_constants(view: View, links: Iterable[Link]) -> Iterator[Link]:
    for link in links:
        holder = view.symbol(link.source) if link.derivation == "sql" else None
        if holder is None or holder.kind not in _DATA_KINDS:
            continue
        for edge in view.edges_in(holder.id):
            if edge.kind == REFERENCES:
                table = link.target.removeprefix(TABLE)
                found = Access(table, access_of(link), "sql_constant", edge.line)
                yield _link(edge.source, found, edge.path, f"by {holder.name}", edge.confidence)


def _without_explained(view: View, links: list[Link]) -> list[Link]:
    """A mention says nothing new where the function, or one that it calls, queries the table.

    It would only give `path` a shorter and weaker route than the true one.
    """
    real = {(link.source, link.target) for link in links if access_of(link) != MENTION}

    @cache
    def near(symbol: str) -> list[str]:
        return [symbol, *callees(view, [symbol], EXPLAINING_CALLS)]

    def is_explained(link: Link) -> bool:
        return any((symbol, link.target) in real for symbol in near(link.source))

    return [link for link in links if access_of(link) != MENTION or not is_explained(link)]
