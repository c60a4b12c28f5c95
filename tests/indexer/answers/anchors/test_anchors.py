import threading
import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from firsthand.messages.anchors import CheckAnchorsRequest, ResolveAnchorsRequest
from firsthand.messages.common import Anchor, Fingerprint
from firsthand_indexer.answers.anchors import cold
from firsthand_indexer.answers.anchors.checkout import Checkout
from firsthand_indexer.domains.http.domain import HttpDomain
from firsthand_indexer.server.anchors import check_anchors, resolve_anchors
from firsthand_indexer.workspace.registry import WorkTrees
from tests.harness import commit, git, write

TOTAL = "def order_total(items):\n    return sum(items)\n"
ROUNDED = TOTAL.replace("sum(items)", "round(sum(items))")
WEB = (
    "from flask import Flask\napp = Flask(__name__)\n@app.get('/orders/<id>')\ndef show(id): ...\n"
)
FILES = {
    "shop/cart.py": TOTAL + "def save(): ...\n",
    "shop/users.py": "def save(): ...\nclass UserStore: ...\ndef user(): ...\n",
    "shop/web.py": WEB,
    "db/1.sql": "CREATE TABLE order_lines (id int);\nCREATE TABLE users (id int);\n",
    "README.md": "# Shop\n",
}


class Shop:
    def __init__(self, trees, root):
        self.trees, self.root = trees, root

    def resolve(self, *about, text="", seconds=60, at=None):
        request = ResolveAnchorsRequest(
            repo=str(self.root), about=about, text=text, budget_seconds=seconds, remembered_at=at
        )
        return resolve_anchors(self.trees, request)

    def anchor(self, target, at=None):
        (anchor,) = self.resolve(target, at=at).anchors
        return anchor

    def check(self, anchor):
        request = CheckAnchorsRequest(repo=str(self.root), anchors=(anchor,), budget_seconds=60)
        return check_anchors(self.trees, request).checks[0]


@pytest.fixture
def shop(home, tmp_path):
    commit(tmp_path, FILES, GIT_COMMITTER_DATE="2024-01-01T00:00:00Z")
    with WorkTrees(home) as trees:
        yield Shop(trees, tmp_path)


def test_every_kind_of_target_is_anchored_without_source_text(shop):
    head = git(shop.root, "rev-parse", "HEAD")
    about = ("order_total", "shop/cart.py:2", "shop/users.py", "file:README.md", "table:USERS")
    answer = shop.resolve(*about, "endpoint:GET /orders/7", f"commit:{head[:8]}")
    assert [each.target for each in answer.anchors] == [
        "shop.cart.order_total",
        "file:shop/users.py",
        "file:README.md",
        "table:users",
        "endpoint:GET /orders/{id}",
        f"commit:{head}",
    ]
    assert (answer.unresolved, answer.complete) == ((), True)
    assert "sum(" not in repr(answer)
    assert {shop.check(each).drift for each in answer.anchors} == {"unchanged"}


def test_unknown_and_ambiguous_targets_come_with_suggestions(shop):
    answer = shop.resolve("save", "order_totl", "table:user", "commit:abcdef1", "file:../a", "")
    assert answer.anchors == ()
    assert [(each.problem, each.suggestions) for each in answer.unresolved] == [
        ("ambiguous", ("shop/cart.py:3", "shop/users.py:1")),
        ("unknown", ("order_total",)),
        ("unknown", ("table:users",)),
        *[("unknown", ())] * 3,
    ]


def test_only_unambiguous_code_like_names_in_a_text_are_anchored(shop):
    shop.anchor("table:users")
    text = (
        "A user can `save`. order_total rounds, per UserStore and order_lines; see shop/web.py. "
        "GET /orders/7 is slow, as is os.path.join. The show goes on."
    )
    anchors = shop.resolve("order_total", text=text).anchors
    assert [(each.target, each.derivation, each.confidence) for each in anchors] == [
        ("shop.cart.order_total", "about", 1),
        ("shop.users.UserStore", "mention", 0.6),
        ("table:order_lines", "mention", 0.6),
        ("file:shop/web.py", "mention", 0.6),
        ("endpoint:GET /orders/{id}", "mention", 0.6),
    ]


def test_a_change_is_traced_to_an_edit_and_then_to_its_commit(shop):
    anchor = shop.anchor("order_total")
    commit(shop.root, {"shop/cart.py": "# Totals.\n" + TOTAL})
    assert (shop.check(anchor).drift, shop.check(anchor).line) == ("unchanged", 2)
    write(shop.root, {"shop/cart.py": ROUNDED})
    edited = shop.check(anchor)
    assert edited.message == "shop.cart.order_total changed in an uncommitted edit"
    assert (edited.drift, edited.uncommitted) == ("changed", True)
    culprit = commit(shop.root, {}, "Round up")
    for number in range(10):
        commit(shop.root, {"shop/cart.py": f"{ROUNDED}LIMIT = {number}\n"})
    check = shop.check(anchor)
    assert check.message == f"shop.cart.order_total changed in commit {culprit[:7]} ('Round up')"
    assert (check.commit, check.uncommitted) == (culprit, False)


