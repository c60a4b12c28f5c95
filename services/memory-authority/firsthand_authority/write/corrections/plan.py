"""The input of a correction's action (`Draft`), and its result (`Plan`)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from firsthand.errors import BadInput, Refused
from firsthand.messages.corrections import CorrectRequest
from firsthand_authority.access.scopes import Reader
from firsthand_authority.model.records import GLOBAL, Change, Effect
from firsthand_authority.storage.transaction import Transaction


@dataclass(frozen=True)
class Draft:
    tx: Transaction
    reader: Reader
    request: CorrectRequest
    id: str

    def needs(self, name: str, meaning: str) -> str:
        value: str = getattr(self.request, name).strip()
        if not value:
            raise BadInput(f"{self.request.action} needs `{name}`.", f"Give {meaning}.")
        return value

    def effect(self, change: Change, target: str, value: str = "", part: str = "") -> Effect:
        return Effect(self.id, change, target, part, value)

    def narrowest(self, audiences: Iterable[str]) -> str:
        """The narrowest of some audiences: the user's, then the container's, then global."""
        return min(audiences, key=self.reader.audiences.index, default=GLOBAL)

    def widest(self, audiences: Iterable[str]) -> str:
        present = set(audiences)
        return next(each for each in reversed(self.reader.audiences) if each in present)


@dataclass(frozen=True)
class Plan:
    target: str
    audience: str
    # It names memories by id and never quotes them, so that a purge leaves none of their text.
    summary: str
    effects: Sequence[Effect] = ()
    undoes: str = ""
    notes: tuple[str, ...] = ()


def no_change(cause: str) -> Refused:
    return Refused(cause, "Nothing was changed.", reason="NO_CHANGE")
