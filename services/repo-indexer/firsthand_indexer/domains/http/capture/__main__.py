"""Runs the capture proxy. `firsthand proxy` checks the arguments and becomes this process."""

import asyncio
import ipaddress
import logging
import os
import signal
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
from mitmproxy import master, options
from mitmproxy.addons import core, disable_h2c, next_layer, proxyserver, tlsconfig

from firsthand import home as homes
from firsthand import jsonform
from firsthand.errors import FirsthandError, Refused
from firsthand.messages.runtime import ProxyStatus

from . import settings, store
from .recorder import Recorder
from .store import Captures

LOOPBACK = "127.0.0.1"
EXPIRY_SECONDS = 30.0


@click.command()
@click.argument("root", type=Path)
@click.argument("target")
@click.argument("port", type=int)
@click.option("--insecure", is_flag=True)
@click.option("--json", "as_json", is_flag=True)
def main(root: Path, target: str, port: int, insecure: bool, as_json: bool) -> None:
    # mitmproxy's log would name the URLs that pass, before they are redacted.
    logging.disable()
    try:
        asyncio.run(_serve(homes.current(), root, target, port, insecure, as_json))
    except FirsthandError as error:
        if as_json:
            click.echo(jsonform.dumps(error))
        sys.exit(f"firsthand: {error}")


async def _serve(
    home: Path, root: Path, target: str, port: int, insecure: bool, as_json: bool
) -> None:
    configured, captures = settings.load(home), Captures.of(home, root)
    proxy = master.Master(options.Options(confdir=str(homes.folder(home, "mitmproxy"))))
    server = proxyserver.Proxyserver()
    addons: list[Any] = [core.Core(), server, next_layer.NextLayer(), disable_h2c.DisableH2C()]
    if target.startswith("https:"):
        addons.append(tlsconfig.TlsConfig())
    proxy.addons.add(*addons, Recorder(captures, configured))
    proxy.options.update(
        mode=[f"reverse:{target}@{LOOPBACK}:{port}"],
        # Lazily, so that a target which is down gives a 502 that is captured.
        connection_strategy="lazy",
        # An application on this machine then redirects to the proxy, and not past it.
        keep_host_header=_is_local(urlsplit(target).hostname or ""),
        ssl_insecure=insecure,
    )
    if not await server.setup_servers():
        raise Refused(
            f"Cannot listen on {LOOPBACK}:{port}.", "Choose another --port.", reason="PORT_IN_USE"
        )
    await proxy.running()
    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    url = f"http://{LOOPBACK}:{server.listen_addrs()[0][1]}"
    status = ProxyStatus(url=url, target=target, pid=os.getpid())
    with captures.announced(status):
        text = f"Listening on {url} and forwarding to {target}, for {root}. Ctrl-C stops it."
        click.echo(jsonform.dumps(status) if as_json else text)
        while not stopped.is_set():
            await asyncio.to_thread(store.expire_all, home, datetime.now(UTC))
            with suppress(TimeoutError):
                await asyncio.wait_for(stopped.wait(), EXPIRY_SECONDS)
    await proxy.done()


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


if __name__ == "__main__":
    main()
