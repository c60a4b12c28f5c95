"""What `firsthand doctor` looks at. Each check yields findings, and each finding its fix."""

import getpass
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from firsthand import __version__, config, membership, model_api, repository
from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand.messages.lifecycle import ServiceState, ServiceStatus
from firsthand.messages.store import CheckStoreRequest, CheckStoreResponse, StoreService
from firsthand.messages.team import GetMembershipRequest, MembershipService
from firsthand.process import launch, logs, systemd
from firsthand.rpc.connection import Peer
from firsthand_gateway.agents import connection
from firsthand_gateway.agents.registry import HOSTS
from firsthand_gateway.deploy import memory_merge, tunnel, units
from firsthand_gateway.ingest import ledger
from firsthand_gateway.service import outbox
from firsthand_gateway.service.joins.status import describe
from firsthand_gateway.team import certificates
from firsthand_gateway.wording import counted, day

OLD_BACKUP = timedelta(days=7)
CERTIFICATE_NOTICE = timedelta(days=14)
LOW_DISK_BYTES = 500 * 10**6
LINGERING = Path("/var/lib/systemd/linger")


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Finding:
    check: str
    level: Level
    detail: str
    fix: str = ""


@dataclass
class Machine:
    home: Path
    here: Path
    now: datetime

    @cached_property
    def host(self) -> str:
        return config.server(self.home).host

    @cached_property
    def team(self) -> config.Team:
        return config.team(self.home)

    @cached_property
    def served(self) -> set[str]:
        """The services that laptops rely on, and cannot start."""
        deployment = config.deployment(self.home)
        return {*deployment.units, *deployment.resident} & set(homes.REMOTE)

    @cached_property
    def services(self) -> dict[str, ServiceStatus]:
        if self.host:
            launch.ensure(self.home, homes.AUTHORITY)
        return {name: describe(self.home, name) for name in homes.SERVICES}

    @cached_property
    def store(self) -> CheckStoreResponse | None:
        """None where there is no store, or where its service already has a finding."""
        silent = self.services[homes.AUTHORITY].state is ServiceState.UNREACHABLE
        if silent or not (self.host or homes.memory_folder(self.home).exists()):
            return None
        with closing(Peer(self.home, homes.AUTHORITY)) as authority:
            return authority.call(StoreService.check_store, CheckStoreRequest())


def examine(machine: Machine) -> list[Finding]:
    try:
        config.identity(machine.home), config.deployment(machine.home), machine.host, machine.team
    except FirsthandError as error:
        return [Finding("config", Level.PROBLEM, str(error), "Correct it, and run this again.")]
    findings = [Finding("config", Level.OK, str(config.path(machine.home)))]
    for name, check in CHECKS.items():
        try:
            findings += (Finding(name, *found) for found in check(machine))
        except (FirsthandError, OSError) as error:
            findings.append(Finding(name, Level.PROBLEM, "It could not be checked.", str(error)))
    return findings


Found = Iterator[tuple[Level, str, str]]


def _permissions(machine: Machine) -> Found:
    home = machine.home
    sockets = homes.socket_folder(home)
    private = {home: 0o700, sockets: 0o700}
    private.update(dict.fromkeys([*sockets.glob("*.sock"), *home.glob("keys/*")], 0o600))
    exposed = {
        path: mode
        for path, mode in private.items()
        if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077
    }
    for path, mode in exposed.items():
        level = Level.WARNING if path == home else Level.PROBLEM
        yield level, f"{path} is open to other users.", f"chmod {mode:o} {path}"
    if not exposed:
        yield Level.OK, "The home and its sockets are private.", ""


