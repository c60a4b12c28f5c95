"""Finds memories in free text that contradict each other.

A false conflict silences two good memories until someone settles it, so the test is strict: the
two must be about one thing, differ in one place, and contradict each other read either way.
"""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from firsthand.messages.memory import Kind, Memory
from firsthand_gate.models.sentence_transformers import Models
from firsthand_gate.replica.catalog import Record
from firsthand_gate.replica.index import Index
from firsthand_gate.replica.vectors import best
from firsthand_gate.text import passages, terms
from firsthand_gate.text.wording import Wording
from firsthand_gate.verdict import mismatches

LEAST_SIMILARITY = 0.6
# Log-odds of contradiction, both ways round.
LEAST_CONTRADICTION = 2.0
NEIGHBOURS = 4
SYNONYM_SIMILARITY = 0.75
TWIN_SIMILARITY = 0.8
AUXILIARY = re.compile(r"\b(?:is|are|was|were|has|have|may|must|can|should|will)\b")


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
    if not (models and _could_contradict(one, other) and _are_alike(index, models, one, other)):
        return False
    claims = passages.opening(one.text), passages.opening(other.text)
    return _differ_in_one_place(models, *claims) and all(_contradictions(models, *claims))


def may_contradict(index: Index, one: Memory, other: Memory) -> bool:
    """A looser test, for two memories that a query does not tell apart. It links nothing."""
    models = index.models
    if not (models and _are_alike(index, models, one, other)):
        return False
    return any(_contradictions(models, passages.opening(one.text), passages.opening(other.text)))


def agree(index: Index, one: Memory, other: Memory) -> bool:
    """Whether the two say the same thing in other words."""
    models = index.models
    if not (models and models.verifier and _are_alike(index, models, one, other, TWIN_SIMILARITY)):
        return False
    texts = [passages.split(each.text)[0] for each in (one, other)]
    shorter, longer = sorted(texts, key=len)
    inferred = models.verifier.infer(longer, shorter)
    return inferred.entailment > max(inferred.contradiction, 0)


def _are_alike(
    index: Index, models: Models, one: Memory, other: Memory, least: float = LEAST_SIMILARITY
) -> bool:
    texts = [passages.split(each.text)[0] for each in (one, other)]
    first, second = index.vectors(models.quick, texts)
    return all(map(models.quick.reads, texts)) and float(first @ second) >= least


def _contradictions(models: Models, one: str, other: str) -> Iterator[bool]:
    for pair in ((one, other), (other, one)):
        inferred = models.verifier.infer(*pair) if models.verifier else None
        yield inferred is not None and inferred.contradiction >= LEAST_CONTRADICTION


def _could_contradict(one: Memory, other: Memory) -> bool:
    if one.id == other.id or any(each.invalidated or each.valid_to for each in (one, other)):
        return False
    # A fix tells what happened once, and one symptom can have two causes. Relations are the
    # authority's to judge, since it knows which are exclusive.
    if Kind.FIX in (one.kind, other.kind) or (one.relation and other.relation):
        return False
    if one.applies_to and other.applies_to and one.applies_to != other.applies_to:
        return False
    first, second = (Wording(f"{each.text} {each.applies_to}") for each in (one, other))
    return not mismatches.in_setting(first, second)


def _differ_in_one_place(models: Models, one: str, other: str) -> bool:
    """Two places, as in "A runs on x" and "B runs on y", mean two subjects, not two views."""
    first, second = (list(filter(terms.token_terms, terms.tokens(each))) for each in (one, other))
    if not (first and second):
        return False
    are_new = [_new_words(models, first, second), _new_words(models, second, first)]
    places = [sum(is_new for is_new, _ in groupby(flags)) for flags in are_new]
    subjects = [
        flags[: _subject_length(text)] for flags, text in zip(are_new, (one, other), strict=True)
    ]
    return min(places) <= 1 and not all(map(any, subjects))


def _subject_length(claim: str) -> int:
    """Roughly how many words name the subject: those before "is", or else the first two."""
    verb = AUXILIARY.search(claim)
    before = terms.tokens(claim[: verb.start()]) if verb else []
    return len(list(filter(terms.token_terms, before))) or 2


def _new_words(models: Models, ours: list[str], theirs: list[str]) -> list[bool]:
    """For each of our words, whether they have neither it nor a synonym."""
    stems = set(map(terms.stem, theirs))
    is_new = {word: terms.stem(word) not in stems for word in ours}
    plain = [
        [word for word in words if word.isalpha() and word.islower()]
        for words in (filter(is_new.get, ours), (word for word in theirs if word not in ours))
    ]
    if all(plain):
        likeness = np.array(models.quick.embed(plain[0])) @ np.array(models.quick.embed(plain[1])).T
        is_new |= dict(zip(plain[0], likeness.max(axis=1) < SYNONYM_SIMILARITY, strict=True))
    return [bool(is_new[word]) for word in ours]
