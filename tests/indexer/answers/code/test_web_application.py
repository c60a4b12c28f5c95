"""What an agent asks of a web application in place of grep."""

from unittest.mock import patch

import pytest

from firsthand.errors import BadInput, NotFound
from firsthand_indexer.answers.code import text
from tests.harness import commit, write
from tests.indexer.answers.graph.asking import asking
from tests.indexer.indexing import places

FILES = {
    "app/__init__.py": "def create():\n    pass\n",
    "app/config.py": "class Config:\n    UPLOADS = '/srv'\n    UPLOADS_LIMIT = 1\n",
    "app/models.py": """\
from orm import Model


class User(Model):
    def get_score(self):
        return 1

    @property
    def rank(self):
        return self.get_score()


class Team(Model):
    def get_score(self):
        return 2
""",
    "app/store.py": """\
def load(db):
    return db.execute("SELECT id FROM awards")
""",
    "app/views.py": """\
import scoring
from flask import Flask

from app.models import Team, User
from app.store import load

app = Flask(__name__)


@app.post("/unlock")
def unlock():
    user = User.query.first()
    if user.account.get_score() < user.rank:
        return "You do not have enough points"
    return Team().get_score(), scoring.get_score(), app.config["UPLOADS"]


@app.get("/users/<int:number>")
def show(number):
    return relay().awards


@app.get("/users/me")
def me():
    return tally()


def relay():
    return load(None)


def tally(page):
    return page.awards
""",
    "app/pages/user.html": "<p>\n" + " x" * 200 + " {{ config.UPLOADS }}\n",
    "schema.sql": "CREATE TABLE awards (id INTEGER PRIMARY KEY);\n",
    "tests/test_views.py": """\
def unlock_as(client):
    return client.post(
        "/unlock?force=1"
    )


def test_unlock(client):
    unlock_as(client)


def test_wrong_method(client):
    client.get("/unlock")


def test_formatted(client, user):
    client.get(f"/users/{user['id']}")


def test_joined(client, number):
    client.open("GET", "/users/" + number)


def test_me(client):
    client.get("/users/me")
""",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    (root / "wide.txt").write_bytes("one\r\nA café's tariff\r\n".encode("utf-16"))
    (root / "image.bin").write_bytes(b"\x89\x00\x00\x01\x02tariff\x00\x00\x00\x07")
    commit(root, FILES)
    with asking(tmp_path_factory.mktemp("home"), root) as asker:
        yield asker


def names(entries):
    return [each.symbol.rpartition(".")[2] for each in entries]


@pytest.mark.parametrize("tool", ["defs", "refs", "callers", "impact", "tests", "intent"])
def test_a_message_is_no_symbol_but_the_error_says_where_it_is(site, tool):
    with pytest.raises(NotFound, match=r"at app/views.py:14 \(in app.views.unlock\)\.$"):
        site.answer(tool, "You do not have enough points")


def test_a_search_for_nodes_that_finds_none_says_so_too(site):
    assert "app/views.py:14" in site.graph_query(search="enough points").notes[0]


def test_text_is_found_in_code_and_then_in_other_files(site):
    answer = site.refs("UPLOADS", text=True)
    assert places(answer.results) == [
        "app/config.py:2",
        "app/config.py:3",
        "app/views.py:15",
        "app/pages/user.html:2",
    ]
    assert answer.results[2].symbol == "app.views.unlock"
    assert site.text("refs", "UPLOADS", text=True).endswith("x {{ config.UPLOADS }}")


@pytest.mark.parametrize("wanted", ["tariff", "café's"])
def test_text_is_found_in_any_encoding_but_not_in_a_binary_file(site, wanted):
    assert places(site.refs(wanted, text=True).results) == ["wide.txt:2"]


def test_text_is_never_a_pattern(site):
    assert site.refs("get_.*", text=True).total == 0


@pytest.mark.parametrize("wanted", [" ", "a\nb", "a" * 1001])
def test_text_that_no_line_holds_is_refused(site, wanted):
    with pytest.raises(BadInput):
        site.refs(wanted, text=True)


def test_a_search_says_what_it_left_out(site):
    with patch.object(text, "MOST_HITS", 2):
        answer = site.refs("def ", text=True)
    assert (answer.total, answer.notes[0][:29]) == (2, "The search stopped at 2 lines")
    with patch.object(text, "MAX_SOURCE_BYTES", 460):
        assert "not searched: app/views.py." in site.refs("def ", text=True).notes[0]


def test_a_call_on_what_a_library_returned_is_listed_apart_from_the_callers(site):
    answer = site.callers("User.get_score")
    assert places(answer.results) == ["app/models.py:10"]
    assert places(answer.mentions)[0] == "app/views.py:13"
    assert answer.mentions[0].confidence < 0.8
    assert "13 unlock: if user.account.get_score()" in site.text("callers", "User.get_score")
    assert site.impact("User.get_score").mentions == answer.mentions


def test_callees_and_refs_list_such_lines_too(site):
    assert places(site.callees("unlock").mentions)[0] == "app/views.py:13"
    assert places(site.refs("User.rank").mentions) == ["app/views.py:13"]
    assert site.callees("User.rank").mentions == ()


def test_mentions_follow_a_save_and_leave_out_resolved_calls(tmp_path, home):
    commit(tmp_path, {"models.py": FILES["app/models.py"], "use.py": ""})
    with asking(home, tmp_path) as asker:
        assert asker.callers("User.get_score").mentions == ()
        calls = "Team().get_score()\nUser.query.one().get_score()\n"
        write(tmp_path, {"use.py": f"from models import Team, User\n{calls}"})
        assert places(asker.callers("User.get_score").mentions) == ["use.py:3"]


def test_a_setting_that_no_code_names_is_found_as_a_key(site):
    answer = site.refs("UPLOADS")
    assert answer.total == 0
    assert places(answer.mentions) == ["app/views.py:15", "app/pages/user.html:2"]


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("unlock", ["test_unlock"]),
        ("load", ["test_formatted", "test_joined"]),
        ("views.me", ["test_me"]),
    ],
)
def test_a_test_reaches_the_handler_of_what_it_requests(site, symbol, expected):
    found = site.tests(symbol).results
    assert names(found) == names(site.impact(symbol).tests) == expected
    assert all(each.confidence == 0.9 for each in found)


