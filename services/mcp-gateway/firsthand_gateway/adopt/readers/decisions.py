"""Decision records, as adr-tools, MADR and their variations write them. Each is one decision."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from pathlib import PurePosixPath

from firsthand.messages.memory import Kind
from firsthand_gateway.adopt.readers import docs
from firsthand_gateway.adopt.texts import Passage, shortened
from firsthand_gateway.ingest import note_dates
from firsthand_gateway.ingest.notes import Note, Section, span
from firsthand_gateway.wording import day


class Status(StrEnum):
    ACCEPTED = "accepted"
    PROPOSED = "proposed"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"


STATUS_WORDS = {
    Status.SUPERSEDED: r"(?<!partly )(?<!partially )(?:super[sc]eded|replaced by|obsoleted by)",
    Status.DEPRECATED: r"deprecated|obsolete|retired|reverted|reversed",
    Status.REJECTED: r"rejected|declined|withdrawn|abandoned|not (?:accepted|approved)",
    Status.ACCEPTED: r"accepted|approved|adopted|decided|agreed|implemented|active|final|done",
}
DECISION = re.compile(r"(?:the |final |our )?(?:decisions?(?: outcome| made)?|outcome|resolution)")
PROPOSAL = re.compile(r"proposal|(?:proposed|chosen) (?:solution|option)|solution")
REASON = re.compile(r"rationale|reasons?|reasoning|justification|why")
CONTEXT = re.compile(r"context.*|problem(?: statement)?|background|motivation|issue")
ASIDE = re.compile(
    r"consequence|option|alternative|considered|rejected|pros\b|cons\b|confirmation|validation",
    re.I,
)
LABELLED = r"^[-+*_>| \t]*(?:{})[*_ \t]*[:|][*_ \t]*([^\n|]+)"
STATUS_LINE = re.compile(LABELLED.format("status"), re.I | re.M)
BY_LINE = re.compile(LABELLED.format("super[sc]eded[ -]by"), re.I | re.M)
BY = re.compile(r"(?:super[sc]eded|replaced|obsoleted)[^\n]*?\bby\b([^\n]*)", re.I)
OF = re.compile(r"^[-+*_>|( \t]*(?:accepted\W+)?(?:super[sc]edes|replaces)\b([^\n]*)", re.I | re.M)
NUMBER = re.compile(r"(?:adr|dr|rfc)?[-_ #]*(\d{1,8})(?!\d)", re.IGNORECASE)
TEMPLATE = re.compile(r"template|^(?:readme|index)\.", re.IGNORECASE)
LINK = re.compile(r"!?\[([^\]\n]+)\]\([^)\n]*\)")
LINK_TEXT = r"\1"
# In characters. The whole record is the memory's episode.
LONGEST_DECISION = 2_800
LONGEST_REASON = 900


@dataclass(frozen=True)
class Record:
    note: Note
    path: str
    status: Status
    passage: Passage
    superseded_by: str
    """The words that name the other record, as `supersedes` are too."""
    supersedes: str


def record(note: Note, path: str) -> Record | None:
    """None for a file that states no decision."""
    written = _status(note)
    decision = _under(note, DECISION) or (_under(note, PROPOSAL) if written else "")
    if not decision or TEMPLATE.search(PurePosixPath(path).name):
        return None
    said = f"{written}\n{note.value('superseded-by') or note.value('superseded_by')}".strip()
    prose, whole = "\n".join(note.prose), "\n".join(note.lines).rstrip()
    heir = BY.search(written) or BY_LINE.search(prose)
    by = heir[1] if heir else said.removeprefix(written).strip()
    status = Status.SUPERSEDED if by and not written else _meaning(written)
    status = Status.SUPERSEDED if by and status == Status.ACCEPTED and not heir else status
    title = note.value("title") or next((it.trail[0] for it in note.sections if it.trail), "")
    title = "" if CONTEXT.fullmatch(title.lower()) or DECISION.fullmatch(title.lower()) else title
    title = re.sub(rf"^\[?{NUMBER.pattern}\]?[-–—.:) ]+", "", title, flags=re.I) or note.path.stem
    date = note.date or note_dates.in_name(written.partition("\n")[0], datetime.now().astimezone())
    reason = _under(note, REASON) or _under(note, CONTEXT)
    verdict = "Proposed, and not decided" if status == Status.PROPOSED else "Accepted"
    verdict = verdict if written else "Decided"
    text = [
        f"{title.rstrip('.')}. {shortened(decision, LONGEST_DECISION)}",
        *([f"Why: {shortened(reason, LONGEST_REASON)}"] if reason else []),
        f"{verdict}{f' ({day(date)})' if date else ''}.",
    ]
    if changed := re.search(r"(?i)part(?:ial)?ly super[sc]eded|amended by", written):
        text.append(
            f"Since then: {LINK.sub(LINK_TEXT, written[changed.start() :]).splitlines()[0]}"
        )
    passage = Passage(
        source="adr",
        path=path,
        lines=(1, whole.count("\n") + 1),
        heading=title,
        excerpt=whole.strip(),
        date=date,
        text="\n".join(text),
        kind=Kind.DECISION,
        tentative=status == Status.PROPOSED,
    )
    replaced = "\n".join((*OF.findall(f"{written}\n{prose}"), note.value("supersedes")))
    return Record(note, path, status, passage, by, replaced)


def passages(records: Sequence[Record], now: datetime) -> Iterator[Passage]:
    """A record ends when the one that supersedes it begins, whichever of the two says so."""
    decided = [it for it in records if it.status not in (Status.REJECTED, Status.PROPOSED)]
    heirs = {old.path: new for new in decided for old in _named(new.supersedes, new, records)}
    for each in records:
        if each.status == Status.REJECTED:
            yield from docs.read(each.note, each.path, " (rejected, and not a decision)")
            continue
        named = (
            _named(each.superseded_by, each, decided) if each.status == Status.SUPERSEDED else []
        )
        heir = named[0] if named else heirs.get(each.path)
        if heir:
            yield replace(
                each.passage, valid_to=heir.passage.date or now, superseded_by=heir.passage
            )
        elif each.status in (Status.SUPERSEDED, Status.DEPRECATED):
            yield replace(each.passage, valid_to=now)
        else:
            yield each.passage


def _status(note: Note) -> str:
    section = next((it for it in note.sections if _title(it) == "status"), None)
    line = STATUS_LINE.search("\n".join(note.prose))
    written = note.value("status") or (note.body(section) if section else line[1] if line else "")
    return re.sub(r"~~.*?~~", "", written).strip()


def _meaning(written: str) -> Status:
    """A status that is not understood is taken for a proposal, which is never STRONG."""
    # Links and the records that this one replaces have words of their own.
    own = LINK.sub("", OF.sub(lambda found: found[0].removesuffix(found[1]), written))
    own = "\n".join(line for line in own.split("\n") if not re.match(r"(?i)\W*part(ial)?ly", line))
    for status, words in STATUS_WORDS.items():
        if re.search(rf"\b(?:{words})\b", own, re.IGNORECASE):
            return status
    return Status.PROPOSED if re.sub(r"(?i)super[sc]edes|replaces|\W", "", own) else Status.ACCEPTED


def _title(section: Section) -> str:
    return re.sub(r"^[\W\d_]+|[\W_]+$", "", "".join(section.trail[-1:])).lower()


def _under(note: Note, heading: re.Pattern[str]) -> str:
    """The text under a heading and its subheadings, without options and consequences."""
    first = next((it for it in note.sections if heading.fullmatch(_title(it))), None)
    if first is None:
        label = re.compile(
            LABELLED.format(heading.pattern) + r"((?:\n(?![-*_]|\w+:).+)*)", re.I | re.M
        )
        found = label.search("\n".join(note.prose))
        return " ".join("".join(found.groups()).split()) if found else ""
    parts = []
    for section in note.sections:
        below = section.trail[len(first.trail) :]
        is_part = section.trail[: len(first.trail)] == first.trail and section.start >= first.start
        if is_part and not any(ASIDE.search(it) or REASON.fullmatch(it.lower()) for it in below):
            parts += [f"{below[-1]}:"] if below else []
            for block in section.blocks:
                text = LINK.sub(LINK_TEXT, note.text(*span(block)))
                parts.append(" ".join(text.split()) if block.type == "paragraph" else text)
    return "\n".join(parts)


def _named(words: str, by: Record, records: Sequence[Record]) -> list[Record]:
    """The records that some words link to, or else give the number of."""
    others = [each for each in records if each is not by]
    folder = PurePosixPath(by.path).parent
    beside = [each for each in others if PurePosixPath(each.path).parent == folder]
    linked = [it for it in beside if it.note.path.name in words]
    if linked := linked or [it for it in others if f"/{it.note.path.name}" in words]:
        return linked
    # Only the numbers that the words begin with: "ADR 3 and 4", but not "the 2 queues".
    starts = re.findall(r"(?im)^\W*(?:(?:adr|dr|rfc|and)?[-_ #,\[\]]*\d+(?![-.]\d))+", words)
    numbers = {int(each) for start in starts for each in re.findall(r"\d{1,8}", start)}
    named = ((each, NUMBER.match(each.note.path.name)) for each in beside)
    return [each for each, found in named if found and int(found[1]) in numbers]
