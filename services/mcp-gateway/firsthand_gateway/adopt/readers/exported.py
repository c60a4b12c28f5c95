"""Memories as Markdown, which `export --markdown` writes and `adopt` reads.

Each is a heading and a quotation, so nothing in its text can pass for another memory.
"""

import re
from collections.abc import Iterable, Iterator

from firsthand.messages.memory import Kind, Memory
from firsthand_gateway.adopt.texts import Passage
from firsthand_gateway.ingest.notes import Note
from firsthand_gateway.wording import day

MARK = ("firsthand", "memories")
HEADER = f"""---
{MARK[0]}: {MARK[1]}
---

# Memories

<!-- `firsthand adopt` reads this file. Edit, add or delete a section to change a memory. -->
"""
DETAIL = re.compile(r"^[-*] +(symptom|applies to): *(.*(?:\n {2}.*)*)", re.I | re.MULTILINE)


def write(memories: Iterable[Memory]) -> Iterator[str]:
    yield HEADER
    for memory in memories:
        proposed = ", tentative" * memory.tentative
        yield f"## {memory.kind.capitalize()}, {day(memory.valid_from)}{proposed}\n"
        yield "".join(f"> {line}".rstrip() + "\n" for line in _guarded(memory.text).split("\n"))
        details = {"Symptom": memory.symptom, "Applies to": memory.applies_to}
        lines = [
            f"- {name}: {_guarded(it)}".replace("\n", "\n  ") for name, it in details.items() if it
        ]
        yield from ["\n".join(lines) + "\n"] if lines else []


def recognises(note: Note) -> bool:
    return note.value(MARK[0]) == MARK[1]


def read(note: Note, path: str) -> Iterator[Passage]:
    for section in (each for each in note.sections if each.level > 1):
        body, title = note.body(section), section.trail[-1].lower()
        details = {name.lower(): it.replace("\n  ", "\n") for name, it in DETAIL.findall(body)}
        text = _plain(re.sub(r"(?m)^> ?", "", DETAIL.sub("", body)).strip())
        if text:
            yield Passage(
                source="rule",
                path=path,
                lines=(section.start + 1, section.body_start + body.count("\n") + 2),
                heading=section.trail[-1],
                excerpt=text,
                date=section.date,
                text=text,
                kind=next((kind for kind in Kind if kind and title.startswith(kind)), Kind.FACT),
                symptom=_plain(details.get("symptom", "")),
                applies_to=_plain(details.get("applies to", "")),
                tentative="tentative" in title,
            )


def _guarded(text: str) -> str:
    """Otherwise a comment would be hidden from reviewers, and dropped by the reader."""
    return text.replace("<!--", "<\\!--")


def _plain(text: str) -> str:
    return text.replace("<\\!--", "<!--")
