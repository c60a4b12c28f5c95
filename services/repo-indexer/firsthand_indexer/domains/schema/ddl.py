"""Reads DDL statements as changes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from sqlglot import exp

from firsthand.messages.runtime import EnumType, ForeignKey, Table, TableColumn, TableIndex

from . import catalog, changes
from .changes import Change
from .parsing import parse, table_name
from .script_splitter import Statement

_FLAGS = re.IGNORECASE | re.DOTALL
_WORD = r"""(?:[\w$]+|"[^"]+"|`[^`]+`|\[[^\]]+\])"""
_NAME = rf"{_WORD}(?:\.{_WORD})?"
_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`"""
_VALUE = r"'((?:[^']|'')*)'"
# Words between a verb and its object that say nothing which a catalog keeps.
_MODIFIERS = re.compile(
    r"^(CREATE|ALTER|DROP)(?:\s+(?:OR\s+(?:REPLACE|ALTER)|UNLOGGED|FOREIGN|RECURSIVE|FULLTEXT"
    r"|SPATIAL|(?:ALGORITHM|DEFINER)\s*=\s*\S+|SQL\s+SECURITY\s+\w+)(?=\s))+",
    _FLAGS,
)
_STRUCTURAL = re.compile(
    r"CREATE\s+(?:(?:VIRTUAL|MATERIALIZED|UNIQUE|(?:NON)?CLUSTERED)\s+)*"
    r"(?:TABLE|VIEW|INDEX|TYPE\s+\S+\s+AS\s+ENUM)\b"
    r"|(?:ALTER|DROP|RENAME)\s+(?:MATERIALIZED\s+)?(?:TABLE|VIEW|INDEX|TYPE)\b",
    _FLAGS,
)
_ALTER_TABLE = re.compile(
    rf"(ALTER\s+TABLE\s+(?:IF\s+EXISTS\s+)?(?:ONLY\s+)?{_NAME})\s+(.*)", _FLAGS
)
# The other actions of ALTER TABLE set owners, storage, triggers and the like.
_STRUCTURAL_ACTION = re.compile(
    r"(?:ADD|DROP|RENAME|MODIFY|CHANGE)\b"
    r"(?!\s+(?:PARTITION|CHECK|CONSTRAINT\s+\S+\s+(?:TO|CHECK))\b)"
    r"|ALTER\s+(?:COLUMN\s+)?\S+\s+(?:TYPE|(?:SET|DROP)\s+(?:DATA|NOT|DEFAULT))\b"
    r"|SET\s+SCHEMA\b",
    _FLAGS,
)
_LIST_TOKEN = re.compile(rf"{_QUOTED}|[(),]")
# Clauses that sqlglot refuses, and that say nothing which a catalog keeps.
_INERT_CLAUSES = (
    r"WITH\s+(?:NO\s+)?DATA$",
    r"WITH\s+(?:LOCAL\s+|CASCADED\s+)?CHECK\s+OPTION$",
    r"WITH\s+(?:NO)?CHECK(?=\s+ADD)",
    r"WITH\s*\(\s*(?:security_\w+|check_option)\b[^()]*\)",
    r"WITHOUT\s+ROWID\b,?",
    r"ON\s+CONFLICT\s+(?:ROLLBACK|ABORT|FAIL|IGNORE|REPLACE)\b",
    r"AUTOINCREMENT(?=\s*\))",
    r"NOT\s+DEFERRABLE\b(?:\s+INITIALLY\s+\w+)?",
    r"NO\s+INHERIT\b",
    r"IF\s+EXISTS(?=\s*$|\s+CASCADE\s*$)",  # H2 and HSQLDB put it after the name.
    r"NULLS\s+(?:NOT\s+)?DISTINCT\b",
    rf"TABLESPACE\s+{_WORD}(?=$|\s+WHERE\b)",
    r"USING\s+(?:BTREE|HASH)(?=\s+ON\s+(?!DELETE|UPDATE))",
    r"(?<=\bON )ONLY\b",
    rf"main\.(?={_WORD}\s+ON\s+{_WORD}\s*\()",
)
_INERT = re.compile(
    rf"({_QUOTED})|\b(?:{'|'.join(_INERT_CLAUSES)})|(?<=\bON DELETE SET NULL)\s*\([^()]*\)", _FLAGS
)
_CREATE_TABLE = re.compile(rf"(CREATE\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?{_NAME})\s*\((.*)", _FLAGS)
# Another statement after a table's closing bracket, for want of a semicolon.
_RUN_ON = re.compile(r"\n\s*(?:CREATE|ALTER|DROP)\s+(?:UNIQUE\s+)?(?:TABLE|INDEX|VIEW)\b", _FLAGS)
_VIRTUAL_TABLE = re.compile(
    rf"CREATE\s+VIRTUAL\s+TABLE\s+(IF\s+NOT\s+EXISTS\s+)?({_NAME})\s+USING\s+(\w+)\s*\(?(.*)",
    _FLAGS,
)
# The modules whose arguments are columns, apart from options. Any other's columns are its own.
_MODULES_WITH_COLUMNS = re.compile(r"fts[345]|rtree(?:_i32)?|vec0", _FLAGS)
_MODULE_COLUMN = re.compile(rf"\+?(?!tokenize\b)({_WORD}|'[^']+')(?:\s+[^=\s].*)?", _FLAGS)
_ADD_COLUMN = re.compile(r"ADD\s+(?:COLUMN\s+)?(?:IF\s+NOT\s+EXISTS\s+)?(.*)", _FLAGS)
_RULE = (
    r"(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|NOT|NULL|DEFAULT|COLLATE|REFERENCES|GENERATED"
    r"|AS)\b"
)
# A name, a type of any words or of none, and the rules that follow.
_PLAIN_COLUMN = re.compile(
    rf"(?!{_RULE}|(?:KEY|INDEX|EXCLUDE|LIKE|FULLTEXT|SPATIAL)\b)({_WORD})"
    rf"((?:\s+(?!{_RULE})\w+)*(?:\s*\([\d\s,]*\))?)(\s+{_RULE}.*)?",
    _FLAGS,
)
_FROM_INDEX = re.compile(
    rf"ADD\s+(?:CONSTRAINT\s+({_WORD})\s+)?(?:(PRIMARY\s+KEY)|UNIQUE)\s+USING\s+INDEX\s+({_WORD})",
    _FLAGS,
)
_SET_SCHEMA = re.compile(rf"SET\s+SCHEMA\s+({_WORD})", _FLAGS)
_CREATE_VIEW = re.compile(
    rf"[\w\s]{{1,40}}?\bVIEW\s+(?:IF\s+NOT\s+EXISTS\s+)?({_NAME})\s+AS\b", _FLAGS
)
_ANONYMOUS_BLOCK = re.compile(r"DO\s+(\$\w*\$)(.*)\1", _FLAGS)
_GUARDED = re.compile(r"(?:\bBEGIN|\bTHEN|;)\s*((?:CREATE|ALTER|DROP)\s[^;]*)", _FLAGS)
_RENAME = re.compile(
    rf"ALTER\s+(?:TYPE|INDEX|(?:MATERIALIZED\s+)?VIEW)\s+(?:IF\s+EXISTS\s+)?({_NAME})"
    rf"\s+RENAME\s+TO\s+({_NAME})",
    _FLAGS,
)
_RENAMED_PAIR = re.compile(rf"({_NAME})\s+TO\s+({_NAME})", _FLAGS)
_ADD_VALUE = re.compile(
    rf"ALTER\s+TYPE\s+({_NAME})\s+ADD\s+VALUE\s+(?:IF\s+NOT\s+EXISTS\s+)?{_VALUE}"
    rf"(?:\s+(BEFORE|AFTER)\s+{_VALUE})?",
    _FLAGS,
)
_RENAME_VALUE = re.compile(
    rf"ALTER\s+TYPE\s+({_NAME})\s+RENAME\s+VALUE\s+{_VALUE}\s+TO\s+{_VALUE}", _FLAGS
)


@dataclass(frozen=True)
class _Place:
    table: str
    dialect: str
    evidence: str


def read(
    statements: Iterable[Statement], path: str, dialect: str
) -> tuple[list[Change], list[int]]:
    """The changes, and the lines of the structural statements that could not be read whole."""
    found: list[Change] = []
    unread = []
    for statement in statements:
        for text in _simple_statements(statement.text):
            try:
                results = list(_read(text, dialect, f"{path}:{statement.line}"))
            except (AttributeError, KeyError):  # Some dialect's tree has another shape.
                results = [None]
            found += filter(None, results)
            if None in results and statement.line not in unread:
                unread.append(statement.line)
    return found, unread


def _simple_statements(statement: str) -> Iterator[str]:
    """One for each action, so that an action that cannot be read costs only itself."""
    block = _ANONYMOUS_BLOCK.match(statement)
    for text in _GUARDED.findall(block[2]) if block else [statement]:
        text = _MODIFIERS.sub(r"\1", text)
        if not _STRUCTURAL.match(text):
            continue
        text = _INERT.sub(r"\1", text).strip()
        if altered := _ALTER_TABLE.match(text):
            actions = filter(_STRUCTURAL_ACTION.match, _listed(altered[2]))
            yield from (f"{altered[1]} {action}" for action in actions)
        else:
            yield text


def _listed(text: str) -> Iterator[str]:
    """The items of a list, up to the bracket that closes it."""
    depth = start = 0
    for token in _LIST_TOKEN.finditer(text):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth < 0 or (depth == 0 and token[0] == ","):
            yield text[start : token.start()].strip()
            start = token.end()
        if depth < 0:
            return
    yield text[start:].strip()


def _read(text: str, dialect: str, evidence: str) -> Iterator[Change | None]:
    """None stands for what could not be read."""
    if re.match(r"ALTER\s+(?!TABLE)|RENAME", text, _FLAGS):
        yield from _unknown_to_sqlglot(text)
    elif virtual := _VIRTUAL_TABLE.match(text):
        yield _virtual_table(virtual, evidence)
    elif parsed := parse(text, dialect):
        yield from _statement(*parsed, evidence)
    elif altered := _ALTER_TABLE.match(text):
        yield from _refused_action(altered[2], _Place(_named_by(altered[1]), dialect, evidence))
    elif created := _CREATE_TABLE.match(text):
        yield from _piecemeal(created[1], created[2], dialect, evidence)
    else:
        if view := _CREATE_VIEW.match(text):
            yield changes.Create(_table(_unquoted(view[1]), catalog.VIEW, evidence))
        yield None


def _unknown_to_sqlglot(text: str) -> Iterator[Change]:
    if found := _ADD_VALUE.match(text):
        value, place, other = (part.replace("''", "'") for part in found.groups("")[1:])
        yield changes.SetEnumValue(_unquoted(found[1]), value, place.lower(), other)
    elif found := _RENAME_VALUE.match(text):
        yield changes.SetEnumValue(_unquoted(found[1]), found[3], "instead", found[2])
    elif found := _RENAME.match(text):
        yield changes.Rename(_unquoted(found[1]), _unquoted(found[2]))
    elif text.upper().startswith("RENAME"):
        for old, new in _RENAMED_PAIR.findall(text):
            yield changes.Rename(_unquoted(old), _unquoted(new))


def _bare(word: str) -> str:
    return re.sub(r'["`]|\[([^\]]+)\]', r"\1", word)


