"""Sets of line numbers as the bits of an integer, since a report holds one for each test."""

from collections.abc import Iterable, Iterator
from itertools import groupby

# No source file is longer, and a set's size grows with its highest line.
LAST_LINE = 1_000_000

Lines = int


def lines_of(numbers: Iterable[int]) -> Lines:
    lines = 0
    for number in numbers:
        lines |= span(number, number)
    return lines


def span(first: int, last: int) -> Lines:
    if last > LAST_LINE:
        raise ValueError(f"it names line {last}, and the limit is {LAST_LINE:,}")
    first = max(first, 1)
    return (1 << last + 1) - (1 << first) if first <= last else 0


def numbers_in(lines: Lines) -> Iterator[int]:
    while lines:
        lowest = lines & -lines
        yield lowest.bit_length() - 1
        lines ^= lowest


def ranges(lines: Lines, bridged: Lines = 0) -> list[str]:
    """Such as `3` and `12-14`. A range runs on over the lines in `bridged`."""
    spelt = []
    for _, run in groupby(enumerate(numbers_in(lines | bridged)), lambda pair: pair[1] - pair[0]):
        if own := [number for _, number in run if lines >> number & 1]:
            spelt.append(f"{own[0]}-{own[-1]}" if len(own) > 1 else str(own[0]))
    return spelt
