"""`ui`."""

import signal
import sys
import webbrowser
from contextlib import suppress

import click

from firsthand.client import Client
from firsthand_gateway.commands import output
from firsthand_gateway.review.web import ReviewServer


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The default is a free one.")
@click.option("--repo", default="", help="The repository whose container and graph to show.")
@click.option("--open", "in_browser", is_flag=True, help="Also open it in the default browser.")
@output.json_option
def ui(port: int, repo: str, in_browser: bool, as_json: bool) -> None:
    """Serve the review page on loopback, until interrupted."""
    with Client(repo) as client, ReviewServer(client, port) as server:
        # Fails here, in one line, on a bad `repo` or a broken config.toml.
        client.status()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        address = {"url": server.url, "port": server.server_port, "token": server.token}
        output.answer(address, f"Review memory at {server.url}\nCtrl-C stops.", as_json=as_json)
        if in_browser:
            webbrowser.open(server.url)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
