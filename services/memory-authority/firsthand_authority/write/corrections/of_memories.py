"""Corrections to memories and episodes."""

from collections.abc import Iterator

from firsthand.errors import BadInput, Refused
from firsthand.messages.memory import Kind
from firsthand_authority.access import scopes
from firsthand_authority.model import ids, names, timestamps
from firsthand_authority.model.records import Change, Claim, Effect, Run, Standing
from firsthand_authority.model.timestamps import FOREVER, Stamp
from firsthand_authority.read import public_forms
from firsthand_authority.storage import memories, statements
from firsthand_authority.write import remember
from firsthand_authority.write.corrections.plan import Draft, Plan, no_change
from firsthand_authority.write.remember import Fact

OPEN_ENDED = ("open", "none", "never", "null")


def invalidate(draft: Draft) -> Plan:
    if ids.bare(draft.request.id).startswith(ids.EPISODE):
        span = public_forms.find_episode(draft.tx, draft.reader, draft.request.id)
        if span.standing != Standing.LIVE:
            raise no_change(f"{span.id} is already {span.standing}.")
        summary = f"Invalidated {span.id}, and what was learned from it."
        return Plan(span.id, span.audience, summary, [draft.effect(Change.INVALIDATE, span.id)])
    run = _live(draft, draft.request.id)
    effects = [draft.effect(Change.INVALIDATE, each.statement) for each in _claims(draft, run)]
    return Plan(run.id, run.audience, f"Invalidated {run.id}.", effects)


def replace_outdated(draft: Draft) -> Plan:
    tx, request = draft.tx, draft.request
    run = _live(draft, request.id)
    if request.other and not request.text:
        return _replace_with_stored(draft, run, _other(draft, run))
    (old,) = statements.get(tx, [run.id])
    fact = remember.admitted(
        Fact(
            text=draft.needs("text", "the new statement, or a stored memory's id in `other`"),
            kind=Kind(run.kind),
            symptom=old.symptom,
            applies_to=old.applies_to,
            subject=old.subject,
            relation=old.relation if request.object else "",
            object=request.object,
        )
    )
    if (names.plain(fact.text), fact.object) == (names.plain(old.text), ""):
        raise no_change(f"{run.id} already says that.")
    fact = remember.dated(fact, draft.reader, request.valid_from, run)
    new = ids.make(ids.MEMORY, draft.id)
    # The replacement belongs where the old one did, wherever its author stands.
    episode = remember.add_manual_episode(tx, draft.reader, new, fact, run.audience, run.repository)
    remember.state(tx, fact, episode, new, draft.id)
    remember.attach(tx, new, request.anchors)
    notes: tuple[str, ...] = ()
    if old.relation and not request.object:
        notes = (f"The new memory has no `{old.relation}` relation; `object` would give it one.",)
    return Plan(run.id, run.audience, f"Replaced {run.id} with a new memory.", notes=notes)


def _replace_with_stored(draft: Draft, run: Run, successor: Run) -> Plan:
    end = draft.reader.date(draft.request.valid_from, max(run.valid_from, successor.valid_from))
    if end < run.valid_from:
        raise remember.ends_before_start(run.id, run.valid_from, end, "Give a later date.")
    _require_readers(successor, run)
    effects = list(_moved(draft, run, run.valid_from, end, successor.id))
    return Plan(run.id, run.audience, f"Replaced {run.id} with {successor.id}.", effects)


def redate(draft: Draft) -> Plan:
    request, run = draft.request, _live(draft, draft.request.id)
    if not (request.valid_from.strip() or request.valid_to.strip()):
        raise BadInput("redate needs `valid_from` or `valid_to`.", "Give the right date.")
    start = draft.reader.date(request.valid_from, run.valid_from)
    reopened = request.valid_to.strip().lower() in OPEN_ENDED
    end = FOREVER if reopened else draft.reader.date(request.valid_to)
    _require_order(draft, run, start, end)
    successor = _successor(draft, run)
    notes: tuple[str, ...] = ()
    if successor and end > run.valid_to and not any(it.successor for it in _claims(draft, run)):
        notes = (f"{successor} still closes it. To end it later, redate that memory's start.",)
    kept = "" if reopened else max(each.successor for each in _claims(draft, run))
    dates = [f"from {timestamps.shown(start)}"] if request.valid_from.strip() else []
    dates += ["with no end"] if reopened else [f"until {timestamps.shown(end)}"] if end else []
    effects = list(_moved(draft, run, start, end, kept))
    return Plan(run.id, run.audience, f"Dated {run.id} {' '.join(dates)}.", effects, notes=notes)


