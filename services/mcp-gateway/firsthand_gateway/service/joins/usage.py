"""Counts what memory answers, and keeps the marks that are made on those answers."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from firsthand import repository
from firsthand.errors import BadInput, NotFound, quoted
from firsthand.messages.common import Repository
from firsthand.messages.corrections import CorrectAction, CorrectRequest, CorrectResponse
from firsthand.messages.memory import Correction, EpisodesRequest, Memory, MemoryService
from firsthand.messages.recall import (
    AskResponse,
    BriefResponse,
    ContextResponse,
    RecallResponse,
    Verdict,
)
from firsthand.messages.review import GetMemoryRequest, ReviewService
from firsthand.rpc.methods import Handler
from firsthand.text import dates
from firsthand.text.storable import storable
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.usage import counts, marks
from firsthand_gateway.wording import cut

QUERIES_KEPT = 200
LAST = "last"
# What the gate takes as a query.
LONGEST_TEXT = 20_000
QUERY_SHOWN = 80


@dataclass(frozen=True)
class Asked:
    """A query and what it was given. It is only ever in RAM."""

    query: str
    repository: Repository | None
    as_of: str
    given: Mapping[str, str]
    """For each id, best first, the verdict on it; empty where the answer has no verdict."""
    is_recall: bool = False


class Usage:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._latest: deque[Asked] = deque(maxlen=QUERIES_KEPT)

    def counting(self, handler: Handler) -> Handler:
        def answer(request: Any) -> Any:
            request = self._backends.signed(request)
            response = handler.function(request)
            self._note(request, response)
            return response

        return replace(handler, function=answer)

    def correct(
        self, amend: Callable[[CorrectRequest], CorrectResponse], request: CorrectRequest
    ) -> CorrectResponse:
        """Marks stay on this machine. Every other action goes to `amend`."""
        if request.action in (CorrectAction.HELPFUL, CorrectAction.WRONG):
            return self._mark(self._backends.signed(request))
        if request.action is CorrectAction.UNDO and marks.is_id(named := request.id.strip()):
            if not marks.remove(self._backends.home, lambda each: each.id == named):
                raise NotFound(
                    f"There is no mark {quoted(named)} on this machine.",
                    "Give the id that `correct` returned.",
                    reason="NO_SUCH_CORRECTION",
                )
            return _done(request, "", named, f"Deleted the mark {named}, and its query.")
        return amend(request)

    def _note(
        self, request: Any, answer: RecallResponse | BriefResponse | ContextResponse | AskResponse
    ) -> None:
        home, given = self._backends.home, _given(answer)
        if isinstance(answer, RecallResponse):
            counts.count(home, "verdict", [answer.verdict])
        if isinstance(answer, BriefResponse):
            # A hook counts for itself, since it leaves some out.
            counts.count(home, "given", () if request.listener else given)
        elif not request.query.strip():
            # This is the orientation.
            counts.count(home, "given", given)
        else:
            counts.count(home, "strong", (it for it in given if given[it] == Verdict.STRONG))
            counts.count(home, "lead", (it for it in given if given[it] != Verdict.STRONG))
        if request.query.strip() and (given or isinstance(answer, RecallResponse)):
            as_of = getattr(request, "as_of", "")
            self._latest.append(
                Asked(
                    query=request.query,
                    repository=request.caller.repository,
                    # "Yesterday" will mean another day when the mark is scored.
                    as_of=as_of and dates.parse(as_of, datetime.now(UTC)).isoformat(),
                    given=given,
                    is_recall=isinstance(answer, RecallResponse),
                )
            )

    def _mark(self, request: CorrectRequest) -> CorrectResponse:
        if request.other and request.action is CorrectAction.HELPFUL:
            raise BadInput("helpful takes no `other`.", "Mark each memory by itself.")
        if max(len(request.text), len(request.reason)) > LONGEST_TEXT:
            raise BadInput(f"`text` or `reason` is over {LONGEST_TEXT:,} characters.", "Cut it.")
        here = request.caller.repository if request.caller else None
        memory, asked = self._answer_named(request, here)
        instead = self._known(request, request.other) if request.other else ""
        query, aliases = storable(asked.query).strip(), list(here.aliases if here else ())
        # Marking the same answer again replaces the mark, which also makes a retry safe.
        digest = hashlib.sha256(repr((memory, query, asked.as_of, aliases)).encode()).hexdigest()
        mark = marks.Mark(
            id=marks.PREFIX + digest[: marks.ID_DIGITS],
            mark=request.action,
            memory=memory,
            query=query,
            verdict=asked.given.get(memory, "") if memory else Verdict.MISS,
            instead=instead,
            reason=storable(request.reason),
            made_at=datetime.now(UTC).isoformat(),
            as_of=asked.as_of,
            repository=aliases,
        )
        marks.add(self._backends.home, mark)
        said = f"Marked {memory or 'the MISS'} as {request.action}"
        if not query:
            return replace(
                _done(request, mark.id, memory, f"{said}."), notes=(marks.WITHOUT_QUERY,)
            )
        shown = cut(" ".join(query.split()), QUERY_SHOWN)
        return _done(request, mark.id, memory, f"{said} for '{shown}', which is now kept.")

    def _answer_named(self, request: CorrectRequest, here: Repository | None) -> tuple[str, Asked]:
        latest = [each for each in reversed(list(self._latest)) if _same(each.repository, here)]
        if text := request.text.strip():
            latest = [each for each in latest if each.query.strip() == text]
        if request.id.strip() != LAST:
            memory = self._known(request, request.id)
            unheard = Asked(text, here, "", {})
            return memory, next((each for each in latest if memory in each.given), unheard)
        if asked := next((each for each in latest if each.is_recall), None):
            return next(iter(asked.given), ""), asked
        raise NotFound(
            "The gateway knows of no such `recall` in this repository since it started.",
            "Ask again, or give the memory's id, with the query in `text`.",
        )

    def _known(self, request: CorrectRequest, named: str) -> str:
        """The id of a memory, or of an episode that was a lead, if the caller may read it."""
        if not (named := named.strip().strip("[]")):
            raise BadInput(f"{request.action} needs `id`.", f"Give a memory's id, or `{LAST}`.")
        asking: dict[str, Any] = {"id": named, "limit": 1, "caller": request.caller}
        asking |= {"user": request.user, "container": request.container}
        if named.startswith("e_"):
            self._backends.call(MemoryService.episodes, EpisodesRequest(**asking))
            return named
        found = self._backends.call(ReviewService.get_memory, GetMemoryRequest(**asking))
        return found.memory.id if found.memory else named


def _given(
    answer: RecallResponse | BriefResponse | ContextResponse | AskResponse,
) -> dict[str, str]:
    if isinstance(answer, ContextResponse):
        return _called(answer.memories, "")
    if isinstance(answer, AskResponse):
        return _called(answer.citations, "")
    agreeing = answer.agreeing if isinstance(answer, RecallResponse) else ()
    strong = (answer.memory, *agreeing) if answer.memory else ()
    return _called(strong, Verdict.STRONG) | _called(answer.leads, Verdict.WEAK)


def _called(memories: Iterable[Memory], verdict: str) -> dict[str, str]:
    return {each.id: verdict for each in memories}


def _same(one: Repository | None, other: Repository | None) -> bool:
    return repository.same(one, other) if one and other else one is other


def _done(request: CorrectRequest, mark: str, target: str, summary: str) -> CorrectResponse:
    made = Correction(id=mark, action=request.action, target=target, summary=summary)
    return CorrectResponse(id=mark, correction=made)
