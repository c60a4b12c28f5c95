"""The background process that hooks start. Its standard input is the backlog's lock."""

import glob
import os
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand_gateway.ingest import backlog, discovery, pipeline

HEAD_BYTES = 2048
# Hosts write their last lines after their last hook. Later ones wait for the next session.
LATE_SECONDS = 5.0


def ingest(transcripts: dict[Path, str]) -> None:
    files = {
        file.path: replace(file, by_host=True, folder=project)
        for transcript, project in transcripts.items()
        for file in discovery.find(readable([transcript]))
    }
    oldest_first = sorted(files.values(), key=lambda file: file.modified_ns)
    report = pipeline.ingest(homes.current(), oldest_first, pipeline.Options())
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
            if path.parent.name == path.stem:  # Cursor
                found += filter(Path.is_file, path.parent.glob("subagents/*.jsonl"))
            elif path.parent.name == "chats":  # Gemini CLI, whose file has the id's start
                start = glob.escape(path.stem.rpartition("-")[2])
                found += filter(Path.is_file, path.parent.glob(f"{start}?*/*.jsonl"))
    return found


def _names(subagent: Path, parent: Path) -> bool:
    with suppress(OSError), subagent.open("rb") as file:
        return os.fsencode(parent.stem) in file.read(HEAD_BYTES)
    return False


if __name__ == "__main__":
    try:
        home = homes.current()
        backlog.drain(home, sys.stdin.buffer, ingest)
        time.sleep(LATE_SECONDS)
        if home.is_dir():
            backlog.add_grown(home)
            backlog.drain(home, sys.stdin.buffer, ingest)
    except FirsthandError as error:
        sys.exit(f"{error} The transcripts wait for the next hook.")
