"""The turn: one message, command or note section, as every reader yields it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class Speaker(StrEnum):
    """The label that a turn has in an excerpt."""

    USER = "User"
    AGENT = "Agent"
    COMMAND = "Command"
    ERROR = "Error"
    NOTE = "Note"


@dataclass(frozen=True)
class Place:
    """Where and in which conversation something was said."""

    conversation: str = ""
    folder: str = ""
    remote: str = ""
    unplaced: bool = False
    """The host was in some project, but its files do not tell which."""


@dataclass(frozen=True)
class Turn:
    speaker: Speaker
    text: str
    first_line: int
    last_line: int
    time: datetime | None
    place: Place
    identity: str
    """Identifies the turn, together with its text. Forking a conversation does not change it."""
    opens: bool = False
    """It is a request or a heading, and so begins an episode."""


@dataclass
class Tally:
    """Counts the lines and problems met while reading one file."""

    lines: int = 0
    bytes_read: int = 0
    unknown: Counter[str] = field(default_factory=Counter)
    """Records of types that no reader knows, by type."""
    bad_lines: int = 0
    first_problem: str = ""
    unfinished: bool = False
    """The last line is still being written."""

    def reject(self, line: int, problem: str) -> None:
        self.bad_lines += 1
        self.first_problem = self.first_problem or f"line {line} {problem}"
