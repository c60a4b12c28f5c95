"""`defs`, `refs`, `callers`, `callees` and `impls`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from firsthand.messages.code import (
    CallsRequest,
    CodeAnswer,
    CodeResult,
    DefsRequest,
    ImplsRequest,
    RefsRequest,
)
from firsthand.paging import paginate
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS, is_test_path
from firsthand_indexer.answers.code import folders, mentions, requested, text
from firsthand_indexer.answers.code.mentions import Mentions
from firsthand_indexer.model.nodes import Link
from firsthand_indexer.model.overloads import has_overloads, spelt
from firsthand_indexer.model.symbols import (
    CALLS,
    IMPLEMENTS,
    IMPORTS,
    INHERITS,
    OVERRIDES,
    RESOLVED,
    Symbol,
)
from firsthand_indexer.navigation import reach, results
from firsthand_indexer.snapshot import symbol_names
from firsthand_indexer.snapshot.view import View

Item = TypeVar("Item")
Request = DefsRequest | RefsRequest | CallsRequest | ImplsRequest
Use = tuple[Link, int]  # With its depth.

# A page of this many results is about 2,000 tokens as text.
DEFAULT_LIMIT = 50
OUTLINE_LIMIT = 80
MENTIONS_LIMIT = 12
ENTRIES_LIMIT = 200
_OWN_BODY = CALLABLE_KINDS | CLASS_KINDS


def defs(view: View, request: DefsRequest) -> CodeAnswer:
    """A name's definitions, all of them when it is ambiguous; a module's outline; a listing."""
    folder = folders.named(view, request.symbol)
    if folder is None and requested.rpcs(view, request.symbol):
        found = view.matches(request.symbol)
        listed = requested.definitions(view, request.symbol, found)
        return _answer(view, request, _only(found), listed, lambda each: each)
    if folder is None:
        return _definitions(view, request, view.find(request.symbol))
    if package := folders.package(view, folder):
        answer = _definitions(view, request, [package])
    else:
        answer = CodeAnswer(target=folders.location(folder), state=view.state, notes=view.notes)
    page = paginate(folders.entries(view, folder), request.limit, request.page, ENTRIES_LIMIT)
    next_page = answer.next_page or page.next_page
    return replace(answer, entries=page.items, entries_total=page.total, next_page=next_page)


def _definitions(view: View, request: DefsRequest, found: Sequence[Symbol]) -> CodeAnswer:
    if len(found) == 1 and found[0].kind == "module":
        answer = _answer(view, request, found, _outline(view, found[0]), _nested, OUTLINE_LIMIT)
        return replace(answer, outline=True)
    preferred = set(found)
    matched = symbol_names.all_matches(view, request.symbol)
    symbols = [each for each in matched if each.kind != "module" or each in preferred]
    symbols.sort(key=lambda symbol: symbol not in preferred)
    return _answer(view, request, found, symbols, results.definition)


def refs(view: View, request: RefsRequest) -> CodeAnswer:
    if node := requested.named(view, request.symbol):
        return _of_node(view, request, node, _ordered((e, 1) for e in requested.into(view, node)))
    found = _component_or(view, view.find(request.symbol))
    nodes = _ids(view, request, found)
    links = [link for node in nodes for link in view.edges_in(node)]
    # The line that enqueues a task has named it already.
    named = {(link.path, link.line) for link in links}
    links += (e for n in nodes for e in requested.into(view, n) if (e.path, e.line) not in named)
    sites = [(link, 1) for link in links if link.kind != OVERRIDES]
    answer = _answer(view, request, found, _ordered(sites), lambda site: results.use(view, *site))
    unsure = _unexplained(view, found, [link for link, _ in sites])
    return _with_mentions(view, request, answer, unsure)


def lines_with(view: View, request: RefsRequest) -> CodeAnswer:
    hits, notes = text.search(view, request)
    return _answer(view, request, (), hits, text.describer(view), notes=notes)


def callers(view: View, request: CallsRequest) -> CodeAnswer:
    edges_in = cache(view.edges_in)

    def calls_of(node: str) -> Iterator[tuple[str, Link]]:
        symbol = view.symbol(node)
        links = edges_in(node) + (reach.constructions(view, symbol) if symbol else [])
        calls = [link for link in links if link.kind == CALLS] + requested.into(view, node)
        return ((link.source, link) for link in calls)

    depth = results.checked_depth(request.depth, 1)
    if node := requested.named(view, request.symbol):
        return _of_node(view, request, node, _sites([node], calls_of, depth))
    found = _component_or(view, view.find(request.symbol))
    starts = _ids(view, request, found)
    sites = _sites(starts, calls_of, depth)
    uses = [link for node in starts for link in edges_in(node)]
    notes = _indirect_uses(view, starts, uses, has_callers=bool(sites))
    answer = _answer(
        view, request, found, sites, lambda each: results.use(view, *each), notes=notes
    )
    known = [link for link, depth in sites if depth == 1]
    known += (link for link in uses if link.confidence >= RESOLVED)
    return _with_mentions(view, request, answer, _unexplained(view, found, known))


def callees(view: View, request: CallsRequest) -> CodeAnswer:
    def calls_by(node: str) -> Iterator[tuple[str, Link]]:
        for each in _body(view, node, starts):
            calls = [link for link in view.edges_out(each) if link.kind == CALLS]
            # Where a constructor is called, its class is too, and one of them says enough.
            owners = {(e.line, e.column, e.target.rpartition(".")[0]) for e in calls}
            calls = [e for e in calls if (e.line, e.column, e.target) not in owners]
            yield from ((link.target, link) for link in calls + requested.out_of(view, each))

    def result(site: Use) -> CodeResult:
        return results.use(view, *site, outward=True)

    depth = results.checked_depth(request.depth, 1)
    found = view.find(request.symbol)
    starts = _ids(view, request, found)
    answer = _answer(view, request, found, _sites(starts, calls_by, depth), result)
    unsure = mentions.called_by(view, found[0]) if starts else Mentions()
    return _with_mentions(view, request, answer, unsure)


def impls(view: View, request: ImplsRequest) -> CodeAnswer:
    def below(node: str) -> Iterator[tuple[str, Link]]:
        kinds = (INHERITS, IMPLEMENTS, OVERRIDES)
        return ((link.source, link) for link in view.edges_in(node) if link.kind in kinds)

    def result(each: reach.Reached) -> CodeResult:
        base = view.label(each.link.target)
        return results.definition(
            each.symbol, each.link.derivation, each.confidence, each.depth, base
        )

    found = view.find(request.symbol)
    # An enum's constants override its methods under the same dotted name.
    meant = _ids(view, request, found)
    starts = [each for each in meant if not set(reach.overridden(view, each)) & set(meant)]
    subtypes = reach.reached(view, reach.walk(starts, below))
    return _answer(view, request, found, subtypes, result)


def _of_node(view: View, request: Request, node: str, sites: Sequence[Use]) -> CodeAnswer:
    notes = requested.notes(view, node)
    answer = _answer(view, request, (), sites, lambda each: requested.use(view, *each), notes=notes)
    return replace(answer, target=requested.location(view, node))


def _answer(
    view: View,
    request: Request,
    found: Sequence[Symbol],
    items: Sequence[Item],
    result: Callable[[Item], CodeResult],
    default_limit: int = DEFAULT_LIMIT,
    notes: Iterable[str] = (),
) -> CodeAnswer:
    page = paginate(items, request.limit, request.page, default_limit)
    candidates = results.candidates(found, request.limit, request.page, default_limit)
    overloads = [] if isinstance(request, DefsRequest) else _overloads(view, request, found)
    return CodeAnswer(
        target=results.location(found[0]) if len(found) == 1 else None,
        results=tuple(map(result, page.items)),
        total=page.total,
        next_page=page.next_page or candidates.next_page,
        state=view.state,
        candidates=candidates.items,
        candidates_total=candidates.total,
        notes=(*view.notes, *notes, *overloads),
    )


def _with_mentions(view: View, request: Request, answer: CodeAnswer, found: Mentions) -> CodeAnswer:
    page = paginate(found.hits, request.limit, request.page, MENTIONS_LIMIT)
    return replace(
        answer,
        mentions=mentions.results(view, page.items),
        mentions_total=page.total,
        mentions_complete=found.complete,
        notes=(*answer.notes, *found.notes),
    )


def _only(found: Sequence[Symbol]) -> Sequence[Symbol]:
    return found if len(found) == 1 else ()


def _unexplained(view: View, found: Sequence[Symbol], uses: Sequence[Link]) -> Mentions:
    if len(found) != 1:
        return Mentions()
    unsure = mentions.of(view, found[0], uses)
    if found[0].kind != "module":
        return unsure
    # Code may use a file's definitions and never name the file, as within a package.
    users = {path for each in view.symbols_in(found[0].path) for path in view.files_using(each.id)}
    if count := len(users - {found[0].path, *(link.path for link in uses)}):
        note = f"Other files ({count:,}) use what it defines; `impact` lists them."
        return unsure._replace(notes=[*unsure.notes, note], complete=False)
    return unsure


def _component_or(view: View, found: list[Symbol]) -> list[Symbol]:
    """Whoever asks for the uses of a component's file means the component."""
    is_a_file = len(found) == 1 and found[0].kind == "module"
    return (
        list(filter(reach.is_component, view.children(found[0].id) if is_a_file else ())) or found
    )


