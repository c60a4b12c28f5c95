"""`member` and `audit`: how an admin runs a team, on its server or from their own machine."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from firsthand import config, membership
from firsthand import home as homes
from firsthand.errors import Refused
from firsthand.messages.common import Role
from firsthand.messages.team import (
    AccessRequest,
    Credential,
    InviteRequest,
    ListMembersRequest,
    Membership,
    ReadAuditRequest,
    TeamService,
)
from firsthand.rpc.connection import Peer
from firsthand.rpc.methods import Request, Response, Unary
from firsthand_gateway.commands import output, purge
from firsthand_gateway.team import certificates
from firsthand_gateway.team.addresses import Invitation
from firsthand_gateway.wording import day

ROLES = click.Choice(["reader", "writer", "admin"], case_sensitive=False)
Command = Callable[..., Any]

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


def call(method: Unary[Request, Response], request: Request) -> Response:
    with closing(Peer(homes.current(), homes.AUTHORITY)) as authority:
        return authority.call(method, request)


def _credential_options(command: Command) -> Command:
    hours = click.FloatRange(1 / 3600, 30 * 24)
    for option in (
        output.json_option,
        click.option("--token", is_flag=True, help="Give a token, for a program such as CI."),
        click.option("--hours", type=hours, default=72, help="How long it works (default: 72)."),
    ):
        command = option(command)
    return command


def _container_options(command: Command) -> Command:
    for option in (
        output.json_option,
        click.option("--repo", default="", metavar="PATH", help="A checkout, or its remote's URL."),
        click.option("--container", default="", metavar="NAME", help="A named container."),
    ):
        command = option(command)
    return command


@click.group()
@click.option("--json", "as_json", is_flag=True, hidden=True)
@click.pass_context
def member(context: click.Context, as_json: bool) -> None:
    """Add and remove a team's members, and give them roles and containers. For admins."""
    context.default_map = {str(context.invoked_subcommand): {"as_json": as_json}}


@member.command()
@click.argument("name")
@click.option("--role", type=ROLES, required=True, help="What they may do.")
@click.option("--returning", is_flag=True, help="Give a removed member their private scope back.")
@_credential_options
def add(name: str, role: str, returning: bool, hours: float, token: bool, as_json: bool) -> None:
    """Add a member, and print their invitation. It works once."""
    request = InviteRequest(
        name=name,
        role=Role(role),
        token=token,
        valid_seconds=round(hours * 3600),
        returning=returning,
    )
    _hand_out(TeamService.add_member, request, as_json=as_json)


@member.command()
@click.argument("name")
@_credential_options
def invite(name: str, hours: float, token: bool, as_json: bool) -> None:
    """Print a further invitation for a member, such as for their second machine."""
    request = InviteRequest(name=name, token=token, valid_seconds=round(hours * 3600))
    _hand_out(TeamService.invite_member, request, as_json=as_json)


@member.command("list")
@output.json_option
def list_(as_json: bool) -> None:
    """List the members, and the containers that are restricted."""
    found = call(TeamService.list_members, ListMembersRequest())
    lines = [described(each) for each in found.members]
    if found.restricted:
        lines.append(f"Restricted containers: {', '.join(found.restricted)}")
    output.answer(found, "\n".join(lines), as_json=as_json)


@member.command()
@click.argument("name")
@click.argument("named", metavar="[CONTAINER]", default="")
@click.option("--role", type=ROLES, help="Their new role.")
@_container_options
def grant(
    name: str, named: str, role: str | None, container: str, repo: str, as_json: bool
) -> None:
    """Give a member a role, or a container. From then on only those it is granted to use it."""
    _change(TeamService.grant, name, container or named, repo, Role(role or ""), as_json=as_json)


@member.command()
@click.argument("name")
@click.argument("named", metavar="[CONTAINER]", default="")
@_container_options
def revoke(name: str, named: str, container: str, repo: str, as_json: bool) -> None:
    """Take a container from a member. With none named, end their tokens and invitations."""
    _change(TeamService.revoke, name, container or named, repo, as_json=as_json)