def _require_order(draft: Draft, run: Run, start: Stamp, end: Stamp) -> None:
    """An exclusive relation's history may be reordered, but nothing may end before it starts."""
    claims = _claims(draft, run)
    replacers = statements.claims_superseding(draft.tx, [each.statement for each in claims])
    ends = [end] if end else [each.valid_to for each in claims]
    ends += [each.valid_from for each in replacers if each.statement == run.closed_by]
    if min(ends) < start:
        raise remember.ends_before_start(run.id, start, min(ends), "Check both dates.")
    replaced = memories.holding(draft.tx, [each.supersedes for each in claims]).values()
    for earlier in memories.get(draft.tx, replaced):
        visible = earlier.audience in draft.reader.audiences
        if visible and earlier.id != run.id and start < earlier.valid_from:
            raise remember.ends_before_start(
                earlier.id, earlier.valid_from, start, f"{run.id} replaces it: redate it first."
            )


def confirm(draft: Draft) -> Plan:
    run = _live(draft, draft.request.id)
    remember.attach(draft.tx, run.id, draft.request.anchors, draft.id)
    return Plan(
        run.id, run.audience, f"Confirmed {run.id}.", [draft.effect(Change.CONFIRM, run.id)]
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
    run = _live(draft, draft.request.id)
    others = _opponents(draft, run)
    return Plan(
        run.id,
        draft.narrowest(each.audience for each in (run, *others)),
        f"Kept {run.id} beside {', '.join(each.id for each in others)}.",
        [draft.effect(Change.KEEP_BOTH, run.id, each.id) for each in others],
    )


def _opponents(draft: Draft, run: Run) -> list[Run]:
    """A named memory need not be linked: people see contradictions that nothing has reported."""
    if draft.request.other:
        return [_other(draft, run)]
    pairs = public_forms.open_conflicts(draft.tx, [run.id])
    if not pairs:
        raise Refused(
            f"{run.id} is in no open conflict.",
            "To set it against a memory anyway, name that in `other`.",
            reason="NO_CONFLICT",
        )
    return memories.get(draft.tx, [pair.other for pair in pairs])


def _other(draft: Draft, run: Run) -> Run:
    other = _live(draft, draft.request.other)
    if other.id == run.id:
        raise BadInput("`id` and `other` are the same memory.", "Give two different ones.")
    if _successor(draft, other) == run.id and draft.request.action == "replace":
        raise Refused(f"{run.id} replaced {other.id}.", "Undo that, or give the text again.")
    if _successor(draft, run) == other.id:
        raise no_change(f"{other.id} has already replaced {run.id}.")
    return other


def _moved(draft: Draft, run: Run, start: Stamp, end: Stamp, successor: str) -> Iterator[Effect]:
    """Sets a memory's range. A repeat outside it is drawn in, or it would live on alone."""
    for claim in _claims(draft, run):
        outside = claim.valid_from < start or (end and claim.valid_from >= end)
        if claim.valid_from != start and (outside or claim.valid_from == run.valid_from):
            yield draft.effect(Change.START, claim.statement, start)
        if end:
            yield draft.effect(Change.END, claim.statement, end, successor)


def _require_readers(successor: Run, run: Run) -> None:
    if not scopes.covers(successor.audience, run.audience):
        raise Refused(
            f"Some who read {run.id} cannot read {successor.id}, so it cannot take its place.",
            "Use `keep_both` or `invalidate`, or remember the statement in the wider scope.",
            reason="SCOPE_MISMATCH",
        )


def _live(draft: Draft, text: str) -> Run:
    run = public_forms.find_memory(draft.tx, draft.reader, text)
    if run.standing != Standing.LIVE:
        raise no_change(f"{run.id} is already invalidated; `undo` takes that back.")
    return run


def _claims(draft: Draft, run: Run) -> list[Claim]:
    return statements.claims_in(draft.tx, [run.id])


def _successor(draft: Draft, run: Run) -> str:
    return memories.holding(draft.tx, [run.closed_by]).get(run.closed_by, "")
