"""A request, read and checked: who asks what, about which time, and how hard to look."""

from dataclasses import dataclass
from datetime import datetime

from firsthand.errors import BadInput
from firsthand.messages.feed import ReaderView
from firsthand.messages.recall import Mode
from firsthand.text.terminal import printable
from firsthand_gate.settings import Thresholds

QUERY_LIMIT = 20_000


@dataclass(frozen=True)
class Effort:
    pool: int
    """Passages taken from each source."""
    shortlist: int
    """Candidates that are compared with the query in detail."""
    graph_depth: int
    reranked: int
    """Characters that the reranker may read. With none, only the embedder is asked."""
    caution: float = 0.0
    """Added to the support that STRONG needs."""


EFFORTS = {
    Mode.SIMPLE: Effort(pool=20, shortlist=5, graph_depth=0, reranked=0),
    Mode.BALANCED: Effort(pool=50, shortlist=12, graph_depth=1, reranked=2400),
    Mode.DEEP: Effort(pool=200, shortlist=24, graph_depth=2, reranked=8000, caution=0.1),
}


@dataclass(frozen=True)
class Request:
    text: str
    view: ReaderView
    thresholds: Thresholds
    at: datetime
    """The time that the answer must have been true at."""
    known_at: datetime | None = None
    effort: Effort = EFFORTS[Mode.BALANCED]
    unread: int = 0
    """Changes to the store that the gate has not caught up with."""
    is_hurried: bool = False
    """Whether the effort was lowered, because others are waiting."""

    @property
    def caveats(self) -> tuple[str, ...]:
        behind = "the gate is still reading the store, so the answer is partial: ask again shortly"
        return (behind,) if self.unread else ()


def checked_query(query: str, *, may_be_empty: bool = False) -> str:
    if len(query) > QUERY_LIMIT:
        raise BadInput(
            f"The query has {len(query):,} characters, and the limit is {QUERY_LIMIT:,}.",
            "Send the error or the question alone.",
            reason="QUERY_TOO_LONG",
        )
    query = (printable(query) or query).strip()
    if not query and not may_be_empty:
        raise BadInput("The query is empty.", "Give a problem, an error or a name.")
    return query
