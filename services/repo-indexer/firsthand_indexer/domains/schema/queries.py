"""The tables that a statement reads and writes."""

import re
from collections.abc import Iterator

from sqlglot import exp

from firsthand_indexer.model.nodes import READ, WRITE

from .accesses import HOLE, Access
from .parsing import parse, table_name
from .script_splitter import Statement

# The placeholders of drivers and of string formatting, which no dialect knows all of.
_PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sdvq]\b|[#$]?\{[\w.!: ]*\}|\$\d+|\?\d*|(?<![:\w]):\w+")
_REPLACE = re.compile(r"^(?:REPLACE|INSERT\s+OR\s+\w+)\b", re.IGNORECASE)
_NAMED = re.compile(r"""\b(DELETE\s+FROM|INTO|UPDATE|FROM|JOIN)\s+["`\[]?([\w.]+)""", re.IGNORECASE)
_SIGNS_OF_SQL = re.compile(rf"^\W*[A-Z]{{4}}|[*=]|{HOLE}")
_SYSTEM = re.compile(
    r"(?:information_schema|pg_catalog|mysql|performance_schema|sys)\.|pg_|sqlite_|dual$", re.I
)
_WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.TruncateTable)


def accesses(statement: Statement, dialect: str) -> Iterator[Access]:
    text = _REPLACE.sub("INSERT", _PLACEHOLDER.sub(HOLE, statement.text))
    parsed = parse(text, dialect)
    found = _parsed(parsed[0]) if parsed else _named(text)
    derivation = "sql" if parsed else "sql_fragment"
    plain = bool(parsed and _SIGNS_OF_SQL.search(text))
    for table, access in dict.fromkeys(found):
        if table and HOLE not in table and not _SYSTEM.match(table):
            yield Access(table, access, derivation, statement.line, plain)


def _parsed(tree: exp.Expr) -> Iterator[tuple[str, str]]:
    temporary = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    targets = [target for write in tree.find_all(*_WRITES) for target in _targets(write)]
    tables = list(tree.find_all(exp.Table))
    # MySQL and SQL Server name what they update or delete by its alias.
    aliased = {table.alias.lower(): table for table in tables if table.alias}
    written = [aliased.get(target.name.lower(), target) for target in targets]
    for table in tables:
        if any(table is target for target in written):
            yield table_name(table), WRITE
        elif table.db or table.name.lower() not in temporary | aliased.keys() - _own(table):
            yield table_name(table), READ


def _own(table: exp.Table) -> set[str]:
    """A table that has an alias is not itself one."""
    return {table.name.lower()} if table.alias else set()


def _targets(write: exp.Expr) -> list[exp.Expr]:
    if isinstance(write, exp.TruncateTable):
        return list(write.expressions)
    targets = write.args.get("tables") or [write.this]
    return [each.this if isinstance(each, exp.Schema) else each for each in targets if each]


def _named(text: str) -> Iterator[tuple[str, str]]:
    for keyword, name in _NAMED.findall(text):
        yield name, READ if keyword.upper() in ("FROM", "JOIN") else WRITE
