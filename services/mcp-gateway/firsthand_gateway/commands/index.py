"""`index`."""

import threading
from contextlib import suppress

import click

from firsthand import config, home
from firsthand.client import Client
from firsthand.errors import FirsthandError
from firsthand.process import launch
from firsthand_gateway.commands import output
from firsthand_gateway.operations.status import repo_lines


@click.command()
@click.argument("path", default="")
@click.option("--repo", default="", help="The same as PATH.")
@output.json_option
def index(path: str, repo: str, as_json: bool) -> None:
    """Index the repository that holds PATH (default: the working directory).

    Returns when code, declared routes and SQL files can be queried. History, and in a large
    repository the code that requests those routes, follow in the background.
    """
    outcome = None
    # The gateway would start the indexer only once it had started itself.
    threading.Thread(target=_start_indexer, daemon=True).start()
    with Client() as client, output.progress() as report:
        for event in client.index(path or repo):
            if event.progress:
                report(event.progress)
            outcome = event.repo or outcome
    if outcome:
        output.answer(outcome, "\n".join(repo_lines(outcome)), as_json=as_json)


def _start_indexer() -> None:
    with suppress(FirsthandError, OSError):  # The gateway tries again, and reports a failure.
        config.read(home.current())
        launch.ensure(home.current(), home.INDEXER)
