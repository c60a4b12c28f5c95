import pytest

from firsthand.errors import Refused
from firsthand.messages.code import ImpactRequest
from firsthand.messages.common import State
from firsthand_indexer.answers.code.impact import impact
from firsthand_indexer.domains.protocol import Domain
from firsthand_indexer.model.nodes import Link
from firsthand_indexer.snapshot.contribution import Contribution
from tests.harness import commit, git, write
from tests.indexer.indexing import indexer, view_of

PRICES = "def tax(amount):\n    return amount * 2\n\n\ndef label():\n    return 'x'\n"
PROJECT = {
    "prices.py": PRICES,
    "orders.py": "import prices\n\n\ndef place():\n    return prices.tax(1)\n",
    "stores.py": """\
class Store:
    def save(self): ...


class DiskStore(Store):
    def save(self): ...


def flush(store: Store):
    store.save()
""",
    "tests/conftest.py": """\
import pytest
from orders import place


@pytest.fixture
def order():
    return place()
""",
    "tests/test_shop.py": """\
from prices import label, tax


def test_order(order):
    pass


def test_label():
    label()


def test_nested():
    def inner():
        tax(1)
""",
    "README.md": "Shop\n",
}


class Routes(Domain):
    name = "http"

    def refresh(self, sources):
        return Contribution(State.READY)

    def impact(self, view, changed, dependants):
        for symbol in (*changed, *dependants):
            if symbol.name == "place":
                yield Link(symbol.id, "endpoint:POST /orders", "serves", "http", "route", 1.0)
                yield Link(symbol.id, "table:orders", "queries", "schema", "sql", 0.9)
        yield Link("file:prices.py", "file:README.md", "changed_with", "git", "commits", 0.6)
        yield Link("tests/test_shop.py::test_label", changed[0].id, "covers", "coverage", "run", 1)


class Broken(Domain):
    name = "schema"

    def impact(self, view, changed, dependants):
        raise RuntimeError


@pytest.fixture
def ask(tmp_path, home):
    commit(tmp_path, PROJECT)
    with indexer(home) as trees:
        yield lambda symbol="", **options: impact(
            view_of(trees, tmp_path), ImpactRequest(symbol=symbol, **options)
        )


def names(entries):
    return {each.symbol.rpartition(".")[2] for each in entries}


def test_a_symbol_reaches_its_dependants_and_their_tests(ask):
    answer = ask("tax")
    assert {"place", "order"} <= names(answer.results)
    assert names(answer.tests) == {"test_order", "test_nested"}
    assert names(ask("tax", depth=1).tests) == set()


def test_a_file_stands_for_all_that_it_defines(ask):
    assert names(ask("prices.py").tests) == {"test_order", "test_nested", "test_label"}


def test_a_call_through_the_base_is_a_guessed_dependant_of_an_override(ask):
    (result,) = ask("DiskStore.save").results
    assert (result.symbol, result.derivation) == ("stores.flush", "override")
    assert result.confidence < 0.8


def test_each_list_is_paged_with_its_total(ask):
    answer = ask("prices.py", limit=2)
    assert (len(answer.tests), answer.totals["tests"], answer.next_page) == (2, 3, 2)


def test_a_clean_tree_says_so(ask):
    assert ask().notes == ("There are no uncommitted changes.",)


@pytest.mark.parametrize("staged", [False, True])
def test_the_diff_touches_only_the_definitions_that_changed(ask, tmp_path, staged):
    write(tmp_path, {"prices.py": "\n\n" + PRICES.replace("'x'", "'y'"), "README.md": "New\n"})
    if staged:
        git(tmp_path, "add", ".")
    answer = ask()
    assert [each.symbol for each in answer.changed] == ["prices.label", "file:README.md"]
    assert names(answer.tests) == {"test_label"}


def test_other_line_endings_are_no_change_to_a_definition(ask, tmp_path):
    write(tmp_path, {"prices.py": PRICES.replace("\n", "\r\n")})
    assert ask().changed == ()


def test_a_new_test_is_among_the_tests(ask, tmp_path):
    write(tmp_path, {"tests/test_new.py": "def test_new():\n    pass\n"})
    assert names(ask().tests) == {"test_new"}


@pytest.mark.parametrize("remove_file", [False, True])
def test_what_used_a_removed_definition_is_found(ask, tmp_path, remove_file):
    write(tmp_path, {"prices.py": PRICES.replace("def tax", "def levy")})
    if remove_file:
        (tmp_path / "prices.py").unlink()
    answer = ask()
    assert "tax" in names(answer.changed)
    assert "place" in names(answer.results)
    assert "test_order" in names(answer.tests)


def test_a_removed_definition_keeps_the_name_that_it_had(ask, tmp_path):
    commit(tmp_path, {"examples/app/__init__.py": "", "examples/app/db.py": PRICES})
    (found,) = ask("examples/app/db.py:1").changed
    (tmp_path / "examples/app/db.py").unlink()
    assert found in ask().changed


def test_before_the_first_commit_everything_has_changed(tmp_path, home):
    git(write(tmp_path, {"prices.py": PRICES}), "init")
    with indexer(home) as trees:
        assert names(impact(view_of(trees, tmp_path), ImpactRequest()).changed) == {"tax", "label"}


def test_a_plain_folder_has_no_diff(tmp_path, home):
    with indexer(home) as trees, pytest.raises(Refused, match="not a git repository"):
        impact(view_of(trees, write(tmp_path, PROJECT)), ImpactRequest())


def test_domains_add_their_lists_and_fail_alone(tmp_path, home):
    with indexer(home, domains=[Broken, Routes]) as trees:
        view = view_of(trees, write(tmp_path, PROJECT), "schema", "http")
        answer = impact(view, ImpactRequest(symbol="tax"))
    assert [each.target for each in answer.endpoints] == ["endpoint:POST /orders"]
    assert [each.target for each in answer.tables] == ["table:orders"]
    assert [each.target for each in answer.co_changed] == ["file:README.md"]
    assert [each.source.rpartition(".")[2] for each in answer.measured_tests] == ["test_label"]
    assert answer.notes == ("The schema domain is left out (RuntimeError).",)
