import pytest

from firsthand.errors import BadInput, NotFound
from firsthand.messages.code import CallsRequest, DefsRequest, ImplsRequest, RefsRequest
from firsthand_indexer.answers.code import sites
from tests.harness import write
from tests.indexer.indexing import indexer, places, view_of

SHOP = {
    "src/shop/__init__.py": "from .prices import total\nfrom .stores import *\n",
    "src/shop/prices.py": '''\
def total(items: list[int]) -> int:
    """Adds the prices up.

    Tax is not included.
    """
    return rounded(sum(items))


def rounded(amount):
    return round(amount)
''',
    "src/shop/stores.py": """\
class Store:
    def __init__(self):
        self.rows = []

    def save(self, row):
        def rounded():
            pass

    def get(self, key):
        pass


class DiskStore(Store):
    def save(self, row):
        pass


class ZippedStore(DiskStore):
    pass
""",
    "src/shop/orders.py": """\
import shop
from shop.stores import Store, ZippedStore


def place(items, store: Store):
    store.save(shop.total(items))


def checkout(anything):
    place([], ZippedStore())
    anything.get("key")
    return map(shop.total, [])


def retry():
    retry()
""",
    "many.py": "from shop.prices import rounded\n" + "rounded(1)\n" * 70,
    "web/render.ts": "export function render() {}\nexport const unused = [render];\n",
    "notes.txt": "text\n",
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("shop"), SHOP)
    with indexer(tmp_path_factory.mktemp("home")) as trees:
        yield view_of(trees, root)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("total", "shop.prices.total"),
        (" total() ", "shop.prices.total"),
        ("prices.total", "shop.prices.total"),
        ("shop.total", "shop.prices.total"),
        ("shop.DiskStore", "shop.stores.DiskStore"),
        ("ZippedStore.save", "shop.stores.DiskStore.save"),
        ("ZippedStore.get", "shop.stores.Store.get"),
        ("DiskStore::save", "shop.stores.DiskStore.save"),
        ("src/shop/stores.py::DiskStore::save", "shop.stores.DiskStore.save"),
        ("src/shop/prices.py:1", "shop.prices.total"),
        ("./src/shop/prices.py:6:12", "shop.prices.total"),
        ("src\\shop\\prices.py:9", "shop.prices.rounded"),
        ("prices.py:9", "shop.prices.rounded"),
        ("{root}/src/shop/prices.py:1", "shop.prices.total"),
        ("rounded", "shop.prices.rounded"),
        ("save.rounded", "shop.stores.Store.save.rounded"),
        ("shop.prices", "shop.prices"),
        ("file:src/shop/prices.py", "shop.prices"),
    ],
)
def test_a_symbol_is_found_as_people_spell_it(view, text, meant):
    assert [each.symbol for each in view.find(text.format(root=view.root))] == [meant]


def test_a_function_outranks_the_file_of_its_name(view):
    assert [each.kind for each in view.find("render")] == ["function"]
    assert sites.defs(view, DefsRequest(symbol="render")).total == 1


def test_an_ambiguous_name_gives_candidates_and_no_guess(view):
    answer = sites.callers(view, CallsRequest(symbol="save"))
    assert (answer.target, answer.results, answer.candidates_total) == (None, (), 2)
    assert places(answer.candidates) == ["src/shop/stores.py:5", "src/shop/stores.py:14"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("totl", "Did you mean total?"),
        ("TOTAL", "Did you mean total?"),
        ("orders.rounded", "shop.prices.rounded"),
        ("zebra", "Only the repository's own code"),
        ("src/shop/price.py:1", "Did you mean src/shop/prices.py"),
        ("src/shop/prices.py:900", "has no line 900"),
        ("src/shop/prices.py:0", "has no line 0"),
        ("notes.txt", "not in a language that is parsed"),
        ("../outside.py:1", "was not found"),
        ("a'\"\0) MATCH (n", "was not found"),
    ],
)
def test_an_unknown_name_is_not_found_and_near_names_are_only_suggested(view, text, said):
    with pytest.raises(NotFound) as error:
        view.find(text)
    assert said in str(error.value)


