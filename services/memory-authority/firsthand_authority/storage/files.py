"""The store as a file: copied, verified and replaced."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from firsthand.errors import Corrupt
from firsthand_authority.stamps import FOREVER
from firsthand_authority.storage import changes, migrations
from firsthand_authority.storage.database import Store, connect, damaged, explained
from firsthand_authority.storage.transaction import Transaction

SIDECARS = ("-wal", "-shm", "-journal")


@contextmanager
def inspecting(path: Path) -> Iterator[Transaction]:
    """A view of a file that is not being served."""
    with explained(path), closing(connect(path, "ro")) as connection:
        if not migrations.format_of(connection, path):
            raise Corrupt(f"{path} is empty.", "Use another backup.", reason="NOT_A_STORE")
        yield Transaction(connection, FOREVER)


def copy_out(store: Store, target: Path) -> None:
    """Copies the store as it was at one moment, and seals the copy with a checksum."""
    with store.reader() as source, explained(target):
        source.execute("VACUUM INTO ?", (str(target),))
    with explained(target), closing(connect(target, "rw")) as connection:
        tx = Transaction(connection, FOREVER)
        verify(tx, store.path)
        tx.execute("REPLACE INTO meta VALUES ('checksum', :sum)", sum=_checksum(tx))
    _flush(target)


def stage(backup: Path, staged: Path) -> None:
    """Makes a verified copy of a backup, in the present format and with an epoch of its own."""
    with inspecting(backup) as tx:
        verify(tx, backup)
        sealed = tx.value("SELECT value FROM meta WHERE key = 'checksum'")
        if sealed not in (None, _checksum(tx)):
            raise damaged(backup, "its contents do not match its checksum")
        with explained(staged):
            tx.execute("VACUUM INTO :path", path=str(staged))
    with explained(staged), closing(connect(staged, "rw")) as connection:
        migrations.migrate(connection, staged)
        tx = Transaction(connection, FOREVER)
        tx.execute("DELETE FROM meta WHERE key = 'checksum'")
        changes.new_epoch(tx)
    _flush(staged)


def swap_in(store: Store, staged: Path, aside: Path) -> None:
    with store.closed():
        for suffix in (*SIDECARS, ""):
            if (present := Path(f"{store.path}{suffix}")).exists():
                present.rename(f"{aside}{suffix}")
        publish(staged, store.path)


def publish(finished: Path, path: Path) -> None:
    finished.replace(path)
    _flush(path.parent)


def discard(path: Path) -> None:
    for suffix in (*SIDECARS, ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def verify(tx: Transaction, path: Path) -> None:
    finding = tx.value("PRAGMA integrity_check(1)")
    if finding != "ok":
        raise damaged(path, finding.splitlines()[-1])
    if table := tx.value("PRAGMA foreign_key_check"):
        raise damaged(path, f"a row of {table} refers to one that is missing")


def totals(tx: Transaction) -> tuple[int, int]:
    """The memories and the episodes of every scope."""
    return tx.value("SELECT count(*) FROM memories"), tx.value("SELECT count(*) FROM episodes")


def _checksum(tx: Transaction) -> str:
    """SQLite checks its structure, and would not notice a changed letter."""
    tables = tx.column(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage AND name != 'meta'"
    )
    total = 0
    for table in tables:
        rows = tx.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
        try:
            total += sum(zlib.crc32(ascii(row).encode()) for row in rows)
        except sqlite3.OperationalError as error:
            # Text that is no longer UTF-8 is Python's complaint, and has no SQLite code.
            if getattr(error, "sqlite_errorcode", None):
                raise
            return "unreadable"
    return str(total)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
