# Generated from proto/ by `make proto`. Do not edit.
"""How the gate follows the store."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common
from firsthand.messages import memory as _memory


@_dataclass(frozen=True, slots=True, kw_only=True)
class FeedCursor:
    """A place in the feed."""

    epoch: str = _field(default="", metadata={"doc": "A restore or a purge changes it."})
    position: int = _field(default=0, metadata={"doc": "The last change seen."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class ChangesRequest:
    """Asks for changes. The fields from `caller` to `as_of` are for gates from before
    `View`."""

    cursor: FeedCursor | None = _field(
        default=None,
        metadata={
            "doc": "Where the last answer ended. Unset, or of another epoch, means from the start."
        },
    )
    limit: int = _field(
        default=0, metadata={"doc": "The most changes to give. The default is 500."}
    )
    wait_seconds: float = _field(
        default=0.0, metadata={"doc": "With nothing new, wait this long for a change; at most 300."}
    )
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who reads. Unset, the answer has no `view`."}
    )
    scope: _memory.ReadScope = _field(
        default=_memory.ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes the reader asked for."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the caller's."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the caller's repository."}
    )
    query: str = _field(
        default="", metadata={"doc": "The reader's question, in which to look for entities' names."}
    )
    as_of: _datetime | None = _field(
        default=None,
        metadata={"doc": "The date that those entities' facts should hold at. The default is now."},
    )
    may_continue: bool = _field(
        default=False,
        metadata={
            "doc": "After a member's purge of their own scope, go on from `cursor` though its epoch is over."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Belief:
    """What was believed about a memory from one moment on."""

    known_from: _datetime | None = _field(default=None, metadata={"doc": "When the belief began."})
    valid_from: _datetime | None = _field(
        default=None, metadata={"doc": "When the memory was thought to have become true."}
    )
    valid_to: _datetime | None = _field(
        default=None, metadata={"doc": "When it was thought to have ended."}
    )
    superseded_by: str | None = _field(
        default=None, metadata={"doc": "What was thought to have replaced it."}
    )
    invalidated: bool = _field(
        default=False, metadata={"doc": "It was thought wrong, or a repeat of another."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class FeedMemory:
    """A memory's whole present state."""

    memory: _memory.Memory | None = _field(
        default=None, metadata={"doc": "Fit to show, as it is, to anyone in its audience."}
    )
    audience: str = _field(
        default="", metadata={"doc": "Who may read it: one of a view's `audiences`."}
    )
    repository: str = _field(default="", metadata={"doc": "Its repository's id, or empty."})
    entities: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "The ids of the entities that it is about, subject and object included."},
    )
    beliefs: tuple[Belief, ...] = _field(
        default=(),
        metadata={
            "doc": "Oldest first; the last is the present one. Empty when there has been only that one."
        },
    )
    other_repositories: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The ids of any further repositories that it was stated in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class FeedEpisode:
    """An episode that may serve as a lead. Manual ones are left out: they repeat their
    memory."""

    episode: _memory.Episode | None = _field(default=None, metadata={"doc": "The episode."})
    audience: str = _field(
        default="", metadata={"doc": "Who may read it: one of a view's `audiences`."}
    )
    repository: str = _field(default="", metadata={"doc": "Its repository's id, or empty."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class ReaderView:
    """The store as one reader sees it."""

    audiences: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "The reader may see exactly the records whose `audience` is one of these."
        },
    )
    repository: str = _field(
        default="", metadata={"doc": "The id of the reader's repository, or empty."}
    )
    snapshot: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "The ids of the few most useful current memories of each scope, best first."
        },
    )
    entities: tuple[_memory.Entity, ...] = _field(
        default=(),
        metadata={
            "doc": "Cards of the entities that `query` names, longest name first, up to three."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ViewRequest:
    """Asks what one reader may see."""

    caller: _common.Caller | None = _field(default=None, metadata={"doc": "Who reads."})
    scope: _memory.ReadScope = _field(
        default=_memory.ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes the reader asked for."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the caller's."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the caller's repository."}
    )
    query: str = _field(
        default="", metadata={"doc": "The reader's question, in which to look for entities' names."}
    )
    as_of: _datetime | None = _field(
        default=None,
        metadata={"doc": "The date that those entities' facts should hold at. The default is now."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ViewResponse:
    """A reader's view at one moment."""

    view: ReaderView | None = _field(default=None, metadata={"doc": "What the reader may see."})
    head: FeedCursor | None = _field(
        default=None, metadata={"doc": "The latest change at that moment."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class LaterThatDayRequest:
    """The dates of a question, as they were typed."""

    as_of: str = _field(default="", metadata={"doc": "The date at which things should be true."})
    known_at: str = _field(
        default="", metadata={"doc": "The date at which they should have been believed."}
    )
    scope: _memory.ReadScope = _field(
        default=_memory.ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes the reader asked for."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the caller's."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the caller's repository."}
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who reads. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class LaterThatDayResponse:
    """What the dates hide."""

    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "One for each date that hides something."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ChangesResponse:
    """A page of changes. Each id is in it at most once."""

    memories: tuple[FeedMemory, ...] = _field(
        default=(), metadata={"doc": "New and changed memories."}
    )
    episodes: tuple[FeedEpisode, ...] = _field(
        default=(), metadata={"doc": "New and changed episodes."}
    )
    removed: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The ids of memories and episodes to forget."}
    )
    cursor: FeedCursor | None = _field(
        default=None,
        metadata={
            "doc": "Where this page ends. If its epoch is new, forget everything from before this page, unless `continues` is set."
        },
    )
    more: bool = _field(default=False, metadata={"doc": "There are further pages."})
    head: int = _field(default=0, metadata={"doc": "The position of the latest change."})
    view: ReaderView | None = _field(default=None, metadata={"doc": "What the caller may see."})
    continues: bool = _field(
        default=False,
        metadata={
            "doc": "The epoch is new, and yet the earlier pages hold: all that was purged has been `removed`."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ReportConflictRequest:
    """A contradiction found in free text."""

    first: str = _field(default="", metadata={"doc": "One memory's id."})
    second: str = _field(default="", metadata={"doc": "The other's."})
    reason: str = _field(
        default="", metadata={"doc": "How it was found. It must not quote either memory."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ReportConflictResponse:
    """What a report did."""

    linked: bool = _field(
        default=False,
        metadata={
            "doc": "False when the pair was linked or settled before, or has no reader in common."
        },
    )


class FeedService:
    """The store's changes, in order."""

    changes = _methods.Unary(
        service="firsthand.v1.FeedService",
        name="Changes",
        request=ChangesRequest,
        response=ChangesResponse,
        served_by="memory-authority",
        role="local",
        deadline=330,
        doc="Gives what changed after a cursor. An acknowledged write is always in the next answer.",
    )
    report_conflict = _methods.Unary(
        service="firsthand.v1.FeedService",
        name="ReportConflict",
        request=ReportConflictRequest,
        response=ReportConflictResponse,
        served_by="memory-authority",
        role="local",
        deadline=30,
        doc="Links two memories that contradict each other. A pair is linked at most once.",
    )


class ViewService:
    """One reader's view, apart from the feed, which holds what every reader may see."""

    view = _methods.Unary(
        service="firsthand.v1.ViewService",
        name="View",
        request=ViewRequest,
        response=ViewResponse,
        served_by="memory-authority",
        role="local",
        deadline=30,
        doc="Gives what a reader may see, and how far the feed must be read to hold every write so far.",
    )
    later_that_day = _methods.Unary(
        service="firsthand.v1.ViewService",
        name="LaterThatDay",
        request=LaterThatDayRequest,
        response=LaterThatDayResponse,
        served_by="memory-authority",
        role="reader",
        deadline=5,
        doc="Says what a bare date hides from a reader, by meaning the start of its day.",
    )
