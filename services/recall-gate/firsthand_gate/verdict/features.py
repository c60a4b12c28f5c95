"""Measures the best candidate: does it stand out, and does it answer the query's own case?

docs/gate.md says what each signal earns.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict

from firsthand.messages.memory import Kind
from firsthand_gate.models.calibration import Signals
from firsthand_gate.models.protocols import Models
from firsthand_gate.retrieval.candidates import RULES, Candidate
from firsthand_gate.retrieval.query import Query
from firsthand_gate.text import passages, terms
from firsthand_gate.text.shapes import QUESTIONS, Shape

# In log-odds: what chance gives, against which a candidate with no rival is measured, and the
# lead past which a longer one decides nothing more.
CHANCE_ODDS = -3.0
LONGEST_LEAD = 8.0
CHANCE_SIMILARITY = 0.25
# The residue of a query that leaves nothing over: as good as a paraphrase's.
NO_RESIDUE = 0.4
# What the verifier says of a right answer, as a rule: compatible, and not entailed.
USUAL_ENTAILMENT = -4.0
# A fix says that a problem is over, which the verifier can take for a firm denial that it happens.
FIXED_CONTRADICTION = 2.5


def from_words(query: Query, best: Candidate, rivals: Sequence[Candidate]) -> Signals:
    """The signals that cost no model call."""
    has_same_error = best.is_quoted or any(each in query.wording.errors for each in best.exact)
    is_one_case = best.memory.kind not in RULES and not has_same_error
    opening = terms.terms(passages.opening(best.passage.text))
    words, left = list(filter(terms.token_terms, query.message.tokens)), unmatched(query, best)
    lead = best.merit - max([CHANCE_ODDS, *(each.merit for each in rivals)])
    nearest = max(
        [CHANCE_SIMILARITY, *(e.signals.get("similarity", 0) for e in rivals if not e.handicap)]
    )
    return {
        "relevance": best.odds,
        "lead": math.log1p(min(max(lead, 0), LONGEST_LEAD)),
        "margin": math.sqrt(max(best.signals["similarity"] - nearest, 0)),
        "length": math.log1p(len(query.message.terms)),
        # Its setting word for word, and then something that it does not say: a near miss.
        "echo": _repeated(query, opening) * (1 - best.signals["share"]) if is_one_case else 0.0,
        # What a question asks for stands first, as in "which port".
        "first_left": float(any(word in left for word in words[:1])),
        "identifier_left": float(any(map(terms.is_identifier, left))),
        "is_fix": float(best.memory.kind is Kind.FIX),
        "other_language": float(bool(query.language)),
    }


def from_models(query: Query, models: Models, best: Candidate) -> Signals:
    """The reader takes a question, the reranker a long report, and the verifier any other query."""
    signals = {
        "answers": max(best.signals.get("answers", 0), 0),
        "span": 0.0,
        "same_report": 0.0,
        "entailment": USUAL_ENTAILMENT,
        "contradiction": 0.0,
    }
    asked, stored, is_english = query.gist, best.passage.text, not query.language
    if query.shape in QUESTIONS:
        if models.reader and is_english:
            [signals["span"]] = models.reader.score([(asked, stored)])
    elif query.shape is Shape.LONG_REPORT and models.reranker:
        [signals["same_report"]] = models.reranker.score([(asked, stored)])
    # A plan that contradicts a rule is just when the rule is wanted, so rules are not tested.
    elif models.verifier and is_english and best.memory.kind not in RULES:
        signals |= asdict(models.verifier.infer([(stored, asked)])[0])
        if best.memory.kind is Kind.FIX:
            signals["contradiction"] = min(signals["contradiction"], FIXED_CONTRADICTION)
    return {**_residue(query, models, best), **signals}


def unmatched(query: Query, candidate: Candidate) -> list[str]:
    """The words of the query's message that the candidate lacks."""

    def is_matched(token: str) -> bool:
        segments = filter(terms.is_identifier, terms.SEGMENT_BREAK.split(token))
        return any(terms.stem(form) in candidate.terms for form in (token, *segments))

    tokens = dict.fromkeys(query.message.tokens)
    return [token for token in tokens if terms.token_terms(token) and not is_matched(token)]


def _residue(query: Query, models: Models, best: Candidate) -> Signals:
    """How near the query's unmatched words are to the memory, in meaning.

    A paraphrase leaves synonyms over. A near miss leaves the detail that makes it another case.
    """
    left = unmatched(query, best)
    if not left or best.passage.vector is None or query.vector is None:
        return {"residue": NO_RESIDUE, "gap": 0.0}
    [asked] = models.embedder.embed([" ".join(left)], as_query=True)
    near = models.similarity(asked, best.passage.vector)
    # A light word or two, such as "keeps" or "right", is near nothing and means nothing.
    weight = min(sum(query.weight(terms.stem(word)) for word in left), 1)
    return {
        "residue": NO_RESIDUE + (near - NO_RESIDUE) * weight,
        "gap": models.similarity(asked, query.vector) - near,
    }


def _repeated(query: Query, stored: Sequence[str]) -> float:
    """How much of these terms of the memory the query repeats, by weight."""
    query.store.expect(stored)
    weights = {term: query.weight(term) for term in stored}
    repeated = sum(weight for term, weight in weights.items() if term in query.wording.terms)
    return repeated / (sum(weights.values()) or 1)
