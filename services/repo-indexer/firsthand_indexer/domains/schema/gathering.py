"""Everything that a work tree's files say about tables."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import chain

from firsthand.messages.runtime import Table
from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.analysis.outline.reading import Outline
from firsthand_indexer.domains.protocol import Sources
from firsthand_indexer.syntax.grammars import language_name

from . import catalog, changes, embedded, indirect, sql_files
from .accesses import Access
from .catalog import Catalog
from .orm import blueprints, ef_core, jpa, listed, migrations, prisma, repositories
from .orm.migrations import Revision
from .orm.models import Classes, Model
from .orm.repositories import Repositories

# Raise this when what is read from a file changes, so that cached readings are thrown away.
VERSION = 3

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
class Declarations:
    """What was read. An unchanged file gives the same object, so comparing two is quick."""

    scripts: Sequence[sql_files.SqlFile] = ()
    migrations: Sequence[Sequence[changes.Change]] = ()
    alembic: Sequence[Revision] = ()
    in_code: Sequence[Sequence[changes.Change]] = ()
    blocks: Mapping[str, prisma.Block] = field(default_factory=dict)
    outlines: Mapping[str, Outline] = field(default_factory=dict)
    revisions: Sequence[int] = ()  # Of the outlines' files, whose classes have resolved bases.


@dataclass(frozen=True)
class Defined:
    """What the declarations amount to."""

    sources: Sequence[Catalog] = ()  # The most trusted first.
    in_files: Catalog = field(default_factory=Catalog)  # Each table as its first source has it.
    models: Sequence[Model] = ()
    repositories: Repositories = field(default_factory=Repositories)
    drawn_on: Mapping[str, int] = field(default_factory=dict)  # Revisions of the models' bases.


@dataclass(frozen=True)
class Gathered:
    declarations: Declarations = Declarations()
    defined: Defined = Defined()
    catalog: Catalog = field(default_factory=Catalog)  # With live tables, and those only queried.
    accesses: Mapping[str, Sequence[Access]] = field(default_factory=dict)

    @property
    def problems(self) -> list[str]:
        return [script.problem for script in self.declarations.scripts if script.problem]


def sort_paths(files: Sequence[str], excluded: Sequence[str]) -> Paths:
    kept = [path for path in files if not any(fnmatchcase(path, each) for each in excluded)]
    code = list(filter(language_name, kept))
    return Paths(
        sql=sql_files.replay_order(p for p in kept if p.lower().endswith(sql_files.EXTENSIONS)),
        prisma=[path for path in kept if path.endswith(prisma.EXTENSION)],
        code=[path for path in code if not is_test_path(path)],
        tests=list(filter(is_test_path, code)),
    )


def gather(sources: Sources, paths: Paths, live: Sequence[Catalog], last: Gathered) -> Gathered:
    in_code = sources.extract(embedded.read, paths.code, version=VERSION, containing=embedded.SIGNS)
    read = _declarations(sources, paths, in_code)
    view, own = sources.view, last.defined
    bases = {path: view.revision(path) for path in own.drawn_on if path in view.sources}
    if read != last.declarations or bases != own.drawn_on:
        own = _defined(sources, read)
    defined = catalog.reconciled([*live, *own.sources])
    found = [
        *_by_entity(_in_strings(in_code), defined, own.models),
        *_prisma_calls(sources, paths, read.blocks),
        *_built(sources, paths),
        *_named_queries(sources, paths, read.scripts),
    ]
    whole = Catalog({**defined.tables, **_only_queried(defined, found).tables}, defined.enums)
    accesses: dict[str, list[Access]] = {}
    for path, access in (*found, *_in_tests(sources, paths, whole)):
        accesses.setdefault(path, []).append(access)
    return Gathered(read, own, whole, accesses)


def _declarations(
    sources: Sources,
    paths: Paths,
    in_code: Mapping[str, embedded.EmbeddedSql],
) -> Declarations:
    extract, view = sources.extract, sources.view
    scripts = extract(sql_files.read, paths.sql, version=VERSION)
    blocks = extract(prisma.read_blocks, paths.prisma, version=VERSION)
    steps = extract(blueprints.read, paths.of(".php"), version=VERSION, containing=blueprints.SIGNS)
    # Rails keeps the outcome of its migrations in `schema.rb`, or in `structure.sql`.
    ruby = [path for path in paths.of(".rb") if "db/" in path]
    dumps = [path for path in (*ruby, *paths.sql) if path.endswith(("schema.rb", "structure.sql"))]
    ruby = [path for path in ruby if path in dumps or not dumps]
    steps = {
        **steps,
        **extract(migrations.read_rails, ruby, version=VERSION, containing=migrations.RAILS_SIGNS),
    }
    python = [path for path in paths.of(".py") if "versions/" in path]
    alembic = extract(
        migrations.read_alembic, python, version=VERSION, containing=migrations.ALEMBIC_SIGNS
    )
    outlines: dict[str, Outline] = {}
    for extension, signs in listed.SIGNS.items():
        parsed = sorted(view.sources & set(paths.of(extension)))
        outlines |= extract(listed.read_outline, parsed, version=VERSION, containing=signs)
    return Declarations(
        scripts=[scripts[path] for path in paths.sql if path in scripts],
        migrations=[steps[path] for path in sorted(steps, key=posixpath.basename)],
        alembic=[alembic[path] for path in sorted(alembic)],
        in_code=[in_code[path].changes for path in sorted(in_code) if in_code[path].changes],
        blocks={block.name: block for path in sorted(blocks) for block in blocks[path]},
        outlines=dict(sorted(outlines.items())),
        revisions=[view.revision(path) for path in sorted(outlines)],
    )


def _defined(sources: Sources, read: Declarations) -> Defined:
    def outline_of(path: str) -> Outline:
        return sources.extract(listed.read_outline, [path], version=VERSION).get(path, ())

    classes = Classes(sources.view, read.outlines, outline_of)
    migrated = (*read.migrations, ef_core.snapshot(classes))
    histories = ([script.changes for script in read.scripts], migrated, read.in_code)
    found = [changes.replay(chain.from_iterable(history)) for history in histories]
    from_models, models = listed.declared(classes, read.blocks)
    alembic = migrations.in_order(read.alembic, catalog.merged([*found, from_models]))
    found += [from_models, changes.replay(alembic)]
    queried = repositories.read(classes, models)
    drawn_on = {path: sources.view.revision(path) for path in classes.drawn_on}
    return Defined(found, catalog.merged(found), models, queried, drawn_on)


def _by_entity(found: Found, defined: Catalog, models: Sequence[Model]) -> Found:
    """JPQL names an entity where SQL names a table, and joins along its fields."""
    tables = {each.name: each.table for each in models if each.orm == jpa.read.name}
    for path, access in found:
        if tables and path.endswith((".java", ".kt")) and not defined.find(access.table):
            yield path, access._replace(table=tables.get(access.table, access.table), plain=False)
        else:
            yield path, access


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
