"""Lists what the patterns propose from real conversations, for someone to judge.

    python -m bench.proposals FILE...

A file is a transcript, or (`.md`) a copy of what Claude Code showed in a terminal, which is first
turned into a transcript. The files are ingested into a temporary home.

The published figures are from `claude-dev-log-diary/day-*.md` in palimondo/BookMinder (MIT). The
figures are of first runs, on the even days and then on the odd ones; the patterns were mended after
each, so neither is held out any longer. A proposal is right if it can be understood without its
conversation and would still hold in a later one. Nobody has listed the lessons that those days
hold, so coverage is not known.
"""

import argparse
import re
import tempfile
import textwrap
from pathlib import Path

from tests.harness import installed
from tests.transcripts import Claude

ENTRY = re.compile(r"^([>⏺]) (.*(?:\n(?:  .*)?$)*)", re.MULTILINE)
CALL = re.compile(r"(\w[\w ]*)\((.*?)\)…?\s*⎿\s*(.*)", re.DOTALL)
EDITS = ("Update", "Write", "Edit", "MultiEdit")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    files = parser.parse_args().files
    with tempfile.TemporaryDirectory() as folder, installed(Path(folder, "home")) as firsthand:
        firsthand.configure('[gate]\nembedder = ""')
        paths = [transcript(it, folder) if it.suffix == ".md" else it.absolute() for it in files]
        episodes = firsthand.json("ingest", *paths)["episodes"]["added"]
        memories = firsthand.client(folder).list_memories(limit=1000).memories
    for memory in memories:
        print(f"{memory.kind}: {memory.text}")
    print(f"{len(memories)} proposals from {episodes} episodes")


def transcript(shown: Path, folder: str) -> Path:
    log = Claude(session=shown.stem, cwd=folder)
    for mark, entry in ENTRY.findall(shown.read_text()):
        text = textwrap.dedent(f"  {entry}").strip()
        if mark == ">":
            # The terminal wrapped the lines.
            log.user(re.sub(r"(?<=\S) ?\n(?![\n*-]|\d+\.)", " ", text.partition("⎿")[0]))
        elif call := CALL.match(text):
            tool, given, output = call.groups()
            failed = output.startswith("Error")
            if tool == "Bash":
                log.bash(given, output.removeprefix("Error: "), failed)
            elif tool in EDITS:
                log.tool("Edit", {"file_path": given}, output, failed)
        elif "⎿" not in text:
            log.agent(text)
    return log.save(Path(folder, f"{shown.stem}.jsonl"))


if __name__ == "__main__":
    main()
