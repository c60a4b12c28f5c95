"""Checks what the prompt hook is about to say against the code, as a recall is checked."""

from dataclasses import replace

from firsthand.messages.recall import BriefRequest, BriefResponse, RecallService
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins.anchors import check_anchors

MOST_LEADS = 3


def brief(backends: Backends, request: BriefRequest) -> BriefResponse:
    answer = backends.call(RecallService.brief, request)
    strong = (answer.memory,) if answer.memory else ()
    found = check_anchors(backends, request.repo, (*strong, *answer.leads))
    warnings = (f"{each.memory.id} {each.warning}" for each in found if each.warning)
    answer = replace(answer, reasons=(*warnings, *answer.reasons))
    if any(each.lowers and each.memory in strong for each in found):
        return replace(answer, memory=None, leads=(*strong, *answer.leads)[:MOST_LEADS])
    return answer
