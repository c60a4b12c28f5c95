# Generated from proto/ by `make proto`. Do not edit.
"""Rooms, in which several agents on one machine share a job."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods


class RoomAction(_StrEnum):
    """What to do with a room."""

    UNSPECIFIED = ""
    """`show` when a room is named, else `list`."""
    LIST = "list"
    """Lists the rooms, open ones first."""
    OPEN = "open"
    """Makes the room, or joins the one of that name. It reopens a closed one."""
    SHOW = "show"
    """Shows the room, its unfinished tasks and its last messages."""
    CLOSE = "close"
    """Ends writing to the room. It can still be read."""


class TaskState(_StrEnum):
    """Where a task stands."""

    UNSPECIFIED = ""
    """Not set."""
    OPEN = "open"
    """Nobody holds it."""
    CLAIMED = "claimed"
    """An agent holds it under a lease."""
    IN_PROGRESS = "in_progress"
    """Its holder has begun, still under the lease."""
    REVIEW = "review"
    """The work is handed in. It has no lease, and anyone may finish it or release it."""
    DONE = "done"
    """Finished. Tasks that depend on it can be claimed."""
    ABANDONED = "abandoned"
    """Given up."""


class TaskAction(_StrEnum):
    """What to do with a task."""

    UNSPECIFIED = ""
    """`add` when a title is given, else `list`."""
    LIST = "list"
    """Lists the tasks, or shows the named one."""
    ADD = "add"
    """Adds an open task."""
    CLAIM = "claim"
    """Takes the named task, or else the oldest that is open and whose dependencies are done."""
    START = "start"
    """Moves a held task to `in_progress`."""
    RENEW = "renew"
    """Extends the lease."""
    REVIEW = "review"
    """Moves a held task to `review`."""
    DONE = "done"
    """Moves a held or reviewed task to `done`."""
    ABANDON = "abandon"
    """Gives a task up."""
    RELEASE = "release"
    """Makes a held, reviewed or abandoned task open again."""


class MessageKind(_StrEnum):
    """What a message is for."""

    UNSPECIFIED = ""
    """`status` when posting; every kind when reading."""
    STATUS = "status"
    """How work is going."""
    HANDOFF = "handoff"
    """Work passed to another agent."""
    CONTRACT = "contract"
    """An interface that others may build on."""
    REVIEW = "review"
    """A request for a review, or its findings."""
    PUBLISH = "publish"
    """A finished result."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class RoomRequest:
    """Asks about rooms."""

    action: RoomAction = _field(
        default=RoomAction.UNSPECIFIED,
        metadata={"doc": "What to do. By default `show` when a room is named, else `list`."},
    )
    room: str = _field(default="", metadata={"doc": "The room's name or id."})
    goal: str = _field(default="", metadata={"doc": "For `open`: what the room is for."})
    limit: int = _field(
        default=0, metadata={"doc": "Rooms, or for `show` tasks, on a page, up to 10,000."}
    )
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RoomSummary:
    """A room and how far its job has come."""

    id: str = _field(default="", metadata={"doc": "Its id."})
    name: str = _field(
        default="", metadata={"doc": "Its name, unique on this machine whatever the letter case."}
    )
    goal: str = _field(default="", metadata={"doc": "What it is for."})
    closed: bool = _field(default=False, metadata={"doc": "Whether it is closed to writing."})
    created_at: _datetime | None = _field(default=None, metadata={"doc": "When it was made."})
    task_counts: _Mapping[str, int] = _field(
        default_factory=dict, metadata={"doc": "How many tasks are in each state."}
    )
    cursor: int = _field(
        default=0, metadata={"doc": "The cursor of its last message; 0 when there is none."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RoomResponse:
    """One room, or a list of them."""

    room: RoomSummary | None = _field(default=None, metadata={"doc": "The room that was named."})
    rooms: tuple[RoomSummary, ...] = _field(
        default=(), metadata={"doc": "For `list`: this page's rooms."}
    )
    tasks: tuple[Task, ...] = _field(
        default=(), metadata={"doc": "This page of the named room's unfinished tasks."}
    )
    messages: tuple[ChannelMessage, ...] = _field(
        default=(), metadata={"doc": "The named room's last few messages."}
    )
    total: int = _field(default=0, metadata={"doc": "Rooms, or unfinished tasks, on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RoomTaskRequest:
    """Asks about a room's tasks."""

    room: str = _field(default="", metadata={"doc": "The room's name or id."})
    action: TaskAction = _field(
        default=TaskAction.UNSPECIFIED,
        metadata={"doc": "What to do. By default `add` when a title is given, else `list`."},
    )
    task: int = _field(
        default=0,
        metadata={"doc": "The task's number. `claim` without one takes the next that is ready."},
    )
    agent: str = _field(
        default="",
        metadata={
            "doc": "Your name in the room, different for each agent. Every change to a task needs it."
        },
    )
    title: str = _field(default="", metadata={"doc": "For `add`: the task in a line."})
    note: str = _field(
        default="",
        metadata={
            "doc": "For `add`: the task in full. For other changes: a note that stays on the task."
        },
    )
    depends_on: tuple[str, ...] = _field(
        default=(), metadata={"doc": "For `add`: the numbers of the tasks that must be done first."}
    )
    lease_seconds: int = _field(
        default=0,
        metadata={"doc": "How long a claim lasts unless it is renewed. The default is 900."},
    )
    state: TaskState = _field(
        default=TaskState.UNSPECIFIED, metadata={"doc": "For `list`: only tasks in this state."}
    )
    limit: int = _field(default=0, metadata={"doc": "Tasks on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    request_id: str = _field(
        default="", metadata={"doc": "Makes a retry safe. The client fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """A task on a room's board."""

    id: int = _field(default=0, metadata={"doc": "Its number in the room, from 1."})
    title: str = _field(default="", metadata={"doc": "The task in a line."})
    description: str = _field(default="", metadata={"doc": "The task in full."})
    state: TaskState = _field(default=TaskState.UNSPECIFIED, metadata={"doc": "Where it stands."})
    agent: str | None = _field(
        default=None, metadata={"doc": "Who holds it, or held it when it was handed in or ended."}
    )
    lease_expires_at: _datetime | None = _field(
        default=None, metadata={"doc": "When it comes free unless the lease is renewed."}
    )
    depends_on: tuple[int, ...] = _field(
        default=(), metadata={"doc": "The tasks that must be done first."}
    )
    blocked_by: tuple[int, ...] = _field(
        default=(), metadata={"doc": "Those of them that are not done."}
    )
    claims: int = _field(default=0, metadata={"doc": "How many times it has been claimed."})
    note: str = _field(default="", metadata={"doc": "The last note left on it."})
    updated_at: _datetime | None = _field(default=None, metadata={"doc": "When it last changed."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RoomTaskResponse:
    """One task, or a list of them."""

    task: Task | None = _field(
        default=None,
        metadata={
            "doc": "The task that was named, added or claimed. Unset when `claim` found none ready."
        },
    )
    tasks: tuple[Task, ...] = _field(default=(), metadata={"doc": "For `list`: this page's tasks."})
    total: int = _field(default=0, metadata={"doc": "Tasks on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    detail: str = _field(default="", metadata={"doc": "Why `claim` found none ready."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RoomMessageRequest:
    """Posts when `text` is given, and otherwise reads."""

    room: str = _field(default="", metadata={"doc": "The room's name or id."})
    text: str = _field(
        default="", metadata={"doc": "The message to post. Without it, the channel is read."}
    )
    agent: str = _field(default="", metadata={"doc": "Your name in the room. Posting needs it."})
    kind: MessageKind = _field(
        default=MessageKind.UNSPECIFIED,
        metadata={"doc": "The kind to post, by default `status`; or the only kind to read."},
    )
    reply_to: int = _field(
        default=0,
        metadata={
            "doc": "The message that this one answers; or, when reading, the one whose answers are wanted."
        },
    )
    cursor: int = _field(
        default=0,
        metadata={"doc": "Read what follows this cursor. The default reads from the start."},
    )
    wait_seconds: float = _field(
        default=0.0,
        metadata={"doc": "When there is nothing to read, how long to wait for it, up to 300."},
    )
    limit: int = _field(default=0, metadata={"doc": "Messages to read, up to 10,000."})
    request_id: str = _field(
        default="", metadata={"doc": "Makes a retry safe. The client fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ChannelMessage:
    """A message in a room's channel."""

    id: int = _field(
        default=0, metadata={"doc": "Its number in the room, from 1, which is also its cursor."}
    )
    agent: str = _field(default="", metadata={"doc": "Who posted it."})
    kind: MessageKind = _field(default=MessageKind.UNSPECIFIED, metadata={"doc": "What it is for."})
    text: str = _field(default="", metadata={"doc": "What it says."})
    reply_to: int | None = _field(default=None, metadata={"doc": "The message that it answers."})
    posted_at: _datetime | None = _field(default=None, metadata={"doc": "When it was posted."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RoomMessageResponse:
    """The message that was posted, or those that were read."""

    message: ChannelMessage | None = _field(
        default=None, metadata={"doc": "The message that was posted."}
    )
    messages: tuple[ChannelMessage, ...] = _field(
        default=(), metadata={"doc": "The messages that were read, oldest first."}
    )
    cursor: int = _field(
        default=0,
        metadata={
            "doc": "What to pass as `cursor` to read on. Posting does not move it, so nothing is skipped."
        },
    )
    remaining: int = _field(default=0, metadata={"doc": "How many more can be read at once."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class BackupRoomsRequest:
    """Asks for a copy of the rooms."""

    path: str = _field(default="", metadata={"doc": "The new file."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class BackupRoomsResponse:
    """A verified copy."""

    rooms: int = _field(default=0, metadata={"doc": "The rooms in it."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RestoreRoomsRequest:
    """Asks for the rooms of a copy."""

    path: str = _field(default="", metadata={"doc": "The copy's file."})
    only_if_lost: bool = _field(
        default=False,
        metadata={"doc": "Do nothing unless the rooms' own file is missing or damaged."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RestoreRoomsResponse:
    """What a restore of rooms did."""

    rooms: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The names of the rooms that it brought back."}
    )
    previous: str = _field(default="", metadata={"doc": "Where a damaged file was set aside."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class PurgeRoomsRequest:
    """What to delete. Give `room` or `containing`."""

    room: str = _field(
        default="", metadata={"doc": "A room's name or id: it goes with its tasks and messages."}
    )
    containing: str = _field(
        default="",
        metadata={
            "doc": "Every name, goal, title, note and message that holds this text is blanked."
        },
    )
    ignore_case: bool = _field(
        default=False, metadata={"doc": "Also those that hold it in another letter case."}
    )
    dry_run: bool = _field(default=False, metadata={"doc": "Only count what would go."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class PurgeRoomsResponse:
    """What a purge of rooms removed."""

    rooms: int = _field(
        default=0, metadata={"doc": "Rooms deleted, or whose name or goal was blanked."}
    )
    tasks: int = _field(default=0, metadata={"doc": "Tasks deleted or blanked."})
    messages: int = _field(default=0, metadata={"doc": "Messages deleted or blanked."})
    other_case: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "The places that hold the text in another letter case, and were left."},
    )
    backups: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Copies that still hold some of it."}
    )


class RoomService:
    """A room has a task board and an append-only channel. Every write is safe to send again."""

    room = _methods.Unary(
        service="firsthand.v1.RoomService",
        name="Room",
        request=RoomRequest,
        response=RoomResponse,
        served_by="repo-indexer",
        deadline=30,
        doc="Lists rooms, or opens, shows or closes one.",
    )
    room_task = _methods.Unary(
        service="firsthand.v1.RoomService",
        name="RoomTask",
        request=RoomTaskRequest,
        response=RoomTaskResponse,
        served_by="repo-indexer",
        deadline=30,
        doc="Lists a room's tasks, or adds, claims or moves one.",
    )
    room_message = _methods.Unary(
        service="firsthand.v1.RoomService",
        name="RoomMessage",
        request=RoomMessageRequest,
        response=RoomMessageResponse,
        served_by="repo-indexer",
        deadline=330,
        doc="Posts to a room's channel, or reads it.",
    )


class RoomStoreService:
    """Looks after the rooms' file, for `backup`, `restore` and `purge`."""

    backup_rooms = _methods.Unary(
        service="firsthand.v1.RoomStoreService",
        name="BackupRooms",
        request=BackupRoomsRequest,
        response=BackupRoomsResponse,
        served_by="repo-indexer",
        deadline=300,
        doc="Writes a verified copy.",
    )
    restore_rooms = _methods.Unary(
        service="firsthand.v1.RoomStoreService",
        name="RestoreRooms",
        request=RestoreRoomsRequest,
        response=RestoreRoomsResponse,
        served_by="repo-indexer",
        deadline=300,
        doc="Adds the rooms of a copy that are missing here.",
    )
    purge_rooms = _methods.Unary(
        service="firsthand.v1.RoomStoreService",
        name="PurgeRooms",
        request=PurgeRoomsRequest,
        response=PurgeRoomsResponse,
        served_by="repo-indexer",
        deadline=300,
        doc="Deletes a room, or a text from every room, for good.",
    )
