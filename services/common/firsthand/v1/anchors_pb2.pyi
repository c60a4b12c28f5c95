import datetime

from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TargetProblem(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TARGET_PROBLEM_UNSPECIFIED: _ClassVar[TargetProblem]
    TARGET_PROBLEM_UNKNOWN: _ClassVar[TargetProblem]
    TARGET_PROBLEM_AMBIGUOUS: _ClassVar[TargetProblem]
    TARGET_PROBLEM_NOT_READY: _ClassVar[TargetProblem]

class Drift(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DRIFT_UNSPECIFIED: _ClassVar[Drift]
    DRIFT_UNCHANGED: _ClassVar[Drift]
    DRIFT_CHANGED: _ClassVar[Drift]
    DRIFT_GONE: _ClassVar[Drift]
    DRIFT_UNCHECKED: _ClassVar[Drift]
TARGET_PROBLEM_UNSPECIFIED: TargetProblem
TARGET_PROBLEM_UNKNOWN: TargetProblem
TARGET_PROBLEM_AMBIGUOUS: TargetProblem
TARGET_PROBLEM_NOT_READY: TargetProblem
DRIFT_UNSPECIFIED: Drift
DRIFT_UNCHANGED: Drift
DRIFT_CHANGED: Drift
DRIFT_GONE: Drift
DRIFT_UNCHECKED: Drift

class ResolveAnchorsRequest(_message.Message):
    __slots__ = ("repo", "about", "text", "budget_seconds", "remembered_at")
    REPO_FIELD_NUMBER: _ClassVar[int]
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    BUDGET_SECONDS_FIELD_NUMBER: _ClassVar[int]
    REMEMBERED_AT_FIELD_NUMBER: _ClassVar[int]
    repo: str
    about: _containers.RepeatedScalarFieldContainer[str]
    text: str
    budget_seconds: float
    remembered_at: _timestamp_pb2.Timestamp
    def __init__(self, repo: _Optional[str] = ..., about: _Optional[_Iterable[str]] = ..., text: _Optional[str] = ..., budget_seconds: _Optional[float] = ..., remembered_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ResolveAnchorsResponse(_message.Message):
    __slots__ = ("anchors", "unresolved", "complete")
    ANCHORS_FIELD_NUMBER: _ClassVar[int]
    UNRESOLVED_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    anchors: _containers.RepeatedCompositeFieldContainer[_common_pb2.Anchor]
    unresolved: _containers.RepeatedCompositeFieldContainer[UnresolvedTarget]
    complete: bool
    def __init__(self, anchors: _Optional[_Iterable[_Union[_common_pb2.Anchor, _Mapping]]] = ..., unresolved: _Optional[_Iterable[_Union[UnresolvedTarget, _Mapping]]] = ..., complete: _Optional[bool] = ...) -> None: ...

class UnresolvedTarget(_message.Message):
    __slots__ = ("target", "problem", "suggestions", "message")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    target: str
    problem: TargetProblem
    suggestions: _containers.RepeatedScalarFieldContainer[str]
    message: str
    def __init__(self, target: _Optional[str] = ..., problem: _Optional[_Union[TargetProblem, str]] = ..., suggestions: _Optional[_Iterable[str]] = ..., message: _Optional[str] = ...) -> None: ...

class CheckAnchorsRequest(_message.Message):
    __slots__ = ("repo", "anchors", "budget_seconds", "with_diffs")
    REPO_FIELD_NUMBER: _ClassVar[int]
    ANCHORS_FIELD_NUMBER: _ClassVar[int]
    BUDGET_SECONDS_FIELD_NUMBER: _ClassVar[int]
    WITH_DIFFS_FIELD_NUMBER: _ClassVar[int]
    repo: str
    anchors: _containers.RepeatedCompositeFieldContainer[_common_pb2.Anchor]
    budget_seconds: float
    with_diffs: bool
    def __init__(self, repo: _Optional[str] = ..., anchors: _Optional[_Iterable[_Union[_common_pb2.Anchor, _Mapping]]] = ..., budget_seconds: _Optional[float] = ..., with_diffs: _Optional[bool] = ...) -> None: ...

class CheckAnchorsResponse(_message.Message):
    __slots__ = ("checks",)
    CHECKS_FIELD_NUMBER: _ClassVar[int]
    checks: _containers.RepeatedCompositeFieldContainer[AnchorCheck]
    def __init__(self, checks: _Optional[_Iterable[_Union[AnchorCheck, _Mapping]]] = ...) -> None: ...

class AnchorCheck(_message.Message):
    __slots__ = ("drift", "target", "path", "line", "fingerprint", "commit", "uncommitted", "message", "diff", "successors")
    DRIFT_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    UNCOMMITTED_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    DIFF_FIELD_NUMBER: _ClassVar[int]
    SUCCESSORS_FIELD_NUMBER: _ClassVar[int]
    drift: Drift
    target: str
    path: str
    line: int
    fingerprint: _common_pb2.Fingerprint
    commit: str
    uncommitted: bool
    message: str
    diff: str
    successors: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, drift: _Optional[_Union[Drift, str]] = ..., target: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., fingerprint: _Optional[_Union[_common_pb2.Fingerprint, _Mapping]] = ..., commit: _Optional[str] = ..., uncommitted: _Optional[bool] = ..., message: _Optional[str] = ..., diff: _Optional[str] = ..., successors: _Optional[_Iterable[str]] = ...) -> None: ...
