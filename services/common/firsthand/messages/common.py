# Generated from proto/ by `make proto`. Do not edit.
"""Messages that several services share."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime
from enum import StrEnum as _StrEnum


class State(_StrEnum):
    """How complete and current an answer from a repository graph is."""

    UNSPECIFIED = ""
    """Not set."""
    READY = "ready"
    """Complete and current."""
    PARTIAL = "partial"
    """Current, but something that matters could not be read."""
    STALE = "stale"
    """Behind its source."""
    BUILDING = "building"
    """Being built; ask again shortly."""
    EMPTY = "empty"
    """There is nothing to read."""


class Role(_StrEnum):
    """What a member of a team may do, and what an RPC needs on the team's port."""

    UNSPECIFIED = ""
    """Not set. An RPC without a role is refused there."""
    READER = "reader"
    """Reads."""
    WRITER = "writer"
    """Also remembers, ingests and corrects."""
    ADMIN = "admin"
    """Also manages the members and the whole store."""
    INVITED = "invited"
    """For an RPC that takes an invitation in place of a token."""
    LOCAL = "local"
    """For an RPC that no member may call: only the services beside the store do."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class Repository:
    """A repository as memory knows it: by what survives a rename, a move or another clone."""

    aliases: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "`remote:HOST/PATH` for its origin and `root:SHA` for each root commit; with neither, `path:MACHINE:PATH`. The origin decides: a root commit under another only proposes a join."
        },
    )
    name: str = _field(default="", metadata={"doc": "A name to show. It identifies nothing."})
    further_remotes: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "A checkout's other remotes, as `remote:HOST/PATH`. They only propose joins."
        },
    )
    checkout: str = _field(
        default="",
        metadata={
            "doc": "An opaque mark of one `.git` folder, by which a changed origin is followed."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    """Who asks, from where and when. The gateway fills it in; clients leave it unset."""

    user: str = _field(default="", metadata={"doc": "The configured user."})
    machine: str = _field(default="", metadata={"doc": "The configured name of the machine."})
    repository: Repository | None = _field(
        default=None,
        metadata={"doc": "The repository that holds the request's `repo`, if there is one."},
    )
    sent_at: _datetime | None = _field(
        default=None,
        metadata={
            "doc": "When the gateway received the request. Relative dates are read against it."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Edge:
    """One step of a path, with its own evidence."""

    source: str = _field(
        default="", metadata={"doc": "The node that the edge leaves, spelt as `path` takes it."}
    )
    target: str = _field(default="", metadata={"doc": "The node that the edge enters."})
    kind: str = _field(
        default="",
        metadata={
            "doc": "What it says: `calls`, `serves`, `queries`, `about`, a memory's relation, and so on."
        },
    )
    domain: str = _field(
        default="",
        metadata={
            "doc": "`code`, `git`, `schema`, `http`, `config`, `coverage`, `memory` or `link`."
        },
    )
    derivation: str = _field(default="", metadata={"doc": "How the edge was found."})
    confidence: float = _field(
        default=0.0, metadata={"doc": "From 0 to 1. Below 0.8 the edge is a guess."}
    )
    evidence: str = _field(default="", metadata={"doc": "Where to look to check it."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Fingerprint:
    """What an anchor's target looked like at one time. It holds no source text."""

    digest: str = _field(
        default="", metadata={"doc": "A hash that formatting, comments and position do not change."}
    )
    commit: str = _field(default="", metadata={"doc": "The commit that was checked out, if any."})
    path: str = _field(
        default="", metadata={"doc": "The file that held the target, relative to the repository."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Anchor:
    """A memory's link to something in a repository."""

    repository: Repository | None = _field(
        default=None, metadata={"doc": "The repository that holds the target."}
    )
    target: str = _field(
        default="",
        metadata={
            "doc": "A symbol, `file:PATH`, `table:NAME`, `endpoint:METHOD /route` or `commit:SHA`."
        },
    )
    derivation: str = _field(
        default="",
        metadata={
            "doc": "`about` when the author named it, `mention` when it was inferred from the text."
        },
    )
    confidence: float = _field(default=0.0, metadata={"doc": "From 0 to 1."})
    fingerprints: tuple[Fingerprint, ...] = _field(
        default=(),
        metadata={"doc": "Every form of the target that the memory is known to fit, oldest first."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Remembered:
    """A current memory that is anchored to code in an answer. Recollection, not parsed."""

    id: str = _field(default="", metadata={"doc": "The memory's id."})
    kind: str = _field(
        default="", metadata={"doc": "Its kind, such as `decision`, `constraint`, `fix` or `fact`."}
    )
    text: str = _field(default="", metadata={"doc": "The statement."})
    about: str = _field(default="", metadata={"doc": "The anchor's target."})
    warning: str = _field(
        default="",
        metadata={"doc": "Set when the code has changed or gone since the memory was made."},
    )
    domain: str = _field(default="", metadata={"doc": "Always `memory`."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    """How far a long job has come."""

    activity: str = _field(default="", metadata={"doc": "What is being done."})
    done: int = _field(default=0, metadata={"doc": "Units finished."})
    total: int = _field(default=0, metadata={"doc": "Units in all; 0 when unknown."})
    unit: str = _field(default="", metadata={"doc": "What is counted, such as `files` or `bytes`."})
