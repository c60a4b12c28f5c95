"""Brings the memories up to date with the record. Every write ends here."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial

from firsthand_authority.access.repositories import Joins
from firsthand_authority.derive import timeline
from firsthand_authority.derive.entities import Families
from firsthand_authority.derive.timeline import NO_ENDING, Ending
from firsthand_authority.model.records import (
    Belief,
    Change,
    Claim,
    Effect,
    Memory,
    Standing,
)
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage import conflicts, corrections, memories, statements
from firsthand_authority.storage.transaction import Transaction

EXCLUSIVE = ("deployed_on", "status", "replaced_by")
BATCH = 1_000
# Sorts before every time.
ALWAYS: Stamp = ""


def is_exclusive(tx: Transaction, relation: str) -> bool:
    if relation in EXCLUSIVE or not relation:
        return bool(relation)
    return any(each.change == Change.EXCLUSIVE for each in corrections.effects_on(tx, [relation]))


def refresh(
    tx: Transaction, ids: Collection[str], also: Collection[str] = (), arriving: Container[str] = ()
) -> set[str]:
    """Derives the memories of some statements again, and `also` those of some wordings.

    Returns the ids of the memories that changed. No belief is recorded for `arriving` statements,
    whose import is not finished.
    """
    ordered = sorted(set(ids))
    before = set(memories.holding(tx, ordered).values())
    stale = before | _neighbours(tx, before)
    wordings = dict.fromkeys(also, ALWAYS)
    # The second group depends on whether the first is invalidated, so it comes after.
    for batch in (*batches(ordered), *batches(corrections.ended_in_favour_of(tx, ordered))):
        for wording, since in _reclaim(tx, batch):
            wordings[wording] = min(since, wordings.get(wording, since))
    changed: set[str] = set()
    for batch in batches(sorted(wordings)):
        changed |= _rederive(tx, {each: wordings[each] for each in batch}, stale, arriving)
    held = set(memories.holding(tx, ordered).values())
    tx.touched.update(stale | held | changed | _neighbours(tx, held | changed))
    return changed


def batches(items: list[str]) -> Iterator[list[str]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def finish_migration(tx: Transaction) -> None:
    """Derives again the memories that an earlier format had folded together wrongly."""
    refresh(tx, statements.take_misfolded(tx))


def _reclaim(tx: Transaction, ids: Collection[str]) -> list[tuple[str, Stamp]]:
    """Applies the corrections to some statements.

    Returns each wording that may be affected, and from when. A new statement changes nothing
    before its start, so a fact that keeps flipping costs the same each time.
    """
    old = {claim.statement: claim for claim in statements.claims(tx, ids)}
    new = [
        replace(claim, memory=old[claim.statement].memory) if claim.statement in old else claim
        for claim in _claims(tx, ids)
    ]
    tx.put(claim for claim in new if claim != old.get(claim.statement))
    is_news = not old and not statements.claims_superseding(tx, ids)
    since = min((claim.valid_from for claim in new), default=ALWAYS) if is_news else ALWAYS
    return [(wording, since) for wording in affected_by(tx, [*old.values(), *new])]


def _claims(tx: Transaction, ids: Collection[str]) -> Iterator[Claim]:
    found = statements.get(tx, ids)
    mentions, effects = defaultdict(list), defaultdict(list)
    for mention in statements.mentions(tx, ids):
        mentions[mention.statement].append(mention)
    for effect in _effects(tx, {*ids, *(each.episode for each in found)}):
        effects[effect.target].append(effect)
    undone = corrections.undone(tx, {each.correction for each in found})
    joins = Joins.of(tx)
    families = cache(lambda audience: Families.of(tx, joins.read_by(audience)))
    exclusive = cache(partial(is_exclusive, tx))
    for each in found:
        yield timeline.claim(
            replace(
                each, audience=joins.audience(each.audience), repository=joins.root(each.repository)
            ),
            mentions[each.id],
            effects[each.episode] + effects[each.id],
            families(each.audience).root,
            exclusive=exclusive(each.relation),
            withdrawn=each.correction in undone,
        )


def _effects(tx: Transaction, targets: Collection[str]) -> list[Effect]:
    """A memory that gave way to another holds again if that other proves wrong."""
    found = corrections.effects_on(tx, targets)
    successors = [each.part for each in found if each.change == Change.END and each.part]
    if not successors:
        return found
    wrong = {each.statement for each in statements.claims(tx, successors) if each.invalidated_by}
    return [each for each in found if not (each.change == Change.END and each.part in wrong)]


def affected_by(tx: Transaction, claims: Collection[Claim]) -> set[str]:
    """The claims' own wordings, and those of the memories that they close or used to."""
    wordings = {claim.wording for claim in claims}
    for line, start in {(claim.line, claim.valid_from) for claim in claims if claim.line}:
        wordings.update(memories.wordings_on_line(tx, line, start))
    seen = {""}
    while targets := {claim.supersedes for claim in claims} - seen:
        seen |= targets
        replaced = statements.claims(tx, targets)
        wordings.update(claim.wording for claim in replaced)
        claims = [claim for claim in replaced if claim.invalidated_by]
    return wordings


