"""Works out memories from statements. It is pure, so the order of arrival cannot matter."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from firsthand_authority.model import ids, names
from firsthand_authority.model.records import (
    Change,
    Claim,
    Effect,
    Memory,
    Mention,
    Role,
    Standing,
    Statement,
)
from firsthand_authority.model.timestamps import FOREVER, Stamp

# These hold for one repository, so the same words in another are a different memory.
LOCAL_KINDS = ("decision", "constraint")
# For the snapshot: what an agent must obey comes before what it can look up.
KIND_WORTH = {"constraint": 3.0, "preference": 3.0, "decision": 2.5, "procedure": 1.5, "fix": 1.0}
FACT_WORTH = 1.0
MOST_WORTH_FROM_REPEATS = 2.0


@dataclass(frozen=True, order=True)
class Ending:
    """The point where a memory ends. Equal times are ordered by when they were recorded."""

    at: Stamp
    recorded_at: Stamp
    by: str


NO_ENDING = Ending(FOREVER, FOREVER, "")


def text_digest(text: str) -> str:
    return ids.digest(names.plain(text))


def says_exactly(first: Statement, second: Statement) -> bool:
    said = attrgetter("text", "symptom", "applies_to")
    return bool(said(first) == said(second))


def claim(
    statement: Statement,
    mentions: Sequence[Mention],
    effects: Sequence[Effect],
    root: Callable[[str], str],
    *,
    exclusive: bool,
    withdrawn: bool,
) -> Claim:
    """Applies the effects, oldest first. `root` gives the entity that another was merged into."""
    latest = {effect.change: effect for effect in effects}
    moves = {effect.part: effect.value for effect in effects if effect.change == Change.MOVE}
    meant = [(mention.role, moves.get(mention.key, mention.entity)) for mention in mentions]
    subject, object_ = dict(meant).get(Role.SUBJECT, ""), dict(meant).get(Role.OBJECT, "")
    topic = (
        statement.audience,
        root(subject) or names.key(statement.subject),
        statement.relation,
        names.plain(statement.applies_to),
    )
    object_key = root(object_) or names.key(statement.object)
    digest = text_digest(statement.text)
    place = statement.repository if statement.kind in LOCAL_KINDS else ""
    wording = ids.digest(*topic, object_key, digest, names.plain(statement.symptom), place)
    start, end = latest.get(Change.START), latest.get(Change.END)
    valid_from = start.value if start else statement.valid_from
    invalidation = latest.get(Change.INVALIDATE)
    withdrawal = statement.correction if withdrawn else ""
    return Claim(
        statement=statement.id,
        memory=statement.id,
        audience=statement.audience,
        repository=statement.repository,
        recorded_at=statement.recorded_at,
        digest=digest,
        wording=names.with_spelling(wording, statement.text),
        line=ids.digest(*topic) if exclusive else "",
        object_key=object_key,
        valid_from=valid_from,
        valid_to=max(valid_from, end.value if end else statement.valid_to),
        successor=end.part if end else "",
        supersedes=statement.supersedes,
        invalidated_by=invalidation.correction if invalidation else withdrawal,
        tentative=bool(statement.tentative) and Change.CONFIRM not in latest,
        kind=statement.kind,
        confidence=1.0 if Change.CONFIRM in latest else statement.confidence,
        subject_entity=subject,
        object_entity=object_,
        entities=" ".join(sorted({entity for _, entity in meant})),
    )


def memories(
    claims: Sequence[Claim],
    replacements: Sequence[Ending],
    next_rival: Callable[[Claim], Ending],
) -> Iterator[tuple[Memory, list[Claim]]]:
    """Groups claims that say the same thing into memories, with a new one after each ending."""
    groups = defaultdict(list)
    for each in sorted(claims, key=lambda it: (it.valid_from, it.recorded_at, it.statement)):
        groups[each.invalidated_by].append(each)
    members: list[Claim] = []
    ending = NO_ENDING
    for each in groups.pop("", []):
        if members and not _continues(members[0], each, ending):
            yield _memory(members, ending), members
            members = []
        if not members:
            start = Ending(each.valid_from, each.recorded_at, "")
            later = (end for end in replacements if end > start and end.by != each.statement)
            ending = min(next_rival(each), *later, NO_ENDING)
        members.append(each)
        if each.valid_to < FOREVER and each.valid_to <= ending.at:
            ending = _own_ending(each, ending)
    if members:
        yield _memory(members, ending), members
    for invalidated in groups.values():
        yield _memory(invalidated, NO_ENDING), invalidated


def _continues(first: Claim, claim: Claim, ending: Ending) -> bool:
    if claim.valid_from == claim.valid_to or first.valid_from == first.valid_to:
        return (claim.valid_from, claim.valid_to) == (first.valid_from, first.valid_to)
    return claim.statement != ending.by and Ending(claim.valid_from, claim.recorded_at, "") < ending


def _own_ending(claim: Claim, other: Ending) -> Ending:
    """The claim's own end date, credited to any statement that also ends the memory then."""
    by = claim.successor or (other.by if other.at == claim.valid_to else "")
    return Ending(claim.valid_to, "", by)


def _memory(members: Sequence[Claim], ending: Ending) -> Memory:
    head = min(members, key=lambda each: (each.recorded_at, each.statement))
    # "Fact" is the default, and says less than any kind that someone chose.
    kind = next((each.kind for each in reversed(members) if each.kind != "fact"), "fact")
    tentative = all(each.tentative for each in members)
    confidence = max(each.confidence for each in members)
    repeats = min(math.log2(len(members)), MOST_WORTH_FROM_REPEATS)
    settled = not (head.invalidated_by or tentative) and ending.at == FOREVER
    return Memory(
        id=head.statement,
        wording=head.wording,
        line=head.line,
        audience=head.audience,
        # Once stated to hold everywhere, it does.
        repository=head.repository if all(each.repository for each in members) else "",
        standing=Standing.INVALIDATED if head.invalidated_by else Standing.LIVE,
        valid_from=members[0].valid_from,
        valid_to=ending.at,
        closed_by=ending.by,
        kind=kind,
        tentative=tentative,
        confidence=confidence,
        sources=len(members),
        usefulness=KIND_WORTH.get(kind, FACT_WORTH) + repeats + confidence if settled else 0.0,
        subject_entity=head.subject_entity,
        object_entity=head.object_entity,
        entities=" ".join(sorted({entity for each in members for entity in each.entities.split()})),
    )
