"""Corrections to memories and episodes."""

from collections.abc import Iterator
from dataclasses import replace

from firsthand.errors import BadInput, Refused
from firsthand.messages.memory import Kind
from firsthand_authority.access import scopes
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import ids, names, timestamps
from firsthand_authority.model.records import Change, Claim, Effect, Memory, Standing
from firsthand_authority.model.timestamps import FOREVER, Stamp
from firsthand_authority.read import public_forms
from firsthand_authority.storage import memories, statements
from firsthand_authority.write import remember
from firsthand_authority.write.anchors import attach
from firsthand_authority.write.corrections.plan import Draft, Plan, no_change
from firsthand_authority.write.remember import Fact

OPEN_ENDED = ("open", "none", "never", "null")


def invalidate(draft: Draft) -> Plan:
    if ids.bare(draft.request.id).startswith(ids.EPISODE):
        episode = public_forms.find_episode(draft.tx, draft.reader, draft.request.id)
        if episode.standing != Standing.LIVE:
            raise no_change(f"{episode.id} is already {episode.standing}.")
        summary = f"Invalidated {episode.id}, and what was learned from it."
        return Plan(
            episode.id, episode.audience, summary, [draft.effect(Change.INVALIDATE, episode.id)]
        )
    memory = _live(draft, draft.request.id)
    effects = [draft.effect(Change.INVALIDATE, each.statement) for each in _claims(draft, memory)]
    return Plan(memory.id, memory.audience, f"Invalidated {memory.id}.", effects)


def replace_outdated(draft: Draft) -> Plan:
    tx, request = draft.tx, draft.request
    memory = _live(draft, request.id)
    if request.other and not request.text:
        return _replace_with_stored(draft, memory, _other(draft, memory))
    fact, new = _new_fact(draft, memory), ids.make(ids.MEMORY, draft.id)
    summary = f"Replaced {memory.id} with a new memory."
    effects: list[Effect] = []
    notes: tuple[str, ...] = ()
    if start := _start_in_past(draft, memory):
        fact = replace(fact, valid_from=timestamps.moment(start))
        effects += _moved(draft, memory, memory.valid_from, start, new)
        if not _ends_by_itself(draft, memory, fact):
            effects.append(draft.effect(Change.END, new, memory.valid_to, memory.closed_by))
        period = f"from {timestamps.shown(start)} until {timestamps.shown(memory.valid_to)}"
        summary = f"Replaced {memory.id} with a new memory, {period}."
        notes = ("It had ended, so only that period changed. `remember` says what holds now.",)
    else:
        fact = remember.dated(fact, draft.reader, request.valid_from, memory)
    # The replacement belongs where the old one did, wherever its author stands.
    (old,) = statements.get(tx, [memory.id])
    episode = remember.add_manual_episode(tx, draft.reader, new, fact, old.audience, old.repository)
    remember.state(tx, fact, episode, new, draft.id)
    attach(tx, new, request.anchors)
    if fact.relation and not fact.object:
        notes += (f"It keeps the `{fact.relation}` relation, with no object; `object` gives one.",)
    return Plan(memory.id, memory.audience, summary, effects, notes=notes)


def _new_fact(draft: Draft, memory: Memory) -> Fact:
    """The new text on the old one's timeline. The old object may be what was wrong, so it goes."""
    (old,) = statements.get(draft.tx, [memory.id])
    fact = remember.admitted(
        Fact(
            text=draft.needs("text", "the new statement, or a stored memory's id in `other`"),
            kind=Kind(memory.kind),
            symptom=old.symptom,
            applies_to=old.applies_to,
            subject=old.subject,
            relation=old.relation if draft.request.object else "",
            object=draft.request.object,
        )
    )
    if not fact.object and names.plain(fact.text) == names.plain(old.text):
        fact = replace(fact, object=old.object)
    if (fact.text, fact.object) == (old.text, old.object):
        raise no_change(f"{memory.id} already says that.")
    return replace(fact, relation=old.relation)


