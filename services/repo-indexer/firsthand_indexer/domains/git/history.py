"""The commits, contributors, hotspots and co-change of a symbol, a file or a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from firsthand.errors import Refused, TimedOut
from firsthand.messages.common import State
from firsthand.messages.history import (
    CoChange,
    Contributor,
    HistoryRequest,
    HistoryResponse,
    HistoryTotals,
    HistoryView,
    Hotspot,
)
from firsthand.paging import Page, bounds, paginate
from firsthand.text import dates
from firsthand_indexer.domains.git.co_change import Couplings, shown
from firsthand_indexer.domains.git.domain import ledger_of
from firsthand_indexer.domains.git.ledger import Ledger, moment
from firsthand_indexer.domains.git.lineage import committed_name, revisions, symbol_revisions
from firsthand_indexer.domains.git.log import Record
from firsthand_indexer.domains.git.subject import Subject, find_subject, of_symbol
from firsthand_indexer.model.nodes import GIT
from firsthand_indexer.snapshot.symbol_names import relative_path
from firsthand_indexer.snapshot.view import View

Item = TypeVar("Item")

DEFAULT_LIMIT = 40
OVERVIEW_COMMITS = 15
OVERVIEW_OTHERS = 8
PARTS = (HistoryView.COMMITS, HistoryView.HOTSPOTS, HistoryView.CONTRIBUTORS, HistoryView.CO_CHANGE)


@dataclass(frozen=True)
class _Scope:
    """The commits that a question is about."""

    commits: Sequence[Record]
    paths: Mapping[str, str]
    """For one file, its name in each commit."""
    files: Sequence[str]
    """For a folder, the files in it."""


def history(view: View, request: HistoryRequest, now: datetime) -> HistoryResponse:
    bounds(request.limit, request.page, DEFAULT_LIMIT)
    since = dates.parse(request.since, now).timestamp() if request.since else 0
    ledger = ledger_of(view)
    answer = HistoryResponse(state=view.contribution(GIT).state, notes=view.history_gaps())
    subject = None
    if relative_path(view, request.symbol) != ".":
        subjects = find_subject(view, request.symbol, ledger.touches if ledger else ())
        if len(subjects) != 1:
            page = paginate(subjects, request.limit, request.page, DEFAULT_LIMIT)
            places = tuple(each.location for each in page.items)
            return replace(answer, candidates=places, total=page.total, next_page=page.next_page)
        subject = of_symbol(subjects[0].symbol) if subjects[0].symbol else subjects[0]
        answer = replace(answer, target=subject.location)
    if ledger is None:
        return answer
    try:
        scope = _scope(view.root, ledger, subject)
    except (Refused, TimedOut) as error:
        return replace(answer, state=State.PARTIAL, notes=(*answer.notes, str(error)))
    if subject and not scope.commits:
        note = "This is not committed yet, or it belongs to a submodule."
        answer = replace(answer, notes=(*answer.notes, note))
    return _with_parts(answer, request, ledger, subject, scope, since)


def _scope(root: Path, ledger: Ledger, subject: Subject | None) -> _Scope:
    if subject is None:
        return _Scope(list(ledger.commits.values()), {}, list(ledger.touches))
    if subject.is_folder:
        files = [path for path in ledger.touches if path.startswith(subject.path + "/")]
        hashes = {sha for path in files for sha in ledger.touches[path]}
        return _Scope([each for each in ledger.commits.values() if each.sha in hashes], {}, files)
    if subject.lines:
        head = ledger.checkout.head
        if subject.symbol:
            traced = symbol_revisions(root, head, subject.symbol)
        else:
            traced = revisions(root, head, subject.path, *subject.lines)
        paths = {revision.commit.sha: revision.path for revision in traced}
        return _Scope([revision.commit for revision in traced], paths, ())
    name = committed_name(root, subject.path) or subject.path
    return _Scope(ledger.commits_of(name), ledger.touches.get(name, {}), ())


def _with_parts(
    answer: HistoryResponse,
    request: HistoryRequest,
    ledger: Ledger,
    subject: Subject | None,
    scope: _Scope,
    since: float,
) -> HistoryResponse:
    paged = request.view or HistoryView.COMMITS

    def page_of(part: HistoryView, items: Sequence[Item]) -> Page[Item]:
        if part == paged:
            default = DEFAULT_LIMIT if request.view else OVERVIEW_COMMITS
            return paginate(items, request.limit, request.page, default)
        most = 0 if request.view or request.page > 1 else OVERVIEW_OTHERS
        return Page(tuple(items[:most]), len(items), None)

    records = [record for record in scope.commits if record.time >= since]
    commits = page_of(HistoryView.COMMITS, records)
    hotspots = page_of(HistoryView.HOTSPOTS, _hotspots(ledger, scope.files, since))
    contributors = page_of(HistoryView.CONTRIBUTORS, _contributors(ledger, records))
    co_change = page_of(HistoryView.CO_CHANGE, _co_change(ledger, subject, scope, since))
    pages: tuple[Page[Any], ...] = (commits, hotspots, contributors, co_change)
    main = dict(zip(PARTS, pages, strict=True))[paged]
    return replace(
        answer,
        commits=tuple(ledger.shown(each, scope.paths.get(each.sha, "")) for each in commits.items),
        hotspots=hotspots.items,
        contributors=contributors.items,
        co_change=co_change.items,
        totals=HistoryTotals(
            commits=commits.total,
            hotspots=hotspots.total,
            contributors=contributors.total,
            co_change=co_change.total,
        ),
        total=main.total,
        next_page=main.next_page,
    )


def _contributors(ledger: Ledger, records: Sequence[Record]) -> list[Contributor]:
    return [
        Contributor(
            name=name,
            email=ledger.author(own[0]).email,
            commits=len(own),
            last_authored_at=moment(max(record.time for record in own)),
        )
        for name, own in ledger.by_author(records).items()
    ]


def _hotspots(ledger: Ledger, files: Sequence[str], since: float) -> list[Hotspot]:
    hotspots = []
    for path in set(files) - ledger.deleted:
        recent = (record for record in ledger.commits_of(path) if record.time >= since)
        if records := [record for record in recent if record.sha not in ledger.bulk]:
            hotspots.append(
                Hotspot(
                    path=path,
                    commits=len(records),
                    authors=len({ledger.author(record).name for record in records}),
                    last_authored_at=moment(max(record.time for record in records)),
                )
            )
    return sorted(hotspots, key=lambda hotspot: (-hotspot.commits, hotspot.path))


def _co_change(
    ledger: Ledger, subject: Subject | None, scope: _Scope, since: float
) -> list[CoChange]:
    recent = (record.sha for record in ledger.commits.values() if record.time >= since)
    couplings = Couplings(ledger, recent)
    if subject is None or subject.is_folder:
        return [shown(*pair) for pair in couplings.pairs(set(scope.files) - ledger.deleted)]
    name = subject.location.symbol if subject.symbol else subject.path
    partners = couplings.partners(subject.path, (record.sha for record in scope.commits))
    return [shown(partner, name) for partner in partners]
