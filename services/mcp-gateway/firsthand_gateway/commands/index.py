"""`index`."""

import click

from firsthand.client import Client
from firsthand_gateway.commands import output
from firsthand_gateway.operations.status import repo_lines


@click.command()
@click.argument("path", default="")
@click.option("--repo", default="", help="The same as PATH.")
@output.json_option
def index(path: str, repo: str, as_json: bool) -> None:
    """Index the repository that holds PATH (default: the working directory).

    Returns when code, declared routes and SQL files can be queried; history follows in the
    background.
    """
    outcome = None
    with Client() as client, output.progress() as report:
        for event in client.index(path or repo):
            if event.progress:
                report(event.progress)
            outcome = event.repo or outcome
    if outcome:
        output.answer(outcome, "\n".join(repo_lines(outcome)), as_json=as_json)
