# Generated from proto/ by `make proto`. Do not edit.
"""Operations that the gateway answers itself, from several services."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field

from firsthand.rpc import methods as _methods

from firsthand.messages import anchors as _anchors
from firsthand.messages import code as _code
from firsthand.messages import lifecycle as _lifecycle
from firsthand.messages import memory as _memory


@_dataclass(frozen=True, slots=True, kw_only=True)
class StatusRequest:
    """Asks for the state of everything."""

    repo: str = _field(
        default="",
        metadata={"doc": "Any path inside the current repository, which is listed first."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class StatusResponse:
    """The state of everything."""

    services: _Mapping[str, _lifecycle.ServiceStatus] = _field(
        default_factory=dict, metadata={"doc": "Each service, by name."}
    )
    repos: tuple[_code.RepoStatus, ...] = _field(
        default=(), metadata={"doc": "The indexed repositories."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class StaleMemoriesRequest:
    """Asks which memories the code has moved away from."""

    repo: str = _field(
        default="",
        metadata={
            "doc": "Any path inside the current repository. Other repositories on this machine are checked too."
        },
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    id: str = _field(default="", metadata={"doc": "Check only this memory."})
    with_diffs: bool = _field(default=False, metadata={"doc": "Also give a diff of each change."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class StaleMemory:
    """A memory to confirm, replace or invalidate."""

    memory: _memory.Memory | None = _field(default=None, metadata={"doc": "The memory."})
    warnings: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What changed, one sentence for each anchor."}
    )
    lowered: bool = _field(
        default=False,
        metadata={
            "doc": "Whether the change keeps it from being STRONG. Inferred and whole-file anchors only warn."
        },
    )
    checks: tuple[_anchors.AnchorCheck, ...] = _field(
        default=(),
        metadata={"doc": "How each of those anchors stands, in the order of `warnings`."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class StaleMemoriesResponse:
    """The memories whose anchored code has changed or gone."""

    memories: tuple[StaleMemory, ...] = _field(
        default=(), metadata={"doc": "Those that are lowered come first."}
    )
    unchecked: int = _field(
        default=0, metadata={"doc": "Anchored memories that could not be checked on this machine."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class FileRulesRequest:
    """Asks for the rules about files that an agent edits."""

    paths: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The files, absolute or relative to `repo`."}
    )
    repo: str = _field(default="", metadata={"doc": "The folder that the agent works in."})
    host: str = _field(
        default="",
        metadata={
            "doc": "The agent's host, as `setup` names it. The rules that it loads by itself are left out."
        },
    )
    known: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The ids of further memories to leave out."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class FileRulesResponse:
    """The rules about some files."""

    memories: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "At most twelve, the anchored ones first."}
    )
    omitted: int = _field(default=0, metadata={"doc": "How many more there are."})
    incomplete: bool = _field(
        default=False, metadata={"doc": "Memory is down or slow, so anchored rules may be missing."}
    )


class GatewayService:
    """Joins the other services' answers."""

    status = _methods.Unary(
        service="firsthand.v1.GatewayService",
        name="Status",
        request=StatusRequest,
        response=StatusResponse,
        served_by="mcp-gateway",
        deadline=10,
        doc="Reports the four services and the indexed repositories. It starts nothing.",
    )
    stale_memories = _methods.Unary(
        service="firsthand.v1.GatewayService",
        name="StaleMemories",
        request=StaleMemoriesRequest,
        response=StaleMemoriesResponse,
        served_by="mcp-gateway",
        deadline=60,
        doc="Lists the current memories whose anchored code has changed or gone.",
    )
    file_rules = _methods.Unary(
        service="firsthand.v1.GatewayService",
        name="FileRules",
        request=FileRulesRequest,
        response=FileRulesResponse,
        served_by="mcp-gateway",
        deadline=10,
        doc="Gives the current rules about some files: decisions and constraints that are anchored in them, and adopted rules whose globs match. The anchors are not compared with the code.",
    )
