"""`graph_report`: the most connected nodes and the communities, from stored edges alone."""

import math
import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar
from weakref import WeakKeyDictionary

from firsthand.messages.graph import (
    Community,
    CommunityLink,
    ConnectedNode,
    GraphReportRequest,
    GraphReportResponse,
)
from firsthand.paging import paginate
from firsthand_indexer.code.facts import is_test_path
from firsthand_indexer.code.graph import ID_SEPARATOR, IMPORTS, RESOLVED
from firsthand_indexer.graph.neighbourhood import DOMAINS, standing
from firsthand_indexer.graph.spelling import canonical, prefix_of, shown_node
from firsthand_indexer.nodes import FILE, is_symbol
from firsthand_indexer.view import Snapshot, View

DEFAULT_LIMIT = 10
NODES_OF_A_COMMUNITY = 5
MOST_MEMBERS = 50
PLACES_IN_A_LABEL = 3
# A label names places until they hold this share of a community's connections.
LABELLED_SHARE = 0.7
SEED = 0

Pair = tuple[str, str]
Key = TypeVar("Key")


@dataclass(frozen=True)
class _Analysis:
    node_counts: Mapping[str, int]
    edge_counts: Mapping[str, int]
    degrees: Sequence[tuple[str, int]]
    communities: Sequence[Community]
    links: Sequence[CommunityLink]


# With each analysis, the domains' edges that it was made from.
_analyses: WeakKeyDictionary[Snapshot, tuple[list[object], _Analysis]] = WeakKeyDictionary()


def report(view: View, request: GraphReportRequest) -> GraphReportResponse:
    analysis = _current_analysis(view)
    communities = paginate(analysis.communities, request.limit, request.page, DEFAULT_LIMIT)
    degrees = paginate(analysis.degrees, request.limit, request.page, DEFAULT_LIMIT)
    shown = {community.id for community in communities.items}
    state, notes = standing(view, DOMAINS)
    return GraphReportResponse(
        node_counts=analysis.node_counts,
        edge_counts=analysis.edge_counts,
        most_connected=tuple(_connected(view, *each) for each in degrees.items),
        communities=communities.items,
        links=tuple(link for link in analysis.links if {link.source, link.target} <= shown),
        total=communities.total,
        next_page=communities.next_page,
        state=state,
        notes=notes,
    )


def _current_analysis(view: View) -> _Analysis:
    stored: list[object] = [(each.nodes, each.links) for each in view.contributions.values()]
    known = _analyses.get(view.snapshot)
    if known is None or known[0] != stored:
        known = _analyses[view.snapshot] = (stored, _analyse(view))
    return known[1]


def _analyse(view: View) -> _Analysis:
    pairs, edge_counts = _read_edges(view)
    # Sorted, so that ties fall the same way on every run.
    degrees = Counter(sorted(node for pair in {frozenset(each) for each in pairs} for node in pair))
    ranked = [each for each in degrees.most_common() if not each[0].startswith(FILE)]
    weights = Counter((_member(source), _member(target)) for source, target in sorted(pairs))
    groups = _partition(weights)
    numbers = {member: number for number, group in enumerate(groups, 1) for member in group}
    flows: Counter[tuple[int, int]] = Counter()
    for (source, target), weight in weights.items():
        flows[numbers[source], numbers[target]] += weight
    nodes: dict[int, list[tuple[str, int]]] = {}
    for node, degree in ranked:
        nodes.setdefault(numbers[_member(node)], []).append((node, degree))
    strengths = _totals(weights)
    touching = _totals(flows)
    communities = [
        _community(view, number, group, strengths, nodes.get(number, []), flows, touching[number])
        for number, group in enumerate(groups, 1)
    ]
    return _Analysis(_count_nodes(view), edge_counts, ranked, communities, _between(flows))


def _read_edges(view: View) -> tuple[set[Pair], dict[str, int]]:
    """The pairs that a resolved edge joins, and a count of all edges.

    Tests use everything and would be most of a large repository, so their edges join no pair.
    """
    only_tests = all(map(is_test_path, view.sources))
    in_tests = cache(lambda member: member.startswith(FILE) and is_test_path(member[len(FILE) :]))
    pairs = set()
    counts: Counter[tuple[str, str]] = Counter()
    for link in view.all_links():
        counts[link.domain, link.kind] += 1
        if link.confidence >= RESOLVED and link.kind != IMPORTS:
            pairs.add((link.source, link.target))
    joined = {
        (canonical(source), canonical(target))
        for source, target in pairs
        if source != target
        and (only_tests or not (in_tests(_member(source)) or in_tests(_member(target))))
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


def _partition(weights: Mapping[Pair, int]) -> list[Collection[str]]:
    """Louvain's method, largest community first."""
    import networkx

    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_nodes_from(member for pair in weights for member in pair)
    for (source, target), weight in weights.items():
        if source != target:
            # The root keeps one pair of large files from outweighing many small ones.
            both_ways = weight + weights.get((target, source), 0)
            graph.add_edge(source, target, weight=math.sqrt(both_ways))
    groups = networkx.community.louvain_communities(graph, seed=SEED)
    return sorted(groups, key=lambda group: (-len(group), min(group)))


def _community(
    view: View,
    number: int,
    group: Collection[str],
    strengths: Mapping[str, int],
    nodes: Sequence[tuple[str, int]],
    flows: Mapping[tuple[int, int], int],
    touching: int,
) -> Community:
    members = sorted(group, key=lambda member: (-strengths[member], member))
    files = {each.removeprefix(FILE): strengths[each] for each in members if each.startswith(FILE)}
    return Community(
        id=number,
        label=_label(view, files) or ", ".join(members[:PLACES_IN_A_LABEL]),
        size=len(members),
        symbols=sum(len(view.symbols_in(path)[1:]) for path in files),
        cohesion=round(flows.get((number, number), 0) / touching, 2),
        nodes=tuple(_connected(view, *each) for each in nodes[:NODES_OF_A_COMMUNITY]),
        members=tuple(members[:MOST_MEMBERS]),
    )


def _label(view: View, files: Mapping[str, int]) -> str:
    """Its heaviest places. A folder is a place when most of the code in it belongs here."""
    inside = Counter(folder for path in files for folder in _folders(path))
    whole = Counter(folder for path in view.sources for folder in _folders(path))
    places: Counter[str] = Counter()
    for path, strength in files.items():
        owned = (f"{each}/" for each in _folders(path) if inside[each] > max(whole[each] / 2, 1))
        places[next(owned, path)] += strength
    named, held = [], 0
    for place, strength in places.most_common(PLACES_IN_A_LABEL):
        if held < LABELLED_SHARE * places.total():
            named.append(place)
            held += strength
    return ", ".join(named)


def _folders(path: str) -> Iterable[str]:
    """From the outermost inwards."""
    parts = path.split("/")
    return (posixpath.join(*parts[:depth]) for depth in range(1, len(parts)))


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
