"""Writing, tracing and correcting memories."""

import textwrap
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from firsthand.messages.corrections import CorrectionService, CorrectRequest, CorrectResponse
from firsthand.messages.memory import (
    Correction,
    Entity,
    Episode,
    EpisodesRequest,
    EpisodesResponse,
    Memory,
    MemoryService,
    RememberRequest,
    RememberResponse,
    Scope,
    Turn,
)
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import counted, cut, day, more, said_by

# The characters that a list shares out among its excerpts and statements: about 1,200 tokens.
LIST_CHARACTERS = 4_800
SHORTEST_SHARE = 160
CORRECTIONS_SHOWN = 5


def render_remember(_request: RememberRequest, stored: RememberResponse) -> str:
    if stored.queued:
        lines = ["Memory is unreachable. This is safe in the outbox, and will be sent later."]
    else:
        lines = [f"Remembered as {stored.id} (episode {stored.episode})."]
    if stored.superseded:
        lines.append(f"It supersedes {', '.join(stored.superseded)}.")
    if stored.conflicts:
        lines.append(
            f"It conflicts with {', '.join(stored.conflicts)}. Both are kept: check which holds, "
            "then `correct` with action settle and the id of the right one."
        )
    likely = {"repeat": stored.likely_duplicates, "contradict": stored.likely_contradictions}
    for verb, others in likely.items():
        for other in others:
            lines.append(f"It may {verb} [{other.id}] {_line(other.text)}")
    if any(likely.values()):
        lines.append(
            f"If it replaces one, `correct` that id with action replace and other={stored.id}."
        )
    return "\n".join([*lines, *stored.notes])


