# Generated from proto/ by `make proto`. Do not edit.
"""The repository's side of the links from memory to code."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common


class TargetProblem(_StrEnum):
    """Why a target gave no anchor."""

    UNSPECIFIED = ""
    """Not set."""
    UNKNOWN = "unknown"
    """The repository has no such thing."""
    AMBIGUOUS = "ambiguous"
    """It could mean several things."""
    NOT_READY = "not_ready"
    """The index was not ready in time. Asking again later may succeed."""


class Drift(_StrEnum):
    """How an anchor's target compares with its fingerprints."""

    UNSPECIFIED = ""
    """Not set."""
    UNCHANGED = "unchanged"
    """It matches one of them, perhaps in another place."""
    CHANGED = "changed"
    """It is there, and matches none."""
    GONE = "gone"
    """It is no longer there."""
    UNCHECKED = "unchecked"
    """It could not be compared."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class ResolveAnchorsRequest:
    """Names what to anchor."""

    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    about: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Each a name, a dotted name, `path:line`, a path, `file:PATH`, `table:NAME`, `endpoint:METHOD /route` or `commit:SHA`."
        },
    )
    text: str = _field(
        default="",
        metadata={
            "doc": "A text whose unambiguous identifiers become anchors with the derivation `mention`."
        },
    )
    budget_seconds: float = _field(
        default=0.0,
        metadata={
            "doc": "How long to wait for a repository that is still being indexed. Zero does not wait."
        },
    )
    remembered_at: _datetime | None = _field(
        default=None,
        metadata={
            "doc": "When the memory was made, if it is anchored later. Fingerprints are then of the code as it was at that time, so that an edit made since shows as a change."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ResolveAnchorsResponse:
    """The anchors that could be made, and the `about` targets that could not."""

    anchors: tuple[_common.Anchor, ...] = _field(
        default=(),
        metadata={
            "doc": "One for each distinct target, those of `about` first. Each has the repository's identity and one fingerprint."
        },
    )
    unresolved: tuple[UnresolvedTarget, ...] = _field(
        default=(), metadata={"doc": "The `about` targets that gave no anchor."}
    )
    complete: bool = _field(
        default=False,
        metadata={
            "doc": "False when the index was not ready in time, so that the text was not read."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class UnresolvedTarget:
    """An `about` target that gave no anchor."""

    target: str = _field(default="", metadata={"doc": "As it was given."})
    problem: TargetProblem = _field(default=TargetProblem.UNSPECIFIED, metadata={"doc": "Why."})
    suggestions: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "Near names, or what it could mean, each spelt as `about` takes it."},
    )
    message: str = _field(
        default="", metadata={"doc": "All of the above as one sentence for a person."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CheckAnchorsRequest:
    """Names the anchors to check, all of one repository."""

    repo: str = _field(
        default="", metadata={"doc": "Any path inside the work tree to compare with."}
    )
    anchors: tuple[_common.Anchor, ...] = _field(
        default=(), metadata={"doc": "The anchors. Their `repository` is not looked at."}
    )
    budget_seconds: float = _field(
        default=0.0,
        metadata={
            "doc": "How long to spend. What is not reached by then is `unchecked`. Zero means two seconds."
        },
    )
    with_diffs: bool = _field(
        default=False,
        metadata={"doc": "Also give each changed or gone target's `diff` and `successors`."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CheckAnchorsResponse:
    """How anchors stand."""

    checks: tuple[AnchorCheck, ...] = _field(
        default=(), metadata={"doc": "One for each anchor, in the same order."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AnchorCheck:
    """How one anchor stands."""

    drift: Drift = _field(default=Drift.UNSPECIFIED, metadata={"doc": "The outcome."})
    target: str = _field(
        default="",
        metadata={
            "doc": "The target's present name, spelt as `path` takes it. When it is gone, the anchor's own."
        },
    )
    path: str = _field(default="", metadata={"doc": "The file that holds it now, if any."})
    line: int = _field(
        default=0, metadata={"doc": "The line of its name, from 1; 0 when it has none."}
    )
    fingerprint: _common.Fingerprint | None = _field(
        default=None,
        metadata={
            "doc": "Its present fingerprint, which confirming a memory adds. Unset when gone or unchecked."
        },
    )
    commit: str = _field(
        default="",
        metadata={
            "doc": "The commit that changed or removed it, if one did and it could be found."
        },
    )
    uncommitted: bool = _field(
        default=False,
        metadata={"doc": "Whether it is an uncommitted edit that changed or removed it."},
    )
    message: str = _field(
        default="",
        metadata={
            "doc": 'A clause for a person, such as `app.total changed in commit 1a2b3c4 ("Round up")`, `app.total was removed by an uncommitted edit`, or why it is unchecked. Empty when unchanged.'
        },
    )
    diff: str = _field(
        default="",
        metadata={
            "doc": "A unified diff of its source since it was remembered. Empty when git does not have the old."
        },
    )
    successors: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "When it is gone, the new definitions of its file that resemble it, the likeliest first."
        },
    )


class AnchorService:
    """Makes anchors, and says whether their targets are still as they were."""

    resolve_anchors = _methods.Unary(
        service="firsthand.v1.AnchorService",
        name="ResolveAnchors",
        request=ResolveAnchorsRequest,
        response=ResolveAnchorsResponse,
        served_by="repo-indexer",
        deadline=30,
        doc="Turns what a memory is about, and the identifiers in its text, into anchors.",
    )
    check_anchors = _methods.Unary(
        service="firsthand.v1.AnchorService",
        name="CheckAnchors",
        request=CheckAnchorsRequest,
        response=CheckAnchorsResponse,
        served_by="repo-indexer",
        deadline=30,
        doc="Compares anchors with a work tree as it is now.",
    )
