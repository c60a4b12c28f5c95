"""Chooses what an agent is told, unasked, about its user's prompt."""

from collections.abc import Iterator
from dataclasses import replace

from firsthand.messages.memory import Memory
from firsthand.messages.recall import BriefResponse
from firsthand_gate.answers import recall
from firsthand_gate.models.calibration import probability
from firsthand_gate.replica.protocols import Corpus
from firsthand_gate.retrieval.candidates import Candidate
from firsthand_gate.retrieval.query import READ_CHARACTERS
from firsthand_gate.retrieval.readiness import prepare
from firsthand_gate.retrieval.request import Request
from firsthand_gate.text import passages, shapes

# Nobody asked, so a lead must be this much more relevant than one that `recall` would give. Less is
# asked of a task, which shares few words with the rule that governs it.
EXTRA_RELEVANCE = 0.25
EXTRA_FOR_TASK = 0.05
# Leads after the first must also be within this of it, in log-odds.
FURTHEST_BEHIND = 2.0


def brief(index: Corpus, request: Request) -> BriefResponse:
    searches = [
        recall.search(prepare(index, replace(request, text=p))) for p in parts(request.text)
    ]
    strong = next((found for found in searches if found.is_strong), None)
    answer = strong.best if strong else None
    said = (
        {answer.memory.id, *(e.id for e in strong.decision.agreeing)}
        if strong and answer
        else set()
    )
    matched: dict[str, Candidate] = {}
    offered: list[tuple[int, recall.Lead]] = []
    for found in searches:
        fitting = list(_fitting(found))
        matched = {each.memory.id: each for each in fitting} | matched
        offered += enumerate(recall.leads(found, [e for e in fitting if e.memory.id not in said]))
    # The parts take turns, so that a task's rule does not crowd out its error's fix.
    offered.sort(key=lambda each: each[0])
    distinct = {lead.memory.id: lead for _, lead in offered if lead.memory.id not in said}
    leads = list(distinct.values())[: recall.MOST_LEADS]
    return BriefResponse(
        memory=_excerpt(answer.memory, answer) if answer else None,
        leads=tuple(_excerpt(each.memory, matched.get(each.memory.id)) for each in leads),
        reasons=tuple(f"{each.memory.id}: {check}" for each in leads for check in each.checks),
    )


def parts(prompt: str) -> list[str]:
    """A long prompt says what to do at its start, and shows what went wrong at its end."""
    if len(prompt) <= READ_CHARACTERS:
        return [prompt]
    start = passages.split(prompt)[0].split("\n\n")[0]
    said = shapes.without_frames(prompt.rsplit("\n\n", 1)[-1])
    lines = passages.SENTENCE_END.split(said[-READ_CHARACTERS:])
    errors = [at for at, line in enumerate(lines) if shapes.ERROR_LINE.search(line)]
    end = "\n".join(lines[errors[0] :] if errors else lines[-3:]).strip()
    return list(dict.fromkeys(filter(None, (end, start))))


def _fitting(found: recall.Search) -> Iterator[Candidate]:
    """What is about something else, matched by words alone, or is tentative, is not offered."""
    extra = EXTRA_FOR_TASK if found.query.shape is shapes.Shape.TASK else EXTRA_RELEVANCE
    least = found.query.request.thresholds.relevant + extra
    fit = [e for e in found.relevant if e.is_embedded and not (e.mismatches or e.record.is_episode)]
    fit = [each for each in fit if not each.memory.tentative]
    for each in fit[: recall.MOST_LEADS + 1]:
        if probability(each.odds) >= least and fit[0].merit - each.merit <= FURTHEST_BEHIND:
            yield each


def _excerpt(memory: Memory, candidate: Candidate | None) -> Memory:
    if len(own := passages.split(memory.text)) <= 1:
        return memory
    at = own.index(text) if candidate and (text := candidate.passage.text) in own else 0
    return replace(memory, text=f"{'… ' * (at > 0)}{own[at]}{' …' * (at < len(own) - 1)}")
