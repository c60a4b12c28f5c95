"""`join`, `leave`, `whoami`, `token` and `share`: what a member does for themselves."""

import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import click

from firsthand import config, membership
from firsthand import home as homes
from firsthand.errors import BadInput, Exhausted, FirsthandError, Refused, Unauthenticated
from firsthand.messages.common import Progress, Role
from firsthand.messages.memory import MemoryService, RememberRequest, Scope
from firsthand.messages.team import (
    GetMembershipRequest,
    JoinRequest,
    LeaveRequest,
    MembershipService,
    RotateTokenRequest,
    ShareRequest,
    ShareResponse,
    TeamService,
)
from firsthand.rpc.connection import Peer
from firsthand.text.decode import decode
from firsthand_gateway.commands import output
from firsthand_gateway.commands.member import call, described, yes_option
from firsthand_gateway.commands.setup_machine import keep_transcripts_private, stop_all
from firsthand_gateway.commands.store import contents
from firsthand_gateway.deploy.config_edits import configure
from firsthand_gateway.service import outbox
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.team import addresses, certificates, earlier
from firsthand_gateway.wording import counted

LONGEST_INVITATION_BYTES = 10_000
TEXTS_SHOWN = 20


@click.command()
@click.argument("invitation")
@click.option("--share", "sharing", is_flag=True, help="Share this machine's global memories.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing, and share nothing unless --share.")
@output.json_option
def join(invitation: str, sharing: bool, yes: bool, as_json: bool) -> None:
    """Use a team's memory. INVITATION may be - to read it from standard input.

    This machine's own memory is set aside here, and comes back when you leave.
    """
    home = homes.current()
    if invitation == "-":
        invitation = _typed()
    given = addresses.invitation(invitation)
    _check_free(home, given.address)
    card = certificates.card_for(given.address, given.pin)
    if not yes:
        output.confirm(f"This machine will use the memory of the team at {given.address}.")
    machine = config.identity(home).machine
    with closing(Peer(home, homes.AUTHORITY, card=card)) as team:
        made = team.call(TeamService.join, JoinRequest(secret=given.secret, machine=machine))
    membership.save(home, replace(card, member=made.member, token=made.secret))
    changed = [] if config.team(home).joined else keep_transcripts_private(home)
    # Stopped on both sides of the change, in case an agent starts a service in between.
    stop_all(home)
    if not config.team(home).joined:
        earlier.set_aside(home)
    configure(home, {"identity": {"machine": machine}, "team": {"joined": given.address}})
    stop_all(home)
    notes = [f"Joined the team at {given.address} as {made.member} ({made.role}).", *changed]
    if made.role is not Role.READER:
        notes.append("What you remember goes to the team; transcripts stay private to you.")
    shared = _offer(home, made.role, notes, sharing=sharing, asking=not (yes or as_json))
    answer = {"member": made.member, "role": made.role, "address": given.address}
    output.answer({**answer, "shared": shared, "notes": notes}, "\n".join(notes), as_json=as_json)


@click.command()
@yes_option
@output.json_option
def leave(yes: bool, as_json: bool) -> None:
    """End this machine's token, and go back to its own memory. What you wrote stays there."""
    home = homes.current()
    address = _joined(home)
    if not yes:
        output.confirm(
            f"This machine will stop using the memory of the team at {address}. Your private "
            "scope stays there; `export --own` and `purge --own` work only before you leave."
        )
    notes = [f"Left the team at {address}."]
    try:
        with suppress(Unauthenticated):
            call(TeamService.leave, LeaveRequest())
    except FirsthandError:
        notes.append("The team did not answer; an admin's `member revoke` ends the token there.")
    stop_all(home)
    if earlier.bring_back(home):
        notes.append("The memory that this machine had before is back.")
    configure(home, {}, drop=["team"])
    homes.membership_file(home).unlink(missing_ok=True)
    stop_all(home)
    if waiting := len(outbox.waiting(home)):
        notes.append(f"{counted(waiting, 'write')} in the outbox will now be stored here.")
    output.answer({"address": address, "notes": notes}, "\n".join(notes), as_json=as_json)


@click.command()
@output.json_option
def whoami(as_json: bool) -> None:
    """Show your name, role and restricted containers on a team."""
    found = call(MembershipService.get_membership, GetMembershipRequest())
    text = described(found) if found.name else "This memory is not a team's."
    output.answer(found, text, as_json=as_json)