def _unquoted(name: str) -> str:
    schema, _, bare = _bare(name).rpartition(".")
    return catalog.qualified(schema, bare)


def _named_by(heading: str) -> str:
    return _unquoted(re.findall(_NAME, heading)[-1])


def _virtual_table(statement: re.Match[str], evidence: str) -> Change:
    if_missing, name, module, arguments = statement.groups()
    table = _table(_unquoted(name), catalog.TABLE, evidence)
    listed = _listed(arguments) if _MODULES_WITH_COLUMNS.fullmatch(module) else ()
    names = (_bare(each[1]).strip("'") for each in map(_MODULE_COLUMN.fullmatch, listed) if each)
    parts = (changes.SetColumn(table.name, TableColumn(name=each, nullable=True)) for each in names)
    return changes.Create(table, bool(if_missing), parts=tuple(parts))


def _piecemeal(heading: str, rest: str, dialect: str, evidence: str) -> Iterator[Change | None]:
    """A table that sqlglot refuses for one column or option still has its others."""
    place = _Place(_named_by(heading), dialect, evidence)
    parts = [part for element in _listed(rest) for part in _element(element, place)]
    table = _table(place.table, catalog.TABLE, evidence)
    yield changes.Create(table, "EXISTS" in heading.upper(), parts=tuple(filter(None, parts)))
    if None in parts or _RUN_ON.search(rest):
        yield None