def render_episodes(request: EpisodesRequest, found: EpisodesResponse) -> str:
    opened = len(found.episodes) == 1 and found.episodes[0].id in request.id
    # A manual episode's excerpt is its memory's text, which is shown already.
    cited = {(it.source.episode, it.text) for it in found.memories if it.source}
    episodes = [each for each in found.episodes if opened or (each.id, each.excerpt) not in cited]
    share = max(LIST_CHARACTERS // max(len(episodes) + len(found.memories), 1), SHORTEST_SHARE)
    lines = list(_entity_lines(found.entity)) if found.entity else []
    for memory in found.memories:
        asked = memory.id in request.id + request.memory
        lines += _memory_lines(memory, None if asked else share)
    lines += _turn_lines("Before", found.before)
    for episode in episodes:
        lines += _episode_lines(episode, None if opened else share)
    lines += _turn_lines("After", found.after)
    lines += [_correction_line(each) for each in found.corrections[:CORRECTIONS_SHOWN]]
    if len(found.corrections) > CORRECTIONS_SHOWN:
        lines.append(f"And {counted(len(found.corrections) - CORRECTIONS_SHOWN, 'earlier one')}.")
    if not found.total:
        lines.append("Nothing held at that date." if found.entity else "No episodes found.")
    shown = len(found.memories if found.entity else found.episodes)
    return "\n".join([*lines, *more(shown, found.total, found.next_page), *found.notes])


def render_correct(_request: CorrectRequest, done: CorrectResponse) -> str:
    lines = []
    if done.correction:
        undo = "" if done.correction.action == "undo" else f" To take it back: undo {done.id}."
        lines.append(f"{done.correction.summary}{undo}")
    if done.entity:
        lines += _entity_lines(done.entity)
    lines += [line for memory in done.memories for line in _memory_lines(memory, SHORTEST_SHARE)]
    if done.changed > len(done.memories):
        lines.append(f"And {done.changed - len(done.memories):,} more.")
    return "\n".join([*lines, *done.notes])


def _entity_lines(entity: Entity) -> Iterator[str]:
    aliases = f", also {', '.join(entity.aliases)}" if entity.aliases else ""
    yield f"{entity.type} {entity.name} ({entity.id}){aliases}"
    if entity.repositories:
        yield f"  in {', '.join(each.name for each in entity.repositories)}"


def _memory_lines(memory: Memory, width: int | None) -> Iterator[str]:
    until = f" to {day(memory.valid_to)}" if memory.valid_to else ""
    marks = {
        "INVALIDATED": memory.invalidated,
        f"from {day(memory.valid_from)}{until}": True,
        f"superseded by {memory.superseded_by}": memory.superseded_by,
        f"conflicts with {' and '.join(memory.conflicts)}": memory.conflicts,
        "tentative": memory.tentative,
        f"{memory.scope} scope": memory.scope != Scope.GLOBAL,
        f"{memory.source_count} sources": memory.source_count > 1,
    }
    yield f"{memory.kind} {memory.id}, {', '.join(mark for mark, holds in marks.items() if holds)}"
    yield _indented(_cut(memory.text, width, f"id={memory.id}"))
    details = {
        "symptom": memory.symptom,
        "applies to": memory.applies_to,
        "about": ", ".join(anchor.target for anchor in memory.anchors),
    }
    for label, detail in details.items():
        if detail:
            yield _indented(f"{label}: {_cut(detail, width, '')}")
    if source := memory.source:
        yield f"  source: {source.kind} {source.episode} {source.ref}{said_by(source)}"


def _episode_lines(episode: Episode, width: int | None) -> Iterator[str]:
    state = "" if episode.state in ("done", "pending") else f", {episode.state}"
    cause = f" ({episode.cause})" if episode.cause else ""
    when = _minute(episode.occurred_at)
    yield f"{episode.kind} {episode.id}, {when}, {episode.ref}{said_by(episode)}{state}{cause}"
    repeats = " ".join(episode.excerpt.split()).startswith(episode.summary.removesuffix("…"))
    if episode.summary and (width is None or not repeats):
        yield _indented(f"summary (an index, not evidence): {_cut(episode.summary, width, '')}")
    if episode.excerpt:
        yield _indented(f"excerpt: {_cut(episode.excerpt, width, f'id={episode.id}')}")


def _turn_lines(title: str, turns: tuple[Turn, ...]) -> Iterator[str]:
    if turns:
        yield f"{title}, from the file:"
    for turn in turns:
        yield _indented(f"{turn.role}, line {turn.line}: {turn.text}")


def _correction_line(correction: Correction) -> str:
    reason = f" Reason: {correction.reason}" if correction.reason else ""
    undone = f", undone by {correction.undone_by}" if correction.undone_by else ""
    made = f"{correction.user}@{correction.machine}, {_minute(correction.made_at)}{undone}"
    return f"correction {correction.id}, {made}: {correction.summary}{reason}"


def _cut(text: str, width: int | None, opens_with: str) -> str:
    if width is None or len(text) <= width:
        return text
    return f"{text[:width]}…" + (f" (whole: episodes {opens_with})" if opens_with else "")


def _line(text: str) -> str:
    return cut(" ".join(text.split()), SHORTEST_SHARE)


def _indented(text: str) -> str:
    """Stored text never starts a line, so it cannot pass for a line of the answer."""
    return textwrap.indent(text, "  ")


def _minute(moment: datetime | None) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M}Z" if moment else "unknown"


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        MemoryService.remember,
        Profile.MEMORY,
        "Store one lesson that will matter later, complete enough to act on alone. With subject, "
        "relation and object, deployed_on and status close the earlier fact.",
        render_remember,
        required=("text",),
        hints={
            "supersedes": "id it replaces",
            "about": "symbols, file:PATH, table:NAME",
            "applies_to": "versions, environment",
            "everywhere": "in every repo",
        },
        writes=True,
    ),
    Operation(
        MemoryService.episodes,
        Profile.MEMORY,
        "The evidence behind memories. Open an episode (id; around=N adds nearby turns), trace a "
        "memory, read an entity's history, or search (query).",
        render_episodes,
        optional=("id",),
        cli_only=("keys",),
    ),
    Operation(
        CorrectionService.correct,
        Profile.MEMORY,
        "Amend memory, reversibly. id is a memory (invalidate: never true; replace: outdated; "
        "confirm: fits the changed code; settle: it wins; helpful, wrong: as an answer), an "
        "entity, a relation, or a correction (undo).",
        render_correct,
        required=("action", "id"),
        optional=("reason",),
        hints={"other": "second entity or memory"},
        cli_only=("request_id",),
        writes=True,
    ),
)
