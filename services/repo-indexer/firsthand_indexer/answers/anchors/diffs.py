"""Shows a person how anchored code differs from what it was when it was remembered."""

import difflib
from collections.abc import Iterator, Mapping

from firsthand_indexer.answers.anchors.fingerprints import Content

CONTEXT_LINES = 3
MOST_LINES = 200
MOST_SUCCESSORS = 3
# By difflib's ratio. A renamed function differs in a word or two, and scores far above this.
LEAST_RESEMBLANCE = 0.6
MOST_COMPARED_WORDS = 2000


def unified(old: Mapping[int, str], new: Mapping[int, str]) -> str:
    """Each side is lines by their numbers in the file, which the hunks' headers give."""
    lines = list(_hunks(old, new))
    if rest := len(lines[MOST_LINES:]):
        lines[MOST_LINES:] = [f"@@ {rest:,} more lines are not shown @@"]
    return "\n".join(lines)


def successors(then: Content, now: Content, key: str) -> list[str]:
    """The keys that are new in a file, and whose source resembles that of a key that is gone."""

    def words(content: Content, of: str) -> list[str]:
        return " ".join(content.lines(of).values()).split()[:MOST_COMPARED_WORDS]

    old = words(then, key)
    scores = {
        each: difflib.SequenceMatcher(None, old, words(now, each), autojunk=False).ratio()
        for each in sorted(set(now.keys()) - set(then.keys()))
    }
    alike = [each for each in scores if scores[each] >= LEAST_RESEMBLANCE]
    return sorted(alike, key=lambda each: -scores[each])[:MOST_SUCCESSORS]


def _hunks(old: Mapping[int, str], new: Mapping[int, str]) -> Iterator[str]:
    before, after = list(old.values()), list(new.values())
    numbers = [*old, 0], [*new, 0]
    for group in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT_LINES):
        yield f"@@ -{numbers[0][group[0][1]]} +{numbers[1][group[0][3]]} @@"
        for change, start, end, new_start, new_end in group:
            yield from (("-", " ")[change == "equal"] + line for line in before[start:end])
            if change != "equal":
                yield from (f"+{line}" for line in after[new_start:new_end])
