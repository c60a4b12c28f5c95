import os
import shutil
import subprocess
import sys

import pytest

from firsthand_indexer.domains.coverage import domain, shelf
from tests.harness import commit, write
from tests.indexer.answers.graph.asking import asking

CART = """\
def total(
    prices,
    rounded=bool(1),
):
    if (
        not prices
    ):
        return 0
    return sum(prices)


def refund(amount):
    if amount < 0:
        raise ValueError(amount)
    return -amount


class Cart:
    kind = "plain"

    def size(self):
        return 0


def never():
    return None
"""
TESTS = """\
import pytest


def test_imports_only():
    import shop.cart


@pytest.mark.parametrize("prices", [[1], [2, 3]], ids=["a|b", "c::d"])
def test_total(prices):
    from shop import cart

    assert getattr(cart, "to" + "tal")(prices)


class TestRefund:
    def test_positive(self):
        from shop.cart import refund

        assert refund(1) == -1


def test_skips_the_call():
    from shop.cart import Cart, total

    if Cart().size():
        total([])
"""
# The contexts that pytest-cov's --cov-context=test sets.
NODE_IDS = """\
import coverage, os

def pytest_runtest_call(item):
    if os.environ.get("NODE_IDS"):
        coverage.Coverage.current().switch_context(f"{item.nodeid}|run")
"""
FILES = {
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "tests/test_cart.py": TESTS,
    "conftest.py": NODE_IDS,
    ".gitignore": ".coverage*\ncoverage*\nout/\n__pycache__\n",
}


def coverage(root, *arguments, **environment):
    environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COVERAGE_CORE": "ctrace"}
    command = [sys.executable, "-m", "coverage", *arguments]
    subprocess.run(command, cwd=root, env=os.environ | environment, check=True, capture_output=True)


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    """Real runs in another folder, as on a CI machine."""
    root = write(tmp_path_factory.mktemp("runner"), FILES)
    write(root, {"by-function.rc": "[run]\ndynamic_context = test_function\ncontext = linux\n"})
    run = ("--source=shop", "-m", "pytest", "-p", "no:cacheprovider", "tests")
    coverage(root, "run", "--rcfile=by-function.rc", "--data-file=by-function", *run)
    coverage(root, "run", "--branch", *run, NODE_IDS="1")
    for report in (["xml"], ["lcov"], ["json", "--show-contexts"]):
        coverage(root, *report)
    return root


@pytest.fixture
def repo(tmp_path):
    commit(tmp_path / "repo", FILES)
    return tmp_path / "repo"


def names(answer, measured=True):
    return [each.symbol.rpartition(".")[2] for each in answer.results if each.measured == measured]


def edit(file, text, after):
    file.write_text(text)
    os.utime(file, ns=(0, after.stat().st_mtime_ns + 1))


@pytest.mark.parametrize("report", [".coverage", "by-function", "coverage.json"])
def test_measured_tests_are_kept_apart_from_reachable_ones(home, repo, elsewhere, report):
    shutil.copy(elsewhere / report, repo / ".coverage")
    with asking(home, repo) as asker:
        answer = asker.tests("total")
        assert (names(answer), names(answer, False)) == (["test_total"], ["test_skips_the_call"])
        ran, reachable = answer.results
        assert (ran.path, ran.line, ran.domain) == ("tests/test_cart.py", 9, "coverage")
        assert (ran.derivation, ran.confidence, reachable.domain) == ("measured", 1, "code")
        lines = answer.coverage
        assert (lines.covered, lines.executable, lines.missing) == (2, 3, ("8",))
        assert (answer.state, answer.total_measured, answer.notes) == ("ready", 1, ())
        assert names(asker.tests("refund")) == ["test_positive"]
        assert names(asker.tests("Cart")) == ["test_skips_the_call"]
        assert (asker.tests("never").total, asker.tests("never").coverage.covered) == (0, 0)
        assert len(names(asker.tests("shop/cart.py"))) == 4


def test_covers_edges_join_paths_and_impact(home, repo, elsewhere):
    shutil.copy(elsewhere / ".coverage", repo)
    with asking(home, repo) as asker:
        (edge,) = asker.path("total", "test_total").edges
        assert (edge.source, edge.kind) == ("tests.test_cart.test_total", "covers")
        # Python 3.11 also traces the line that holds only `if (`.
        ran = "2 lines in 6-9" if sys.version_info >= (3, 12) else "3 lines in 5-9"
        assert edge.evidence == f"shop/cart.py:1, ran {ran}, by .coverage"
        assert asker.impact("total").measured_tests == (edge,)
        text = asker.text("tests", "total")
        assert text.index("Measured to run it") < text.index("test_total") < text.index("Reachable")


