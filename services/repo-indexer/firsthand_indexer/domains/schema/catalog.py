"""Tables and enums by name, whatever they were read from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import not_

from firsthand.messages.runtime import EnumType, ForeignKey, Table, TableColumn

TABLE = "table"
VIEW = "view"

# How a table is known, from the most trusted source to the least.
INTROSPECTION = "introspection"
DDL = "ddl"
MIGRATION = "migration"
ORM = "orm"
SQL = "sql"

DEFAULT_SCHEMAS = frozenset({"", "public", "main", "dbo"})


@dataclass(frozen=True)
class Catalog:
    """Keys are names as `key` gives them."""

    tables: Mapping[str, Table] = field(default_factory=dict)
    enums: Mapping[str, EnumType] = field(default_factory=dict)

    def find(self, name: str) -> Table | None:
        """A table by its name, or by its name in another schema if only one has it."""
        wanted = key(name)
        if wanted in self.tables:
            return self.tables[wanted]
        bare = wanted.rpartition(".")[2]
        if bare != wanted:
            return self.tables.get(bare)
        found = [table for each, table in self.tables.items() if each.endswith(f".{bare}")]
        return found[0] if len(found) == 1 else None


def qualified(schema: str, name: str) -> str:
    return name if schema.lower() in DEFAULT_SCHEMAS else f"{schema}.{name}"


def key(name: str) -> str:
    """Databases disagree on when case matters, and hardly a schema depends on it."""
    return name.lower()


def of(tables: Iterable[Table], enums: Iterable[EnumType] = ()) -> Catalog:
    return Catalog({key(each.name): each for each in tables}, {key(e.name): e for e in enums})


def merged(catalogs: Iterable[Catalog]) -> Catalog:
    """The first catalog that has a name decides what it is."""
    tables: dict[str, Table] = {}
    enums: dict[str, EnumType] = {}
    for catalog in catalogs:
        tables = {**catalog.tables, **tables}
        enums = {**catalog.enums, **enums}
    whole = Catalog(tables, enums)
    completed = {
        name: replace(table, foreign_keys=tuple(_completed(whole, k) for k in table.foreign_keys))
        for name, table in sorted(tables.items())
    }
    return Catalog(completed, dict(sorted(enums.items())))


def reconciled(catalogs: Sequence[Catalog]) -> Catalog:
    """As `merged`, but a table also gets the columns that only a later source has, and says where
    its sources disagree. Nothing is added to what a live database says."""
    whole = merged(catalogs)
    tables = dict(whole.tables)
    for name, first in whole.tables.items():
        sources = [each.tables[name] for each in catalogs if name in each.tables]
        described = [each for each in sources if each.columns]
        columns: dict[str, TableColumn] = {}
        for column in (column for each in described for column in each.columns):
            columns.setdefault(_column_key(column), column)
        if first.derivation != INTROSPECTION and len(columns) > len(
            set(map(_column_key, first.columns))
        ):
            tables[name] = replace(first, columns=tuple(columns.values()))
        if found := tuple(_disagreements(described, columns)):
            tables[name] = replace(tables[name], disagreements=found)
    return Catalog(tables, whole.enums)


def has_column(table: Table, name: str) -> bool:
    return _column_key(TableColumn(name=name)) in map(_column_key, table.columns)


def _column_key(column: TableColumn) -> str:
    """An ORM's naming strategy may turn `firstName` into `first_name`."""
    return key(column.name).replace("_", "")


def _disagreements(sources: Sequence[Table], columns: Mapping[str, TableColumn]) -> Iterator[str]:
    held = [set(map(_column_key, each.columns)) for each in sources]
    groups: dict[tuple[bool, ...], list[str]] = {}
    for name, column in columns.items():
        groups.setdefault(tuple(name in each for each in held), []).append(column.name)
    for has, names in groups.items():
        if not all(has):
            labels = [f"{each.evidence} ({each.derivation})" for each in sources]
            found, lacking = (
                " and ".join(compress(labels, side)) for side in (has, map(not_, has))
            )
            yield f"{', '.join(names)}: in {found}, but not in {lacking}"


def _completed(catalog: Catalog, foreign_key: ForeignKey) -> ForeignKey:
    """A reference that names no columns means the target's primary key."""
    target = catalog.find(foreign_key.target_table)
    if target is None:
        return foreign_key
    columns = foreign_key.target_columns or primary_key(target)
    return replace(foreign_key, target_table=target.name, target_columns=columns)


def primary_key(table: Table) -> tuple[str, ...]:
    return tuple(column.name for column in table.columns if column.primary_key)


def on_delete(action: str) -> str:
    spelt = " ".join(action.upper().split())
    return "" if spelt == "NO ACTION" else spelt


def stable_text(table: Table) -> str:
    """What a table is, without where it stands or the order of its parts."""
    lines = [_column_text(column) for column in table.columns]
    lines += [
        f"foreign key {each.columns} {each.target_table} {each.target_columns} {each.on_delete}"
        for each in table.foreign_keys
    ]
    lines += [f"index {each.columns} {each.unique} {each.where}" for each in table.indexes]
    return "\n".join([f"{table.kind} {table.name}", *sorted(lines)]).lower()


def _column_text(column: TableColumn) -> str:
    return f"{column.name} {column.type} {column.nullable} {column.default} {column.primary_key}"
