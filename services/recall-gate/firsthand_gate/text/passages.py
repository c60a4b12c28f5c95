"""Cuts long texts into passages. An embedder reads about 250 words, and blurs well before that."""

import re
import textwrap

from firsthand.messages.memory import Episode, Memory

PASSAGE_CHARACTERS = 800
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
CLAUSE_END = re.compile(r"(?<=[.;:])\s|[。\n]|,? because |, since | due to ")


def of_memory(memory: Memory) -> list[str]:
    """A symptom is what a query will look like, so it is also a passage by itself."""
    return [*split(memory.text), *split(memory.symptom)]


def of_episode(episode: Episode) -> list[str]:
    """Unless extraction has written one, a summary only repeats the opening."""
    is_written = episode.state == "done" and episode.kind not in ("doc", "commit", "import")
    summary = f"Summary: {episode.summary}" if is_written and episode.summary else ""
    return [*split(episode.excerpt), *split(summary)]


def split(text: str) -> list[str]:
    if len(text) <= PASSAGE_CHARACTERS:
        return [text] if text.strip() else []
    passages: list[str] = []
    for sentence in SENTENCE_END.split(text):
        for piece in _pieces(sentence):
            if passages and len(passages[-1]) + len(piece) < PASSAGE_CHARACTERS:
                passages[-1] += f" {piece}"
            else:
                passages.append(piece)
    return passages


def opening(text: str) -> str:
    """The first clause, which says what a statement is about."""
    return CLAUSE_END.split(text.strip(), maxsplit=1)[0]


def _pieces(sentence: str) -> list[str]:
    if len(sentence) > PASSAGE_CHARACTERS:
        return textwrap.wrap(sentence, PASSAGE_CHARACTERS)
    return [sentence] if sentence.strip() else []