@pytest.mark.parametrize("report", ["coverage.xml", "coverage.lcov"])
def test_a_report_that_names_no_tests_gives_lines_only(home, repo, elsewhere, report):
    with asking(home, repo) as asker:
        assert "No coverage report was found" in asker.tests("refund").notes[0]
        (repo / "coverage").mkdir()
        shutil.copy(elsewhere / report, repo / "coverage")
        answer = asker.tests("refund")
        assert (answer.coverage.covered, answer.coverage.missing) == (2, ("14",))
        assert (names(answer), names(answer, False)) == ([], ["test_positive"])
        assert "does not say which tests" in answer.notes[0]


def test_an_edit_makes_it_stale_and_moved_lines_keep_their_tests(home, repo, elsewhere):
    report = shutil.copy(elsewhere / ".coverage", repo / ".coverage")
    with asking(home, repo) as asker:
        assert asker.tests("refund").state == "ready"
    added = "def first():\n" + "    print()\n" * 10 + "\n\n"
    edit(repo / "shop/cart.py", added + CART.replace("-amount", "0 - amount"), after=report)
    with asking(home, repo) as asker:
        answer = asker.tests("refund")
        assert (answer.state, answer.coverage.stale) == ("stale", True)
        assert names(answer) == ["test_positive"]
        assert (answer.results[0].derivation, answer.results[0].confidence) == (
            "measured_stale",
            0.7,
        )
        assert answer.coverage.missing == ("27",)
        assert names(asker.tests("first")) == []
        assert asker.view().contribution("coverage").state == "stale"
        assert asker.path("test_total", "total").edges[0].confidence == 0.7


def test_a_report_first_seen_after_an_edit_is_a_weak_guess(home, repo, elsewhere):
    report = shutil.copy(elsewhere / ".coverage", repo / ".coverage")
    edit(repo / "shop/cart.py", CART + "\n", after=report)
    with asking(home, repo) as asker:
        assert asker.tests("refund").results[0].confidence == 0.5
        os.utime(report, ns=(0, report.stat().st_mtime_ns + 2))
        assert asker.tests("refund").state == "ready"


@pytest.mark.parametrize("damage", [b"", b"junk", b"SQLite format 3\0" + b"junk" * 999])
def test_a_corrupt_report_fails_alone_and_is_left_as_it_is(home, repo, elsewhere, damage):
    write(repo, {".coverage": damage, "coverage-notes.txt": "Not a report."})
    shutil.copy(elsewhere / "coverage.xml", repo)
    with asking(home, repo) as asker:
        answer = asker.tests("refund")
        assert answer.state == "partial" and answer.notes[0].count("cannot be read") == 1
        assert (answer.coverage.covered, names(answer, False)) == (2, ["test_positive"])
        assert (repo / ".coverage").read_bytes() == damage
        shutil.copy(elsewhere / ".coverage", repo)
        answer = asker.tests("refund")
        assert (answer.state, names(answer)) == ("ready", ["test_positive"])


def test_a_configured_report_is_read_in_a_worker_when_large(home, repo, elsewhere, monkeypatch):
    monkeypatch.setattr(shelf, "WORKER_BYTES", 0)
    with asking(home, repo, '[coverage]\nreports = ["out/*/run.db"]\n') as asker:
        assert asker.tests("refund").coverage is None
        write(repo, {"out/1/run.db": (elsewhere / ".coverage").read_bytes()})
        assert asker.tests("refund").coverage.reports == ("out/1/run.db",)


def test_lcov_names_tests_that_may_not_be_in_the_graph(home, repo):
    record = "TN:{}\nSF:C:\\build\\shop\\cart.py\nDA:13,1\nDA:14,{}\nend_of_record\n"
    write(repo, {"lcov.info": record.format("test_positive", 0) + record.format("smoke", 1)})
    with asking(home, repo) as asker:
        found = [(each.symbol, each.line) for each in asker.tests("refund").results]
        assert found == [("smoke", None), ("tests.test_cart.TestRefund.test_positive", 16)]


def test_a_report_of_another_project_says_how_to_map_it(home, repo):
    write(repo, {"lcov.info": "SF:/app/other.py\nDA:1,1\nend_of_record\n"})
    with asking(home, repo) as asker:
        assert "such as /app/other.py" in asker.tests("refund").notes[0]


def test_past_the_limit_on_edges_tests_still_knows_all(home, repo, elsewhere, monkeypatch):
    monkeypatch.setattr(domain, "MOST_EDGES", 1)
    shutil.copy(elsewhere / ".coverage", repo)
    with asking(home, repo) as asker:
        assert len(asker.view().contribution("coverage").links) == 1
        answer = asker.tests("refund")
        assert names(answer) == ["test_positive"] and "Only 1 `covers`" in answer.notes[0]
