"""Calls sqlglot. Importing it is slow, so only files that hold SQL lead here."""

import logging

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from .catalog import qualified

DIALECTS = ("postgres", "mysql", "sqlite", "tsql")

# It would log the text of each statement that it cannot read.
logging.getLogger("sqlglot").disabled = True


def parse(statement: str, likely: str) -> tuple[exp.Expr, str] | None:
    """The tree, and the first dialect that gives one."""
    for dialect in dict.fromkeys((likely, *DIALECTS)):
        try:
            tree = sqlglot.parse_one(statement, dialect)
        except (SqlglotError, RecursionError):
            continue
        if not isinstance(tree, exp.Command):
            return tree, dialect
    return None


def table_name(node: exp.Expr) -> str:
    """The name of a table, also where its columns follow it."""
    table = node.this if isinstance(node, exp.Schema) else node
    return qualified(table.text("db"), table.name)
