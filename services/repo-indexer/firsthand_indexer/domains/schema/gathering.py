"""Everything that a work tree's files say about tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from firsthand.messages.runtime import Table
from firsthand_indexer.code.facts import is_test_path
from firsthand_indexer.domains.outline.grammars import language_name
from firsthand_indexer.domains.protocol import Sources

from . import catalog, changes, embedded, indirect, sql_files
from .accesses import Access
from .catalog import Catalog
from .orm import blueprints, listed, prisma
from .orm.models import Classes, Model

# Raise this when what is read from a file changes, so that cached readings are thrown away.
VERSION = 1

Found = Iterator[tuple[str, Access]]


@dataclass(frozen=True)
class Paths:
    """The files to read, by what each may hold. Tests add nothing to the schema."""

    sql: Sequence[str] = ()  # In the order of their replay.
    prisma: Sequence[str] = ()
    code: Sequence[str] = ()
    tests: Sequence[str] = ()

    def of(self, *extensions: str) -> list[str]:
        return [path for path in self.code if path.endswith(extensions)]


@dataclass(frozen=True)
class Gathered:
    catalog: Catalog
    models: list[Model]
    accesses: Mapping[str, list[Access]]
    problems: tuple[str, ...]  # Files that could not be read whole.


def sort_paths(files: Sequence[str], excluded: Sequence[str]) -> Paths:
    kept = [path for path in files if not any(fnmatchcase(path, each) for each in excluded)]
    code = list(filter(language_name, kept))
    return Paths(
        sql=sql_files.replay_order(p for p in kept if p.lower().endswith(sql_files.EXTENSIONS)),
        prisma=[path for path in kept if path.endswith(prisma.EXTENSION)],
        code=[path for path in code if not is_test_path(path)],
        tests=list(filter(is_test_path, code)),
    )


def gather(sources: Sources, paths: Paths, live: Sequence[Catalog]) -> Gathered:
    read = sources.extract(sql_files.read, paths.sql, version=VERSION)
    scripts = [read[path] for path in paths.sql if path in read]
    in_code = sources.extract(embedded.read, paths.code, version=VERSION, containing=embedded.SIGNS)
    blocks = _prisma_blocks(sources, paths)
    from_models, models = listed.declared(_classes(sources, paths), blocks)
    defined = catalog.merged(
        [
            *live,
            changes.replay(change for script in scripts for change in script.changes),
            _migrated(sources, paths),
            _created_by_code(in_code),
            from_models,
        ]
    )
    found = [
        *_in_strings(in_code),
        *_prisma_calls(sources, paths, blocks),
        *_built(sources, paths),
        *_named_queries(sources, paths, scripts),
    ]
    whole = catalog.merged([defined, _only_queried(defined, found)])
    accesses: dict[str, list[Access]] = {}
    for path, access in (*found, *_in_tests(sources, paths, whole)):
        accesses.setdefault(path, []).append(access)
    problems = tuple(script.problem for script in scripts if script.problem)
    return Gathered(whole, models, accesses, problems)


def _classes(sources: Sources, paths: Paths) -> Classes:
    files = paths.of(".py", ".php")
    outlines = sources.extract(listed.read_outline, files, version=VERSION, containing=listed.SIGNS)
    return Classes(sources.view, outlines)


def _prisma_blocks(sources: Sources, paths: Paths) -> dict[str, prisma.Block]:
    read = sources.extract(prisma.read_blocks, paths.prisma, version=VERSION)
    return {block.name: block for path in sorted(read) for block in read[path]}


def _migrated(sources: Sources, paths: Paths) -> Catalog:
    files = paths.of(".php")
    read = sources.extract(blueprints.read, files, version=VERSION, containing=blueprints.SIGNS)
    in_order = sorted(read, key=lambda path: path.rpartition("/")[2])
    return changes.replay(change for path in in_order for change in read[path])


def _created_by_code(in_code: Mapping[str, embedded.EmbeddedSql]) -> Catalog:
    return changes.replay(change for path in sorted(in_code) for change in in_code[path].changes)


def _only_queried(defined: Catalog, found: Sequence[tuple[str, Access]]) -> Catalog:
    return catalog.of(
        Table(name=a.table, kind=catalog.TABLE, derivation=catalog.SQL, evidence=f"{path}:{a.line}")
        for path, a in sorted(found, reverse=True)
        # A migration may well name a table that a later one drops.
        if a.plain and "migrat" not in path.lower() and not defined.find(a.table)
    )


def _in_strings(read: Mapping[str, embedded.EmbeddedSql]) -> Found:
    return ((path, access) for path, each in read.items() for access in each.accesses)


def _in_tests(sources: Sources, paths: Paths, known: Catalog) -> Found:
    """Only a test that names a known table is worth parsing."""
    tests, signs = paths.tests if known.tables else (), embedded.signs_of(known.tables)
    return _in_strings(sources.extract(embedded.read, tests, version=VERSION, containing=signs))


def _prisma_calls(sources: Sources, paths: Paths, blocks: Mapping[str, prisma.Block]) -> Found:
    tables = prisma.properties(blocks)
    files = paths.code if tables else ()
    scripts = [path for path in files if language_name(path).endswith("script")]
    read = sources.extract(prisma.read_calls, scripts, version=VERSION, containing=prisma.CALL)
    for path, calls in read.items():
        yield from ((path, c._replace(table=tables[c.table])) for c in calls if c.table in tables)


def _built(sources: Sources, paths: Paths) -> Found:
    files, signs = paths.of(".php", ".js", ".ts", ".mjs", ".cjs"), indirect.BUILDER_SIGNS
    read = sources.extract(indirect.read_builders, files, version=VERSION, containing=signs)
    return ((path, access) for path, accesses in read.items() for access in accesses)


def _named_queries(sources: Sources, paths: Paths, scripts: Sequence[sql_files.SqlFile]) -> Found:
    named = {name: accesses for script in scripts for name, accesses in script.named}
    files, signs = paths.of(".py") if named else (), indirect.NAMED_CALL
    read = sources.extract(indirect.read_named_calls, files, version=VERSION, containing=signs)
    for path, calls in read.items():
        for name, line in calls:
            for access in named.get(name, ()):
                yield path, access._replace(derivation="named_query", line=line)
