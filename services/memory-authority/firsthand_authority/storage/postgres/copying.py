"""Copies every row between PostgreSQL and a SQLite file, and checks that each has arrived."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from firsthand.errors import Corrupt
from firsthand_authority.storage import transaction, words
from firsthand_authority.storage.postgres import terms
from firsthand_authority.storage.postgres.transaction import Transaction
from firsthand_authority.storage.sqlite.transaction import Transaction as File

NUMBERED = {"episodes": "number", "statements": "number", "changes": "position"}
# PostgreSQL's text cannot hold NUL, which an old store may. This is Unicode's picture of it.
FOR_NUL = "␀"
SPELT_AT_ONCE = 500


def tables(file: transaction.Transaction) -> dict[str, str]:
    """Each table's columns, with a table before those that refer to it."""
    names = file.column(
        """SELECT name FROM sqlite_master WHERE type = 'table'
            AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '*_words*' ORDER BY rowid"""
    )
    return {
        name: ", ".join(
            file.column("""SELECT '"' || name || '"' FROM pragma_table_info(:name)""", name=name)
        )
        for name in names
    }


def load(file: transaction.Transaction, database: Transaction) -> str:
    """Replaces the database's rows with the file's. Returns their checksum."""
    listed = tables(file)
    database.connection.execute(f"TRUNCATE {', '.join((*listed, *words.INDEXES))}")
    for table, columns in listed.items():
        _copy_in(database, f"{table} ({columns})", _rows(file, table, columns))
    for index in words.INDEXES:
        _copy_in(database, index, _spelt(words.texts(file, index)))
    for table, column in NUMBERED.items():
        # Never lowered, because a rollback would not raise it again.
        numbers = f"pg_get_serial_sequence('{table}', '{column}')"
        database.connection.execute(
            f"SELECT setval({numbers}, greatest(max({column}), nextval({numbers}))) FROM {table}"
        )
    database.connection.execute(f"ANALYZE {', '.join((*listed, *words.INDEXES))}")
    return _verified(file, database, listed)


def dump(database: Transaction, file: File) -> None:
    """Fills a new file with the database's rows."""
    listed = tables(file)
    file.execute("DELETE FROM meta")
    for table, columns in listed.items():
        marks = ", ".join("?" * len(columns.split(", ")))
        rows = _rows(database, table, columns)
        file.connection.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)
    words.rebuild(file)
    _verified(file, database, listed)


def checksum(file: transaction.Transaction) -> str:
    return _combined(_sum(file, *each) for each in tables(file).items())


def _verified(file: transaction.Transaction, database: Transaction, listed: dict[str, str]) -> str:
    sums = {table: _sum(file, table, columns) for table, columns in listed.items()}
    for table, columns in listed.items():
        if _sum(database, table, columns) != sums[table]:
            raise Corrupt(
                f"The copy of the table {table} differs from its source.",
                "Nothing was replaced. Check both disks, and try again.",
                reason="COPY_DIFFERS",
            )
    return _combined(sums.values())


def _sum(tx: transaction.Transaction, table: str, columns: str) -> int:
    """It does not depend on the rows' order."""
    return sum(
        int.from_bytes(hashlib.blake2b(ascii(row).encode(), digest_size=16).digest())
        for row in _rows(tx, table, columns)
    )


def _combined(sums: Iterable[int]) -> str:
    return hashlib.sha256(ascii(list(sums)).encode()).hexdigest()


def _rows(tx: transaction.Transaction, table: str, columns: str) -> Iterator[list[Any]]:
    """As either database can take them."""
    for row in tx.stream(f"SELECT {columns} FROM {table}"):
        yield [
            it.replace("\0", FOR_NUL) if type(it) is str else int(it) if type(it) is bool else it
            for it in row
        ]


def _spelt(texts: Iterator[tuple[int, str]]) -> Iterator[tuple[int, int, str]]:
    while batch := dict(islice(texts, SPELT_AT_ONCE)):
        for number, spelt in zip(batch, terms.spelt(list(batch.values())), strict=True):
            yield number, terms.size(spelt), spelt


def _copy_in(database: Transaction, target: str, rows: Iterable[Sequence[Any]]) -> None:
    with database.connection.cursor().copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
