"""The three operations on rooms. Each request is one transaction."""

import time

from firsthand.errors import Exhausted
from firsthand.messages.rooms import (
    RoomAction,
    RoomMessageRequest,
    RoomMessageResponse,
    RoomRequest,
    RoomResponse,
    RoomTaskRequest,
    RoomTaskResponse,
    TaskAction,
)
from firsthand.paging import paginate
from firsthand.rpc import context
from firsthand_indexer.rooms import directory, limits
from firsthand_indexer.rooms.board import UNFINISHED, Board, end_lapsed_leases
from firsthand_indexer.rooms.channel import Channel
from firsthand_indexer.rooms.store import Store

DEFAULT_LIMIT = 30
LAST_MESSAGES = 3
# How soon a waiting read notices that its caller has gone.
WAKE_SECONDS = 1.0


def room(store: Store, request: RoomRequest) -> RoomResponse:
    with store.transaction() as transaction:
        end_lapsed_leases(transaction)
        if request.action == RoomAction.LIST or not (request.action or request.room):
            rooms = paginate(
                directory.every(transaction), request.limit, request.page, DEFAULT_LIMIT
            )
            summaries = tuple(directory.summary(transaction, each) for each in rooms.items)
            return RoomResponse(rooms=summaries, total=rooms.total, next_page=rooms.next_page)
        if request.action == RoomAction.OPEN:
            directory.open_room(transaction, request.room, request.goal)
        elif request.action == RoomAction.CLOSE:
            directory.close_room(transaction, request.room)
            store.turn.notify_all()
        found = directory.summary(transaction, directory.find(transaction, request.room))
        board, channel = Board(transaction, found.id), Channel(transaction, found.id)
        tasks = paginate(board.numbers(UNFINISHED), request.limit, request.page, DEFAULT_LIMIT)
        return RoomResponse(
            room=found,
            tasks=tuple(map(board.task, tasks.items)),
            messages=tuple(map(channel.message, range(1, found.cursor + 1)[-LAST_MESSAGES:])),
            total=tasks.total,
            next_page=tasks.next_page,
        )


def task(store: Store, request: RoomTaskRequest) -> RoomTaskResponse:
    action = request.action or (TaskAction.ADD if request.title else TaskAction.LIST)
    with store.transaction() as transaction:
        end_lapsed_leases(transaction)
        found = directory.find(transaction, request.room)
        board = Board(transaction, found["id"])
        if action == TaskAction.LIST and not request.task:
            numbers = board.numbers([request.state] if request.state else ())
            page = paginate(numbers, request.limit, request.page, DEFAULT_LIMIT)
            tasks = tuple(map(board.task, page.items))
            return RoomTaskResponse(tasks=tasks, total=page.total, next_page=page.next_page)

        def write() -> int:
            directory.require_open(found)
            return board.add(request) if action == TaskAction.ADD else board.move(request)

        number = request.task if action == TaskAction.LIST else transaction.once(request, write)
        if not number:
            return RoomTaskResponse(detail=board.why_none_is_ready())
        return RoomTaskResponse(task=board.task(number), total=1)


def message(store: Store, request: RoomMessageRequest) -> RoomMessageResponse:
    limits.within("wait_seconds", request.wait_seconds, limits.LONGEST_WAIT_SECONDS)
    return _post(store, request) if request.text else _read(store, request)


def _post(store: Store, request: RoomMessageRequest) -> RoomMessageResponse:
    with store.transaction() as transaction:
        found = directory.find(transaction, request.room)
        channel = Channel(transaction, found["id"])

        def write() -> int:
            directory.require_open(found)
            return channel.post(request)

        posted = channel.message(transaction.once(request, write))
        store.turn.notify_all()  # Readers wake once the transaction has ended and frees the lock.
        return RoomMessageResponse(message=posted, cursor=request.cursor)


def _read(store: Store, request: RoomMessageRequest) -> RoomMessageResponse:
    call = context.current()
    deadline = time.monotonic() + min(request.wait_seconds, call.remaining() - WAKE_SECONDS)
    # The lock is held from the read to the wait, so no message can slip between them.
    with store.turn:
        while True:
            with store.transaction() as transaction:
                found = directory.find(transaction, request.room)
                answer = Channel(transaction, found["id"]).read(request)
            left = deadline - time.monotonic()
            if answer.messages or found["closed"] or left <= 0 or not call.is_active():
                return answer
            if store.waiting >= limits.MOST_WAITING:
                cause = f"{limits.MOST_WAITING} reads are waiting already."
                raise Exhausted(cause, "Read without `wait_seconds`.", reason="TOO_MANY_WAITING")
            store.waiting += 1
            store.turn.wait(min(left, WAKE_SECONDS))
            store.waiting -= 1
