"""`stats`."""

from collections.abc import Iterator
from datetime import UTC, datetime

import click

from firsthand.client import Client
from firsthand.text import dates
from firsthand_gateway.commands import output
from firsthand_gateway.usage.stats import Stats, Use, gather
from firsthand_gateway.wording import counted, cut, day

TEXT_CHARACTERS = 90


@click.command()
@click.option("--since", default="", metavar="DATE", help="Count from this day on.")
@click.option("--limit", default=5, type=click.IntRange(0), help="Memories in each list (5).")
@output.json_option
def stats(since: str, limit: int, as_json: bool) -> None:
    """Show what was recalled, given to agents, confirmed and corrected, and what never is.

    The counts are this machine's, and stay on it. --json lists every memory.
    """
    with Client() as client:
        found = gather(client, day(dates.parse(since, datetime.now(UTC))) if since else "")
    output.answer(found, "\n".join(_lines(found, limit)), as_json=as_json)


def _lines(found: Stats, limit: int) -> Iterator[str]:
    verdicts = ", ".join(f"{times:,} {name}" for name, times in found.verdicts.items())
    asked = counted(sum(found.verdicts.values()), "recall")
    yield (
        f"Since {found.since}, on this machine: {asked} ({verdicts})."
        if found.since
        else ("Nothing has been recalled or given on this machine yet.")
    )
    yield f"Answers marked: {found.helpful:,} helpful, {found.wrong:,} wrong."
    yield f"Memories that can be read from here: {found.memories:,} current."
    totals = {
        "recalled": found.recalled,
        "given to agents unasked": found.given,
        "confirmed": found.confirmed,
        "corrected": found.corrected,
        "never recalled or given": len(found.never_used),
    }
    yield from (f"  {number:>6,} {name}" for name, number in totals.items())
    wrong = sorted((each for each in found.used if each.wrong), key=lambda each: -each.wrong)
    lists = {"Most used": found.used, "Marked wrong": wrong, "Never used": found.never_used}
    for title, uses in ((title, uses) for title, uses in lists.items() if uses[:limit]):
        yield f"{title}{f' ({limit} of {len(uses):,})' if len(uses) > limit else ''}:"
        yield from map(_line, uses[:limit])


def _line(use: Use) -> str:
    times = {"STRONG": use.strong, "lead": use.lead, "given": use.given}
    times |= {"helpful": use.helpful, "wrong": use.wrong}
    said = ", ".join(f"{number:,} {name}" for name, number in times.items() if number)
    text = cut(" ".join(use.text.split()), TEXT_CHARACTERS)
    return f"  {use.id} ({said or f'stored {use.stored}'}) {text}"
