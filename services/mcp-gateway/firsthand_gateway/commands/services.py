"""`up`, `down` and `serve`."""

import os
import time
from typing import TYPE_CHECKING, NoReturn

import click

from firsthand import config
from firsthand import home as homes
from firsthand.messages.common import Progress
from firsthand.messages.lifecycle import ServiceState
from firsthand.process import launch
from firsthand_gateway.commands import output

if TYPE_CHECKING:
    from firsthand.messages.gateway import StatusResponse

POLL_SECONDS = 0.25
# A service that is importing its models can miss a few status calls on a busy machine.
SILENCE_SECONDS = 60.0


@click.command()
@output.json_option
def up(as_json: bool) -> int:
    """Start the services, and return when all are ready, models too."""
    from firsthand_gateway.operations.status import service_line

    home = homes.current()
    config.read(home)
    for service in homes.SERVICES:
        launch.ensure(home, service)
    if config.team(home).listen:
        launch.ensure(home, homes.PORT)
    status = _settled()
    lines = [service_line(name, service) for name, service in status.services.items()]
    output.answer(status, "\n".join(lines), as_json=as_json)
    return int(any(each.state is not ServiceState.READY for each in status.services.values()))


@click.command()
@output.json_option
def down(as_json: bool) -> None:
    """Stop this machine's services."""
    home = homes.current()
    stopped = [service for service in homes.STOP_ORDER if launch.stop(home, service)]
    text = f"Stopped {', '.join(stopped)}." if stopped else "Nothing was running."
    output.answer({"stopped": stopped}, text, as_json=as_json)


@click.command()
@click.argument("service", type=click.Choice(list(homes.MODULES)))
@output.json_option
def serve(service: str, as_json: bool) -> NoReturn:
    """Run a service, tunnel or port in the foreground, with its JSON log on standard error."""
    command = launch.command(service)
    os.execv(command[0], command)


def _settled() -> "StatusResponse":
    from firsthand.client import Client

    heard = time.monotonic()
    with Client("/") as client, output.progress() as report:
        while True:
            status = client.status()
            waiting = {
                name: service
                for name, service in status.services.items()
                if service.state is ServiceState.LOADING
                or (service.state is ServiceState.UNREACHABLE and service.pid)
            }
            if any(service.state is ServiceState.LOADING for service in waiting.values()):
                heard = time.monotonic()
            if not waiting or time.monotonic() - heard > SILENCE_SECONDS:
                return status
            name, service = next(iter(waiting.items()))
            report(service.progress or Progress(activity=f"starting {name}"))
            time.sleep(POLL_SECONDS)