def _element(text: str, place: _Place) -> list[Change | None]:
    """A column or a constraint. SQLite takes any words for a type, and sqlglot does not."""
    if (found := _parsed_element(text, place)) is not None:
        return [*found]
    if column := _PLAIN_COLUMN.fullmatch(text):
        name, kind, rules = column.groups("")
        if found := _parsed_element(f"{name} text{rules}", place):
            spelt = " ".join(kind.upper().split())
            return [*found, changes.AlterColumn(place.table, _bare(name), {"type": spelt})]
    return [None]


def _parsed_element(text: str, place: _Place) -> list[Change] | None:
    parsed = parse(f"CREATE TABLE t ({text})", place.dialect)
    if parsed and isinstance(schema := parsed[0].this, exp.Schema):
        return list(_elements(schema.expressions, replace(place, dialect=parsed[1])))
    return None


def _refused_action(action: str, place: _Place) -> Iterator[Change | None]:
    """An action of ALTER TABLE that sqlglot does not read."""
    table = place.table
    if found := _SET_SCHEMA.match(action):
        yield changes.Rename(table, catalog.qualified(_bare(found[1]), table.rpartition(".")[2]))
    elif found := _FROM_INDEX.match(action):
        name, is_primary, index = map(_bare, found.groups(""))
        yield (
            changes.PromoteIndex(table, index)
            if is_primary
            else changes.Rename(index, name or index)
        )
    elif (found := _ADD_COLUMN.match(action)) and _PLAIN_COLUMN.fullmatch(found[1]):
        yield from _element(found[1], place)
    else:
        yield None


