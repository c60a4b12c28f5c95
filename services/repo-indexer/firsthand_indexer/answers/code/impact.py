"""`impact`: what depends on a symbol, a file or the uncommitted changes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import structlog

from firsthand.messages.code import CodeResult, ImpactAnswer, ImpactRequest, Location
from firsthand.messages.common import Edge, State
from firsthand.paging import Page, paginate
from firsthand_indexer.answers.code import folders, mentions, uncommitted
from firsthand_indexer.answers.lookup.shortfall import shortfall
from firsthand_indexer.answers.lookup.spelling import find_nodes, shown_node
from firsthand_indexer.model.nodes import ENDPOINT, FILE, TABLE, Link, is_symbol
from firsthand_indexer.model.symbols import IMPORTS, RESOLVED, Symbol
from firsthand_indexer.navigation import reach, results
from firsthand_indexer.navigation.reach import Reached
from firsthand_indexer.snapshot import symbol_names
from firsthand_indexer.snapshot.view import View

Item = TypeVar("Item")

# With its several lists, a page of these sizes is about 2,000 tokens as text.
DEFAULT_LIMIT = 20
DEFAULT_EDGE_LIMIT = 6
# Which list an edge of another domain goes to, by how the id of one of its ends begins.
LISTS = {ENDPOINT: "endpoints", TABLE: "tables", FILE: "co_changed"}
MEASURED = "measured_tests"

log = structlog.get_logger()


@dataclass(frozen=True)
class _Subject:
    """What is taken to change."""

    target: Location | None = None
    candidates: Sequence[Symbol] = ()
    symbols: Sequence[Symbol] = ()
    removed: Sequence[Symbol] = ()
    files: Sequence[str] = ()  # Those that are not parsed.
    table_uses: Sequence[Link] = ()
    notes: list[str] = field(default_factory=list)


def impact(view: View, request: ImpactRequest) -> ImpactAnswer:
    def page_of(items: Sequence[Item], default: int = DEFAULT_LIMIT) -> Page[Item]:
        return paginate(items, request.limit, request.page, default)

    depth = results.checked_depth(request.depth, reach.UNLIMITED)
    subject = _named(view, request.symbol) if request.symbol.strip() else _uncommitted(view)
    dangling = [*uncommitted.dangling_uses(view, subject.removed), *subject.table_uses]
    found = reach.dependants(view, subject.symbols, depth, dangling)
    changed_tests = [_itself(each) for each in subject.symbols if each.is_test]
    changed = [*map(results.location, (*subject.symbols, *subject.removed))]
    changed += [Location(symbol=FILE + path, path=path, line=1) for path in subject.files]
    if subject.target and not changed:
        changed = [subject.target]
    related, failures = _related(view, subject, found)

    code = page_of(_without_repeated_imports([each for each in found if not each.symbol.is_test]))
    tests = page_of(changed_tests + [each for each in found if each.symbol.is_test])
    edges = {name: page_of(links, DEFAULT_EDGE_LIMIT) for name, links in related.items()}
    candidates = results.candidates(subject.candidates, request.limit, request.page, DEFAULT_LIMIT)
    spelled = mentions.of(view, mentions.worth_a_search(subject.symbols))
    changed_page, unsure = page_of(changed), page_of(spelled.hits, DEFAULT_EDGE_LIMIT)
    pages: dict[str, Page[Any]] = {"results": code, "tests": tests, **edges}
    pages |= {"changed": changed_page, "candidates": candidates, "mentions": unsure}
    shown = {name: tuple(_edge(view, link) for link in page.items) for name, page in edges.items()}
    return ImpactAnswer(
        target=subject.target,
        results=tuple(_use(view, each) for each in code.items),
        total=code.total,
        next_page=next((each.next_page for each in pages.values() if each.next_page), None),
        state=view.state,
        candidates=candidates.items,
        notes=(*view.notes, *subject.notes, *spelled.notes, *failures),
        changed=changed_page.items,
        tests=tuple(_test(view, each) for each in tests.items),
        measured_tests=shown[MEASURED],
        tables=shown["tables"],
        endpoints=shown["endpoints"],
        co_changed=shown["co_changed"],
        mentions=mentions.results(view, unsure.items),
        mentions_total=unsure.total,
        mentions_complete=spelled.complete,
        totals={name: each.total for name, each in pages.items()},
    )


def _named(view: View, text: str) -> _Subject:
    path = symbol_names.relative_path(view, text)
    if path in view.files and path not in view.sources:
        return _Subject(Location(symbol=FILE + path, path=path, line=1), files=[path])
    if path.startswith(TABLE):
        return _table(view, text)
    if (folder := folders.named(view, text)) is not None:
        inside = sorted(each for each in view.files if each.startswith(folder))
        symbols = [symbol for each in inside for symbol in view.symbols_in(each)]
        others = [each for each in inside if each not in view.sources]
        return _Subject(folders.location(folder), symbols=symbols, files=others)
    found = view.find(text)
    if len(found) != 1:
        return _Subject(candidates=found)
    symbols = reach.with_members(view, symbol_names.repeats(view, found[0]))
    return _Subject(results.location(found[0]), symbols=symbols)


def _table(view: View, text: str) -> _Subject:
    (table,) = find_nodes(view, None, text)
    declared = shown_node(view, table)
    uses = [
        link
        for link in view.links(table)
        if is_symbol(link.source) and link.confidence > reach.FOLLOWED
    ]
    target = Location(symbol=table, path=declared.path, line=declared.line or 0)
    return _Subject(target, table_uses=uses)


def _without_repeated_imports(found: Sequence[Reached]) -> list[Reached]:
    """A file's import says nothing new where its use of the same symbol is listed as surely."""
    used = {
        (each.symbol.path, each.link.target)
        for each in found
        if each.link.kind != IMPORTS and each.confidence >= RESOLVED
    }
    return [
        each
        for each in found
        if each.link.kind != IMPORTS or (each.symbol.path, each.link.target) not in used
    ]


