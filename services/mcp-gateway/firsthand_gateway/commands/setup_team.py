"""`setup team`."""

import errno
import socket
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import click

from firsthand import config
from firsthand import home as homes
from firsthand.errors import BadInput, Refused
from firsthand.messages.team import FoundTeamRequest, FoundTeamResponse, TeamService
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand_gateway.commands import output, setup_machine
from firsthand_gateway.deploy import units
from firsthand_gateway.deploy.config_edits import configure
from firsthand_gateway.team import addresses
from firsthand_gateway.wording import counted

EVERY_INTERFACE = ("0.0.0.0", "::")
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option("--listen", metavar="HOST:PORT", help="Where to serve, such as 0.0.0.0:7443.")
@click.option("--address", metavar="HOST:PORT", help="What members connect to, if that differs.")
@click.option("--http", metavar="HOST:PORT", help="Also serve MCP, health and metrics over HTTPS.")
@click.option("--database", metavar="URL", help="Move the memory into this PostgreSQL database.")
@click.option("--cert", type=FILE, help="A certificate in PEM. Without one, one is made.")
@click.option("--key", type=FILE, help="Its key.")
@click.option("--owner", default="", help="Your name on the team; the default is your user's.")
@click.option("--dry-run", is_flag=True, help="Only show what the team would see.")
@click.option("--remove", is_flag=True, help="Close the port. Memory and members stay.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@output.json_option
def team(
    listen: str | None,
    address: str | None,
    http: str | None,
    database: str | None,
    cert: Path | None,
    key: Path | None,
    owner: str,
    dry_run: bool,
    remove: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Serve this machine's memory to a team, whose members each have their own token."""
    # Every `setup` loads this module, and only this one needs `cryptography`.
    from firsthand_gateway.team import certificates

    home = homes.current()
    if host := config.memory_host(home):
        raise Refused(f"This machine's memory is kept on {host}.", "Run this on that machine.")
    if remove:
        configure(home, {"team": {"listen": ""}} if config.team(home).listen else {})
        return setup_machine.uninstall(home, units.TEAM).show(as_json=as_json)
    settings = _settings(home, listen, address, cert, key)
    if settings.cert:
        certificates.check(home / settings.cert, home / settings.key)
    if http and http != settings.http:
        if addresses.split(http)[1] == addresses.split(settings.listen)[1]:
            raise BadInput("--http and --listen name the same port.", "Give each its own.")
        _check_free(home, http, "--http", settings.http)
    # First, since the database may hold a team already.
    for note in _move(home, database, dry_run=dry_run, yes=yes) if database else ():
        output.echo(note, err=as_json)
    outlook = _found(home, FoundTeamRequest(owner=owner, dry_run=True))
    shown = _described(outlook)
    if dry_run:
        return output.answer(outlook, f"{shown}\nNothing was changed.", as_json=as_json)
    output.echo(shown, err=as_json)
    if not (yes or outlook.existed):
        output.confirm(f"This serves memory to a team on {settings.listen}.")
    notes = [] if outlook.existed else setup_machine.keep_transcripts_private(home)
    outlook = _found(home, FoundTeamRequest(owner=owner))
    chosen = {name: getattr(settings, name) for name in ("listen", "address", "cert", "key")}
    given = {name: value for name, value in chosen.items() if value}
    given |= {} if http is None else {"http": http}
    configure(home, {"team": given, "identity": {"user": outlook.owner}})
    if not settings.cert:
        certificates.make(home, settings.address)
    setup_machine.rotate_backups(home)
    outcome = setup_machine.install(home, units.TEAM)
    outcome.notes += notes
    if served := config.team(home).http:
        url = f"https://{settings.address.rpartition(':')[0]}:{addresses.split(served)[1]}/mcp"
        outcome.notes.append(
            f"Agents without Firsthand connect to {url} with a token from `firsthand member add "
            f"NAME --token`. The certificate is {certificates.files(home)[0]}."
        )
    outcome.notes.append(
        f"The team connects to {settings.address}, and you are its admin {outlook.owner}. "
        "Next: firsthand member add NAME --role writer"
    )
    answer = {**asdict(outcome), "address": settings.address, "team": outlook}
    lines = [*(f"Wrote {path}" for path in outcome.units), *outcome.notes]
    return output.answer(answer, "\n".join(lines), as_json=as_json)


def _settings(
    home: Path, listen: str | None, address: str | None, cert: Path | None, key: Path | None
) -> config.Team:
    known = config.team(home)
    if bool(cert) != bool(key):
        raise BadInput("--cert and --key go together.", "Give both, or neither to have one made.")
    if not (listen := listen or known.listen):
        raise BadInput("No port was named.", "Add --listen HOST:PORT, such as 0.0.0.0:7443.")
    host, port = addresses.split(listen)
    if not (address := address or (known.address if listen == known.listen else "")):
        address = f"{socket.getfqdn()}:{port}" if host in EVERY_INTERFACE else listen
    addresses.split(address)
    _check_free(home, listen, "--listen", known.listen)
    if cert and key:
        known = replace(known, cert=str(cert.absolute()), key=str(key.absolute()))
    return replace(known, listen=listen, address=address)


def _check_free(home: Path, listen: str, option: str, present: str) -> None:
    host, port = addresses.split(listen)
    is_ours = present.endswith(f":{port}") and launch.running(home, homes.PORT)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if not (is_ours and error.errno == errno.EADDRINUSE):
            cause = str(error.strerror).partition(" (")[0]
            raise Refused(
                f"Cannot listen on {listen}: {cause}.", f"Give another {option}."
            ) from error


def _move(home: Path, url: str, *, dry_run: bool, yes: bool) -> list[str]:
    from firsthand import postgresql
    from firsthand_gateway.deploy import database

    is_new, plan = database.is_new(home, url), f"the memory into {postgresql.shown(url)}."
    if dry_run:
        return [f"This would move {plan}"] if is_new else []
    if not is_new:
        # Its password or its options may have changed.
        database.save(home, url)
        return []
    if not yes:
        output.confirm(f"This moves {plan}")
    return database.move(home, url)


def _found(home: Path, request: FoundTeamRequest) -> FoundTeamResponse:
    with closing(Peer(home, homes.AUTHORITY)) as authority:
        return authority.call(TeamService.found_team, request)


def _described(outlook: FoundTeamResponse) -> str:
    if outlook.existed:
        return f"This memory is a team's already, and its owner is {outlook.owner}."
    seen = counted(outlook.shared_memories, "global memory", "global memories")
    lines = [f"The team will see {seen} stored by `remember`{':' if outlook.latest else '.'}"]
    lines += [f"  {' '.join(text.split())}" for text in outlook.latest]
    if (more := outlook.shared_memories - len(outlook.latest)) > 0:
        lines.append(f"  and {more:,} more, which `firsthand ui` lists")
    lines.append(
        f"These stay yours until you share them: your user scope, "
        f"{counted(outlook.private_episodes, 'episode')} from transcripts and notes, "
        f"{counted(outlook.private_memories, 'memory', 'memories')} taken from those, and "
        f"{counted(len(outlook.containers), 'container')}."
    )
    return "\n".join([*lines, *(f"  {name}" for name in outlook.containers)])
