"""Cuts a doc into episodes: at headings, and in a long section between its blocks."""

import re
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode

from firsthand.text.redaction import redact
from firsthand_gateway.adopt.texts import Passage, pieces
from firsthand_gateway.ingest import markup
from firsthand_gateway.ingest.notes import Note, Section, span

# A section is cut once it has this many characters; a single block, only past the second.
FULL = 2_000
LONGEST = 5_000
# Links, images, tags, imports and labelled values, which alone say nothing.
FURNITURE = re.compile(
    r"!?\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\]|: \S+)|</?\w[^<>]*>|https?://\S+|^import .*"
    r"|^[-*_ ]*(?:date|status|authors?|deciders|tags)[*_ ]*:.*",
    re.IGNORECASE | re.MULTILINE,
)
FEWEST_LETTERS = 16


def read(note: Note, path: str, remark: str = "") -> Iterator[Passage]:
    """`remark` follows each heading."""
    for section in note.sections:
        trail = dict.fromkeys(filter(None, (note.value("title"), *section.trail)))
        heading = (" > ".join(trail) or note.path.stem) + remark
        for start, end, text in _parts(note, section):
            if sum(map(str.isalpha, FURNITURE.sub("", text))) < FEWEST_LETTERS:
                continue
            for piece in pieces(redact(text), LONGEST) if len(text) > LONGEST else [text]:
                yield Passage(
                    source="doc",
                    path=path,
                    lines=(start + 1, end),
                    heading=heading,
                    excerpt=f"{heading}\n{piece}",
                    date=section.date or note.date,
                )


def _parts(note: Note, section: Section) -> Iterator[tuple[int, int, str]]:
    start, end, texts = section.start, 0, list[str]()
    for block in (each for whole in section.blocks for each in _divisible(note, whole)):
        text = _text(note, block)
        size = sum(map(len, texts))
        # An example stays with its sentence, and a list with its lead-in.
        belongs = block.type in ("fence", "code_block") or "".join(texts[-1:]).endswith(":")
        if texts and size + len(text) > (LONGEST if belongs else FULL):
            yield start, end, "\n\n".join(texts)
            start, texts = span(block)[0], []
        texts.append(text)
        end = span(block)[0] + note.text(*span(block)).count("\n") + 1
    if texts:
        yield start, end, "\n\n".join(texts)


def _divisible(note: Note, block: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    is_long_list = block.type.endswith("_list") and len(note.text(*span(block))) > FULL
    return block.children if is_long_list else [block]


def _text(note: Note, block: SyntaxTreeNode) -> str:
    """Long code is left out with a mark, as it is from a conversation."""
    text = note.text(*span(block))
    return markup.spoken(text) if block.type == "fence" else text
