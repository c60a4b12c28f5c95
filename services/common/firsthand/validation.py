"""What makes a statement fit to store. The gateway checks it too, before it queues one offline."""

from typing import Protocol

from firsthand.errors import BadInput

# In characters.
LIMITS = {
    "text": 16_000,
    "symptom": 4_000,
    "applies_to": 1_000,
    "subject": 200,
    "relation": 200,
    "object": 200,
}


class Stated(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def subject(self) -> str: ...
    @property
    def relation(self) -> str: ...
    @property
    def object(self) -> str: ...


def within(size: int, limit: int, what: str, unit: str = "characters") -> None:
    if size > limit:
        raise BadInput(
            f"`{what}` has {size:,} {unit}, and the limit is {limit:,}.",
            "Shorten it, or send it in parts.",
            reason="TOO_LARGE",
        )


def check(stated: Stated) -> None:
    for name, limit in LIMITS.items():
        within(len(getattr(stated, name)), limit, name)
    if not stated.text.strip():
        raise BadInput("`text` is empty.", "Say what should be remembered.", reason="EMPTY_TEXT")
    parts = [part.strip() for part in (stated.subject, stated.relation, stated.object)]
    if any(parts[1:]) and not all(parts):
        raise BadInput(
            "A relation needs `subject`, `relation` and `object`.",
            "Give all three, or `subject` alone.",
            reason="PARTIAL_RELATION",
        )
