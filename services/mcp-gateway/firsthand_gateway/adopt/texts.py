"""What readers yield (`Passage`), and how it becomes a message for memory."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from firsthand.messages.adoption import AdoptedText
from firsthand.messages.common import Repository
from firsthand.messages.memory import Kind, NewEpisode, Scope
from firsthand.text.redaction import redact
from firsthand_gateway.ingest.exchanges import digest

# In characters, with room to spare under memory's own limits.
LONGEST_STATEMENT = 12_000
LONGEST_EXCERPT = 48_000
LONGEST_HEADING = 1_000
LONGEST_NAME = 1_000


@dataclass(frozen=True, kw_only=True)
class Passage:
    source: str
    """The episode's kind: `rule`, `adr`, `doc`, `commit` or `import`."""
    path: str
    """Its file, relative to the repository if it is inside; or another name for where it is."""
    lines: tuple[int, int] = (0, 0)
    heading: str = ""
    excerpt: str
    date: datetime | None = None
    text: str = ""
    """The memory that it states. Without one, it is only an episode."""
    kind: Kind = Kind.FACT
    applies_to: str = ""
    symptom: str = ""
    tentative: bool = False
    relation: tuple[str, str, str] = ("", "", "")
    valid_to: datetime | None = None
    superseded_by: "Passage | None" = None
    owner: str = ""
    """Set for a personal text, to tell it from the same words in another repository."""

    @property
    def key(self) -> str:
        """A statement keeps its key when it moves to another line or file."""
        said = (
            (self.text, self.applies_to, self.symptom) if self.text else (self.path, self.excerpt)
        )
        return digest(self.source, self.owner, *said)

    def message(self, ref: str, repository: Repository | None, scope: Scope) -> AdoptedText:
        """Secrets are removed here, since memory may be on another machine."""
        subject, relation, object_ = map(redact, self.relation)
        episode = NewEpisode(
            key=self.key,
            kind=self.source,
            conversation=spelt(self.path)[:LONGEST_NAME],
            ref=spelt(ref),
            occurred_at=self.date,
            repository=repository,
            scope=scope,
            excerpt=shortened(redact(self.excerpt), LONGEST_EXCERPT),
            summary=shortened(redact(self.heading), LONGEST_HEADING),
        )
        return AdoptedText(
            episode=episode,
            text=shortened(redact(self.text), LONGEST_STATEMENT),
            kind=self.kind,
            applies_to=shortened(redact(self.applies_to), LONGEST_HEADING),
            symptom=shortened(redact(self.symptom), LONGEST_HEADING * 4),
            tentative=self.tentative,
            subject=subject,
            relation=relation,
            object=object_,
            valid_to=self.valid_to,
            superseded_by=self.superseded_by.key if self.superseded_by else "",
        )


def shortened(text: str, longest: int) -> str:
    """The text, or its start with a mark that says where the rest is."""
    if len(text) <= longest:
        return text
    mark = " … [the rest is in its source]"
    return next(pieces(text, longest - len(mark))) + mark


def pieces(text: str, longest: int) -> Iterator[str]:
    """All of a text in parts, each cut at the widest gap in its second half."""
    start = 0
    while len(text) - start > longest:
        end = start + longest
        gaps = (text.rfind(gap, end - longest // 2, end) for gap in ("\n\n", "\n", ". ", " "))
        end = next((gap + 1 for gap in gaps if gap > 0), end)
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()


def spelt(name: str) -> str:
    """A file's name need not be Unicode, but a message must."""
    return os.fsencode(name).decode(errors="replace")