def test_tests_are_shown_by_file(site):
    assert site.text("tests", "views.me").splitlines()[2:4] == [
        "tests/test_views.py",
        "  23 test_me [reachable 0.9; requests it]",
    ]


@pytest.mark.parametrize("endpoint", ["GET /users/7", "endpoint:GET /users/:id"])
@pytest.mark.parametrize("tool", ["defs", "callees", "impact", "tests", "intent", "history"])
def test_an_endpoint_stands_for_its_handler(site, tool, endpoint):
    assert site.answer(tool, endpoint).target.symbol == "app.views.show"


def test_an_unknown_endpoint_suggests_known_ones(site):
    with pytest.raises(NotFound, match="Did you mean endpoint:POST /unlock"):
        site.defs("POST /unlok")


def test_a_handler_is_not_taken_for_dead_code(site):
    assert site.callers("unlock").notes == ("Requests run it: it serves endpoint:POST /unlock.",)


def test_the_impact_of_a_table_is_the_code_that_queries_it(site):
    answer = site.impact("table:awards")
    assert names(answer.results) == ["load", "relay", "show"]
    assert [each.target for each in answer.endpoints] == ["endpoint:GET /users/{number}"]
    assert site.text("impact", "table:awards").startswith("Impact of table:awards (schema.sql:1)")


@pytest.mark.parametrize("folder", ["app/", "./app"])
def test_defs_lists_a_folder_after_its_packages_outline(site, folder):
    assert site.text("defs", folder).splitlines()[1:] == [
        "1 def create()",
        "The folder holds: pages/ (1), __init__.py, config.py, models.py, store.py, views.py",
    ]


def test_a_bare_name_is_a_folder_only_if_no_definition_has_it(site):
    assert names(site.defs("app").results) == ["app"]
    assert [each.name for each in site.defs("tests").entries] == ["test_views.py"]


