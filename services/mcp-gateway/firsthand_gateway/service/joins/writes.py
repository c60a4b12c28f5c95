"""Anchors a write to the code as it is now, and keeps it when memory cannot be reached."""

import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from firsthand import validation
from firsthand.anchors import MOVED
from firsthand.errors import BadInput, FirsthandError
from firsthand.messages.anchors import Drift
from firsthand.messages.common import Anchor
from firsthand.messages.corrections import (
    CorrectAction,
    CorrectionService,
    CorrectRequest,
    CorrectResponse,
)
from firsthand.messages.links import AttachAnchorsRequest, LinkService
from firsthand.messages.memory import RememberRequest, RememberResponse
from firsthand.messages.recall import CompareRequest, ComparisonService
from firsthand.messages.review import GetMemoryRequest, ReviewService
from firsthand.rpc.methods import Request
from firsthand.text.private import without_private
from firsthand.text.terminal import printable
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins.anchors import (
    ABOUT_SECONDS,
    Anchoring,
    Checkouts,
    check_anchors,
    resolve,
)
from firsthand_gateway.service.outbox import Outbox

PRIVATE_NOTE = "What followed <private> was left out, up to </private> or the end."
LATE_SECONDS = 600.0
LATE_PAUSE_SECONDS = 1.0


def remember(backends: Backends, outbox: Outbox, request: RememberRequest) -> RememberResponse:
    validation.check(request)
    request, notes = _without_private(backends.signed(request), validation.LIMITS)
    validation.check(request)
    found = resolve(backends, request.repo, request.about, request.text)
    answer = outbox.send(replace(request, anchors=(*request.anchors, *found.anchors)))
    if answer.id and any(not anchor.fingerprints for anchor in found.anchors):
        late = (backends, request, answer.id)
        threading.Thread(target=_anchor_once_indexed, args=late, daemon=True).start()
    answer = replace(answer, notes=(*answer.notes, *notes, *found.notes))
    return _compared(backends, request, answer) if answer.id else answer


def _compared(
    backends: Backends, request: RememberRequest, answer: RememberResponse
) -> RememberResponse:
    """Adds the gate's guesses. The write is done, so it neither fails nor waits for a start."""
    compare = CompareRequest(
        id=answer.id, user=request.user, container=request.container, caller=request.caller
    )
    try:
        backends.gate_if_running.check_awake()
        near = backends.gate_if_running.call(ComparisonService.compare, compare)
    except FirsthandError:
        return answer
    opposed = (each for each in near.contradictions if each.id not in answer.conflicts)
    return replace(answer, likely_duplicates=near.duplicates, likely_contradictions=tuple(opposed))


def correct(backends: Backends, request: CorrectRequest) -> CorrectResponse:
    request, notes = _without_private(request, ("text", "reason"))
    found = Anchoring()
    replacing = request.action is CorrectAction.REPLACE and not request.other
    if request.id and (replacing or request.action is CorrectAction.CONFIRM):
        found = _as_they_are_now(backends, request)
    anchors = found.anchors
    if replacing:
        named = {each.target: each for each in anchors if each.derivation == "about"}
        mentioned = resolve(backends, request.repo, (), request.text).anchors
        anchors = (*named.values(), *(each for each in mentioned if each.target not in named))
    answer = backends.call(CorrectionService.correct, replace(request, anchors=anchors))
    return replace(answer, notes=(*answer.notes, *notes, *found.notes))


def _without_private(request: Request, names: Iterable[str]) -> tuple[Request, tuple[str, ...]]:
    """The authority would drop private text too, but it must not be sent there, or be anchored."""
    message: Any = request
    kept = {name: without_private(printable(getattr(message, name))) for name in names}
    if all(text == printable(getattr(message, name)) for name, text in kept.items()):
        return request, ()
    if message.text.strip() and not kept["text"].strip():
        raise BadInput(
            "All of `text` is inside <private>, so nothing was stored.",
            "Close the tag before what should be remembered.",
            reason="EMPTY_TEXT",
        )
    return replace(message, **kept), (PRIVATE_NOTE,)


def _anchor_once_indexed(backends: Backends, request: RememberRequest, memory: str) -> None:
    """Adds fingerprints as soon as the index is ready, before uncommitted code changes again."""
    at = request.caller.sent_at if request.caller else None
    attempt = partial(resolve, backends, request.repo, request.about, request.text, at)
    deadline = time.monotonic() + LATE_SECONDS
    # After a failure, the next question about the repository completes the anchors.
    with suppress(FirsthandError):
        while not (found := attempt()).complete:
            if time.monotonic() > deadline:
                return
            time.sleep(LATE_PAUSE_SECONDS)
        attach = AttachAnchorsRequest(
            id=memory,
            anchors=found.anchors,
            user=request.user,
            container=request.container,
            caller=request.caller,
        )
        backends.call(LinkService.attach_anchors, attach)


def _as_they_are_now(backends: Backends, request: CorrectRequest) -> Anchoring:
    """The memory's anchors, each with only its present fingerprint."""
    lookup = GetMemoryRequest(
        id=request.id, limit=1, user=request.user, container=request.container, repo=request.repo
    )
    memory = backends.call(ReviewService.get_memory, lookup).memory
    found = check_anchors(backends, request.repo, [memory] if memory else [], ABOUT_SECONDS)
    anchors = tuple(
        replace(each.anchor, fingerprints=(each.check.fingerprint,))
        for each in found
        if each.check.fingerprint
    )
    gone = [each.anchor for each in found if each.check.drift is Drift.GONE]
    if request.action is CorrectAction.CONFIRM and request.other:
        return Anchoring((*anchors, *_moved(backends, request, gone)))
    missed = (each.check.message for each in found if not each.check.fingerprint)
    notes = [f"No new fingerprint: {message}" for message in missed]
    if gone and request.action is CorrectAction.CONFIRM:
        notes.append("It is still stale. Confirm it again, with the code's new name in `other`.")
    return Anchoring(anchors, tuple(notes))


def _moved(backends: Backends, request: CorrectRequest, gone: Sequence[Anchor]) -> list[Anchor]:
    """An anchor to the code's new name, and a row that retires each anchor whose code has gone."""
    if not gone:
        raise BadInput("None of this memory's code has gone.", "Confirm it without `other`.")
    checkout = Checkouts(backends, request.repo).first_of(gone[0].repository) or request.repo
    found = resolve(backends, checkout, [request.other], "")
    if not (new := [each for each in found.anchors if each.fingerprints]):
        raise BadInput(f"Nothing was confirmed. {' '.join(found.notes)}", reason="NO_SUCH_SYMBOL")
    old = (each for each in gone if each.target != new[0].target)
    return [*new, *(replace(each, derivation=MOVED, fingerprints=()) for each in old)]
