"""`hook`. `main` runs a hook itself, ahead of any parsing that could fail; this is its help."""

import click

from firsthand_gateway.agents import hooks


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("event", nargs=-1, metavar="EVENT")
def hook(event: tuple[str, ...]) -> None:
    """Answer a Claude Code hook; `setup claude` installs them.

    EVENT is SessionStart, UserPromptSubmit, PreToolUse, PreCompact or SessionEnd. The host's JSON
    comes on standard input. The exit status is always 0.
    """
    hooks.run(event)
