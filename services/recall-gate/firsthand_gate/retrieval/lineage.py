"""Follows `supersedes` links to the memory that holds at the time in question."""

from collections.abc import Iterator
from datetime import datetime

from firsthand.messages.memory import Memory
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.retrieval.request import Request

# An exclusive relation may have been replaced hundreds of times.
SHOWN = 3


def readable(catalog: Catalog, request: Request, memory_id: str | None) -> Memory | None:
    record = catalog.records.get(memory_id or "")
    if record is None or record.audience not in request.view.audiences:
        return None
    return record.as_known(request.known_at)


def holds(memory: Memory, at: datetime) -> bool:
    return not _is_early(memory, at) and not (memory.valid_to and memory.valid_to <= at)


def standing(catalog: Catalog, request: Request, memory_id: str) -> Memory | None:
    """The memory itself, its successor if it had ended, or its predecessor if it had not begun."""
    seen = set()
    memory = readable(catalog, request, memory_id)
    while memory and not holds(memory, request.at):
        if memory.id in seen:
            return None
        seen.add(memory.id)
        if _is_early(memory, request.at):
            memory = next(_replaced(catalog, request, memory), None)
        else:
            memory = readable(catalog, request, memory.superseded_by)
    return memory


def predecessors(catalog: Catalog, request: Request, memory: Memory) -> list[Memory]:
    """The last few that it replaced, newest first."""
    found = list(_replaced(catalog, request, memory))
    for earlier in found:
        if len(found) < SHOWN:
            found += [each for each in _replaced(catalog, request, earlier) if each not in found]
    return found[:SHOWN]


def opponents(catalog: Catalog, request: Request, memory: Memory) -> list[Memory]:
    """The memories in open conflict with it that hold at the same time."""
    others = (readable(catalog, request, other) for other in memory.conflicts)
    return [other for other in others if other and holds(other, request.at)]


def _is_early(memory: Memory, at: datetime) -> bool:
    return memory.valid_from is not None and at < memory.valid_from


def _replaced(catalog: Catalog, request: Request, memory: Memory) -> Iterator[Memory]:
    return filter(None, (readable(catalog, request, each) for each in memory.supersedes))
