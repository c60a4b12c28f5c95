"""Tells the author of a new memory which others it seems to repeat or contradict."""

from firsthand.messages.recall import CompareResponse
from firsthand_gate.replica.protocols import Corpus
from firsthand_gate.retrieval import lineage
from firsthand_gate.retrieval.query import Query
from firsthand_gate.retrieval.request import Request
from firsthand_gate.verdict import pairs


def compare(index: Corpus, request: Request, memory_id: str) -> CompareResponse:
    index.embed_recent(request.view.audiences)
    query = Query(request, index.retriever(request.view.audiences), index.models)
    memory = lineage.readable(query, memory_id)
    near = pairs.neighbours(query, memory) if memory and lineage.holds(memory, request.at) else []
    return CompareResponse(
        duplicates=tuple(each.memory for each in near if each.agrees),
        contradictions=tuple(each.memory for each in near if each.opposes),
    )