def _start_in_past(draft: Draft, memory: Memory) -> Stamp:
    """When a replacement starts that corrects a period which has ended; otherwise empty."""
    if memory.valid_to > draft.tx.now:
        return ""
    start = draft.reader.date(draft.request.valid_from, memory.valid_from)
    if start < memory.valid_from:
        raise remember.ends_before_start(memory.id, memory.valid_from, start, "Give a later date.")
    if memory.valid_from == memory.valid_to and not draft.request.valid_from.strip():
        successor = _successor(draft, memory) or "the memory that took its place"
        raise Refused(
            f"{memory.id} holds for no time at all, so there is no period to correct.",
            f"Replace {successor} instead.",
            reason="NO_PERIOD",
        )
    return start if start < memory.valid_to else ""


def _ends_by_itself(draft: Draft, memory: Memory, fact: Fact) -> bool:
    """Whether the exclusive relation will end the new fact, and move that end with a redate."""
    named = Directory(draft.tx, draft.reader).meanings(fact.object) if fact.object else []
    return any(
        closer.line == memory.line != ""
        and closer.valid_from == memory.valid_to < closer.valid_to
        and closer.object_key not in (*named, names.key(fact.object))
        for closer in statements.claims(draft.tx, [memory.closed_by])
    )


def _replace_with_stored(draft: Draft, memory: Memory, successor: Memory) -> Plan:
    end = draft.reader.date(draft.request.valid_from, max(memory.valid_from, successor.valid_from))
    if end < memory.valid_from:
        raise remember.ends_before_start(memory.id, memory.valid_from, end, "Give a later date.")
    _require_readers(successor, memory)
    effects = list(_moved(draft, memory, memory.valid_from, end, successor.id))
    return Plan(memory.id, memory.audience, f"Replaced {memory.id} with {successor.id}.", effects)


def redate(draft: Draft) -> Plan:
    request, memory = draft.request, _live(draft, draft.request.id)
    if not (request.valid_from.strip() or request.valid_to.strip()):
        raise BadInput("redate needs `valid_from` or `valid_to`.", "Give the right date.")
    start = draft.reader.date(request.valid_from, memory.valid_from)
    reopened = request.valid_to.strip().lower() in OPEN_ENDED
    end = FOREVER if reopened else draft.reader.date(request.valid_to)
    _require_order(draft, memory, start, end)
    successor = _successor(draft, memory)
    notes: tuple[str, ...] = ()
    if (
        successor
        and end > memory.valid_to
        and not any(it.successor for it in _claims(draft, memory))
    ):
        notes = (f"{successor} still closes it. To end it later, redate that memory's start.",)
    kept = "" if reopened else max(each.successor for each in _claims(draft, memory))
    dates = [f"from {timestamps.shown(start)}"] if request.valid_from.strip() else []
    dates += ["with no end"] if reopened else [f"until {timestamps.shown(end)}"] if end else []
    effects = list(_moved(draft, memory, start, end, kept))
    return Plan(
        memory.id, memory.audience, f"Dated {memory.id} {' '.join(dates)}.", effects, notes=notes
    )


def _require_order(draft: Draft, memory: Memory, start: Stamp, end: Stamp) -> None:
    """An exclusive relation's history may be reordered, but nothing may end before it starts."""
    claims = _claims(draft, memory)
    replacers = statements.claims_superseding(draft.tx, [each.statement for each in claims])
    ends = [end] if end else [each.valid_to for each in claims]
    ends += [each.valid_from for each in replacers if each.statement == memory.closed_by]
    if min(ends) < start:
        raise remember.ends_before_start(memory.id, start, min(ends), "Check both dates.")
    replaced = memories.holding(draft.tx, [each.supersedes for each in claims]).values()
    for earlier in memories.get(draft.tx, replaced):
        visible = earlier.audience in draft.reader.audiences
        if visible and earlier.id != memory.id and start < earlier.valid_from:
            raise remember.ends_before_start(
                earlier.id, earlier.valid_from, start, f"{memory.id} replaces it: redate it first."
            )


