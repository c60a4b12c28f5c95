import pytest

from firsthand import FirsthandError
from firsthand.messages.code import ImpactRequest
from firsthand.messages.history import TestsRequest as Request
from firsthand_gateway.operations import OPERATIONS
from firsthand_indexer.answers.code import signatures
from firsthand_indexer.answers.code.impact import impact
from firsthand_indexer.domains.coverage.tests import tests as chosen_tests
from firsthand_indexer.domains.git.domain import GitDomain
from firsthand_indexer.domains.http.domain import HttpDomain
from firsthand_indexer.navigation import tested
from tests.harness import commit, git, write
from tests.indexer.indexing import indexer, view_of

PRICES = """\
from math import floor


def tax(amount):
    return floor(amount)


def label():
    return "x"


def lonely():
    return 1


class Money:
    def __add__(self, other):
        return self

    def halved(self):
        return self
"""
PROJECT = {
    "pyproject.toml": "[tool.pytest.ini_options]\n",
    "prices.py": PRICES,
    "orders.py": (
        "from flask import Flask\nfrom prices import label, tax\napp = Flask(__name__)\n\n\n"
        "@app.post('/orders')\ndef place():\n    # label() is shown\n    return tax(1), label()\n"
    ),
    "refunds.py": "import prices\n\n\ndef refund():\n    return prices.tax(2)\n",
    "tests/test_prices.py": (
        "import prices\n\n\ndef test_tax():\n    prices.tax(3)\n\n\n"
        "def test_sum():\n    prices.Money() + 1\n\n\ndef test_half(some):\n    some.halved()\n"
    ),
    "README.md": "Shop\n",
}


class Shop:
    def __init__(self, root, trees):
        self.root, self._trees = root, trees

    def edit(self, old, new, path="prices.py"):
        write(self.root, {path: (self.root / path).read_text().replace(old, new)})

    def view(self):
        return view_of(self._trees, self.root, "git", "http")

    def review(self, **options):
        return impact(self.view(), ImpactRequest(**options))

    def tests(self, **options):
        return chosen_tests(self.view(), Request(**options))


@pytest.fixture
def shop(tmp_path, home):
    commit(tmp_path, PROJECT)
    git(tmp_path, "switch", "--create", "work")
    with indexer(home, domains=(GitDomain, HttpDomain)) as trees:
        yield Shop(tmp_path, trees)


def changes(answer):
    return [(each.change, each.symbol) for each in answer.changes]


def names(entries):
    return {each.symbol.rpartition(".")[2] for each in entries}


def test_a_branch_is_its_commits_and_its_uncommitted_work_but_not_the_bases(shop):
    git(shop.root, "switch", "main")
    commit(shop.root, {"other.py": "def other():\n    pass\n"})
    git(shop.root, "switch", "work")
    shop.edit("return 1", "return 2")
    sha = commit(shop.root, {})
    shop.edit('"x"', '"y"')
    assert names(shop.review(base="main").changes) == {"lonely", "label"}
    assert names(shop.review().changes) == {"label"}
    for symbol in (f"commit:{sha[:8]}", "main..work", "main...", "HEAD~1..HEAD"):
        answer = shop.review(symbol=symbol)
        assert changes(answer) == [("changed", "prices.lonely")]
        assert "1 now read otherwise" in answer.notes[0]


def test_a_new_signature_breaks_the_callers_that_were_left_alone(shop):
    shop.edit("tax(amount)", "tax(amount, rate)")
    shop.edit("return 1", "return 2")
    shop.edit("tax(2)", "tax(2, 0.2)", "refunds.py")
    answer = shop.review()
    first = answer.changes[0]
    assert (first.symbol, first.change, first.risk) == ("prices.tax", "signature", "high")
    assert (first.tests, first.endpoints) == (1, ("POST /orders",))
    assert {(use.path, use.reason, use.confidence >= 0.8) for use in answer.broken} == {
        ("orders.py", "it does not pass `rate`", True),
        ("tests/test_prices.py", "it does not pass `rate`", True),
    }
    assert [each.symbol for each in answer.changes if each.untested] == [
        "prices.lonely",
        "refunds.refund",
    ]
    request = ImpactRequest(markdown=True, fail_on=("broken", "stale"))
    text = OPERATIONS["impact"].render(request, answer)
    assert "| high | new signature | `prices.tax` | `prices.py:4` |" in text
    assert "- `orders.py:9` breaks on `prices.tax`: it does not pass `rate`" in text
    assert OPERATIONS["impact"].failures(request, answer) == "broken (2)"


