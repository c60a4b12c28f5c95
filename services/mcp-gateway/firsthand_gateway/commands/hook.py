"""`hook`. `main` runs a hook itself, ahead of any parsing that could fail; this is its help."""

import click

from firsthand_gateway.agents import hooks
from firsthand_gateway.agents.registry import FIRST_HOST


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("event", nargs=-1, metavar="EVENT")
@click.option("--host", default=FIRST_HOST, show_default=True, help="Whose event it is.")
def hook(event: tuple[str, ...], host: str) -> None:
    """Answer an agent's hook; `setup` installs them.

    EVENT is the host's name for it, such as SessionStart. The host's JSON comes on standard input.
    The exit status is always 0.
    """
    hooks.run([*event, "--host", host])
