"""Finds the memories in free text that contradict each other so clearly that they are linked.

A false link silences two good memories until someone settles it, so the test is much stricter
than the one by which a recall shows a later memory.
"""

from collections.abc import Iterator
from datetime import UTC, datetime

from firsthand.messages.feed import ReaderView
from firsthand.messages.memory import Kind, Memory
from firsthand_gate.replica.protocols import Corpus
from firsthand_gate.retrieval.query import Query
from firsthand_gate.retrieval.request import Request
from firsthand_gate.settings import Change
from firsthand_gate.verdict import pairs


def of(index: Corpus, memory: Memory, audiences: tuple[str, ...]) -> Iterator[Memory]:
    """The contradicting memories among its nearest, leaving out those already linked."""
    if not _may_be_linked(memory):
        return
    request = Request(memory.text, ReaderView(audiences=audiences), Change(), datetime.now(UTC))
    query = Query(request, index.retriever(audiences), index.models)
    for near in pairs.neighbours(query, memory):
        other = near.memory
        # Relations are the authority's to judge, since it knows which are exclusive.
        is_open = other.id not in memory.conflicts and not (memory.relation and other.relation)
        # A memory that tells of a change is no conflict: it says which of the two holds.
        is_change = pairs.announces_change(other if pairs.is_later(other, memory) else memory)
        if near.contradicts and is_open and _may_be_linked(other) and not is_change:
            yield other


def _may_be_linked(memory: Memory) -> bool:
    """A fix tells what happened once, and one symptom can have two causes."""
    return not (memory.invalidated or memory.valid_to or memory.kind is Kind.FIX)
