"""`setup server` and `setup laptop`."""

import sys
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

import click

from firsthand import config
from firsthand import home as homes
from firsthand.errors import BadInput, FirsthandError, Refused, Unavailable
from firsthand.messages.lifecycle import ServiceState
from firsthand.process import launch, systemd
from firsthand_gateway.commands import output
from firsthand_gateway.deploy import memory_merge, ssh, tunnel, units
from firsthand_gateway.deploy.config_edits import configure
from firsthand_gateway.service.joins.status import describe
from firsthand_gateway.wording import counted

CONNECT_SECONDS = 20.0
KEPT_BACKUPS = 14
LINGER = (
    "User units stop when you log out. To keep them running, and start them at boot: "
    "loginctl enable-linger"
)

remove_option = click.option("--remove", is_flag=True, help="Take the units out. Memory stays.")


@dataclass
class Outcome:
    role: str
    units: list[str] = field(default_factory=list)
    systemd: bool = False
    notes: list[str] = field(default_factory=list)

    def show(self, *, as_json: bool) -> None:
        lines = [*(f"Wrote {path}" for path in self.units), *self.notes]
        output.answer(self, "\n".join(lines), as_json=as_json)


@click.command()
@remove_option
@output.json_option
def server(remove: bool, as_json: bool) -> None:
    """Keep memory on this always-on host, with a daily backup."""
    home = homes.current()
    _refuse_on_a_team(home)
    if remove:
        return uninstall(home, units.SERVER).show(as_json=as_json)
    if host := config.server(home).host:
        raise Refused(
            f"This machine's memory is kept on {host}.",
            "Run `firsthand setup laptop --remove` first.",
        )
    rotate_backups(home)
    outcome = install(home, units.SERVER)
    outcome.notes.append("On each laptop, run: firsthand setup laptop --memory-host THIS_HOST")
    return outcome.show(as_json=as_json)


@click.command()
@click.option("--memory-host", metavar="HOST", help="The server, as `ssh` takes it.")
@click.option("--memory-home", default="", help="Its FIRSTHAND_HOME, when not ~/.firsthand.")
@click.option("--ssh-option", multiple=True, help="A word for ssh's command line, such as -p2222.")
@click.option("--no-ingest", is_flag=True, help="Do not ingest agents' transcripts on a timer.")
@remove_option
@output.json_option
def laptop(
    memory_host: str | None,
    memory_home: str,
    ssh_option: tuple[str, ...],
    no_ingest: bool,
    remove: bool,
    as_json: bool,
) -> None:
    """Use the memory on a server, and merge this machine's own into it."""
    home = homes.current()
    if remove:
        return uninstall(home, units.LAPTOP).show(as_json=as_json)
    _refuse_on_a_team(home)
    remote = _reach(config.server(home), memory_host, memory_home, ssh_option)
    # Hostnames change with the network, and refs to files must keep naming this machine.
    identity = {"machine": config.identity(home).machine}
    configure(home, {"identity": identity, "server": vars(remote)})
    stop_all(home)
    memory_merge.set_aside(home)
    outcome = install(home, replace(units.LAPTOP, jobs=()) if no_ingest else units.LAPTOP)
    try:
        _await_memory(home)
        for former in memory_merge.unmerged(home):
            added = sum(memory_merge.merge(home, former).added.values())
            outcome.notes.append(
                f"Merged this machine's memory into {remote.host}'s "
                f"({counted(added, 'new record')}). The old store is kept in {former}."
            )
    except FirsthandError as error:
        raise Unavailable(str(error), "Nothing is lost; run this again to finish.") from error
    outcome.notes.append(
        f"Memory is now kept on {remote.host}, for the user {config.identity(home).user!r} "
        "([identity] in config.toml; give each of your machines the same)."
    )
    return outcome.show(as_json=as_json)


def rotate_backups(home: Path) -> None:
    if "keep" not in config.read(home).get("backup", {}):
        configure(home, {"backup": {"keep": KEPT_BACKUPS}})


def keep_transcripts_private(home: Path) -> list[str]:
    """A scope that was chosen for one person's memory is no consent to show a team."""
    if (scope := config.read(home).get("ingest", {}).get("scope", "")) in ("", "user"):
        return []
    configure(home, {"ingest": {"scope": "user"}})
    return [f"[ingest] scope was {scope}, and is now user. Change it back to share transcripts."]


