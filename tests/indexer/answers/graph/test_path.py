import itertools
from unittest.mock import patch

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand.errors import BadInput, NotFound
from firsthand.messages.graph import RouteRequest, RouteStart
from firsthand_indexer.answers.graph import shortest_route
from firsthand_indexer.answers.graph.shortest_route import HUB_NEIGHBOURS
from firsthand_indexer.model.nodes import Link
from tests.harness import commit
from tests.indexer.answers.graph.asking import asking

STORE = """\
from logs import log


def save(order):
    log(order)
    return write(order)


def write(order):
    return order


def lonely():
    return 1


class Ledger:
    def reconcile_all(self):
        return write(None)
"""
WEB = """\
from store import Ledger, save


def checkout(cart):
    return save(cart)


def guessing(anything):
    anything.reconcile_all()
    return relay()


def relay():
    return Ledger().reconcile_all()


def twin():
    pass
"""
CROWD = "from logs import log\n" + "".join(
    f"def caller_{number}():\n    log(1)\n" for number in range(HUB_NEIGHBOURS + 1)
)
FILES = {
    "store.py": STORE,
    "web.py": WEB,
    "crowd.py": CROWD,
    "logs.py": "def log(text):\n    flush()\n\n\ndef flush():\n    pass\n",
    "test_both.py": "from store import *\ndef test_it():\n    lonely(), Ledger().reconcile_all()\n",
    "island.py": "def island():\n    pass\n\ndef twin():\n    pass\n",
    "apart.py": "def apart():\n    pass\n",
}
TWO = {"GIT_AUTHOR_NAME": "Author Two", "GIT_AUTHOR_EMAIL": "two@example.com"}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    commit(root, FILES)
    sha = commit(root, {"store.py": STORE.replace("return order", "return [order]")}, "List", **TWO)
    commit(root, {"later.py": "def later():\n    pass\n"})
    for number in range(3):
        commit(root, {"apart.py": FILES["apart.py"] + "\n" * (number + 1), "a.toml": str(number)})
    with asking(tmp_path_factory.mktemp("home"), root) as asker:
        asker.sha = sha
        yield asker


def stops(answer):
    return [node.name.rpartition(".")[2] if node.line else node.name for node in answer.nodes]


def test_each_edge_has_its_own_evidence_and_the_weakest_is_marked(shop):
    answer = shop.path("checkout", "write")
    assert [(e.source, e.target, e.derivation, e.confidence, e.evidence) for e in answer.edges] == [
        ("web.checkout", "store.save", "import", 0.95, "web.py:5"),
        ("store.save", "store.write", "scope", 1, "store.py:6"),
    ]
    assert (answer.weakest, answer.state) == (0, "ready")


def test_edges_are_followed_either_way_and_keep_their_direction(shop):
    back = shop.path("write", "checkout")
    assert (back.edges[::-1], back.weakest) == (shop.path("checkout", "write").edges, 1)
    assert shop.text("path", "write", "checkout").splitlines() == [
        "store.write (store.py:9)",
        "  <--calls-- [code, scope 1; store.py:6]",
        "store.save (store.py:4)",
        "  <--calls-- [code, import 0.95; web.py:5] WEAKEST",
        "web.checkout (web.py:4)",
    ]


def test_min_confidence_trades_a_guess_for_a_longer_route(shop):
    assert stops(shop.path("guessing", "reconcile_all")) == ["guessing", "reconcile_all"]
    assert "rests on a guess" in shop.text("path", "guessing", "reconcile_all")
    sure = shop.path("guessing", "reconcile_all", min_confidence=0.8)
    assert stops(sure) == ["guessing", "relay", "reconcile_all"]


@pytest.mark.parametrize(
    ("source", "target", "hub", "domains"),
    [
        ("island", "later", "author:Author One", "git"),
        ("island", "island.twin", "file:island.py", "code"),
        ("caller_1", "save", "log", "code"),
        ("lonely", "reconcile_all", "test_it", "code"),
    ],
)
def test_a_hub_is_no_shortcut_unless_asked_for(shop, source, target, hub, domains):
    assert hub not in stops(shop.path(source, target, domains=domains))
    assert hub in stops(shop.path(source, target, domains=domains, hubs=True))


def test_no_path_is_an_empty_list(shop):
    answer = shop.path("island", "apart")
    assert (answer.edges, answer.nodes, answer.weakest) == ((), (), None)
    assert shop.text("path", "island", "apart").startswith("No path")
    assert shop.text("path", "island", "island.py:2").startswith("Both ends are")


def test_a_chain_of_calls_may_run_through_a_hub(shop):
    assert stops(shop.path("caller_1", "flush")) == ["caller_1", "log", "flush"]


