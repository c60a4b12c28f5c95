"""`backup`, `restore`, `export` and `import`."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from firsthand import config
from firsthand import home as homes
from firsthand.client import Client
from firsthand.errors import BadInput, Refused
from firsthand.messages.common import Role
from firsthand.messages.memory import Kind, Scope
from firsthand.messages.store import ExportPart, ExportRequest
from firsthand.messages.team import GetMembershipRequest, MembershipService, TeamService
from firsthand.rpc.connection import Peer
from firsthand.rpc.methods import choice
from firsthand_gateway.adopt import importers
from firsthand_gateway.commands import foreign, output
from firsthand_gateway.wording import counted

LONGEST_LINE = 2_000_000
PART_CHARACTERS = 500_000
# Stands for bytes that cannot be decoded, so that the error can name their line.
UNDECODED = "\udc80"
codecs.register_error("firsthand-mark", lambda error: (UNDECODED, getattr(error, "end", 0)))


@click.command()
@click.argument("path", default="")
@click.option("--keep", type=click.IntRange(1), help="Then keep only this many in the folder.")
@output.json_option
def backup(path: str, keep: int | None, as_json: bool) -> None:
    """Write a verified copy of the memory store, and of this machine's rooms, while they serve.

    PATH is a new file or a folder (default: the backup folder), on the host that keeps the memory.
    """
    with Client() as client:
        made = client.backup(_on_memory_host(client.home, path), keep=keep or 0)
        lines = [
            f"Backed up {contents(made.memories, made.episodes)} to "
            f"{host_prefix(client.home)}{made.path}",
            *([f"Backed up the rooms to {made.rooms_path}"] if made.rooms_path else []),
            *(f"Deleted {each}" for each in made.removed),
            *made.notes,
        ]
    output.answer(made, "\n".join(lines), as_json=as_json)


@click.command()
@click.argument("path", default="")
@click.option("--rooms", is_flag=True, help="Only bring back missing rooms; leave memory as it is.")
@output.json_option
def restore(path: str, rooms: bool, as_json: bool) -> None:
    """Go back to a backup (default: the latest). The present store is set aside, not deleted.

    The backup is verified first. If the store is damaged, what was written since the backup is
    added from the journal. The backup's rooms that are missing come back, and the others stay as
    they are. PATH is on the host that keeps the memory.
    """
    with Client() as client:
        done = client.restore(_on_memory_host(client.home, path), rooms_only=rooms)
        host = host_prefix(client.home)
    lines = [f"Restored {contents(done.memories, done.episodes)} from {host}{done.path}"]
    if rooms:
        lines = [] if done.rooms else [f"No room of {done.path} is missing."]
    if done.rooms:
        lines.append(f"Brought back {counted(len(done.rooms), 'room')}: {', '.join(done.rooms)}")
    if done.lost:
        lines.append(f"Not all is recovered: {done.lost}.")
    if done.previous:
        lines.append(f"The store that it replaced is kept as {host}{done.previous}")
    output.answer(done, "\n".join([*lines, *done.notes]), as_json=as_json)


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--markdown", is_flag=True, help="Write chosen memories as a file for `adopt`.")
@click.option("--kind", default="", help="With --markdown, only this kind.")
@click.option("--query", default="", help="With --markdown, only those that hold these words.")
@click.option("--own", is_flag=True, help="On a team, only your private scope.")
@click.option("--json", "as_json", is_flag=True, help="Without --markdown it is JSON Lines anyway.")
def export(
    ids: tuple[str, ...], markdown: bool, kind: str, query: str, own: bool, as_json: bool
) -> None:
    """Write all of memory, every scope and its history, to standard output as JSON Lines.

    With --markdown, write the memories ID, or by default this repository's current ones, for a
    team to review. A member of a team who is no admin gets their private scope.
    """
    if (ids or kind or query) and not markdown:
        raise BadInput("An export in JSON Lines is always whole.", "Add --markdown to choose.")
    with Client() as client:
        if markdown:
            chosen = choice(Kind, kind, "kind") if kind else Kind.UNSPECIFIED
            text = foreign.markdown(client, ids, chosen, query)
            output.answer({"markdown": text}, text.rstrip(), as_json=as_json)
            return
        if is_limited_to_own(client.home):
            output.echo("This is your private scope; only an admin exports the rest.", err=True)
            own = True
        own_part = Peer(client.home, homes.AUTHORITY).download
        for part in own_part(TeamService.export_own, ExportRequest()) if own else client.export():
            sys.stdout.buffer.write("".join(f"{line}\n" for line in part.lines).encode())


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--scope",
    type=click.Choice(["user", "global"]),
    default="user",
    help="Who may read what comes from another tool. The default is user.",
)
@output.json_option
def import_(file: BinaryIO, scope: str, as_json: bool) -> None:
    """Merge an export into memory. FILE may be - for standard input.

    It may also be claude-mem's store or export, mem0's memories, or the MCP memory server's file.
    A bad file imports nothing. If an import breaks off, run it again.
    """
    file, store = foreign.opened(file)
    with Client() as client:
        if store and (found := importers.read(store)):
            taken = foreign.take(client, store, *found, Scope(scope))
            output.answer(taken, taken.text(), as_json=as_json)
            return
        try:
            done = client.import_(parts(file))
        except BadInput as error:
            if store is None:
                raise
            others = f"Nor is it a store of {', '.join(importers.IMPORTERS)}."
            raise BadInput(str(error), others, reason=error.reason) from error
    counts = {kind: done.added.get(kind, 0) for kind in ("statement", "episode", "correction")}
    added = ", ".join(counted(number, kind) for kind, number in counts.items())
    lines = [f"Imported {added}." if done.added else "Nothing new to import."]
    if done.unchanged:
        lines.append(f"Already stored: {counted(done.unchanged, 'record')}.")
    if done.suppressed:
        lines.append(f"Left out, because they were purged: {counted(done.suppressed, 'record')}.")
    output.answer(done, "\n".join(lines), as_json=as_json)


def is_limited_to_own(home: Path) -> bool:
    """Whether this is a team's member who may export and purge only their private scope."""
    if not config.team(home).joined:
        return False
    asked = Peer(home, homes.AUTHORITY).call(
        MembershipService.get_membership, GetMembershipRequest()
    )
    return asked.role is not Role.ADMIN


