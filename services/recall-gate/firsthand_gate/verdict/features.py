"""Measures the best candidate: does it stand out, and is it about the query's own case?"""

import math
from collections.abc import Sequence

from firsthand.messages.memory import Kind
from firsthand_gate.models.sentence_transformers import Verifier
from firsthand_gate.retrieval.query import Query
from firsthand_gate.retrieval.scoring import Candidate, messages
from firsthand_gate.text import passages, terms
from firsthand_gate.text.wording import Wording

Signals = dict[str, float]

# What chance gives. A candidate with no rival is measured against these.
CHANCE_SIMILARITY = 0.3
CHANCE_RELEVANCE = 0.33
# The residue of a query that leaves nothing over: as good as a paraphrase's.
NO_RESIDUE = 0.4
# What the verifier says of a right answer, as a rule: compatible, and not entailed.
USUAL_ENTAILMENT = -4.0
RULES = (Kind.DECISION, Kind.CONSTRAINT, Kind.PREFERENCE)
# A lead further than this decides nothing more.
LONGEST_LEAD = 0.4


def from_words(query: Query, best: Candidate, rivals: Sequence[Candidate]) -> Signals:
    """The signals that cost no model call."""
    similarity = max([CHANCE_SIMILARITY, *(each.similarity - each.handicap for each in rivals)])
    relevance = max([CHANCE_RELEVANCE, *(each.relevance - each.handicap for each in rivals)])
    opening = passages.opening(best.passage)
    # An exact match of several words is a quoted message.
    has_same_error = any(" " in each or each in query.wording.errors for each in best.exact)
    is_one_case = best.memory.kind not in RULES and not has_same_error
    return {
        "margin": math.sqrt(min(max(best.similarity - similarity, 0), LONGEST_LEAD)),
        "lead": min(best.relevance - relevance, LONGEST_LEAD),
        "share": best.share,
        "most_words": max(best.share - 0.5, 0),
        "exact": float(bool(best.exact)),
        # Its setting word for word, and then something that it does not say: a near miss.
        "echo": _echo(query, opening) * (1 - best.share) if is_one_case else 0.0,
        "other_error": float(not best.exact and _names_error(opening)),
        "new_error": float(bool(query.wording.errors) and not has_same_error),
        "is_fix": float(best.memory.kind is Kind.FIX),
    }


def residue(query: Query, best: Candidate) -> float:
    """How near the query's unmatched words are to the memory, in meaning.

    A paraphrase leaves synonyms over. A near miss leaves the detail that makes it another case.
    """
    left = unmatched(query, best)
    if not (left and query.models):
        return NO_RESIDUE
    [asked] = query.models.quick.embed([" ".join(left)])
    [stored] = query.index.vectors(query.models.quick, [best.passage])
    # A light word or two, such as "keeps" or "right", is near nothing and means nothing.
    weight = sum(query.weight(terms.stem(word)) for word in left)
    return NO_RESIDUE + (float(asked @ stored) - NO_RESIDUE) * min(weight, 1)


def inference(query: Query, verifier: Verifier, best: Candidate) -> Signals:
    """A plan that contradicts a rule is just when the rule is wanted, so rules are not tested."""
    if best.memory.kind in RULES:
        return {"entailment": USUAL_ENTAILMENT, "contradiction": 0.0}
    inferred = verifier.infer(best.passage, query.gist)
    return {"entailment": inferred.entailment, "contradiction": inferred.contradiction}


def unmatched(query: Query, candidate: Candidate) -> list[str]:
    def is_matched(token: str) -> bool:
        segments = filter(terms.is_identifier, terms.SEGMENT_BREAK.split(token))
        return any(terms.stem(form) in candidate.terms for form in (token, *segments))

    tokens = dict.fromkeys(terms.tokens(query.gist))
    return [token for token in tokens if terms.token_terms(token) and not is_matched(token)]


def _names_error(opening: str) -> bool:
    return bool(messages(opening) or Wording(opening).errors)


def _echo(query: Query, opening: str) -> float:
    """How much of the memory's opening clause the query repeats word for word."""
    weights = {term: query.weight(term) for term in terms.terms(opening)}
    repeated = sum(weight for term, weight in weights.items() if term in query.wording.terms)
    return repeated / (sum(weights.values()) or 1)
