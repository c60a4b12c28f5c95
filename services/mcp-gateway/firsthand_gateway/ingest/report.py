"""The counts that an ingestion ends with. `--json` prints them field for field."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from firsthand import model_api
from firsthand_gateway.wording import counted

PROBLEMS_SHOWN = 10
# Extraction's instructions, the related memories and a typical reply.
TOKENS_PER_CALL = 1300


@dataclass
class Files:
    read: int = 0
    unchanged: int = 0
    skipped: int = 0
    """Excluded, older than `--since`, or of no known format."""
    failed: int = 0


@dataclass
class Lines:
    read: int = 0
    skipped: int = 0
    """Of a type that this release does not know."""
    failed: int = 0
    unfinished: int = 0


@dataclass
class Episodes:
    sent: int = 0
    added: int = 0
    extended: int = 0
    unchanged: int = 0
    suppressed: int = 0
    """Purged or invalidated earlier."""
    excluded: int = 0
    older: int = 0


@dataclass
class Report:
    dry_run: bool = False
    files: Files = field(default_factory=Files)
    lines: Lines = field(default_factory=Lines)
    episodes: Episodes = field(default_factory=Episodes)
    proposed: int = 0
    """Tentative memories that were found with no model."""
    characters: int = 0
    estimated_tokens: int = 0
    """What extracting from the sent episodes would cost."""
    unknown_types: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """Files that failed, then hosts' files of no known format, and files with bad lines."""

    def count_sent(self, excerpt: str) -> None:
        self.episodes.sent += 1
        self.characters += len(excerpt)
        self.estimated_tokens += model_api.estimate_tokens(len(excerpt)) + TOKENS_PER_CALL

    def estimate(self) -> str:
        return (
            f"{counted(self.episodes.sent, 'episode')}, {counted(self.characters, 'character')}; "
            f"extracting from them would take about {counted(self.estimated_tokens, 'token')}"
        )

    def text(self) -> Iterator[str]:
        files, lines, episodes = self.files, self.lines, self.episodes
        yield from self.problems[:PROBLEMS_SHOWN]
        if len(self.problems) > PROBLEMS_SHOWN:
            yield f"({len(self.problems) - PROBLEMS_SHOWN:,} more; --json lists them all.)"
        yield (
            f"Files: {files.read:,} read, {files.unchanged:,} unchanged, "
            f"{files.skipped:,} skipped, {files.failed:,} failed."
        )
        torn = f", {lines.unfinished:,} unfinished" if lines.unfinished else ""
        yield (
            f"Lines: {lines.read:,} read, {lines.skipped:,} skipped as unknown, "
            f"{lines.failed:,} failed{torn}."
        )
        others = {
            "extended": episodes.extended,
            "stored before": episodes.unchanged,
            "purged or invalidated before": episodes.suppressed,
            "in excluded projects": episodes.excluded,
            "older than --since": episodes.older,
        }
        rest = "".join(f", {number:,} {what}" for what, number in others.items() if number)
        if self.dry_run:
            yield f"Episodes: {episodes.sent:,} to send{rest}."
            yield f"Nothing was sent. It would be {self.estimate()}."
        else:
            yield f"Episodes: {episodes.added:,} added{rest}."
        if self.proposed:
            found = counted(self.proposed, "tentative memory", "tentative memories")
            yield f"Proposed {found}, for you to confirm in `firsthand ui`."
