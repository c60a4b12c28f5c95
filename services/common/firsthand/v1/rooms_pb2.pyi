import datetime

from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RoomAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ROOM_ACTION_UNSPECIFIED: _ClassVar[RoomAction]
    ROOM_ACTION_LIST: _ClassVar[RoomAction]
    ROOM_ACTION_OPEN: _ClassVar[RoomAction]
    ROOM_ACTION_SHOW: _ClassVar[RoomAction]
    ROOM_ACTION_CLOSE: _ClassVar[RoomAction]

class TaskState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TASK_STATE_UNSPECIFIED: _ClassVar[TaskState]
    TASK_STATE_OPEN: _ClassVar[TaskState]
    TASK_STATE_CLAIMED: _ClassVar[TaskState]
    TASK_STATE_IN_PROGRESS: _ClassVar[TaskState]
    TASK_STATE_REVIEW: _ClassVar[TaskState]
    TASK_STATE_DONE: _ClassVar[TaskState]
    TASK_STATE_ABANDONED: _ClassVar[TaskState]

class TaskAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TASK_ACTION_UNSPECIFIED: _ClassVar[TaskAction]
    TASK_ACTION_LIST: _ClassVar[TaskAction]
    TASK_ACTION_ADD: _ClassVar[TaskAction]
    TASK_ACTION_CLAIM: _ClassVar[TaskAction]
    TASK_ACTION_START: _ClassVar[TaskAction]
    TASK_ACTION_RENEW: _ClassVar[TaskAction]
    TASK_ACTION_REVIEW: _ClassVar[TaskAction]
    TASK_ACTION_DONE: _ClassVar[TaskAction]
    TASK_ACTION_ABANDON: _ClassVar[TaskAction]
    TASK_ACTION_RELEASE: _ClassVar[TaskAction]

class MessageKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MESSAGE_KIND_UNSPECIFIED: _ClassVar[MessageKind]
    MESSAGE_KIND_STATUS: _ClassVar[MessageKind]
    MESSAGE_KIND_HANDOFF: _ClassVar[MessageKind]
    MESSAGE_KIND_CONTRACT: _ClassVar[MessageKind]
    MESSAGE_KIND_REVIEW: _ClassVar[MessageKind]
    MESSAGE_KIND_PUBLISH: _ClassVar[MessageKind]
ROOM_ACTION_UNSPECIFIED: RoomAction
ROOM_ACTION_LIST: RoomAction
ROOM_ACTION_OPEN: RoomAction
ROOM_ACTION_SHOW: RoomAction
ROOM_ACTION_CLOSE: RoomAction
TASK_STATE_UNSPECIFIED: TaskState
TASK_STATE_OPEN: TaskState
TASK_STATE_CLAIMED: TaskState
TASK_STATE_IN_PROGRESS: TaskState
TASK_STATE_REVIEW: TaskState
TASK_STATE_DONE: TaskState
TASK_STATE_ABANDONED: TaskState
TASK_ACTION_UNSPECIFIED: TaskAction
TASK_ACTION_LIST: TaskAction
TASK_ACTION_ADD: TaskAction
TASK_ACTION_CLAIM: TaskAction
TASK_ACTION_START: TaskAction
TASK_ACTION_RENEW: TaskAction
TASK_ACTION_REVIEW: TaskAction
TASK_ACTION_DONE: TaskAction
TASK_ACTION_ABANDON: TaskAction
TASK_ACTION_RELEASE: TaskAction
MESSAGE_KIND_UNSPECIFIED: MessageKind
MESSAGE_KIND_STATUS: MessageKind
MESSAGE_KIND_HANDOFF: MessageKind
MESSAGE_KIND_CONTRACT: MessageKind
MESSAGE_KIND_REVIEW: MessageKind
MESSAGE_KIND_PUBLISH: MessageKind

class RoomRequest(_message.Message):
    __slots__ = ("action", "room", "goal", "limit", "page")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    ROOM_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    action: RoomAction
    room: str
    goal: str
    limit: int
    page: int
    def __init__(self, action: _Optional[_Union[RoomAction, str]] = ..., room: _Optional[str] = ..., goal: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ...) -> None: ...