def test_a_cause_is_quoted_in_the_encoding_of_its_commit(shop):
    anchor = shop.anchor("order_total")
    write(shop.root, {"shop/cart.py": ROUNDED, ".git/message": "Arrondi à 1".encode("latin-1")})
    git(shop.root, "-c", "i18n.commitEncoding=ISO-8859-1", "commit", "-qaF", ".git/message")
    assert shop.check(anchor).message.endswith("('Arrondi à 1')")


def test_a_confirmed_anchor_fits_both_branches(shop):
    anchor = shop.anchor("order_total")
    git(shop.root, "switch", "--create", "rounding")
    commit(shop.root, {"shop/cart.py": ROUNDED})
    later = shop.anchor("order_total")
    confirmed = replace(anchor, fingerprints=(*anchor.fingerprints, shop.check(anchor).fingerprint))
    assert shop.check(confirmed).drift == "unchanged"
    git(shop.root, "switch", "main")
    assert shop.check(confirmed).drift == "unchanged"
    commit(shop.root, {"shop/cart.py": TOTAL + "LIMIT = 1\n"})
    elsewhere = shop.check(later)
    assert (elsewhere.drift, elsewhere.commit, elsewhere.uncommitted) == ("changed", "", False)


@pytest.mark.parametrize("committed", [False, True])
def test_a_renamed_file_changes_nothing(shop, committed):
    symbol, file = shop.anchor("order_total"), shop.anchor("file:shop/cart.py")
    (shop.root / "shop/cart.py").rename(shop.root / "shop/basket.py")
    if committed:
        commit(shop.root, {})
    found = [(each.drift, each.target, each.path) for each in map(shop.check, (symbol, file))]
    assert found == [
        ("unchanged", "shop.basket.order_total", "shop/basket.py"),
        ("unchanged", "file:shop/basket.py", "shop/basket.py"),
    ]
    culprit = commit(shop.root, {"shop/basket.py": ROUNDED})
    assert (shop.check(symbol).drift, shop.check(symbol).commit) == ("changed", culprit)


def test_a_removed_function_is_not_mistaken_for_an_old_twin(shop):
    anchor = shop.anchor("shop.cart.save")
    write(shop.root, {"shop/cart.py": TOTAL})
    assert shop.check(anchor).message == "shop.cart.save was removed in an uncommitted edit"
    culprit = commit(shop.root, {})
    assert (shop.check(anchor).drift, shop.check(anchor).commit) == ("gone", culprit)


def test_tables_and_endpoints_drift_with_their_definitions(shop):
    users, lines, route = map(shop.anchor, ("table:users", "table:order_lines", "GET /orders/1"))
    write(shop.root, {"db/2.sql": "ALTER TABLE users ADD COLUMN name text;"})
    assert shop.check(users).message == "table:users changed in an uncommitted edit"
    culprit = commit(shop.root, {"shop/web.py": WEB.replace("...", "return id")})
    assert [shop.check(each).commit for each in (users, route)] == [culprit, culprit]
    assert shop.check(lines).drift == "unchanged"
    write(shop.root, {"shop/web.py": "", "db/3.sql": "DROP TABLE order_lines;"})
    assert [shop.check(each).drift for each in (lines, route)] == ["gone", "gone"]


def test_outside_git_changes_and_renames_are_still_told(home, tmp_path):
    with WorkTrees(home) as trees:
        shop = Shop(trees, write(tmp_path, FILES))
        anchor = shop.anchor("order_total")
        (tmp_path / "shop/cart.py").rename(tmp_path / "basket.py")
        assert shop.check(anchor).drift == "unchanged"
        write(tmp_path, {"basket.py": ROUNDED})
        assert (
            shop.check(anchor).message
            == "basket.order_total differs from what it was when remembered"
        )


def test_what_cannot_be_compared_is_unchecked(shop):
    anchor = shop.anchor("order_total")
    bare = shop.check(Anchor(target="order_total"))
    assert (bare.drift, bare.fingerprint) == ("unchecked", anchor.fingerprints[0])
    newer = replace(anchor, fingerprints=(Fingerprint(digest="9:a:b", path="shop/cart.py"),))
    assert "a later release" in shop.check(newer).message
    lost = Anchor(target="commit:" + "a" * 40, fingerprints=(Fingerprint(digest="1:a:"),))
    assert "this clone does not have" in shop.check(lost).message
    write(shop.root, {"shop/cart.py": "x = [\n'''" + TOTAL.replace("def ", "")})
    assert "shop/cart.py has a syntax error" in shop.check(anchor).message


def test_a_stored_path_cannot_lead_out_of_the_repository(shop, tmp_path_factory):
    outside = write(tmp_path_factory.mktemp("outside"), {"a.txt": "private"}) / "a.txt"
    for path in (str(outside), f"../{outside.parent.name}/a.txt"):
        anchor = Anchor(
            target=f"file:{path}", fingerprints=(Fingerprint(digest="1:a:", path=path),)
        )
        assert (shop.check(anchor).drift, shop.check(anchor).fingerprint) == ("gone", None)


