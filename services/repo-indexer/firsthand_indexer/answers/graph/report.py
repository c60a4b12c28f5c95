"""`graph_report`: what a repository is made of, and how to start working in it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import TypeVar
from weakref import WeakKeyDictionary

from firsthand.messages.common import State
from firsthand.messages.graph import (
    Community,
    CommunityLink,
    ConnectedNode,
    EntryPoint,
    GraphReportRequest,
    GraphReportResponse,
    Part,
)
from firsthand.paging import paginate
from firsthand_indexer.answers.graph import manifests
from firsthand_indexer.answers.graph.communities import count_folders, label, partition
from firsthand_indexer.answers.graph.neighbourhood import standing
from firsthand_indexer.answers.graph.parts import parts
from firsthand_indexer.answers.lookup.spelling import canonical, prefix_of, shown_node
from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.nodes import COVERS, ENDPOINT, FILE, HTTP, SCHEMA, TABLE, is_symbol
from firsthand_indexer.model.symbols import ID_SEPARATOR, IMPORTS, RESOLVED
from firsthand_indexer.navigation.roles import HEAD_BYTES, Role, is_signed, role_of
from firsthand_indexer.snapshot.code_view import Snapshot
from firsthand_indexer.snapshot.view import View

DEFAULT_LIMIT = 10
NODES_OF_A_COMMUNITY = 5
MOST_MEMBERS = 50
# A field is named wherever its class is built or read, which says little about the design.
FIELD_KINDS = ("attribute", "property")

Pair = tuple[str, str]
Key = TypeVar("Key")


@dataclass(frozen=True)
class _Analysis:
    node_counts: Mapping[str, int]
    edge_counts: Mapping[str, int]
    degrees: Sequence[tuple[str, int]]
    communities: Sequence[Community]
    links: Sequence[CommunityLink]
    code: Collection[str]
    parts: Sequence[Part]
    entry_points: Sequence[EntryPoint]


# With each analysis, the domains' edges that it was made from.
_analyses: WeakKeyDictionary[Snapshot, tuple[list[object], _Analysis]] = WeakKeyDictionary()


def report(view: View, request: GraphReportRequest) -> GraphReportResponse:
    analysis = _current_analysis(view)
    communities = paginate(analysis.communities, request.limit, request.page, DEFAULT_LIMIT)
    degrees = paginate(analysis.degrees, request.limit, request.page, DEFAULT_LIMIT)
    shown = {community.id for community in communities.items}
    routes, tables = (
        _own_nodes(view, HTTP, ENDPOINT, analysis),
        _own_nodes(view, SCHEMA, TABLE, analysis),
    )
    # What a domain lacks does not bear on a report that shows nothing of it.
    bearing = [
        name
        for name, found in ((HTTP, routes), (SCHEMA, tables))
        if found or view.contribution(name).state == State.BUILDING
    ]
    state, notes = standing(view, bearing)
    languages = Counter(view.snapshot.parsed[path].reading.language for path in analysis.code)
    return GraphReportResponse(
        node_counts=analysis.node_counts,
        edge_counts=analysis.edge_counts,
        most_connected=tuple(_connected(view, *each) for each in degrees.items),
        communities=tuple(
            each
            if each.id == request.community
            else replace(each, members=each.members[:MOST_MEMBERS])
            for each in communities.items
        ),
        links=tuple(link for link in analysis.links if {link.source, link.target} <= shown),
        purpose=manifests.purpose(view),
        languages=dict(languages.most_common()),
        parts=tuple(analysis.parts),
        entry_points=tuple(analysis.entry_points),
        commands=tuple(manifests.commands(view, analysis.code)),
        routes=routes,
        tables=tables,
        total=communities.total,
        next_page=communities.next_page,
        state=state,
        notes=notes,
    )


def _own_nodes(view: View, domain: str, prefix: str, analysis: _Analysis) -> tuple[str, ...]:
    """A domain's nodes that no test or example declares, the most connected first."""
    degrees, foreign = dict(analysis.degrees), (Role.TEST, Role.EXAMPLE, Role.VENDORED)
    own = (n.id for n in view.contribution(domain).nodes if role_of(n.path) not in foreign)
    ranked = sorted(own, key=lambda node: (-degrees.get(node, 0), node))
    return tuple(node.removeprefix(prefix) for node in ranked if node.startswith(prefix))


def _own_code(view: View) -> set[str]:
    """The source files that people wrote for the project itself; if there are none, all."""

    def is_own(path: str) -> bool:
        if role_of(path) != Role.CODE or view.snapshot.parsed[path].reading.skipped:
            return False
        try:
            return not is_signed(read_file(view.root / path, HEAD_BYTES))
        except OSError:
            return False

    return set(filter(is_own, view.sources)) or set(view.sources)


