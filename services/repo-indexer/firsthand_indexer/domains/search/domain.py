"""Keeps the index of words current. It adds nothing to the graph."""

import threading

from firsthand.messages.common import State
from firsthand_indexer.domains.protocol import Domain, DomainContext, Sources
from firsthand_indexer.domains.search.captions import Captions
from firsthand_indexer.domains.search.index import Index
from firsthand_indexer.domains.search.words import scan
from firsthand_indexer.navigation.roles import is_readable
from firsthand_indexer.snapshot.contribution import Contribution
from firsthand_indexer.snapshot.view import View

DOMAIN = "search"
# Raise this when `scan` changes, so that cached results are thrown away.
SCAN_VERSION = 1
# A larger file that is not source code is data.
LARGEST_TEXT_BYTES = 512 * 1024


class SearchDomain(Domain):
    name = DOMAIN
    background = True
    starts_last = True

    def __init__(self, context: DomainContext) -> None:
        super().__init__(context)
        self._index: Index | None = None
        self._captions: tuple[list[object], Captions] = ([], Captions(()))
        self._lock = threading.Lock()

    def wants(self, path: str) -> bool:
        return is_readable(path)

    def refresh(self, sources: Sources) -> Contribution:
        view = sources.view
        large = {p for p in sources.files if p not in view.sources and self._is_large(p)}
        paths = (path for path in sources.files if path not in large)
        self._index = Index(view, sources.extract(scan, paths, version=SCAN_VERSION), self._index)
        cause = ""
        if large:
            rest = f" and {len(large) - 1:,} more" if len(large) > 1 else ""
            cause = f"Over {LARGEST_TEXT_BYTES >> 10} KB, so not ranked: {min(large)}{rest}."
        return Contribution(State.READY, cause, facts=self._index)

    def captions(self, view: View) -> Captions:
        """The other domains' captions, indexed once for each change of them."""
        given = [each.captions for each in view.contributions.values() if each.captions]
        with self._lock:
            if self._captions[0] != given:
                self._captions = ([*given], Captions([c for each in given for c in each]))
            return self._captions[1]

    def _is_large(self, path: str) -> bool:
        try:
            return (self.context.root / path).stat().st_size > LARGEST_TEXT_BYTES
        except OSError:
            return False
