"""One pass over some files: reads those that changed, and sends the exchanges that are new.

A changed file is read from its start, which costs little and leaves no reader's state to save.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from firsthand import config
from firsthand.client import Client
from firsthand.errors import BadInput
from firsthand.messages.common import Progress
from firsthand.messages.memory import AddEpisodesResponse, NewEpisode, Scope
from firsthand_gateway.ingest import exchanges, ledger, projects, readers
from firsthand_gateway.ingest.discovery import Found
from firsthand_gateway.ingest.exchanges import Exchange, digest
from firsthand_gateway.ingest.report import Report
from firsthand_gateway.ingest.turns import Tally
from firsthand_gateway.wording import counted

# Each batch is one transaction, which a `remember` has to wait for.
BATCH_EPISODES = 200
# Memory refuses a batch for one conversation whose name is far longer.
LONGEST_NAME = 1000


@dataclass(frozen=True)
class Options:
    since: datetime | None = None
    exclude: tuple[str, ...] = ()
    scope: str = ""
    user: str = ""
    container: str = ""


@dataclass
class Batch:
    episodes: list[NewEpisode] = field(default_factory=list)
    finished: list[ledger.Entry] = field(default_factory=list)
    """Files whose last episodes are in this batch or an earlier one."""


def ingest(
    home: Path,
    files: Sequence[Found],
    options: Options,
    progress: Callable[[Progress], None] = lambda _: None,
) -> Report:
    report = Report()
    with Client("/", home) as client, ledger.opened(home) as known, ThreadPoolExecutor(1) as sender:

        def send(episodes: Sequence[NewEpisode]) -> AddEpisodesResponse:
            return client.add_episodes(episodes, user=options.user, container=options.container)

        def settle(batch: Batch, sending: Future[AddEpisodesResponse]) -> None:
            answer, counts = sending.result(), report.episodes
            counts.added += answer.added
            counts.extended += answer.extended
            counts.unchanged += answer.unchanged
            counts.suppressed += answer.suppressed
            report.proposed += answer.proposed
            known.record(batch.finished)

        reading = Pass(home, known, options, report, progress)
        known.follow(send(()).epoch)
        known.forget_missing()
        # The next batch is read while the last is being stored.
        in_flight = None
        for batch in reading.batches(files):
            if in_flight:
                settle(*in_flight)
            in_flight = batch, sender.submit(send, batch.episodes)
        if in_flight:
            settle(*in_flight)
    return report


def dry_run(
    home: Path,
    files: Sequence[Found],
    options: Options,
    show: Callable[[NewEpisode], None] = lambda _: None,
    progress: Callable[[Progress], None] = lambda _: None,
) -> Report:
    """Shows what `ingest` would send. It starts no service and records nothing."""
    report = Report(dry_run=True)
    with ledger.opened(home) as known:
        for batch in Pass(home, known, options, report, progress).batches(files):
            for episode in batch.episodes:
                show(episode)
    return report


class Pass:
    def __init__(
        self,
        home: Path,
        known: ledger.Ledger,
        options: Options,
        report: Report,
        progress: Callable[[Progress], None],
    ) -> None:
        settings = projects.settings(home)
        self._known, self._report, self._progress = known, report, progress
        self._since = options.since
        self._projects = projects.Projects(home, (*settings.exclude, *options.exclude))
        # A store that may be a team's is left to choose.
        may_be_shared = config.memory_host(home) or "team" in config.read(home)
        self._scope = Scope(options.scope or settings.scope or ("" if may_be_shared else "global"))
        self._owner = (self._scope, options.user or config.identity(home).user, options.container)
        self._so_far = Progress()

    def batches(self, files: Sequence[Found]) -> Iterator[Batch]:
        changed = [file for file in files if self._is_due(file)]
        activity = f"Reading {counted(len(changed), 'file')}"
        size = sum(file.size for file in changed)
        self._so_far = Progress(activity=activity, total=size, unit="bytes")
        batch = Batch()
        for file in changed:
            for found in self._read(file):
                if isinstance(found, ledger.Entry):
                    batch.finished.append(found)
                    continue
                batch.episodes.append(found)
                if len(batch.episodes) == BATCH_EPISODES:
                    yield batch
                    batch = Batch()
            self._so_far = self._advance(file.size)
        if batch.episodes or batch.finished:
            yield batch

    def _stamp(self, file: Found) -> str:
        return digest(file.size, file.modified_ns, self._owner, self._projects.patterns)

    def _is_due(self, file: Found) -> bool:
        older = self._since is not None and _modified(file) < self._since
        if older or self._projects.excludes_path(file.path):
            self._report.files.skipped += 1
        elif self._known.entry(file.path).stamp == self._stamp(file):
            self._report.files.unchanged += 1
        else:
            return True
        return False

    def _read(self, file: Found) -> Iterator[NewEpisode | ledger.Entry]:
        """The file's new episodes, then its entry for the ledger, unless it failed."""
        tally, report = Tally(), self._report
        try:
            yield from self._episodes(file, tally)
        except (BadInput, OSError) as error:
            why = f"{error.strerror}." if isinstance(error, OSError) else error
            problem = f"{_spelt(file.path)}: {why}"
            if getattr(error, "reason", "") == readers.UNKNOWN_FORMAT and not file.named:
                report.files.skipped += 1
                report.problems += [problem] if file.by_host else []
            else:
                report.files.failed += 1
                report.problems.insert(0, problem)
            if file.by_host and not report.dry_run:
                self._known.record_unread(file.path, problem)
            return
        report.files.read += 1
        report.lines.read += tally.lines
        report.lines.failed += tally.bad_lines
        report.lines.unfinished += tally.unfinished
        for kind, count in tally.unknown.items():
            report.lines.skipped += count
            report.unknown_types[kind] = report.unknown_types.get(kind, 0) + count
        if tally.bad_lines:
            others = f" (and {tally.bad_lines - 1:,} more bad)" if tally.bad_lines > 1 else ""
            report.problems.append(f"{_spelt(file.path)}: {tally.first_problem}{others}.")

    def _episodes(self, file: Found, tally: Tally) -> Iterator[NewEpisode | ledger.Entry]:
        before, counts = self._known.entry(file.path).sent, self._report.episodes
        sent, stamp = set(), self._stamp(file)
        if file.by_host and file.path.suffix.lower() in readers.PROSE_SUFFIXES:
            # As a note, it would keep what a transcript's reader drops, such as tools' results.
            raise readers.unknown_format()
        kind, turns = readers.read(file.path, tally, file.folder)
        for exchange, excluded in self._projects.sift(exchanges.group(turns)):
            said = (turn.text for turn in exchange.turns)
            mark = digest(self._owner, exchange.first_line, exchange.last_line, *said)
            if mark in before:
                sent.add(mark)
            elif excluded:
                counts.excluded += 1
            elif self._since and (exchange.turns[-1].time or _modified(file)) < self._since:
                counts.older += 1
                stamp = ""
            else:
                sent.add(mark)
                self._advance(min(tally.bytes_read, file.size))
                yield self._episode(file, kind, exchange)
        yield ledger.Entry(file.path, stamp, frozenset(sent))

    def _episode(self, file: Found, kind: str, exchange: Exchange) -> NewEpisode:
        first, excerpt = exchange.turns[0], exchange.excerpt()
        span = f"{exchange.first_line}-{exchange.last_line}"
        self._report.count_sent(excerpt)
        return NewEpisode(
            key=exchange.key(),
            kind=kind,
            conversation=_spelt(first.place.conversation)[:LONGEST_NAME],
            ref=f"{self._projects.machine}:{_spelt(file.path)}:{span}",
            occurred_at=first.time or _modified(file),
            repository=self._projects.repository(first.place),
            scope=self._scope,
            excerpt=excerpt,
            summary=exchange.summary(),
        )

    def _advance(self, bytes_into_file: int) -> Progress:
        step = replace(self._so_far, done=self._so_far.done + bytes_into_file)
        self._progress(step)
        return step


def _modified(file: Found) -> datetime:
    return datetime.fromtimestamp(file.modified_ns / 1e9, UTC)


def _spelt(name: Path | str) -> str:
    """A file's name need not be Unicode, but a message must."""
    return os.fsencode(name).decode(errors="replace")
