"""A service that is also a library, and the repositories that use it."""

from textwrap import dedent

import pytest

from firsthand.errors import NotFound
from tests.harness import write
from tests.indexer.answers.graph.asking import asking

REPOSITORIES = {
    "shop": {
        "pyproject.toml": '[project]\nname = "shop-core"',
        "schema.sql": "CREATE TABLE orders (id int, cents int);",
        "cart.proto": "service Cart { rpc Empty(A) returns (B); }",
        "src/shop_core/__init__.py": "",
        "src/shop_core/api.py": """
            app = FastAPI()
            def total(): db.execute("INSERT INTO orders VALUES (1, 2)")
            @app.post("/orders")
            def add(): total()
            class Basket(CartServicer):
                def Empty(self): ...
                def size(self): ...
        """,
        "ui/package.json": '{"author": {"name": "x"}, "name": "@shop/ui"}',
        "ui/index.ts": "export function button() {}",
        "go/go.mod": "module example.com/shop",
        "go/money/money.go": "package money\nfunc Round() {}",
    },
    "web": {
        "package.json": '{"dependencies": {"@shop/ui": "1"}}',
        "page.ts": """
            import { button as press } from "@shop/ui"
            export function save() { fetch(`${HOST}/orders`, { method: "POST" }) }
            function form() { save(); press() }
            function other(x) { x.button(); return "press()" }
        """,
    },
    "jobs": {
        "pyproject.toml": '[project]\nname = "jobs"\ndependencies = ["Shop_Core>=1"]',
        "cart.proto": "service Cart { rpc Empty(A) returns (B); }",
        "run.py": """
            from shop_core.api import Basket, total
            def nightly(channel):
                total()
                CartStub(channel).Empty(1)
            def count(unknown):
                basket = Basket()
                basket.size()
                unknown.size()
        """,
        "own.py": "def total(): ...\ntotal()",
        "go.mod": "module jobs\nrequire example.com/shop v1.0.0",
        "a.go": 'package a\nimport "example.com/shop/money"\nfunc pay() { money.Round() }',
    },
}


def found(answer):
    return [
        f"{each.repo.rpartition('/')[2]}:{each.symbol}{'?' * (each.confidence < 0.8)}"
        for each in answer.results
    ]


def index(asker, top):
    for name in REPOSITORIES:
        asker.trees.view(str(top / name), ("schema", "http", "config"))


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    folder = tmp_path_factory.mktemp("across").resolve()
    for name, files in REPOSITORIES.items():
        write(folder / name, {path: dedent(text) for path, text in files.items()})
    return folder


@pytest.fixture(scope="module", params=["loaded", "stored"])
def shop(request, top):
    home = top / request.param
    if request.param == "stored":
        with asking(home, top / "shop") as asker:
            index(asker, top)
    with asking(home, top / "shop") as asker:
        if request.param == "loaded":
            index(asker, top)
        yield asker


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("POST /orders", ["web:page.save"]),
        ("add", ["web:page.save"]),
        ("Basket.Empty", ["jobs:run.nightly"]),
        ("total", [":shop_core.api.add", "jobs:run.nightly"]),
        ("size", ["jobs:run.count", "jobs:run.count?"]),
        ("button", ["web:page.form"]),
        ("Round", ["jobs:a.pay"]),
    ],
)
def test_callers_in_other_repositories(shop, symbol, expected):
    answer = shop.callers(symbol, across=True)
    assert (found(answer), answer.total) == (expected, len(expected))


def test_without_the_flag_an_answer_says_who_has_uses(shop, top):
    answer = shop.refs("total")
    assert found(answer) == [":shop_core.api.add"]
    assert f"Other repositories use it: {top / 'jobs'}. across=true lists where." in answer.notes
    assert not any("Other" in note for note in shop.refs("app").notes)


def test_pages_run_on_into_other_repositories(shop):
    pages = [shop.refs("total", across=True, limit=2, page=page) for page in (1, 2)]
    assert [[each.kind for each in page.results] for page in pages] == [
        ["calls", "imports"],
        ["calls"],
    ]
    assert [page.next_page for page in pages] == [2, None]


def test_the_impact_of_a_column_reaches_other_repositories(shop, top):
    answer = shop.impact("table:orders.cents", across=True)
    assert sorted(found(answer)) == [
        ":shop_core.api.add",
        ":shop_core.api.total",
        "jobs:run.nightly",
        "web:page.form",
        "web:page.save",
    ]
    assert f"page.ts (in {top / 'web'})" in shop.text("impact", "total", across=True)


def test_a_stored_index_says_how_old_it_is(shop, top):
    notes = " ".join(shop.callers("add", across=True).notes)
    is_stored = shop.trees.home.name == "stored"
    assert (f"{top / 'web'} is not loaded, so its stored index answers" in notes) == is_stored


def test_a_path_leads_from_one_repository_into_another(shop, top):
    with pytest.raises(NotFound):
        shop.path("form", "table:orders")
    answer = shop.path("form", "table:orders", across=True)
    assert [each.kind for each in answer.edges] == [
        "calls",
        "requests",
        "serves",
        "calls",
        "queries",
    ]
    assert [bool(each.repo) for each in answer.nodes] == [True, True, False, False, False, False]
    assert min(each.confidence for each in answer.edges) >= 0.8


def test_a_client_finds_the_table_behind_a_stored_service(top, home):
    with asking(home, top / "shop") as asker:
        asker.view()
    with asking(home, top / "web") as asker:
        answer = asker.path("save", "table:orders", across=True)
    assert (answer.nodes[-1].name, answer.nodes[-1].repo) == ("table:orders", str(top / "shop"))
