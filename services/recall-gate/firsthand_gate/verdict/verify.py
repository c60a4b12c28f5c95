"""Decides whether the best candidate can be acted on, and says what stands against it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from firsthand.messages.memory import EntityType, Kind, Memory
from firsthand.rpc import context
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.vector_cache import digest
from firsthand_gate.retrieval import lineage, scoring
from firsthand_gate.retrieval.query import Query
from firsthand_gate.retrieval.request import Request
from firsthand_gate.retrieval.scoring import Candidate
from firsthand_gate.text import terms
from firsthand_gate.text.wording import Wording
from firsthand_gate.verdict import conflicts, features, mismatches, weights
from firsthand_gate.verdict.mismatches import Difference

NAMED_TYPES = (EntityType.PROJECT, EntityType.SERVICE, EntityType.MACHINE, EntityType.UNSPECIFIED)
LOCAL_KINDS = (Kind.DECISION, Kind.CONSTRAINT)
# A word outside the language is taken for a name once this many memories use it.
NAME_MENTIONS = 2
SHORTEST_NAME = 4
UNMATCHED_SHOWN = 5
# Two candidates nearer than this, in relevance or in share, are hard to tell apart.
CLOSE = 0.1


@dataclass(frozen=True)
class Judgement:
    support: float = 0.0
    """From 0 to 1. It orders answers by safety, and is not a probability."""
    doubt: str = ""
    """What to check, if the support falls short."""


def compare(query: Query, ranked: Sequence[Candidate]) -> list[Candidate]:
    """Marks the candidates that are about something else, which lets a fitting one pass them."""
    least = query.request.thresholds.relevant
    marked = [
        replace(each, mismatches=_mismatches(query, each)) if each.reaches(least) else each
        for each in ranked
    ]
    return scoring.in_order(marked)


def cautions(catalog: Catalog, request: Request, memory: Memory) -> Iterator[str]:
    """What makes a memory a lead whatever was asked."""
    if not memory.kind:
        yield "a raw episode, not a checked memory: open it, and `remember` what you confirm"
    if memory.tentative:
        yield "tentative: nobody has confirmed it"
    with catalog.lock:
        opponents = lineage.opponents(catalog, request, memory)
    for other in opponents:
        yield f"in conflict with {other.id}: find out which holds, and settle it with `correct`"


def objections(query: Query, candidate: Candidate) -> tuple[str, ...]:
    """Any of these makes a candidate a lead, however well it matches."""
    return (*cautions(query.index.catalog, query.request, candidate.memory), *candidate.mismatches)


def judge(query: Query, best: Candidate, rivals: Sequence[Candidate], needed: float) -> Judgement:
    """The verifier is asked only if its answer could give the support that is needed."""
    if query.models is None or best.quick is None:
        return Judgement()
    verifier = query.verifier
    decision = weights.VERIFIED if verifier else weights.UNVERIFIED
    if verifier:
        rivals = list(dropwhile(lambda rival: _is_twin(query, best, rival), rivals))
    measured = features.from_words(query, best, rivals)
    if verifier:
        measured["residue"] = features.residue(query, best)
    if (stands_out := decision.stands_out(measured)) < needed:
        is_close = rivals and measured["lead"] < CLOSE
        return Judgement(0.0, "others match about as well" if is_close else _unmatched(query, best))
    if rivals and _is_disputed(query, best, rivals[0]):
        return Judgement(0.0, f"{rivals[0].memory.id} seems to say otherwise: find out which holds")
    if verifier:
        measured |= features.inference(query, verifier, best)
    return Judgement(stands_out * decision.same_case(measured), _unmatched(query, best))


def _is_twin(query: Query, best: Candidate, rival: Candidate) -> bool:
    """A second memory of the same lesson is no reason to doubt the first."""
    has_time = context.current().remaining() > scoring.RESERVED_SECONDS
    is_close = best.relevance - rival.relevance < 2 * CLOSE and not rival.mismatches
    return has_time and is_close and conflicts.agree(query.index, best.memory, rival.memory)


def _is_disputed(query: Query, best: Candidate, rival: Candidate) -> bool:
    pair = best.memory, rival.memory
    if rival.mismatches or rival.relevance < query.request.thresholds.relevant:
        return False
    if best.share - rival.share < CLOSE and conflicts.may_contradict(query.index, *pair):
        return True
    # Conflicts are linked some time after a write, and a recall may come sooner.
    are_compared = all(query.index.cache.was_compared(digest(each.id)) for each in pair)
    return not are_compared and conflicts.contradict(query.index, *pair)


def _unmatched(query: Query, best: Candidate) -> str:
    words = features.unmatched(query, best)
    words.sort(key=lambda word: query.weights.get(terms.stem(word), 0), reverse=True)
    lacks = f"; it does not mention {', '.join(words[:UNMATCHED_SHOWN])}" if words else ""
    return f"check that it is the same case{lacks}"


def _mismatches(query: Query, candidate: Candidate) -> tuple[str, ...]:
    memory, here = candidate.memory, query.request.view.repository
    found = list(map(str, _differences(query, candidate)))
    if memory.kind in LOCAL_KINDS and here and candidate.record.repository not in ("", here):
        found.append(f"a {memory.kind} of another repository, {memory.repository}")
    return tuple(dict.fromkeys(found))


def _differences(query: Query, candidate: Candidate) -> list[Difference]:
    memory, catalog = candidate.memory, query.index.catalog
    named = [each for each in query.request.view.entities if each.type in NAMED_TYPES]
    names = {name.casefold() for each in named for name in (each.name, *each.aliases)}

    def is_name(word: str) -> bool:
        if word.casefold() in (*names, memory.subject.casefold()):
            return True
        is_plain = word.isalpha() and word.islower() and len(word) >= SHORTEST_NAME
        if not is_plain or word in terms.STOP_WORDS or query.vocabulary.knows(word):
            return False
        return len(query.rows_with(word, query.memories)) >= NAME_MENTIONS

    # The query may use the words of a memory that this one replaced, or an entity's other name.
    said = [memory.text, memory.symptom, memory.applies_to, memory.subject]
    said += [catalog.texts[row] for row in candidate.found.rows]
    for entity in named:
        said += [entity.name, *entity.aliases] if entity.id in candidate.record.entities else []
    stored = Wording(".\n".join(dict.fromkeys(filter(None, said))))
    return [
        *(mismatches.from_declared(query.wording, memory.applies_to) if memory.applies_to else ()),
        *mismatches.between(query.wording, stored, is_name, query.vocabulary.knows),
    ]
