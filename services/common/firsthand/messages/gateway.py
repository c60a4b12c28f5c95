# Generated from proto/ by `make proto`. Do not edit.
"""Operations that the gateway answers itself, from several services."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field

from firsthand import methods as _methods
from firsthand.messages import code as _code
from firsthand.messages import lifecycle as _lifecycle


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
