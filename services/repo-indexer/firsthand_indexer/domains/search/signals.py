"""The evidence that a passage is what a query is about. Each signal scores every passage."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from firsthand_indexer.domains.search.captions import Captions
from firsthand_indexer.domains.search.index import Index
from firsthand_indexer.domains.search.postings import Scores, best, bm25
from firsthand_indexer.domains.search.query import Query
from firsthand_indexer.domains.search.references import frames, named_files, named_symbols
from firsthand_indexer.domains.search.words import terms_of
from firsthand_indexer.model.symbols import IMPORTS, Symbol
from firsthand_indexer.navigation.roles import Role
from firsthand_indexer.snapshot.view import View

# These bound the work, and were not fitted.
FILES_FOR_PHRASES = 60
VOTERS = 20
TEST_FILES = 15
MOST_EDGES = 200
# The project's own code sets a signal's scale, unless something else matches this much better.
OUTSIDE_LEAD = 2.0
# How much more a frame counts when the query is only a stack trace.
BARE_TRACE = 10
# How much more a test counts when the query's words are in no code at all.
ONLY_IN_TESTS = 15
FEWEST_QUOTED_PAIRS = 4


class Signals:
    """Each public property is a signal, about 1 for the best passage and 0 for no evidence."""

    def __init__(
        self, view: View, index: Index, captions: Captions, query: Query, wanted: NDArray[np.bool_]
    ) -> None:
        self._view, self._index, self._captions, self._query = view, index, captions, query
        self._tests = (index.roles == Role.TEST)[index.file_of]
        self._code = (index.roles == Role.CODE)[index.file_of]
        self._wanted = wanted
        self._central = wanted & self._code
        self.reasons: dict[str, dict[int, str]] = {}
        """By signal and passage, in words."""

    @cached_property
    def text(self) -> Scores:
        return self._scaled(self._raw_text)

    @cached_property
    def title(self) -> Scores:
        return self._scaled(self._raw_title)

    @cached_property
    def name(self) -> Scores:
        index = self._index
        return self._scaled(bm25(index.names.matches(self._query.weights), index.name_lengths))

    @cached_property
    def whole_name(self) -> Scores:
        """Its name holds most of what the first line says."""
        worths = {term: self._index.rarity(term) for term in self._query.title}
        scores = np.zeros(self._index.size)
        for worth, passages, _ in self._index.names.matches(worths):
            scores[passages] += worth / sum(worths.values())
        return scores**3

    @cached_property
    def file_text(self) -> Scores:
        return self._of_files(self._query.weights)

    @cached_property
    def file_title(self) -> Scores:
        return self._of_files(self._query.title)

    @cached_property
    def path(self) -> Scores:
        return self._of_paths(self._query.weights)

    @cached_property
    def path_in_title(self) -> Scores:
        return self._of_paths(self._query.title)

    @cached_property
    def path_of_tests(self) -> Scores:
        """Its path is like those of the tests that match. Tests speak as a report of a bug does."""
        index, matches = self._index, np.zeros(len(self._index.files))
        np.maximum.at(matches, index.file_of, (self.text + self.title) * self._tests)
        shares = _unit(matches) ** 4
        weights: dict[int, float] = defaultdict(float)
        for number in best(shares, TEST_FILES):
            for term in set(index.files[number].path_terms()):
                weights[term] += shares[number]
        return np.where(self._tests, 0, self._of_paths(weights))

    @cached_property
    def phrase(self) -> Scores:
        """Pairs of words that follow each other as in the query."""
        worth, _ = self._pairs
        return self._scaled(worth / np.log(self._index.text_lengths + 20))

    @cached_property
    def quoted(self) -> Scores:
        """Most of the query stands in it word for word, as an error message does."""
        _, counts = self._pairs
        return (counts / max(len(set(pairwise(self._query.terms))), FEWEST_QUOTED_PAIRS)) ** 3

    @cached_property
    def exact(self) -> Scores:
        """The query is its name, and nothing else."""
        text = self._query.text.strip("`").removesuffix("()")
        found = self._view.matches(text) if text in self._query.names else []
        votes = ((each, 1.0, f"the query names `{text}`") for each in found if each.parent)
        return self._voted("exact", votes).clip(max=1)

    @cached_property
    def named(self) -> Scores:
        """The query holds its name."""
        votes = ((each, share, f"the query names `{name}`") for each, share, name in self._named)
        return self._voted("named", votes).clip(max=1)

    @cached_property
    def file_named(self) -> Scores:
        return self._spread(np.tanh(self._index.by_file(self.named) / 2))

    @cached_property
    def frame(self) -> Scores:
        """It is on the stack trace, the deeper the better, and the less else the query says."""
        found = frames(self._view, self._index, self._query)
        votes = (
            (each, 1 / depth, f"frame {depth} of the stack trace")
            for depth, each in enumerate(found, 1)
        )
        lines = self._query.text.count("\n") + 1
        traced = min(1, 2 * sum(bool(place.line) for place in self._query.places) / lines)
        scores: Scores = self._voted("frame", votes).clip(max=1) * (1 + BARE_TRACE * traced**2)
        return scores

    @cached_property
    def file_mentioned(self) -> Scores:
        """The query holds its file's path or its module's name."""
        scores = np.zeros(len(self._index.files))
        for path, share in named_files(self._view, self._index, self._query).items():
            scores[self._index.numbers[path]] = share
        return self._spread(scores)

    @cached_property
    def tested(self) -> Scores:
        """Tests that match the query use it. That says more where no code matches as well."""
        votes = self._used_by("tested", self._tests, "used by the matching test")
        shortfall = 1 - float(self.text.max(initial=0, where=self._central))
        return votes * (1 + ONLY_IN_TESTS * shortfall)

    @cached_property
    def called(self) -> Scores:
        """Code that matches the query uses it."""
        return self._used_by("called", self._code, "used by")

    @cached_property
    def linked(self) -> Scores:
        """It serves a route or uses a table that the query names."""
        votes = [
            (symbol, share, f"{link.kind} {node}")
            for node, share in _named_nodes(self._view, self._query).items()
            for link in self._view.links(node, live=False)[:MOST_EDGES]
            for symbol in self._view.symbols_of([link.source])
        ]
        return self._voted("linked", votes).clip(max=1)

    @cached_property
    def commits(self) -> Scores:
        """Commits with such a subject changed its file."""
        scores, reasons = np.zeros(len(self._index.files)), self.reasons.setdefault("commits", {})
        for score, (subject, paths) in self._captions.best(self._query.title, VOTERS):
            for path in filter(self._index.numbers.__contains__, paths):
                scores[self._index.numbers[path]] += score / len(paths) ** 0.5
                reasons.setdefault(self._index.first[path], f"its file's commit “{subject}”")
        return self._scaled(self._spread(np.sqrt(scores)))

    @cached_property
    def activity(self) -> Scores:
        """Its file changes often."""
        counts = [self._captions.counts.get(file.path, 0) for file in self._index.files]
        return self._scaled(self._spread(np.log1p(counts)))

    @cached_property
    def file_size(self) -> Scores:
        return self._scaled(self._spread(np.log1p(self._index.file_lengths)))

    @cached_property
    def function(self) -> Scores:
        """A change is more often to a function than to a class's or a module's own lines."""
        return self._index.functions.astype(np.float64)

    @cached_property
    def _raw_text(self) -> Scores:
        return bm25(self._index.text.matches(self._query.weights), self._index.text_lengths)

    @cached_property
    def _raw_title(self) -> Scores:
        return bm25(self._index.text.matches(self._query.title), self._index.text_lengths)

    @cached_property
    def _pairs(self) -> tuple[Scores, Scores]:
        """For each passage, the rarity and the number of the query's pairs of terms in it."""
        index, query = self._index, self._query
        rarity = {term: index.rarity(term) for term in query.weights}
        pairs = {a << 31 ^ b: rarity.get(a, 0) + rarity.get(b, 0) for a, b in pairwise(query.terms)}
        keys = np.array(sorted(pairs), np.int64)
        rarities = np.array([pairs[key] for key in keys.tolist()])
        worth, counts = np.zeros(index.size), np.zeros(index.size)
        for number in self._best_files() if pairs else ():
            file = index.files[number]
            terms, lines = file.occurrences()
            own = terms[:-1].astype(np.int64) << 31 ^ terms[1:]
            which = keys.searchsorted(own).clip(max=len(keys) - 1)
            found = keys[which] == own
            holders = file.owners[lines[1:][found]].astype(np.int64) + index.first[file.path]
            passages, distinct = np.divmod(np.unique(holders * len(keys) + which[found]), len(keys))
            np.add.at(worth, passages, rarities[distinct])
            np.add.at(counts, passages, 1)
        return worth, counts

    @cached_property
    def _named(self) -> Sequence[tuple[Symbol, float, str]]:
        return list(named_symbols(self._view, self._index, self._query))

    def _scaled(self, scores: Scores) -> Scores:
        best = scores.max(initial=0, where=self._wanted) / OUTSIDE_LEAD
        scale = max(scores.max(initial=0, where=self._central), best)
        return scores / scale if scale else np.zeros(len(scores))

    def _spread(self, by_file: Scores) -> Scores:
        return by_file[self._index.file_of]

    def _of_files(self, weights: Mapping[int, float]) -> Scores:
        matches = self._index.text.matches(weights, self._index.file_of)
        return self._scaled(self._spread(bm25(matches, self._index.file_lengths)))

    def _of_paths(self, weights: Mapping[int, float]) -> Scores:
        index = self._index
        return self._scaled(self._spread(bm25(index.paths.matches(weights), index.path_lengths)))

    def _best_files(self) -> list[int]:
        """Those with the best passages, of the project's own code and of the rest."""
        files = (
            dict.fromkeys(self._index.file_of[best(self.text * among, 1000)].tolist())
            for among in (self._central, self._wanted & ~self._central)
        )
        return list({number for each in files for number in islice(each, FILES_FOR_PHRASES)})

    def _voted(self, signal: str, votes: Iterable[tuple[Symbol, float, str]]) -> Scores:
        scores, reasons = np.zeros(self._index.size), self.reasons.setdefault(signal, {})
        for symbol, worth, reason in sorted(votes, key=lambda vote: -vote[1]):
            if (passage := self._index.passage_of(symbol)) is not None:
                scores[passage] += worth
                reasons.setdefault(passage, reason)
        return scores

    def _used_by(self, signal: str, among: NDArray[np.bool_], reason: str) -> Scores:
        """The best matches vote for what they use. What everything uses gains little."""
        view, votes = self._view, []
        match = (_unit(self._raw_text * among) + _unit(self._raw_title * among)) * among
        for passage in best(match, VOTERS).tolist():
            file, number = self._index.place(passage)
            voter = file.ids[number] if file.ids else ""
            links = [each for each in view.edges_out(voter) if each.kind != IMPORTS]
            used = {link.target: link.confidence for link in links[:MOST_EDGES]}
            why = f"{reason} `{view.label(voter).rpartition('.')[2]}`"
            for symbol in view.symbols_of(used):
                share = used[symbol.id] / (1 + view.spread(symbol.id)) ** 0.5 / len(used) ** 0.25
                if symbol.id != voter:
                    votes.append((symbol, match[passage] ** 2 * share, why))
        return self._scaled(self._voted(signal, votes) * ~self._tests)


def _unit(scores: Scores) -> Scores:
    return scores / (scores.max(initial=0) or 1)


def _named_nodes(view: View, query: Query) -> dict[str, float]:
    """The routes and tables that have all their fixed words in the first line, or are quoted."""
    said = set(terms_of(query.first_line))
    found: Counter[str] = Counter()
    for contribution in view.contributions.values():
        for node in contribution.nodes:
            name = node.id.partition(":")[2]
            method, _, route = name.rpartition(" ")
            words = set(terms_of(" ".join(p for p in route.split("/") if p[:1] not in "{:<*")))
            if words and words <= said:
                found[node.id] = len(words) + bool(method and set(terms_of(method)) <= said)
    most = max(found.values(), default=0)
    fullest = [node for node, count in found.items() if count == most][:VOTERS]
    return dict.fromkeys(
        fullest, min(1.0, 2 * most / (len(said) or 1)) / (len(fullest) or 1) ** 0.5
    )
