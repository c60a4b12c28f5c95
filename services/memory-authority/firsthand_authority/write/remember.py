"""Stores a memory (`remember`)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from firsthand.errors import BadInput, Refused, quoted
from firsthand.messages.memory import EntityType, Kind, RememberRequest, RememberResponse, Scope
from firsthand.text.redaction import MARK
from firsthand.validation import LIMITS, check
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.repositories import Checkout, known
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive import entities, repositories, timeline, update
from firsthand_authority.derive.entities import Named
from firsthand_authority.model import ids, names, timestamps
from firsthand_authority.model.records import (
    GLOBAL,
    MANUAL,
    Episode,
    Extraction,
    Memory,
    Role,
    Standing,
    Statement,
)
from firsthand_authority.model.timestamps import FOREVER, Stamp
from firsthand_authority.read import public_forms
from firsthand_authority.read.repositories import proposal_notes
from firsthand_authority.storage import audit, episodes, erasure, memories, statements, team
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write.anchors import attach

# The object of these is a state, not a thing.
VALUE_RELATIONS = ("status",)
IMPLIED_TYPES = {"deployed_on": (EntityType.SERVICE, EntityType.MACHINE)}
SUMMARY_WIDTH = 120
# A replacement that seems this much older than its predecessor came from a slower clock.
CLOCK_SKEW = timedelta(minutes=5)


@dataclass(frozen=True, kw_only=True)
class Fact:
    """Something to store, as a person or a model gave it."""

    text: str
    kind: Kind = Kind.FACT
    quote: str = ""
    confidence: float = 1.0
    tentative: bool = False
    symptom: str = ""
    applies_to: str = ""
    subject: str = ""
    relation: str = ""
    object: str = ""
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    supersedes: str = ""
    entities: Sequence[Named] = ()


def remember(store: Store, request: RememberRequest) -> RememberResponse:
    limits.within(len(request.about), limits.ANCHORS, "about", "items")
    fact = admitted(
        Fact(
            text=request.text,
            kind=request.kind,
            symptom=request.symptom,
            applies_to=request.applies_to,
            subject=request.subject,
            relation=request.relation,
            object=request.object,
            entities=[entities.typed(it) for it in request.about if it.startswith("entity:")],
        )
    )
    with store.writing() as tx:
        # Said once, with a repository's first memory. `status` goes on saying it.
        proposals = [] if _is_known(tx, request) else proposal_notes(tx, request.caller)
        reader = repositories.author(tx, request)
        statement = ids.of_request(ids.MEMORY, reader.user, request.request_id)
        if not _is_retry(tx, statement, fact):
            old = (
                public_forms.find_memory(tx, reader, request.supersedes)
                if request.supersedes
                else None
            )
            audience = _audience(tx, reader, request.scope, old)
            fact = dated(fact, reader, request.valid_from, old)
            is_everywhere = request.everywhere or (old and not old.repository)
            place = "" if is_everywhere else reader.repository
            episode = add_manual_episode(tx, reader, statement, fact, audience, place)
            state(tx, fact, episode, statement)
            attach(tx, statement, request.anchors)
            update.refresh(tx, [statement])
            audit.note(tx, reader.member, "remember", statement)
        outcome = _outcome(tx, reader, request, statement)
        return replace(outcome, notes=(*outcome.notes, *proposals))


def _is_known(tx: Transaction, request: RememberRequest) -> bool:
    here = request.caller.repository if request.caller else None
    return here is None or bool(known(tx, Checkout.of(here)))


def admitted(fact: Fact) -> Fact:
    """The fact as it may be stored: whole, within the limits, and without secrets."""
    fact = replace(
        fact,
        text=limits.admitted(fact.text, LIMITS["text"], "text"),
        kind=fact.kind or Kind.FACT,
        quote=limits.admitted(fact.quote, limits.EXCERPT, "quote"),
        symptom=limits.admitted(fact.symptom, LIMITS["symptom"], "symptom"),
        applies_to=limits.admitted(fact.applies_to, LIMITS["applies_to"], "applies_to"),
        subject=admitted_name(fact.subject, "subject"),
        relation=names.relation(admitted_name(fact.relation, "relation")),
        object=admitted_name(fact.object, "object"),
        entities=[
            Named(admitted_name(it.name), it.type, [admitted_name(each) for each in it.aliases])
            for it in fact.entities
        ],
    )
    check(fact)
    return fact


def admitted_name(text: str, what: str = "entity") -> str:
    return " ".join(limits.admitted(text, limits.NAME, what).split())


def dated(fact: Fact, reader: Reader, valid_from: str, old: Memory | None) -> Fact:
    """Gives a manual fact its start, which must not be before that of the memory it replaces."""
    start = timestamps.moment(reader.date(valid_from, timestamps.stamp(reader.asked_at)))
    if old is None:
        return replace(fact, valid_from=start)
    old_start = timestamps.moment(old.valid_from)
    if not valid_from and start < old_start < start + CLOCK_SKEW:
        start = old_start
    if start < old_start:
        raise ends_before_start(
            old.id,
            old.valid_from,
            timestamps.stamp(start),
            "Give a later `valid_from`, or first correct its start with the action `redate`.",
        )
    return replace(fact, valid_from=start, supersedes=old.id)


def ends_before_start(memory: str, start: Stamp, end: Stamp, next_step: str) -> BadInput:
    return BadInput(
        f"{memory} would end on {timestamps.shown(end)}, "
        f"before it starts on {timestamps.shown(start)}.",
        next_step,
        reason="ENDS_BEFORE_START",
    )


def add_manual_episode(
    tx: Transaction, reader: Reader, statement: str, fact: Fact, audience: str, repository: str
) -> Episode:
    episode = Episode(
        id=ids.make(ids.EPISODE, statement),
        key="",
        kind=MANUAL,
        conversation="",
        ref=f"{reader.user}@{reader.machine}",
        content_hash="",
        occurred_at=timestamps.stamp(reader.asked_at),
        recorded_at=tx.now,
        audience=audience,
        repository=repository,
        standing=Standing.LIVE,
        extraction=Extraction.DONE,
        cause="",
        attempts=0,
        summary=summarised(fact.text),
        excerpt=fact.text,
        member=reader.member,
    )
    episodes.add(tx, episode)
    return episode


def summarised(text: str) -> str:
    line = " ".join(text[: SUMMARY_WIDTH * 4].split())
    return line if len(line) <= SUMMARY_WIDTH else f"{line[: SUMMARY_WIDTH - 1]}…"


def state(
    tx: Transaction, fact: Fact, episode: Episode, statement_id: str, correction: str = ""
) -> None:
    """Records an admitted fact and its entities. `update.refresh` makes a memory of it."""
    subject_type, object_type = IMPLIED_TYPES.get(fact.relation, (EntityType.CONCEPT,) * 2)
    subject = entities.typed(fact.subject, subject_type)
    object_ = entities.typed(fact.object, object_type)
    statement = Statement(
        id=statement_id,
        episode=episode.id,
        audience=episode.audience,
        repository=episode.repository,
        recorded_at=tx.now,
        valid_from=timestamps.stamp(fact.valid_from) if fact.valid_from else episode.occurred_at,
        valid_to=timestamps.stamp(fact.valid_to) if fact.valid_to else FOREVER,
        kind=fact.kind,
        text=fact.text,
        symptom=fact.symptom,
        applies_to=fact.applies_to,
        subject=subject.name,
        relation=fact.relation,
        object=object_.name,
        quote=fact.quote,
        confidence=fact.confidence,
        tentative=fact.tentative,
        supersedes=fact.supersedes,
        correction=correction,
    )
    if statement.valid_to < statement.valid_from:
        raise ends_before_start("The fact", statement.valid_from, statement.valid_to, "")
    if not statements.add(tx, statement):
        return
    # These go first: they bring the types and aliases that the subject and object may use.
    for named in fact.entities:
        entities.mention(tx, statement, Role.OTHER, named)
    entities.mention(tx, statement, Role.SUBJECT, subject)
    if fact.relation not in VALUE_RELATIONS:
        entities.mention(tx, statement, Role.OBJECT, object_)


def _is_retry(tx: Transaction, statement: str, fact: Fact) -> bool:
    if erasure.purged_until(tx, [erasure.digest("statement", statement)]):
        raise Refused("What this request stored has since been purged.", reason="PURGED")
    earlier = statements.get(tx, [statement])
    if earlier and earlier[0].text != fact.text:
        raise Refused(
            "This `request_id` was already used for another text.",
            "Give each new memory its own, or leave it out.",
            reason="REQUEST_ID_REUSED",
        )
    return bool(earlier)


def _audience(tx: Transaction, reader: Reader, scope: Scope, old: Memory | None) -> str:
    audience = reader.audience(scope)
    if old and (not scope or reader.joins.audience(audience) == old.audience):
        # Where the old one was written, so that the two stay together if a join is undone.
        return statements.get(tx, [old.id])[0].audience
    if old and not scopes.covers(audience, old.audience):
        raise Refused(
            f"{old.id} is in the {scopes.scope_of(old.audience)} scope, so a memory in the "
            f"{scope} scope cannot replace it: some would lose it and see nothing in its place.",
            "Leave out `scope` or `supersedes`.",
            reason="SCOPE_MISMATCH",
        )
    return audience


def _outcome(
    tx: Transaction, reader: Reader, request: RememberRequest, statement_id: str
) -> RememberResponse:
    (statement,) = statements.get(tx, [statement_id])
    (memory,) = memories.get(tx, memories.holding(tx, [statement_id]).values())
    closed = memories.get(tx, [each for _, each, _ in memories.closed_by(tx, [memory.id])])
    return RememberResponse(
        id=memory.id,
        episode=statement.episode,
        superseded=tuple(
            each.id
            for each in closed
            if each.closed_by == statement_id and each.audience in reader.audiences
        ),
        conflicts=tuple(pair.other for pair in public_forms.open_conflicts(tx, [memory.id])),
        notes=(*_notes(tx, request, statement, memory), *_team_notes(tx, reader, request, memory)),
    )


def _notes(
    tx: Transaction, request: RememberRequest, statement: Statement, memory: Memory
) -> Iterable[str]:
    given = request.text + request.symptom + request.applies_to + request.subject + request.object
    kept = statement.text + statement.symptom + statement.applies_to
    if (kept + statement.subject + statement.object).count(MARK) > given.count(MARK):
        yield "A secret was redacted before it was stored."
    if memory.id != statement.id:
        yield f"This was already remembered, and now has {memory.sources} sources."
        if not timeline.says_exactly(statement, *statements.get(tx, [memory.id])):
            yield f"Its spelling stays as it was. To change that, give supersedes={memory.id}."
    if successor := memories.holding(tx, [memory.closed_by]).get(memory.closed_by):
        end = timestamps.shown(memory.valid_to)
        yield f"It holds only until {end}, when {successor} takes over."
    elif rival := _standing_replacement(tx, memory):
        yield f"This was said before, and {rival} replaced it. If that is now wrong, correct it."
    if statement.valid_from > statement.recorded_at:
        yield f"It is not current until {timestamps.shown(statement.valid_from)}."
    if statement.subject and not names.is_nameable(statement.subject):
        yield f"{quoted(statement.subject)} looks like a value, so it has no entity."
    if request.container and scopes.scope_of(memory.audience) == Scope.GLOBAL:
        yield "It is global. To keep it within the container, give scope=container."
    if request.user and scopes.scope_of(memory.audience) == Scope.GLOBAL:
        yield "It is global. To keep it to the user, give scope=user."


def _team_notes(
    tx: Transaction, reader: Reader, request: RememberRequest, memory: Memory
) -> Iterable[str]:
    if not reader.member:
        return
    if request.user not in ("", reader.member):
        yield f"On a team `user` is ignored: this is stored as {reader.member}'s."
    is_default = memory.audience == GLOBAL and not (request.scope or request.container)
    if is_default and team.is_restricted(tx, reader.joins.containers(reader.container)):
        yield "The whole team reads this, though the repository's container is restricted."


def _standing_replacement(tx: Transaction, memory: Memory) -> str:
    """A current memory that closed the last saying of the same thing."""
    earlier = memories.last_ended(tx, memory.wording, memory.valid_from)
    closers = memories.get(tx, memories.holding(tx, [it.closed_by for it in earlier]).values())
    return next((it.id for it in closers if it.id != memory.id and it.holds_at(tx.now)), "")
