"""Packs memories into a token budget, each with its source, conflicts and lineage."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from firsthand.errors import BadInput
from firsthand.messages.memory import Memory
from firsthand.messages.recall import ContextResponse, Diagnostics
from firsthand_gate.answers import recall
from firsthand_gate.replica.protocols import Corpus
from firsthand_gate.retrieval import lineage
from firsthand_gate.retrieval.query import Query
from firsthand_gate.retrieval.readiness import prepare
from firsthand_gate.retrieval.request import Request
from firsthand_gate.verdict import objections

DEFAULT_BUDGET = 1500
MOST_BUDGET = 100_000
CHARACTERS_PER_TOKEN = 4
REPLACED_CHARACTERS = 120


@dataclass(frozen=True)
class Entry:
    memory: Memory
    checks: tuple[str, ...]
    text: str


def checked_budget(budget: int) -> int:
    if not 0 <= budget <= MOST_BUDGET:
        raise BadInput(f"`budget` is {budget}.", f"Give 1 to {MOST_BUDGET:,} tokens.")
    return budget or DEFAULT_BUDGET


def context(
    index: Corpus, request: Request, budget: int, known: Sequence[str] = ()
) -> ContextResponse:
    if not request.text:
        unknown = tuple(each for each in request.view.snapshot if each not in known)
        request = replace(request, view=replace(request.view, snapshot=unknown))
        return orientation(Query(request, index.retriever(request.view.audiences), None), budget)
    found = search(index, request)
    response = _packed(entries(found), budget)
    return replace(
        response,
        reasons=(*response.reasons, *caveats(found)),
        diagnostics=recall.diagnostics(found, len(response.memories)),
    )


def search(index: Corpus, request: Request) -> recall.Search:
    """With the longest shortlist that the mode's pool allows, since many memories are wanted."""
    effort = replace(request.effort, shortlist=request.effort.pool // 2)
    return recall.search(prepare(index, replace(request, effort=effort)))


def caveats(found: recall.Search) -> tuple[str, ...]:
    more = ("more may be relevant: narrow the query, or use mode=deep",) * found.may_be_more
    return (*more, *found.query.caveats)


def orientation(query: Query, budget: int) -> ContextResponse:
    """The scope's snapshot. It needs no model, so it does not wait for one."""
    request = query.request
    holding = (lineage.standing(query, each) for each in request.view.snapshot)
    memories = {memory.id: memory for memory in holding if memory}.values()
    listed = [_entry(each, tuple(objections.cautions(query, each)), ()) for each in memories]
    response = _packed(listed, budget)
    used = len(response.memories)
    sources = {"snapshot": len(listed)} if listed else {}
    return replace(
        response,
        reasons=(*response.reasons, *request.caveats),
        diagnostics=Diagnostics(
            candidate_count=len(listed), used_memory_count=used, source_breakdown=sources
        ),
    )


def entries(found: recall.Search) -> list[Entry]:
    return [
        _entry(lead.memory, lead.checks, lineage.predecessors(found.query, lead.memory))
        for lead in recall.leads(found)
    ]


def fitting(listed: Sequence[Entry], budget: int) -> list[Entry]:
    """In order, each entry that still fits. None is cut: half a memory can say the opposite."""
    kept, room = [], budget * CHARACTERS_PER_TOKEN + len("\n")
    for entry in listed:
        if (size := len(entry.text) + len("\n")) <= room:
            kept.append(entry)
            room -= size
    return kept


def _packed(listed: Sequence[Entry], budget: int) -> ContextResponse:
    kept = fitting(listed, budget)
    text = "\n".join(entry.text for entry in kept)
    omitted = len(listed) - len(kept)
    return ContextResponse(
        text=text,
        memories=tuple(entry.memory for entry in kept),
        tokens=math.ceil(len(text) / CHARACTERS_PER_TOKEN),
        omitted=omitted,
        reasons=(f"{omitted} more did not fit: raise `budget`",) if omitted else (),
    )


def _entry(memory: Memory, checks: tuple[str, ...], replaced: Sequence[Memory]) -> Entry:
    lines = [f"[{memory.id}] {', '.join(_labels(memory))}: {memory.text}"]
    lines += [f"symptom: {memory.symptom}"] if memory.symptom else []
    lines += [f"check: {check}" for check in checks]
    for earlier in replaced[:1]:
        more = "…" * (len(earlier.text) > REPLACED_CHARACTERS)
        lines.append(f"replaced {earlier.id}: {earlier.text[:REPLACED_CHARACTERS]}{more}")
    # Indented, so that no line of a stored text can pass for another entry.
    return Entry(memory, checks, "\n  ".join("\n".join(lines).splitlines()))


def _labels(memory: Memory) -> Iterator[str]:
    yield f"{memory.kind or 'episode'} of {_day(memory.valid_from)}"
    yield f"in {memory.repository or 'every repository'}"
    if memory.valid_to:
        yield f"until {_day(memory.valid_to)}"
    if memory.applies_to:
        yield f"for {memory.applies_to}"
    if source := memory.source:
        yield f"source {source.episode if memory.kind else source.ref}"


def _day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else "unknown date"
