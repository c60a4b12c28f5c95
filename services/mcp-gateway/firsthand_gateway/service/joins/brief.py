"""Checks what the prompt hook is about to say against the code, as a recall is checked."""

from dataclasses import replace

from firsthand.messages.recall import BriefRequest, BriefResponse, Listener, RecallService
from firsthand_gateway.adopt import loaded
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins.anchors import check_anchors

MOST_LEADS = 3


def with_loaded(backends: Backends, repo: str, listener: Listener | None) -> Listener | None:
    """The listener, who also knows the rules that its host has read by itself."""
    if listener is None:
        return None
    return Listener(known=(*listener.known, *loaded.by_host(backends.home, repo, listener.host)))


def brief(backends: Backends, request: BriefRequest) -> BriefResponse:
    answer = backends.call(RecallService.brief, replace(request, listener=None))
    known = (with_loaded(backends, request.repo, request.listener) or Listener()).known
    strong = tuple(each for each in (answer.memory,) if each and each.id not in known)
    leads = tuple(each for each in answer.leads if each.id not in known)
    answer = replace(answer, memory=strong[0] if strong else None, leads=leads)
    found = check_anchors(backends, request.repo, (*strong, *answer.leads))
    warnings = (f"{each.memory.id} {each.warning}" for each in found if each.warning)
    answer = replace(answer, reasons=(*warnings, *answer.reasons))
    if any(each.lowers and each.memory in strong for each in found):
        return replace(answer, memory=None, leads=(*strong, *answer.leads)[:MOST_LEADS])
    return answer
