"""`purge`: permanently deletes from memory and from rooms."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from firsthand import config, repository
from firsthand import home as homes
from firsthand.errors import BadInput, FirsthandError
from firsthand.messages.common import Repository
from firsthand.messages.recall import GateCacheService, SweepCacheRequest
from firsthand.messages.rooms import PurgeRoomsRequest, RoomStoreService
from firsthand.messages.store import PurgeRequest, PurgeResponse, PurgeService
from firsthand.messages.team import TeamService
from firsthand.rpc.connection import Peer
from firsthand.text.decode import decode
from firsthand.text.purging import finder
from firsthand_gateway.commands import output
from firsthand_gateway.commands.store import contents, host_prefix, is_limited_to_own
from firsthand_gateway.team import earlier
from firsthand_gateway.usage import marks
from firsthand_gateway.wording import counted

ALIAS_LABELS = ("remote:", "root:", "path:")


@click.command()
@click.argument("target", metavar="[ID]", default="")
@click.option("--memory", default="", metavar="ID", help="The same as ID.")
@click.option("--conversation", default="", metavar="ID", help="It, or one of its episodes.")
@click.option("--repo", default="", metavar="PATH", help="A checkout, or its remote's URL.")
@click.option("--room", default="", metavar="NAME", help="A room, with its tasks and messages.")
@click.option(
    "--containing", default="", help="All that holds this text; - reads all of the input."
)
@click.option("--ignore-case", is_flag=True, help="With --containing, in any letter case.")
@click.option("--own", is_flag=True, help="On a team, only within your private scope.")
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@output.json_option
def purge(
    target: str,
    memory: str,
    conversation: str,
    repo: str,
    room: str,
    containing: str,
    ignore_case: bool,
    own: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Delete a memory or an episode (ID), a conversation, a repository's worth or a room, for good.

    This is for a leaked secret, and cannot be undone. For what is merely wrong, use `correct`.
    A member of a team who is no admin purges only within their private scope.
    """
    if sum(map(bool, (target, memory, conversation, repo, room, containing))) != 1:
        raise BadInput(
            "A purge takes exactly one of an id, a conversation, a repository, a room and a text.",
            "Give one.",
        )
    home = homes.current()
    request = PurgeRequest(
        id=target or memory,
        conversation=conversation,
        repository=named_repository(home, repo) if repo else None,
        containing=_typed_text() if containing == "-" else containing,
        ignore_case=ignore_case,
        dry_run=dry_run,
    )
    own = own or (not room and is_limited_to_own(home))
    if not (yes or dry_run):
        _confirm(_purged(home, replace(request, dry_run=True), room, own=own))
    done = _purged(home, request, room, own=own)
    lines = [
        f"{'Would purge' if dry_run else 'Purged'} {_amounts(done)}.",
        *(f"Still in the backup {_host(home, each)}{each}" for each in done.backups),
        *(f"Still in the original {each}" for each in done.originals),
    ]
    if done.other_case:
        lines.append(
            f"Left, since it holds the text in another letter case: {', '.join(done.other_case)}. "
            "--ignore-case deletes that too."
        )
    output.answer(done, "\n".join([*lines, *done.notes]), as_json=as_json)


def _typed_text() -> str:
    if sys.stdin.isatty():
        click.echo("Type or paste the text, then a new line and Ctrl-D.", err=True)
    if not (text := decode(sys.stdin.buffer.read()).strip()):
        raise BadInput("Standard input held no text.", "Pipe in the text to purge.")
    return text


def _purged(home: Path, request: PurgeRequest, room: str, *, own: bool) -> PurgeResponse:
    done = PurgeResponse() if room else _from_memory(home, request, own=own)
    if room or (request.containing and homes.rooms_file(home).exists()):
        wanted = PurgeRoomsRequest(
            room=room,
            containing=request.containing,
            ignore_case=request.ignore_case,
            dry_run=request.dry_run,
        )
        try:
            found = Peer(home, homes.INDEXER).call(RoomStoreService.purge_rooms, wanted)
        except FirsthandError as error:
            if room:
                raise
            return replace(done, notes=(*done.notes, f"The rooms may still hold it. {error}"))
        return replace(
            done,
            rooms=found.rooms,
            tasks=found.tasks,
            messages=found.messages,
            other_case=done.other_case + found.other_case,
            backups=done.backups + found.backups,
        )
    return done


def _from_memory(home: Path, request: PurgeRequest, *, own: bool) -> PurgeResponse:
    done = Peer(home, homes.AUTHORITY).call(
        TeamService.purge_own if own else PurgeService.purge, request
    )
    notes = [*done.notes, *(() if request.dry_run else _clear_gate(home)), *_unsearched(home)]
    if marked := _clear_marks(home, request):
        notes.append(
            f"{counted(marked, 'mark')} on answers {'would go' if request.dry_run else 'went'} too."
        )
    if request.ignore_case and not done.ignored_case:
        notes.append("Memory runs a release that matched only this letter case. Upgrade it.")
    if request.containing and config.memory_host(home):
        notes.append("The rooms of other machines were not searched.")
    return replace(done, notes=tuple(notes))


def _amounts(done: PurgeResponse) -> str:
    others = {"other record": done.other_records, "room": done.rooms}
    others |= {"task": done.tasks, "room message": done.messages}
    listed = ", ".join(counted(number, name) for name, number in others.items() if number)
    if listed and not (done.memories or done.episodes):
        return listed
    return ", and ".join(filter(None, (contents(done.memories, done.episodes), listed)))


def _host(home: Path, backup: str) -> str:
    """Copies of rooms are on this machine, wherever memory is."""
    return "" if backup.endswith((".rooms", ".rooms.partial", ".db")) else host_prefix(home)


def _confirm(doomed: PurgeResponse) -> None:
    output.confirm(" ".join([f"This deletes {_amounts(doomed)} for good.", *doomed.notes]))


def _clear_gate(home: Path) -> Iterator[str]:
    try:
        Peer(home, homes.GATE).call(GateCacheService.sweep_cache, SweepCacheRequest())
    except FirsthandError as error:
        yield f"The gate will clear its cache when it next runs. For now: {error}"


def _clear_marks(home: Path, request: PurgeRequest) -> int:
    """A mark keeps its query."""
    holds = finder(request.containing, request.ignore_case) if request.containing else None

    def goes(mark: marks.Mark) -> bool:
        if holds:
            return holds(mark.query) or holds(mark.reason)
        if request.repository:
            return mark.is_of(request.repository)
        return bool(request.id) and request.id in (mark.memory, mark.instead)

    return sum(map(goes, marks.read(home))) if request.dry_run else marks.remove(home, goes)


def _unsearched(home: Path) -> Iterator[str]:
    """A laptop's own copies, of which the server knows nothing."""
    for folder in (home / "former", earlier.folder(home), home / "outbox"):
        if any(path.is_file() for path in folder.rglob("*")):
            yield f"This machine's {folder} was not searched, and may hold it too."


def named_repository(home: Path, given: str) -> Repository:
    """A checkout may be long gone, so a remote or an alias names the repository too."""
    path = Path(given).expanduser().absolute()
    if not path.exists():
        if given.startswith(ALIAS_LABELS):
            return Repository(aliases=(given,), name=given)
        if remote := repository.normalise_remote(given):
            return Repository(aliases=(f"remote:{remote}",), name=remote)
    return repository.identify(repository.work_tree(home, str(path)), config.identity(home).machine)
