# Generated from proto/ by `make proto`. Do not edit.
"""Amending memory, reversibly."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common
from firsthand.messages import memory as _memory


class CorrectAction(_StrEnum):
    """What a correction does to `id`."""

    UNSPECIFIED = ""
    """Not set."""
    INVALIDATE = "invalidate"
    """The memory or episode was never true."""
    REPLACE = "replace"
    """The memory is outdated: `text`, or the memory `other`, takes over."""
    REDATE = "redate"
    """The memory has another `valid_from` or `valid_to`."""
    CONFIRM = "confirm"
    """The memory still holds, for the code as it is now."""
    SETTLE = "settle"
    """The memory wins its conflict with `other`, or all its conflicts."""
    KEEP_BOTH = "keep_both"
    """The memory does not contradict `other`, or the entity or repository is not `other`."""
    ADD_ALIAS = "add_alias"
    """The entity also goes by `alias`."""
    REMOVE_ALIAS = "remove_alias"
    """The entity does not go by `alias`."""
    MERGE = "merge"
    """The entity `other` is this one."""
    SPLIT = "split"
    """Part of the entity is another one, named `alias`; or the repository leaves its joins."""
    MARK_EXCLUSIVE = "mark_exclusive"
    """The relation holds for one object at a time, in the past too."""
    UNDO = "undo"
    """The correction, or the latest one made to `id`, is taken back."""
    RETRY = "retry"
    """The episode's failed extraction, or `all` of them, is queued again. This amends
    nothing."""
    JOIN = "join"
    """The repository is the same project as `other`, or as the current one. Only a user can say
    so."""
    HELPFUL = "helpful"
    """The memory, or the `last` recall, answered its query. This mark amends nothing."""
    WRONG = "wrong"
    """The memory, or the `last` recall, did not answer its query. This mark amends nothing."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class CorrectRequest:
    """An amendment."""

    action: CorrectAction = _field(
        default=CorrectAction.UNSPECIFIED, metadata={"doc": "What to do."}
    )
    id: str = _field(
        default="",
        metadata={
            "doc": "What to correct: the id of a memory, episode, correction or repository, an entity, or a relation."
        },
    )
    reason: str = _field(default="", metadata={"doc": "Why. It is kept with the correction."})
    text: str = _field(
        default="",
        metadata={
            "doc": "For replace, the new statement. For helpful and wrong, the query, if not the latest."
        },
    )
    object: str = _field(default="", metadata={"doc": "For replace, the relation's new object."})
    valid_from: str = _field(
        default="", metadata={"doc": "For redate and replace, when it became true."}
    )
    valid_to: str = _field(
        default="",
        metadata={"doc": "For redate, when it stopped being true; `open` if it has not."},
    )
    alias: str = _field(
        default="",
        metadata={
            "doc": "For add_alias, remove_alias and split, the name; to split a repository, an origin."
        },
    )
    other: str = _field(
        default="",
        metadata={
            "doc": "For merge, settle, keep_both, replace and join, the second entity, memory or repository. For confirm, the new name of anchored code that has gone. For wrong, the right answer."
        },
    )
    memories: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "For split, the memories that move. The default is those that used the alias."
        },
    )
    request_id: str = _field(
        default="",
        metadata={"doc": "Makes a retry safe: a second request with this id changes nothing."},
    )
    anchors: tuple[_common.Anchor, ...] = _field(
        default=(),
        metadata={
            "doc": "For confirm and replace, the code as it is now. The gateway fills them in."
        },
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CorrectResponse:
    """What an amendment did."""

    id: str = _field(default="", metadata={"doc": "The correction's id, which `undo` takes."})
    correction: _memory.Correction | None = _field(default=None, metadata={"doc": "Its record."})
    memories: tuple[_memory.Memory, ...] = _field(
        default=(),
        metadata={"doc": "The memories that it changed or made, as they are now, up to twenty."},
    )
    changed: int = _field(default=0, metadata={"doc": "How many memories it changed or made."})
    entity: _memory.Entity | None = _field(
        default=None, metadata={"doc": "The entity that it changed or made, without `facts`."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What else the author should know."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListCorrectionsRequest:
    """Asks for the log of corrections."""

    target: str = _field(
        default="", metadata={"doc": "Only those made to this memory, episode, entity or relation."}
    )
    limit: int = _field(
        default=0, metadata={"doc": "The most results on a page. The default is 50."}
    )
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    scope: _memory.ReadScope = _field(
        default=_memory.ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes to read. The default is all three."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListCorrectionsResponse:
    """A page of the log."""

    corrections: tuple[_memory.Correction, ...] = _field(
        default=(), metadata={"doc": "Newest first."}
    )
    total: int = _field(default=0, metadata={"doc": "The results on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )


class CorrectionService:
    """Amends memories, episodes and entities."""

    correct = _methods.Unary(
        service="firsthand.v1.CorrectionService",
        name="Correct",
        request=CorrectRequest,
        response=CorrectResponse,
        served_by="memory-authority",
        role="writer",
        deadline=60,
        doc="Makes or undoes a correction.",
    )
    list_corrections = _methods.Unary(
        service="firsthand.v1.CorrectionService",
        name="ListCorrections",
        request=ListCorrectionsRequest,
        response=ListCorrectionsResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Lists corrections, newest first.",
    )
