"""Follows `supersedes` links to the memory that holds at the time in question."""

from collections.abc import Iterator
from datetime import datetime

from firsthand.messages.memory import Memory
from firsthand_gate.retrieval.query import Query

# An exclusive relation may have been replaced hundreds of times.
SHOWN = 3


def readable(query: Query, memory_id: str | None) -> Memory | None:
    record = query.store.record(memory_id or "")
    return record.as_known(query.request.known_at) if record else None


def holds(memory: Memory, at: datetime) -> bool:
    return not _is_early(memory, at) and not (memory.valid_to and memory.valid_to <= at)


def standing(query: Query, memory_id: str) -> Memory | None:
    """The memory itself, its successor if it had ended, or its predecessor if it had not begun."""
    seen = set()
    memory = readable(query, memory_id)
    while memory and not holds(memory, query.request.at):
        if memory.id in seen:
            return None
        seen.add(memory.id)
        if _is_early(memory, query.request.at):
            memory = next(_replaced(query, memory), None)
        else:
            memory = readable(query, memory.superseded_by)
    return memory


def predecessors(query: Query, memory: Memory) -> list[Memory]:
    """The last few that it replaced, newest first."""
    found = list(_replaced(query, memory))
    for earlier in found:
        if len(found) < SHOWN:
            found += [each for each in _replaced(query, earlier) if each not in found]
    return found[:SHOWN]


def opponents(query: Query, memory: Memory) -> list[Memory]:
    """The memories in open conflict with it that hold at the same time."""
    others = (readable(query, other) for other in memory.conflicts)
    return [other for other in others if other and holds(other, query.request.at)]


def _is_early(memory: Memory, at: datetime) -> bool:
    return memory.valid_from is not None and at < memory.valid_from


def _replaced(query: Query, memory: Memory) -> Iterator[Memory]:
    return filter(None, (readable(query, each) for each in memory.supersedes))
