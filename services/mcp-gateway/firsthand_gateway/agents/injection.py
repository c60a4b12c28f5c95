"""Wraps the memories that Firsthand adds to an agent's context in a tag that ingestion skips."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from firsthand.text.terminal import escaped
from firsthand_gateway.ingest.markup import INJECTED_TAGS
from firsthand_gateway.ingest.markup import OWN_TAG as TAG

if TYPE_CHECKING:
    from firsthand.messages.memory import Memory

LONGEST = 2000
SHORTEST_SHARE = 160
# For a line that says how many memories did not fit.
NOTE_ROOM = 60
CUT = "… (`recall` gives the rest)"
# A model reads a tag whatever its letter case, and with spaces or invisible characters in it.
HOST_TAG_NAMES = re.sub("[-_]", "[-_ ]?", "|".join(INJECTED_TAGS))
HOST_TAG = re.compile(
    rf"<(?=[\s/\\\u200b-\u200f\u2060]*+(?:{HOST_TAG_NAMES})(?![a-z]))", re.IGNORECASE
)


def wrapped(heading: str, body: str) -> str:
    """At most `LONGEST` characters. Stored text cannot close the tag, or open a host's own."""
    body, most = HOST_TAG.sub("‹", escaped(body)), room(heading)
    body = body if len(body) <= most else body[: most - len(CUT)] + CUT
    return f"<{TAG}>\n{heading}\n{body}\n</{TAG}>"


def room(heading: str) -> int:
    """How many characters of a body fit under the heading."""
    return LONGEST - len(f"<{TAG}>\n{heading}\n\n</{TAG}>")


def listed(
    heading: str, notes: Sequence[str], memories: Sequence["Memory"], leads: Sequence["Memory"] = ()
) -> str:
    """A labelled line for each memory. Long ones are cut, so that none is left out."""
    labelled = [(_label(each, is_lead=each in leads), each.text) for each in (*memories, *leads)]
    lines = [*notes]
    left = room(heading) - sum(len(line) + 2 for line in (*lines, *dict(labelled)))
    for at, (label, text) in enumerate(labelled):
        # Each may take what is left, but for a fair share for each of those after it.
        rest = sum(min(len(later), left // len(labelled)) for _, later in labelled[at + 1 :])
        text = _clipped(text, max(left - rest, SHORTEST_SHARE))
        lines.append(f"{label} {text}")
        left -= len(text)
    return wrapped(heading, "\n".join(lines))


def fitting(heading: str, memories: Sequence["Memory"]) -> Sequence["Memory"]:
    """The first that `listed` can give whole, and one at least."""
    sizes = accumulate(len(_label(each)) + len(_clipped(each.text)) + 2 for each in memories)
    return memories[: max(sum(size <= room(heading) - NOTE_ROOM for size in sizes), 1)]


def _label(memory: "Memory", *, is_lead: bool = False) -> str:
    parts = [f"{'lead: ' * is_lead}{memory.kind} {memory.id}"]
    parts += [f"in {memory.repository or 'every repository'}"]
    parts += [f"for {memory.applies_to}"] if memory.applies_to else []
    parts += [f"since {memory.valid_from:%Y-%m-%d}"] if memory.valid_from else []
    parts += [f"episode {memory.source.episode}"] if memory.source and not is_lead else []
    parts += [f"disputed by {memory.conflicts[0]}"] if memory.conflicts else []
    return f"({', '.join(parts)})"


def _clipped(text: str, most: int = LONGEST) -> str:
    """Indented, so that no line of a stored text can pass for another memory."""
    text = "\n  ".join(text.splitlines())
    return text if len(text) <= most else text[: most - len(CUT)] + CUT