def _services(machine: Machine) -> Found:
    for name, status in machine.services.items():
        remote = launch.is_remote(machine.home, name)
        where = f" on {config.memory_host(machine.home)}" if remote else ""
        if status.state is ServiceState.UNREACHABLE and remote and machine.team.joined:
            yield Level.PROBLEM, f"{name} does not answer{where}.", status.detail
        elif status.state is ServiceState.UNREACHABLE:
            fix = f"Mend the tunnel, or run `firsthand up`{where}."
            restart = f"Run `firsthand down`, then `up`; see {logs.path(machine.home, name)}."
            yield Level.PROBLEM, f"{name} does not answer{where}.", fix if remote else restart
        elif status.state is ServiceState.DEGRADED:
            yield Level.PROBLEM, f"{name} is degraded{where}.", status.detail
        elif status.state is ServiceState.STOPPED and name in machine.served:
            yield Level.WARNING, f"{name} is stopped, and no laptop can start it.", "firsthand up"
        elif status.state is ServiceState.STOPPED:
            yield Level.OK, f"{name} is stopped, and starts when it is needed.", ""
        else:
            yield Level.OK, f"{name} is {status.state}{where}.", ""


def _units(machine: Machine) -> Found:
    if not config.deployment(machine.home).units:
        return
    if not systemd.control("show-environment"):
        yield Level.PROBLEM, "systemd's user manager does not answer.", "loginctl enable-linger"
        return
    server = units.TEAM if machine.team.listen else units.SERVER
    role = server if machine.served else units.LAPTOP
    installed = units.installed(role, machine.home)
    failed = [name for name in installed if systemd.control("is-failed", name)]
    for name in failed:
        yield Level.PROBLEM, f"{name} has failed.", f"journalctl --user -u {name}"
    if not installed:
        yield Level.PROBLEM, "The units are gone.", f"firsthand setup {role.name}"
    elif not failed:
        yield Level.OK, f"None of the {role.name}'s {len(installed)} has failed.", ""
    if machine.served and not (LINGERING / getpass.getuser()).exists():
        yield Level.WARNING, "Memory stops when you log out.", "loginctl enable-linger"


def _versions(machine: Machine) -> Found:
    others = {
        name: status.version
        for name, status in machine.services.items()
        if status.version not in ("", __version__)
    }
    for name, version in others.items():
        fix = (
            "They work together; upgrade the older one for its newest features."
            if launch.is_remote(machine.home, name)
            else "Run `firsthand down`, and keep one installation on the PATH."
        )
        yield Level.WARNING, f"{name} is release {version}; this is {__version__}.", fix
    if not others:
        yield Level.OK, f"Release {__version__}.", ""


def _tunnel(machine: Machine) -> Found:
    if not machine.host:
        return
    if launch.listening(homes.socket_path(machine.home, homes.AUTHORITY)):
        yield Level.OK, f"Connected to {machine.host}.", ""
    else:
        cause = tunnel.last_failure(machine.home) or "it is still connecting"
        fix = f"It retries by itself. `ssh {machine.host}` must work with a key, and ask nothing."
        yield Level.PROBLEM, f"Not connected to {machine.host}: {cause}.", fix
    if memory_merge.unmerged(machine.home):
        detail = f"This machine's former memory is not yet merged into {machine.host}'s."
        yield Level.PROBLEM, detail, "firsthand setup laptop"


def _team(machine: Machine) -> Found:
    if address := machine.team.joined:
        certificates.check_server(membership.read(machine.home))
        with closing(Peer(machine.home, homes.AUTHORITY)) as authority:
            me = authority.call(MembershipService.get_membership, GetMembershipRequest())
        yield Level.OK, f"You are {me.name} ({me.role}) on the team at {address}.", ""
    if listen := machine.team.listen:
        if describe(machine.home, homes.PORT).state is ServiceState.READY:
            yield Level.OK, f"The team's port listens on {listen}.", ""
        else:
            yield Level.PROBLEM, "The team's port is closed.", "firsthand up"
        end = certificates.check(*certificates.files(machine.home))
        if end - machine.now < CERTIFICATE_NOTICE:
            fix = "Renew it, and run `firsthand setup team`."
            yield Level.WARNING, f"Its certificate expires on {day(end)}.", fix


