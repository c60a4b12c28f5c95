"""The background process that hooks start. Its standard input is the backlog's lock."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand_gateway.ingest import backlog, discovery, pipeline
from firsthand_gateway.ingest.readers import PROSE_SUFFIXES

HEAD_BYTES = 2048


def ingest(transcripts: list[Path]) -> None:
    report = pipeline.ingest(
        homes.current(), discovery.find(readable(transcripts)), pipeline.Options()
    )
    print("\n".join(report.text()), flush=True)


def readable(transcripts: list[Path]) -> list[Path]:
    """The transcripts that exist, and their subagents'. Never raises, so the backlog drains."""
    found: list[Path] = []
    for path in transcripts:
        with suppress(OSError, ValueError):
            found += filter(Path.is_file, [path])
            found += filter(Path.is_file, (path.with_suffix("") / "subagents").rglob("*.jsonl"))
            # Before 2.1 a subagent's file lay beside its parent's, and named it only inside.
            found += (each for each in path.parent.glob("agent-*.jsonl") if _names(each, path))
    # Prose, such as Cursor's `.txt`, names no project, so `[ingest] exclude` could not apply.
    return [path for path in found if path.resolve().suffix.lower() not in PROSE_SUFFIXES]


def _names(subagent: Path, parent: Path) -> bool:
    with suppress(OSError), subagent.open("rb") as file:
        return os.fsencode(parent.stem) in file.read(HEAD_BYTES)
    return False


if __name__ == "__main__":
    try:
        backlog.drain(homes.current(), sys.stdin.buffer, ingest)
    except FirsthandError as error:
        sys.exit(f"{error} The transcripts wait for the next hook.")
