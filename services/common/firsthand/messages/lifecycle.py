# Generated from proto/ by `make proto`. Do not edit.
"""What every Firsthand process says about itself."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from enum import StrEnum as _StrEnum
from typing import Any as _Any

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common


class ServiceState(_StrEnum):
    """Whether a service can answer."""

    UNSPECIFIED = ""
    """Not set."""
    READY = "ready"
    """It answers in full."""
    LOADING = "loading"
    """It answers in part while it loads."""
    DEGRADED = "degraded"
    """It answers in part, and will until someone acts on `detail`."""
    STOPPED = "stopped"
    """It is not running, and starts when it is needed."""
    UNREACHABLE = "unreachable"
    """It should be there and does not answer."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class DescribeRequest:
    """Asks a process for its state."""

    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Counts cover only what this caller may read."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ServiceStatus:
    """One process's state."""

    state: ServiceState = _field(
        default=ServiceState.UNSPECIFIED, metadata={"doc": "Whether it can answer."}
    )
    pid: int | None = _field(default=None, metadata={"doc": "Its process id, on its own machine."})
    version: str = _field(default="", metadata={"doc": "Its release."})
    detail: str = _field(
        default="", metadata={"doc": "What is missing or wrong, and the next step."}
    )
    progress: _common.Progress | None = _field(
        default=None, metadata={"doc": "The job that it is loading, if any."}
    )
    facts: _Mapping[str, _Any] = _field(
        default_factory=dict,
        metadata={"doc": "Counts and settings worth showing, such as the number of memories."},
    )


class LifecycleService:
    """Served on each process's own socket."""

    describe = _methods.Unary(
        service="firsthand.v1.LifecycleService",
        name="Describe",
        request=DescribeRequest,
        response=ServiceStatus,
        served_by="",
        role="reader",
        deadline=3,
        doc="Reports the process's state at once, whatever it is busy with.",
    )
