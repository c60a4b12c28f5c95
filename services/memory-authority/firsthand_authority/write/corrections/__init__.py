"""Corrections. None changes the record: each adds effects, which hold until it is undone."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from firsthand.errors import BadInput, NotFound, Refused, quoted
from firsthand.messages.corrections import CorrectAction, CorrectRequest, CorrectResponse
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.repositories import Joins
from firsthand_authority.derive import repositories, update
from firsthand_authority.derive.entities import Directory, Families
from firsthand_authority.model import ids
from firsthand_authority.model.records import Change, Correction, Effect, Extraction, Standing
from firsthand_authority.read import public_forms
from firsthand_authority.read.corrections import corrected_as
from firsthand_authority.storage import audit, corrections, episodes, memories, statements
from firsthand_authority.storage import repositories as stored
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write.corrections import of_entities, of_memories, of_repositories
from firsthand_authority.write.corrections.plan import Draft, Plan

MEMORIES_SHOWN = 20


def _undo(draft: Draft) -> Plan:
    tx, reader, target = draft.tx, draft.reader, ids.bare(draft.request.id)
    named = corrections.get(tx, target)
    if named is None or named.audience not in reader.audiences:
        logged = corrections.logged(tx, reader.audiences, corrected_as(tx, reader, target))
        undone = corrections.undone(tx, [each.id for each in logged])
        named = next((each for each in logged if not each.undoes and each.id not in undone), None)
    if named is None:
        raise NotFound(
            f"There is no correction {quoted(target)}, and none in force on anything of that id.",
            "Give the id that `correct` returned; `episodes` lists a memory's corrections.",
            reason="NO_SUCH_CORRECTION",
        )
    if named.undoes:
        raise Refused(f"{named.id} is itself an undo.", "Make the correction again.")
    if corrections.undone(tx, [named.id]):
        raise Refused(f"{named.id} has already been undone.", reason="NO_CHANGE")
    return Plan(named.target, named.audience, f"Undid {named.id}: {named.summary}", undoes=named.id)


def _keep_both(draft: Draft) -> Plan:
    if ids.is_one(ids.MEMORY, ids.bare(draft.request.id)):
        return of_memories.keep_both(draft)
    return (
        of_repositories.keep_both(draft) if _is_repository(draft) else of_entities.keep_both(draft)
    )


def _split(draft: Draft) -> Plan:
    return of_repositories.split(draft) if _is_repository(draft) else of_entities.split(draft)


def _is_repository(draft: Draft) -> bool:
    return ids.is_one(ids.REPOSITORY, draft.request.id.strip())


ACTIONS: dict[CorrectAction, Callable[[Draft], Plan]] = {
    CorrectAction.INVALIDATE: of_memories.invalidate,
    CorrectAction.REPLACE: of_memories.replace_outdated,
    CorrectAction.REDATE: of_memories.redate,
    CorrectAction.CONFIRM: of_memories.confirm,
    CorrectAction.SETTLE: of_memories.settle,
    CorrectAction.KEEP_BOTH: _keep_both,
    CorrectAction.ADD_ALIAS: of_entities.add_alias,
    CorrectAction.REMOVE_ALIAS: of_entities.remove_alias,
    CorrectAction.MERGE: of_entities.merge,
    CorrectAction.SPLIT: _split,
    CorrectAction.JOIN: of_repositories.join,
    CorrectAction.MARK_EXCLUSIVE: of_entities.mark_exclusive,
    CorrectAction.UNDO: _undo,
}


def correct(store: Store, request: CorrectRequest) -> CorrectResponse:
    # The gateway keeps marks, which are the other actions.
    if request.action not in (*ACTIONS, CorrectAction.RETRY):
        choices = ", ".join(each for each in CorrectAction if each)
        raise BadInput("`action` is missing or unknown.", f"Use one of: {choices}.")
    if not limits.tidied(request.id, limits.NAME, "id"):
        raise BadInput(f"{request.action} needs `id`.", "Say what to correct.")
    reason = limits.admitted(request.reason, limits.REASON, "reason")
    with store.writing() as tx:
        reader = repositories.author(tx, request)
        draft = Draft(
            tx, reader, request, ids.of_request(ids.CORRECTION, reader.user, request.request_id)
        )
        if request.action == CorrectAction.RETRY:
            return _retry(draft)
        if earlier := corrections.get(tx, draft.id):
            if earlier.action != request.action:
                raise Refused(
                    "This `request_id` was already used for another correction.",
                    "Give each its own, or leave it out.",
                    reason="REQUEST_ID_REUSED",
                )
            return _answer(draft, earlier, ())
        plan = ACTIONS[request.action](draft)
        of_repositories.keep_restrictions(draft, plan)
        correction = Correction(
            id=draft.id,
            action=request.action,
            target=plan.target,
            summary=plan.summary,
            reason=reason,
            user=reader.user,
            machine=reader.machine,
            audience=_audience(draft, plan),
            made_at=tx.now,
            undoes=plan.undoes,
        )
        for record in (correction, *plan.effects):
            tx.insert(record)
        audit.note(tx, reader.member, "correct", f"{correction.action}, {correction.id}")
        changed = update.refresh(tx, take_effect(tx, correction))
        return replace(_answer(draft, correction, changed), notes=plan.notes)


def _audience(draft: Draft, plan: Plan) -> str:
    """Among joined repositories, a correction belongs to the one that its memory was made in."""
    joined = draft.reader.joins.containers(plan.audience)
    for target in statements.get(draft.tx, [plan.target]) if len(joined) > 1 else ():
        return target.audience if target.audience in joined else draft.reader.container
    return plan.audience


def take_effect(tx: Transaction, correction: Correction) -> set[str]:
    """Updates the episodes that a correction bears on. Returns the statements to refresh."""
    acting = correction.undoes or correction.id
    affected = set(corrections.statements_of(tx, acting))
    for effect in corrections.effects_of(tx, acting):
        if effect.change == Change.RELOCATE:
            stored.relocate(tx, effect.target, corrections.last_relocation(tx, effect.target))
        affected.update(_reach(tx, effect))
        for episode in episodes.get(tx, [effect.target]):
            if episode.standing in (Standing.LIVE, Standing.INVALIDATED):
                changes = {each.change for each in corrections.effects_on(tx, [episode.id])}
                wrong = Change.INVALIDATE in changes
                standing = Standing.INVALIDATED if wrong else Standing.LIVE
                episodes.update(tx, episode, replace(episode, standing=standing))
    return affected


def _reach(tx: Transaction, effect: Effect) -> Iterator[str]:
    if effect.change == Change.EXCLUSIVE:
        yield from statements.with_relation(tx, effect.target)
    elif effect.change in (Change.MERGE, Change.SPLIT):
        # Others' own merges may hang on these entities, and their lines then change too.
        families = Families.of(tx, corrections.audiences(tx))
        entities = {*families.members(effect.target), *families.members(effect.value)}
        yield from statements.about(tx, entities)
    elif effect.change in (Change.JOIN, Change.SEPARATE):
        joins = Joins.of(tx)
        stated, sources = stored.contents(
            tx, joins.members(effect.target) + joins.members(effect.value)
        )
        tx.touched.update(sources)
        yield from stated
    elif effect.target.startswith(ids.EPISODE):
        yield from statements.from_episodes(tx, [effect.target])
    elif effect.target.startswith(ids.MEMORY):
        yield effect.target


def _answer(draft: Draft, correction: Correction, changed: Collection[str]) -> CorrectResponse:
    # A join or a split has changed what its author may read.
    tx, reader = draft.tx, scopes.reader(draft.tx, draft.request)
    own = [*corrections.statements_of(tx, correction.id), correction.target]
    held = memories.holding(tx, own)
    found = memories.get(tx, [*(held[each] for each in own if each in held), *sorted(changed)])
    readable = [memory for memory in found if memory.audience in reader.audiences]
    directory = Directory(tx, reader)
    made = [
        it.target for it in corrections.effects_of(tx, correction.id) if it.change == Change.SPLIT
    ]
    entity = directory.families.root(made[0] if made else correction.target)
    return CorrectResponse(
        id=correction.id,
        correction=public_forms.corrections(tx, [correction])[0],
        memories=public_forms.memories(tx, readable[:MEMORIES_SHOWN]),
        changed=len(readable),
        entity=public_forms.entity(tx, directory, entity) if directory.names(entity) else None,
    )


def _retry(draft: Draft) -> CorrectResponse:
    tx, reader, target = draft.tx, draft.reader, draft.request.id.strip()
    if target.lower() == "all":
        found = episodes.get(tx, episodes.queued(tx, Extraction.FAILED, reader.audiences))
    else:
        found = [public_forms.find_episode(tx, reader, target)]
    failed = [episode for episode in found if episode.extraction == Extraction.FAILED]
    for episode in failed:
        episodes.update(tx, episode, replace(episode, extraction=Extraction.PENDING, cause=""))
    audit.note(tx, reader.member, "correct", f"retry, episodes: {len(failed)}")
    return CorrectResponse(notes=(f"Failed episodes queued again: {len(failed):,}.",))
