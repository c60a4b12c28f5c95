"""Moves what is stored between a private scope and the team's."""

from collections.abc import Collection
from dataclasses import replace

from firsthand.errors import BadInput, NotFound, quoted
from firsthand.messages.memory import Kind, Scope
from firsthand.messages.team import ShareRequest, ShareResponse
from firsthand_authority.access import limits, members, scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive import repositories, update
from firsthand_authority.model import ids, timestamps
from firsthand_authority.model.records import GLOBAL, MANUAL, Memory
from firsthand_authority.storage import (
    anchors,
    audiences,
    audit,
    changes,
    corrections,
    episodes,
    memories,
    statements,
)
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import purge, remember
from firsthand_authority.write.episodes import KINDS

RESTATED = "A memory that was extracted is stated again in your name; its source stays private."


def share(store: Store, request: ShareRequest) -> ShareResponse:
    limits.within(len(request.ids), limits.MOVED_MEMORIES, "ids", "items")
    if request.scope == Scope.USER or not (request.ids or request.transcripts):
        raise BadInput(
            "Nothing was named, or nobody to share it with.",
            "Give ids or `transcripts`, and the scope global or container.",
        )
    with store.reading() if request.dry_run else store.writing() as tx:
        own = members.private(members.required(tx, request.caller))
        reader = (scopes.reader if request.dry_run else repositories.author)(tx, request)
        audience = reader.audience(request.scope)
        chosen, extracted = _chosen(tx, own, request)
        stated = memories.holding(tx, statements.from_episodes(tx, chosen))
        extracted = [each for each in extracted if each.id not in stated.values()]
        done = ShareResponse(
            memories=len(set(stated.values())) + len(extracted),
            episodes=sum(kind != MANUAL for kind in chosen.values()),
            notes=(RESTATED,) if extracted else (),
        )
        if not request.dry_run:
            _move(tx, chosen, own, audience)
            update.refresh(tx, [_restate(tx, reader, each, audience) for each in extracted])
            counts = f"memories: {done.memories}, episodes: {done.episodes}"
            audit.add(tx, reader.member, "share", counts)
    finish(store)
    return done


def unremembered(tx: Transaction) -> list[str]:
    """The global episodes that `remember` did not make, and corrections of what they say."""
    found = {each for each, kind, _ in audiences.episodes_in(tx, GLOBAL) if kind != MANUAL}
    later = found
    while later := set(audiences.replacements_of(tx, later)) - found:
        found |= later
    return sorted(found)


def withhold(tx: Transaction, chosen: Collection[str], audience: str) -> None:
    """Takes global episodes out of the team's sight, with all that speaks of them."""
    moved = statements.from_episodes(tx, chosen)
    entities = {it for claim in statements.claims(tx, moved) for it in claim.entities.split()}
    renamed = _move(tx, chosen, GLOBAL, audience)
    unspoken = audiences.move_unspoken(tx, entities, GLOBAL, audience)
    # The summary of a correction to an entity quotes its names.
    hidden = {*chosen, *moved, *renamed, *unspoken}
    made = audiences.move_corrections(tx, hidden, GLOBAL, audience)
    effects = [effect for each in made for effect in corrections.effects_of(tx, each)]
    merged = {it for each in effects for it in (each.target, each.value)}
    update.refresh(tx, statements.about(tx, [it for it in merged if ids.is_one(ids.ENTITY, it)]))


def move_all(tx: Transaction, old: str, new: str) -> None:
    audiences.move_rest(tx, old, new)
    _move(tx, [each for each, _, _ in audiences.episodes_in(tx, old)], old, new)


def finish(store: Store) -> None:
    """The journal cannot say that a row has moved, so it is written anew after a move."""
    purge.finish(store)


def _move(tx: Transaction, chosen: Collection[str], old: str, new: str) -> set[str]:
    """Returns the entities that have lost a name in `old`."""
    if not chosen:
        return set()
    moved = statements.from_episodes(tx, chosen)
    wordings = update.affected_by(tx, statements.claims(tx, moved))
    # A move is about who reads, not about truth: what was replaced stays replaced.
    ended = audiences.keep_ends(tx, moved)
    audiences.move(tx, chosen, moved, new)
    lost = audiences.move_names(tx, moved, old, new)
    update.refresh(tx, [*moved, *ended], wordings)
    tx.touched.update(chosen)
    changes.set_journaled_epoch(tx, "")
    changes.set_last_write(tx, changes.last_write(tx) + 1)
    return {name.entity for name in lost}


def _chosen(
    tx: Transaction, own: str, request: ShareRequest
) -> tuple[dict[str, str], list[Memory]]:
    """The episodes to move with their kinds, and the memories that were extracted."""
    held = audiences.episodes_in(tx, own)
    kinds = {each: kind for each, kind, _ in held}
    chosen = {each for each, kind, _ in held if request.transcripts and kind in KINDS}
    extracted: dict[str, Memory] = {}
    for given in request.ids:
        named = ids.bare(limits.tidied(given, limits.POINTER, "id"))
        found = {each for each, _, conversation in held if named and named in (each, conversation)}
        stated = memories.get(tx, memories.holding(tx, [named]).values())
        if mine := [each for each in stated if each.audience == own]:
            claims = [each.statement for each in statements.claims_in(tx, [mine[0].id])]
            sources = episodes.get(tx, [each.episode for each in statements.get(tx, claims)])
            found = {each.id for each in sources if each.kind == MANUAL}
            extracted |= {} if found else {mine[0].id: mine[0]}
        elif not found:
            raise NotFound(
                f"Your private scope has no memory, episode or conversation {quoted(given)}.",
                "`firsthand episodes --scope user` lists what it holds.",
                reason="NOTHING_TO_SHARE",
            )
        chosen |= found
    return {each: kinds[each] for each in sorted(chosen)}, list(extracted.values())


def _restate(tx: Transaction, reader: Reader, memory: Memory, audience: str) -> str:
    (old,) = statements.get(tx, [memory.id])
    is_live = memory.holds_at(memory.valid_from)
    fact = remember.Fact(
        text=old.text,
        kind=Kind(memory.kind),
        confidence=memory.confidence,
        tentative=bool(memory.tentative),
        symptom=old.symptom,
        applies_to=old.applies_to,
        subject=old.subject,
        relation=old.relation,
        object=old.object,
        valid_from=timestamps.moment(memory.valid_from),
        valid_to=timestamps.ending(memory.valid_to if is_live else memory.valid_from),
    )
    new = ids.make(ids.MEMORY, memory.id, audience)
    episode = remember.add_manual_episode(tx, reader, new, fact, audience, old.repository)
    remember.state(tx, fact, episode, new)
    for _, anchor in anchors.of(tx, [memory.id]):
        tx.insert(replace(anchor, statement=new, correction=""))
    return new
