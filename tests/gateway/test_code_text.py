import pytest

from firsthand.messages.code import (
    CallsRequest,
    CodeAnswer,
    CodeResult,
    Location,
    RepoStatus,
    Skipped,
)
from firsthand.messages.common import Remembered, State
from firsthand_gateway.operations import code, status

RENDER = {operation.name: operation.render for operation in code.OPERATIONS}
TARGET = Location(symbol="shop.total", path="shop.py", line=1)


def text(tool, **fields):
    return RENDER[tool](CallsRequest(symbol="total"), CodeAnswer(**fields))


@pytest.mark.parametrize(
    ("path", "symbol", "shown"),
    [
        ("src/shop/orders.py", "shop.orders.Order.place", "Order.place"),
        ("src/shop/__init__.py", "shop.make", "make"),
        ("router/trie/router.ts", "router.trie.router.Trie", "Trie"),
        ("compose.ts", "compose.compose", "compose"),
        ("orders.py", "orders", "(module)"),
        ("src/shop/Cart.java", "shop.Cart", "Cart"),
        ("src/shop/Cart.kt", "shop", "(module)"),
        ("lib/a.php", "App\\Order", "App\\Order"),
    ],
)
def test_a_name_under_its_files_heading_leaves_out_the_module(path, symbol, shown):
    assert code.within_file(CodeResult(path=path, symbol=symbol)) == shown


def test_a_guess_a_cut_line_and_a_further_page_are_marked():
    guess = CodeResult(
        path="a.py", line=2, derivation="name", confidence=0.5, source_line="x" * 150
    )
    lines = text("callers", target=TARGET, results=(guess,), total=9, next_page=2).splitlines()
    assert lines[0] == "shop.total (shop.py:1): 9 call sites, guesses last"
    assert lines[2].endswith("… [guess: name 0.5]")
    assert "page=2" in lines[3]


def test_an_answer_that_is_not_ready_says_so_and_claims_no_count():
    assert text("callers", state=State.BUILDING, notes=("Ask again.",)) == (
        "State: building.\nAsk again."
    )


def test_remembered_decisions_have_a_section_of_their_own():
    memory = Remembered(id="m1", kind="decision", text="Round half up.", about="shop.total")
    lines = text("defs", target=TARGET, state=State.READY, remembered=(memory,)).splitlines()
    assert lines[-2].startswith("Remembered")
    assert lines[-1].endswith("Round half up.")


def test_status_says_how_many_skipped_files_it_does_not_show():
    skipped = tuple(Skipped(path=f"{number}.js", reason="minified") for number in range(20))
    lines = list(status.repo_lines(RepoStatus(path="/shop", skipped=skipped, skipped_total=20)))
    assert lines[1] == "  skipped: 0.js (minified)"
    assert lines[-1].startswith("  and 8 more")