def parts(file: BinaryIO) -> Iterator[ExportPart]:
    """An export's lines, in whatever encoding and with whatever line ends a shell gave them."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    encoding = json.detect_encoding(buffered.peek())
    reader = io.TextIOWrapper(buffered, encoding, errors="firsthand-mark")
    lines: list[str] = []
    size = 0
    for number, line in enumerate(iter(lambda: reader.readline(LONGEST_LINE), ""), 1):
        lines.append(line.removesuffix("\n"))
        size += len(line)
        if len(line) == LONGEST_LINE:
            raise _bad_line(number, f"is over {LONGEST_LINE:,} characters long")
        if UNDECODED in line:
            raise _bad_line(number, f"is not {encoding} text")
        if size > PART_CHARACTERS:
            yield ExportPart(lines=tuple(lines))
            lines, size = [], 0
    yield ExportPart(lines=tuple(lines))


def _bad_line(number: int, problem: str) -> BadInput:
    return BadInput(
        f"Line {number} {problem}.",
        "Nothing was imported. Give a file that `firsthand export` wrote.",
        reason="BAD_EXPORT",
    )


def _on_memory_host(home: Path, path: str) -> str:
    """Locally a path is relative to the working directory, which another host does not share."""
    if not path:
        return path
    if host := config.memory_host(home):
        if not path.startswith(f"{host}:"):
            raise Refused(
                f"Memory is kept on {host}, and so are its backups.",
                f"Name a path there as {host}:PATH, or use `export` and `import` for a file here.",
                reason="REMOTE_PATH",
            )
        return path.removeprefix(f"{host}:")
    return str(Path(path).expanduser().absolute()) + "/" * path.endswith("/")


def host_prefix(home: Path) -> str:
    host = config.memory_host(home)
    return f"{host}:" if host else ""


def contents(memories: int, episodes: int) -> str:
    return f"{counted(memories, 'memory', 'memories')} and {counted(episodes, 'episode')}"
