from firsthand_indexer.model.nodes import Link
from firsthand_indexer.navigation.reach import walk


def arrivals(edges, depth=99):
    def step(node):
        for source, target, confidence in edges:
            if source == node:
                yield target, Link(source, target, "calls", "code", "import", confidence)

    return {node: (at.depth, at.confidence) for node, at in walk("a", step, depth).items()}


def test_a_longer_resolved_route_wins_over_a_guess():
    found = arrivals([("a", "c", 0.5), ("a", "b", 0.95), ("b", "c", 0.9), ("c", "a", 1.0)])
    assert found == {"b": (1, 0.95), "c": (2, 0.9)}


def test_what_lies_behind_a_guess_is_a_guess():
    assert arrivals([("a", "b", 0.5), ("b", "c", 1.0)]) == {"b": (1, 0.5), "c": (2, 0.5)}


def test_a_weak_guess_is_listed_and_not_followed():
    assert arrivals([("a", "b", 0.3), ("b", "c", 1.0)]) == {"b": (1, 0.3)}


def test_depth_bounds_the_walk():
    assert list(arrivals([("a", "b", 1), ("b", "c", 1), ("c", "d", 1)], depth=2)) == ["b", "c"]