def test_a_folder_without_code_is_listed_and_paged(site):
    assert [each.name for each in site.defs("app/pages").entries] == ["user.html"]
    top = site.defs(".", limit=2)
    assert ([each.files for each in top.entries], top.entries_total) == ([6, 1], 5)
    assert top.next_page == 2
    with pytest.raises(NotFound, match="is a folder"):
        site.callers("app/pages")


def test_the_impact_of_a_folder_is_that_of_all_its_files(site):
    expected = {"test_unlock", "test_formatted", "test_joined", "test_me"}
    assert set(names(site.impact("app/").tests)) == expected


def test_impact_lists_an_import_only_where_the_file_has_no_other_use(tmp_path, home):
    files = {"a.py": "def f(): ...\n", "b.py": "from a import f\n"}
    commit(tmp_path, {**files, "c.py": "from a import f\ndef g():\n    f()\n"})
    with asking(home, tmp_path) as asker:
        assert places(asker.impact("f").results) == ["b.py:1", "c.py:3"]


def test_a_word_spelt_like_a_table_does_not_hide_the_calls_to_its_query(site):
    direct = site.path("tally", "table:awards").edges
    assert [edge.derivation for edge in direct] == ["name"]
    edges = site.path("show", "table:awards").edges
    assert [edge.target for edge in edges] == ["app.views.relay", "app.store.load", "table:awards"]


def test_a_search_takes_several_words_and_leaves_out_what_only_its_owner_names(site):
    def found(search):
        return [node.name for node in site.graph_query(search=search, domains="code").nodes]

    assert found("score team") == ["app.models.Team.get_score"]
    assert found("team") == ["app.models.Team"]
    assert found("team.") == ["app.models.Team.get_score"]


def test_a_part_of_a_name_suggests_the_whole(site):
    with pytest.raises(NotFound, match="Did you mean test_wrong_method"):
        site.defs("wrong")


MOUNTED = {
    "api.py": """\
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI

app, router = FastAPI(), APIRouter()


def load_account(): ...


Account = Annotated[
    dict, Depends(load_account)
]


@router.get("/orders/{number}")
def show(account: Account, number: int): ...


@router.get("/admin/orders/{number}")
def audit(number: int): ...


@router.get("/{page}")
def fallback(page: str): ...


app.include_router(router, prefix="/api/v2")


@app.get("/{rest:path}")
def anything(rest: str): ...
""",
    "tests/test_api.py": """\
def test_formatted(client):
    client.get(f"{settings.API}/orders/{7}")


def test_added(client):
    client.get(server.url + "/api/v2/orders/7")


def test_audit(client):
    client.get(f"{API}/admin/orders/7")


def test_elsewhere(client):
    client.get(f"{OTHER}/weather")
    client.get("/weather")
""",
}


def test_a_request_may_start_with_a_computed_base(tmp_path, home):
    commit(tmp_path, MOUNTED)
    with asking(home, tmp_path) as asker:
        found = {each: names(asker.tests(each).results) for each in ("show", "audit", "fallback")}
        assert asker.tests("anything").results == ()
    assert found == {
        "show": ["test_formatted", "test_added"],
        "audit": ["test_audit"],
        "fallback": [],
    }


def test_a_top_level_variable_passes_a_change_on(tmp_path, home):
    commit(tmp_path, MOUNTED)
    with asking(home, tmp_path) as asker:
        answer = asker.impact("load_account")
    assert names(answer.results) == ["Account", "show"]
    assert [each.target for each in answer.endpoints] == ["endpoint:GET /api/v2/orders/{number}"]
    assert names(answer.tests) == ["test_formatted", "test_added"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "def load(): ...\nkept = memo(load)\ndef use():\n    kept()\n"),
        ("a.ts", "function load() {}\nconst kept = memo(load)\nfunction use() { kept() }\n"),
        ("a.go", "package a\nfunc load() {}\nvar kept = memo(load)\nfunc use() { kept() }\n"),
    ],
)
def test_it_does_so_in_each_language(tmp_path, home, path, source):
    commit(tmp_path, {path: source})
    with asking(home, tmp_path) as asker:
        assert names(asker.impact("load").results) == ["kept", "use"]
