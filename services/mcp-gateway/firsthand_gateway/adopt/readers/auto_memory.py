"""Claude Code's own notes on a repository: an index, and a file for each memory."""

import re
from collections.abc import Iterator

from firsthand.messages.memory import Kind
from firsthand_gateway.adopt.readers import rules
from firsthand_gateway.adopt.texts import Passage
from firsthand_gateway.ingest.notes import Note

INDEX = "MEMORY.md"
KINDS = {"user": Kind.PREFERENCE, "feedback": Kind.CONSTRAINT}
POINTER = re.compile(r"\[[^\]]*\]\([^)]*\.md\)")


def read(note: Note, path: str) -> Iterator[Passage]:
    if not note.value("type"):
        # Before there was a file for each, the index held the notes itself.
        yield from (each for each in rules.read(note, path) if not POINTER.match(each.excerpt))
    elif body := note.text(0, len(note.lines)) or note.value("description"):
        title = note.value("name")
        yield Passage(
            source="rule",
            path=path,
            lines=(1, len(note.lines) - (not note.lines[-1])),
            heading=title,
            excerpt=body,
            date=note.date,
            text=f"{title}: {body}" if title else body,
            kind=KINDS.get(note.value("type"), Kind.FACT),
        )
