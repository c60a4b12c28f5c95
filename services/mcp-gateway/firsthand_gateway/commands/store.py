"""`backup`, `restore`, `export`, `import` and `purge`."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import click

from firsthand import config, repository
from firsthand import home as homes
from firsthand.client import Client
from firsthand.errors import BadInput, FirsthandError, Refused
from firsthand.messages.common import Repository
from firsthand.messages.recall import GateCacheService, SweepCacheRequest
from firsthand.messages.store import ExportPart, PurgeRequest, PurgeResponse, PurgeService
from firsthand.rpc.connection import Peer
from firsthand_gateway.commands import output
from firsthand_gateway.wording import counted

LONGEST_LINE = 2_000_000
PART_CHARACTERS = 500_000
# Stands for bytes that cannot be decoded, so that the error can name their line.
UNDECODED = "\udc80"
codecs.register_error("firsthand-mark", lambda error: (UNDECODED, getattr(error, "end", 0)))
ALIAS_LABELS = ("remote:", "root:", "path:")


@click.command()
@click.argument("path", default="")
@click.option("--keep", type=click.IntRange(1), help="Then keep only this many in the folder.")
@output.json_option
def backup(path: str, keep: int | None, as_json: bool) -> None:
    """Write a verified copy of the memory store, while it serves.

    PATH is a new file or a folder (default: the backup folder), on the host that keeps the memory.
    """
    with Client() as client:
        made = client.backup(_on_memory_host(client.home, path), keep=keep or 0)
        lines = [
            f"Backed up {_contents(made.memories, made.episodes)} to "
            f"{_host_prefix(client.home)}{made.path}",
            *(f"Deleted {each}" for each in made.removed),
        ]
    output.answer(made, "\n".join(lines), as_json=as_json)


@click.command()
@click.argument("path", default="")
@output.json_option
def restore(path: str, as_json: bool) -> None:
    """Go back to a backup (default: the latest). The present store is set aside, not deleted.

    The backup is verified first. If the store is damaged, what was written since the backup is
    added from the journal. PATH is on the host that keeps the memory.
    """
    with Client() as client:
        done = client.restore(_on_memory_host(client.home, path))
        host = _host_prefix(client.home)
    lines = [f"Restored {_contents(done.memories, done.episodes)} from {host}{done.path}"]
    if done.lost:
        lines.append(f"Not all is recovered: {done.lost}.")
    if done.previous:
        lines.append(f"The store that it replaced is kept as {host}{done.previous}")
    output.answer(done, "\n".join(lines), as_json=as_json)


@click.command()
@click.option("--json", is_flag=True, expose_value=False, help="The output is JSON Lines anyway.")
def export() -> None:
    """Write all of memory, every scope and its history, to standard output as JSON Lines."""
    with Client() as client:
        for part in client.export():
            sys.stdout.buffer.write("".join(f"{line}\n" for line in part.lines).encode())


@click.command("import")
@click.argument("file", type=click.File("rb"))
@output.json_option
def import_(file: BinaryIO, as_json: bool) -> None:
    """Merge an export into memory. FILE may be - for standard input.

    A bad file imports nothing. If an import breaks off, run it again.
    """
    with Client() as client:
        done = client.import_(parts(file))
    counts = {kind: done.added.get(kind, 0) for kind in ("statement", "episode", "correction")}
    added = ", ".join(counted(number, kind) for kind, number in counts.items())
    lines = [f"Imported {added}." if done.added else "Nothing new to import."]
    if done.unchanged:
        lines.append(f"Already stored: {counted(done.unchanged, 'record')}.")
    if done.suppressed:
        lines.append(f"Left out, because they were purged: {counted(done.suppressed, 'record')}.")
    output.answer(done, "\n".join(lines), as_json=as_json)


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


@click.command()
@click.argument("target", metavar="[ID]", default="")
@click.option("--memory", default="", metavar="ID", help="The same as ID.")
@click.option("--conversation", default="", metavar="ID", help="It, or one of its episodes.")
@click.option("--repo", default="", metavar="PATH", help="A checkout, or its remote's URL.")
@click.option("--containing", default="", help="All that holds this text; - reads it from input.")
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@output.json_option
def purge(
    target: str,
    memory: str,
    conversation: str,
    repo: str,
    containing: str,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Delete a memory or an episode (ID), a conversation or a repository's worth, for good.

    This is for a leaked secret, and cannot be undone. For what is merely wrong, use `correct`.
    """
    home = homes.current()
    request = PurgeRequest(
        id=target or memory,
        conversation=conversation,
        repository=_repository(home, repo) if repo else None,
        containing=sys.stdin.readline().strip() if containing == "-" else containing,
        dry_run=dry_run,
    )
    authority = Peer(home, homes.AUTHORITY)
    if not (yes or dry_run):
        _confirm(authority.call(PurgeService.purge, replace(request, dry_run=True)))
    done = authority.call(PurgeService.purge, request)
    if not dry_run:
        done = replace(done, notes=(*done.notes, *_clear_gate(home)))
    done = replace(done, notes=(*done.notes, *_unsearched(home)))
    lines = [
        f"{'Would purge' if dry_run else 'Purged'} {_contents(done.memories, done.episodes)}.",
        *(f"Still in the backup {_host_prefix(home)}{each}" for each in done.backups),
        *(f"Still in the original {each}" for each in done.originals),
        *done.notes,
    ]
    output.answer(done, "\n".join(lines), as_json=as_json)


def _confirm(doomed: PurgeResponse) -> None:
    warning = f"This deletes {_contents(doomed.memories, doomed.episodes)} for good."
    if not sys.stdin.isatty():
        raise Refused(warning, "A person must confirm it: use a terminal, or add --yes.")
    click.confirm(f"{warning} Go on?", abort=True, err=True)


def _clear_gate(home: Path) -> Iterator[str]:
    try:
        Peer(home, homes.GATE).call(GateCacheService.sweep_cache, SweepCacheRequest())
    except FirsthandError as error:
        yield f"The gate will clear its cache when it next runs. For now: {error}"


def _unsearched(home: Path) -> Iterator[str]:
    """A laptop's own copies, of which the server knows nothing."""
    for folder in (home / "former", home / "outbox"):
        if any(path.is_file() for path in folder.rglob("*")):
            yield f"This machine's {folder} was not searched, and may hold it too."


def _repository(home: Path, given: str) -> Repository:
    """A checkout may be long gone, so a remote or an alias names the repository too."""
    path = Path(given).expanduser().absolute()
    if not path.exists():
        if given.startswith(ALIAS_LABELS):
            return Repository(aliases=(given,), name=given)
        if remote := repository.normalise_remote(given):
            return Repository(aliases=(f"remote:{remote}",), name=remote)
    return repository.identify(repository.work_tree(home, str(path)), config.identity(home).machine)


def _on_memory_host(home: Path, path: str) -> str:
    """Locally a path is relative to the working directory, which another host does not share."""
    if not path:
        return path
    if host := config.server(home).host:
        if not path.startswith(f"{host}:"):
            raise Refused(
                f"Memory is kept on {host}, and so are its backups.",
                f"Name a path there as {host}:PATH, or use `export` and `import` for a file here.",
                reason="REMOTE_PATH",
            )
        return path.removeprefix(f"{host}:")
    return str(Path(path).expanduser().absolute()) + "/" * path.endswith("/")


def _host_prefix(home: Path) -> str:
    host = config.server(home).host
    return f"{host}:" if host else ""


def _contents(memories: int, episodes: int) -> str:
    return f"{counted(memories, 'memory', 'memories')} and {counted(episodes, 'episode')}"
