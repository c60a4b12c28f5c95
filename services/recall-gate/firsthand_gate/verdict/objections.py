"""What makes a candidate a lead, however well it matches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firsthand.messages.memory import EntityType, Kind, Memory
from firsthand_gate.replica.retriever import MEMORIES
from firsthand_gate.retrieval import candidates, lineage
from firsthand_gate.retrieval.candidates import Candidate
from firsthand_gate.retrieval.query import Query
from firsthand_gate.text import rarity, terms
from firsthand_gate.text.shapes import QUESTIONS, Shape
from firsthand_gate.text.wording import Wording
from firsthand_gate.verdict import mismatches
from firsthand_gate.verdict.mismatches import Difference

NAMED_TYPES = (
    EntityType.PROJECT,
    EntityType.SERVICE,
    EntityType.MACHINE,
    EntityType.PERSON,
    EntityType.UNSPECIFIED,
)
# In log-odds: enough for the staging memory to pass its production twin when staging was asked
# about, and for this repository's memory to pass another's.
MISMATCH_HANDICAP = 2.0
ELSEWHERE_HANDICAP = 2.0
# In log-odds. Chance matches come from every repository alike, so where there are several, a faint
# match in the caller's own is less likely to be chance.
HOME_FAVOUR = 0.8
# A word is taken for a name once this many memories use it as one.
NAME_MENTIONS = 2
# A fix that has this much of a pasted error has the same one, even without quotation marks.
SAME_MESSAGE_PAIRS = 4
SAME_MESSAGE_SHARE = 0.5


def mark(query: Query, ranked: Sequence[Candidate]) -> list[Candidate]:
    """Marks the candidates that are about something else, which lets a fitting one pass them."""
    here = query.request.view.repository
    has_others = any(not each.record.holds_in(here) for each in ranked)
    marked = (_marked(query, each) for each in ranked)
    return candidates.in_order(
        replace(each, favour=HOME_FAVOUR)
        if has_others and here in each.record.repositories
        else each
        for each in marked
    )


def against(query: Query, candidate: Candidate) -> tuple[str, ...]:
    return (*cautions(query, candidate.memory), *candidate.mismatches)


def cautions(query: Query, memory: Memory) -> Iterator[str]:
    """What makes a memory a lead whatever was asked."""
    if not memory.kind:
        yield "a raw episode, not a checked memory: open it, and `remember` what you confirm"
    if memory.tentative:
        yield "tentative: nobody has confirmed it"
    for other in lineage.opponents(query, memory):
        yield f"in conflict with {other.id}: find out which holds, and settle it with `correct`"


def _marked(query: Query, candidate: Candidate) -> Candidate:
    memory = candidate.memory
    found = list(dict.fromkeys(map(str, differences(query, candidate))))
    handicap = MISMATCH_HANDICAP if found else 0.0
    if not candidate.record.holds_in(query.request.view.repository):
        handicap += ELSEWHERE_HANDICAP
        if not _travels(query, candidate):
            found.append(f"a {memory.kind} of another repository, {memory.repository}")
    return replace(candidate, mismatches=tuple(found), handicap=handicap)


def _travels(query: Query, candidate: Candidate) -> bool:
    """Whether the query names another repository's subject, or has the error that it fixed."""
    memory, entities = candidate.memory, query.request.view.entities
    if any(each.id in candidate.record.entities for each in entities):
        return True
    # A repository that is called "api" or "website" is not named by every use of that word.
    name = memory.repository
    if name and query.wording.says(f"in {name}" if rarity.is_word(name) else name):
        return True
    if memory.kind is not Kind.FIX:
        return False
    is_pasted = query.shape is Shape.ERROR
    shared = query.shared_pairs(candidate.passage.terms)
    return candidate.is_quoted or (
        is_pasted
        and shared >= SAME_MESSAGE_PAIRS
        and candidate.signals["share"] >= SAME_MESSAGE_SHARE
    )


def differences(query: Query, candidate: Candidate) -> list[Difference]:
    memory = candidate.memory

    # The query may use the words of a memory that this one replaced, or an entity's other name.
    said = [memory.text, memory.symptom, memory.applies_to, memory.subject, memory.repository]
    said += [each.text for each in candidate.found.passages]
    for entity in query.request.view.entities:
        said += [entity.name, *entity.aliases] if entity.id in candidate.record.entities else []
    stored = Wording(".\n".join(dict.fromkeys(filter(None, said))))
    return [
        *(mismatches.from_declared(query.wording, memory.applies_to) if memory.applies_to else ()),
        # One failure may be wrapped in several errors, but its message stays.
        *(
            e
            for e in mismatches.between(query.message, stored)
            if e.what != "error" or not candidate.is_quoted
        ),
        *(each for rule in RULES.values() for each in rule(query, candidate, stored)),
    ]


def _other_name(query: Query, candidate: Candidate, stored: Wording) -> Iterator[Difference]:
    """The query names one of the store's services, machines or people, and the memory another."""
    named = [each for each in query.request.view.entities if each.type in NAMED_TYPES]
    names = {name.casefold() for each in named for name in (each.name, *each.aliases)}

    def is_name(word: str) -> bool:
        return word.casefold() in (*names, candidate.memory.subject.casefold())

    ours = [word for word in query.message.tokens if not stored.has(word) and is_name(word)]
    theirs = [word for word in stored.tokens if is_name(word)] if ours else []
    if theirs and not any(map(query.wording.has, theirs)):
        yield Difference("name", ours[0], theirs[0])


def _other_subject(query: Query, candidate: Candidate, stored: Wording) -> Iterator[Difference]:
    """The query is about one person or service, and the memory about another."""
    theirs = terms.subject(candidate.passage.text)
    if not _is_subject(query, theirs):
        return
    ours = next((word for word in query.message.tokens if _is_subject(query, word)), "")
    if not ours or terms.stem(ours) == terms.stem(theirs):
        return
    # "What did Ana thank Bo for?" is not answered by "Bo thanked Ana".
    is_turned = query.shape in QUESTIONS and ours.istitle() and theirs.istitle()
    if is_turned or not (stored.has(ours) or query.wording.has(theirs)):
        yield Difference("subject", ours, theirs)


def _is_subject(query: Query, word: str) -> bool:
    """Whether several memories open with the word, and write it as a name."""
    stem = terms.stem(word)
    if not terms.token_terms(word) or query.store.openings(stem) < NAME_MENTIONS:
        return False
    if not rarity.is_word(word):
        return True
    texts = [each.text for each in query.store.holding(stem, 20, MEMORIES)]
    lower = word.lower()
    as_thing = sum(
        any(name.lower() == lower for name, _ in mismatches.NAMED_THING.findall(t)) for t in texts
    )
    return as_thing >= NAME_MENTIONS or (
        word.istitle() and not any(lower in terms.tokens(t) for t in texts)
    )


# The rules that need the store. Those that compare two texts alone are in `mismatches`.
RULES = {"subject": _other_subject, "name": _other_name}