def _current_analysis(view: View) -> _Analysis:
    stored: list[object] = [(each.nodes, each.links) for each in view.contributions.values()]
    known = _analyses.get(view.snapshot)
    if known is None or known[0] != stored:
        known = _analyses[view.snapshot] = (stored, _analyse(view))
    return known[1]


def _analyse(view: View) -> _Analysis:
    code = _own_code(view)
    pairs, edge_counts = _read_edges(view, view.sources - code)
    ranked = _by_degree(view, pairs)
    # Sorted, so that ties fall the same way on every run.
    weights = Counter(sorted((_member(source), _member(target)) for source, target in pairs))
    groups = partition(weights)
    numbers = {member: number for number, group in enumerate(groups, 1) for member in group}
    flows: Counter[tuple[int, int]] = Counter()
    for (source, target), weight in weights.items():
        flows[numbers[source], numbers[target]] += weight
    nodes: defaultdict[int, list[tuple[str, int]]] = defaultdict(list)
    for node, degree in ranked:
        nodes[numbers[_member(node)]].append((node, degree))
    strengths, touching, folders = _totals(weights), _totals(flows), count_folders(view.sources)

    def community(number: int, group: Collection[str]) -> Community:
        members = sorted(group, key=lambda member: (-strengths[member], member))
        files = {each[len(FILE) :]: strengths[each] for each in members if each.startswith(FILE)}
        return Community(
            id=number,
            label=label(files, folders) or members[0],
            size=len(members),
            symbols=sum(len(view.symbols_in(path)[1:]) for path in files),
            cohesion=round(flows[number, number] / touching[number], 2),
            nodes=tuple(_connected(view, *each) for each in nodes[number][:NODES_OF_A_COMMUNITY]),
            members=tuple(members),
        )

    communities = [community(*numbered) for numbered in enumerate(groups, 1)]
    return _Analysis(
        _count_nodes(view),
        edge_counts,
        ranked,
        communities,
        _between(flows),
        code,
        parts(view, code, pairs),
        manifests.entry_points(view, code),
    )


def _by_degree(view: View, pairs: Collection[Pair]) -> list[tuple[str, int]]:
    degrees = Counter(node for pair in set(map(frozenset, pairs)) for node in pair)
    fields = {each.id for each in view.symbols_of(degrees) if each.kind in FIELD_KINDS}
    shown = (node for node in degrees if not node.startswith(FILE) and node not in fields)
    return sorted(((node, degrees[node]) for node in shown), key=lambda each: (-each[1], each[0]))


def _read_edges(view: View, others: Set[str]) -> tuple[set[Pair], dict[str, int]]:
    """The pairs that a resolved edge joins, and a count of all edges.

    The edges of `others` join no pair: tests use everything, and foreign code says nothing.
    """
    pairs = set()
    counts: Counter[tuple[str, str]] = Counter()
    for link in view.all_links():
        counts[link.domain, link.kind] += 1
        is_structure = link.confidence >= RESOLVED and link.kind not in (IMPORTS, COVERS)
        if is_structure and link.path not in others and link.source != link.target:
            pairs.add((link.source, link.target))
    joined = {
        (canonical(source), canonical(target))
        for source, target in pairs
        if others.isdisjoint(_member(end).removeprefix(FILE) for end in (source, target))
    }
    return joined, {f"{domain}.{kind}": count for (domain, kind), count in counts.most_common()}


def _count_nodes(view: View) -> dict[str, int]:
    kinds = Counter(symbol.kind for symbol in view.symbols() if symbol.parent)
    stored = (node.id for each in view.contributions.values() for node in each.nodes)
    kinds.update(prefix_of(node).rstrip(":") for node in stored)
    kinds["file"] = len(view.files)
    return dict(kinds.most_common())


def _member(node: str) -> str:
    """What stands for a node in a community: a symbol's file, or else the node itself."""
    return FILE + node.partition(ID_SEPARATOR)[0] if is_symbol(node) else node


def _totals(weights: Mapping[tuple[Key, Key], int]) -> Counter[Key]:
    totals: Counter[Key] = Counter()
    for pair, weight in weights.items():
        totals.update(dict.fromkeys(pair, weight))
    return totals


def _between(flows: Mapping[tuple[int, int], int]) -> list[CommunityLink]:
    links = [
        CommunityLink(source=source, target=target, weight=weight + back)
        for (source, target), weight in flows.items()
        if (weight, source) > (back := flows.get((target, source), 0), target)
    ]
    return sorted(links, key=lambda link: (-link.weight, link.source, link.target))


def _connected(view: View, node: str, degree: int) -> ConnectedNode:
    shown = shown_node(view, node)
    return ConnectedNode(
        name=shown.name, kind=shown.kind, path=shown.path, line=shown.line, degree=degree
    )
