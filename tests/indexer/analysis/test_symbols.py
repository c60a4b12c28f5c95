"""What is said of each definition, and whose each site is."""

from tests.indexer.analysis.marked import resolved, symbols

PYTHON = '''
--- src/shop/__init__.py
--- src/shop/cart.py
"""Carts."""
LIMIT: int = 10
class Cart(Base):
    """A cart.

    More.
    """
    @overload
    def add(self, item: int) -> int: ...
    @overload
    def add(self, item: str) -> str: ...
    def add(
        self,
        item,  # Anything.
    ):
        # Not the doc.
        """Adds one."""
        self.größe, self.size = item
    @property
    def total(self): ...
    @total.setter
    def total(self, value): ...
--- tests/test_cart.py
class TestCart:
    def test_add(self): ...
    def helper(self): ...
'''

TYPESCRIPT = """
--- src/cart/index.ts
/**
 * Makes a cart.
 * @param n how many
 */
export function make(n: number): Cart
export function make(n?: any): Cart {}
/** Adds up. */
export const total = async (cart: Cart): Promise<number> => 0
/** A cart. */
@Injectable()
export class Cart<T> extends Base {
  get size(): number {}
  set size(value) {}
}
export enum Colour { Red }
app.get("/carts/:id", guard(async () => make(1)))
describe("Cart", () => {
  it.each([1])("adds up", () => total())
})
make(2)
"""


def described(symbol):
    return (
        symbol.kind,
        symbol.line,
        symbol.start_line,
        symbol.end_line,
        symbol.signature,
        symbol.doc,
    )


def test_python_definitions():
    found = {name.removeprefix("shop.cart"): described(s) for name, s in symbols(PYTHON).items()}
    assert found[""] == ("module", 1, 1, 22, "", "Carts.")
    assert found[".LIMIT"] == ("constant", 2, 2, 2, "LIMIT: int = 10", "")
    assert found[".Cart"] == ("class", 3, 3, 22, "class Cart(Base)", "A cart.")
    assert found[".Cart.add"] == ("method", 12, 8, 18, "def add(self, item)", "Adds one.")
    assert found[".Cart.total"] == ("property", 20, 19, 22, "def total(self)", "")


def test_overloads_and_setters_fold_and_columns_count_characters():
    members = resolved(PYTHON)["src/shop/cart.py"].symbols[3:]
    assert [(s.name, s.column) for s in members] == [
        ("add", 8),
        ("größe", 13),
        ("size", 25),
        ("total", 8),
    ]
    assert {each.parent for each in members} == {"src/shop/cart.py::Cart"}


def test_tests_are_what_a_runner_runs():
    tests = [name for name, each in symbols(PYTHON + TYPESCRIPT).items() if each.is_test]
    assert tests == [
        "tests.test_cart.TestCart",
        "tests.test_cart.TestCart.test_add",
        'src.cart.describe("Cart")',
        'src.cart.describe("Cart").it("adds up")',
    ]


def test_namesakes_have_ids_of_their_own():
    files = resolved(
        "--- a/m/__init__.py\ndef f(): ...\ndef f(): ...\n--- b/m/__init__.py\ndef f(): ...\n"
    )
    namesakes = [each for file in files.values() for each in file.symbols if each.symbol == "m.f"]
    assert len({each.id for each in namesakes}) == 3


def test_typescript_definitions():
    found = {
        name.removeprefix("src.cart."): described(s) for name, s in symbols(TYPESCRIPT).items()
    }
    assert found["make"] == ("function", 6, 5, 6, "function make(n?: any): Cart", "Makes a cart.")
    assert found["total"][4:] == ("const total = async (cart: Cart): Promise<number>", "Adds up.")
    assert found["Cart"] == ("class", 11, 10, 14, "class Cart<T> extends Base", "A cart.")
    assert found["Cart.size"] == ("property", 12, 12, 13, "get size(): number", "")
    assert found["Colour.Red"][0] == "attribute"


def test_a_call_belongs_to_its_route_its_test_or_else_the_module():
    edges = resolved(TYPESCRIPT)["src/cart/index.ts"].edges
    assert [edge.source.partition("::")[2] for edge in edges if edge.kind == "calls"] == [
        "get /carts/:id",
        'describe("Cart").it("adds up")',
        "",
    ]


def test_each_edge_says_how_it_was_derived():
    files = resolved("""
    --- lib.py
    class Base:
        def above(self): ...
    --- m.py
    from lib import Base
    def near(): ...
    class Heir(Base):
        def own(self, stated: Base, unknown):
            near(Base(), self.own(), self.above(), stated.above(), unknown.above())
    """)
    calls = [edge for edge in files["m.py"].edges if edge.kind == "calls"]
    assert [(edge.column, edge.derivation, edge.confidence) for edge in calls] == [
        (8, "scope", 1.0),
        (13, "import", 0.95),
        (26, "self", 0.95),
        (38, "inheritance", 0.95),
        (54, "type", 0.9),
        (71, "name", 0.5),
    ]
