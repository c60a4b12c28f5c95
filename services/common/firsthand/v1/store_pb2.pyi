import datetime

from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BackupRequest(_message.Message):
    __slots__ = ("path", "keep")
    PATH_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    path: str
    keep: int
    def __init__(self, path: _Optional[str] = ..., keep: _Optional[int] = ...) -> None: ...

class BackupResponse(_message.Message):
    __slots__ = ("path", "size", "memories", "episodes", "removed", "rooms_path", "notes")
    PATH_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    ROOMS_PATH_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    path: str
    size: int
    memories: int
    episodes: int
    removed: _containers.RepeatedScalarFieldContainer[str]
    rooms_path: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, path: _Optional[str] = ..., size: _Optional[int] = ..., memories: _Optional[int] = ..., episodes: _Optional[int] = ..., removed: _Optional[_Iterable[str]] = ..., rooms_path: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class RestoreRequest(_message.Message):
    __slots__ = ("path", "rooms_only")
    PATH_FIELD_NUMBER: _ClassVar[int]
    ROOMS_ONLY_FIELD_NUMBER: _ClassVar[int]
    path: str
    rooms_only: bool
    def __init__(self, path: _Optional[str] = ..., rooms_only: _Optional[bool] = ...) -> None: ...

class RestoreResponse(_message.Message):
    __slots__ = ("path", "previous", "memories", "episodes", "lost", "rooms", "notes")
    PATH_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    path: str
    previous: str
    memories: int
    episodes: int
    lost: str
    rooms: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, path: _Optional[str] = ..., previous: _Optional[str] = ..., memories: _Optional[int] = ..., episodes: _Optional[int] = ..., lost: _Optional[str] = ..., rooms: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class ExportRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ExportPart(_message.Message):
    __slots__ = ("lines",)
    LINES_FIELD_NUMBER: _ClassVar[int]
    lines: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, lines: _Optional[_Iterable[str]] = ...) -> None: ...

class ImportResponse(_message.Message):
    __slots__ = ("added", "unchanged", "suppressed")
    class AddedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    ADDED_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    SUPPRESSED_FIELD_NUMBER: _ClassVar[int]
    added: _containers.ScalarMap[str, int]
    unchanged: int
    suppressed: int
    def __init__(self, added: _Optional[_Mapping[str, int]] = ..., unchanged: _Optional[int] = ..., suppressed: _Optional[int] = ...) -> None: ...

class CheckStoreRequest(_message.Message):
    __slots__ = ("caller",)
    CALLER_FIELD_NUMBER: _ClassVar[int]
    caller: _common_pb2.Caller
    def __init__(self, caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class CheckStoreResponse(_message.Message):
    __slots__ = ("path", "problems", "format", "size", "free", "last_backup", "last_backup_at", "memories", "episodes", "pending", "failed", "conflicts")
    PATH_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    FREE_FIELD_NUMBER: _ClassVar[int]
    LAST_BACKUP_FIELD_NUMBER: _ClassVar[int]
    LAST_BACKUP_AT_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    PENDING_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    path: str
    problems: _containers.RepeatedScalarFieldContainer[str]
    format: int
    size: int
    free: int
    last_backup: str
    last_backup_at: _timestamp_pb2.Timestamp
    memories: int
    episodes: int
    pending: int
    failed: int
    conflicts: int
    def __init__(self, path: _Optional[str] = ..., problems: _Optional[_Iterable[str]] = ..., format: _Optional[int] = ..., size: _Optional[int] = ..., free: _Optional[int] = ..., last_backup: _Optional[str] = ..., last_backup_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., memories: _Optional[int] = ..., episodes: _Optional[int] = ..., pending: _Optional[int] = ..., failed: _Optional[int] = ..., conflicts: _Optional[int] = ...) -> None: ...

class PurgeRequest(_message.Message):
    __slots__ = ("id", "conversation", "repository", "containing", "dry_run", "ignore_case")
    ID_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    CONTAINING_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    IGNORE_CASE_FIELD_NUMBER: _ClassVar[int]
    id: str
    conversation: str
    repository: _common_pb2.Repository
    containing: str
    dry_run: bool
    ignore_case: bool
    def __init__(self, id: _Optional[str] = ..., conversation: _Optional[str] = ..., repository: _Optional[_Union[_common_pb2.Repository, _Mapping]] = ..., containing: _Optional[str] = ..., dry_run: _Optional[bool] = ..., ignore_case: _Optional[bool] = ...) -> None: ...

class PurgeResponse(_message.Message):
    __slots__ = ("memories", "episodes", "backups", "originals", "notes", "other_case", "other_records", "ignored_case", "rooms", "tasks", "messages")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    BACKUPS_FIELD_NUMBER: _ClassVar[int]
    ORIGINALS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    OTHER_CASE_FIELD_NUMBER: _ClassVar[int]
    OTHER_RECORDS_FIELD_NUMBER: _ClassVar[int]
    IGNORED_CASE_FIELD_NUMBER: _ClassVar[int]
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    memories: int
    episodes: int
    backups: _containers.RepeatedScalarFieldContainer[str]
    originals: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    other_case: _containers.RepeatedScalarFieldContainer[str]
    other_records: int
    ignored_case: bool
    rooms: int
    tasks: int
    messages: int
    def __init__(self, memories: _Optional[int] = ..., episodes: _Optional[int] = ..., backups: _Optional[_Iterable[str]] = ..., originals: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ..., other_case: _Optional[_Iterable[str]] = ..., other_records: _Optional[int] = ..., ignored_case: _Optional[bool] = ..., rooms: _Optional[int] = ..., tasks: _Optional[int] = ..., messages: _Optional[int] = ...) -> None: ...
