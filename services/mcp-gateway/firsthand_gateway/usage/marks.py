"""Answers that someone marked as helpful or wrong. Only here is a query kept."""

import fcntl
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from firsthand import home as homes
from firsthand import repository
from firsthand.errors import Refused
from firsthand.files import write_atomically
from firsthand.messages.common import Repository
from firsthand.messages.recall import TrialQuery, Verdict

PREFIX = "k_"
ID_DIGITS = 12
WITHOUT_QUERY = (
    "No recent query gave it, so `eval --marks` cannot score this mark. Give the query in `text`."
)


@dataclass(frozen=True, kw_only=True)
class Mark:
    id: str
    mark: str
    """`helpful` or `wrong`."""
    memory: str
    """Empty when the answer was a MISS."""
    query: str
    """Empty when the memory was given unasked."""
    verdict: str = ""
    """What the answer called this memory, if that is known."""
    instead: str = ""
    """The memory that should have been given."""
    reason: str = ""
    made_at: str
    as_of: str = ""
    repository: list[str]
    """Its aliases."""

    def is_of(self, here: Repository | None) -> bool:
        if not (here and self.repository):
            return not (here or self.repository)
        return repository.same(here, Repository(aliases=tuple(self.repository)))


def is_id(text: str) -> bool:
    return bool(re.fullmatch(rf"{PREFIX}[0-9a-f]{{{ID_DIGITS}}}", text))


def path_of(home: Path) -> Path:
    return home / "usage" / "marks.jsonl"


def read(home: Path) -> list[Mark]:
    path = path_of(home)
    try:
        return [Mark(**json.loads(line)) for line in path.read_bytes().splitlines() if line.strip()]
    except FileNotFoundError:
        return []
    except (ValueError, TypeError) as error:
        raise Refused(f"{path} has a line that is not a mark.", "Mend or delete it.") from error


def add(home: Path, mark: Mark) -> None:
    with _rewriting(home) as marks:
        marks[:] = [*(each for each in marks if each.id != mark.id), mark]


def remove(home: Path, goes: Callable[[Mark], bool]) -> int:
    if not path_of(home).exists():
        return 0
    with _rewriting(home) as marks:
        before, marks[:] = len(marks), [each for each in marks if not goes(each)]
        return before - len(marks)


def trials(marks: Iterable[Mark]) -> Iterator[TrialQuery]:
    """A query for `eval` from all the marks on it. The latest mark on a memory stands."""
    asked = defaultdict(list)
    for mark in (each for each in marks if each.query):
        asked[mark.query, mark.as_of].append(mark)
    for (query, as_of), made in asked.items():
        latest = {each.memory: each for each in made}.values()
        right = [it.memory if it.mark == "helpful" else it.instead for it in latest]
        answers = [each for each in right if each.startswith("m_")]
        # A wrong lead or a wrong MISS does not say whether something else deserved STRONG.
        deserves_none = any(
            (it.mark, it.verdict) in (("wrong", Verdict.STRONG), ("helpful", Verdict.MISS))
            for it in latest
        )
        if answers or deserves_none:
            yield TrialQuery(
                id=made[-1].id,
                category=f"marked {made[-1].mark}",
                query=query,
                answer=answers[-1] if answers else "",
                other_answers=tuple(answers[:-1]),
                # The memory may have been superseded since.
                as_of=as_of or made[-1].made_at,
            )


@contextmanager
def _rewriting(home: Path) -> Iterator[list[Mark]]:
    with (homes.folder(home, "usage") / "marks.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        marks = read(home)
        yield marks
        lines = "".join(f"{json.dumps(asdict(each), ensure_ascii=False)}\n" for each in marks)
        write_atomically(path_of(home), lines.encode())