def _table(name: str, kind: str, evidence: str) -> Table:
    return Table(name=name, kind=kind, derivation=catalog.DDL, evidence=evidence)


def _statement(tree: exp.Expr, dialect: str, evidence: str) -> Iterator[Change]:
    kind = tree.text("kind").upper() or str(tree.args.get("kind")).upper()
    if isinstance(tree, exp.Drop):
        for name in map(table_name, tree.args["tables"]):
            yield changes.DropConstraint("", name) if kind == "INDEX" else changes.Drop(name)
    elif isinstance(tree.this, exp.Index):
        yield _created_index(tree, dialect)
    elif isinstance(tree, exp.Alter):
        place = _Place(table_name(tree.this), dialect, evidence)
        for action in tree.args["actions"]:
            yield from _action(action, place)
    elif kind == "TYPE":
        yield _enum(table_name(tree.this), tree.expression)
    elif isinstance(tree, exp.Create):
        yield _created_table(tree, _Place(table_name(tree.this), dialect, evidence))


def _enum(name: str, values: exp.Expr) -> EnumType:
    return EnumType(name=name, values=tuple(value.name for value in values.expressions))


def _created_table(tree: exp.Create, place: _Place) -> Change:
    kind = catalog.VIEW if tree.kind == "VIEW" else catalog.TABLE
    model = tree.find(exp.LikeProperty, exp.PartitionedOfProperty, exp.InheritsProperty)
    like = table_name(model.this or model.expressions[0]) if model else ""
    elements = tree.this.expressions
    if not elements and isinstance(tree.expression, exp.Query):
        elements = [exp.to_identifier(name) for name in tree.expression.named_selects]
    table = _table(place.table, kind, place.evidence)
    return changes.Create(
        table, bool(tree.args.get("exists")), like, tuple(_elements(elements, place))
    )


def _created_index(tree: exp.Expr, dialect: str) -> TableIndex:
    index = tree.this
    parameters = index.args["params"].args
    where = parameters.get("where")
    return TableIndex(
        name=index.name,
        table=table_name(index.args["table"]),
        columns=_columns(parameters.get("columns") or (), dialect),
        unique=bool(tree.args.get("unique")),
        where=where.this.sql(dialect) if where else "",
    )


def _columns(parts: Iterable[exp.Expr], dialect: str) -> tuple[str, ...]:
    names = []
    for part in parts:
        while isinstance(part, exp.Ordered | exp.Opclass | exp.ColumnPrefix | exp.Collate):
            part = part.this
        names.append(
            part.name if isinstance(part, exp.Identifier | exp.Column) else part.sql(dialect)
        )
    return tuple(names)


