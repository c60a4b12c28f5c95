"""What commands print: answers on standard output, progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from firsthand import jsonform
from firsthand.errors import Refused
from firsthand.messages.common import Progress
from firsthand.text.terminal import escaped
from firsthand_gateway.wording import progress_line

# Without a terminal, as in a log, progress is a line this often.
LINE_SECONDS = 3.0

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def answer(value: object, text: str, *, as_json: bool) -> None:
    echo(jsonform.dumps(value) if as_json else text)


def echo(text: str, *, err: bool = False) -> None:
    """Prints text that may hold other people's words or file names."""
    click.echo(escaped(text), err=err)


def confirm(warning: str) -> None:
    if not sys.stdin.isatty():
        raise Refused(warning, "A person must confirm it: use a terminal, or add --yes.")
    click.confirm(f"{escaped(warning)} Go on?", abort=True, err=True)


@contextmanager
def progress() -> Iterator[Callable[[Progress], None]]:
    """Yields a function to report to."""
    if not sys.stderr.isatty():
        yield _line_reporter()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.BarColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("", total=None)
        yield lambda step: display.update(
            task,
            description=escaped(progress_line(step)),
            completed=step.done,
            total=step.total or None,
        )


def _line_reporter() -> Callable[[Progress], None]:
    last, printed = Progress(), 0.0

    def report(step: Progress) -> None:
        nonlocal last, printed
        due = step != last and time.monotonic() - printed > LINE_SECONDS
        if due or step.activity != last.activity:
            last, printed = step, time.monotonic()
            echo(progress_line(step), err=True)

    return report
