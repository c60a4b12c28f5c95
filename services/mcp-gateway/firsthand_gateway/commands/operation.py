"""Makes a command of an entry in the operation table."""

from typing import Any

import click

from firsthand.errors import quoted
from firsthand_gateway.commands.output import json_option
from firsthand_gateway.operations.arguments import Argument
from firsthand_gateway.operations.entry import Operation

METAVARS = {"integer": "N", "number": "X"}
# The exit status when `--fail-on` applies. An error is 1, and wrong usage 2.
FOUND_FAULTS = 3


def command_for(operation: Operation[Any, Any]) -> click.Command:
    positional = (*operation.required, *operation.optional)

    def run(words: tuple[str, ...], as_json: bool, **options: Any) -> None:
        from firsthand.client import Client

        given = {name: value for name, value in options.items() if value not in (None, ())}
        free = [name for name in positional if name not in given]
        if len(words) > len(free):
            flags = [word for word in words if word.startswith("-")]
            raise click.UsageError(
                f"No such option {quoted(flags[0])}."
                if flags
                else f"Did not expect {quoted(words[len(free)])}; put quotes around several words."
            )
        given.update(zip(free, words, strict=False))
        request = operation.request(given)
        with Client() as client:
            response = client.call(operation.method, request)
        click.echo(operation.text(request, response, as_json=as_json))
        if failures := operation.failures(request, response):
            click.echo(f"Failed: {failures}.", err=True)
            raise click.exceptions.Exit(FOUND_FAULTS)

    usage = [name.upper() for name in operation.required]
    usage += [f"[{name.upper()}]" for name in operation.optional]
    return json_option(
        click.Command(
            operation.name,
            callback=run,
            help=operation.summary,
            params=[
                click.Argument(["words"], nargs=-1, metavar=" ".join(usage)),
                *map(_option, operation.arguments.values()),
            ],
            # People recall by a flag's name: `firsthand recall --frozen-lockfile`.
            context_settings={"ignore_unknown_options": positional[:1] == ("query",)},
        )
    )


class _Option(click.Option):
    """Takes `--as-of` and the tool's own spelling, `--as_of`, and lists only the first."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        value = "" if self.is_flag else f" {self.metavar}"
        return f"{self.opts[0]}{value}", self.help or ""


def _option(argument: Argument) -> click.Option:
    spellings = dict.fromkeys((argument.name.replace("_", "-"), argument.name))
    return _Option(
        [*(f"--{spelling}" for spelling in spellings), argument.name],
        help=argument.doc,
        metavar="|".join(argument.choices) or METAVARS.get(argument.json_type, "TEXT"),
        is_flag=argument.json_type == "boolean",
        default=None,
        multiple=argument.json_type == "array",
    )
