"""Finds, opens and closes rooms."""

import difflib
import secrets
import sqlite3
import unicodedata

from firsthand.errors import NotFound, Refused, quoted
from firsthand.messages.rooms import RoomSummary
from firsthand_indexer.rooms.limits import checked
from firsthand_indexer.rooms.store import Transaction, moment

SUGGESTIONS = 3


def find(transaction: Transaction, name: str) -> sqlite3.Row:
    name = checked("room", name, needed_for="say which room")
    if room := _look_up(transaction, name):
        return room
    known = [row["name"] for row in transaction.rows("SELECT name FROM rooms")]
    near = " or ".join(map(quoted, difflib.get_close_matches(name, known, SUGGESTIONS)))
    step = f"Did you mean {near}?" if near else "`room` with action=open makes it."
    raise NotFound(f"There is no room {quoted(name)}.", step, reason="NO_SUCH_ROOM")


def require_open(room: sqlite3.Row) -> None:
    if room["closed"]:
        cause = f"Room {quoted(room['name'])} is closed."
        raise Refused(cause, "`room` with action=open reopens it.", reason="ROOM_CLOSED")


def open_room(transaction: Transaction, name: str, goal: str) -> None:
    """Agents that race to open one room all join it, and the first goal that is given stays."""
    name, goal = checked("room", name, needed_for="name the room"), checked("goal", goal)
    if room := _look_up(transaction, name):
        update = "UPDATE rooms SET closed = 0, goal = ? WHERE id = ?"
        transaction.rows(update, room["goal"] or goal, room["id"])
    else:
        values = (f"room-{secrets.token_hex(5)}", name, _folded(name), goal, transaction.now)
        transaction.rows("INSERT INTO rooms VALUES (?, ?, ?, ?, 0, ?)", *values)


def close_room(transaction: Transaction, name: str) -> None:
    transaction.rows("UPDATE rooms SET closed = 1 WHERE id = ?", find(transaction, name)["id"])


def every(transaction: Transaction) -> list[sqlite3.Row]:
    return transaction.rows("SELECT * FROM rooms ORDER BY closed, created_at DESC, name")


def summary(transaction: Transaction, room: sqlite3.Row) -> RoomSummary:
    counts = "SELECT state, count(*) AS tasks FROM tasks WHERE room = ? GROUP BY state"
    return RoomSummary(
        id=room["id"],
        name=room["name"],
        goal=room["goal"],
        closed=bool(room["closed"]),
        created_at=moment(room["created_at"]),
        task_counts={row["state"]: row["tasks"] for row in transaction.rows(counts, room["id"])},
        cursor=transaction.number("SELECT max(id) FROM messages WHERE room = ?", room["id"]),
    )


def _look_up(transaction: Transaction, name: str) -> sqlite3.Row | None:
    statement = "SELECT * FROM rooms WHERE ? IN (id, folded_name)"
    return next(iter(transaction.rows(statement, _folded(name))), None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
