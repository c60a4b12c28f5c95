"""The store as a file: copied, verified and replaced."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from firsthand.errors import Corrupt, Exhausted, Refused
from firsthand.files import flush
from firsthand_authority.model.timestamps import FOREVER, Stamp, stamp
from firsthand_authority.storage import changes, words
from firsthand_authority.storage.sqlite import migrations
from firsthand_authority.storage.sqlite.database import SIDECARS, Store, connect
from firsthand_authority.storage.sqlite.failures import damaged, explained
from firsthand_authority.storage.sqlite.transaction import Transaction as File
from firsthand_authority.storage.store import Store as AnyStore
from firsthand_authority.storage.transaction import Transaction

UNREADABLE = "unreadable"
# Begins the name of a store that was replaced.
SET_ASIDE = "replaced-"


def dated(prefix: str, now: datetime) -> str:
    return f"{prefix}{now.astimezone(UTC):%Y%m%dT%H%M%S.%f}Z.sqlite3"


@contextmanager
def inspecting(path: Path) -> Iterator[File]:
    """A view of a file that is not being served."""
    with explained(path), closing(connect(path, "ro")) as connection:
        if not migrations.format_of(connection, path):
            raise Corrupt(f"{path} is empty.", "Use another backup.", reason="NOT_A_STORE")
        yield File(connection, FOREVER)


def copy_out(source: AnyStore, target: Path) -> None:
    """Copies the store as it was at one moment, and seals the copy with a checksum."""
    source.dump(target)
    with explained(target), closing(connect(target, "rw")) as connection:
        tx = File(connection, FOREVER)
        verify(tx, source.place)
        tx.execute(
            "REPLACE INTO meta VALUES ('checksum', :sum), ('made_at', :now)",
            sum=_checksum(tx),
            now=stamp(source.clock()),
        )
    flush(target)


def stage(backup: Path, staged: Path) -> None:
    """Makes a verified copy of a backup."""
    with inspecting(backup) as tx:
        verify(tx, backup)
        sealed = tx.value("SELECT value FROM meta WHERE key = 'checksum'")
        if sealed not in (None, _checksum(tx)):
            raise damaged(backup, "its contents do not match its checksum")
        with explained(staged):
            tx.execute("VACUUM INTO :path", path=str(staged))


@contextmanager
def preparing(staged: Path, now: Stamp) -> Iterator[File]:
    """Readies a copy, or else a new file: in the present format, and with an epoch of its own."""
    with explained(staged), closing(connect(staged, "rwc")) as connection:
        connection.execute("PRAGMA foreign_keys = ON")
        migrations.migrate(connection, staged)
        tx = File(connection, now)
        tx.execute("BEGIN")
        yield tx
        tx.execute("DELETE FROM meta WHERE key IN ('checksum', 'made_at')")
        changes.record(tx)
        changes.new_epoch(tx)
        tx.execute("COMMIT")
    flush(staged)


def discard(path: Path) -> None:
    for suffix in (*SIDECARS, ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def verify(tx: Transaction, path: Path | str) -> None:
    finding = tx.value("PRAGMA integrity_check(1)")
    if finding != "ok":
        raise damaged(path, finding.splitlines()[-1])
    if table := tx.value("PRAGMA foreign_key_check"):
        raise damaged(path, f"a row of {table} refers to one that is missing")


def is_damaged(store: Store) -> bool:
    try:
        with store.writing() as tx:
            words.verify(tx)
        # A connection of its own, whose cache cannot hide what is on the disk.
        with inspecting(store.path) as tx:
            verify(tx, store.path)
            return _checksum(tx) == UNREADABLE
    except (Corrupt, Exhausted, sqlite3.Error, UnicodeError):
        return True
    except Refused:
        return False


def totals(tx: Transaction) -> tuple[int, int]:
    """The memories and the episodes of every scope."""
    return tx.value("SELECT count(*) FROM memories"), tx.value("SELECT count(*) FROM episodes")


def made_at(tx: Transaction) -> Stamp:
    """When a backup was made; for one from before 0.3.0, when it was last written to."""
    return str(
        tx.value("SELECT value FROM meta WHERE key = 'made_at'")
        or tx.value(
            """SELECT coalesce(max(at), '') FROM (SELECT max(recorded_at) AS at FROM episodes
            UNION SELECT max(made_at) FROM corrections UNION SELECT max(made_at) FROM tombstones)"""
        )
    )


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
            return UNREADABLE
    return str(total)
