"""Copies the rooms for `firsthand backup`, and brings back missing ones for `restore`."""

import json
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from firsthand.errors import Corrupt, Refused
from firsthand.files import publish, write_atomically
from firsthand.messages.rooms import (
    BackupRoomsRequest,
    BackupRoomsResponse,
    RestoreRoomsRequest,
    RestoreRoomsResponse,
)
from firsthand_indexer.rooms.store import MIGRATIONS, Store

# In an order that keeps their references.
CONTENTS = ("tasks", "dependencies", "messages")


def back_up(store: Store, request: BackupRoomsRequest) -> BackupRoomsResponse:
    target = Path(request.path)
    draft = target.with_name(f".{target.name}.partial")
    with store.turn:
        try:
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _register(store, target)
            draft.unlink(missing_ok=True)
            with store.connection() as connection:
                connection.execute("VACUUM INTO ?", (str(draft),))
            count = len(_verified(draft, store.path))
            publish(draft, target)
        except OSError as error:
            cause = f"Cannot write {target}: {error.strerror}."
            raise Refused(cause, "Check the folder's permissions and free space.") from error
        finally:
            with suppress(OSError):
                draft.unlink()
    return BackupRoomsResponse(rooms=count)


def restore(store: Store, request: RestoreRoomsRequest) -> RestoreRoomsResponse:
    """Adds the copy's rooms that are not here. One that is here may have gone on, so it stays."""
    source = Path(request.path)
    with store.turn:
        is_damaged = _is_damaged(store)
        if request.only_if_lost and store.path.exists() and not is_damaged:
            return RestoreRoomsResponse()
        copied = _verified(source, source)
        previous = _set_aside(store) if is_damaged else ""
        with store.transaction() as transaction, closing(opened(source)) as copy:
            _register(store, source)
            taken = "SELECT count(*) FROM rooms WHERE id = ? OR folded_name = ?"
            missing = [
                it for it in copied if not transaction.number(taken, it["id"], it["folded_name"])
            ]
            for room in missing:
                _insert(transaction.connection, "rooms", [room])
                for table in CONTENTS:
                    listing = f"SELECT * FROM {table} WHERE room = ? ORDER BY rowid"
                    _insert(
                        transaction.connection,
                        table,
                        copy.execute(listing, (room["id"],)).fetchall(),
                    )
    return RestoreRoomsResponse(rooms=tuple(room["name"] for room in missing), previous=previous)


def copies(store: Store) -> list[Path]:
    """Every copy that was made, restored from or set aside here, and still exists."""
    noted = _noted(store)
    drafts = (path.with_name(f".{path.name}.partial") for path in noted)
    aside = store.path.parent.glob("replaced-*.db")
    return sorted(filter(Path.is_file, {*noted, *drafts, *aside}))


def opened(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
    connection.row_factory = sqlite3.Row
    return connection


def _verified(path: Path, shown: Path) -> list[sqlite3.Row]:
    """The rooms of a file that is sound."""
    try:
        with closing(opened(path)) as connection:
            if connection.execute("PRAGMA user_version").fetchone()[0] > len(MIGRATIONS):
                cause = f"A newer release wrote {shown}."
                raise Refused(cause, "Upgrade Firsthand.", reason="STORE_TOO_NEW")
            if (finding := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) == "ok":
                return connection.execute("SELECT * FROM rooms ORDER BY created_at").fetchall()
    except sqlite3.Error as error:
        finding = str(error)
    cause = f"The rooms in {shown} are damaged: {finding.splitlines()[-1]}."
    raise Corrupt(cause, "Use an earlier backup.", reason="STORE_CORRUPT")


def _is_damaged(store: Store) -> bool:
    try:
        if store.path.exists():
            _verified(store.path, store.path)
    except Corrupt:
        return True
    return False


def _set_aside(store: Store) -> str:
    store.close()
    aside = store.path.with_name(f"replaced-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}.db")
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{store.path}{suffix}").rename(f"{aside}{suffix}")
    return str(aside)


def _insert(connection: sqlite3.Connection, table: str, rows: list[sqlite3.Row]) -> None:
    for row in rows:
        connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", tuple(row))


def _noted(store: Store) -> list[Path]:
    try:
        return [Path(each) for each in json.loads(_register_path(store).read_bytes())]
    except (FileNotFoundError, ValueError):
        return []


def _register(store: Store, path: Path) -> None:
    """So that a purge can name the copies that still hold its text."""
    kept = {path, *(each for each in _noted(store) if each.exists() or not each.parent.exists())}
    write_atomically(_register_path(store), json.dumps(sorted(map(str, kept))).encode())


def _register_path(store: Store) -> Path:
    return store.path.with_name("backups.json")