class RoomSummary(_message.Message):
    __slots__ = ("id", "name", "goal", "closed", "created_at", "task_counts", "cursor")
    class TaskCountsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    TASK_COUNTS_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    goal: str
    closed: bool
    created_at: _timestamp_pb2.Timestamp
    task_counts: _containers.ScalarMap[str, int]
    cursor: int
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., goal: _Optional[str] = ..., closed: _Optional[bool] = ..., created_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., task_counts: _Optional[_Mapping[str, int]] = ..., cursor: _Optional[int] = ...) -> None: ...

class RoomResponse(_message.Message):
    __slots__ = ("room", "rooms", "tasks", "messages", "total", "next_page")
    ROOM_FIELD_NUMBER: _ClassVar[int]
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    room: RoomSummary
    rooms: _containers.RepeatedCompositeFieldContainer[RoomSummary]
    tasks: _containers.RepeatedCompositeFieldContainer[Task]
    messages: _containers.RepeatedCompositeFieldContainer[ChannelMessage]
    total: int
    next_page: int
    def __init__(self, room: _Optional[_Union[RoomSummary, _Mapping]] = ..., rooms: _Optional[_Iterable[_Union[RoomSummary, _Mapping]]] = ..., tasks: _Optional[_Iterable[_Union[Task, _Mapping]]] = ..., messages: _Optional[_Iterable[_Union[ChannelMessage, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ...) -> None: ...

class RoomTaskRequest(_message.Message):
    __slots__ = ("room", "action", "task", "agent", "title", "note", "depends_on", "lease_seconds", "state", "limit", "page", "request_id")
    ROOM_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    DEPENDS_ON_FIELD_NUMBER: _ClassVar[int]
    LEASE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    room: str
    action: TaskAction
    task: int
    agent: str
    title: str
    note: str
    depends_on: _containers.RepeatedScalarFieldContainer[str]
    lease_seconds: int
    state: TaskState
    limit: int
    page: int
    request_id: str
    def __init__(self, room: _Optional[str] = ..., action: _Optional[_Union[TaskAction, str]] = ..., task: _Optional[int] = ..., agent: _Optional[str] = ..., title: _Optional[str] = ..., note: _Optional[str] = ..., depends_on: _Optional[_Iterable[str]] = ..., lease_seconds: _Optional[int] = ..., state: _Optional[_Union[TaskState, str]] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class Task(_message.Message):
    __slots__ = ("id", "title", "description", "state", "agent", "lease_expires_at", "depends_on", "blocked_by", "claims", "note", "updated_at")
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LEASE_EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    DEPENDS_ON_FIELD_NUMBER: _ClassVar[int]
    BLOCKED_BY_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    UPDATED_AT_FIELD_NUMBER: _ClassVar[int]
    id: int
    title: str
    description: str
    state: TaskState
    agent: str
    lease_expires_at: _timestamp_pb2.Timestamp
    depends_on: _containers.RepeatedScalarFieldContainer[int]
    blocked_by: _containers.RepeatedScalarFieldContainer[int]
    claims: int
    note: str
    updated_at: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[int] = ..., title: _Optional[str] = ..., description: _Optional[str] = ..., state: _Optional[_Union[TaskState, str]] = ..., agent: _Optional[str] = ..., lease_expires_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., depends_on: _Optional[_Iterable[int]] = ..., blocked_by: _Optional[_Iterable[int]] = ..., claims: _Optional[int] = ..., note: _Optional[str] = ..., updated_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class RoomTaskResponse(_message.Message):
    __slots__ = ("task", "tasks", "total", "next_page", "detail")
    TASK_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    task: Task
    tasks: _containers.RepeatedCompositeFieldContainer[Task]
    total: int
    next_page: int
    detail: str
    def __init__(self, task: _Optional[_Union[Task, _Mapping]] = ..., tasks: _Optional[_Iterable[_Union[Task, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., detail: _Optional[str] = ...) -> None: ...

class RoomMessageRequest(_message.Message):
    __slots__ = ("room", "text", "agent", "kind", "reply_to", "cursor", "wait_seconds", "limit", "request_id")
    ROOM_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    REPLY_TO_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    WAIT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    room: str
    text: str
    agent: str
    kind: MessageKind
    reply_to: int
    cursor: int
    wait_seconds: float
    limit: int
    request_id: str
    def __init__(self, room: _Optional[str] = ..., text: _Optional[str] = ..., agent: _Optional[str] = ..., kind: _Optional[_Union[MessageKind, str]] = ..., reply_to: _Optional[int] = ..., cursor: _Optional[int] = ..., wait_seconds: _Optional[float] = ..., limit: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class ChannelMessage(_message.Message):
    __slots__ = ("id", "agent", "kind", "text", "reply_to", "posted_at")
    ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REPLY_TO_FIELD_NUMBER: _ClassVar[int]
    POSTED_AT_FIELD_NUMBER: _ClassVar[int]
    id: int
    agent: str
    kind: MessageKind
    text: str
    reply_to: int
    posted_at: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[int] = ..., agent: _Optional[str] = ..., kind: _Optional[_Union[MessageKind, str]] = ..., text: _Optional[str] = ..., reply_to: _Optional[int] = ..., posted_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class RoomMessageResponse(_message.Message):
    __slots__ = ("message", "messages", "cursor", "remaining")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    REMAINING_FIELD_NUMBER: _ClassVar[int]
    message: ChannelMessage
    messages: _containers.RepeatedCompositeFieldContainer[ChannelMessage]
    cursor: int
    remaining: int
    def __init__(self, message: _Optional[_Union[ChannelMessage, _Mapping]] = ..., messages: _Optional[_Iterable[_Union[ChannelMessage, _Mapping]]] = ..., cursor: _Optional[int] = ..., remaining: _Optional[int] = ...) -> None: ...

class BackupRoomsRequest(_message.Message):
    __slots__ = ("path",)
    PATH_FIELD_NUMBER: _ClassVar[int]
    path: str
    def __init__(self, path: _Optional[str] = ...) -> None: ...

class BackupRoomsResponse(_message.Message):
    __slots__ = ("rooms",)
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    rooms: int
    def __init__(self, rooms: _Optional[int] = ...) -> None: ...

class RestoreRoomsRequest(_message.Message):
    __slots__ = ("path", "only_if_lost")
    PATH_FIELD_NUMBER: _ClassVar[int]
    ONLY_IF_LOST_FIELD_NUMBER: _ClassVar[int]
    path: str
    only_if_lost: bool
    def __init__(self, path: _Optional[str] = ..., only_if_lost: _Optional[bool] = ...) -> None: ...

class RestoreRoomsResponse(_message.Message):
    __slots__ = ("rooms", "previous")
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    rooms: _containers.RepeatedScalarFieldContainer[str]
    previous: str
    def __init__(self, rooms: _Optional[_Iterable[str]] = ..., previous: _Optional[str] = ...) -> None: ...

class PurgeRoomsRequest(_message.Message):
    __slots__ = ("room", "containing", "ignore_case", "dry_run")
    ROOM_FIELD_NUMBER: _ClassVar[int]
    CONTAINING_FIELD_NUMBER: _ClassVar[int]
    IGNORE_CASE_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    room: str
    containing: str
    ignore_case: bool
    dry_run: bool
    def __init__(self, room: _Optional[str] = ..., containing: _Optional[str] = ..., ignore_case: _Optional[bool] = ..., dry_run: _Optional[bool] = ...) -> None: ...

class PurgeRoomsResponse(_message.Message):
    __slots__ = ("rooms", "tasks", "messages", "other_case", "backups")
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    OTHER_CASE_FIELD_NUMBER: _ClassVar[int]
    BACKUPS_FIELD_NUMBER: _ClassVar[int]
    rooms: int
    tasks: int
    messages: int
    other_case: _containers.RepeatedScalarFieldContainer[str]
    backups: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, rooms: _Optional[int] = ..., tasks: _Optional[int] = ..., messages: _Optional[int] = ..., other_case: _Optional[_Iterable[str]] = ..., backups: _Optional[_Iterable[str]] = ...) -> None: ...
