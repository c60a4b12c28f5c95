# Generated from proto/ by `make proto`. Do not edit.
"""Browsing memory, for the person who owns it."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common
from firsthand.messages import memory as _memory


class BrowseState(_StrEnum):
    """How a memory or an episode stands."""

    UNSPECIFIED = ""
    """Not set. It narrows nothing."""
    CURRENT = "current"
    """A memory that holds now, or a live episode."""
    REPLACED = "replaced"
    """A memory that has ended, or an outdated episode."""
    INVALIDATED = "invalidated"
    """It was found to be wrong."""
    TENTATIVE = "tentative"
    """A current memory that was said as a guess, and that nobody has confirmed."""
    PROPOSED = "proposed"
    """A current memory that is tentative or adopted from a file, and that nobody has
    confirmed."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class GetMemoryRequest:
    """Asks for one memory."""

    id: str = _field(default="", metadata={"doc": "Its id."})
    limit: int = _field(
        default=0, metadata={"doc": "The most sources on a page. The default is 50."}
    )
    page: int = _field(default=0, metadata={"doc": "The page of sources, from 1."})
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
class GetMemoryResponse:
    """A memory and all that bears on it."""

    memory: _memory.Memory | None = _field(default=None, metadata={"doc": "The memory."})
    sources: tuple[_memory.Source, ...] = _field(
        default=(), metadata={"doc": "Its sources, oldest first."}
    )
    episodes: tuple[_memory.Episode, ...] = _field(
        default=(), metadata={"doc": "Those sources' episodes."}
    )
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page of sources, if there is one."}
    )
    related: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "What it closed, what closed it, and what contradicts it."}
    )
    corrections: tuple[_memory.Correction, ...] = _field(
        default=(), metadata={"doc": "The corrections made to it, newest first."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListMemoriesRequest:
    """Which memories to list. With no date and no `history`, the current ones."""

    entity: str = _field(
        default="", metadata={"doc": "Only those about this entity, by name or id."}
    )
    query: str = _field(default="", metadata={"doc": "Only those that hold these words."})
    kind: _memory.Kind = _field(
        default=_memory.Kind.UNSPECIFIED, metadata={"doc": "Only this kind."}
    )
    as_of: str = _field(default="", metadata={"doc": "What was true at this date."})
    known_at: str = _field(default="", metadata={"doc": "As it was believed at this date."})
    history: bool = _field(
        default=False,
        metadata={
            "doc": "Without `as_of`, also those that have ended, are yet to start or were invalidated."
        },
    )
    anchored: bool = _field(default=False, metadata={"doc": "Only those with anchors."})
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
class ListMemoriesResponse:
    """A page of memories."""

    memories: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "The latest `valid_from` first."}
    )
    total: int = _field(default=0, metadata={"doc": "The results on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class GetEntityRequest:
    """Asks for an entity's card."""

    entity: str = _field(default="", metadata={"doc": "Its name, alias or id."})
    as_of: str = _field(default="", metadata={"doc": "Give the facts that were true at this date."})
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
class ListEntitiesRequest:
    """Which entities to list."""

    query: str = _field(
        default="", metadata={"doc": "Only those with a name or alias that holds this text."}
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
class ListEntitiesResponse:
    """A page of entities."""

    entities: tuple[_memory.Entity, ...] = _field(
        default=(), metadata={"doc": "Their cards, without `facts`."}
    )
    total: int = _field(default=0, metadata={"doc": "The results on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ReviewQueueRequest:
    """Asks what waits for review."""

    limit: int = _field(
        default=0, metadata={"doc": "The most results in each list. The default is 50."}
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
class Conflict:
    """Two current memories that contradict each other."""

    first: _memory.Memory | None = _field(default=None, metadata={"doc": "One of them."})
    second: _memory.Memory | None = _field(default=None, metadata={"doc": "The other."})
    reason: str = _field(default="", metadata={"doc": "Why they were linked."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Duplicate:
    """Two entities that may be one."""

    first: _memory.Entity | None = _field(
        default=None, metadata={"doc": "One of them, without `facts`."}
    )
    second: _memory.Entity | None = _field(default=None, metadata={"doc": "The other."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class ReviewQueueResponse:
    """What waits for review."""

    conflicts: tuple[Conflict, ...] = _field(
        default=(), metadata={"doc": "To `settle`, or `keep_both`."}
    )
    duplicates: tuple[Duplicate, ...] = _field(
        default=(), metadata={"doc": "To `merge`, or `keep_both`."}
    )
    failed: tuple[_memory.Episode, ...] = _field(
        default=(), metadata={"doc": "Episodes whose extraction failed."}
    )
    conflict_count: int = _field(default=0, metadata={"doc": "The conflicts on all pages."})
    duplicate_count: int = _field(default=0, metadata={"doc": "The duplicates on all pages."})
    failed_count: int = _field(default=0, metadata={"doc": "The failed episodes on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if any list has one."}
    )
    joins: tuple[ProposedJoin, ...] = _field(
        default=(),
        metadata={
            "doc": "The repositories that the current one may be: to `join`, or `keep_both`."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class GetRepositoryRequest:
    """Asks how memory knows a repository."""

    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class KnownRepository:
    """A repository's entry in memory."""

    id: str = _field(
        default="", metadata={"doc": "Its id, which `join`, `split` and `keep_both` take."}
    )
    name: str = _field(default="", metadata={"doc": "A name to show."})
    origins: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Its origin, if it has one. It has several if a release before 0.3.0 joined them."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ProposedJoin:
    """A repository that may be the same project as the current one, such as its fork."""

    other: KnownRepository | None = _field(default=None, metadata={"doc": "That repository."})
    reason: str = _field(default="", metadata={"doc": "What they have in common."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class GetRepositoryResponse:
    """The current repository, and those that bear on it."""

    repository: KnownRepository | None = _field(
        default=None, metadata={"doc": "Unset in a folder that is in no repository."}
    )
    joined: tuple[KnownRepository, ...] = _field(
        default=(), metadata={"doc": "The repositories that share its container."}
    )
    proposed: tuple[ProposedJoin, ...] = _field(
        default=(), metadata={"doc": "Those that wait for the user's decision."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class BrowseRequest:
    """Which memories and episodes to list. What is empty does not narrow the list."""

    query: str = _field(default="", metadata={"doc": "Only those that hold these words."})
    kind: str = _field(
        default="",
        metadata={
            "doc": "A kind of memory, or `episode`. Only then are the episodes that `remember` made listed."
        },
    )
    repository: str = _field(default="", metadata={"doc": "The name of a repository."})
    author: str = _field(default="", metadata={"doc": "One of the response's `authors`."})
    written_to: _memory.Scope = _field(
        default=_memory.Scope.UNSPECIFIED,
        metadata={"doc": "Only those that were written to this scope."},
    )
    state: BrowseState = _field(
        default=BrowseState.UNSPECIFIED, metadata={"doc": "Only those that stand so."}
    )
    ids: tuple[str, ...] = _field(default=(), metadata={"doc": "Only these."})
    by_valid_time: bool = _field(
        default=False,
        metadata={"doc": "Sort by when it held or happened, and not by when it was stored."},
    )
    oldest_first: bool = _field(default=False, metadata={"doc": "Start with the oldest."})
    limit: int = _field(
        default=0, metadata={"doc": "The most results on a page. The default is 50."}
    )
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class BrowseEntry:
    """A memory or an episode, and who it came from."""

    memory: _memory.Memory | None = _field(default=None, metadata={"doc": "Set for a memory."})
    episode: _memory.Episode | None = _field(default=None, metadata={"doc": "Set for an episode."})
    author: str = _field(
        default="",
        metadata={
            "doc": "`USER@MACHINE` for what was remembered, and the machine for what was read from a file."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class BrowseResponse:
    """A page of memories and episodes."""

    entries: tuple[BrowseEntry, ...] = _field(default=(), metadata={"doc": "This page's entries."})
    total: int = _field(default=0, metadata={"doc": "The entries on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    repositories: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "The repositories of all that the reader may see, whatever the filters."},
    )
    authors: tuple[str, ...] = _field(default=(), metadata={"doc": "Likewise, the authors."})


class ReviewService:
    """Lists what is stored, without ranking it."""

    get_memory = _methods.Unary(
        service="firsthand.v1.ReviewService",
        name="GetMemory",
        request=GetMemoryRequest,
        response=GetMemoryResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Gives one memory, with its sources, lineage and corrections.",
    )
    list_memories = _methods.Unary(
        service="firsthand.v1.ReviewService",
        name="ListMemories",
        request=ListMemoriesRequest,
        response=ListMemoriesResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Lists or searches memories, newest first. With `entity`, it is that entity's timeline.",
    )
    browse = _methods.Unary(
        service="firsthand.v1.ReviewService",
        name="Browse",
        request=BrowseRequest,
        response=BrowseResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Lists memories and episodes together, narrowed and sorted as asked.",
    )
    get_entity = _methods.Unary(
        service="firsthand.v1.ReviewService",
        name="GetEntity",
        request=GetEntityRequest,
        response=_memory.Entity,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Gives an entity's card.",
    )
    list_entities = _methods.Unary(
        service="firsthand.v1.ReviewService",
        name="ListEntities",
        request=ListEntitiesRequest,
        response=ListEntitiesResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Lists or searches entities, by name.",
    )
    review_queue = _methods.Unary(
        service="firsthand.v1.ReviewService",
        name="ReviewQueue",
        request=ReviewQueueRequest,
        response=ReviewQueueResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Lists what waits for a person's judgement.",
    )
    get_repository = _methods.Unary(
        service="firsthand.v1.ReviewService",
        name="GetRepository",
        request=GetRepositoryRequest,
        response=GetRepositoryResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Gives the current repository as memory knows it, with its joins and proposed joins.",
    )