def _elements(elements: Iterable[exp.Expr], place: _Place, name: str = "") -> Iterator[Change]:
    table, dialect = place.table, place.dialect
    for element in elements:
        match element:
            case exp.ColumnDef():
                yield from _column(element, place)
            case exp.Identifier():
                yield changes.SetColumn(table, TableColumn(name=element.name, nullable=True))
            case exp.Constraint():
                yield from _elements(element.expressions, place, element.name)
            case exp.PrimaryKey():
                yield changes.SetPrimaryKey(table, _columns(element.expressions, dialect))
            case exp.ForeignKey() if reference := element.args.get("reference"):
                yield _foreign_key(name, _columns(element.expressions, dialect), reference, place)
            case exp.UniqueColumnConstraint() if element.this:
                columns = _columns(element.this.expressions, dialect)
                own = name or element.this.name
                yield TableIndex(name=own, table=table, columns=columns, unique=True)
            case exp.IndexColumnConstraint():
                columns = _columns(element.expressions, dialect)
                yield TableIndex(name=element.name, table=table, columns=columns)


def _column(definition: exp.ColumnDef, place: _Place) -> Iterator[Change]:
    name, kind = definition.name, definition.kind
    column = TableColumn(name=name, type=_type(kind, place), nullable=True)
    more: list[Change] = []
    if kind and kind.is_type("enum"):
        more.append(_enum(f"{place.table}.{name}", kind))
    for constraint in definition.constraints:
        match rule := constraint.args.get("kind"):
            case exp.NotNullColumnConstraint():
                column = replace(column, nullable=bool(rule.args.get("allow_null")))
            case exp.DefaultColumnConstraint():
                column = replace(column, default=rule.this.sql(place.dialect))
            case exp.PrimaryKeyColumnConstraint():
                more.append(changes.SetPrimaryKey(place.table, (name,)))
            case exp.UniqueColumnConstraint():
                index = TableIndex(name=constraint.name, table=place.table, columns=(name,))
                more.append(replace(index, unique=True))
            case exp.Reference():
                more.append(_foreign_key(constraint.name, (name,), rule, place))
    yield changes.SetColumn(place.table, column, bool(definition.args.get("exists")))
    yield from more


def _type(kind: exp.Expr | None, place: _Place) -> str:
    if kind is None:
        return ""
    if isinstance(kind, exp.DataType) and kind.this is exp.DataType.Type.USERDEFINED:
        return _unquoted(kind.sql(place.dialect))
    # Written for SQLite, each type would become one of its five storage classes.
    spelt = kind.sql("" if place.dialect == "sqlite" else place.dialect)
    return re.sub(r"^INT$", "INTEGER", spelt)


def _foreign_key(
    name: str, columns: tuple[str, ...], reference: exp.Expr, place: _Place
) -> ForeignKey:
    options = [str(option).upper() for option in reference.args.get("options") or ()]
    action = next((each for each in options if each.startswith("ON DELETE")), "")
    return ForeignKey(
        name=name,
        table=place.table,
        columns=columns,
        target_table=table_name(reference.this),
        target_columns=_columns(reference.this.expressions, place.dialect),
        on_delete=catalog.on_delete(action.removeprefix("ON DELETE")),
        evidence=place.evidence,
    )


def _action(action: exp.Expr, place: _Place) -> Iterator[Change]:
    table = place.table
    match action:
        case exp.ColumnDef():
            yield from _column(action, place)
        case exp.AddConstraint() | exp.Schema():
            yield from _elements(action.expressions, place)
        case exp.ModifyColumn():
            if old := action.args.get("rename_from"):
                yield changes.RenameColumn(table, old.name, action.this.name)
            yield from _column(action.this, place)
        case exp.AlterColumn():
            yield changes.AlterColumn(table, action.name, _altered_fields(action, place))
        case exp.RenameColumn():
            yield changes.RenameColumn(table, action.this.name, action.args["to"].name)
        case exp.RenameIndex():
            yield changes.Rename(action.this.name, action.args["to"].name)
        case exp.AlterRename():
            schema = action.this.text("db") or table.rpartition(".")[0]
            yield changes.Rename(table, catalog.qualified(schema, action.this.name))
        case exp.DropPrimaryKey():
            yield changes.SetPrimaryKey(table, ())
        case exp.Drop():
            drop = changes.DropColumn if action.kind == "COLUMN" else changes.DropConstraint
            yield from (drop(table, each.name) for each in action.args["tables"])


def _altered_fields(action: exp.AlterColumn, place: _Place) -> dict[str, str | bool | None]:
    given = action.args
    if given.get("dtype"):
        return {"type": _type(given["dtype"], place)}
    if given.get("allow_null") is not None:
        return {"nullable": given["allow_null"]}
    return {"default": given["default"].sql(place.dialect) if given.get("default") else None}
