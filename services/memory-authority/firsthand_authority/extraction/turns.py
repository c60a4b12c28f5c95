"""Reads an excerpt back into its turns, and a turn into the sentences that its speaker wrote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LABEL = re.compile(r"(?:\A|\n\n)(User|Agent|Command|Error|Note): ")
FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
# A fence may open right after the turn's label.
LABEL_OR_FENCE = re.compile(rf"{LABEL.pattern}|(?:^|(?<=: ))[ \t]*(```|~~~)", re.MULTILINE)
# A block quote, or five words and more between double quotes, are someone else's.
CITED = re.compile(r'^[ \t]*>.*$|(?<!\w)["“](?:[^\s"“”]++\s++){4,}+[^\s"“”]*+["”]', re.MULTILINE)
LEFT_OUT = "\0"
LIST_MARK = re.compile(r"(?:[-*•]|\d+[.)]|#+)\s+")
SENTENCE_GAP = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?])\s+")


@dataclass(frozen=True)
class Turn:
    speaker: str
    text: str
    start: int
    """Where its label begins in the excerpt."""
    end: int


def split(excerpt: str) -> list[Turn]:
    labels = list(_labels(excerpt))
    ends = [*(label.start() for label in labels[1:]), len(excerpt)]
    return [
        Turn(label[1], excerpt[label.end() : end], label.start(1), end)
        for label, end in zip(labels, ends, strict=False)
    ]


def own_words(text: str) -> str:
    """The text without its code blocks and citations, each of which leaves `LEFT_OUT`."""
    return CITED.sub(LEFT_OUT, FENCED.sub(LEFT_OUT, text))


def sentences(words: str) -> Iterator[str]:
    """The whole sentences of `own_words`, each spelt as in the excerpt."""
    for line in map(str.strip, words.splitlines()):
        mark = LIST_MARK.match(line)
        for sentence in SENTENCE_GAP.split(line[mark.end() if mark else 0 :]):
            if sentence and LEFT_OUT not in sentence:
                yield sentence


def _labels(excerpt: str) -> Iterator[re.Match[str]]:
    """A label within a code block belongs to a conversation that someone pasted."""
    position, speaker = 0, ""
    while found := LABEL_OR_FENCE.search(excerpt, position):
        position = found.end()
        if found[1]:
            speaker = found[1]
            yield found
        elif speaker in ("User", "Agent") and (end := excerpt.find(f"\n{found[2]}", position)) > 0:
            position = end + len(f"\n{found[2]}")