def _rederive(
    tx: Transaction, wordings: Mapping[str, Stamp], stale: set[str], arriving: Container[str]
) -> set[str]:
    """Cuts wordings into memories again. Adds to `stale` the memories that used to close them."""
    derived: dict[str, Memory] = {}
    claims: list[Claim] = []
    for wording, since in wordings.items():
        start = since and memories.first_unended(tx, wording, since)
        worded = statements.claims_worded(tx, wording, start)
        claims += worded
        endings = _replacements(tx, wording, worded, start)
        for memory, members in timeline.memories(worded, endings, partial(_rival, tx)):
            derived[memory.id] = memory
            tx.put(replace(each, memory=memory.id) for each in members if each.memory != memory.id)
    ids = [claim.statement for claim in claims]
    old = {memory.id: memory for memory in memories.get(tx, ids)}
    changed = [memory for memory in derived.values() if memory != old.get(memory.id)]
    gone = old.keys() - derived.keys()
    memories.save(tx, changed, gone)
    note_beliefs(tx, [each for each in ids if each not in arriving])
    altered = gone | {memory.id for memory in changed}
    stale.update(memories.holding(tx, [old[each].closed_by for each in altered & {*old}]).values())
    return {
        each
        for each in altered
        if _without_hashes(old.get(each)) != _without_hashes(derived.get(each))
    }


def _without_hashes(memory: Memory | None) -> Memory | None:
    return memory and replace(memory, wording="", line="")


def _rival(tx: Transaction, claim: Claim) -> Ending:
    found = statements.next_rival(tx, claim) if claim.line else None
    return Ending(found[0], "", found[1]) if found else NO_ENDING


def _replacements(
    tx: Transaction, wording: str, worded: Collection[Claim], start: Stamp
) -> list[Ending]:
    """Where other statements supersede a wording. When one proves wrong, its own successor does."""
    endings = []
    targets = {claim.statement for claim in worded}
    targets.update(statements.superseded_since(tx, wording, start) if start else ())
    seen = set(targets)
    while targets:
        found = statements.claims_superseding(tx, targets)
        endings += [
            Ending(claim.valid_from, claim.recorded_at, claim.statement)
            for claim in found
            if not (claim.invalidated_by or claim.tentative or _only_repeats(tx, claim, wording))
        ]
        targets = {claim.statement for claim in found if claim.invalidated_by} - seen
        seen |= targets
    return endings


def _only_repeats(tx: Transaction, claim: Claim, wording: str) -> bool:
    """Someone who supersedes a text with another spelling of it means the difference."""
    if claim.wording != wording:
        return False
    found = statements.get(tx, [claim.statement, claim.supersedes])
    return timeline.says_exactly(found[0], found[-1])


def note_beliefs(tx: Transaction, ids: Collection[str]) -> None:
    """Records a new belief for each of these memories whose dates or standing have changed."""
    derived = {memory.id: memory for memory in memories.get(tx, ids)}
    latest = {belief.memory: belief for belief in memories.beliefs(tx, ids)}
    for each in latest.keys() | derived.keys():
        last = latest.get(each)
        if memory := derived.get(each):
            belief = Belief(
                each, tx.now, memory.standing, memory.valid_from, memory.valid_to, memory.closed_by
            )
        else:
            belief = replace(latest[each], known_from=tx.now, standing=Standing.FOLDED)
        if last is None or replace(last, known_from=tx.now) != belief:
            memories.believe(tx, belief)
            tx.touched.add(each)


def _neighbours(tx: Transaction, ids: Collection[str]) -> set[str]:
    """The memories that supersede these, are superseded by them or conflict with them."""
    if not ids:
        return set()
    closers = memories.holding(tx, [memory.closed_by for memory in memories.get(tx, ids)])
    return {
        *closers.values(),
        *(closed for _, closed, _ in memories.closed_by(tx, ids)),
        *(pair.other for pair in conflicts.linked(tx, ids)),
    }
