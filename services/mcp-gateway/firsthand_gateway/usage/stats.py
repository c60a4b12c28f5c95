"""Joins this machine's counts and marks with the memories that can be read from here."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import Protocol, TypeVar

from firsthand import paging
from firsthand.client import Client
from firsthand.messages.memory import Correction, Memory
from firsthand.messages.recall import Verdict
from firsthand_gateway.usage import counts, marks
from firsthand_gateway.wording import day

# Of these, only `redate` is also made by `adopt`, when a text leaves its file.
CORRECTING = ("invalidate", "replace", "redate", "settle")


@dataclass(frozen=True)
class Use:
    id: str
    text: str
    stored: str
    strong: int
    lead: int
    given: int
    helpful: int
    wrong: int

    @property
    def times(self) -> int:
        return self.strong + self.lead + self.given


@dataclass(frozen=True)
class Stats:
    since: str
    """The first day with a count."""
    verdicts: dict[str, int]
    """Of `recall`, in all repositories. The rest is of the memories that can be read from here."""
    memories: int
    recalled: int
    given: int
    confirmed: int
    corrected: int
    helpful: int
    wrong: int
    used: list[Use]
    never_used: list[Use]


def gather(client: Client, since: str) -> Stats:
    first, times = counts.totals(client.home, since)
    listings = _pages(
        lambda page: client.list_memories(history=True, limit=paging.MAX_LIMIT, page=page)
    )
    stored = {memory.id: memory for listing in listings for memory in listing.memories}
    log = _pages(lambda page: client.list_corrections(limit=paging.MAX_LIMIT, page=page))
    made = [it for each in log for it in each.corrections if day(it.made_at) >= since]
    made = [each for each in made if not each.undone_by and each.target in stored]
    marked = [each for each in marks.read(client.home) if each.made_at >= since]
    votes = Counter((each.memory, each.mark) for each in marked)
    uses = [
        Use(
            id=each.id,
            text=each.text,
            stored=day(each.recorded_at),
            strong=times["strong"][each.id],
            lead=times["lead"][each.id],
            given=times["given"][each.id],
            helpful=votes[each.id, "helpful"],
            wrong=votes[each.id, "wrong"],
        )
        for each in stored.values()
    ]
    current = {each.id for each in stored.values() if _is_current(each)}
    unused = [it for it in uses if it.id in current and not (it.times or it.helpful or it.wrong)]
    return Stats(
        since=first,
        verdicts={each: times["verdict"][each] for each in Verdict if each},
        memories=len(current),
        recalled=sum(bool(each.strong or each.lead) for each in uses),
        given=sum(bool(each.given) for each in uses),
        confirmed=len({each.target for each in made if each.action == "confirm"}),
        corrected=len({each.target for each in made if _corrects(each, stored[each.target])}),
        helpful=sum(each.mark == "helpful" for each in marked),
        wrong=sum(each.mark == "wrong" for each in marked),
        used=sorted(
            (it for it in uses if it.times or it.helpful or it.wrong), key=lambda it: -it.times
        ),
        never_used=sorted(unused, key=lambda each: each.stored),
    )


class _Page(Protocol):
    @property
    def next_page(self) -> int | None: ...


Page = TypeVar("Page", bound=_Page)


def _pages(fetch: Callable[[int], Page]) -> Iterator[Page]:
    for page in map(fetch, count(1)):
        yield page
        if not page.next_page:
            return


def _is_current(memory: Memory) -> bool:
    return not (memory.invalidated or (memory.valid_to and memory.valid_to <= datetime.now(UTC)))


def _corrects(correction: Correction, memory: Memory) -> bool:
    from_file = memory.source and memory.source.kind in ("rule", "adr", "import")
    return correction.action in CORRECTING and not (from_file and correction.action == "redate")
