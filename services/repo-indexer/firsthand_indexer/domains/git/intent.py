"""Why some lines are as they are: their blame, and the commit that introduced them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pygit2

from firsthand.errors import BadInput, Refused, TimedOut, quoted
from firsthand.git import git
from firsthand.messages.common import State
from firsthand.messages.history import (
    BlameRecord,
    ChangedFile,
    IntentRequest,
    IntentResponse,
    WholeCommit,
)
from firsthand.paging import paginate
from firsthand_indexer.domains.git.blame import Hunk, blame
from firsthand_indexer.domains.git.domain import ledger_of
from firsthand_indexer.domains.git.ledger import Ledger, moment
from firsthand_indexer.domains.git.lineage import committed_name, introduction, symbol_revisions
from firsthand_indexer.domains.git.log import Record
from firsthand_indexer.domains.git.subject import Subject, find_subject, line_count
from firsthand_indexer.files.commits import message_of, opened
from firsthand_indexer.model.nodes import GIT
from firsthand_indexer.snapshot.view import View

DEFAULT_LIMIT = 20
MOST_FILES = 1000
SHOW_SECONDS = 10
# At a shallow clone's edge, the true author of a line is some older commit that is not here.
BOUNDARY_CONFIDENCE = 0.5
NUMSTAT = re.compile(r"(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)\0")


def intent(view: View, request: IntentRequest) -> IntentResponse:
    subjects = find_subject(view, request.symbol)
    answer = IntentResponse(state=view.contribution(GIT).state, notes=view.history_gaps())
    if len(subjects) != 1:
        page = paginate(subjects, request.limit, request.page, DEFAULT_LIMIT)
        candidates = tuple(subject.location for subject in page.items)
        return replace(answer, candidates=candidates, total=page.total, next_page=page.next_page)
    subject = subjects[0]
    if subject.is_folder:
        raise BadInput(
            f"{quoted(subject.path)} is a folder.", "Give a line or a symbol, or ask `history`."
        )
    answer = replace(answer, target=subject.location)
    if (ledger := ledger_of(view)) is None:
        return answer
    try:
        return _explained(view.root, ledger, subject, request, answer)
    except (Refused, TimedOut) as error:
        return replace(answer, state=State.PARTIAL, notes=(*answer.notes, str(error)))


def _explained(
    root: Path, ledger: Ledger, subject: Subject, request: IntentRequest, answer: IntentResponse
) -> IntentResponse:
    first, last = subject.lines or (1, line_count(root / subject.path))
    notes = list(answer.notes)
    if committed_name(root, subject.path):
        hunks = blame(root, ledger.checkout, subject.path, first, last)
    else:
        hunks = [Hunk(first, last)]
    try:
        origin = _origin(root, ledger, subject, hunks)
    except TimedOut as error:
        origin = _oldest(hunks)
        notes.append(f"The commit shown wrote its oldest line, and may not be the first: {error}")
    if origin is None:
        notes.append("This is not committed yet, or it belongs to a submodule.")
    commit = _whole_commit(root, ledger, *origin, notes) if origin else None
    page = paginate(hunks, request.limit, request.page, DEFAULT_LIMIT)
    return replace(
        answer,
        commit=commit,
        blame=tuple(_record(ledger, hunk) for hunk in page.items),
        total=page.total,
        next_page=page.next_page,
        notes=tuple(notes),
    )


def _origin(
    root: Path, ledger: Ledger, subject: Subject, hunks: Sequence[Hunk]
) -> tuple[Record, str] | None:
    """The commit that introduced the subject, and the name that its file had then."""
    if subject.by_line:
        return _oldest(hunks[:1])
    if subject.symbol is None:
        touches = ledger.touches.get(committed_name(root, subject.path) or "")
        if not touches:
            return _oldest(hunks)
        sha, name = next(reversed(touches.items()))
        return ledger.commits[sha], name
    traced = symbol_revisions(root, ledger.checkout.head, subject.symbol)
    first = introduction(traced, subject.symbol)
    return (first.commit, first.path) if first else _oldest(hunks)


def _oldest(hunks: Sequence[Hunk]) -> tuple[Record, str] | None:
    committed = [(hunk.commit, hunk.original_path) for hunk in hunks if hunk.commit]
    return min(committed, key=lambda pair: pair[0].time, default=None)


def _record(ledger: Ledger, hunk: Hunk) -> BlameRecord:
    at_boundary = hunk.commit is not None and hunk.commit.sha in ledger.checkout.boundary
    return BlameRecord(
        first_line=hunk.first,
        last_line=hunk.last,
        commit=ledger.shown(hunk.commit, hunk.original_path) if hunk.commit else None,
        original_line=hunk.original_line if hunk.commit else 0,
        domain=GIT,
        derivation="blame_boundary" if at_boundary else "blame",
        confidence=BOUNDARY_CONFIDENCE if at_boundary else 1.0,
    )


def _whole_commit(
    root: Path, ledger: Ledger, record: Record, path: str, notes: list[str]
) -> WholeCommit:
    with opened(root) as repository:
        commit = repository.revparse_single(record.sha).peel(pygit2.Commit)
        message, parents = message_of(commit), [str(parent) for parent in commit.parent_ids]
    try:
        files = list(_changed_files(root, record.sha, parents))
    except (Refused, TimedOut) as error:
        files = []
        notes.append(f"The commit's files are missing: {error}")
    files.sort(key=lambda file: file.path != path)
    author = ledger.author(record)
    return WholeCommit(
        sha=record.sha,
        author=author.name,
        email=author.email,
        authored_at=moment(record.time),
        message=message.strip(),
        parents=tuple(parents),
        files=tuple(files[:MOST_FILES]),
        total_files=len(files),
    )


def _changed_files(root: Path, sha: str, parents: Sequence[str]) -> Iterator[ChangedFile]:
    options = ("-r", "-z", "-M", "--numstat", "--no-commit-id", "--root")
    output = git(root, "diff-tree", *options, *parents[:1], sha, "--", seconds=SHOW_SECONDS)
    for added, deleted, old_path, path in NUMSTAT.findall(output):
        yield ChangedFile(
            path=path,
            old_path=old_path,
            added=None if added == "-" else int(added),
            deleted=None if deleted == "-" else int(deleted),
        )
