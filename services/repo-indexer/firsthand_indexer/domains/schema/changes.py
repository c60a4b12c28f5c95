"""What a DDL statement does, and the replay of such changes into a catalog."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

from firsthand.messages.runtime import EnumType, ForeignKey, Table, TableColumn, TableIndex

from .catalog import Catalog, key


@dataclass(frozen=True)
class Create:
    table: Table
    if_missing: bool = False
    like: str = ""
    parts: tuple["Change", ...] = ()  # Its columns and constraints.


@dataclass(frozen=True)
class Drop:
    """Of a table, a view or an enum. In PostgreSQL they share one set of names."""

    name: str


@dataclass(frozen=True)
class Rename:
    """Of a table, a view, an enum or an index."""

    name: str
    new_name: str


@dataclass(frozen=True)
class SetColumn:
    table: str
    column: TableColumn
    if_missing: bool = False


@dataclass(frozen=True)
class AlterColumn:
    table: str
    name: str
    fields: dict[str, str | bool | None]


@dataclass(frozen=True)
class RenameColumn:
    table: str
    name: str
    new_name: str


@dataclass(frozen=True)
class DropColumn:
    table: str
    name: str


@dataclass(frozen=True)
class SetPrimaryKey:
    table: str
    columns: tuple[str, ...]


@dataclass(frozen=True)
class PromoteIndex:
    """Makes a unique index the primary key."""

    table: str
    name: str


@dataclass(frozen=True)
class DropConstraint:
    """Of a constraint or an index. Without a table, wherever it is."""

    table: str
    name: str


@dataclass(frozen=True)
class SetEnumValue:
    """Adds a value at the end, `before` or `after` another, or in place of it (`instead`)."""

    name: str
    value: str
    place: str = ""
    other: str = ""


ColumnChange: TypeAlias = SetColumn | AlterColumn | RenameColumn | DropColumn | SetPrimaryKey
TableChange: TypeAlias = ColumnChange | ForeignKey | TableIndex | PromoteIndex
Change: TypeAlias = Create | Drop | Rename | DropConstraint | EnumType | SetEnumValue | TableChange


def replay(changes: Iterable[Change]) -> Catalog:
    """A change to something that does not exist is passed over."""
    tables: dict[str, Table] = {}
    enums: dict[str, EnumType] = {}
    _apply(changes, tables, enums)
    return Catalog(tables, enums)


def _apply(changes: Iterable[Change], tables: dict[str, Table], enums: dict[str, EnumType]) -> None:
    for change in changes:
        match change:
            case Create(table, if_missing, like, parts):
                if not (if_missing and key(table.name) in tables):
                    inherited = tables[key(like)].columns if key(like) in tables else ()
                    tables[key(table.name)] = replace(table, columns=inherited)
                    _apply(parts, tables, enums)
            case Drop(name):
                # References to it stay: SQLite alters a table by dropping it and renaming a copy.
                tables.pop(key(name), None)
                enums.pop(key(name), None)
            case Rename():
                _rename(tables, enums, change)
            case DropConstraint(table, name):
                owners = [key(table)] if table else _owners_of_index(tables, key(name))
                for each in tables.keys() & owners:
                    tables[each] = _without_constraint(tables[each], key(name))
            case EnumType():
                enums[key(change.name)] = change
            case SetEnumValue():
                if known := enums.get(key(change.name)):
                    enums[key(change.name)] = _with_value(known, change)
            case _ if key(change.table) in tables:
                tables[key(change.table)] = _altered(tables[key(change.table)], change)
                if isinstance(change, RenameColumn):
                    _retarget_column(tables, change)


def _rename(tables: dict[str, Table], enums: dict[str, EnumType], change: Rename) -> None:
    old, new = key(change.name), change.new_name
    if old in enums:
        enums[key(new)] = replace(enums.pop(old), name=new)
    if old in tables:
        tables[key(new)] = replace(tables.pop(old), name=new)

    def renamed(name: str) -> str:
        return new if key(name) == old else name

    for name, table in tables.items():
        tables[name] = replace(
            table,
            columns=tuple(
                replace(each, type=new) if key(new) in enums and key(each.type) == old else each
                for each in table.columns
            ),
            foreign_keys=tuple(
                replace(each, table=table.name, target_table=renamed(each.target_table))
                for each in table.foreign_keys
            ),
            indexes=tuple(
                replace(each, table=table.name, name=renamed(each.name)) for each in table.indexes
            ),
        )


def _altered(table: Table, change: TableChange) -> Table:
    match change:
        case ForeignKey():
            added = replace(change, table=table.name)
            kept = [each for each in table.foreign_keys if not _same_reference(each, added)]
            return replace(table, foreign_keys=(*kept, added))
        case TableIndex():
            index = replace(change, table=table.name)
            others = [each for each in table.indexes if not _same_index(each, index)]
            return replace(table, indexes=(*others, index))
        case SetColumn(_, column, if_missing):
            if all(key(each.name) != key(column.name) for each in table.columns):
                return replace(table, columns=(*table.columns, column))
            if if_missing:
                return table
            return _with_column(table, column.name, lambda old: _redefined(old, column))
        case AlterColumn(_, name, fields):
            return _with_column(table, name, lambda old: replace(old, **fields))  # type: ignore[arg-type]
        case RenameColumn():
            return _with_renamed_column(table, change)
        case DropColumn(_, name):
            return replace(
                table,
                columns=tuple(each for each in table.columns if key(each.name) != key(name)),
                foreign_keys=tuple(k for k in table.foreign_keys if not _has(k.columns, name)),
                indexes=tuple(each for each in table.indexes if not _has(each.columns, name)),
            )
        case SetPrimaryKey(_, names):
            return _with_primary_key(table, names)
        case PromoteIndex(_, name):
            for index in table.indexes:
                if key(index.name) == key(name):
                    return _with_primary_key(_without_index(table, index), index.columns)
            return table


def _without_index(table: Table, index: TableIndex) -> Table:
    return replace(table, indexes=tuple(each for each in table.indexes if each is not index))


def _same_reference(one: ForeignKey, other: ForeignKey) -> bool:
    return (one.columns, key(one.target_table)) == (other.columns, key(other.target_table))


def _same_index(one: TableIndex, other: TableIndex) -> bool:
    return key(one.name) == key(other.name) if one.name else one == other


def _has(names: Iterable[str], name: str) -> bool:
    return key(name) in map(key, names)


def _redefined(old: TableColumn, new: TableColumn) -> TableColumn:
    return replace(new, primary_key=True, nullable=False) if old.primary_key else new


def _with_column(table: Table, name: str, edit: Callable[[TableColumn], TableColumn]) -> Table:
    columns = (edit(each) if key(each.name) == key(name) else each for each in table.columns)
    return replace(table, columns=tuple(columns))


def _with_primary_key(table: Table, names: tuple[str, ...]) -> Table:
    columns = [
        replace(column, primary_key=True, nullable=False)
        if _has(names, column.name)
        else replace(column, primary_key=False)
        for column in table.columns
    ]
    return replace(table, columns=tuple(columns))


def _swapped(names: tuple[str, ...], change: RenameColumn) -> tuple[str, ...]:
    return tuple(change.new_name if key(name) == key(change.name) else name for name in names)


def _with_renamed_column(table: Table, change: RenameColumn) -> Table:
    # A dump of the final schema, replayed before the migrations, has the new name already.
    if not _has((column.name for column in table.columns), change.name):
        return table
    if key(change.name) != key(change.new_name):
        table = _altered(table, DropColumn(table.name, change.new_name))
    keys = (replace(each, columns=_swapped(each.columns, change)) for each in table.foreign_keys)
    indexes = (replace(each, columns=_swapped(each.columns, change)) for each in table.indexes)
    table = replace(table, foreign_keys=tuple(keys), indexes=tuple(indexes))
    return _with_column(table, change.name, lambda old: replace(old, name=change.new_name))


def _retarget_column(tables: dict[str, Table], change: RenameColumn) -> None:
    for name, table in tables.items():
        keys = [
            replace(each, target_columns=_swapped(each.target_columns, change))
            if key(each.target_table) == key(change.table)
            else each
            for each in table.foreign_keys
        ]
        tables[name] = replace(table, foreign_keys=tuple(keys))


def _owners_of_index(tables: dict[str, Table], name: str) -> list[str]:
    bare = name.rpartition(".")[2]
    return [
        each
        for each, table in tables.items()
        if bare.startswith(f"{each}_") or _has((index.name for index in table.indexes), bare)
    ]


def _without_constraint(table: Table, name: str) -> Table:
    """An unnamed constraint answers to the name that PostgreSQL or MySQL gives it.

    PostgreSQL's starts with the name that the table had at the time, so only its end is compared.
    """
    bare, name = key(table.name).rpartition(".")[2], name.rpartition(".")[2]
    if name.endswith("_pkey"):
        return _with_primary_key(table, ())

    def is_named(own: str, columns: tuple[str, ...], suffix: str, in_mysql: str) -> bool:
        if own:
            return key(own) == name
        return name == key(in_mysql) or name.endswith(key("_".join(("", *columns, suffix))))

    keys = [
        each
        for number, each in enumerate(table.foreign_keys, 1)
        if not is_named(each.name, each.columns, "fkey", f"{bare}_ibfk_{number}")
    ]
    indexes = [
        each
        for each in table.indexes
        if not is_named(
            each.name, each.columns, "key" if each.unique else "idx", "".join(each.columns[:1])
        )
    ]
    return replace(table, foreign_keys=tuple(keys), indexes=tuple(indexes))


def _with_value(enum: EnumType, change: SetEnumValue) -> EnumType:
    values = list(enum.values)
    if change.value in values:
        return enum
    if change.other not in values:
        values.append(change.value)
    elif change.place == "instead":
        values[values.index(change.other)] = change.value
    else:
        values.insert(values.index(change.other) + (change.place == "after"), change.value)
    return replace(enum, values=tuple(values))
