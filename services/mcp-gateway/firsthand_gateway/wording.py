"""Formats the counts, dates and phrases that several answers share."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from firsthand.confidence import RESOLVED
from firsthand.messages.common import Progress, Remembered, State
from firsthand.messages.memory import Episode, Source


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def day(moment: datetime | None) -> str:
    return moment.astimezone(UTC).date().isoformat() if moment else "unknown"


def evidence(derivation: str, confidence: float) -> str:
    """How an edge was found, with a guess marked as one."""
    return f"{'' if confidence >= RESOLVED else 'guess: '}{derivation} {confidence:.2g}"


def more(shown: int, total: int, next_page: int | None) -> Iterator[str]:
    """Says how to get the rest of a list, when there is a rest."""
    if next_page:
        yield f"{shown:,} of {total:,} shown. For the rest: page={next_page}, or a larger limit."
    elif total and not shown:
        yield f"That page is past the end of the {counted(total, 'result')}."


def caveats(state: State, notes: Iterable[str]) -> Iterator[str]:
    """The closing lines of an answer that is incomplete or out of date."""
    if state not in (State.READY, State.UNSPECIFIED):
        yield f"State: {state}."
    yield from notes


def command_lines(quick: Iterable[str], commands: Iterable[str]) -> Iterator[str]:
    yield from (f"Only the surest tests: {command}" for command in quick)
    yield from (f"Run the tests: {command}" for command in commands)


def progress_line(progress: Progress) -> str:
    done, total, unit = progress.done, progress.total, progress.unit
    if unit == "bytes":
        done, total, unit = done // 10**6, total // 10**6, "MB"
    amount = f"{done:,}/{total:,} {unit}" if total else f"{done:,} {unit}" if done else ""
    return f"{progress.activity} {amount}".strip()


def change_report(path: object, diff: str, *, dry_run: bool = False) -> str:
    return f"{'Would change' if dry_run else 'Changed'} {path}:\n{diff}\n"


def remembered_section(memories: Iterable[Remembered]) -> Iterator[str]:
    for position, memory in enumerate(memories):
        if position == 0:
            yield "Remembered (from memory, not from the code):"
        warning = f" ({memory.warning})" if memory.warning else ""
        yield f"  {memory.kind} {memory.id} on {memory.about}: {memory.text}{warning}"


def said_by(source: Source | Episode) -> str:
    """On a team. The ref of what `remember` stored names its member already."""
    return f", from {source.member}" if source.member and source.kind != "manual" else ""
