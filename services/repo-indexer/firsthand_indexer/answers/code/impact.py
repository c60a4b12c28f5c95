"""`impact`: what depends on a symbol, a file or a change."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import structlog

from firsthand.errors import BadInput, quoted
from firsthand.messages.code import (
    BrokenUse,
    CodeResult,
    ImpactAnswer,
    ImpactRequest,
    Location,
    SymbolChange,
)
from firsthand.messages.common import Edge, State
from firsthand.paging import Page, paginate
from firsthand_indexer.answers.code import folders, mentions
from firsthand_indexer.answers.code.review import FINDINGS, Review, findings
from firsthand_indexer.answers.lookup.shortfall import shortfall
from firsthand_indexer.answers.lookup.spelling import find_nodes, shown_node
from firsthand_indexer.model.nodes import (
    COVERAGE,
    ENDPOINT,
    ENV,
    FILE,
    GIT,
    HTTP,
    SCHEMA,
    TABLE,
    Link,
    is_symbol,
)
from firsthand_indexer.model.symbols import IMPORTS, RESOLVED, Symbol
from firsthand_indexer.navigation import reach, results
from firsthand_indexer.navigation.changes import dangling, revisions
from firsthand_indexer.navigation.changes.symbols import Changes, changes
from firsthand_indexer.navigation.reach import Reached
from firsthand_indexer.navigation.tested import Tested
from firsthand_indexer.snapshot import symbol_names
from firsthand_indexer.snapshot.view import View

Item = TypeVar("Item")

# With its several lists, a page of these sizes is about 2,000 tokens as text.
DEFAULT_LIMIT = 20
DEFAULT_EDGE_LIMIT = 6
# A review counts each symbol's users and tests, so it lists fewer of them.
BESIDE_A_REVIEW = 10
# The text does not list these, and the gateway looks for memories about each.
CHANGED_LIMIT = 1000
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
    uses: Sequence[Link] = ()  # Of a table, or of what was removed.
    change: Changes | None = None
    notes: list[str] = field(default_factory=list)


def impact(view: View, request: ImpactRequest) -> ImpactAnswer:
    def page_of(items: Sequence[Item], default: int = DEFAULT_LIMIT) -> Page[Item]:
        return paginate(items, request.limit, request.page, default)

    depth = results.checked_depth(request.depth, reach.UNLIMITED)
    if unknown := set(request.fail_on) - set(FINDINGS):
        raise BadInput(f"`fail_on` has {quoted(min(unknown))}.", f"Use: {', '.join(FINDINGS)}.")
    is_change = revisions.is_asked_for(view, request.symbol, request.base)
    if (request.fail_on or request.markdown) and not is_change:
        step = "Give `base`, a range or a commit in place of the symbol, or nothing."
        raise BadInput("`fail_on` and `markdown` are for the review of a change.", step)
    subject = _changed(view, request) if is_change else _named(view, request.symbol)
    found = reach.dependants(view, subject.symbols, depth, subject.uses)
    reaching = [reach.itself(each) for each in subject.symbols if each.is_test]
    reaching += [each for each in found if each.symbol.is_test]
    changed = [*map(results.location, (*subject.symbols, *subject.removed))]
    changed += [Location(symbol=FILE + path, path=path, line=1) for path in subject.files]
    if subject.target and not changed:
        changed = [subject.target]
    links, failures = _domain_links(view, subject, found)
    related, left_out = _by_list(links, subject, guesses=request.guesses)
    assessed: Sequence[SymbolChange] = ()
    broken: Sequence[BrokenUse] = ()
    quick: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    if subject.change:
        tested = Tested(view, subject.symbols, subject.uses)
        assessed, broken = Review(view, subject.change, subject.uses, tested, links).assess()
        ran = view.symbols_of(link.source for link in related[MEASURED])
        quick, commands = tested.commands(ran)
        reaching = reaching if request.depth else tested.tests

    size = BESIDE_A_REVIEW if subject.change else DEFAULT_LIMIT
    code = page_of(_without_repeated_imports([e for e in found if not e.symbol.is_test]), size)
    tests = page_of(reaching, size)
    edges = {name: page_of(links, DEFAULT_EDGE_LIMIT) for name, links in related.items()}
    candidates = results.candidates(subject.candidates, request.limit, request.page, DEFAULT_LIMIT)
    # A class that was asked about is looked for by its own name, and not by all its members'.
    name = subject.target.symbol if subject.target else None
    own = [each for each in subject.symbols if each.symbol == name and each.parent]
    spelled = mentions.of_changes(view, own or [*subject.removed, *subject.symbols], subject.uses)
    changed_page, unsure = (
        page_of(changed, CHANGED_LIMIT),
        page_of(spelled.hits, DEFAULT_EDGE_LIMIT),
    )
    pages: dict[str, Page[Any]] = {"results": code, "tests": tests, **edges}
    pages |= {"changed": changed_page, "candidates": candidates, "mentions": unsure}
    pages |= {"changes": page_of(assessed), "broken": page_of(broken)}
    shown = {name: tuple(_edge(view, link) for link in page.items) for name, page in edges.items()}
    return ImpactAnswer(
        target=subject.target,
        results=tuple(_use(view, each) for each in code.items),
        total=code.total,
        next_page=next((each.next_page for each in pages.values() if each.next_page), None),
        state=view.state,
        candidates=candidates.items,
        notes=(*view.notes, *subject.notes, *spelled.notes, *failures, *left_out),
        changed=changed_page.items,
        tests=tuple(_test(view, each) for each in tests.items),
        measured_tests=shown[MEASURED],
        tables=shown["tables"],
        endpoints=shown["endpoints"],
        co_changed=shown["co_changed"],
        mentions=mentions.results(view, unsure.items),
        mentions_total=unsure.total,
        mentions_complete=spelled.complete,
        compared=subject.change.title if subject.change else "",
        changes=pages["changes"].items,
        broken=pages["broken"].items,
        commands=commands,
        quick_commands=quick,
        findings=findings(assessed) if subject.change else {},
        totals={name: each.total for name, each in pages.items()},
    )


def _named(view: View, text: str) -> _Subject:
    path = symbol_names.relative_path(view, text)
    if path in view.files and path not in view.sources:
        return _Subject(Location(symbol=FILE + path, path=path, line=1), files=[path])
    if path.startswith((TABLE, ENV)):
        return _table(view, text)
    if (folder := folders.named(view, text)) is not None:
        inside = sorted(each for each in view.files if each.startswith(folder))
        symbols = [symbol for each in inside for symbol in view.symbols_in(each)]
        others = [each for each in inside if each not in view.sources]
        return _Subject(folders.location(folder), symbols=symbols, files=others)
    found = view.find(text)
    if len(found) != 1:
        return _Subject(candidates=found)
    symbols = reach.with_members(view, symbol_names.repeats(view, found[0], text))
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
    is_column = text.strip().lower().startswith(f"{table.lower()}.")
    notes = ["These are the uses of its table; not each of them need use the column."] * is_column
    return _Subject(target, uses=uses, notes=notes)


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


def _changed(view: View, request: ImpactRequest) -> _Subject:
    if view.state == State.BUILDING:
        return _Subject()
    found = changes(view, revisions.comparison(view, request.symbol, request.base))
    return _Subject(
        symbols=found.present,
        removed=found.removed,
        files=found.other_files,
        uses=dangling.uses(view, found.removed),
        change=found,
        notes=list(found.notes),
    )


def _domain_links(
    view: View, subject: _Subject, found: Sequence[Reached]
) -> tuple[list[Link], list[str]]:
    """The other domains' edges, and what those domains could not say."""
    certainty = {each.symbol.id: each.confidence for each in found}
    dependants = [each.symbol for each in found if each.confidence >= reach.FOLLOWED]
    files = (FILE + path for path in (subject.change.files if subject.change else subject.files))
    links = [link for node in files for link in view.links(node, live=False)]
    notes = []
    for domain in view.domains if subject.symbols or found else ():
        try:
            own = list(domain.impact(view, subject.symbols, dependants))
        except Exception as error:  # A domain fails alone.
            log.exception("impact failed", domain=domain.name)
            notes.append(f"The {domain.name} domain is left out ({type(error).__name__}).")
            continue
        links += own
        state = view.contribution(domain.name).state
        # A gap in history or coverage bears on the answer only if the answer draws on them.
        bears = domain.name in (HTTP, SCHEMA) or (domain.name in (GIT, COVERAGE) and own)
        is_awaited = domain.name in (GIT, COVERAGE) and state == State.BUILDING
        if state not in (State.READY, State.EMPTY) and (bears or is_awaited):
            notes.append(shortfall(view, domain.name))
    return list(_weakened(links, certainty)), notes


def _by_list(
    links: Iterable[Link], subject: _Subject, *, guesses: bool
) -> tuple[dict[str, list[Link]], list[str]]:
    """The edges of each list, and a note of those that are left out."""
    touched = {FILE + path for path in subject.change.files} if subject.change else set()
    lists: dict[str, list[Link]] = {name: [] for name in (*LISTS.values(), MEASURED)}
    for link in sorted(links, key=lambda link: -min(link.confidence, RESOLVED)):
        if (name := _list_for(link)) and not {link.source, link.target} <= touched:
            lists[name].append(link)
    lists = {name: _distinct(each) for name, each in lists.items()}
    tables = [link for link in lists["tables"] if guesses or link.confidence >= reach.FOLLOWED]
    hidden, lists["tables"] = len(lists["tables"]) - len(tables), tables
    return lists, [f"Tables that only a word matches: {hidden:,}; guesses=true lists them."] * (
        hidden > 0
    )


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
