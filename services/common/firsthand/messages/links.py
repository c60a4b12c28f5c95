# Generated from proto/ by `make proto`. Do not edit.
"""Memory's side of the links to code."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common
from firsthand.messages import memory as _memory


@_dataclass(frozen=True, slots=True, kw_only=True)
class AttachAnchorsRequest:
    """Anchors found after a memory was stored."""

    id: str = _field(default="", metadata={"doc": "The memory's id."})
    anchors: tuple[_common.Anchor, ...] = _field(default=(), metadata={"doc": "The anchors."})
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
class AnchoredRequest:
    """Asks for a repository's anchored memories."""

    version: str = _field(
        default="",
        metadata={"doc": "The version that the caller holds for this reader and repository."},
    )
    unanchored: bool = _field(
        default=False,
        metadata={"doc": "Also list the repository's memories that have no anchors yet."},
    )
    as_of: str = _field(
        default="", metadata={"doc": "Those that were true at this date. The default is now."}
    )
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
class AnchoredResponse:
    """A repository's anchored memories."""

    memories: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "Empty when `unchanged`."}
    )
    version: str = _field(
        default="", metadata={"doc": "It changes when a memory does, and when one starts or ends."}
    )
    unchanged: bool = _field(default=False, metadata={"doc": "The caller's version is still good."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class MemoryEdgesRequest:
    """Asks for a node's surroundings."""

    node: str = _field(default="", metadata={"doc": "`entity:NAME` or `memory:ID`."})
    steps: int = _field(default=0, metadata={"doc": "How far to go. The default is 2."})
    as_of: str = _field(
        default="", metadata={"doc": "Follow what was true at this date. The default is now."}
    )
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
    min_confidence: float = _field(
        default=0.0, metadata={"doc": "Follow only memories with at least this confidence."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class MemoryPathRequest:
    """Asks for a path within memory."""

    source: str = _field(default="", metadata={"doc": "`entity:NAME` or `memory:ID`."})
    target: str = _field(default="", metadata={"doc": "`entity:NAME` or `memory:ID`."})
    as_of: str = _field(
        default="", metadata={"doc": "Follow what was true at this date. The default is now."}
    )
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
    min_confidence: float = _field(
        default=0.0, metadata={"doc": "Follow only memories with at least this confidence."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class MemoryEdgesResponse:
    """Relations between entities, and `mentions` from a memory to each entity that it is
    about."""

    edges: tuple[_common.Edge, ...] = _field(
        default=(),
        metadata={"doc": "For a path, in order from its source; empty when there is none."},
    )
    node: str = _field(default="", metadata={"doc": "The first node, spelt as the edges spell it."})
    anchored: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "The memories among the nodes that have anchors."}
    )
    truncated: bool = _field(
        default=False, metadata={"doc": "The search stopped at its limit of 20,000 edges."}
    )


class LinkService:
    """What the gateway needs in order to join memory to a repository graph."""

    attach_anchors = _methods.Unary(
        service="firsthand.v1.LinkService",
        name="AttachAnchors",
        request=AttachAnchorsRequest,
        response=_memory.Memory,
        served_by="memory-authority",
        role="writer",
        deadline=30,
        doc="Adds anchors to a memory. An anchor that it already has keeps its fingerprints.",
    )
    anchored = _methods.Unary(
        service="firsthand.v1.LinkService",
        name="Anchored",
        request=AnchoredRequest,
        response=AnchoredResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Lists the current memories that are anchored in the caller's repository.",
    )
    memory_edges = _methods.Unary(
        service="firsthand.v1.LinkService",
        name="MemoryEdges",
        request=MemoryEdgesRequest,
        response=MemoryEdgesResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Gives the edges within some steps of a node, nearest first.",
    )
    memory_path = _methods.Unary(
        service="firsthand.v1.LinkService",
        name="MemoryPath",
        request=MemoryPathRequest,
        response=MemoryEdgesResponse,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Gives a shortest path between two nodes, following edges either way.",
    )
