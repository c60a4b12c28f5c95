import datetime

from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import memory_pb2 as _memory_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from firsthand.v1 import store_pb2 as _store_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetMembershipRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Membership(_message.Message):
    __slots__ = ("name", "role", "owner", "containers", "machines", "invited_until", "added_at")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    MACHINES_FIELD_NUMBER: _ClassVar[int]
    INVITED_UNTIL_FIELD_NUMBER: _ClassVar[int]
    ADDED_AT_FIELD_NUMBER: _ClassVar[int]
    name: str
    role: _common_pb2.Role
    owner: bool
    containers: _containers.RepeatedScalarFieldContainer[str]
    machines: _containers.RepeatedScalarFieldContainer[str]
    invited_until: _timestamp_pb2.Timestamp
    added_at: _timestamp_pb2.Timestamp
    def __init__(self, name: _Optional[str] = ..., role: _Optional[_Union[_common_pb2.Role, str]] = ..., owner: _Optional[bool] = ..., containers: _Optional[_Iterable[str]] = ..., machines: _Optional[_Iterable[str]] = ..., invited_until: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., added_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class FoundTeamRequest(_message.Message):
    __slots__ = ("owner", "dry_run", "caller")
    OWNER_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    owner: str
    dry_run: bool
    caller: _common_pb2.Caller
    def __init__(self, owner: _Optional[str] = ..., dry_run: _Optional[bool] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class FoundTeamResponse(_message.Message):
    __slots__ = ("owner", "existed", "shared_memories", "latest", "private_episodes", "private_memories", "containers")
    OWNER_FIELD_NUMBER: _ClassVar[int]
    EXISTED_FIELD_NUMBER: _ClassVar[int]
    SHARED_MEMORIES_FIELD_NUMBER: _ClassVar[int]
    LATEST_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_EPISODES_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_MEMORIES_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    owner: str
    existed: bool
    shared_memories: int
    latest: _containers.RepeatedScalarFieldContainer[str]
    private_episodes: int
    private_memories: int
    containers: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, owner: _Optional[str] = ..., existed: _Optional[bool] = ..., shared_memories: _Optional[int] = ..., latest: _Optional[_Iterable[str]] = ..., private_episodes: _Optional[int] = ..., private_memories: _Optional[int] = ..., containers: _Optional[_Iterable[str]] = ...) -> None: ...

class AuthenticateRequest(_message.Message):
    __slots__ = ("token",)
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class AuthenticateResponse(_message.Message):
    __slots__ = ("member", "role", "digest", "machine")
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    MACHINE_FIELD_NUMBER: _ClassVar[int]
    member: str
    role: _common_pb2.Role
    digest: str
    machine: str
    def __init__(self, member: _Optional[str] = ..., role: _Optional[_Union[_common_pb2.Role, str]] = ..., digest: _Optional[str] = ..., machine: _Optional[str] = ...) -> None: ...

class JoinRequest(_message.Message):
    __slots__ = ("secret", "machine")
    SECRET_FIELD_NUMBER: _ClassVar[int]
    MACHINE_FIELD_NUMBER: _ClassVar[int]
    secret: str
    machine: str
    def __init__(self, secret: _Optional[str] = ..., machine: _Optional[str] = ...) -> None: ...

class Credential(_message.Message):
    __slots__ = ("member", "role", "secret", "expires_at", "notes")
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    member: str
    role: _common_pb2.Role
    secret: str
    expires_at: _timestamp_pb2.Timestamp
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, member: _Optional[str] = ..., role: _Optional[_Union[_common_pb2.Role, str]] = ..., secret: _Optional[str] = ..., expires_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class RotateTokenRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class LeaveRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class InviteRequest(_message.Message):
    __slots__ = ("name", "role", "token", "valid_seconds", "returning")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    VALID_SECONDS_FIELD_NUMBER: _ClassVar[int]
    RETURNING_FIELD_NUMBER: _ClassVar[int]
    name: str
    role: _common_pb2.Role
    token: bool
    valid_seconds: int
    returning: bool
    def __init__(self, name: _Optional[str] = ..., role: _Optional[_Union[_common_pb2.Role, str]] = ..., token: _Optional[bool] = ..., valid_seconds: _Optional[int] = ..., returning: _Optional[bool] = ...) -> None: ...

class ListMembersRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListMembersResponse(_message.Message):
    __slots__ = ("members", "restricted")
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    RESTRICTED_FIELD_NUMBER: _ClassVar[int]
    members: _containers.RepeatedCompositeFieldContainer[Membership]
    restricted: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, members: _Optional[_Iterable[_Union[Membership, _Mapping]]] = ..., restricted: _Optional[_Iterable[str]] = ...) -> None: ...

class AccessRequest(_message.Message):
    __slots__ = ("name", "container", "repository", "role")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    name: str
    container: str
    repository: _common_pb2.Repository
    role: _common_pb2.Role
    def __init__(self, name: _Optional[str] = ..., container: _Optional[str] = ..., repository: _Optional[_Union[_common_pb2.Repository, _Mapping]] = ..., role: _Optional[_Union[_common_pb2.Role, str]] = ...) -> None: ...

class TeamChange(_message.Message):
    __slots__ = ("summary",)
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    summary: str
    def __init__(self, summary: _Optional[str] = ...) -> None: ...

class AuditEntry(_message.Message):
    __slots__ = ("made_at", "member", "action", "detail")
    MADE_AT_FIELD_NUMBER: _ClassVar[int]
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    made_at: _timestamp_pb2.Timestamp
    member: str
    action: str
    detail: str
    def __init__(self, made_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., member: _Optional[str] = ..., action: _Optional[str] = ..., detail: _Optional[str] = ...) -> None: ...

class ReadAuditRequest(_message.Message):
    __slots__ = ("member", "limit", "page")
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    member: str
    limit: int
    page: int
    def __init__(self, member: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ...) -> None: ...

class ReadAuditResponse(_message.Message):
    __slots__ = ("entries", "next_page")
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[AuditEntry]
    next_page: int
    def __init__(self, entries: _Optional[_Iterable[_Union[AuditEntry, _Mapping]]] = ..., next_page: _Optional[int] = ...) -> None: ...

class ShareRequest(_message.Message):
    __slots__ = ("ids", "transcripts", "scope", "container", "dry_run", "user", "caller")
    IDS_FIELD_NUMBER: _ClassVar[int]
    TRANSCRIPTS_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    transcripts: bool
    scope: _memory_pb2.Scope
    container: str
    dry_run: bool
    user: str
    caller: _common_pb2.Caller
    def __init__(self, ids: _Optional[_Iterable[str]] = ..., transcripts: _Optional[bool] = ..., scope: _Optional[_Union[_memory_pb2.Scope, str]] = ..., container: _Optional[str] = ..., dry_run: _Optional[bool] = ..., user: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class ShareResponse(_message.Message):
    __slots__ = ("memories", "episodes", "notes")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    memories: int
    episodes: int
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, memories: _Optional[int] = ..., episodes: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...
