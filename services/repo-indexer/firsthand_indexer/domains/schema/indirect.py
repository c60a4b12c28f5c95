"""Queries that code does not spell out: those of a query builder, and named ones in SQL files."""

import re

from firsthand_indexer.model.nodes import READ, WRITE
from firsthand_indexer.syntax.text import source_of

from .accesses import Access
from .orm import uses

# Laravel's `DB::table("orders")`, Knex's `knex("orders")`, and Kysely's `selectFrom("orders")`.
_BUILDER = (
    r"""(DB::table|>table|knex|\.selectFrom|\.insertInto|\.updateTable|\.deleteFrom)"""
    r"""(?=\(\s*["'](\w+(?:\.\w+)?)(?: as \w+)?["']\s*\))"""
)
BUILDER_SIGNS = rb"DB::table\(|knex\(|\.selectFrom\(|\.insertInto\(|\.updateTable\(|\.deleteFrom\("
# As aiosql and its like load them: `queries.get_order(...)`.
NAMED_CALL = rb"(?:quer|sql)\w*\.(\w+)\("

_WRITING = (".insertInto", ".updateTable", ".deleteFrom")


def read_builders(path: str, content: bytes) -> tuple[Access, ...]:
    text = source_of(content).decode()
    found = []
    for call in re.finditer(_BUILDER, text):
        is_write = call[1] in _WRITING or uses.chain_writes(text, call.end())
        line = text.count("\n", 0, call.start()) + 1
        found.append(Access(call[2], WRITE if is_write else READ, "query_builder", line, False))
    return tuple(found)


def read_named_calls(path: str, content: bytes) -> tuple[tuple[str, int], ...]:
    """The name and the line of each."""
    source = source_of(content)
    calls = re.finditer(NAMED_CALL, source)
    return tuple((call[1].decode(), source.count(b"\n", 0, call.start()) + 1) for call in calls)
