"""The read path, and the verdict that it ends in."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import structlog

from firsthand.messages.memory import Memory
from firsthand.messages.recall import Diagnostics, RecallResponse, Verdict
from firsthand_gate.models.protocols import Judge
from firsthand_gate.retrieval import candidates, lineage
from firsthand_gate.retrieval.candidates import Candidate
from firsthand_gate.retrieval.query import Query
from firsthand_gate.verdict import appeal, objections, pairs
from firsthand_gate.verdict.decision import Decision, decide

MOST_LEADS = 3
ACTIONS = {
    Verdict.STRONG: "Evidence: read it and check that it fits.",
    Verdict.WEAK: "Leads: check them before you rely on them.",
    Verdict.MISS: "Nothing relevant is remembered: work unaided.",
}
SOURCE_NAMES = {"vector": "dense", "bm25": "BM25"}

log = structlog.get_logger()


@dataclass(frozen=True)
class Lead:
    memory: Memory
    checks: tuple[str, ...]


@dataclass(frozen=True)
class Search:
    query: Query
    ranked: Sequence[Candidate]
    """The shortlisted memories, best first."""
    relevant: Sequence[Candidate]
    """The memories and episodes that may leave the gate."""

    @property
    def best(self) -> Candidate | None:
        """An episode is often the source of a memory, so the two do not compete."""
        return next((each for each in self.relevant if not each.record.is_episode), None)

    @cached_property
    def decision(self) -> Decision:
        if self.best is None:
            return Decision()
        return decide(self.query, self.best, [e for e in self.ranked if e is not self.best])

    @property
    def is_strong(self) -> bool:
        request = self.query.request
        return self.decision.support > request.thresholds.strong + request.effort.caution

    @property
    def may_be_more(self) -> bool:
        """Whether even the last of a full shortlist was relevant."""
        is_full = len(self.ranked) == self.query.request.effort.shortlist
        return is_full and self.ranked[-1] in self.relevant


def search(query: Query) -> Search:
    memories, episodes = candidates.gather(query)
    ranked = candidates.rerank(query, objections.mark(query, memories))
    least = query.request.thresholds.relevant
    raw = [each for each in episodes if each.reaches(least)][:MOST_LEADS]
    kept = [each for each in ranked if each.reaches(least)]
    relevant = list(heapq.merge(kept, raw, key=lambda each: -each.merit))
    log.info("searched", shape=query.shape.value, relevant=len(relevant))
    return Search(query, ranked, relevant)


def verdict(found: Search, judge: Judge | None = None) -> RecallResponse:
    query = found.query
    heard = appeal.hear(judge, query, found.relevant, found.decision) if judge else appeal.Outcome()
    if heard.answer:
        return _strong(found, heard.answer, heard.reasons)
    if found.best and found.is_strong and not heard.is_refused:
        return _strong(found, found.best, heard.reasons)
    return _weak(found, heard.reasons) if found.relevant else _response(found, Verdict.MISS, [], [])


def leads(found: Search, among: Sequence[Candidate] | None = None) -> list[Lead]:
    """The relevant memories and what to check of each. No side of a dispute is shown alone."""
    query = found.query
    learned_from = {
        each.memory.source.episode
        for each in found.relevant
        if each.memory.source and not each.record.is_episode
    }
    checks = {each.memory.id: objections.against(query, each) for each in found.relevant}
    shown: dict[str, Memory] = {}
    disputes: dict[str, tuple[str, ...]] = {}
    for at, candidate in enumerate(found.relevant if among is None else among):
        if (memory := candidate.memory).id in learned_from:
            continue
        opposing = _opposing(found, candidate) if at < MOST_LEADS else []
        later = [each for each in opposing if pairs.is_later(each, memory)]
        sides = (*later, memory, *lineage.opponents(query, memory), *opposing)
        shown |= {side.id: side for side in sides}
        for other in (each for each in opposing if each.id not in memory.conflicts):
            old, new = (memory, other) if other in later else (other, memory)
            disputes[old.id] = (dispute(old, new),)
    return [
        Lead(
            memory,
            (*disputes.get(key, ()), *(checks.get(key) or objections.cautions(query, memory))),
        )
        for key, memory in shown.items()
    ]


def dispute(memory: Memory, other: Memory) -> str:
    if pairs.is_later(other, memory):
        return (
            f"may be outdated: the later {other.id} seems to say otherwise; if so, supersede this"
        )
    return f"{other.id} seems to say otherwise: find out which holds"


def diagnostics(found: Search, used: int) -> Diagnostics:
    sources = Counter(source for each in found.relevant for source in each.found.ranks)
    return Diagnostics(
        candidate_count=len(found.relevant), used_memory_count=used, source_breakdown=dict(sources)
    )


def _opposing(found: Search, candidate: Candidate) -> Sequence[Memory]:
    if candidate is found.best:
        return found.decision.opposing
    if candidate.record.is_episode:
        return []
    near = pairs.neighbours(found.query, candidate.memory, among=())
    return [each.memory for each in near if each.opposes]


def _strong(found: Search, best: Candidate, said: Sequence[str]) -> RecallResponse:
    decision = found.decision if best is found.best else Decision()
    ranks = best.found.ranks
    reasons = [f"{name} rank {ranks[each]}" for each, name in SOURCE_NAMES.items() if each in ranks]
    reasons += [f"exact: {text}" for text in best.exact]
    reasons += [f"{each.id} says the same" for each in decision.agreeing]
    reasons += [f"it seems to replace the earlier {each.id}" for each in decision.opposing]
    reasons += _through_lineage(best)
    return _response(found, Verdict.STRONG, [best.memory, *decision.agreeing], [*reasons, *said])


def _weak(found: Search, said: Sequence[str]) -> RecallResponse:
    shown = leads(found, found.relevant[: 2 * MOST_LEADS])[:MOST_LEADS]
    reasons = []
    for lead in shown:
        checks = lead.checks
        if found.best and lead.memory.id == found.best.memory.id:
            doubt = "" if found.is_strong else found.decision.doubt
            checks = (*checks, doubt, *_through_lineage(found.best))
        reasons += [f"{lead.memory.id}: {check}" for check in checks if check]
    reasons = [*reasons, *said] or ["check that it is the same case"]
    return _response(found, Verdict.WEAK, [each.memory for each in shown], reasons)


def _through_lineage(candidate: Candidate) -> Iterator[str]:
    if (matched := candidate.passage.owner) != candidate.memory.id:
        yield f"the query has the wording of {matched}, which does not hold at this date"


def _response(
    found: Search, verdict: Verdict, shown: Sequence[Memory], reasons: Sequence[str]
) -> RecallResponse:
    query, is_strong = found.query, verdict is Verdict.STRONG
    return RecallResponse(
        verdict=verdict,
        action=ACTIONS[verdict],
        memory=shown[0] if is_strong else None,
        agreeing=tuple(shown[1:]) if is_strong else (),
        leads=() if is_strong else tuple(shown),
        reasons=(*reasons, *query.caveats),
        entity=next(iter(query.request.view.entities), None),
        diagnostics=diagnostics(found, len(shown)),
        lineage=tuple(earlier for each in shown for earlier in lineage.predecessors(query, each)),
    )
