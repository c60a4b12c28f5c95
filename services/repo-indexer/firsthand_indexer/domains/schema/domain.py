"""Tables, and the code that queries them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from firsthand.messages.common import State
from firsthand.messages.runtime import ForeignKey, Table
from firsthand_indexer.domains.protocol import Domain, DomainContext, Sources
from firsthand_indexer.model.nodes import (
    MENTION,
    QUERIES,
    SCHEMA,
    TABLE,
    Declaration,
    Link,
    Node,
    access_of,
)
from firsthand_indexer.model.symbols import INHERITS, RESOLVED, Symbol
from firsthand_indexer.navigation import reach
from firsthand_indexer.snapshot.contribution import Contribution
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.syntax.grammars import language_name

from . import gathering, links, settings, sql_files
from .catalog import Catalog, has_column, key, stable_text
from .links import Linker
from .live.databases import Databases
from .orm import prisma
from .orm.repositories import Repositories

FOREIGN_KEY = "foreign_key"
NAMED_PROBLEMS = 5
# A handler, a service and a repository: deeper calls say little of what the code is for.
CALLS_TO_A_TABLE = 3


class _Facts(NamedTuple):
    whole: Catalog
    in_files: Catalog


class SchemaDomain(Domain):
    name = SCHEMA

    def __init__(self, context: DomainContext) -> None:
        super().__init__(context)
        self.databases = Databases(context.folder)
        self._sorted: tuple[object, gathering.Paths] = (None, gathering.Paths())
        self._gathered = gathering.Gathered()
        self._linker = Linker(Catalog(), [], Repositories())
        self._last = Contribution()

    def wants(self, path: str) -> bool:
        is_schema = path.lower().endswith((*sql_files.EXTENSIONS, prisma.EXTENSION))
        return is_schema or bool(language_name(path))

    def refresh(self, sources: Sources) -> Contribution:
        listing = sources.files, settings.load(self.context.home).exclude
        if listing != self._sorted[0]:
            self._sorted = listing, gathering.sort_paths(*listing)
        live = [snapshot.catalog for snapshot in self.databases.snapshots.values()]
        found = self._gathered = gathering.gather(sources, self._sorted[1], live, self._gathered)
        catalog, own = found.catalog, found.defined
        if not self._linker.fits(catalog, own.models, own.repositories):
            self._linker = Linker(catalog, own.models, own.repositories)
        edges = [*_foreign_keys(catalog), *self._linker.links(sources.view, found.accesses)]
        cause = " ".join([*self.databases.failures.values(), *_summary(found.problems)])
        facts = _Facts(catalog, own.in_files)
        if (cause, edges, facts) != (self._last.cause, self._last.links, self._last.facts):
            state = State.PARTIAL if cause else State.READY if catalog.tables else State.EMPTY
            nodes = [_node(table) for table in catalog.tables.values()]
            self._last = Contribution(state, cause, nodes, edges, facts)
        return self._last

    def impact(
        self, view: View, changed: Sequence[Symbol], dependants: Sequence[Symbol]
    ) -> Iterable[Link]:
        """The tables that the code touches, then those of what it calls and of what uses it."""
        by_end = view.contribution(self.name).links_by_end
        if not by_end:
            return ()
        called = links.callees(view, [symbol.id for symbol in changed], CALLS_TO_A_TABLE)
        others = [*called, *(each.id for each in dependants if not each.is_test)]
        own = [link for symbol in changed for link in by_end.get(symbol.id, ())]
        near = (link for symbol in others for link in by_end.get(symbol, ()))
        return own + [link for link in near if access_of(link) != MENTION]

    def indirect_uses(self, view: View) -> Callable[[Symbol], list[Link]] | None:
        """A model's field is a column, which any query of its table may read or write."""
        by_end, known = view.contribution(self.name).links_by_end, self.catalog(view)

        @cache
        def tables_of(model: str) -> list[Table]:
            heirs = reach.walk(
                [model],
                lambda node: ((e.source, e) for e in view.edges_in(node) if e.kind == INHERITS),
            )
            defining = (
                e
                for node in (model, *heirs)
                for e in by_end.get(node, ())
                if e.derivation == "orm_model"
            )
            return [
                table for each in defining if (table := known.find(each.target.removeprefix(TABLE)))
            ]

        def queries(field: Symbol) -> list[Link]:
            return [
                link._replace(target=field.id, derivation="column", confidence=RESOLVED)
                for table in (
                    tables_of(field.parent) if field.kind in ("attribute", "property") else ()
                )
                if has_column(table, field.name)
                for link in by_end.get(TABLE + table.name, ())
                if link.kind == QUERIES
                and link.confidence >= RESOLVED
                and link.derivation != "orm_model"
            ]

        return queries if by_end else None

    def catalog(self, view: View) -> Catalog:
        return self._facts(view).whole

    def definition(self, view: View, name: str) -> Declaration | None:
        """The files' own where they have one: it is the same on every machine."""
        known, (owner, _, column) = self.catalog(view), name.strip().rpartition(".")
        table = known.find(owner) if owner else None
        # A column stands for its table.
        table = table if table and has_column(table, column) else known.find(name.strip())
        if table is None:
            return None
        written = self._facts(view).in_files.tables.get(key(table.name), table)
        return Declaration(TABLE + table.name, _place(written)[0], stable_text(written))

    def _facts(self, view: View) -> _Facts:
        found: _Facts | None = view.contribution(self.name).facts
        return found or _Facts(Catalog(), Catalog())


def _place(declared: Table | ForeignKey) -> tuple[str, int]:
    path, _, line = declared.evidence.rpartition(":")
    return (path, int(line)) if line.isdecimal() and "://" not in path else ("", 0)


def _node(table: Table) -> Node:
    columns = ", ".join(column.name for column in table.columns)
    return Node(TABLE + table.name, *_place(table), detail=columns)


def _foreign_keys(catalog: Catalog) -> Iterator[Link]:
    for table in catalog.tables.values():
        known = (each for each in table.foreign_keys if catalog.find(each.target_table))
        yield from (_reference(table, each) for each in known)


def _reference(table: Table, foreign_key: ForeignKey) -> Link:
    path, line = _place(foreign_key)
    columns = f"({', '.join(foreign_key.columns)}) -> ({', '.join(foreign_key.target_columns)})"
    return Link(
        source=TABLE + table.name,
        target=TABLE + foreign_key.target_table,
        kind=FOREIGN_KEY,
        domain=SCHEMA,
        derivation=table.derivation,
        confidence=1.0,
        path=path,
        line=line,
        detail=columns if path else f"{foreign_key.evidence}, {columns}",
    )


def _summary(problems: Sequence[str]) -> Iterator[str]:
    if problems:
        unnamed = len(problems) - NAMED_PROBLEMS
        rest = f"; and {unnamed} more files" if unnamed > 0 else ""
        yield f"{'; '.join(problems[:NAMED_PROBLEMS])}{rest}."
        yield "The rest was read. A live `database` gives the exact schema."
