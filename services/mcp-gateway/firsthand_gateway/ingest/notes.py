"""A Markdown file as front matter and sections, each with its headings, blocks and date."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import yaml
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from firsthand.errors import BadInput
from firsthand.text import decode
from firsthand.text.terminal import printable
from firsthand_gateway.ingest import note_dates

SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")
LARGEST_BYTES = 4 * 2**20
FRONT_MATTER = re.compile(
    r"\A\s*?(---|\+\+\+)[ \t]*\n(?=(?:#[^\n]*\n|\n)*\w[\w -]* ?[:=])(.*?)\n\1[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
FRONT_ENTRY = re.compile(r"^(\w[\w -]*):(.*(?:\n(?:[ \t-].*)?$)*)", re.MULTILINE)
# A comment that is quoted as code is text.
COMMENT = re.compile(r"(?<!`)<!--.*?(?:-->|\Z)", re.DOTALL)
PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "html_block"])

FrontMatter = Mapping[str, str | list[str]]


@dataclass
class Section:
    trail: tuple[str, ...]
    """Its heading, after those that it stands under. Empty above the first heading."""
    level: int
    start: int
    """The heading's line, from 0."""
    body_start: int
    end: int = 0
    blocks: list[SyntaxTreeNode] = field(default_factory=list)
    date: datetime | None = None
    """Its own, or else that of the nearest heading above it which has one."""


@dataclass(frozen=True)
class Note:
    path: Path
    front: FrontMatter
    lines: Sequence[str]
    """Front matter and comments are blank here."""
    prose: Sequence[str]
    """The same lines, with examples of code blank too."""
    sections: Sequence[Section]
    date: datetime | None
    """The one that the file states for itself."""

    def text(self, start: int, end: int) -> str:
        return "\n".join(self.lines[start:end]).strip("\n").rstrip()

    def body(self, section: Section) -> str:
        return self.text(section.body_start, section.end)

    def value(self, name: str) -> str:
        found = self.front.get(name, "")
        return found if isinstance(found, str) else ", ".join(found)


def load(path: Path) -> str:
    if path.stat().st_size > LARGEST_BYTES:
        raise BadInput(f"It is over {LARGEST_BYTES // 2**20} MB.", "Split it.")
    document = decode.decode(path.read_bytes())
    if "\0" in document:
        raise BadInput("It is not text.")
    return printable(document)


def parse(path: Path, document: str, saved: datetime) -> Note:
    """A date after `saved` is taken for a deadline, and ignored."""
    found = FRONT_MATTER.match(document)
    front = front_matter(found[2], is_toml=found[1] == "+++") if found else {}
    lines = COMMENT.sub(_blank, FRONT_MATTER.sub(_blank, document)).split("\n")
    sections = list(_sections(lines))
    prose = list(lines)
    for block in (it for each in sections for it in each.blocks if it.type == "fence"):
        start, end = span(block)
        prose[start:end] = [""] * len(prose[start:end])
    # What stands above the second heading speaks for the whole file, as does a section "Date".
    top = sections[2].start if len(sections) > 2 else len(lines)
    stated = [f"{name}: {value}" for name, value in front.items() if isinstance(value, str)]
    stated += prose[:top]
    stated += [
        f"{each.trail[-1]}: {' '.join(prose[each.body_start : each.end]).strip()}"
        for each in sections[1:]
        if each.end - each.body_start < 5
    ]
    date = note_dates.stated("\n".join(stated), saved) or note_dates.in_name(path.stem, saved)
    dated: dict[tuple[str, ...], datetime | None] = {}
    for each in sections[1:]:
        body = "\n".join(prose[each.body_start : each.end])
        each.date = dated[each.trail] = (
            note_dates.stated(body, saved)
            or note_dates.in_name(each.trail[-1], saved)
            or dated.get(each.trail[:-1])
        )
    return Note(path, front, lines, prose, sections, date)


def front_matter(text: str, *, is_toml: bool = False) -> FrontMatter:
    """Each entry is read alone, since editors write some that are not YAML (`globs: *.py`)."""
    if is_toml:
        with suppress(tomllib.TOMLDecodeError):
            return {name.lower(): str(value) for name, value in tomllib.loads(text).items()}
        return {}
    entries: dict[str, str | list[str]] = {}
    for name, raw in FRONT_ENTRY.findall(text):
        try:
            value = yaml.load(f"it: {raw}", yaml.BaseLoader)["it"]
        except (yaml.YAMLError, RecursionError):
            listed = re.findall(r"^\s*- +(.+)", raw, re.MULTILINE)
            value = [each.strip(" \"'") for each in listed] or raw.strip()
        if isinstance(value, dict):
            entries = {**{k: v for k, v in value.items() if isinstance(v, str)}, **entries}
        elif isinstance(value, list):
            entries[name.lower().strip()] = [each for each in value if isinstance(each, str)]
        else:
            entries[name.lower().strip()] = str(value)
    return entries


def span(block: SyntaxTreeNode) -> tuple[int, int]:
    """Its first line from 0, and the line after its last."""
    return block.map or (0, 0)


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _sections(lines: Sequence[str]) -> Iterator[Section]:
    section, above = Section((), 0, 0, 0), list[Section]()
    for block in SyntaxTreeNode(PARSER.parse("\n".join(lines))).children:
        if block.type != "heading":
            section.blocks.append(block)
            continue
        section.end, level = span(block)[0], int(block.tag[1:])
        yield section
        above = [each for each in above if each.level < level]
        title = " ".join(block.children[0].content.split())
        section = Section((*(above[-1].trail if above else ()), title), level, *span(block))
        above.append(section)
    section.end = len(lines)
    yield section
