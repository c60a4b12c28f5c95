"""Rooms: a task board and a channel for agents that share a job."""

from collections.abc import Iterator
from textwrap import indent
from typing import Any

from firsthand.messages.rooms import (
    ChannelMessage,
    RoomMessageRequest,
    RoomMessageResponse,
    RoomRequest,
    RoomResponse,
    RoomService,
    RoomSummary,
    RoomTaskRequest,
    RoomTaskResponse,
    Task,
    TaskState,
)
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import counted, more

# In a room's overview, a longer message ends in an ellipsis. `room_message` reads it whole.
GLIMPSE = 200


def _block(text: str) -> str:
    """Indented, so that no line of an agent's text can pass for another message or task."""
    return indent(text.strip("\n"), "    ")


def _room_line(room: RoomSummary) -> str:
    counts = [f"{room.task_counts[s]} {s}" for s in TaskState if s in room.task_counts]
    tasks = f"tasks {', '.join(counts)}" if counts else "no tasks"
    closed = ", closed" if room.closed else ""
    return f"{room.name} ({room.id}{closed}): {tasks}; {counted(room.cursor, 'message')}"


def _task_line(task: Task) -> str:
    standing = [f"{task.state}, {task.agent}" if task.agent else task.state.value]
    if task.lease_expires_at:
        standing.append(f"lease to {task.lease_expires_at:%Y-%m-%d %H:%M:%S} UTC")
    if task.blocked_by:
        standing.append(f"waits for {', '.join(map(str, task.blocked_by))}")
    return f"task {task.id} [{'; '.join(standing)}] {task.title}"


def _heading(message: ChannelMessage) -> str:
    reply = f", replying to {message.reply_to}" if message.reply_to else ""
    when = f"{message.posted_at:%Y-%m-%d %H:%M} UTC"
    return f"message {message.id} [{message.kind}{reply}] {message.agent}, {when}"


def _room_lines(answer: RoomResponse) -> Iterator[str]:
    if answer.room is None:
        yield from map(_room_line, answer.rooms)
        yield from more(len(answer.rooms), answer.total, answer.next_page)
        return
    yield _room_line(answer.room)
    if answer.room.goal:
        yield _block(answer.room.goal)
    yield from map(_task_line, answer.tasks)
    yield from more(len(answer.tasks), answer.total, answer.next_page)
    for message in answer.messages:
        text = " ".join(message.text.split())
        yield f"{_heading(message)}: {text[:GLIMPSE]}{'…' if text[GLIMPSE:] else ''}"
    if answer.messages:
        yield f"`room_message` reads them all, or with cursor={answer.room.cursor} what comes next."


def render_room(_request: RoomRequest, answer: RoomResponse) -> str:
    return "\n".join(_room_lines(answer)) or "There are no rooms. action=open makes one."


def render_task(_request: RoomTaskRequest, answer: RoomTaskResponse) -> str:
    if task := answer.task:
        texts = (task.description, task.note and f"Note: {task.note}")
        return "\n".join([_task_line(task), *map(_block, filter(None, texts))])
    if answer.detail:
        return f"No task is ready. {answer.detail}"
    lines = [
        *map(_task_line, answer.tasks),
        *more(len(answer.tasks), answer.total, answer.next_page),
    ]
    return "\n".join(lines) or "No tasks."


def render_message(_request: RoomMessageRequest, answer: RoomMessageResponse) -> str:
    if answer.message:
        return f"Posted {_heading(answer.message)}."
    lines = [f"{_heading(each)}\n{_block(each.text)}" for each in answer.messages]
    rest = f"{answer.remaining:,} more. " if answer.remaining else ""
    return "\n".join(
        [*(lines or ["No new messages."]), f"{rest}Read on with cursor={answer.cursor}."]
    )


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        RoomService.room,
        Profile.LOCAL,
        "A room lets agents on this machine share a job: a task board and a channel. "
        "open makes or joins one by name.",
        render_room,
        optional=("action", "room", "goal"),
        writes=True,
    ),
    Operation(
        RoomService.room_task,
        Profile.LOCAL,
        "A room's tasks. claim (no task: the next ready) is atomic, and lapses unless renewed.",
        render_task,
        required=("room",),
        optional=("action", "task"),
        hints={"agent": "Your unique name"},
        cli_only=("request_id",),
        writes=True,
    ),
    Operation(
        RoomService.room_message,
        Profile.LOCAL,
        "Post text to a room as agent; or without text, read after cursor, waiting if asked.",
        render_message,
        required=("room",),
        optional=("text",),
        cli_only=("request_id",),
        writes=True,
    ),
)
