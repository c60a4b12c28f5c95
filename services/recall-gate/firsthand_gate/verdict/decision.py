"""Decides whether the best candidate can be acted on, and says what stands against it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from firsthand.messages.memory import Memory
from firsthand_gate.models.calibration import Signals, probability
from firsthand_gate.retrieval.candidates import Candidate
from firsthand_gate.retrieval.query import Query
from firsthand_gate.text import terms
from firsthand_gate.text.wording import Wording
from firsthand_gate.verdict import features, mismatches, objections, pairs

# In log-odds: what it adds that a second memory says the same.
AGREEMENT = 0.5
# In log-odds: a rival nearer than the first cannot be told from the best, and nearer than the
# second is hard to, which rules STRONG out only if the rival is the later.
TIED = 0.5
CLOSE = 1.0
CROWDED = "others match about as well"
# One nearer than this may be the same fact, for another environment or platform.
TWIN = 2.0
# With less support than this from words and vectors, no closer reading could make it STRONG.
WORTH_VERIFYING = 0.03
UNMATCHED_SHOWN = 5


@dataclass(frozen=True)
class Decision:
    support: float = 0.0
    """From 0 to 1. It orders answers by safety, and is not a probability."""
    doubt: str = ""
    """What to check, if the support falls short."""
    agreeing: Sequence[Memory] = ()
    opposing: Sequence[Memory] = ()
    signals: Signals = field(default_factory=dict)
    """Empty where something rules STRONG out, whatever the weights."""


def decide(query: Query, best: Candidate, rivals: Sequence[Candidate]) -> Decision:
    least = query.request.thresholds.relevant
    near = pairs.neighbours(query, best.memory, {e.memory.id for e in rivals if e.reaches(least)})
    agreeing = [each.memory for each in near if each.agrees]
    opposing = [each.memory for each in near if each.opposes]
    # "Has moved from PostgreSQL to MySQL" accounts for the earlier memory that says PostgreSQL.
    settles = pairs.announces_change(best.memory)
    is_disputed = not all(settles and pairs.is_later(best.memory, each) for each in opposing)
    is_barred = query.limits or is_disputed or objections.against(query, best)
    if (models := query.models) is None or not best.is_embedded or is_barred:
        return Decision(opposing=opposing)
    rivals = [each for each in rivals if each.memory not in (*agreeing, *opposing)]
    lead = best.merit - rivals[0].merit if rivals else math.inf
    if unsaid := _unsaid_setting(best, rivals):
        return Decision(doubt=unsaid, opposing=opposing)
    if lead < (CLOSE if rivals and pairs.is_later(rivals[0].memory, best.memory) else TIED):
        return Decision(doubt=CROWDED, opposing=opposing)
    signals, rules = features.from_words(query, best, rivals), models.calibration.rules
    odds = rules["quick_support"].odds(signals, query.shape)
    is_careful = query.request.effort.reranked and probability(odds) >= WORTH_VERIFYING
    if is_careful and models.reranker and models.verifier and models.reader:
        signals = {**signals, **features.from_models(query, models, best)}
        odds = rules["support"].odds(signals, query.shape)
    support = probability(odds + AGREEMENT * bool(agreeing))
    doubt = CROWDED if lead < CLOSE else _unmatched(query, best)
    return Decision(support, doubt, agreeing, opposing, signals)


def _unsaid_setting(best: Candidate, rivals: Sequence[Candidate]) -> str:
    """With a limit for staging and one for production, neither answers "what is the limit?"."""
    for rival in rivals:
        if not rival.handicap and best.merit - rival.merit < TWIN:
            ours, theirs = (
                Wording(f"{e.passage.text} {e.memory.applies_to}") for e in (best, rival)
            )
            for each in mismatches.in_setting(ours, theirs):
                return f"the query does not say which {each.what}: {each.asked} or {each.stored}"
    return ""


def _unmatched(query: Query, best: Candidate) -> str:
    words = features.unmatched(query, best)
    words.sort(key=lambda word: query.weights.get(terms.stem(word), 0), reverse=True)
    lacks = f"; it does not mention {', '.join(words[:UNMATCHED_SHOWN])}" if words else ""
    return f"check that it is the same case{lacks}"