def test_an_optional_parameter_breaks_nothing(shop):
    shop.edit("tax(amount)", "tax(amount: int, rate=1) -> int")
    assert shop.review().broken == ()


def test_a_removal_breaks_its_uses_and_not_a_comment(shop):
    shop.edit("def label", "def caption")
    answer = shop.review()
    assert changes(answer) == [("removed", "prices.label"), ("added", "prices.caption")]
    assert [(use.line, use.confidence >= 0.8) for use in answer.broken] == [(2, True), (9, True)]


def test_a_function_that_moved_and_is_imported_back_breaks_nothing(shop):
    shop.edit('def label():\n    return "x"', "from labels import label")
    write(shop.root, {"labels.py": 'def label():\n    return "x"\n'})
    assert shop.review().broken == ()


def test_an_added_import_affects_nobody_and_a_replaced_one_its_users(shop):
    shop.edit("from math", "# Rounding.\nimport os\nfrom json import (\n    dumps,\n)\nfrom math")
    answer = shop.review()
    assert (answer.changes, answer.results, answer.tests) == ((), (), ())
    assert answer.notes[0].startswith("Only imports")
    shop.edit("from math", "from numpy")
    assert changes(shop.review()) == [("changed", "prices.tax")]


def test_a_partner_file_is_named_only_while_it_is_unchanged(shop):
    for number in range(3):
        commit(shop.root, {"prices.py": f"{PRICES}# {number}\n", "README.md": str(number)})
    shop.edit("return 1", "return 2")

    def partners():
        return {end for edge in shop.review().co_changed for end in (edge.source, edge.target)}

    assert "file:README.md" in partners()
    write(shop.root, {"README.md": "Changed"})
    assert "file:README.md" not in partners()


def test_the_tests_of_a_change_include_those_that_never_name_it(shop):
    shop.edit("other):\n        return self", "other):\n        return other")
    answer = shop.tests(base="main")
    assert names(answer.results) == {"test_sum"}
    assert answer.commands == ("pytest tests/test_prices.py::test_sum",)
    assert "test_half" in names(shop.tests(symbol="halved").results)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base": "trunk"}, r"no commit 'trunk'.*main, work"),
        ({"base": "--output=x"}, "no commit"),
        ({"symbol": "commit:"}, "no commit"),
        ({"symbol": "tax", "base": "main"}, "both given"),
        ({"symbol": "tax", "fail_on": ("broken",)}, "review of a change"),
        ({"fail_on": ("bugs",)}, "Use: broken"),
    ],
)
def test_bad_input(shop, options, message):
    with pytest.raises(FirsthandError, match=message):
        shop.review(**options)


