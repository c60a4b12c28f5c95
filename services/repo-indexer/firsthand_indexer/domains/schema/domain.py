"""Tables, and the code that queries them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from firsthand.messages.common import State
from firsthand.messages.runtime import ForeignKey, Table
from firsthand_indexer.code.facts import is_test_path
from firsthand_indexer.code.graph import Symbol
from firsthand_indexer.domains.definition import Definition
from firsthand_indexer.domains.outline.grammars import language_name
from firsthand_indexer.domains.protocol import Contribution, Domain, Site, Sources
from firsthand_indexer.nodes import Link, Node
from firsthand_indexer.view import View

from . import catalog, changes, embedded, links, settings, sql_files
from .accesses import MENTION, Access
from .catalog import Catalog
from .links import PREFIX, Linker
from .live.databases import Databases
from .orm import listed, prisma
from .orm.models import Classes, Model

# Raise this when what is read from a file changes, so that cached readings are thrown away.
VERSION = 1
FOREIGN_KEY = "foreign_key"
NAMED_PROBLEMS = 5


@dataclass(frozen=True)
class Facts:
    catalog: Catalog = field(default_factory=Catalog)
    problems: tuple[str, ...] = ()  # Files that could not be read whole.


class _Replayed(NamedTuple):
    files: Sequence[sql_files.SqlFile]
    catalog: Catalog


class SchemaDomain(Domain):
    name = links.DOMAIN

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.databases = Databases(site.folder)
        self._replayed = _Replayed([], Catalog())
        self._linker = Linker(Catalog(), [])
        self._last = Contribution(facts=Facts())

    def wants(self, path: str) -> bool:
        is_schema = path.lower().endswith((*sql_files.EXTENSIONS, prisma.EXTENSION))
        return is_schema or bool(language_name(path))

    def refresh(self, sources: Sources) -> Contribution:
        excluded = settings.load(self.site.home).exclude
        paths = [p for p in sources.files if not any(fnmatchcase(p, each) for each in excluded)]
        code = [path for path in paths if path in sources.view.sources]
        from_files, problems = self._sql_files(sources, paths)
        in_code = sources.extract(embedded.read, code, version=VERSION, containing=embedded.SIGNS)
        blocks = _prisma_blocks(sources, paths)
        from_models, models = listed.declared(_classes(sources, code), blocks)
        accesses = {path: list(each.accesses) for path, each in in_code.items()}
        for path, found in _prisma_calls(sources, code, blocks):
            accesses.setdefault(path, []).append(found)
        live = [snapshot.catalog for snapshot in self.databases.snapshots.values()]
        defined = catalog.merged([*live, from_files, _created_by_code(in_code), from_models])
        whole = catalog.merged([defined, _only_queried(defined, accesses)])
        return self._contribution(sources.view, Facts(whole, problems), models, accesses)

    def impact(
        self, view: View, changed: Sequence[Symbol], dependants: Sequence[Symbol]
    ) -> Iterable[Link]:
        """The tables that the code itself touches, and those that its dependants do."""
        by_end = view.contribution(self.name).links_by_end
        own = [link for symbol in changed for link in by_end.get(symbol.id, ())]
        others = (
            link for each in dependants if not each.is_test for link in by_end.get(each.id, ())
        )
        return own + [link for link in others if links.access_of(link) != MENTION]

    def facts(self, view: View) -> Facts:
        found: Facts | None = view.contribution(self.name).facts
        return found or Facts()

    def definition(self, view: View, name: str) -> Definition | None:
        table = self.facts(view).catalog.find(name.strip())
        if table is None:
            return None
        return Definition(PREFIX + table.name, _place(table)[0], catalog.stable_text(table))

    def _sql_files(self, sources: Sources, paths: list[str]) -> tuple[Catalog, tuple[str, ...]]:
        order = sql_files.replay_order(p for p in paths if p.lower().endswith(sql_files.EXTENSIONS))
        read = sources.extract(sql_files.read, order, version=VERSION)
        files = [read[path] for path in order if path in read]
        if files != self._replayed.files:
            made = changes.replay(change for file in files for change in file.changes)
            self._replayed = _Replayed(files, made)
        return self._replayed.catalog, tuple(file.problem for file in files if file.problem)

    def _contribution(
        self, view: View, facts: Facts, models: list[Model], accesses: Mapping[str, list[Access]]
    ) -> Contribution:
        if not self._linker.fits(facts.catalog, models):
            self._linker = Linker(facts.catalog, models)
        edges = [*_foreign_keys(facts.catalog), *self._linker.links(view, accesses)]
        cause = " ".join([*self.databases.failures.values(), *_summary(facts.problems)])
        if (cause, edges, facts) != (self._last.cause, self._last.links, self._last.facts):
            state = State.PARTIAL if cause else State.READY if facts.catalog.tables else State.EMPTY
            nodes = [_node(table) for table in facts.catalog.tables.values()]
            self._last = Contribution(state, cause, nodes, edges, facts)
        return self._last


def _classes(sources: Sources, code: list[str]) -> Classes:
    """Models that tests declare for themselves are no part of the schema."""
    paths = [path for path in code if path.endswith((".py", ".php")) and not is_test_path(path)]
    outlines = sources.extract(listed.read_outline, paths, version=VERSION, containing=listed.SIGNS)
    return Classes(sources.view, outlines)


def _prisma_blocks(sources: Sources, paths: list[str]) -> dict[str, prisma.Block]:
    files = [path for path in paths if path.endswith(prisma.EXTENSION)]
    read = sources.extract(prisma.read_blocks, files, version=VERSION)
    return {block.name: block for blocks in read.values() for block in blocks}


def _prisma_calls(
    sources: Sources, code: list[str], blocks: Mapping[str, prisma.Block]
) -> Iterator[tuple[str, Access]]:
    tables = prisma.properties(blocks)
    scripts = [path for path in code if tables and language_name(path).endswith("script")]
    read = sources.extract(prisma.read_calls, scripts, version=VERSION, containing=prisma.CALL)
    for path, calls in read.items():
        yield from ((path, c._replace(table=tables[c.table])) for c in calls if c.table in tables)


def _created_by_code(in_code: Mapping[str, embedded.EmbeddedSql]) -> Catalog:
    """Nothing says when code runs, so what it drops is taken to be a reset and not a migration."""
    ours = [each for path, each in sorted(in_code.items()) if not is_test_path(path)]
    removals = (changes.Drop, changes.DropColumn, changes.DropConstraint)
    return changes.replay(c for each in ours for c in each.changes if not isinstance(c, removals))


def _only_queried(defined: Catalog, accesses: Mapping[str, list[Access]]) -> Catalog:
    return catalog.of(
        Table(name=a.table, kind=catalog.TABLE, derivation=catalog.SQL, evidence=f"{path}:{a.line}")
        for path in sorted(accesses, reverse=True)
        for a in reversed(accesses[path])
        if a.plain and not is_test_path(path) and not defined.find(a.table)
    )


def _place(declared: Table | ForeignKey) -> tuple[str, int]:
    path, _, line = declared.evidence.rpartition(":")
    return (path, int(line)) if line.isdecimal() and "://" not in path else ("", 0)


def _node(table: Table) -> Node:
    columns = ", ".join(column.name for column in table.columns)
    return Node(PREFIX + table.name, *_place(table), detail=columns)


def _foreign_keys(whole: Catalog) -> Iterator[Link]:
    for table in whole.tables.values():
        for key in table.foreign_keys:
            if whole.find(key.target_table):
                path, line = _place(key)
                detail = f"({', '.join(key.columns)}) -> ({', '.join(key.target_columns)})"
                detail = detail if path else f"{key.evidence}, {detail}"
                ends = PREFIX + table.name, PREFIX + key.target_table
                yield Link(
                    *ends, FOREIGN_KEY, links.DOMAIN, table.derivation, 1.0, path, line, detail
                )


def _summary(problems: Sequence[str]) -> Iterator[str]:
    if problems:
        unnamed = len(problems) - NAMED_PROBLEMS
        rest = f"; and {unnamed} more files" if unnamed > 0 else ""
        yield f"{'; '.join(problems[:NAMED_PROBLEMS])}{rest}."
        yield "The rest was read. A live `database` gives the exact schema."
