"""Adds to an answer about code the memories that are anchored to that code."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from firsthand.messages.code import CodeAnswer, DefsRequest, ImpactAnswer, ImpactRequest, Location
from firsthand.messages.common import Anchor, Remembered
from firsthand.messages.history import IntentRequest, IntentResponse
from firsthand.messages.memory import Kind, Memory
from firsthand.messages.search import SearchRequest, SearchResponse
from firsthand.rpc.methods import Unary
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins.anchored import AnchoredMemories
from firsthand_gateway.service.joins.anchors import CheckedAnchor, check_anchors

Request = DefsRequest | ImpactRequest | IntentRequest | SearchRequest
Answer = CodeAnswer | ImpactAnswer | IntentResponse | SearchResponse

RULES = (Kind.DECISION, Kind.CONSTRAINT)
SEARCH_RESULTS = 3
MOST_SHOWN = 8
CHECK_SECONDS = 0.5
LAGGING = "Memory is down or slow, so what is remembered about this code may be missing."


def with_remembered(
    backends: Backends,
    anchored: AnchoredMemories,
    method: Unary[Any, Any],
    request: Request,
) -> Answer:
    pending = anchored.ask(request.repo)
    answer: Answer = backends.call(method, request)
    places = _places(answer)
    if not places:
        return answer
    memories, current = pending.memories()
    found = _anchored_to(backends, request.repo, memories, places)
    notes = [] if current else [LAGGING]
    if rest := found[MOST_SHOWN:]:
        ids = ", ".join(each.id for each in rest)
        notes.append(f"Also remembered about this code (`episodes` opens each): {ids}.")
    if isinstance(answer, ImpactAnswer) and answer.compared:
        stale = sum(bool(each.warning) for each in found)
        answer = replace(answer, findings={**answer.findings, "stale": stale})
    return replace(answer, remembered=tuple(found[:MOST_SHOWN]), notes=(*answer.notes, *notes))


def _places(answer: Answer) -> list[Location]:
    """The code that an answer is about."""
    if isinstance(answer, SearchResponse):
        first = answer.results[:SEARCH_RESULTS]
        # A module's passage is only its top-level lines, not all that it defines.
        names = (f"file:{each.path}" if each.kind == "module" else each.symbol for each in first)
        return [Location(symbol=n, path=each.path) for n, each in zip(names, first, strict=True)]
    places = [answer.target] if answer.target else []
    if isinstance(answer, ImpactAnswer):
        places += answer.changed
    elif isinstance(answer, CodeAnswer) and not answer.candidates and not answer.outline:
        places += (Location(symbol=each.symbol, path=each.path) for each in answer.results)
    return places


def _anchored_to(
    backends: Backends, repo: str, memories: Sequence[Memory], places: Sequence[Location]
) -> list[Remembered]:
    likely = (
        replace(memory, anchors=tuple(each for each in memory.anchors if _may_be(each, places)))
        for memory in memories
        # Nobody asked, and nobody has confirmed it.
        if not memory.tentative
    )
    found = [
        each
        for each in check_anchors(backends, repo, likely, CHECK_SECONDS)
        if any(_is_at(each, place) for place in places)
    ]
    found.sort(key=lambda each: (each.check.target.startswith("file:"), -each.anchor.confidence))
    found.sort(key=lambda each: (each.memory.kind not in RULES, not each.warning))
    best: dict[str, CheckedAnchor] = {}
    for each in found:
        best.setdefault(each.memory.id, each)
    return [
        Remembered(
            id=each.memory.id,
            kind=each.memory.kind,
            text=each.memory.text,
            about=each.check.target,
            warning=each.warning,
            domain="memory",
        )
        for each in best.values()
    ]


def _may_be(anchor: Anchor, places: Sequence[Location]) -> bool:
    """A cheap filter before the indexer is asked. It compares last names, as files may move."""
    if anchor.target.startswith("file:"):
        return True
    names = set(anchor.target.split(".")[-2:])
    paths = {fingerprint.path for fingerprint in anchor.fingerprints}
    return any(place.path in paths or names & set(place.symbol.split(".")[-2:]) for place in places)


def _is_at(standing: CheckedAnchor, place: Location) -> bool:
    """Whether an anchor is on the symbol, on its class or file, or on one of its members."""
    target = standing.check.target
    if standing.check.path not in ("", place.path):
        return False
    inner, outer = sorted((f"{target}.", f"{place.symbol}."), key=len, reverse=True)
    return target == f"file:{place.path}" or inner.startswith(outer)
