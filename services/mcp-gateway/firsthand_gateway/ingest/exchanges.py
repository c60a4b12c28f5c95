"""Groups turns into exchanges: a request and what followed it. Each becomes one episode.

The grouping depends only on what came before, so when a file grows its last exchange gets longer
and no earlier one changes.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

from firsthand.text.redaction import redact
from firsthand_gateway.ingest.turns import Speaker, Turn

# About 1,700 tokens: one tool result shows it whole, and a 4,096-token model can extract from it.
LONGEST_EXCERPT = 6000
LONGEST_SUMMARY = 200
LONGEST_PAUSE = timedelta(hours=2)
# Room for a label and a blank line.
LABEL_ROOM = 12
LONGEST_PIECE = LONGEST_EXCERPT - LABEL_ROOM
# A blank line and a label begin a turn, so a turn's own text must not hold the two together.
INNER_LABEL = re.compile(rf"\n\n(?=(?:{'|'.join(Speaker)}):(?: |\Z))")


@dataclass(frozen=True)
class Exchange:
    turns: tuple[Turn, ...]
    request: Turn
    """The turn that opened it. A long exchange is split into parts, which share this."""
    number: int
    """How many earlier exchanges of the file answer the same request."""

    @property
    def first_line(self) -> int:
        return min(turn.first_line for turn in self.turns)

    @property
    def last_line(self) -> int:
        return max(turn.last_line for turn in self.turns)

    def key(self) -> str:
        """The episode's key. It stays the same when the file is forked, moved or appended to."""
        return digest(self.request.identity, self._topic, self.number)

    def excerpt(self) -> str:
        texts = (INNER_LABEL.sub("\n ", redact(turn.text)) for turn in self.turns)
        return "\n\n".join(
            f"{t.speaker}: {text}" for t, text in zip(self.turns, texts, strict=True)
        )

    def summary(self) -> str:
        words = self._topic
        words = words if len(words) <= LONGEST_SUMMARY else f"{words[: LONGEST_SUMMARY - 1]}…"
        return words if self.request is self.turns[0] else f"(continued) {words}"

    @cached_property
    def _topic(self) -> str:
        return " ".join(redact(_opening(self.request)).split())


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:32]


def group(turns: Iterable[Turn]) -> Iterator[Exchange]:
    answered: Counter[str] = Counter()
    for gathered, request in _groups(piece for whole in turns for piece in _pieces(whole)):
        name = digest(request.identity, _opening(request))
        yield Exchange(tuple(gathered), request, answered[name])
        answered[name] += 1


def _opening(request: Turn) -> str:
    """The text that identifies a request. A note's is its heading, so an edit replaces it."""
    return request.text.partition("\n")[0] if request.speaker is Speaker.NOTE else request.text


def _groups(turns: Iterable[Turn]) -> Iterator[tuple[list[Turn], Turn]]:
    gathered: list[Turn] = []
    request, size = None, 0
    for turn in turns:
        fresh = not gathered or turn.opens or _moved_on(gathered[-1], turn)
        if request and (fresh or size + len(turn.text) > LONGEST_PIECE):
            yield gathered, request
            gathered, size = [], 0
        request = turn if fresh else request
        gathered.append(turn)
        size += len(turn.text) + LABEL_ROOM
    if request:
        yield gathered, request


def _moved_on(last: Turn, turn: Turn) -> bool:
    paused = bool(last.time and turn.time and turn.time - last.time > LONGEST_PAUSE)
    return paused or turn.place.conversation != last.place.conversation


def _pieces(turn: Turn) -> Iterator[Turn]:
    """A long message in parts, cut between paragraphs where it can be. Nothing is lost."""
    if len(turn.text) <= LONGEST_PIECE:
        yield turn
        return
    # Secrets go first: half of one would no longer be recognised.
    text, start = redact(turn.text), 0
    while start < len(text):
        end = start + LONGEST_PIECE
        if end < len(text):
            gaps = (text.rfind(gap, end - LONGEST_PIECE // 2, end) for gap in ("\n\n", "\n", " "))
            end = next((gap for gap in gaps if gap > 0), end)
        if piece := text[start:end].strip():
            yield replace(turn, text=piece, opens=turn.opens and not start)
        start = end
