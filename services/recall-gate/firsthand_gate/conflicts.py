"""Finds memories in free text that contradict each other.

A false conflict silences two good memories until someone settles it, so the test is strict: the
two must be about one thing, differ in one place, and contradict each other read either way.
"""

from collections.abc import Iterator
from itertools import groupby

from firsthand.messages.memory import Kind, Memory
from firsthand_gate import differences, lineage, passages, terms
from firsthand_gate.catalog import Record
from firsthand_gate.dense import best
from firsthand_gate.differences import Wording
from firsthand_gate.index import Index

LEAST_SIMILARITY = 0.6
# Log-odds of contradiction, both ways round.
LEAST_CONTRADICTION = 2.0
NEIGHBOURS = 4
# Two versions, statuses or identifiers may well be the very thing in dispute.
SEPARATING = ("environment", "platform", "browser", "direction")


def of(index: Index, record: Record) -> Iterator[Memory]:
    """The contradicting memories among a memory's nearest, leaving out those already linked."""
    if not (index.models and record.rows):
        return
    catalog = index.catalog
    [vector] = index.vectors(index.models.quick, [catalog.texts[record.rows[0]]])
    with catalog.lock:
        similarity = catalog.vectors.similarities(vector, len(catalog.texts))
        near = catalog.live() & ~catalog.episodes() & (similarity >= LEAST_SIMILARITY)
        ids = dict.fromkeys(catalog.owners[row] for row in best(similarity, near, NEIGHBOURS + 1))
        others = [catalog.records[each] for each in ids if each not in record.memory.conflicts]
    for other in others:
        is_elsewhere = len({record.repository, other.repository} - {""}) > 1
        if not is_elsewhere and contradict(index, record.memory, other.memory):
            yield other.memory


def contradict(index: Index, one: Memory, other: Memory) -> bool:
    models = index.models
    if not (models and models.verifier and _could_contradict(one, other)):
        return False
    claims = passages.opening(one.text), passages.opening(other.text)
    if not all(map(models.quick.reads, claims)) or not _differ_in_one_place(*claims):
        return False
    first, second = (passages.split(each.text)[0] for each in (one, other))
    vectors = index.vectors(models.quick, [first, second])
    return float(vectors[0] @ vectors[1]) >= LEAST_SIMILARITY and all(
        models.verifier.infer(*pair).contradiction >= LEAST_CONTRADICTION
        for pair in (claims, claims[::-1])
    )


def _could_contradict(one: Memory, other: Memory) -> bool:
    if one.id == other.id or one.invalidated or other.invalidated:
        return False
    # A fix tells what happened once, and one symptom can have two causes. Relations are the
    # authority's to judge, since it knows which are exclusive.
    if Kind.FIX in (one.kind, other.kind) or (one.relation and other.relation):
        return False
    starts = [each.valid_from for each in (one, other) if each.valid_from]
    if not all(
        lineage.holds(each, max(starts)) and not each.superseded_by for each in (one, other)
    ):
        return False
    if one.applies_to and other.applies_to and one.applies_to != other.applies_to:
        return False
    wordings = (Wording(f"{each.text} {each.applies_to}") for each in (one, other))
    found = differences.between(*wordings, is_name=lambda _: False)
    return not any(difference.what in SEPARATING for difference in found)


def _differ_in_one_place(one: str, other: str) -> bool:
    """ "A runs on x" and "B runs on y" differ in two places: they are about two things."""
    words = [
        [terms.stem(token) for token in terms.tokens(text) if terms.token_terms(token)]
        for text in (one, other)
    ]
    if not all(words):
        return False
    is_new = [[word not in theirs for word in ours] for ours, theirs in (words, words[::-1])]
    places = [sum(flag for flag, _ in groupby(flags)) for flags in is_new]
    have_other_subjects = is_new[0][0] and is_new[1][0]
    return min(places) <= 1 and not have_other_subjects
