"""What the store holds.

The first group is the record: it is appended to, and exported. The second is derived from it by
`derive.update.refresh`, and can always be worked out again.

An `audience` is who may read a row: `global`, `user:NAME`, `container:NAME` or `repository:ID`.
"""

from dataclasses import dataclass
from enum import StrEnum

from firsthand_authority.model.timestamps import FOREVER, Stamp

GLOBAL = "global"
MANUAL = "manual"
# Kinds of episode that no model reads. The first two each state one memory, in their own words.
ADOPTED = ("rule", "adr")
FROM_FILES = (*ADOPTED, "doc")
WITHOUT_MODEL = (*FROM_FILES, "commit", "import")
CREATED = "created"


class Extraction(StrEnum):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


class Standing(StrEnum):
    LIVE = "live"
    INVALIDATED = "invalidated"
    # Episodes only.
    OUTDATED = "outdated"
    PURGED = "purged"
    # Beliefs only: the memory turned out to repeat another.
    FOLDED = "folded"


class Role(StrEnum):
    SUBJECT = "subject"
    OBJECT = "object"
    OTHER = "other"


class Change(StrEnum):
    """What an effect does to its target, with what `part` and `value` then hold."""

    INVALIDATE = "invalidate"  # a statement or an episode
    START = "start"  # a statement; value: a time
    END = "end"  # a statement; value: a time; part: the statement that takes over, if any
    CONFIRM = "confirm"  # a statement
    MOVE = "move"  # a statement; part: the key of a name in it; value: the entity meant
    UNNAME = "unname"  # an entity; part: the key of a name; value: the audience that loses it
    MERGE = "merge"  # an entity; value: the entity that it is
    SPLIT = "split"  # a new entity; value: the entity that it came from
    KEEP_BOTH = "keep_both"  # a statement, an entity or a repository; value: the other
    EXCLUSIVE = "exclusive"  # a relation
    JOIN = "join"  # a repository; value: the other
    SEPARATE = "separate"  # a repository; value: one that it leaves; part: CREATED, if it is new
    RELOCATE = "relocate"  # an episode; value: the repository that it was really made in


@dataclass(frozen=True, slots=True)
class RepositoryAlias:
    alias: str
    repository: str
    name: str


@dataclass(frozen=True, slots=True)
class Episode:
    """A source of memories: part of a transcript, run log or note, or a manual entry."""

    id: str
    key: str
    kind: str
    conversation: str
    ref: str
    content_hash: str
    occurred_at: Stamp
    recorded_at: Stamp
    audience: str
    repository: str
    standing: str
    extraction: str
    cause: str
    attempts: int
    summary: str
    excerpt: str
    # On a team, who stored it.
    member: str = ""


@dataclass(frozen=True, slots=True)
class Statement:
    """One fact as one episode stated it. Statements that repeat each other form one memory."""

    id: str
    episode: str
    audience: str
    repository: str
    recorded_at: Stamp
    valid_from: Stamp
    text: str
    valid_to: Stamp = FOREVER
    kind: str = "fact"
    symptom: str = ""
    applies_to: str = ""
    subject: str = ""
    relation: str = ""
    object: str = ""
    quote: str = ""
    confidence: float = 1.0
    tentative: bool = False
    supersedes: str = ""
    # The correction that made it. Undoing that withdraws it.
    correction: str = ""


@dataclass(frozen=True, slots=True)
class Mention:
    statement: str
    role: str
    key: str
    entity: str


@dataclass(frozen=True, slots=True)
class Name:
    """A name that an entity goes by, for one audience in one repository."""

    key: str
    entity: str
    audience: str
    repository: str
    type: str
    correction: str
    name: str
    is_alias: bool
    # The statement that first used it, so that a purge can take it away.
    statement: str
    recorded_at: Stamp


@dataclass(frozen=True, slots=True)
class Anchor:
    """An anchor, with one of its fingerprints or with none."""

    statement: str
    repository: str
    target: str
    derivation: str
    digest: str
    path: str
    correction: str
    commit_id: str
    confidence: float
    recorded_at: Stamp


@dataclass(frozen=True, slots=True)
class Correction:
    """An entry in the log of corrections. Its effects say what it changes."""

    id: str
    action: str
    target: str
    summary: str
    reason: str
    user: str
    machine: str
    audience: str
    made_at: Stamp
    undoes: str = ""


@dataclass(frozen=True, slots=True)
class Effect:
    """One thing that a correction does for as long as it is not undone."""

    correction: str
    change: str
    target: str
    part: str = ""
    value: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    """A contradiction that the gate found between two statements."""

    first: str
    second: str
    reason: str
    recorded_at: Stamp


@dataclass(frozen=True, slots=True)
class Belief:
    """A memory's dates and standing, as the store held them from `known_from` on."""

    memory: str
    known_from: Stamp
    standing: str
    valid_from: Stamp
    valid_to: Stamp
    closed_by: str


@dataclass(frozen=True, slots=True)
class Tombstone:
    """The hash of something purged. What happened up to `made_at` may not come back."""

    digest: str
    made_at: Stamp


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement as the corrections in force leave it."""

    statement: str
    memory: str
    audience: str
    repository: str
    recorded_at: Stamp
    # A hash of the text alone.
    digest: str
    # Equal for statements that say the same thing.
    wording: str
    # Equal for statements of which only one object can hold at a time; otherwise empty.
    line: str
    object_key: str
    valid_from: Stamp
    valid_to: Stamp
    # The statement that takes over at `valid_to`.
    successor: str
    supersedes: str
    # The correction that invalidated or withdrew it.
    invalidated_by: str
    tentative: bool
    kind: str
    confidence: float
    subject_entity: str
    object_entity: str
    # Every entity's id, separated by spaces.
    entities: str


@dataclass(frozen=True, slots=True)
class Memory:
    """Statements that say the same thing over one period. Its id is the first recorded one's."""

    id: str
    wording: str
    line: str
    audience: str
    repository: str
    standing: str
    valid_from: Stamp
    valid_to: Stamp
    # The statement that ended it.
    closed_by: str
    kind: str
    tentative: bool
    confidence: float
    sources: int
    usefulness: float
    subject_entity: str
    object_entity: str
    entities: str

    def holds_at(self, time: Stamp) -> bool:
        return self.standing == Standing.LIVE and self.valid_from <= time < self.valid_to
