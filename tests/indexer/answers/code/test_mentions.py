"""Every line that spells a name is a result or a mention, unless its meaning is known."""

import re
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand.errors import NotFound
from firsthand_indexer.answers.code import mentions
from firsthand_indexer.snapshot import words
from tests.harness import commit, write
from tests.indexer.answers.graph.asking import asking
from tests.indexer.indexing import places

FILES = {
    "shop/prices.py": """\
class Cart:
    def __init__(self):
        self.lines = []

    def settle(self):
        pass


class Invoice:
    def settle(self):
        pass


class Refund(Invoice):
    def settle(self):
        pass


def lonely():
    pass


def loads(text):
    pass


def callback():
    pass
""",
    "shop/views.py": """\
import json

from shop.prices import Cart, Invoice, callback


def pay(row, loads):
    # We settle first.
    Cart().settle()
    Invoice().settle()
    getattr(row, "settle")
    callback()
    return json.loads(loads), callback
""",
    "shop/broken.py": "def f(:\n    ) ) settle ( ( '\n",
    "shop/bundle.min.js": "function a(b,c){return b.settle(c);}" * 80,
    "shop/cart.html": "<p>\n{{ cart.settle }} {{ cart.settled }} {{ resettle }}\n",
    "shop/Pay.swift": "cart.settle()\n",
    "lib/seeds.py": "def sow(): ...\n",
    "farm.py": "import installed.seeds as ours, needles\nours.sow()\nneedles.sow()\n",
    "jobs.yaml": "run: shop.prices.Cart.settle\n",
    "README.md": "Call “settle” to pay.\n",
    "wide.txt": "one\r\nsettle\r\n".encode("utf-16"),
    "logo.png": b"\x89PNG\0 settle ",
    "ignored.txt": "settle\n",
    ".gitignore": "ignored.txt\n",
    "farm/plough.go": "package farm\nfunc Plough() {}\n",
    "farm/year.go": 'package farm\nimport "errors"\nfunc New() { Plough(errors.New("")) }\n',
    "farm/alone.go": "package farm\nfunc alone(lonely int) {}\n",
    "farm/alone.php": "<?php function alone($lonely) { $lonely = 1; }\n",
    "farm/go.mod": "module farm\n",
    "mill/mill.rb": """\
class Stone; def initialize = 1; def grind = 1; end
class Roller; def initialize = 1; def grind = 1; end
def run(part) = part.grind
run(Stone.new)
run(Object.const_get(kind).new)
Stone.new.grind # A new one.
""",
    "web/OrderRow.vue": "<template><td/></template>",
    "web/List.vue": "<template><OrderRow/></template>",
    "web/list.pug": "order-row\n",
    "web/package.json": '{"dependencies": {"lodash": "4"}}',
    "web/trim.ts": "export function trim() {}\n",
    "web/routes.ts": 'import { trim } from "./trim"\nimport("./OrderRow.vue")\n',
    "web/text.ts": "export function pad() {}\nexport const $store = 1\n",
    "web/page.ts": """\
import { $store } from "./text"
import * as lost from "%unknown/text"
import * as _ from "lodash"
lost.pad(), $store
_.pad()
const twice = (pad: string) => pad + pad
""",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    commit(root, FILES)
    with asking(tmp_path_factory.mktemp("home"), root) as asker:
        yield asker


@pytest.mark.parametrize("tool", ["callers", "refs", "impact"])
def test_every_text_file_is_searched_and_the_likeliest_line_is_first(shop, tool):
    answer = shop.answer(tool, "Cart.settle", limit=50)
    found = places(answer.mentions)
    assert answer.mentions_total == len(found)
    assert answer.mentions_complete
    assert set(found[:2]) == {"shop/broken.py:2", "shop/views.py:10"}
    assert set(found[-3:]) == {"README.md:1", "wide.txt:2", "shop/bundle.min.js:1"}
    assert set(found[2:-3]) == {
        "shop/views.py:7",
        "shop/cart.html:2",
        "shop/Pay.swift:1",
        "jobs.yaml:1",
    }


def test_a_member_without_a_definition_is_not_found_but_its_uses_are_named(shop):
    with pytest.raises(NotFound, match=r"As text settled is at shop/cart\.html:2"):
        shop.refs("Cart.settled")


def test_mentions_are_paged(shop):
    every = shop.refs("Cart.settle", limit=50).mentions
    second = shop.refs("Cart.settle", limit=2, page=2)
    assert (second.mentions, second.mentions_total) == (every[2:4], len(every))


@pytest.mark.parametrize("tool", ["callers", "refs", "impact"])
@pytest.mark.parametrize("name", ["lonely", "loads", "$store", "trim", "New"])
def test_an_answer_says_when_there_is_none(shop, tool, name):
    """A parameter and a library's function are known to mean something else."""
    answer = shop.answer(tool, name)
    assert (answer.mentions_total, answer.mentions_complete) == (0, True)
    assert "No other line spells this name" in shop.text(tool, name)


def test_a_module_that_was_not_found_may_be_ours_but_a_dependency_is_not(shop):
    assert places(shop.callers("pad").mentions) == ["web/page.ts:4"]
    assert places(shop.callers("sow").mentions) == ["farm.py:2"]


def test_callers_tell_of_a_use_that_is_no_call(shop):
    assert "uses that are not calls (1)" in shop.callers("callback").notes[-1]


def test_a_call_of_a_base_may_run_the_override(shop):
    assert "shop/views.py:9" in places(shop.callers("Refund.settle", limit=50).mentions)


def test_in_ruby_a_parameter_may_hold_another_type_and_new_may_build_any_class(shop):
    assert places(shop.callers("Stone.grind").results) == ["mill/mill.rb:3", "mill/mill.rb:6"]
    assert places(shop.callers("Roller.grind").mentions) == ["mill/mill.rb:3"]
    assert places(shop.callers("Roller.initialize").mentions) == ["mill/mill.rb:5"]


def test_a_components_file_stands_for_it_and_markup_may_spell_it_otherwise(shop):
    answer = shop.callers("web/OrderRow.vue")
    assert places(answer.results) == ["web/List.vue:1"]
    assert places(answer.mentions) == ["web/list.pug:1"]
    assert "web/routes.ts:2" in places(shop.refs("OrderRow").results)


def test_a_file_that_nothing_names_is_not_called_unused(shop):
    text = shop.text("refs", "farm/plough.go")
    assert "Other files (1) use what it defines" in text
    assert "No other line" not in text


def test_a_removed_name_still_has_its_mentions(tmp_path, home):
    commit(tmp_path, {"a.py": "def pay(): ...\n", "b.html": "{{ pay }}\n"})
    (tmp_path / "a.py").unlink()
    with asking(home, tmp_path) as asker:
        assert places(asker.impact().mentions) == ["b.html:1"]


def test_a_constructor_is_spelled_as_its_class(shop):
    assert places(shop.callers("Cart.__init__").mentions) == ["jobs.yaml:1"]


def test_the_impact_of_a_class_has_the_mentions_of_its_own_name(shop):
    assert places(shop.impact("Cart").mentions) == ["jobs.yaml:1"]


def test_the_impact_of_a_file_has_the_mentions_of_all_its_names(shop):
    assert "shop/cart.html:2" in places(shop.impact("shop/prices.py", limit=50).mentions)
    with patch.object(mentions, "MOST_NAMES", 2):
        answer = shop.impact("shop/prices.py")
    assert not answer.mentions_complete
    assert any("only of 2 of its" in note for note in answer.notes)


def test_mentions_follow_edits_deletions_and_changes_of_meaning(tmp_path, home):
    use = "from lib import make\nmake().pay()\n"
    many = "".join(f"class C{n}:\n    def pay(self): ...\n" for n in range(5))
    commit(tmp_path, {"lib.py": many, "use.py": use, "a.html": "", "b.html": "pay\n"})
    with asking(home, tmp_path) as asker:
        assert places(asker.callers("C0.pay").mentions) == ["use.py:2", "b.html:1"]
        write(tmp_path, {"a.html": "\npay\n", "lib.py": f"{many}def make(): return C1()\n"})
        (tmp_path / "b.html").unlink()
        assert places(asker.callers("C0.pay").mentions) == ["a.html:2"]


def test_a_large_file_is_searched_or_else_named(tmp_path, home):
    commit(tmp_path, {"a.py": "def pay(): ...\n", "dump.sql": "x\n" * 40 + "pay, pay\n"})
    with patch.object(words, "LARGEST_INDEXED", 50), asking(home, tmp_path) as asker:
        assert places(asker.callers("pay").mentions) == ["dump.sql:41"]
        with patch.object(words, "MOST_BYTES_SEARCHED", 60):
            answer, text = asker.callers("pay"), asker.text("callers", "pay")
    assert not answer.mentions_complete
    assert "not searched for mentions: dump.sql" in text
    assert "No other line" not in text


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ab_é1 .(\n'“中😀", max_size=40), min_size=1, max_size=3))
def test_the_index_finds_what_a_search_for_whole_words_finds(tmp_path_factory, texts):
    root = tmp_path_factory.mktemp("words")
    files = {f"{number}.txt": text.encode() for number, text in enumerate(texts)}
    write(root, files)
    index = words.Words(root)
    assert index.catch_up(files.keys(), {}, seconds=60) == 0
    for word in {word for text in texts for word in re.findall(r"\b[^\W\d]\w*", text)}:
        found = index.find(word)
        assert [(found.paths[f], n) for f, n in zip(found.files, found.lines, strict=True)] == [
            (path, number)
            for path, content in files.items()
            for number, line in enumerate(content.decode().split("\n"), 1)
            if word in re.findall(r"\w+", line)
        ]