def _uncommitted(view: View) -> _Subject:
    if view.state == State.BUILDING:
        return _Subject()
    found = uncommitted.changes(view)
    subject = _Subject(symbols=found.changed, removed=found.removed, files=found.other_files)
    if not (found.changed or found.removed or found.other_files):
        subject.notes.append("There are no uncommitted changes.")
    return subject


def _related(
    view: View, subject: _Subject, found: Sequence[Reached]
) -> tuple[dict[str, list[Link]], list[str]]:
    """The other domains' edges, by list, and what those domains could not say."""
    certainty = {each.symbol.id: each.confidence for each in found}
    dependants = [each.symbol for each in found if each.confidence >= reach.FOLLOWED]
    files = (FILE + path for path in subject.files)
    links = [link for node in files for link in view.links(node, live=False)]
    notes = []
    for domain in view.domains if subject.symbols or found else ():
        state = view.contribution(domain.name).state
        if state not in (State.READY, State.EMPTY) and not domain.refines_code:
            notes.append(shortfall(view, domain.name))
        try:
            links += domain.impact(view, subject.symbols, dependants)
        except Exception as error:  # A domain fails alone.
            log.exception("impact failed", domain=domain.name)
            notes.append(f"The {domain.name} domain is left out ({type(error).__name__}).")
    lists: dict[str, list[Link]] = {name: [] for name in (*LISTS.values(), MEASURED)}
    for link in sorted(_weakened(links, certainty), key=lambda link: link.confidence < RESOLVED):
        if name := _list_for(link):
            lists[name].append(link)
    return {name: _distinct(each) for name, each in lists.items()}, notes


def _weakened(links: Iterable[Link], certainty: dict[str, float]) -> Iterator[Link]:
    """An endpoint behind a guessed dependant is itself a guess."""
    for link in links:
        ends = (certainty.get(link.source, 1.0), certainty.get(link.target, 1.0))
        weaker = link.kind != "covers" and min(ends) < min(RESOLVED, link.confidence)
        yield link._replace(confidence=min(ends)) if weaker else link


def _list_for(link: Link) -> str | None:
    if link.kind == "covers":
        return MEASURED
    if link.kind == "changed_with":
        return LISTS[FILE]
    ends = (link.source, link.target)
    prefixes = (each for each in LISTS if each != FILE)
    return next((LISTS[each] for each in prefixes if any(e.startswith(each) for e in ends)), None)


def _distinct(links: Iterable[Link]) -> list[Link]:
    """The first edge for each table, endpoint, pair of files or test."""
    first: dict[object, Link] = {}
    for link in links:
        nodes = frozenset(end for end in (link.source, link.target) if not is_symbol(end))
        first.setdefault(link.source if link.kind == "covers" else nodes, link)
    return list(first.values())


def _itself(test: Symbol) -> Reached:
    return Reached(test, 0, 1.0, Link(test.id, test.id, "", "", "changed", 1.0))


def _use(view: View, each: Reached) -> CodeResult:
    return results.use(view, each.link._replace(confidence=each.confidence), each.depth)


def _test(view: View, each: Reached) -> CodeResult:
    via = view.label(each.link.target)
    return results.definition(each.symbol, each.link.derivation, each.confidence, each.depth, via)


def _edge(view: View, link: Link) -> Edge:
    return Edge(
        source=view.label(link.source),
        target=view.label(link.target),
        kind=link.kind,
        domain=link.domain,
        derivation=link.derivation,
        confidence=link.confidence,
        evidence=link.evidence,
    )
