"""What a pattern found."""

from dataclasses import dataclass

from firsthand.messages.memory import Kind
from firsthand_authority.write.remember import Fact

CONFIDENCE = 0.5


@dataclass(frozen=True)
class Proposal:
    key: str
    """Stays the same as the episode grows, so that one lesson is proposed once."""
    text: str
    kind: Kind
    quote: str
    symptom: str = ""

    def fact(self) -> Fact:
        return Fact(
            text=self.text,
            kind=self.kind,
            quote=self.quote,
            symptom=self.symptom,
            confidence=CONFIDENCE,
            tentative=True,
        )
