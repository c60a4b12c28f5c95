"""Checks what memory says against the code before it goes out. A verdict is only ever lowered."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from firsthand import paging
from firsthand.messages.anchors import Drift
from firsthand.messages.gateway import StaleMemoriesRequest, StaleMemoriesResponse, StaleMemory
from firsthand.messages.memory import Entity, Memory
from firsthand.messages.recall import (
    AskRequest,
    AskResponse,
    ContextRequest,
    ContextResponse,
    RecallRequest,
    RecallResponse,
    RecallService,
    Verdict,
)
from firsthand.messages.review import (
    GetEntityRequest,
    GetMemoryRequest,
    ListMemoriesRequest,
    ReviewService,
)
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins import commit_leads
from firsthand_gateway.service.joins.anchors import CheckedAnchor, Checkouts, check_anchors
from firsthand_gateway.service.joins.brief import with_loaded

LOWERED = (
    "Lead: its code has changed. Check it, then `correct` it (confirm, replace or invalidate)."
)
REVIEW_SECONDS = 20.0


def recall(backends: Backends, request: RecallRequest) -> RecallResponse:
    answer = backends.call(RecallService.recall, request)
    strong = (answer.memory,) if answer.memory else ()
    facts = answer.entity.facts if answer.entity else ()
    found = check_anchors(backends, request.repo, (*strong, *answer.leads, *facts))
    leads, gone = commit_leads.anchored(backends, request.repo, answer.leads)
    answer = replace(
        answer,
        leads=leads,
        reasons=(*_warnings(found), *gone, *answer.reasons),
        entity=answer.entity and with_checkouts(backends, request.repo, answer.entity),
    )
    # What was true at an earlier date is no less so because the code has changed since.
    if not request.as_of and any(each.lowers and each.memory in strong for each in found):
        return replace(answer, verdict=Verdict.WEAK, action=LOWERED, memory=None, leads=strong)
    return answer


def context(backends: Backends, request: ContextRequest) -> ContextResponse:
    listener = with_loaded(backends, request.repo, request.listener)
    answer = backends.call(RecallService.context, replace(request, listener=listener))
    found = check_anchors(backends, request.repo, answer.memories)
    return replace(answer, reasons=(*_warnings(found), *answer.reasons))


def ask(backends: Backends, request: AskRequest) -> AskResponse:
    answer = backends.call(RecallService.ask, request)
    found = check_anchors(backends, request.repo, answer.citations)
    return replace(answer, reasons=(*_warnings(found), *answer.reasons))


def get_entity(backends: Backends, request: GetEntityRequest) -> Entity:
    return with_checkouts(backends, request.repo, backends.call(ReviewService.get_entity, request))


def with_checkouts(backends: Backends, repo: str, entity: Entity) -> Entity:
    checkouts = Checkouts(backends, repo)
    paths = (path for each in entity.repositories for path in checkouts.of(each))
    return replace(entity, checkouts=tuple(dict.fromkeys(paths)))


def stale_memories(backends: Backends, request: StaleMemoriesRequest) -> StaleMemoriesResponse:
    found = check_anchors(
        backends,
        request.repo,
        _anchored(backends, request),
        REVIEW_SECONDS,
        with_diffs=request.with_diffs,
    )
    drifted: dict[str, list[CheckedAnchor]] = {}
    for each in found:
        if each.drifted:
            drifted.setdefault(each.memory.id, []).append(each)
    stale = (
        StaleMemory(
            memory=anchors[0].memory,
            warnings=tuple(each.warning for each in anchors),
            lowered=any(each.lowers for each in anchors),
            checks=tuple(each.check for each in anchors),
        )
        for anchors in drifted.values()
    )
    return StaleMemoriesResponse(
        memories=tuple(sorted(stale, key=lambda each: not each.lowered)),
        unchecked=len({each.memory.id for each in found if each.check.drift is Drift.UNCHECKED}),
    )


def _anchored(backends: Backends, request: StaleMemoriesRequest) -> Iterable[Memory]:
    if request.id:
        lookup = GetMemoryRequest(
            id=request.id,
            limit=1,
            user=request.user,
            container=request.container,
            repo=request.repo,
        )
        yield from filter(None, [backends.call(ReviewService.get_memory, lookup).memory])
        return
    listing = ListMemoriesRequest(
        anchored=True,
        limit=paging.MAX_LIMIT,
        user=request.user,
        container=request.container,
        repo=request.repo,
    )
    for page in count(1):
        listed = backends.call(ReviewService.list_memories, replace(listing, page=page))
        yield from listed.memories
        if not listed.next_page:
            return


def _warnings(found: Iterable[CheckedAnchor]) -> list[str]:
    return [f"{each.memory.id} {each.warning}" for each in found if each.warning]