def _models(machine: Machine) -> Found:
    gate = machine.services[homes.GATE]
    if gate.state is ServiceState.READY:
        yield Level.OK, "The gate has loaded all that it is set to use.", ""
    elif gate.state is ServiceState.LOADING:
        yield Level.WARNING, "Recall's models are loading.", "`firsthand up` waits for them."
    elif gate.state is ServiceState.STOPPED:
        yield Level.OK, "Recall's models load with the gate; `firsthand up` tries them.", ""
    if not config.memory_host(machine.home):
        model = model_api.configured(machine.home)
        used = f"{model.settings.name} at {model.settings.host}" if model else "no model API"
        yield Level.OK, f"Extraction and prose answers use {used}.", ""


def _store(machine: Machine) -> Found:
    store = machine.store
    for problem in store.problems if store else ():
        yield Level.PROBLEM, "The store is not sound.", problem
    if store and not store.problems:
        contents = counted(store.memories, "memory", "memories")
        yield Level.OK, f"{store.path} is sound, with {contents}.", ""
    free = {"this machine": shutil.disk_usage(machine.home).free}
    if store and machine.host:
        free[machine.host] = store.free
    for place, size in free.items():
        if size < LOW_DISK_BYTES:
            yield Level.WARNING, f"Only {size // 10**6} MB is free on {place}.", "Free some space."


def _backup(machine: Machine) -> Found:
    store = machine.store
    if store is None or not (store.memories or store.episodes):
        return
    fix = "Run `firsthand backup`; `firsthand setup server` makes one daily."
    if store.last_backup_at is None:
        yield Level.WARNING, "There is no backup.", fix
    elif machine.now - store.last_backup_at > OLD_BACKUP:
        yield Level.WARNING, f"The last backup is of {day(store.last_backup_at)}.", fix
    else:
        yield Level.OK, f"The last is {store.last_backup}, of {day(store.last_backup_at)}.", ""


def _queues(machine: Machine) -> Found:
    store = machine.store or CheckStoreResponse()
    refused = outbox.refused(machine.home)
    queues = (
        (len(outbox.waiting(machine.home)), "write", "in the outbox", "Reconnect to send them."),
        (
            len(refused),
            "write",
            "refused by the server",
            f"Read each in {machine.home}/outbox/refused, remember it again, and delete it.",
        ),
        (store.failed, "episode", "whose extraction failed", "firsthand correct retry all"),
        (store.conflicts, "conflict", "open", "Settle them in `firsthand ui`."),
    )
    for number, noun, state, fix in queues:
        if number:
            yield Level.WARNING, f"{counted(number, noun)} {state}.", fix
    if not any(number for number, *_ in queues):
        yield Level.OK, f"Nothing is stuck; {counted(store.pending, 'episode')} unextracted.", ""


def _hosts(machine: Machine) -> Found:
    home, project = machine.home, repository.project(machine.home, str(machine.here))
    places = {"--user": None, **({"--project": project} if project else {})}
    registered = [
        (host, flag, place)
        for host in HOSTS
        for flag, place in places.items()
        if connection.plan(host, home, place, remove=True)
    ]
    for host, flag, place in registered:
        if connection.plan(host, home, place, remove=False):
            detail = f"{host.title}'s entry is incomplete, or is for another installation."
            yield Level.WARNING, detail, f"firsthand setup {host.name} {flag}"
        else:
            yield Level.OK, f"{host.title} is connected.", ""
    if not registered:
        fix = f"firsthand setup {'|'.join(host.name for host in HOSTS)}"
        yield Level.WARNING, "No agent is connected on this machine.", fix
    with ledger.opened(home) as known:
        unread = known.unread()
    if unread:
        detail = f"{counted(len(unread), 'transcript')} could not be read. The latest: {unread[0]}"
        yield Level.WARNING, detail, "Upgrade Firsthand, and run `firsthand ingest`."


CHECKS: dict[str, Callable[[Machine], Found]] = {
    "permissions": _permissions,
    "services": _services,
    "units": _units,
    "versions": _versions,
    "tunnel": _tunnel,
    "team": _team,
    "models": _models,
    "store": _store,
    "backup": _backup,
    "queues": _queues,
    "hosts": _hosts,
}
