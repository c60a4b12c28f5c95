"""`search`: the ranked passages, each with its matching lines and its reasons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from firsthand.messages.common import State
from firsthand.messages.search import MatchedLine, SearchRequest, SearchResponse, SearchResult
from firsthand.paging import paginate
from firsthand_indexer.domains.search import query as queries
from firsthand_indexer.domains.search import ranking
from firsthand_indexer.domains.search.domain import DOMAIN, SearchDomain
from firsthand_indexer.domains.search.index import TEXT, Index
from firsthand_indexer.domains.search.postings import Postings, best
from firsthand_indexer.domains.search.signals import Signals
from firsthand_indexer.domains.search.words import terms_of
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.nodes import CODE, FILE
from firsthand_indexer.navigation import bodies
from firsthand_indexer.navigation.path_filter import files_under
from firsthand_indexer.navigation.results import excerpt
from firsthand_indexer.snapshot.view import View

# A page of this size is about 700 tokens as text.
DEFAULT_LIMIT = 10
BODIES = 3
BODIES_BUDGET = 2000
LINES_SHOWN = 2
LINES_AROUND_A_MATCH = 12
REASONS_SHOWN = 3
WORDS_IN_A_REASON = 4
# A signal that adds less than this to a score is not given as a reason.
WEAKEST_REASON = 0.25
# A longer query always has words that the repository lacks.
MOST_WORDS_CHECKED = 12
FIXED_REASONS = {
    "quoted": "same phrase",
    "phrase": "adjacent words",
    "file_mentioned": "the query names its file",
    "path_of_tests": "path like the matching tests'",
}


def search(view: View, request: SearchRequest) -> SearchResponse:
    query = queries.read(request.query)
    contribution = view.contribution(DOMAIN)
    index: Index | None = contribution.facts
    if index is None:
        note = contribution.cause or "The words are still being indexed; ask again."
        state = State.PARTIAL if contribution.cause else State.BUILDING
        return SearchResponse(state=state, notes=(note,))
    paths = files_under(view, request.path) if request.path.strip() else None
    among = ranking.wanted(index, paths, request.kind)
    signals = Signals(view, index, view.domain(SearchDomain).captions(view), query, among)
    ranked = ranking.rank(index, query, signals, among)
    page = paginate(range(len(ranked.passages)), request.limit, request.page, DEFAULT_LIMIT)
    describer = _Describer(view, index, query, signals)
    found = [describer.result(int(ranked.passages[at]), ranked.scores[at]) for at in page.items]
    results = [result for result, _ in found]
    if request.source:
        spans = [span for _, span in found[:BODIES]]
        for at, body in enumerate(bodies.read(view, spans, BODIES_BUDGET)):
            results[at] = replace(results[at], source=body.text, source_note=body.note)
    notes = [*_unknown_words(index, query)]
    if contribution.state == State.STALE:
        notes.append("The latest saves are still being indexed; ask again.")
    if contribution.cause and (not results or contribution.state == State.PARTIAL):
        notes.append(contribution.cause)
    # A language that is not parsed is searched all the same, so `partial` would mislead.
    is_behind = view.state in (State.STALE, State.BUILDING)
    return SearchResponse(
        results=tuple(results),
        total=page.total,
        next_page=page.next_page,
        state=view.state if is_behind else contribution.state,
        notes=(*(view.notes if is_behind else ()), *notes),
    )


def _unknown_words(index: Index, query: queries.Query) -> Iterator[str]:
    words = dict.fromkeys(queries.spellings(query).values())
    unknown = [each for each in words if not _is_known(index, terms_of(each)[-1])]
    if unknown and len(words) <= MOST_WORDS_CHECKED:
        yield f"No searched file has: {', '.join(unknown)}."


def _is_known(index: Index, term: int) -> bool:
    return any(len(field.holding(term)[0]) for field in (index.text, index.paths))


class _Describer:
    def __init__(self, view: View, index: Index, query: queries.Query, signals: Signals) -> None:
        self._view, self._index, self._signals = view, index, signals
        self._lines = cache(lambda path: read_lines(view.root / path))
        self._spellings = queries.spellings(query)
        self._terms = np.array(sorted(query.weights), np.int64)
        worths = [query.weights[t] * index.rarity(t) for t in self._terms.tolist()]
        self._worths = np.array(worths)

    def result(self, passage: int, score: float) -> tuple[SearchResult, bodies.Span]:
        file, number = self._index.place(passage)
        symbol = self._view.symbol(file.ids[number]) if file.ids else None
        terms, lines = file.occurrences()
        own = (file.owners[lines] == number) & np.isin(terms, self._terms)
        which = self._terms.searchsorted(terms[own])
        pairs = np.unique(lines[own] * len(self._terms) + which)
        line_scores = np.bincount(pairs // len(self._terms), self._worths[pairs % len(self._terms)])
        matched = (best(line_scores.astype(float), LINES_SHOWN) + 1).tolist()
        said = sorted(set(which.tolist()), key=lambda at: -self._worths[at])
        if symbol and symbol.parent:
            line, span = symbol.line, bodies.span_of(symbol)._replace(focus=[*matched, 0][0])
        else:
            line = matched[0] if matched else 1
            last = min(line + LINES_AROUND_A_MATCH, len(file.owners))
            span = bodies.Span(file.path, max(line - LINES_AROUND_A_MATCH, 1), last)
        text = self._lines(file.path)
        result = SearchResult(
            symbol=symbol.symbol if symbol else FILE + file.path,
            path=file.path,
            line=line,
            end_line=span.last,
            kind=symbol.kind if symbol else TEXT,
            role=file.role,
            signature=symbol.signature if symbol else "",
            doc=symbol.doc if symbol else "",
            matches=tuple(
                MatchedLine(line=each, text=excerpt(text[each - 1]))
                for each in sorted(matched)
                if each <= len(text)
            ),
            why=self._reasons(passage, self._terms[said].tolist()),
            score=round(float(score), 2),
            domain=CODE,
            derivation="ranking",
        )
        return result, span

    def _reasons(self, passage: int, said: Sequence[int]) -> tuple[str, ...]:
        """`said` are the query's terms that the passage holds, the most telling first."""
        index, signals = self._index, self._signals
        file, number = index.place(passage)
        in_name = (term for term in said if _holds(index.names, term, passage))
        in_path = (term for term in terms_of(file.path) if term in self._spellings)
        reasons = {
            **FIXED_REASONS,
            "text": self._listed("words", iter(said)),
            "name": self._listed("name", in_name),
            "path": self._listed("path", in_path),
            **{name: each.get(passage, "") for name, each in signals.reasons.items()},
            "commits": signals.reasons["commits"].get(passage - number, ""),
        }
        reasons["whole_name"] = reasons["name"]
        worth = {name: ranking.WEIGHTS[name] * getattr(signals, name)[passage] for name in reasons}
        given = sorted((name for name in reasons if reasons[name]), key=lambda name: -worth[name])
        strong = [name for name in given if worth[name] >= WEAKEST_REASON]
        chosen = strong or [name for name in given if worth[name]][:1]
        return tuple(dict.fromkeys(reasons[name] for name in chosen))[:REASONS_SHOWN]

    def _listed(self, where: str, terms: Iterator[int]) -> str:
        words = dict.fromkeys(self._spellings[term] for term in terms)
        return f"{where}: {', '.join(islice(words, WORDS_IN_A_REASON))}" if words else ""


def _holds(field: Postings, term: int, passage: int) -> bool:
    return passage in field.holding(term)[0]
