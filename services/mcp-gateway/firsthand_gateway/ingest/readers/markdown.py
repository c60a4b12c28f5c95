"""Markdown notes, a section at a time."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from firsthand_gateway.ingest import host_folders, markup, note_dates, notes
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn

SUFFIXES = notes.SUFFIXES
# A decision record's status qualifies each of its sections: it may be rejected or only proposed.
STATUS = re.compile(
    r"^(?:[-*_ ]*status[*_ ]*:[*_ \"']*|#+ status\s+)(\w[^\n\"']{0,80})", re.I | re.M
)


def read(path: Path, tally: Tally) -> Iterator[Turn]:
    document = notes.load(path)
    tally.lines = document.count("\n") + (not document.endswith("\n"))
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    # Private spans go first: one may hold headings.
    document = markup.without_tagged(document, keep_lines=True)
    for line, problem in note_dates.ambiguous(document, saved):
        tally.reject(line, problem)
    note = notes.parse(path, document, saved)
    recorded = STATUS.search(document) if len(STATUS.findall(document)) == 1 else None
    status = f" (status: {recorded[1].strip()})" if recorded else ""
    place = Place(conversation=str(path), folder=str(host_folders.project_of(path) or path.parent))
    for section in note.sections:
        written = "\n".join(note.lines[section.body_start : section.end]).rstrip()
        if body := markup.without_files(written).strip():
            title = " > ".join(filter(None, section.trail)) or path.stem
            first, last = section.start + 1, section.body_start + written.count("\n") + 1
            time, words = section.date or note.date or saved, f"{title}{status}\n{body}"
            yield Turn(Speaker.NOTE, words, first, last, time, place, str(path), opens=True)
