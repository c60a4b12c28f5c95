"""Runs the shared queries on SQLite."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage import transaction
from firsthand_authority.storage.transaction import Dangling
from firsthand_authority.storage.words import Query


class Transaction(transaction.Transaction):
    def __init__(self, connection: sqlite3.Connection, now: Stamp) -> None:
        super().__init__(now)
        self.connection = connection

    def execute(self, sql: str, **values: Any) -> sqlite3.Cursor:
        text, collections = _expand(sql)
        for name in collections:
            values[name] = json.dumps(list(values[name]))
        return self.connection.execute(text, values)

    def stream(self, sql: str, **values: Any) -> Iterator[Any]:
        return self.execute(sql, **values)

    def define_holds(self, holds: Callable[[str], bool], texts: Mapping[str, str]) -> None:
        self.connection.create_function("holds", 1, holds)

    def add_words(self, index: str, number: int, text: str) -> None:
        self.execute(f"INSERT INTO {index} (rowid, words) VALUES (:n, :text)", n=number, text=text)

    def drop_words(self, index: str, number: int, text: str) -> None:
        self.execute(
            f"INSERT INTO {index} ({index}, rowid, words) VALUES ('delete', :n, :text)",
            n=number,
            text=text,
        )

    def drop_purged_words(self) -> bool:
        """A deleted word would linger in the index's pages."""
        return False

    def _write(self, sql: str, row: Sequence[Any], *, numbered: bool = False) -> int:
        try:
            cursor = self.connection.execute(sql, row)
        except sqlite3.IntegrityError as error:
            raise Dangling from error
        return cursor.rowcount and (cursor.lastrowid or 1)


def _fts5(query: Query) -> str:
    """Each phrase is quoted, so none is syntax."""
    quoted = ('"{}"'.format(phrase.replace('"', " ")) for phrase in query.phrases)
    return (" AND " if query.every else " OR ").join(quoted) or '""'


sqlite3.register_adapter(Query, _fts5)


@lru_cache(maxsize=512)
def _expand(sql: str) -> tuple[str, frozenset[str]]:
    names = frozenset(re.findall(r"\$(\w+)", sql))
    return re.sub(r"\$(\w+)", r"(SELECT value FROM json_each(:\1))", sql), names
