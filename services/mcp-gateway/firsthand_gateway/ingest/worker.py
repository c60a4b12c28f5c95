"""The background process that hooks start. Its standard input is the backlog's lock."""

import os
import sys
from pathlib import Path

from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand_gateway.ingest import backlog, finding, run

HEAD_BYTES = 2048


def ingest(transcripts: list[Path]) -> None:
    subagents = [path.with_suffix("") / "subagents" for path in transcripts]
    # Before 2.1 a subagent's file lay beside its parent's, and named it only inside.
    siblings = [each for path in transcripts for each in _old_subagents(path)]
    present = [path for path in (*transcripts, *subagents, *siblings) if path.exists()]
    report = run.ingest(homes.current(), finding.find(present), run.Options())
    print("\n".join(report.text()), flush=True)


def _old_subagents(transcript: Path) -> list[Path]:
    found = []
    for path in transcript.parent.glob("agent-*.jsonl"):
        with path.open("rb") as file:
            if os.fsencode(transcript.stem) in file.read(HEAD_BYTES):
                found.append(path)
    return found


if __name__ == "__main__":
    try:
        backlog.drain(homes.current(), sys.stdin.buffer, ingest)
    except FirsthandError as error:
        sys.exit(f"{error} The transcripts wait for the next hook.")
