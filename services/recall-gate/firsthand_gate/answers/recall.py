"""The read path, and the verdict that it ends in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import structlog

from firsthand.messages.memory import Memory
from firsthand.messages.recall import Diagnostics, RecallResponse, Verdict
from firsthand_gate.replica.index import Index
from firsthand_gate.retrieval import fusion, lineage, scoring
from firsthand_gate.retrieval.query import Query, prepare
from firsthand_gate.retrieval.request import Request
from firsthand_gate.retrieval.scoring import Candidate
from firsthand_gate.verdict import verify
from firsthand_gate.verdict.verify import Judgement

MOST_LEADS = 3
ACTIONS = {
    Verdict.STRONG: "Evidence: read it and check that it fits.",
    Verdict.WEAK: "Leads: check them before you rely on them.",
    Verdict.MISS: "Nothing relevant is remembered: work unaided.",
}
SOURCE_NAMES = {"vector": "dense", "bm25": "BM25"}

log = structlog.get_logger()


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

    @property
    def rivals(self) -> list[Candidate]:
        return [each for each in self.ranked if each is not self.best]

    @property
    def may_be_more(self) -> bool:
        """Whether even the last of a full shortlist was relevant."""
        is_full = len(self.ranked) == self.query.request.effort.shortlist
        return is_full and self.ranked[-1] in self.relevant


def recall(index: Index, request: Request) -> RecallResponse:
    return verdict(search(index, request))


def search(index: Index, request: Request) -> Search:
    query = prepare(index, request)
    similarity = fusion.similarities(query)
    least, effort = scoring.floor(query, similarity), request.effort
    memories = fusion.fuse(query, fusion.rankings(query, similarity, query.memories))
    episodes = fusion.fuse(query, fusion.rankings(query, similarity, query.episodes))
    candidates = scoring.score(query, memories[: effort.pool // 2], similarity)
    candidates = scoring.above(candidates, least - scoring.FIRST_PASS_SLACK)
    candidates = scoring.expand(query, candidates, similarity, least)
    ranked = verify.compare(query, scoring.rerank(query, candidates))
    raw = scoring.score(query, episodes[: effort.shortlist], similarity)
    raw = scoring.in_order(scoring.above(raw, least))[:MOST_LEADS]
    relevant = scoring.in_order([*scoring.above(ranked, least), *raw])
    log.info("searched", memories=len(memories), episodes=len(episodes), relevant=len(relevant))
    return Search(query, ranked, relevant)


def verdict(found: Search) -> RecallResponse:
    request = found.query.request
    needed = request.thresholds.strong + request.effort.caution
    judgement = judge(found, needed)
    if found.best and judgement.support > needed:
        return _strong(found, found.best)
    return _weak(found, judgement) if found.relevant else _response(found, Verdict.MISS, [], [])


def judge(found: Search, needed: float) -> Judgement:
    best = found.best
    if best is None or found.query.request.unread or verify.objections(found.query, best):
        return Judgement()
    return verify.judge(found.query, best, found.rivals, needed)


def leads(found: Search) -> list[tuple[Memory, tuple[str, ...]]]:
    """The relevant memories and what to check of each. No side of a conflict is shown alone."""
    query = found.query
    catalog, request = query.index.catalog, query.request
    learned_from = {
        each.memory.source.episode
        for each in found.relevant
        if each.memory.source and not each.record.is_episode
    }
    checks = {each.memory.id: verify.objections(query, each) for each in found.relevant}
    shown: dict[str, Memory] = {}
    with catalog.lock:
        for memory in (each.memory for each in found.relevant):
            if memory.id not in learned_from:
                sides = (memory, *lineage.opponents(catalog, request, memory))
                shown |= {side.id: side for side in sides}
    return [
        (memory, checks.get(memory.id) or tuple(verify.cautions(catalog, request, memory)))
        for memory in shown.values()
    ]


def diagnostics(found: Search, used: int) -> Diagnostics:
    sources = Counter(source for each in found.relevant for source in each.found.ranks)
    return Diagnostics(
        candidate_count=len(found.relevant), used_memory_count=used, source_breakdown=dict(sources)
    )


def _strong(found: Search, best: Candidate) -> RecallResponse:
    ranks = best.found.ranks
    reasons = [f"{name} rank {ranks[each]}" for each, name in SOURCE_NAMES.items() if each in ranks]
    reasons += [f"exact: {text}" for text in best.exact]
    reasons += _through_lineage(found.query, best)
    return _response(found, Verdict.STRONG, [best.memory], reasons)


def _weak(found: Search, judgement: Judgement) -> RecallResponse:
    shown = leads(found)[:MOST_LEADS]
    reasons = []
    for memory, checks in shown:
        if found.best and memory is found.best.memory:
            checks = (*checks, judgement.doubt, *_through_lineage(found.query, found.best))
        reasons += [f"{memory.id}: {check}" for check in checks if check]
    memories = [memory for memory, _ in shown]
    return _response(found, Verdict.WEAK, memories, reasons or ["check that it is the same case"])


def _through_lineage(query: Query, candidate: Candidate) -> Iterator[str]:
    matched = query.index.catalog.owners[candidate.row]
    if matched != candidate.memory.id:
        yield f"the query has the wording of {matched}, which does not hold at this date"


def _response(
    found: Search, verdict: Verdict, shown: Sequence[Memory], reasons: Sequence[str]
) -> RecallResponse:
    query, catalog = found.query, found.query.index.catalog
    with catalog.lock:
        earlier = [e for each in shown for e in lineage.predecessors(catalog, query.request, each)]
    return RecallResponse(
        verdict=verdict,
        action=ACTIONS[verdict],
        memory=shown[0] if verdict is Verdict.STRONG else None,
        leads=tuple(shown) if verdict is Verdict.WEAK else (),
        reasons=(*reasons, *query.caveats),
        entity=next(iter(query.request.view.entities), None),
        diagnostics=diagnostics(found, len(shown)),
        lineage=tuple(earlier),
    )
