"""Laravel's migrations, which hold the columns that its models leave unsaid."""

import re
from collections.abc import Iterator

from firsthand.messages.runtime import EnumType, ForeignKey, Table, TableColumn, TableIndex
from firsthand_indexer.analysis.outline.reading import outline
from firsthand_indexer.analysis.outline.terms import (
    Call,
    Class,
    Function,
    Items,
    Return,
    chain_of,
    name_of,
    text_of,
    texts_of,
)
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.domains.schema.changes import Change

from .eloquent import plural
from .models import snake_case

SIGNS = rb"extends Migration\b"

_MARKS = re.compile(rb"Schema::|\$table\b|\$\w+->")
_KEYS = re.compile(r"id|\w*[iI]ncrements")
# Each adds these columns; `{}` is its argument.
_SHORTHANDS = {
    "timestamps": ("created_at", "updated_at"),
    "timestampsTz": ("created_at", "updated_at"),
    "nullableTimestamps": ("created_at", "updated_at"),
    "softDeletes": ("deleted_at",),
    "softDeletesTz": ("deleted_at",),
    "rememberToken": ("remember_token",),
    "morphs": ("{}_type", "{}_id"),
    "uuidMorphs": ("{}_type", "{}_id"),
    "nullableMorphs": ("{}_type", "{}_id"),
}
_INDEXES = ("unique", "index", "fullText", "spatialIndex")
_ON_DELETE = {
    "cascadeOnDelete": "CASCADE",
    "nullOnDelete": "SET NULL",
    "restrictOnDelete": "RESTRICT",
}
_TABLE_OPTIONS = ("comment", "engine", "charset", "collation")


def read(path: str, content: bytes) -> tuple[Change, ...]:
    found: list[Change] = []
    for statement in outline(path, content, _MARKS):
        migration = statement.value if isinstance(statement, Return) else statement
        for method in migration.body if isinstance(migration, Class) else ():
            if isinstance(method, Function) and method.name == "up":
                calls = (each for each in method.body if isinstance(each, Call))
                found += (change for call in calls for change in _statement(call, path))
    return tuple(found)


def _names(call: Call | None) -> tuple[str, ...]:
    return texts_of(call.arguments[0]) if call and call.arguments else ()


def _statement(call: Call, path: str) -> Iterator[Change]:
    match name_of(call), texts_of(Items(call.arguments)), call.arguments[-1:]:
        case "rename", (old, new), _:
            yield changes.Rename(old, new)
        case "drop" | "dropIfExists", (name,), _:
            yield changes.Drop(name)
        case "create" | "table" as action, (name,), (Function(body=body),):
            if action == "create":
                table = Table(
                    name=name,
                    kind=catalog.TABLE,
                    derivation=catalog.MIGRATION,
                    evidence=f"{path}:{call.line}",
                )
                yield changes.Create(table)
            for step in filter(None, map(chain_of, body)):
                yield from _step(name, step, f"{path}:{next(iter(step.values())).line}")


def _step(table: str, chain: dict[str, Call], evidence: str) -> Iterator[Change]:
    action, call = next(iter(chain.items()))
    names = _names(call)
    if action in _SHORTHANDS:
        for each in _SHORTHANDS[action]:
            column = TableColumn(name=each.format(*names or ("",)), nullable=action != "morphs")
            yield changes.SetColumn(table, column)
    elif action == "dropColumn":
        yield from (
            changes.DropColumn(table, name) for each in call.arguments for name in texts_of(each)
        )
    elif action == "renameColumn" and len(pair := texts_of(Items(call.arguments))) == 2:
        yield changes.RenameColumn(table, *pair)
    elif action in ("dropForeign", "dropUnique", "dropIndex") and names:
        is_listed = isinstance(call.arguments[0], Items)
        named = _constraint(table, names, action.removeprefix("drop")) if is_listed else names[0]
        yield changes.DropConstraint(table, named)
    elif action == "dropConstrainedForeignId":
        yield from (changes.DropColumn(table, name) for name in names)
    elif action == "primary":
        yield changes.SetPrimaryKey(table, names)
    elif action in _INDEXES:
        yield _index(table, names, action, "".join(map(text_of, call.arguments[1:2])))
    elif action == "foreign" and _names(chain.get("on")):
        yield _foreign_key(table, names, _names(chain["on"])[0], chain, evidence)
    elif not action.startswith(("drop", "rename")) and action not in _TABLE_OPTIONS:
        yield from _column(table, chain, evidence)


def _constraint(table: str, columns: tuple[str, ...], kind: str) -> str:
    """The name that Laravel gives one."""
    return "_".join((table, *columns, kind)).lower()


def _index(table: str, columns: tuple[str, ...], kind: str, name: str = "") -> TableIndex:
    named = name or _constraint(table, columns, kind)
    return TableIndex(name=named, table=table, columns=columns, unique=kind == "unique")


def _column(table: str, chain: dict[str, Call], evidence: str) -> Iterator[Change]:
    kind, call = next(iter(chain.items()))
    name = "".join(_names(call)) or ("id" if kind == "id" else "")
    if kind == "foreignIdFor" and call.arguments:
        name = f"{snake_case(name_of(call.arguments[0]))}_id"
    if not name:
        return
    column = TableColumn(
        name=name,
        type=kind,
        nullable="nullable" in chain and _names(chain["nullable"]) != ("false",),
        default=next(iter(_names(chain.get("default"))), None),
        primary_key=bool(_KEYS.fullmatch(kind)) or "primary" in chain,
    )
    yield changes.SetColumn(table, column)
    yield from (_index(table, (name,), each) for each in _INDEXES if each in chain)
    if kind == "enum" and call.arguments[1:]:
        yield EnumType(name=f"{table}.{name}", values=texts_of(call.arguments[1]))
    if reference := chain.get("constrained") or chain.get("on"):
        target = "".join(_names(reference)) or text_of(reference.keywords.get("table"))
        yield _foreign_key(
            table, (name,), target or plural(name.removesuffix("_id")), chain, evidence
        )


def _foreign_key(
    table: str, columns: tuple[str, ...], target: str, chain: dict[str, Call], evidence: str
) -> ForeignKey:
    actions = [
        *_names(chain.get("onDelete")),
        *(_ON_DELETE[each] for each in chain if each in _ON_DELETE),
    ]
    return ForeignKey(
        name=_constraint(table, columns, "foreign"),
        table=table,
        columns=columns,
        target_table=target,
        target_columns=_names(chain.get("references")),
        on_delete=catalog.on_delete("".join(actions[:1])),
        evidence=evidence,
    )
