"""The git domain: it reads new commits when refs move, and stores which files change together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from firsthand import config
from firsthand.errors import Refused, TimedOut
from firsthand.messages.common import State
from firsthand_indexer.domains.git import co_change
from firsthand_indexer.domains.git.authorship import Authorship
from firsthand_indexer.domains.git.checkout import IGNORE_REVS, MAILMAP, Checkout, read_checkout
from firsthand_indexer.domains.git.co_change import Couplings
from firsthand_indexer.domains.git.ledger import SHORT_HASH, Ledger
from firsthand_indexer.domains.git.log import Log
from firsthand_indexer.domains.protocol import Domain, DomainContext, Sources
from firsthand_indexer.model.nodes import FILE, GIT, Link
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.contribution import Caption, Contribution
from firsthand_indexer.snapshot.view import View

# `search` reads the subjects of this many commits, the newest first.
MOST_CAPTIONS = 20_000


@dataclass(frozen=True)
class GitSettings:
    """`[git]` in config.toml."""

    bulk_files: int = 30
    max_commits: int = 100_000

    def __post_init__(self) -> None:
        if min(self.bulk_files, self.max_commits) < 1:
            raise ValueError("git.bulk_files and git.max_commits must be 1 or more.")


class GitDomain(Domain):
    name = GIT
    background = True

    def __init__(self, context: DomainContext) -> None:
        super().__init__(context)
        self._log: Log | None = None
        self._read_from: tuple[Checkout, GitSettings] | None = None
        self._latest = Contribution()

    def wants(self, path: str) -> bool:
        return path in (MAILMAP, IGNORE_REVS)

    def refresh(self, sources: Sources) -> Contribution:
        root = self.context.root
        if not (root / ".git").exists():
            cause = "The folder is not a git repository, so there is no history."
            return Contribution(State.EMPTY, cause, watch=[root])
        settings = config.table(self.context.home, "git", GitSettings)
        try:
            checkout = read_checkout(root)
            if (checkout, settings) != self._read_from:
                self._latest = self._read(checkout, settings)
                self._read_from = (checkout, settings)
        except (Refused, TimedOut) as error:
            # Watching goes on, so that a repair is seen.
            watch = [*self._latest.watch, *filter(Path.is_dir, (root, root / ".git"))]
            return replace(self._latest, state=State.PARTIAL, cause=str(error), watch=watch)
        return self._latest

    def impact(
        self, view: View, changed: Sequence[Symbol], dependants: Sequence[Symbol]
    ) -> Iterator[Link]:
        files = {FILE + symbol.path for symbol in changed}
        by_end = view.contribution(self.name).links_by_end
        for file in sorted(files):
            yield from (link for link in by_end.get(file, ()) if {link.source, link.target} - files)

    def history(self, view: View) -> Authorship | None:
        ledger = ledger_of(view)
        return Authorship(view.root, ledger) if ledger else None

    def _read(self, checkout: Checkout, settings: GitSettings) -> Contribution:
        if not checkout.head:
            cause = "The repository has no commits yet, so there is no history."
            return Contribution(State.EMPTY, cause, watch=checkout.ref_folders)
        self._log = self._log or Log(self.context.root, self.context.folder)
        records = self._log.read(checkout, settings.max_commits + 1)
        ledger = Ledger(checkout, records[: settings.max_commits], settings.bulk_files)
        couplings = Couplings(ledger, ledger.commits)
        gaps = list(_gaps(checkout, cut=len(records) > settings.max_commits))
        return Contribution(
            State.PARTIAL if gaps else State.READY,
            " ".join(gaps + list(_remarks(checkout))),
            links=[co_change.link(*pair) for pair in couplings.pairs(couplings.commits)],
            captions=list(islice(_captions(ledger), MOST_CAPTIONS)),
            facts=ledger,
            watch=checkout.ref_folders,
        )


def ledger_of(view: View) -> Ledger | None:
    ledger: Ledger | None = view.contribution(GIT).facts
    return ledger


def _captions(ledger: Ledger) -> Iterator[Caption]:
    for sha, record in ledger.commits.items():
        if sha not in ledger.bulk and (paths := ledger.files_by_commit.get(sha)):
            yield Caption(record.subject, paths)


def _gaps(checkout: Checkout, *, cut: bool) -> Iterator[str]:
    if checkout.boundary:
        yield "This is a shallow clone, so older commits are missing: run `git fetch --unshallow`."
    if checkout.lacks_contents:
        yield (
            "This is a partial clone, so blame and renames may need contents that it lacks: "
            "run `git fetch --refetch --no-filter`."
        )
    if cut:
        yield "Only the newest commits were read: raise `max_commits` in [git] of config.toml."


def _remarks(checkout: Checkout) -> Iterator[str]:
    if checkout.detached:
        yield f"HEAD is detached at {checkout.head[:SHORT_HASH]}, so later commits are left out."
