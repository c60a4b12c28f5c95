"""Permanently deletes a room, or a text from every room (`firsthand purge`)."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from firsthand.errors import BadInput
from firsthand.messages.rooms import PurgeRoomsRequest, PurgeRoomsResponse
from firsthand.text.purging import GONE, finder
from firsthand_indexer.rooms import backups, directory
from firsthand_indexer.rooms.store import Store, Transaction

# Rows stay, so that cursors, replies and dependencies keep their meaning.
TEXTS = {
    "rooms": ("name", "goal"),
    "tasks": ("title", "description", "agent", "note"),
    "messages": ("agent", "text"),
}


def purge(store: Store, request: PurgeRoomsRequest) -> PurgeRoomsResponse:
    if bool(request.room) == bool(request.containing):
        raise BadInput("A purge of rooms takes a room or a text.", "Give one.")
    holds = finder(request.containing, request.ignore_case) if request.containing else None
    with store.transaction() as transaction:
        room = "" if holds else directory.find(transaction, request.room)["id"]
        doomed = _rows(transaction.connection, holds, room)
        alike = _rows(transaction.connection, holds and finder(request.containing, True), room)
        response = PurgeRoomsResponse(
            rooms=len(doomed["rooms"]),
            tasks=len(doomed["tasks"]),
            messages=len(doomed["messages"]),
            other_case=tuple(
                _named(table, row)
                for table, rows in alike.items()
                for number, row in rows.items()
                if number not in doomed[table]
            ),
        )
        if holds and not request.dry_run:
            _blank(transaction, doomed, holds)
        elif not request.dry_run:
            _delete(transaction, room)
    if not request.dry_run:
        store.scrub()
    copies = (path for path in backups.copies(store) if _may_hold(path, holds, room))
    return replace(response, backups=tuple(map(str, copies)))


def _rows(
    connection: sqlite3.Connection, holds: Callable[[str], bool] | None, room: str
) -> dict[str, dict[int, sqlite3.Row]]:
    """In each table, the rows that hold the text, or else those of the room."""
    return {
        table: {
            row["number"]: row
            for row in connection.execute(f"SELECT rowid AS number, * FROM {table}")
            if (any(holds(row[it] or "") for it in columns) if holds else _room(table, row) == room)
        }
        for table, columns in TEXTS.items()
    }


def _room(table: str, row: sqlite3.Row) -> str:
    return str(row["id" if table == "rooms" else "room"])


def _named(table: str, row: sqlite3.Row) -> str:
    room = _room(table, row)
    return room if table == "rooms" else f"{table.removesuffix('s')} {row['id']} of {room}"


def _blank(
    transaction: Transaction,
    doomed: dict[str, dict[int, sqlite3.Row]],
    holds: Callable[[str], bool],
) -> None:
    for table, rows in doomed.items():
        for number, row in rows.items():
            for column in (each for each in TEXTS[table] if holds(row[each] or "")):
                # A room's name must stay unique, so its id takes the name's place.
                setting = "name = id, folded_name = id" if column == "name" else f"{column} = ?"
                values = (number,) if column == "name" else (GONE, number)
                transaction.rows(f"UPDATE {table} SET {setting} WHERE rowid = ?", *values)


def _delete(transaction: Transaction, room: str) -> None:
    for table in ("dependencies", "messages", "tasks"):
        transaction.rows(f"DELETE FROM {table} WHERE room = ?", room)
    transaction.rows("DELETE FROM rooms WHERE id = ?", room)


def _may_hold(path: Path, holds: Callable[[str], bool] | None, room: str) -> bool:
    try:
        with closing(backups.opened(path)) as connection:
            return any(_rows(connection, holds, room).values())
    except sqlite3.Error:
        return True