def test_co_change_joins_code_to_other_files_within_the_domains_given(shop):
    answer = shop.path("apart", "a.toml")
    assert [(edge.kind, edge.domain) for edge in answer.edges] == [
        ("defines", "code"),
        ("changed_with", "git"),
    ]
    assert answer.weakest == 1
    assert shop.path("apart", "a.toml", domains="code,schema").edges == ()
    assert shop.path("apart", "a.toml", min_confidence=0.8).edges == ()


def test_authors_and_commits_are_reached_by_blame(shop):
    (edge,) = shop.path("write", "author:TWO@example.com").edges
    assert (edge.kind, edge.target, edge.derivation) == (
        "authored_by",
        "author:Author Two",
        "blame",
    )
    assert (edge.confidence, edge.evidence) == (0.5, "store.py:9, 1 of 2 lines")
    (edge,) = shop.path(f"commit:{shop.sha[:7]}", "write").edges
    assert (edge.source, edge.kind, edge.confidence) == (f"commit:{shop.sha}", "changed", 1)
    assert stops(shop.path(f"commit:{shop.sha}", "author:two"))[1:] == ["author:Author Two"]
    assert stops(shop.path("lonely", "author:Author Two"))[1] == "file:store.py"


def test_an_ambiguous_end_gives_candidates(shop):
    answer = shop.path("checkout", "twin")
    assert ([each.name for each in answer.candidates], answer.edges) == (
        ["island.twin", "web.twin"],
        (),
    )
    assert len(shop.path("author:author", "save").candidates) == 2


@pytest.mark.parametrize(
    ("target", "fields", "error", "words"),
    [
        ("wrte", {}, NotFound, "Did you mean write"),
        ("file:stor.py", {}, NotFound, "Did you mean file:store.py"),
        ("table:orders", {}, NotFound, "no table 'orders'"),
        ("commit:0000000", {}, NotFound, "No commit"),
        ("commit:HEAD^{tree}", {}, NotFound, "No commit"),
        ("author:Nobody", {}, NotFound, "No commit here is by"),
        ("table: ", {}, BadInput, "names nothing"),
        ("write", {"domains": "cod"}, BadInput, "no domain 'cod'"),
        ("write", {"min_confidence": 80}, BadInput, "from 0 to 1"),
    ],
)
def test_bad_ends_and_options_are_named(shop, target, fields, error, words):
    with pytest.raises(error, match=words):
        shop.path("save", target, **fields)


def test_a_route_begins_at_the_cheapest_start(shop):
    def route(**costs):
        starts = tuple(RouteStart(node=node, cost=cost) for node, cost in costs.items())
        request = RouteRequest(repo=str(shop.root), starts=starts, target="write")
        answer = shop.handlers["Route"](request)
        return answer.start, len(answer.path.edges)

    assert route(gone=0, twin=0, checkout=1, save=1) == (3, 1)
    assert route(checkout=1, save=3) == (0, 2)
    assert route(checkout=1, write=2) == (1, 0)
    assert route(island=1) == (None, 0)


class Edges:
    def __init__(self, links):
        self.all = links

    def links(self, node, uses):
        return [link for link in self.all if node in link[:2]]

    def spread(self, node):
        return sum(link.target == node for link in self.all)


NODES = st.sampled_from([f"a::{number}" for number in range(9)])
LINKS = st.builds(
    Link, NODES, NODES, *map(st.just, ("calls", "code", "")), st.sampled_from([0.3, 0.9, 1.0])
)


@settings(max_examples=150)
@given(st.lists(LINKS, min_size=4, max_size=16), NODES, NODES)
def test_the_search_finds_the_strongest_of_the_shortest_routes(links, source, target):
    graph = networkx.Graph()
    graph.add_nodes_from((source, target))
    for link in sorted(links, key=lambda link: link.confidence):
        graph.add_edge(link.source, link.target, confidence=link.confidence)
    with patch.object(shortest_route, "THOROUGH_NODES", 0):
        found = shortest_route.Search(Edges(links), True, True).shortest([source], target)
    if not networkx.has_path(graph, source, target):
        assert found is None
        return
    best = max(
        min((graph.edges[pair]["confidence"] for pair in itertools.pairwise(nodes)), default=1)
        for nodes in networkx.all_shortest_paths(graph, source, target)
    )
    assert len(found.links) == networkx.shortest_path_length(graph, source, target)
    assert min((link.confidence for link in found.links), default=1) == best
    assert (found.nodes[0], found.nodes[-1]) == (source, target)
    assert [{*link[:2]} for link in found.links] == [*map(set, itertools.pairwise(found.nodes))]


def test_a_route_that_turns_at_a_shared_callee_says_so(shop):
    assert "both sides call store.write." in shop.text("path", "save", "reconcile_all")
    assert "both sides" not in shop.text("path", "checkout", "write")
