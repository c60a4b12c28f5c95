"""`episodes(around=N)`: the turns before and after an episode.

The file gives their order and their lines, and memory says which may be shown: only a turn that
stands in a live episode which the caller may read. So none is shown that was purged, excluded,
stored in another scope, or not ingested yet.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from firsthand.errors import BadInput, FirsthandError, NotFound
from firsthand.messages import memory
from firsthand.messages.memory import Episode, EpisodesRequest, EpisodesResponse, MemoryService
from firsthand.text.redaction import redact
from firsthand_gateway.ingest import exchanges, projects, readers
from firsthand_gateway.ingest.exchanges import Exchange
from firsthand_gateway.ingest.turns import Tally, Turn
from firsthand_gateway.service.backends import Backends

MOST_TURNS = 50
# Shared among the turns, so that the answer stays near 2,000 tokens.
CHARACTERS = 6000
SHORTEST_TURN = 400
WITHHELD = (
    "Some turns near it are not shown, because memory does not hold them for you: they are "
    "in another scope, purged, excluded, or not ingested yet (`firsthand ingest`)."
)
REF = re.compile(r"(?P<machine>[^/]*):(?P<path>/.*):(?P<first>\d+)-(?P<last>\d+)", re.DOTALL)


def episodes(backends: Backends, request: EpisodesRequest) -> EpisodesResponse:
    if not 0 <= request.around <= MOST_TURNS:
        raise BadInput(f"`around` is {request.around}.", f"Give 0 to {MOST_TURNS} turns.")
    answer = backends.call(MemoryService.episodes, request)
    if not request.around or not answer.episodes:
        return answer
    episode, *others = answer.episodes
    notes = [*answer.notes, *([f"The turns are those around {episode.id}."] if others else [])]
    try:
        earlier, own, later = _neighbours(backends.home, episode, request.around)
    except (FirsthandError, OSError) as error:
        return replace(answer, notes=(*answer.notes, str(error)))
    keys = tuple(exchange.key() for exchange in (*earlier, *later))
    lookup = replace(request, id="", entity="", memory="", query="", around=0, keys=keys)
    stored = backends.call(MemoryService.episodes, lookup).episodes if keys else ()
    excerpts = [redact(each.excerpt) for each in stored]
    before, after = _held(earlier, excerpts), _held(later, excerpts)
    withheld = sum(len(each.turns) for each in (*earlier, *later)) - len(before) - len(after)
    if withheld or len(_held([own], [redact(episode.excerpt)])) < len(own.turns):
        notes.append(WITHHELD)
    elif not (before or after):
        notes.append("Nothing was said before or after it.")
    before, after = before[-request.around :], after[: request.around]
    room = max(CHARACTERS // max(len(before) + len(after), 1), SHORTEST_TURN)
    return replace(
        answer,
        before=tuple(_shown(turn, room) for turn in before),
        after=tuple(_shown(turn, room) for turn in after),
        notes=tuple(notes),
    )


def _held(found: Iterable[Exchange], excerpts: Sequence[str]) -> list[Turn]:
    """The turns that the excerpts hold. An exchange may have grown since it was stored."""
    held: list[Turn] = []
    for exchange in found:
        starts = (exchange.turns[:count] for count in range(len(exchange.turns), 0, -1))
        held += next((it for it in starts if replace(exchange, turns=it).excerpt() in excerpts), ())
    return held


def _neighbours(
    home: Path, episode: Episode, count: int
) -> tuple[list[Exchange], Exchange, list[Exchange]]:
    """The episode's exchange in its file, and up to `count` on each side of it."""
    span = REF.fullmatch(episode.ref)
    if span is None or episode.kind == "manual" or not episode.excerpt:
        raise NotFound("This episode has no span in a file, so nothing surrounds it.")
    if episode.kind in ("rule", "adr", "doc"):
        raise NotFound("This episode was adopted from a file.", "Open that for the text around it.")
    known = projects.Projects(home, projects.settings(home).exclude)
    if span["machine"] != known.machine:
        raise NotFound(
            f"Its file is on the machine {span['machine']}.", "Ask there for the turns around it."
        )
    path = _locate(Path(span["path"]))
    sifted = known.sift(exchanges.group(readers.read(path, Tally())[1]))
    allowed = (exchange for exchange, excluded in sifted if not excluded)
    before: deque[Exchange] = deque(maxlen=count)
    ours = _of_conversation(() if known.excludes_path(path) else allowed, episode)
    for exchange in ours:
        # A section of a note may have moved, where a transcript's lines never do.
        placed = episode.kind == "seed" or exchange.first_line == int(span["first"])
        if placed and exchange.excerpt().startswith(redact(episode.excerpt)):
            return list(before), exchange, list(islice(ours, count))
        before.append(exchange)
    raise NotFound(f"{path} has changed or is excluded now, so only the excerpt can be shown.")


def _of_conversation(found: Iterable[Exchange], episode: Episode) -> Iterator[Exchange]:
    """A run log may hold several runs."""
    for exchange in found:
        if episode.kind != "run" or exchange.request.place.conversation == episode.conversation:
            yield exchange


def _locate(path: Path) -> Path:
    """Hosts compress and archive their files, keeping the name."""
    names = (path.name, f"{path.name}.zst")
    discovered = (found for reader in readers.READERS for found in reader.discover())
    for candidate in chain(map(path.with_name, names), discovered):
        if candidate.name in names and candidate.is_file():
            return candidate
    raise NotFound(f"{path} is gone, so only the excerpt is left.")


def _shown(turn: Turn, room: int) -> memory.Turn:
    text = redact(turn.text)
    if len(text) > room:
        text = (
            f"{text[:room]}… [{len(text) - room:,} more characters; a smaller `around` shows more]"
        )
    return memory.Turn(role=turn.speaker.lower(), text=text, line=turn.first_line)