def test_a_symbol_is_found_before_the_index_as_it_is_with_it(shop):
    write(
        shop.root,
        {"lib/pay/__init__.py": "", "lib/pay/card.py": "class Card:\n def charge(a): ..."},
    )
    checkout = Checkout(shop.trees, str(shop.root), 60)
    for target in ("Card.charge", "order_total", "users.save", "shop/cart.py:2"):
        assert cold.find(checkout, target).symbol == shop.anchor(target).target
    assert [cold.find(checkout, each) for each in ("save", "absent", "", "../a.py:1")] == [None] * 4


def test_a_request_line_waits_for_the_routes_and_is_not_called_unknown(shop, monkeypatch):
    released, refresh = threading.Event(), HttpDomain.refresh
    monkeypatch.setattr(HttpDomain, "refresh", lambda *given: released.wait(60) and refresh(*given))
    shop.anchor("table:users")
    early = shop.resolve("GET /orders/1", seconds=0.1)
    released.set()
    assert [each.problem for each in early.unresolved] == ["not_ready"]
    assert shop.anchor("GET /orders/1").target == "endpoint:GET /orders/{id}"


def moment():
    """After every write so far, and before the next by the coarser clock of file times."""
    now = datetime.now(UTC)
    time.sleep(0.05)
    return now


@pytest.mark.parametrize("then", ["edited", "committed", "cloned"])
def test_a_late_anchor_shows_an_edit_made_since_its_memory(shop, then, tmp_path_factory):
    remembered = moment()
    edits = {"shop/cart.py": ROUNDED + "def save(): ...\n", "shop/web.py": WEB.replace("...", "id")}
    write(shop.root, {**edits, "db/2.sql": "ALTER TABLE users ADD name text;"})
    culprit = commit(shop.root, {}) if then != "edited" else ""
    if then == "cloned":
        git(shop.root, "clone", ".", clone := tmp_path_factory.mktemp("clone"))
        shop.root = clone
    expected = {
        "order_total": ("changed", culprit),
        "file:shop/cart.py": ("changed", culprit),
        "GET /orders/1": ("changed", culprit),
        "table:users": ("changed", ""),
        "cart.save": ("unchanged", ""),
        "UserStore": ("unchanged", ""),
        "table:order_lines": ("unchanged", ""),
    }
    checks = {target: shop.check(shop.anchor(target, remembered)) for target in expected}
    assert {target: (each.drift, each.commit) for target, each in checks.items()} == expected


def test_a_late_anchor_is_of_the_edit_or_the_branch_that_its_memory_saw(shop):
    git(shop.root, "branch", "other")
    write(shop.root, {"shop/cart.py": ROUNDED})
    assert shop.check(shop.anchor("order_total", moment())).drift == "unchanged"
    commit(shop.root, {}, GIT_COMMITTER_DATE="2024-01-02T00:00:00Z")
    remembered = moment()
    git(shop.root, "switch", "other")
    anchor = shop.anchor("order_total", remembered)
    assert shop.check(anchor).drift == "changed"
    git(shop.root, "switch", "main")
    assert shop.check(anchor).drift == "unchanged"


def test_a_late_anchor_that_git_cannot_help_is_doubted_until_confirmed(home, tmp_path):
    with WorkTrees(home) as trees:
        shop = Shop(trees, write(tmp_path, FILES))
        remembered = moment()
        write(tmp_path, {"shop/cart.py": ROUNDED})
        assert shop.check(shop.anchor("UserStore", remembered)).drift == "unchanged"
        check = shop.check(anchor := shop.anchor("order_total", remembered))
        assert (check.drift, check.message.partition(" (")[0]) == (
            "changed",
            "shop.cart.order_total may have changed",
        )
        confirmed = replace(anchor, fingerprints=(*anchor.fingerprints, check.fingerprint))
        assert shop.check(confirmed).drift == "unchanged"


def test_an_anchor_to_one_overload_outlives_edits_of_the_others(shop):
    source = "package p;\nclass A {\nvoid f(int a) { one(); }\nvoid f(String a) { two(); }\n}\n"
    commit(shop.root, {"A.java": source})
    anchors = [shop.anchor(each) for each in ("A.f(int)", "A.java:4", "A.f")]
    (both,) = shop.resolve("A.f(int)", "A.f(String)").anchors
    assert both == anchors[2]

    write(shop.root, {"A.java": source.replace("two", "three")})
    assert [shop.check(each).drift for each in anchors] == ["unchanged", "changed", "changed"]
    write(shop.root, {"A.java": source.replace("int a", "long a")})
    assert [shop.check(each).drift for each in anchors] == ["changed", "unchanged", "changed"]
    (shop.root / "A.java").unlink()
    write(shop.root, {"src/A.java": source})
    assert {shop.check(each).drift for each in anchors} == {"unchanged"}
