"""Runs one Cypher statement in a process that can crash or be killed at no cost to the indexer.

The job is JSON on standard input, and the outcome JSON on standard output.
"""

import math
import resource
import signal
import sys
from pathlib import Path
from typing import Any

import orjson

from firsthand.errors import Exhausted, FirsthandError
from firsthand.paging import MAX_LIMIT
from firsthand_indexer.snapshot.store import kuzu_graph

LARGEST_ANSWER_BYTES = 16 << 20
# JSON's numbers are exact up to here.
LARGEST_INTEGER = 1 << 53
DEEPEST_VALUE = 16
# Kuzu's own fields of a node, an edge and a path.
KEPT_FIELDS = {"_label": "label", "_nodes": "nodes", "_rels": "edges"}
HIDDEN_FIELDS = ("_id", "_src", "_dst")


def answer(job: dict[str, Any]) -> bytes:
    found = kuzu_graph.query(
        Path(job["graph"]), job["cypher"], max_rows=MAX_LIMIT, seconds=job["seconds"]
    )
    rows = [_plain(row, 0) for row in found.rows[job["start"] :][: job["size"]]]
    outcome = {"columns": found.columns, "rows": rows, "total": len(found.rows), "more": found.more}
    if len(encoded := orjson.dumps(outcome)) > LARGEST_ANSWER_BYTES:
        raise Exhausted(
            f"The answer is over {LARGEST_ANSWER_BYTES >> 20} MB.",
            "Return less, or use a smaller `limit`.",
        )
    return encoded


def _plain(value: object, depth: int) -> object:
    match value:
        case None | bool() | str():
            return value
        case int() | float() if abs(value) < LARGEST_INTEGER:
            return value
        case list() | tuple() if depth < DEEPEST_VALUE:
            return [_plain(item, depth + 1) for item in value]
        case dict() if depth < DEEPEST_VALUE:
            # A node has a null for each property of the other labels.
            return {
                KEPT_FIELDS.get(key, str(key)): _plain(item, depth + 1)
                for key, item in value.items()
                if key not in HIDDEN_FIELDS and not (item is None and "_label" in value)
            }
    return str(value)


def main() -> None:
    job = orjson.loads(sys.stdin.buffer.read())
    # It writes no file, leaves no core, and ends by itself even if the indexer has gone.
    for limit in (resource.RLIMIT_FSIZE, resource.RLIMIT_CORE):
        resource.setrlimit(limit, (0, 0))
    signal.alarm(math.ceil(job["seconds"] * 2))
    try:
        outcome = answer(job)
    except FirsthandError as error:
        outcome = orjson.dumps({"code": error.code, "message": str(error)})
    sys.stdout.buffer.write(outcome)


if __name__ == "__main__":
    main()
