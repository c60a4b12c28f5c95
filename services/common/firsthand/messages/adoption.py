# Generated from proto/ by `make proto`. Do not edit.
"""Taking in what was written elsewhere: rule files, decision records, docs, commits, other
stores."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common
from firsthand.messages import memory as _memory


@_dataclass(frozen=True, slots=True, kw_only=True)
class AdoptedText:
    """An episode, and the one memory that it states, if any."""

    episode: _memory.NewEpisode | None = _field(
        default=None,
        metadata={
            "doc": "Its kind is `rule`, `adr` or `import` with a `text`; or `doc`, `commit` or `import` without. Its key must change when `text` does. A rule's summary is the heading that it stands under."
        },
    )
    text: str = _field(default="", metadata={"doc": "The memory's statement."})
    kind: _memory.Kind = _field(
        default=_memory.Kind.UNSPECIFIED,
        metadata={"doc": "What the memory is for. The default is fact."},
    )
    applies_to: str = _field(
        default="", metadata={"doc": "What it holds for, such as a rule's path globs."}
    )
    symptom: str = _field(default="", metadata={"doc": "How the problem shows itself."})
    tentative: bool = _field(default=False, metadata={"doc": "It is only proposed."})
    subject: str = _field(
        default="",
        metadata={
            "doc": "The entity that it is about. A type may come first, as in `service:billing`."
        },
    )
    relation: str = _field(default="", metadata={"doc": "The relation."})
    object: str = _field(default="", metadata={"doc": "The second entity, or a value."})
    valid_to: _datetime | None = _field(
        default=None, metadata={"doc": "When its source says that it stopped being true."}
    )
    superseded_by: str = _field(
        default="", metadata={"doc": "With `valid_to`, the key of the text that took over."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AdoptTextsRequest:
    """A batch that is stored whole or not at all."""

    texts: tuple[AdoptedText, ...] = _field(default=(), metadata={"doc": "At most 5,000 texts."})
    removed: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "The keys of texts that have left their source. A new text that resembles one supersedes it."
        },
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not each episode's repository."}
    )
    repo: str = _field(
        default="", metadata={"doc": "Any path inside the repository that `removed` is of."}
    )
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AdoptTextsResponse:
    """What became of a batch."""

    ids: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Each text's memory id, in order; empty where it states none, or was left out."
        },
    )
    added: int = _field(default=0, metadata={"doc": "Texts that were new."})
    unchanged: int = _field(default=0, metadata={"doc": "Texts that were already stored."})
    suppressed: int = _field(
        default=0, metadata={"doc": "Texts left out because they were purged or invalidated."}
    )
    superseded: int = _field(default=0, metadata={"doc": "Memories that a new text replaced."})
    ended: int = _field(
        default=0, metadata={"doc": "Memories and episodes that ended with nothing in their place."}
    )
    epoch: str = _field(
        default="",
        metadata={
            "doc": "It changes with a restore or a purge, after which a reader should send everything again."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListAdoptedRequest:
    """Asks what was adopted in a repository."""

    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListAdoptedResponse:
    """The live rules, decision records and docs. Personal ones are listed only for their own
    machine."""

    conversations: _Mapping[str, str] = _field(
        default_factory=dict,
        metadata={"doc": "Each one's key, and the `conversation` that it was sent with."},
    )
    epoch: str = _field(default="", metadata={"doc": "The store's epoch."})


class AdoptionService:
    """Keeps memory in step with texts whose source is outside it. No model reads them."""

    adopt_texts = _methods.Unary(
        service="firsthand.v1.AdoptionService",
        name="AdoptTexts",
        request=AdoptTextsRequest,
        response=AdoptTextsResponse,
        served_by="memory-authority",
        role="writer",
        deadline=120,
        doc="Stores texts, and ends those that their source no longer holds. A repeat changes nothing.",
    )
    list_adopted = _methods.Unary(
        service="firsthand.v1.AdoptionService",
        name="ListAdopted",
        request=ListAdoptedRequest,
        response=ListAdoptedResponse,
        served_by="memory-authority",
        role="reader",
        deadline=60,
        doc="Lists the texts that memory holds from the current repository's files.",
    )