@member.command("open")
@click.argument("named", metavar="[CONTAINER]", default="")
@_container_options
def open_(named: str, container: str, repo: str, as_json: bool) -> None:
    """Open a restricted container, with all that it holds, to the whole team."""
    _change(TeamService.open_container, "", container or named, repo, as_json=as_json)


@member.command()
@click.argument("name")
@yes_option
@output.json_option
def remove(name: str, yes: bool, as_json: bool) -> None:
    """Remove a member. Their tokens stop working, and what they wrote stays."""
    if not yes:
        output.confirm(f"This removes {name} from the team.")
    _change(TeamService.remove_member, name, "", "", as_json=as_json)


@click.command()
@click.option("--member", "name", default="", help="Only this member's entries.")
@click.option("--limit", type=int, default=0, help="The most entries on a page (default: 50).")
@click.option("--page", type=int, default=0, help="The page, from 1.")
@output.json_option
def audit(name: str, limit: int, page: int, as_json: bool) -> None:
    """Show who did what on a team, newest first. For admins; it holds no memory's text."""
    found = call(TeamService.read_audit, ReadAuditRequest(member=name, limit=limit, page=page))
    lines = [
        f"{it.made_at:%Y-%m-%d %H:%M:%SZ}  {it.member or '-'}  {it.action} {it.detail}".rstrip()
        for it in found.entries
    ]
    if found.next_page:
        lines.append(f"There is more: --page {found.next_page}")
    output.answer(found, "\n".join(lines) or "There are no entries.", as_json=as_json)


def described(one: Membership) -> str:
    facts = [f"{one.role}, and the owner" if one.owner else one.role]
    if one.machines:
        facts.append(f"on {', '.join(one.machines)}")
    if one.invited_until:
        facts.append(f"invited until {day(one.invited_until)}")
    if one.containers:
        facts.append(f"may use {', '.join(one.containers)}")
    return f"{one.name}: {'; '.join(facts)}"


def _change(
    method: Unary[AccessRequest, Any],
    name: str,
    container: str,
    repo: str,
    role: Role = Role.UNSPECIFIED,
    *,
    as_json: bool,
) -> None:
    named = purge.named_repository(homes.current(), repo) if repo else None
    done = call(method, AccessRequest(name=name, container=container, repository=named, role=role))
    output.answer(done, done.summary, as_json=as_json)


def _hand_out(
    method: Unary[InviteRequest, Credential], request: InviteRequest, *, as_json: bool
) -> None:
    address, pin = _server(homes.current())
    given = call(method, request)
    answer: dict[str, object] = {
        "member": given.member,
        "role": given.role,
        "address": address,
        "notes": given.notes,
    }
    if request.token:
        answer["token"] = given.secret
        text = f"{given.member}'s token for {address}, shown only now:\n\n  {given.secret}"
    else:
        word = Invitation(address, pin, given.secret).text()
        answer |= {"invitation": word, "expires_at": given.expires_at}
        text = (
            f"Send this to {given.member} ({given.role}) privately. It works once, until "
            f"{given.expires_at:%Y-%m-%d %H:%M} UTC.\n\n  firsthand join {word}"
        )
    output.answer(answer, "\n".join([*given.notes, text]), as_json=as_json)


def _server(home: Path) -> tuple[str, str]:
    """Where the team is, and the fingerprint of its certificate."""
    settings = config.team(home)
    if settings.joined:
        pinned = membership.read(home).pinned
        return settings.joined, pinned and certificates.fingerprint(pinned.encode())
    if not settings.listen:
        raise Refused(
            "This machine neither serves a team nor has joined one.",
            "Run `firsthand setup team` first, or run this on the team's server.",
            reason="NO_TEAM",
        )
    cert, _ = certificates.files(home)
    return settings.address or settings.listen, certificates.fingerprint(cert.read_bytes())