def _ids(view: View, request: Request, found: Sequence[Symbol]) -> list[str]:
    """What an unambiguous name stands for. An ambiguous one stands for nothing."""
    meant = symbol_names.repeats(view, found[0], request.symbol) if len(found) == 1 else []
    # A router loads a component by its file alone.
    return [each.id for each in meant] + [each.parent for each in meant if reach.is_component(each)]


def _overloads(view: View, request: Request, found: Sequence[Symbol]) -> list[str]:
    """Says whether an answer is about one overload or all."""
    if len(found) != 1 or found[0].kind not in CALLABLE_KINDS or not has_overloads(found[0].path):
        return []
    symbol = found[0]
    count = sum(each.parent == symbol.parent for each in view.dotted(symbol.symbol))
    if count < 2:
        return []
    if symbol_names.singles_out(request.symbol):
        return [f"This is one of {count} overloads; `{symbol.symbol}` asks about them all."]
    example = symbol.name + spelt(symbol.name, symbol.signature)
    how = "its path:line" if example.endswith("()") else f"its path:line or as in `{example}`"
    return [f"This covers {count} overloads. `defs` lists them; ask about one by {how}."]


def _sites(starts: Sequence[str], step: reach.Step, depth: int) -> list[Use]:
    """Every edge that a walk of this depth crosses."""
    sites = [(link, 1) for node in starts for _, link in step(node)]
    for node, arrival in reach.walk(starts, step, depth - 1).items():
        if arrival.confidence >= reach.FOLLOWED:
            for _, link in step(node):
                confidence = min(link.confidence, arrival.confidence)
                sites.append((link._replace(confidence=confidence), arrival.depth + 1))
    return _ordered(sites, by_target=True)


