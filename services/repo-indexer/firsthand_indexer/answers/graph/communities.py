"""Groups files, tables and endpoints by the edges between them, and names each group."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

SEED = 0
PLACES_IN_A_LABEL = 3
# A label names places until they hold this share of a community's connections.
LABELLED_SHARE = 0.7


def partition(weights: Mapping[tuple[str, str], int]) -> list[Collection[str]]:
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


def label(files: Mapping[str, int], folder_sizes: Mapping[str, int]) -> str:
    """Its heaviest places. A folder is a place when most of the code in it belongs here."""
    inside = count_folders(files)
    owned = {
        each for each, count in inside.items() if count > max(folder_sizes.get(each, 0) / 2, 1)
    }
    places: Counter[str] = Counter()
    for path, strength in files.items():
        places[next(filter(owned.__contains__, _folders(path)), path)] += strength
    named, held = [], 0
    for place, strength in places.most_common(PLACES_IN_A_LABEL):
        if held < LABELLED_SHARE * places.total():
            named.append(place)
            held += strength
    return ", ".join(named)


def count_folders(paths: Collection[str]) -> Counter[str]:
    """How many of the files lie below each folder."""
    return Counter(folder for path in paths for folder in _folders(path))


def _folders(path: str) -> Iterator[str]:
    """From the outermost inwards, each with its `/`."""
    return (path[: at + 1] for at, character in enumerate(path) if character == "/")
