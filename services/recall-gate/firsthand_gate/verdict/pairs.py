"""Decides whether two memories say the same thing, say opposite things, or neither."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

from firsthand.messages.memory import Kind, Memory
from firsthand_gate.models.calibration import Rule, Signals
from firsthand_gate.models.protocols import Models, Verifier
from firsthand_gate.replica.records import Record
from firsthand_gate.replica.retriever import MEMORIES, Passage
from firsthand_gate.retrieval import lineage
from firsthand_gate.retrieval.query import Query
from firsthand_gate.text import languages, shapes, terms
from firsthand_gate.text.wording import Wording
from firsthand_gate.verdict import mismatches

NEIGHBOURS = 6
LEAST_SIMILARITY = 0.35
# The least chances. An outdated STRONG does more harm than a needless second lead.
AGREES = 0.3
OPPOSES = 0.25
PLAINLY_OPPOSES = 0.7
# The verifier reads a pair only if its words and vectors alone give it this chance.
WORTH_VERIFYING = 0.1
# Or if it is this near, and one of the two has other words in only one place.
SWAP_SIMILARITY = 0.45
MOST_VERIFIED = 3
CERTAIN = 0.9
# Log-odds of contradiction, both ways round.
FLAT_CONTRADICTION = 2.0
# Both ways round, too: enough to show a later memory that also bears on the query.
SOME_CONTRADICTION = 0.5
# Under this, the verifier is sure that there is none, however alike the words are.
NO_CONTRADICTION = -2.0
CLAIM_CHARACTERS = 300
STATEMENT_CHARACTERS = 80
CHANGE = re.compile(
    r"^We \w+ed\b|\b(?:now|no longer|any ?more|instead|as of|used to|these days|moved|migrated"
    r"|switched|replaced|changed|renamed|raised|lowered|increased|reduced|dropped|removed|retired"
    r"|stopped|upgraded|reverted|took over|taken over)\b",
    re.IGNORECASE,
)
NEGATION = re.compile(r"\b(?:not|no|never|cannot|nobody|without)\b|\b\w+n['’]t\b", re.IGNORECASE)
QUANTIFIER = re.compile(r"\b(?:always|one|two|three|use)\b", re.IGNORECASE)
LABEL = re.compile(r"\w+ \d")
NUMBER = re.compile(r"\d+(?:\.\d+)*")
LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Neighbour:
    memory: Memory
    agrees: bool = False
    opposes: bool = False
    """Whether it seems to be on the same subject, and to say otherwise."""
    contradicts: bool = False
    """Whether that is beyond doubt: they differ in one place, and each denies the other."""


def neighbours(
    query: Query, memory: Memory, among: Collection[str] | None = None
) -> list[Neighbour]:
    """The current memories that are likely to repeat or oppose this one, likeliest first.

    `among` limits the earlier ones that are looked at. Later ones always are.
    """
    if (models := query.models) is None:
        return []
    rules = models.calibration.rules
    is_careful = query.request.effort.reranked and not languages.other_than_english(memory.text)
    verifier = models.verifier if is_careful else None
    likely = [
        (
            max(rules["agrees_unverified"](signals), rules["opposes_unverified"](signals)),
            other,
            signals,
        )
        for other, signals in measured(query, models, memory)
        if among is None or other.id in among or is_later(other, memory)
    ]
    likely.sort(key=lambda each: each[0], reverse=True)
    found = []
    for chance, other, signals in likely[:MOST_VERIFIED]:
        is_suspect = other.id in (among or ()) and _may_replace(other, memory, signals)
        if verifier and (is_suspect or is_worth_verifying(chance, signals)):
            read = {**signals, **inferred(verifier, memory, other)}
            found.append(_verified(rules, other, read, is_suspect=is_suspect))
        else:
            # To take an opposite for a repeat would make a wrong STRONG, so none is taken for one.
            found.append(Neighbour(other, opposes=rules["opposes_unverified"](signals) >= OPPOSES))
    return [each for each in found if each.agrees or each.opposes]


def is_worth_verifying(chance: float, signals: Signals) -> bool:
    """A memory that tells of a change often shares few words with the one that it outdates."""
    is_swap = signals["places"] <= 1 and signals["similarity"] >= SWAP_SIMILARITY
    return is_swap or chance >= WORTH_VERIFYING / (1 + 2 * signals["change"])


def is_later(one: Memory, other: Memory) -> bool:
    return _age(one) > _age(other)


def announces_change(memory: Memory) -> bool:
    return bool(CHANGE.search(memory.text[:CLAIM_CHARACTERS]))


def measured(query: Query, models: Models, memory: Memory) -> Iterator[tuple[Memory, Signals]]:
    """Its nearest current memories that are of one setting with it, and their cheap signals."""
    record, passages = query.store.record(memory.id), query.store.passages(memory.id)
    if not (record and passages) or (vector := passages[0].vector) is None:
        return
    seen = {memory.id}
    for near in query.store.nearest(vector, NEIGHBOURS + len(passages), MEMORIES):
        other, theirs = lineage.readable(query, near.owner), query.store.record(near.owner)
        if not (other and theirs) or near.vector is None or other.id in seen:
            continue
        seen.add(other.id)
        similarity = models.similarity(vector, near.vector)
        is_current = lineage.holds(other, query.request.at)
        if (
            similarity >= LEAST_SIMILARITY
            and is_current
            and _share_subject(memory, other)
            and _share_setting(record, theirs)
        ):
            yield (
                other,
                {"similarity": similarity, **_from_words(query, memory, other, passages[0], near)},
            )


def inferred(verifier: Verifier, one: Memory, other: Memory) -> Signals:
    claims = sorted(each.text[:CLAIM_CHARACTERS] for each in (one, other))
    both = verifier.infer([(claims[0], claims[1]), (claims[1], claims[0])])
    entailment = sorted(each.entailment for each in both)
    contradiction = sorted(each.contradiction for each in both)
    return {
        "least_entailment": entailment[0],
        "most_entailment": entailment[1],
        "least_contradiction": contradiction[0],
        "most_contradiction": contradiction[1],
    }


def _may_replace(later: Memory, memory: Memory, signals: Signals) -> bool:
    """Whether both are one short statement, and the later has other words in one place."""
    is_short = max(len(later.text), len(memory.text)) <= STATEMENT_CHARACTERS
    return is_short and is_later(later, memory) and signals["places"] <= 1 and not signals["fixes"]


def _verified(
    rules: Mapping[str, Rule], other: Memory, signals: Signals, *, is_suspect: bool
) -> Neighbour:
    is_compatible = signals["most_contradiction"] < max(signals["most_entailment"], 0)
    if is_compatible and (signals["least_entailment"] > 0 or rules["agrees"](signals) >= AGREES):
        return Neighbour(other, agrees=True)
    chance = rules["opposes"](signals)
    is_flat = signals["places"] <= 1 and signals["least_contradiction"] >= FLAT_CONTRADICTION
    # The verifier misses some: "cut every Wednesday" and "cut daily" are compatible to it.
    is_plain = rules["opposes_unverified"](signals) >= PLAINLY_OPPOSES
    opposes = chance >= OPPOSES or (is_plain and signals["most_contradiction"] > NO_CONTRADICTION)
    opposes = opposes or (is_suspect and signals["least_contradiction"] >= SOME_CONTRADICTION)
    return Neighbour(other, opposes=opposes, contradicts=is_flat and chance >= CERTAIN)


def _age(memory: Memory) -> tuple[datetime, datetime]:
    return memory.valid_from or LONG_AGO, memory.recorded_at or LONG_AGO


def _share_subject(one: Memory, other: Memory) -> bool:
    """ "Ana prefers tabs" and "Bo prefers spaces" have two subjects, and not two views of one."""
    first, second = _words(one.text), _words(other.text)
    if len(first) < 2 or len(second) < 2:
        return False
    if first[0] == second[0]:
        # "Room 101" and "Room 102".
        return first[1] == second[1] or not all(LABEL.match(each.text) for each in (one, other))
    is_named = first[0] in terms.terms(other.text) or second[0] in terms.terms(one.text)
    # An instruction opens with a verb, and has no subject to differ in.
    is_instruction = any(shapes.is_instruction(each.text) for each in (one, other))
    return is_named or is_instruction or first[1] != second[1]


def _words(text: str) -> list[str]:
    """The stems that say what a claim is about, in order."""
    claim = QUANTIFIER.sub("", NEGATION.sub("", text[:CLAIM_CHARACTERS]))
    return [terms.stem(token) for token in terms.tokens(claim) if terms.token_terms(token)]


def _places(ours: list[str], theirs: list[str]) -> int:
    """How many runs of our words they lack."""
    return sum(is_new for is_new, _ in groupby(word not in theirs for word in ours))


def _share_setting(one: Record, other: Record) -> bool:
    """Two repositories, or staging and production, may well differ."""
    places = one.repositories, other.repositories
    if all(places) and places[0].isdisjoint(places[1]):
        return False
    first, second = one.memory, other.memory
    if first.applies_to and second.applies_to and first.applies_to != second.applies_to:
        return False
    wordings = [Wording(f"{m.text[:CLAIM_CHARACTERS]} {m.applies_to}") for m in (first, second)]
    return not mismatches.in_setting(*wordings)


def _from_words(
    query: Query, one: Memory, other: Memory, ours: Passage, theirs: Passage
) -> Signals:
    words = [set(ours.terms), set(theirs.terms)]
    query.store.expect(words[0] | words[1])
    shared = sum(map(query.weight, sorted(words[0] & words[1])))
    size = min(sum(map(query.weight, sorted(each))) or 1 for each in words)
    texts = ours.text, theirs.text
    first, second = map(_words, texts)
    numbers = [set(NUMBER.findall(text)) for text in texts]
    later = [a for a, b in ((one, other), (other, one)) if not is_later(b, a)]
    return {
        "overlap": shared / size,
        "size": min(size, 12),
        "same_subject": float(first[:1] == second[:1]),
        "places": min(_places(first, second), _places(second, first), 3),
        "change": float(any(map(announces_change, later))),
        "negation": float(bool(NEGATION.search(texts[0])) != bool(NEGATION.search(texts[1]))),
        "other_number": float(bool(numbers[0] - numbers[1] and numbers[1] - numbers[0])),
        # One symptom can have two causes.
        "fixes": ((one.kind is Kind.FIX) + (other.kind is Kind.FIX)) / 2,
    }
