"""`proxy`."""

import os
import re
import sys
from pathlib import Path
from typing import NoReturn

import click

from firsthand import home as homes
from firsthand import repository
from firsthand.errors import BadInput, Refused
from firsthand_gateway.commands import output

# Named and not imported: it is the indexer's.
CAPTURE = "firsthand_indexer.domains.http.capture"
MITMPROXY_NEEDS = (3, 12)
MAX_PORT = 65535

_TARGET = re.compile(r"(?:(https?)://)?([\w.-]+|\[[0-9a-f:]+\])?(?::(\d{1,5}))?/?", re.IGNORECASE)


@click.command()
@click.option("--target", required=True, metavar="URL", help="The application to forward to.")
@click.option(
    "--port",
    type=click.IntRange(0, MAX_PORT),
    default=0,
    help="The port to listen on, at 127.0.0.1. The default is any free one.",
)
@click.option("--repo", default="", help="Any path inside the application's repository.")
@click.option("--insecure", is_flag=True, help="Accept an https target's certificate unchecked.")
@output.json_option
def proxy(target: str, port: int, repo: str, insecure: bool, as_json: bool) -> NoReturn:
    """Capture HTTP traffic on its way to an application, until interrupted.

    The first line of output has the address to send requests to. `firsthand requests` shows them,
    with secrets redacted, for 30 minutes.
    """
    if sys.version_info < MITMPROXY_NEEDS:
        raise Refused(
            "Capture needs Python 3.12 or later, as mitmproxy does, and this is 3.11.",
            "Install Firsthand under 3.12; declared routes work without it.",
            reason="PYTHON_TOO_OLD",
        )
    root = repository.work_tree(homes.current(), str(Path(repo).expanduser().absolute()))
    flags = [flag for flag, is_set in (("--insecure", insecure), ("--json", as_json)) if is_set]
    arguments = [str(root), _origin(target, port), str(port), *flags]
    os.execv(sys.executable, [sys.executable, "-P", "-m", CAPTURE, *arguments])


def _origin(target: str, own_port: int) -> str:
    """`8000`, `:8000` and `localhost:8000` all mean an application on this machine."""
    found = _TARGET.fullmatch(f":{target}" if target.isdecimal() else target.strip())
    if not found or not (found[2] or found[3]) or not 0 < int(found[3] or 1) <= MAX_PORT:
        raise BadInput(
            "--target must be an http or https address, with no path and no login.",
            "Give one such as http://127.0.0.1:8000.",
        )
    scheme, host, port = (found[1] or "http").lower(), found[2] or "127.0.0.1", found[3]
    if host in ("127.0.0.1", "localhost") and port == str(own_port):
        raise BadInput("--port is the target's own port.", "Choose another, or leave it out.")
    return f"{scheme}://{host}:{port}" if port else f"{scheme}://{host}"