@click.command()
@click.argument("action", type=click.Choice(["rotate"]))
@output.json_option
def token(action: str, as_json: bool) -> None:
    """Replace this machine's token for its team with a new one."""
    home = homes.current()
    _joined(home)
    old = membership.read(home)
    made = call(TeamService.rotate_token, RotateTokenRequest())
    membership.save(home, replace(old, token=made.secret))
    # The new one is safe on disk, so the old one need not live out its last seconds.
    with suppress(FirsthandError), closing(Peer(home, homes.AUTHORITY, card=old)) as team:
        team.call(TeamService.leave, LeaveRequest())
    text = f"{made.member} has a new token on this machine, and the old one has ended."
    output.answer({"member": made.member, "rotated": True}, text, as_json=as_json)


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--transcripts", is_flag=True, help="All of yours, with what was taken from them.")
@click.option("--earlier", "from_before", is_flag=True, help="Your memories from before joining.")
@click.option(
    "--scope",
    type=click.Choice(["global", "container", "user"]),
    help="Who will read it. The default is global; user is for --earlier.",
)
@click.option("--container", default="", help="The container, when not this repository's.")
@click.option("--dry-run", is_flag=True, help="Only say what would be shared.")
@yes_option
@output.json_option
def share(
    ids: tuple[str, ...],
    transcripts: bool,
    from_before: bool,
    scope: str | None,
    container: str,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Show the team memories, episodes or conversations (ID) from your private scope."""
    home = homes.current()
    chosen = Scope(scope or ("container" if container else "global"))
    if from_before and (ids or transcripts or chosen is Scope.CONTAINER):
        raise BadInput("--earlier takes no ids, transcripts or container.", "Run them apart.")
    backends, asking = Backends(home), not (yes or dry_run)
    if from_before:
        _joined(home)
        found = earlier.memories(home, chosen)
        if found and (asking or dry_run):
            output.echo(_listed(found), err=True)
        if found and asking:
            output.confirm(f"This copies them to the team's server, in the {chosen} scope.")
        done = ShareResponse(memories=len(found) if dry_run else _send(home, found))
    else:
        request = ShareRequest(
            ids=ids,
            transcripts=transcripts,
            scope=chosen,
            container=container,
            dry_run=dry_run,
            caller=backends.caller(str(Path.cwd())),
        )
        if asking:
            done = backends.call(TeamService.share, replace(request, dry_run=True))
            amount = contents(done.memories, done.episodes)
            output.confirm(f"This moves {amount} to the {chosen} scope, where others read them.")
        done = backends.call(TeamService.share, request)
    said = f"{'Would share' if dry_run else 'Shared'} {contents(done.memories, done.episodes)}."
    output.answer(done, "\n".join([said, *done.notes]), as_json=as_json)


def _typed() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Invitation", hide_input=True, err=True))
    return decode(sys.stdin.buffer.read(LONGEST_INVITATION_BYTES))


def _joined(home: Path) -> str:
    if address := config.team(home).joined:
        return address
    raise Refused(
        "This machine has not joined a team.", "Run `firsthand join` first.", reason="NO_TEAM"
    )


def _check_free(home: Path, address: str) -> None:
    """Before the invitation is used up. Joining the same team again replaces the token."""
    team = config.team(home)
    for holds, state, undo in (
        (team.joined not in ("", address), f"has joined the team at {team.joined}", "leave"),
        (team.listen, "serves a team", "setup team --remove"),
        (config.server(home).host, "uses a server over SSH", "setup laptop --remove"),
        (homes.AUTHORITY in _kept_up(home), "serves memory to laptops", "setup server --remove"),
    ):
        if holds:
            raise Refused(f"This machine {state}.", f"Run `firsthand {undo}` first.")
    if not team.joined and outbox.waiting(home):
        raise Refused(
            "The outbox holds writes from before, which the team would get.",
            "Run `firsthand up` to store them here first.",
        )


def _kept_up(home: Path) -> tuple[str, ...]:
    deployment = config.deployment(home)
    return (*deployment.units, *deployment.resident)


def _offer(home: Path, role: Role, notes: list[str], *, sharing: bool, asking: bool) -> int:
    """Returns how many of this machine's earlier memories were shared."""
    if not homes.memory_folder(earlier.folder(home)).exists():
        return 0
    notes.append(f"This machine's earlier memory is kept in {earlier.folder(home)}.")
    if role is Role.READER:
        notes.append("None of it was uploaded, and a reader cannot share it.")
        return 0
    found = earlier.memories(home, Scope.GLOBAL) if sharing or asking else []
    if found and not sharing:
        output.echo(_listed(found), err=True)
        sharing = click.confirm("Share them with the team?", err=True)
    if not (found and sharing):
        notes.append("None of it was uploaded. To share its memories: firsthand share --earlier")
        return 0
    notes.append(f"Shared {counted(_send(home, found), 'memory', 'memories')} from it.")
    return len(found)


def _listed(found: list[RememberRequest]) -> str:
    lines = [f"This machine had {counted(len(found), 'memory', 'memories')} to share:"]
    lines += [f"  {' '.join(each.text.split())}" for each in found[-TEXTS_SHOWN:]]
    if len(found) > TEXTS_SHOWN:
        lines.append(f"  and {len(found) - TEXTS_SHOWN:,} older ones")
    return "\n".join(lines)


def _send(home: Path, found: list[RememberRequest]) -> int:
    sent = 0
    with closing(Peer(home, homes.AUTHORITY)) as team, output.progress() as report:
        while sent < len(found):
            report(Progress(activity="sharing", done=sent, total=len(found), unit="memories"))
            try:
                team.call(MemoryService.remember, found[sent])
                sent += 1
            except Exhausted as error:
                if error.reason != "RATE_LIMITED":
                    raise
                time.sleep(1)
    return sent
