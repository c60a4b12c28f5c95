"""The parts of `import` and `export` that deal in other formats than Firsthand's own."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import BinaryIO

from firsthand import config, paging, repository
from firsthand.client import Client
from firsthand.messages.adoption import AdoptedText, AdoptTextsRequest
from firsthand.messages.memory import Kind, Memory, Scope
from firsthand_gateway.adopt import state, sync
from firsthand_gateway.adopt.importers.files import SQLITE, Entry, Store, bad_store
from firsthand_gateway.adopt.readers import exported
from firsthand_gateway.adopt.texts import Passage
from firsthand_gateway.commands import output
from firsthand_gateway.wording import counted

PROBLEMS_SHOWN = 5
HEAD_BYTES = 400
LARGEST_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Imported:
    tool: str
    added: dict[str, int]
    unchanged: int
    suppressed: int
    notes: list[str]

    def text(self) -> str:
        lines = [f"Imported {counted(self.added['episode'], 'entry', 'entries')} from {self.tool}."]
        lines += [f"Already stored: {self.unchanged:,}."] * bool(self.unchanged)
        lines += [f"Left out as purged or invalidated: {self.suppressed:,}."] * bool(
            self.suppressed
        )
        rest = len(self.notes) - PROBLEMS_SHOWN
        more = [f"And {rest:,} more notes, which --json lists."] * (rest > 0)
        return "\n".join([*lines, *self.notes[:PROBLEMS_SHOWN], *more])


def opened(file: BinaryIO) -> tuple[BinaryIO, Store | None]:
    """The file, unread; and its content, unless it is our own export, which is streamed."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    head = buffered.peek()
    if b"firsthand-export" in head[:HEAD_BYTES].replace(b"\0", b""):
        return buffered, None
    data = head if head.startswith(SQLITE) else buffered.read(LARGEST_BYTES + 1)
    if len(data) > LARGEST_BYTES:
        raise bad_store(f"It is over {LARGEST_BYTES // 2**20} MB, and is not Firsthand's export.")
    return io.BytesIO(data), Store(Path(str(getattr(file, "name", "-"))).absolute(), data)


def take(
    client: Client, store: Store, tool: str, entries: Sequence[Entry], scope: Scope
) -> Imported:
    """An entry joins the repository of its project's name: the current one, or an adopted one."""
    home, machine = client.home, config.identity(client.home).machine
    here = repository.project(home, str(Path.cwd()))
    adopted = (Path(it.root) for it in map(state.load, state.everything(home)) if it)
    roots = [root for root in (*adopted, here) if root and root.is_dir()]
    identities = {root: repository.identify(root, machine) for root in roots}
    known = {name: it for root, it in identities.items() for name in (it.name, root.name)}
    passages = [
        replace(
            each.passage,
            owner=each.project,
            applies_to=f"the project {each.project}" if each.project else "",
        )
        for each in entries
        if each.passage.excerpt
    ]

    def message(each: Passage) -> AdoptedText:
        return each.message(f"{machine}:{store.path}", known.get(each.owner), scope)

    with output.progress() as progress:
        counts, _ = sync.store(client, passages, message, AdoptTextsRequest(), progress)
    notes = list(dict.fromkeys(store.problems))
    if empty := len(entries) - len(passages):
        notes.append(f"Passed over, since they hold no text: {empty:,}.")
    added = {"episode": counts["added"]}
    return Imported(tool, added, counts["unchanged"], counts["suppressed"], notes)


def markdown(client: Client, ids: Sequence[str], kind: Kind, query: str) -> str:
    named = (client.get_memory(each).memory for each in dict.fromkeys(ids))
    chosen = list(filter(None, named)) if ids else list(_shared(client, kind, query))[::-1]
    return "\n".join(exported.write(chosen))


def _shared(client: Client, kind: Kind, query: str) -> Iterator[Memory]:
    """This repository's own memories, without personal ones and those that a file holds already."""
    root = repository.project(client.home, str(Path.cwd()))
    here = client.get_repository().repository if root else None
    for page in count(1):
        listed = client.list_memories(kind=kind, query=query, limit=paging.MAX_LIMIT, page=page)
        for memory in listed.memories:
            is_adopted = memory.source and memory.source.kind in ("rule", "adr")
            is_here = memory.repository == (here.name if here else "")
            if is_here and not (is_adopted or memory.tentative or memory.scope is Scope.USER):
                yield memory
        if not listed.next_page:
            return