def confirm(draft: Draft) -> Plan:
    memory = _live(draft, draft.request.id)
    attach(draft.tx, memory.id, draft.request.anchors, draft.id)
    return Plan(
        memory.id,
        memory.audience,
        f"Confirmed {memory.id}.",
        [draft.effect(Change.CONFIRM, memory.id)],
    )


def settle(draft: Draft) -> Plan:
    winner = _live(draft, draft.request.id)
    losers = _opponents(draft, winner)
    effects: list[Effect] = []
    for loser in losers:
        _require_readers(winner, loser)
        end = min(loser.valid_to, max(winner.valid_from, loser.valid_from))
        effects += _moved(draft, loser, loser.valid_from, end, winner.id)
    summary = f"Settled for {winner.id}, against {', '.join(each.id for each in losers)}."
    return Plan(winner.id, draft.narrowest(each.audience for each in losers), summary, effects)


def keep_both(draft: Draft) -> Plan:
    memory = _live(draft, draft.request.id)
    others = _opponents(draft, memory)
    return Plan(
        memory.id,
        draft.narrowest(each.audience for each in (memory, *others)),
        f"Kept {memory.id} beside {', '.join(each.id for each in others)}.",
        [draft.effect(Change.KEEP_BOTH, memory.id, each.id) for each in others],
    )


def _opponents(draft: Draft, memory: Memory) -> list[Memory]:
    """A named memory need not be linked: people see contradictions that nothing has reported."""
    if draft.request.other:
        return [_other(draft, memory)]
    pairs = public_forms.open_conflicts(draft.tx, [memory.id])
    if not pairs:
        raise Refused(
            f"{memory.id} is in no open conflict.",
            "To set it against a memory anyway, name that in `other`.",
            reason="NO_CONFLICT",
        )
    return memories.get(draft.tx, [pair.other for pair in pairs])


def _other(draft: Draft, memory: Memory) -> Memory:
    other = _live(draft, draft.request.other)
    if other.id == memory.id:
        raise BadInput("`id` and `other` are the same memory.", "Give two different ones.")
    if _successor(draft, other) == memory.id and draft.request.action == "replace":
        raise Refused(f"{memory.id} replaced {other.id}.", "Undo that, or give the text again.")
    if _successor(draft, memory) == other.id:
        raise no_change(f"{other.id} has already replaced {memory.id}.")
    return other


def _moved(
    draft: Draft, memory: Memory, start: Stamp, end: Stamp, successor: str
) -> Iterator[Effect]:
    """Sets a memory's range. A repeat outside it moves too, or it would become its own memory."""
    for claim in _claims(draft, memory):
        outside = claim.valid_from < start or (end and claim.valid_from >= end)
        if claim.valid_from != start and (outside or claim.valid_from == memory.valid_from):
            yield draft.effect(Change.START, claim.statement, start)
        if end:
            yield draft.effect(Change.END, claim.statement, end, successor)


def _require_readers(successor: Memory, memory: Memory) -> None:
    if not scopes.covers(successor.audience, memory.audience):
        raise Refused(
            f"Some who read {memory.id} cannot read {successor.id}, so it cannot take its place.",
            "Use `keep_both` or `invalidate`, or remember the statement in the wider scope.",
            reason="SCOPE_MISMATCH",
        )


def _live(draft: Draft, text: str) -> Memory:
    memory = public_forms.find_memory(draft.tx, draft.reader, text)
    if memory.standing != Standing.LIVE:
        raise no_change(f"{memory.id} is already invalidated; `undo` takes that back.")
    return memory


def _claims(draft: Draft, memory: Memory) -> list[Claim]:
    return statements.claims_in(draft.tx, [memory.id])


def _successor(draft: Draft, memory: Memory) -> str:
    return memories.holding(draft.tx, [memory.closed_by]).get(memory.closed_by, "")
