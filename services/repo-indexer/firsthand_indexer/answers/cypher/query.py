"""`graph_query` with Cypher, under limits of time, memory and rows."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
import psutil

from firsthand.errors import BY_CODE, BadInput, Exhausted
from firsthand.messages.common import State
from firsthand.messages.graph import GraphQueryRequest, GraphQueryResponse
from firsthand.paging import MAX_LIMIT, bounds
from firsthand.rpc import context
from firsthand_indexer.answers.graph.query import DEFAULT_LIMIT

SECONDS = 10.0
MEMORY_BYTES = 1 << 30
CHECK_SECONDS = 0.02
AT_ONCE = 2
NARROWER = "Narrow the pattern, or bound its length."
NOTES = {
    State.STALE: "Cypher sees the last generation, which lacks the latest changes. Ask again.",
    State.BUILDING: "The graph is being built. Ask again shortly.",
}

_slots = threading.BoundedSemaphore(AT_ONCE)


def run(
    graph: Path | None,
    state: State,
    statement: str,
    request: GraphQueryRequest,
    seconds: float = SECONDS,
) -> GraphQueryResponse:
    """`statement` is what `cypher_guard.read_only` gave."""
    start, size = bounds(request.limit, request.page, DEFAULT_LIMIT)
    if graph is None:
        return GraphQueryResponse(state=State.BUILDING, notes=(NOTES[State.BUILDING],))
    job = {"graph": str(graph), "cypher": statement, "start": start, "size": size}
    with _slots:
        outcome = _in_process(job | {"seconds": seconds}, seconds)
    if "code" in outcome:
        raise BY_CODE[outcome["code"]](outcome["message"])
    notes = [NOTES[state]] if state in NOTES else []
    if outcome["more"]:
        notes.append(f"Only the first {MAX_LIMIT:,} rows are read. Use SKIP, or aggregate.")
    return GraphQueryResponse(
        columns=tuple(outcome["columns"]),
        rows=tuple(outcome["rows"]),
        total=outcome["total"],
        next_page=start // size + 2 if start + size < outcome["total"] else None,
        state=state,
        notes=tuple(notes),
    )


def _in_process(job: dict[str, Any], seconds: float) -> Any:
    command = [sys.executable, "-P", "-m", "firsthand_indexer.answers.cypher.process"]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere) as child:
        try:
            output = _watched(child, orjson.dumps(job), seconds)
        finally:
            child.kill()
    try:
        return orjson.loads(output)
    except orjson.JSONDecodeError as error:
        raise BadInput(
            "Kuzu failed on this query without saying why.",
            "Write it in another way.",
            reason="CYPHER_CRASHED",
        ) from error


def _watched(child: subprocess.Popen[bytes], job: bytes | None, seconds: float) -> bytes:
    """Kuzu checks its own limits only between steps, and one step can take all the memory."""
    process, call = psutil.Process(child.pid), context.current()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and call.is_active():
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(job, CHECK_SECONDS)[0]
        job = None
        with suppress(psutil.Error):
            if process.memory_info().rss > MEMORY_BYTES:
                raise Exhausted(
                    f"The query needs more than {MEMORY_BYTES >> 20:,} MB of memory.",
                    NARROWER,
                    reason="CYPHER_TOO_LARGE",
                )
    raise Exhausted(f"The query took more than {seconds:g} s.", NARROWER, reason="CYPHER_TOO_SLOW")
