"""A room's messages. They are only ever added to."""

import sqlite3
from dataclasses import dataclass

from firsthand import paging
from firsthand.errors import BadInput, NotFound
from firsthand.messages.rooms import (
    ChannelMessage,
    MessageKind,
    RoomMessageRequest,
    RoomMessageResponse,
)
from firsthand_indexer.rooms.limits import checked
from firsthand_indexer.rooms.store import Transaction, moment

DEFAULT_LIMIT = 30
# Without a `limit`, a read ends at the message that passes this, about 1,500 tokens.
DEFAULT_CHARACTERS = 6000
# With one, at this, which keeps an answer under the largest message between services.
MOST_CHARACTERS = 8_000_000

_WANTED = "FROM messages WHERE room = ? AND id > ? AND ? IN ('', kind) AND ? IN (0, reply_to)"


@dataclass(frozen=True)
class Channel:
    transaction: Transaction
    room: str

    def end(self) -> int:
        return self.transaction.number("SELECT max(id) FROM messages WHERE room = ?", self.room)

    def message(self, number: int) -> ChannelMessage:
        statement = "SELECT * FROM messages WHERE room = ? AND id = ?"
        for row in self.transaction.rows(statement, self.room, number):
            return _message(row)
        step = f"Its last is {self.end()}."
        raise NotFound(f"The room has no message {number}.", step, reason="NO_SUCH_MESSAGE")

    def post(self, request: RoomMessageRequest) -> int:
        number = self.end() + 1
        self.transaction.rows(
            "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)",
            self.room,
            number,
            checked("agent", request.agent, needed_for="post: your own name"),
            request.kind or MessageKind.STATUS,
            checked("text", request.text, needed_for="post"),
            self.message(request.reply_to).id if request.reply_to else None,
            self.transaction.now,
        )
        return number

    def read(self, request: RoomMessageRequest) -> RoomMessageResponse:
        end = self.end()
        if not 0 <= request.cursor <= end:
            raise BadInput(f"`cursor` is {request.cursor}.", f"Give one from 0 to {end}.")
        _, limit = paging.bounds(request.limit, 1, DEFAULT_LIMIT)
        wanted = (self.room, request.cursor, request.kind, request.reply_to)
        messages, room_left = [], MOST_CHARACTERS if request.limit else DEFAULT_CHARACTERS
        for row in self.transaction.rows(f"SELECT * {_WANTED} ORDER BY id LIMIT ?", *wanted, limit):
            messages.append(_message(row))
            if (room_left := room_left - len(row["text"])) <= 0:
                break
        remaining = self.transaction.number(f"SELECT count(*) {_WANTED}", *wanted) - len(messages)
        cursor = messages[-1].id if remaining else end
        return RoomMessageResponse(messages=tuple(messages), cursor=cursor, remaining=remaining)


def _message(row: sqlite3.Row) -> ChannelMessage:
    return ChannelMessage(
        id=row["id"],
        agent=row["agent"],
        kind=MessageKind(row["kind"]),
        text=row["text"],
        reply_to=row["reply_to"],
        posted_at=moment(row["posted_at"]),
    )