@pytest.mark.parametrize(
    "options",
    [{"symbol": " "}, {"symbol": "a" * 5000}, {"limit": 10_001}, {"page": -1}, {"depth": 101}],
)
def test_input_past_a_limit_is_refused(view, options):
    with pytest.raises(BadInput):
        sites.callers(view, CallsRequest(**{"symbol": "total", **options}))


def test_defs_gives_the_signature_and_the_first_doc_line(view):
    (found,) = sites.defs(view, DefsRequest(symbol="total")).results
    assert (found.kind, found.line, found.end_line) == ("function", 1, 6)
    assert found.signature == "def total(items: list[int]) -> int"
    assert found.doc == "Adds the prices up."


def test_defs_of_a_file_is_its_outline(view):
    answer = sites.defs(view, DefsRequest(symbol="src/shop/stores.py"))
    outline = [(each.symbol.rpartition(".")[2], each.depth) for each in answer.results]
    assert answer.outline
    assert [each for each in outline if each[0] != "rows"][:4] == [
        ("Store", 0),
        ("__init__", 1),
        ("save", 1),
        ("rounded", 2),
    ]


def test_refs_has_imports_calls_and_mentions(view):
    results = sites.refs(view, RefsRequest(symbol="total")).results
    assert [(each.line, each.kind) for each in results] == [
        (1, "imports"),
        (6, "calls"),
        (12, "references"),
    ]


def test_a_caller_comes_with_its_source_line_and_evidence(view):
    (site,) = sites.callers(view, CallsRequest(symbol="total")).results
    assert (site.symbol, site.source_line) == ("shop.orders.place", "store.save(shop.total(items))")
    assert (site.domain, site.derivation, site.confidence) == ("code", "import", 0.95)


def test_callers_are_never_cut_without_a_way_to_the_rest(view):
    first = sites.callers(view, CallsRequest(symbol="rounded"))
    second = sites.callers(view, CallsRequest(symbol="rounded", page=first.next_page))
    assert (first.total, second.next_page) == (71, None)
    assert len(set(places(first.results + second.results))) == 71


def test_depth_follows_callers_outwards(view):
    results = sites.callers(view, CallsRequest(symbol="total", depth=5)).results
    assert [(each.symbol, each.depth, each.via) for each in results] == [
        ("shop.orders.place", 1, "shop.prices.total"),
        ("shop.orders.checkout", 2, "shop.orders.place"),
    ]


def test_recursion_is_listed_once(view):
    assert sites.callers(view, CallsRequest(symbol="retry", depth=9)).total == 1


def test_an_unknown_receiver_is_never_a_resolved_caller(view):
    results = sites.callers(view, CallsRequest(symbol="Store.get")).results
    assert [each for each in results if each.confidence >= 0.8] == []


def test_a_constructor_is_called_by_making_its_class_or_an_heir(view):
    answer = sites.callers(view, CallsRequest(symbol="Store.__init__"))
    assert places(answer.results) == ["src/shop/orders.py:10"]


def test_no_callers_is_explained_where_there_are_other_uses(view):
    override = sites.callers(view, CallsRequest(symbol="DiskStore.save"))
    callback = sites.callers(view, CallsRequest(symbol="render"))
    assert "overrides shop.stores.Store.save" in override.notes[0]
    assert "`refs` lists them" in callback.notes[0]


def test_callees_give_the_site_and_the_definition(view):
    results = sites.callees(view, CallsRequest(symbol="place", depth=2)).results
    assert [(each.symbol, each.line, each.definition.line, each.depth) for each in results] == [
        ("shop.stores.Store.save", 6, 5, 1),
        ("shop.prices.total", 6, 1, 1),
        ("shop.prices.rounded", 6, 9, 2),
    ]


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("Store", [("shop.stores.DiskStore", 1), ("shop.stores.ZippedStore", 2)]),
        ("Store.save", [("shop.stores.DiskStore.save", 1)]),
        ("total", []),
    ],
)
def test_impls_are_subclasses_and_overrides(view, symbol, expected):
    results = sites.impls(view, ImplsRequest(symbol=symbol)).results
    assert [(each.symbol, each.depth) for each in results] == expected
