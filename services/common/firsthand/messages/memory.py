# Generated from proto/ by `make proto`. Do not edit.
"""Writing, tracing and correcting memories."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods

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


class EntityType(_StrEnum):
    """What sort of thing an entity is."""

    UNSPECIFIED = ""
    """Not set."""
    PROJECT = "project"
    """A body of work."""
    SERVICE = "service"
    """Something that runs."""
    MACHINE = "machine"
    """Something that it runs on."""
    TOOL = "tool"
    """A program or a library."""
    PERSON = "person"
    """A person."""
    DECISION = "decision"
    """A choice that has a name."""
    RUNBOOK = "runbook"
    """A procedure that has a name."""
    CONCEPT = "concept"
    """Anything else."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """Where a memory came from."""

    episode: str = _field(default="", metadata={"doc": "The episode's id."})
    kind: str = _field(default="", metadata={"doc": "`manual`, `transcript`, `run` or `seed`."})
    ref: str = _field(
        default="", metadata={"doc": "The span; in a file, `MACHINE:PATH:FIRST-LAST`."}
    )
    quote: str = _field(
        default="", metadata={"doc": "The episode's words that an extracted statement rests on."}
    )
    member: str = _field(default="", metadata={"doc": "On a team, the member who stored it."})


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
    tentative: bool = _field(
        default=False,
        metadata={"doc": "It was said as a guess or a stopgap, and nobody has confirmed it."},
    )
    invalidated: bool = _field(
        default=False, metadata={"doc": "It was found to be wrong, and was never true."}
    )
    conflicts: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "The memories that contradict it, until someone settles the conflict."},
    )
    supersedes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The memories that it closed."}
    )
    repository: str = _field(
        default="",
        metadata={"doc": "The name of its repository. Empty when it belongs everywhere."},
    )
    subject: str = _field(
        default="", metadata={"doc": "For a relation, the first entity, as it was written."}
    )
    relation: str = _field(default="", metadata={"doc": "The relation, such as `deployed_on`."})
    object: str = _field(default="", metadata={"doc": "The second entity, or a value."})
    source_count: int = _field(default=0, metadata={"doc": "How many episodes state it."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """A card for something that memories are about. It holds only what its reader may see."""

    id: str = _field(default="", metadata={"doc": "Its stable id."})
    name: str = _field(default="", metadata={"doc": "The name that it goes by."})
    type: EntityType = _field(
        default=EntityType.UNSPECIFIED, metadata={"doc": "What sort of thing it is."}
    )
    aliases: tuple[str, ...] = _field(default=(), metadata={"doc": "Its other names."})
    facts: tuple[Memory, ...] = _field(
        default=(), metadata={"doc": "Its current memories, newest first, up to twenty."}
    )
    more_facts: bool = _field(
        default=False, metadata={"doc": "There are more current memories than `facts` holds."}
    )
    repositories: tuple[_common.Repository, ...] = _field(
        default=(), metadata={"doc": "The repositories that it was spoken of in."}
    )
    checkouts: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Those repositories' work trees on this machine. The gateway fills them in."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Episode:
    """A span of a transcript, a run, a seed file or a manual entry."""

    id: str = _field(default="", metadata={"doc": "Its stable id."})
    summary: str = _field(
        default="", metadata={"doc": "An index for finding it. It is not evidence."}
    )
    excerpt: str = _field(
        default="", metadata={"doc": "The evidence: what was said, redacted. It outlives the file."}
    )
    ref: str = _field(
        default="", metadata={"doc": "The span; in a file, `MACHINE:PATH:FIRST-LAST`."}
    )
    occurred_at: _datetime | None = _field(default=None, metadata={"doc": "When it happened."})
    state: str = _field(
        default="",
        metadata={
            "doc": "Its extraction: `pending`, `done` or `failed`. Or `invalidated`; `outdated`, when its span has since been read with other content; or `purged`, when only the pointer is left."
        },
    )
    kind: str = _field(default="", metadata={"doc": "`manual`, `transcript`, `run` or `seed`."})
    conversation: str = _field(
        default="", metadata={"doc": "The conversation, run or file that it is part of."}
    )
    scope: Scope = _field(default=Scope.UNSPECIFIED, metadata={"doc": "Who may read it."})
    repository: str = _field(
        default="", metadata={"doc": "The name of its repository, if it has one."}
    )
    cause: str = _field(default="", metadata={"doc": "Why extraction failed."})
    content_hash: str = _field(
        default="",
        metadata={"doc": "The reader's hash of the span, to tell whether the file still holds it."},
    )
    recorded_at: _datetime | None = _field(default=None, metadata={"doc": "When it was stored."})
    member: str = _field(default="", metadata={"doc": "On a team, the member who stored it."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """The record of an amendment."""

    id: str = _field(default="", metadata={"doc": "Its id, which `undo` takes."})
    action: str = _field(default="", metadata={"doc": "The action, as `Correct` spells it."})
    target: str = _field(
        default="", metadata={"doc": "The id of what was corrected, or the relation."}
    )
    summary: str = _field(default="", metadata={"doc": "What was done, in a sentence."})
    reason: str = _field(default="", metadata={"doc": "Why."})
    user: str = _field(default="", metadata={"doc": "Who made it."})
    machine: str = _field(default="", metadata={"doc": "On which machine."})
    made_at: _datetime | None = _field(default=None, metadata={"doc": "When."})
    undone_by: str | None = _field(default=None, metadata={"doc": "The correction that undid it."})
    before: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "In the log, the texts of the memories that it was made to, or that it ended."
        },
    )
    after: tuple[str, ...] = _field(
        default=(), metadata={"doc": "In the log, the texts that took their place."}
    )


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
        default=Scope.UNSPECIFIED,
        metadata={
            "doc": "Who may read it. The default is global, or the scope of the memory that it replaces."
        },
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
        default="",
        metadata={
            "doc": "The entity that it is about. A type may come first, as in `service:billing`."
        },
    )
    relation: str = _field(
        default="",
        metadata={
            "doc": "The relation. `deployed_on`, `status` and `replaced_by` close the subject's earlier one."
        },
    )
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
    everywhere: bool = _field(
        default=False,
        metadata={
            "doc": "It holds in every repository, and not only in this one. So does what replaces it."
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
    likely_duplicates: tuple[Memory, ...] = _field(
        default=(),
        metadata={
            "doc": "The current memories that seem to say the same. This is a model's guess."
        },
    )
    likely_contradictions: tuple[Memory, ...] = _field(
        default=(),
        metadata={
            "doc": "The current memories on the same subject that seem to say otherwise. This is a model's guess."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class EpisodesRequest:
    """Which episodes to show. With no selector, the latest."""

    id: str = _field(
        default="", metadata={"doc": "The id of an episode to open, or of a memory to trace."}
    )
    entity: str = _field(
        default="",
        metadata={"doc": "An entity's name or id: its history, and the episodes behind it."},
    )
    memory: str = _field(
        default="", metadata={"doc": "A memory's id: its sources, lineage and corrections."}
    )
    query: str = _field(default="", metadata={"doc": "Words to look for."})
    around: int = _field(
        default=0,
        metadata={
            "doc": "Also give this many turns before and after the episode, of those that memory holds for you."
        },
    )
    as_of: str = _field(default="", metadata={"doc": "Show what was true at this date."})
    known_at: str = _field(default="", metadata={"doc": "Show what was believed at this date."})
    scope: ReadScope = _field(
        default=ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes to read. The default is all three."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    limit: int = _field(
        default=0, metadata={"doc": "The most results on a page. The default is 10."}
    )
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )
    keys: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Open the live episodes that were added with these keys."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """One turn of a conversation, read from its file."""

    role: str = _field(default="", metadata={"doc": "Who spoke."})
    text: str = _field(default="", metadata={"doc": "What was said, redacted."})
    line: int = _field(default=0, metadata={"doc": "Its first line in the file."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class EpisodesResponse:
    """Episodes, and what was learned from them."""

    episodes: tuple[Episode, ...] = _field(default=(), metadata={"doc": "The episodes."})
    total: int = _field(
        default=0,
        metadata={"doc": "The results on all pages: memories for an entity, otherwise episodes."},
    )
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    memories: tuple[Memory, ...] = _field(
        default=(),
        metadata={
            "doc": "The episodes' memories; or a memory, then its lineage and conflicts; or an entity's history."
        },
    )
    entity: Entity | None = _field(
        default=None, metadata={"doc": "The entity that was asked for, without `facts`."}
    )
    corrections: tuple[Correction, ...] = _field(
        default=(), metadata={"doc": "The corrections made to what was asked for."}
    )
    before: tuple[Turn, ...] = _field(
        default=(),
        metadata={"doc": "With `around`, the turns before the episode. The gateway adds them."},
    )
    after: tuple[Turn, ...] = _field(
        default=(),
        metadata={"doc": "With `around`, the turns after the episode. The gateway adds them."},
    )
    notes: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "What else the reader should know, such as which machine has the file."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class NewEpisode:
    """A span to store."""

    key: str = _field(
        default="",
        metadata={
            "doc": "Names the span for good. Under one key, an excerpt that continues a stored one extends it; any other is a new episode, which outdates those of its own conversation."
        },
    )
    kind: str = _field(default="", metadata={"doc": "`transcript`, `run` or `seed`."})
    conversation: str = _field(
        default="", metadata={"doc": "The conversation, run or file that it is part of."}
    )
    ref: str = _field(default="", metadata={"doc": "`MACHINE:PATH:FIRST-LAST`."})
    content_hash: str = _field(
        default="", metadata={"doc": "A hash of its content. The default is a hash of the excerpt."}
    )
    occurred_at: _datetime | None = _field(
        default=None, metadata={"doc": "When it happened. The default is now."}
    )
    repository: _common.Repository | None = _field(
        default=None, metadata={"doc": "The repository that it happened in, if any."}
    )
    scope: Scope = _field(
        default=Scope.UNSPECIFIED, metadata={"doc": "Who may read it. The default is global."}
    )
    excerpt: str = _field(
        default="", metadata={"doc": "What was said, in at most 64,000 characters."}
    )
    summary: str = _field(
        default="", metadata={"doc": "An index for finding it, in at most 4,000 characters."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AddEpisodesRequest:
    """A batch that is stored whole or not at all."""

    episodes: tuple[NewEpisode, ...] = _field(default=(), metadata={"doc": "At most 1,000 spans."})
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not each episode's repository."}
    )
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AddEpisodesResponse:
    """What became of a batch."""

    added: int = _field(default=0, metadata={"doc": "Spans that were new."})
    unchanged: int = _field(default=0, metadata={"doc": "Spans that were already stored."})
    suppressed: int = _field(
        default=0, metadata={"doc": "Spans left out because they were purged or invalidated."}
    )
    ids: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "Each span's episode id, in order; empty where it was left out."},
    )
    extended: int = _field(default=0, metadata={"doc": "Stored spans that had grown."})
    epoch: str = _field(
        default="",
        metadata={
            "doc": "It changes with a restore or a purge, after which a reader should send everything again. A member's purge of their own scope leaves it as it is."
        },
    )
    proposed: int = _field(
        default=0,
        metadata={
            "doc": "Tentative memories that were newly proposed from these spans, with no model."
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
        role="writer",
        deadline=15,
        doc="Stores a memory, with an episode as its source.",
    )
    episodes = _methods.Unary(
        service="firsthand.v1.MemoryService",
        name="Episodes",
        request=EpisodesRequest,
        response=EpisodesResponse,
        served_by="memory-authority",
        role="reader",
        deadline=15,
        doc="Opens one episode, or lists those of an entity, a memory or a query.",
    )
    add_episodes = _methods.Unary(
        service="firsthand.v1.MemoryService",
        name="AddEpisodes",
        request=AddEpisodesRequest,
        response=AddEpisodesResponse,
        served_by="memory-authority",
        role="writer",
        deadline=120,
        doc="Stores spans of transcripts, runs and seed files. Sending one again changes nothing.",
    )
