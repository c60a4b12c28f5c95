"""The `mcp` command."""

import gc

import click

PROFILES = ["all", "core", "local", "memory"]
PROFILE_HELP = (
    "The tools to offer: ten for everyday work (core), those for code (local), those for memory, "
    "or all (the default)."
)


@click.command()
@click.option(
    "--profile",
    type=click.Choice(PROFILES),
    default="all",
    help=PROFILE_HELP,
)
@click.option("--json", "as_json", is_flag=True, help="Make each result's text one JSON object.")
def mcp(profile: str, as_json: bool) -> None:
    """Serve MCP on standard input and output."""
    # A host allows seconds for the start, and collecting during the SDK's import wastes them.
    gc.disable()
    from firsthand_gateway.mcp import server
    from firsthand_gateway.operations.entry import Profile

    gc.freeze()
    gc.enable()
    server.serve(Profile[profile.upper()], as_json=as_json)
