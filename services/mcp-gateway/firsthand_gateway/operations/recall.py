"""Reading memory."""

from collections.abc import Iterable, Iterator
from typing import Any

from firsthand.messages.memory import Entity, Memory
from firsthand.messages.recall import (
    AskRequest,
    AskResponse,
    ContextRequest,
    ContextResponse,
    RecallRequest,
    RecallResponse,
    RecallService,
)
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import day, said_by

ANSWER_CHARACTERS = 4000
LEAD_CHARACTERS = 1200
ASIDE_CHARACTERS = 200
FACTS_SHOWN = 6


def recall_text(_request: RecallRequest, response: RecallResponse) -> str:
    lines = [f"{response.verdict}. {response.action}"]
    if response.memory:
        lines += _memory_lines(response.memory, ANSWER_CHARACTERS)
    for twin in response.agreeing:
        lines += ["It agrees with:", *_memory_lines(twin, ASIDE_CHARACTERS)]
    for lead in response.leads:
        lines += _memory_lines(lead, LEAD_CHARACTERS)
    for earlier in response.lineage:
        span = f"{day(earlier.valid_from)} to {day(earlier.valid_to)}"
        lines.append(f"Replaced {earlier.id} ({span}): {_clipped(earlier.text, ASIDE_CHARACTERS)}")
    if response.memory:
        lines.append(f"Why: {'; '.join(response.reasons)}")
    else:
        lines += _notes(response.reasons)
    if response.entity:
        lines += _entity_lines(response.entity)
    return "\n".join(lines)


def context_text(request: ContextRequest, response: ContextResponse) -> str:
    nothing = (
        "Nothing relevant is remembered." if request.query else "Nothing is remembered here yet."
    )
    body = response.text or ("Nothing fits the budget." if response.omitted else nothing)
    return "\n".join((body, *_notes(response.reasons)))


def ask_text(_request: AskRequest, response: AskResponse) -> str:
    lines = [response.answer or "Memory has no answer: work unaided."]
    if response.model:
        lines.append(f"Written by {response.model} from:")
        for memory in response.citations:
            lines += _memory_lines(memory, ASIDE_CHARACTERS)
    return "\n".join((*lines, *_notes(response.reasons)))


def _notes(reasons: Iterable[str]) -> Iterator[str]:
    return (f"- {reason}" for reason in reasons)


def _clipped(text: str, limit: int) -> str:
    """Indented, so that no line of a stored text can pass for one of ours."""
    rest = len(text) - limit
    shown = f"{text[:limit]}… ({rest:,} more characters in its episode)" if rest > 0 else text
    return "\n  ".join(shown.splitlines())


def _memory_lines(memory: Memory, limit: int) -> Iterator[str]:
    labels = [f"{memory.kind or 'episode'} of {day(memory.valid_from)}"]
    labels += [f"until {day(memory.valid_to)}"] if memory.valid_to else []
    labels += [f"in {memory.repository}"] if memory.repository else []
    yield f"[{memory.id}] {', '.join(labels)}: {_clipped(memory.text, limit)}"
    for name, value in (("symptom", memory.symptom), ("applies to", memory.applies_to)):
        if value:
            yield f"  {name}: {_clipped(value, ASIDE_CHARACTERS)}"
    if source := memory.source:
        yield f"  source: {source.kind} episode {source.episode} {source.ref}".rstrip() + said_by(
            source
        )


def _entity_lines(entity: Entity) -> Iterator[str]:
    parts = [f"Entity {entity.name} ({' '.join(filter(None, (entity.type, entity.id)))})"]
    for label, values in (
        ("also called", entity.aliases),
        ("repositories", [repository.name for repository in entity.repositories]),
        ("checked out at", entity.checkouts),
    ):
        parts += [f"{label} {', '.join(values)}"] if values else []
    yield "; ".join(parts)
    for fact in entity.facts[:FACTS_SHOWN]:
        yield f"  [{fact.id}] {_clipped(fact.text, ASIDE_CHARACTERS)}"
    if entity.more_facts or len(entity.facts) > FACTS_SHOWN:
        yield "  There are more: ask `context` about it."


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        RecallService.recall,
        Profile.MEMORY,
        "Look up a problem, error, name or plan in long-term memory. STRONG: one memory; check "
        "that it fits. WEAK: leads; check them first. MISS: work unaided.",
        recall_text,
        required=("query",),
        hints={
            "stakes": "change (default) is strict",
            "as_of": "what was true at this date",
            "known_at": "what was believed at this date",
        },
    ),
    Operation(
        RecallService.context,
        Profile.MEMORY,
        "The memories relevant to a task, with sources and conflicts. With no query: orientation.",
        context_text,
        optional=("query",),
        hints={"budget": "tokens, default 1500"},
    ),
    Operation(
        RecallService.ask,
        Profile.MEMORY,
        "Answer a question from several memories, with citations. Abstains when none is relevant.",
        ask_text,
        required=("query",),
        leaves_machine=True,
    ),
)