def _refuse_on_a_team(home: Path) -> None:
    team = config.team(home)
    if team.joined or team.listen:
        undo = "leave" if team.joined else "setup team --remove"
        raise Refused(
            f"This machine {'has joined' if team.joined else 'serves'} a team.",
            f"Run `firsthand {undo}` first.",
        )


def _reach(
    known: config.Server, host: str | None, remote_home: str, options: tuple[str, ...]
) -> config.Server:
    """Checks the server before anything here is changed."""
    if not (host or known.host):
        raise BadInput("No server was named.", "Add --memory-host HOST.")
    remote = known if host in (None, known.host) else config.Server(host=str(host))
    remote = replace(remote, ssh_options=options or remote.ssh_options)
    if remote_home or not remote.sockets:
        remote = replace(remote, sockets=str(ssh.find_sockets(remote, remote_home)))
    if not ssh.has_socket(remote, homes.AUTHORITY):
        raise Unavailable(
            f"{remote.host} is not serving memory.", "Run `firsthand setup server` there."
        )
    return remote


def _await_memory(home: Path) -> None:
    deadline = time.monotonic() + CONNECT_SECONDS
    while (status := describe(home, homes.AUTHORITY)).state is ServiceState.UNREACHABLE:
        if time.monotonic() > deadline:
            cause = tunnel.last_failure(home) or "sshd must have AllowStreamLocalForwarding"
            raise Unavailable(f"The tunnel does not reach memory ({cause}).")
        time.sleep(0.2)
    if status.state is ServiceState.DEGRADED:
        raise Unavailable(f"On the server: {status.detail}")


def install(home: Path, role: units.Role) -> Outcome:
    outcome = Outcome(role.name, systemd=systemd.control("show-environment"))
    _withdraw(home, units.TEAM, units.LAPTOP)
    if sys.platform == "linux":
        units.folder().mkdir(parents=True, exist_ok=True)
        for name in role.files:
            (units.folder() / name).write_text(units.render(name, home))
            outcome.units.append(str(units.folder() / name))
    # What a client started would keep the units from taking its place.
    stop_all(home)
    if outcome.systemd:
        configure(home, {"deployment": {"units": role.services}}, drop=["deployment"])
        if not (systemd.control("daemon-reload") and systemd.control("enable", *role.enabled)):
            raise Refused("systemd refused the units.", "See `journalctl --user -xe`.")
        if not systemd.control("start", *role.enabled):
            raise Unavailable("A unit did not start.", "See `journalctl --user -u 'firsthand-*'`.")
        outcome.notes += [f"Enabled and started {', '.join(role.enabled)}.", LINGER]
        return outcome
    resident = () if role.name == units.LAPTOP.name else role.services
    configure(home, {"deployment": {"jobs": role.jobs, "resident": resident}}, drop=["deployment"])
    for service in (*resident, homes.GATEWAY):
        launch.ensure(home, service)
    outcome.notes.append(
        "No systemd user manager is running, so the services were started directly, and the "
        "gateway keeps them up and runs the timed jobs. After a reboot, `firsthand up` or an "
        "agent's first call starts them again."
    )
    if outcome.units:
        outcome.notes.append(f"With a user manager, run this again to enable the units. {LINGER}")
    return outcome


def uninstall(home: Path, role: units.Role) -> Outcome:
    host = config.server(home).host if role is units.LAPTOP else ""
    _withdraw(home, role)
    configure(home, {}, drop=["deployment", "server"] if host else ["deployment"])
    stop_all(home)
    notes = [f"Removed the {role.name}'s units. Services start on demand again."]
    if host:
        notes.append(f"Memory stays on {host}; `export` there and `import` here bring a copy.")
    return Outcome(role.name, notes=notes)


def _withdraw(home: Path, *roles: units.Role) -> None:
    present = [name for role in roles for name in units.installed(role, home)]
    if present:
        systemd.control("disable", "--now", *present)
        for name in present:
            (units.folder() / name).unlink()
        systemd.control("daemon-reload")


def stop_all(home: Path) -> None:
    for service in homes.STOP_ORDER:
        launch.stop(home, service)