@pytest.mark.parametrize(
    ("path", "old", "new", "call", "outcome"),
    [
        ("a.py", "def f(self, a, b=1)", "def f(self, a)", "f(1, b=2)", "breaks"),
        ("a.py", "def f(a, b)", "def f(a, *, b)", "f(g(1, 2), ',')", "breaks"),
        ("a.py", "def f(a, b)", "def f(b, a)", "f(1, 2)", "may break"),
        ("a.py", "def f(a, b)", "def f(b, a)", "f(a=1, b=2)", "fits"),
        ("a.py", "def f(a)", "def f(amount)", "f(1)", "fits"),
        ("a.py", "def f(a)", "def f(a, b)", "f(*items)", "may break"),
        ("a.py", "def f(a)", "async def f(a)", "f(1)", "may break"),
        (
            "a.go",
            "func (s *S) f(a, b int) error",
            "func (s *S) f(a int) error",
            "f(1,\n2)",
            "breaks",
        ),
        ("a.go", "func f(a *T)", "func f(a *T, more ...Option)", "f(t)", "fits"),
        ("a.go", "func f() int", "func f() (int, error)", "f()", "may break"),
        ("a.ts", "function f(a: Map<K, V>)", "function f(a: Map<K, V>, b?: X)", "f(m)", "fits"),
        ("a.ts", "f(a: () => void)", "f(a: () => void, b: X)", "f(x => { g(1, 2) })", "breaks"),
        ("a.js", "function f(a)", "function f(a, b)", "f(1)", "may break"),
        ("A.java", "void f(int a)", "void f(String a)", "f(1)", "may break"),
        ("a.rs", "fn f(&mut self, a: &str)", "fn f(&mut self, a: &str, b: u8)", 'f("")', "breaks"),
        ("a.rb", "def f(a, b: 1)", "def f(a, c: 1)", "f(1, b: 2)", "breaks"),
    ],
)
def test_whether_a_call_fits(path, old, new, call, outcome):
    before, after = (signatures.signature_of(each, "f", path) for each in (old, new))
    verdict = signatures.judge(before, after, signatures.call_at(call), path)
    assert ("fits" if not verdict else "breaks" if verdict.sure else "may break") == outcome


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {
                "svc/go.mod": "module m\n",
                "svc/a/a_test.go": "package a\nfunc TestA(t *testing.T) {}",
            },
            "(cd ./svc && go test ./a -run '^(TestA)$')",
        ),
        (
            {
                "package.json": '{"scripts": {"test": "vitest"}}',
                "a b.test.ts": "test('a', () => {})",
            },
            "npx vitest run 'a b.test.ts'",
        ),
        (
            {"uv.lock": "", "api/pyproject.toml": "", "api/test_a.py": "def test_a(): ...\n"},
            "(cd ./api && uv run pytest test_a.py::test_a)",
        ),
        ({"Cargo.toml": "", "tests/a.rs": "#[test]\nfn adds() {}"}, "cargo test -- adds"),
        (
            {"pom.xml": "", "src/test/java/ATest.java": "class ATest { @Test void adds() {} }"},
            "mvn test '-Dtest=ATest*'",
        ),
        (
            {"manage.py": "", "a/tests.py": "class ATest(TestCase):\n    def test_a(self): ...\n"},
            "python manage.py test a.tests",
        ),
    ],
)
def test_the_command_is_the_projects_own(tmp_path, home, files, command):
    git(write(tmp_path, files), "init")
    with indexer(home) as trees:
        assert chosen_tests(view_of(trees, tmp_path), Request()).commands == (command,)


def test_a_method_that_a_library_may_call_is_tested_by_the_users_of_its_class(shop):
    loader = (
        "import jinja2\n\nclass Base(jinja2.BaseLoader): ...\n\nclass Loader(Base):\n"
        "    def get_source(self): ...\n\nclass Plain(Generic[T]):\n    def read(self): ...\n"
    )
    tests = (
        "from loader import Loader, Plain\n\n"
        "def test_direct():\n    Loader().get_source(), Plain().read()\n\n"
        "def test_by_the_library():\n    render(Loader(), Plain())\n"
    )
    write(shop.root, {"loader.py": loader, "tests/test_loader.py": tests})
    assert names(shop.tests(symbol="get_source").results) == {"test_direct", "test_by_the_library"}
    assert names(shop.tests(symbol="Plain.read").results) == {"test_direct"}


def test_a_walk_that_is_given_up_rules_out_no_test(shop, monkeypatch):
    monkeypatch.setattr(tested, "MOST_GUESSED", 0)
    shop.edit("other):\n        return self", "other):\n        return other")
    answer = shop.tests()
    assert names(answer.results) == {"test_tax", "test_sum", "test_half"}
    assert answer.results[0].evidence.startswith("not ruled out")
    assert not shop.review().findings["untested"]
    assert shop.tests(symbol="lonely").results == ()


def test_a_removed_method_of_a_common_name_is_not_blamed_for_every_namesake(shop):
    calls = "".join(f"    value.halved({number})\n" for number in range(12))
    commit(shop.root, {"other.py": f"def use(value):\n{calls}"})
    commit(shop.root, {"own.py": "from prices import Money\n\nMoney().halved()\n"})
    shop.edit("def halved", "def half")
    assert [use.path for use in shop.review().broken] == ["own.py", "tests/test_prices.py"]


def test_the_surest_tests_have_a_command_of_their_own(shop):
    guesses = "".join(f"def test_{number}(some):\n    some.halved()\n" for number in range(3))
    sure = "from prices import Money\n\ndef test_sure():\n    Money().halved()\n"
    write(shop.root, {"tests/test_guesses.py": guesses, "tests/test_sure.py": sure})
    write(shop.root, {"list.rb": "class List\n  def <<(item)\n  end\nend\n"})
    assert shop.tests(symbol="halved").quick_commands == ("pytest tests/test_sure.py::test_sure",)
    assert shop.tests(symbol="List").results == ()
