"""Puts an uncertain case to the judge, if one is configured."""

from collections.abc import Sequence
from dataclasses import dataclass

from firsthand.model_api import ModelError
from firsthand_gate.models.protocols import Judge
from firsthand_gate.retrieval.candidates import Candidate
from firsthand_gate.retrieval.query import Query
from firsthand_gate.verdict import objections, pairs
from firsthand_gate.verdict.decision import Decision

# With more support than this, the gate does not need a second opinion.
CERTAIN = 0.95
MOST_HEARD = 3


@dataclass(frozen=True)
class Outcome:
    answer: Candidate | None = None
    is_refused: bool = False
    """Whether the judge found that none of them answers."""
    reasons: tuple[str, ...] = ()


def hear(judge: Judge, query: Query, relevant: Sequence[Candidate], decision: Decision) -> Outcome:
    """The judge says only whether a memory answers. It overrules no objection and no dispute."""
    fitting = [each for each in relevant if not objections.against(query, each)][:MOST_HEARD]
    is_settled = query.limits or decision.support > CERTAIN or decision.opposing
    if is_settled or not fitting or not query.request.effort.reranked:
        return Outcome()
    texts = [f"{each.memory.text}\n{each.memory.symptom}".strip() for each in fitting]
    try:
        ruling = judge.rule(query.request.text, texts)
    except ModelError as error:
        return Outcome(reasons=(f"the judge gave no ruling: {error}",))
    if ruling is None:
        return Outcome(is_refused=True, reasons=("the judge found no answer in these",))
    answer = fitting[ruling.text]
    said = f'the judge quotes {answer.memory.id}: "{ruling.quote}"'
    if any(each.opposes for each in pairs.neighbours(query, answer.memory)):
        return Outcome(is_refused=True, reasons=(said,))
    return Outcome(answer, reasons=(said,))
