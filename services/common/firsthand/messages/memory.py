# Generated from proto/ by `make proto`. Do not edit.
"""Writing, tracing and correcting memories."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime
from enum import StrEnum as _StrEnum

from firsthand import methods as _methods
from firsthand.messages import common as _common


class Kind(_StrEnum):
    """What a memory is for."""

    UNSPECIFIED = ""
    """Not set. `Remember` takes it as a fact."""
    FIX = "fix"
    """A diagnosed problem and its cure."""
    DECISION = "decision"
    """A choice and its reason."""
    CONSTRAINT = "constraint"
    """A limit or a rule."""
    PROCEDURE = "procedure"
    """How to do something."""
    PREFERENCE = "preference"
    """How someone likes things done."""
    FACT = "fact"
    """Anything else that is true."""


class Scope(_StrEnum):
    """Who may read a memory."""

    UNSPECIFIED = ""
    """Not set. Writes take it as global."""
    GLOBAL = "global"
    """Everyone."""
    USER = "user"
    """One user."""
    CONTAINER = "container"
    """Those who work in one container, by default a repository."""


class ReadScope(_StrEnum):
    """Which scopes a read covers."""

    UNSPECIFIED = ""
    """Not set. Reads take it as all three."""
    USER = "user"
    """The user's own."""
    USER_GLOBAL = "user_global"
    """The user's and the global one."""
    USER_GLOBAL_CONTAINER = "user_global_container"
    """The user's, the global one and the container's."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """Where a memory came from."""

    episode: str = _field(default="", metadata={"doc": "The episode's id."})
    kind: str = _field(default="", metadata={"doc": "`manual`, `transcript`, `run` or `seed`."})
    ref: str = _field(
        default="", metadata={"doc": "The span; in a file, `MACHINE:PATH:FIRST-LAST`."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    """A compact statement, with its source and the time when it was true."""

    id: str = _field(default="", metadata={"doc": "Its stable id."})
    kind: Kind = _field(default=Kind.UNSPECIFIED, metadata={"doc": "What it is for."})
    text: str = _field(default="", metadata={"doc": "The statement."})
    scope: Scope = _field(default=Scope.UNSPECIFIED, metadata={"doc": "Who may read it."})
    confidence: float = _field(
        default=0.0, metadata={"doc": "A hint for sorting and review, not a probability."}
    )
    valid_from: _datetime | None = _field(default=None, metadata={"doc": "When it became true."})
    valid_to: _datetime | None = _field(
        default=None, metadata={"doc": "When it stopped being true. Unset while it holds."}
    )
    superseded_by: str | None = _field(
        default=None, metadata={"doc": "The memory that replaced it."}
    )
    source: Source | None = _field(default=None, metadata={"doc": "Its first source."})
    recorded_at: _datetime | None = _field(default=None, metadata={"doc": "When it was stored."})
    symptom: str = _field(default="", metadata={"doc": "How the problem shows itself."})
    applies_to: str = _field(
        default="", metadata={"doc": "The versions or environment that it holds for."}
    )
    anchors: tuple[_common.Anchor, ...] = _field(default=(), metadata={"doc": "Its links to code."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RememberRequest:
    """A statement to store."""

    text: str = _field(
        default="", metadata={"doc": "The statement, complete enough to act on alone."}
    )
    kind: Kind = _field(
        default=Kind.UNSPECIFIED, metadata={"doc": "What it is for. The default is fact."}
    )
    supersedes: str = _field(
        default="", metadata={"doc": "The id of the memory that this one replaces."}
    )
    valid_from: str = _field(
        default="",
        metadata={
            "doc": "When it became true: `2026-03-01`, `1 March 2026`, `3 weeks ago`. The default is now."
        },
    )
    scope: Scope = _field(
        default=Scope.UNSPECIFIED, metadata={"doc": "Who may read it. The default is global."}
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    about: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Code that it concerns: a symbol, `file:PATH`, `table:NAME`, `endpoint:METHOD /route` or `commit:SHA`."
        },
    )
    symptom: str = _field(
        default="", metadata={"doc": "How the problem shows itself, such as the error message."}
    )
    applies_to: str = _field(
        default="", metadata={"doc": "The versions or environment that it holds for."}
    )
    subject: str = _field(
        default="", metadata={"doc": "For a relation between entities, the first one."}
    )
    relation: str = _field(default="", metadata={"doc": "The relation, such as `deployed_on`."})
    object: str = _field(default="", metadata={"doc": "The second entity, or a value."})
    repo: str = _field(
        default="", metadata={"doc": "Any path inside the repository that the memory belongs to."}
    )
    request_id: str = _field(
        default="",
        metadata={"doc": "Makes a retry safe: a second request with this id stores nothing new."},
    )
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )
    anchors: tuple[_common.Anchor, ...] = _field(
        default=(),
        metadata={
            "doc": "`about` and the text's identifiers, resolved against the code. The gateway fills them in."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RememberResponse:
    """What storing a statement did."""

    id: str = _field(default="", metadata={"doc": "The memory's id. Empty while `queued`."})
    episode: str = _field(default="", metadata={"doc": "The id of the episode that is its source."})
    superseded: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The memories that it closed."}
    )
    conflicts: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The current memories that it contradicts."}
    )
    notes: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "What else the author should know, such as that a secret was redacted."},
    )
    queued: bool = _field(
        default=False,
        metadata={
            "doc": "Memory was unreachable. The statement is safe in the gateway's outbox and will be sent."
        },
    )


class MemoryService:
    """The temporal store."""

    remember = _methods.Unary(
        service="firsthand.v1.MemoryService",
        name="Remember",
        request=RememberRequest,
        response=RememberResponse,
        served_by="memory-authority",
        deadline=15,
        doc="Stores a memory, with an episode as its source.",
    )
