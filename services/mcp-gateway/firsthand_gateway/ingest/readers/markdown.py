"""Notes, ADRs, CLAUDE.md and AGENTS.md, a section at a time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from firsthand.errors import BadInput
from firsthand.text import dates, decode
from firsthand.text.terminal import printable
from firsthand_gateway.ingest import host_folders, markup
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn

SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")
LARGEST_BYTES = 4 * 2**20
FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=\w+ ?[:=]).*?\n\1[ \t]*$", re.DOTALL | re.M)
DATE_LINE = re.compile(r"^[-*_ ]*date[*_ ]*[:=][*_ \"']*([^\n\"'*]+)", re.IGNORECASE | re.MULTILINE)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# A decision record's status qualifies each of its sections: it may be rejected or only proposed.
STATUS = re.compile(
    r"^(?:[-*_ ]*status[*_ ]*:[*_ \"']*|#+ status\s+)(\w[^\n\"']{0,80})", re.I | re.M
)


@dataclass(frozen=True)
class Heading:
    level: int
    title: str
    start: int
    end: int


def read(path: Path, tally: Tally) -> Iterator[Turn]:
    document = _load(path)
    tally.lines = document.count("\n") + (not document.endswith("\n"))
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    # Private spans go first: one may hold headings.
    document = markup.without_tagged(document, keep_lines=True)
    _name_ambiguous_dates(document, saved, tally)
    lines = FRONT_MATTER.sub(_blank, document).split("\n")
    headings = [Heading(0, "", 0, 0), *_headings(lines), Heading(0, "", len(lines), len(lines))]
    # What stands above the second heading speaks for the whole file.
    preamble = "\n".join(document.split("\n")[: headings[min(2, len(headings) - 1)].start])
    written = _date(preamble, path.name, saved) or saved
    recorded = STATUS.search(document) if len(STATUS.findall(document)) == 1 else None
    status = f" (status: {recorded[1].strip()})" if recorded else ""
    place = Place(conversation=str(path), folder=str(host_folders.project_of(path) or path.parent))
    trail: list[tuple[Heading, datetime]] = []
    for heading, following in pairwise(headings):
        section = "\n".join(lines[heading.end : following.start]).rstrip()
        trail = [step for step in trail if step[0].level < heading.level]
        time = _date(section, heading.title, saved) or (trail[-1][1] if trail else written)
        trail.append((heading, time))
        if not (body := markup.without_files(COMMENT.sub("", section)).strip()):
            continue
        title = " > ".join(step.title for step, _ in trail if step.title) or path.stem
        words = f"{title}{status}\n{body}"
        first, last = heading.start + 1, heading.end + section.count("\n") + 1
        yield Turn(Speaker.NOTE, words, first, last, time, place, str(path), opens=True)


def _load(path: Path) -> str:
    if path.stat().st_size > LARGEST_BYTES:
        raise BadInput(f"It is over {LARGEST_BYTES // 2**20} MB.", "Split it.")
    document = decode.decode(path.read_bytes())
    if "\0" in document:
        raise BadInput("It is not text.")
    return printable(document)


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _headings(lines: list[str]) -> Iterator[Heading]:
    parser = MarkdownIt("commonmark").disable(["inline", "html_block"])
    for token, content in pairwise(parser.parse("\n".join(lines))):
        if token.type == "heading_open" and token.level == 0 and token.map:
            yield Heading(int(token.tag[1:]), " ".join(content.content.split()), *token.map)


def _date(body: str, title: str, saved: datetime) -> datetime | None:
    """The date in a `Date:` line or the title. A future date is a deadline, and is ignored."""
    for spelt in (*DATE_LINE.findall(body)[:1], *ISO_DATE.findall(title)[:1]):
        with suppress(BadInput):
            if (found := dates.parse(spelt.strip(), saved)) <= saved:
                return found
    return None


def _name_ambiguous_dates(document: str, saved: datetime, tally: Tally) -> None:
    """Reports dates such as 03/04/2026. They are ignored, which may change the order of facts."""
    for line in DATE_LINE.finditer(document):
        try:
            dates.parse(line[1].strip(), saved)
        except BadInput as error:
            if error.reason == "AMBIGUOUS_DATE":
                number = document.count("\n", 0, line.start()) + 1
                tally.reject(number, f"was not taken as a date: {error}".rstrip("."))