def _ordered(sites: Iterable[Use], *, by_target: bool = False) -> list[Use]:
    """One for each place: resolved ones first, then the nearest, and tests last."""
    is_test = cache(is_test_path)

    def rank(site: Use) -> tuple[bool, int, bool, str, int, int, float]:
        link, depth = site
        place = (link.path, link.line, link.column)
        return (link.confidence < RESOLVED, depth, is_test(link.path), *place, -link.confidence)

    unique: dict[tuple[str, int, int, str], Use] = {}
    for site in sorted(sites, key=rank):
        link = site[0]
        # Overloads are one symbol to a caller, and their ids differ only after the mark.
        target = link.target.partition("#")[0] if by_target else ""
        unique.setdefault((link.path, link.line, link.column, target), site)
    return list(unique.values())


def _body(view: View, node: str, starts: Sequence[str]) -> list[str]:
    """The symbols whose sites run when this one does, or that were asked about as a whole."""
    symbol = view.symbol(node)
    if symbol is None:
        return []
    if symbol.kind in CALLABLE_KINDS:
        return [node, *(each.id for each in view.children(node) if each.kind not in _OWN_BODY)]
    if node in starts:
        return [each.id for each in reach.with_members(view, [symbol])]
    return [each.id for each in view.children(node) if reach.is_constructor(each)]


def _indirect_uses(
    view: View, nodes: Sequence[str], uses: Iterable[Link], *, has_callers: bool
) -> Iterator[str]:
    """Says where else to look, so that a short list is not taken for dead code."""
    for base in dict.fromkeys(each for node in nodes for each in reach.overridden(view, node)):
        if count := sum(link.kind == CALLS for link in view.edges_in(base)):
            yield f"It overrides {view.label(base)}, whose calls ({count:,}) may run it too."
    if endpoints := [each.target for node in nodes for each in requested.serving(view, node)]:
        yield f"Requests run it: it serves {', '.join(dict.fromkeys(endpoints))}."
    # Beside a call, the import that it needs is no news.
    known = (CALLS, OVERRIDES, IMPORTS) if has_callers else (CALLS, OVERRIDES)
    if count := sum(link.kind not in known for link in uses):
        yield f"It has uses that are not calls ({count:,}); `refs` lists them."


def _outline(view: View, module: Symbol) -> list[tuple[Symbol, int]]:
    """A file's definitions, each with how deeply it is nested, without functions' variables."""
    symbols = {each.id: each for each in view.symbols_in(module.path)}
    outline = []
    for symbol in list(symbols.values())[1:]:
        depth, owner = 0, symbols.get(symbol.parent, module)
        if owner.kind in CALLABLE_KINDS and symbol.kind not in _OWN_BODY:
            continue
        while owner.parent:
            depth, owner = depth + 1, symbols.get(owner.parent, module)
        outline.append((symbol, depth))
    return outline


def _nested(entry: tuple[Symbol, int]) -> CodeResult:
    return results.definition(entry[0], depth=entry[1])
