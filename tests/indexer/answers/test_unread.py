"""An answer names the frameworks and languages that it could not have looked into."""

import pytest

from firsthand.errors import NotFound
from tests.harness import commit, write
from tests.indexer.answers.graph.asking import asking

USES = {
    "routes": {
        "Tornado (a.py:1)": "import tornado.web\n",
        "Koa (web/package.json:1)": '{"dependencies": {"koa": "^2"}}',
        "hapi (b.ts:3)": 'import {\n  server,\n} from "@hapi/hapi"\n',
        "Fiber (c.go:3)": 'package c\nimport (\n\t"github.com/gofiber/fiber/v2"\n)\n',
        "Ktor (D.kt:1)": "import io.ktor.server.routing.*\n",
        "Rocket (Cargo.toml:2)": '[dependencies]\nrocket = "0.5"\n',
        "Sinatra (Gemfile:1)": 'gem "sinatra"\n',
    },
    "tables": {
        "peewee (e.py:1)": "from peewee import Model\n",
        "Sequelize (f.js:1)": 'const { Model } = require("sequelize")\n',
        "NHibernate (G.cs:1)": "using NHibernate.Cfg;\n",
        "Doctrine (H.php:2)": "<?php\nuse Doctrine\\ORM\\Mapping as ORM;\n",
    },
    "tests": {"behave (tests/steps.py:1)": "from behave import given\n"},
}
NOT_USES = {
    "shop.py": "# import bottle\nimport falconry\n\n\ndef total():\n    return 'import sanic'\n",
    "examples/demo.py": "import cherrypy\n",
    "tests/test_adapters.py": "import pony\n",
    "README.md": "import litestar\n",
    "requirements.txt": "quart==1\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    files = {
        place.partition("(")[2].partition(":")[0]: text
        for uses in USES.values()
        for place, text in uses.items()
    }
    commit(
        root, {**files, **NOT_USES, **{f"app/{name}.swift": "" for name in "abc"}, "more.py": ""}
    )
    with asking(tmp_path_factory.mktemp("home"), root) as asker:
        yield asker


@pytest.mark.parametrize(
    ("question", "kinds"),
    [
        (["requests"], ["routes"]),
        (["schema"], ["tables"]),
        (["tests", "total"], ["tests"]),
        (["impact", "total"], ["routes", "tables", "tests"]),
    ],
)
def test_an_answer_names_what_bears_on_it_and_nothing_else(shop, question, kinds):
    answer = shop.answer(*question)
    places = [place for kind in kinds for place in USES[kind]]
    assert [place for place in places if place not in answer.notes[0]] == []
    assert answer.notes[0].count("(") == len(places)
    assert "not read: Swift (3 files)" in shop.text(*question)
    assert answer.state == ("ready" if "total" in question else "partial")


def test_an_unknown_table_may_be_an_unread_one(shop):
    with pytest.raises(NotFound, match="the tables of peewee"):
        shop.schema(table="orders")


def test_the_note_follows_a_save(tmp_path, home):
    commit(tmp_path, {"a.py": "import os\n"})
    with asking(home, tmp_path) as asker:
        assert asker.schema().state == "empty"
        write(tmp_path, {"Gemfile": "gem 'sequel'\n"})
        assert "Sequel (Gemfile:1)" in asker.schema().notes[0]
        write(tmp_path, {"Gemfile": ""})
        assert asker.schema().state == "empty"
