import codecs
import random

import pytest

from firsthand.errors import NotFound
from firsthand.messages.common import State
from firsthand.messages.runtime import SchemaListing
from firsthand_indexer.domains.schema import catalog, changes, sql_files
from firsthand_indexer.domains.schema.domain import SchemaDomain
from tests.indexer.domains.runtime import described

SHOP = """\
-- Café; the 'first' tables
CREATE TABLE customers (id int PRIMARY KEY, "prénom" text DEFAULT 'a;b');
/* DROP TABLE customers; */
CREATE TABLE orders (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customers);
CREATE INDEX by_customer ON orders (customer_id)
"""


def replayed(content):
    read = sql_files.read("a.sql", content if isinstance(content, bytes) else content.encode())
    assert read.problem == ""
    return catalog.merged([changes.replay(read.changes)]).tables


@pytest.mark.parametrize(
    "content",
    [
        SHOP.replace("\n", "\r\n").encode(),
        SHOP.replace("\n", "\r").encode(),
        codecs.BOM_UTF8 + SHOP.encode(),
        SHOP.encode("utf-16"),
        SHOP.encode("cp1252"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    tables = replayed(content)
    assert tables == replayed(SHOP)
    assert [table.evidence for table in tables.values()] == ["a.sql:2", "a.sql:4"]
    assert tables["customers"].columns[1].default == "'a;b'"


@pytest.mark.parametrize(
    "script",
    [
        "-- +goose Up\nCREATE TABLE a (x int);\n-- +goose Down\nDROP TABLE a;",
        "-- migrate:down\nDROP TABLE a;\n-- migrate:up\nCREATE TABLE a (x int);",
        "\\restrict key\nCREATE TABLE public.a (x int);\nCOPY a FROM stdin;\nit's\n\\.\n"
        "ALTER TABLE public.a OWNER TO someone;",
        "# it's\nCREATE TABLE `a` (x int);\nDELIMITER //\n"
        "CREATE PROCEDURE p() BEGIN SELECT 1; DROP TABLE a; END//\nDELIMITER ;\n",
        "COPY b FROM stdin;\nit's\n\\.\nCREATE TABLE a (x int);",
        "CREATE TABLE [dbo].[a] ([x] int)\nGO\nCREATE TEMP TABLE b (y int)\nGO",
        "CREATE TABLE a (x int); CREATE TABLE IF NOT EXISTS a (x int NOT NULL, y int PRIMARY KEY);",
        "CREATE TABLE b (x int); CREATE TABLE a (LIKE b INCLUDING ALL); DROP TABLE b;",
        "CREATE TABLE A (x int, y int); alter table a drop Y; ALTER TABLE missing ADD z int;",
    ],
)
def test_only_what_migrates_forwards_counts(script):
    for text in (script, script.replace("\n", " \n")):
        assert {name: described(table) for name, table in replayed(text).items()} == {"a": "x"}


@pytest.mark.parametrize(
    "ordered",
    [
        ["db/schema.sql", "db/changes.sql", "db/m/1_a.sql", "db/m/2_b.up.sql", "db/m/10_c.sql"],
        ["V1__a.sql", "V1_1__b.sql", "V1.2__c.sql", "V2__d.sql", "V10__e.sql"],
        ["m/20240101_a/migration.sql", "m/20240202_b/migration.sql"],
        ["m/2024-01-09-120000_a/up.sql", "m/2024-01-10-090000_b/up.sql"],
        ["m/001_create.sql", "m/002_cool_down.sql", "m/003_undo_typo.sql"],
        ["sql/step2.sql", "sql/step10.sql"],
    ],
)
def test_replay_order(ordered):
    left_out = ["db/m/2_b.down.sql", "U2__d.sql", "m/1/down.sql", "revert/a.sql", "tests/a.sql"]
    paths = ordered + left_out
    random.Random(0).shuffle(paths)
    assert sql_files.replay_order(paths) == ordered


def test_a_down_file_is_known_by_its_up_file():
    assert sql_files.replay_order(["1_a_down.sql", "1_a_up.sql"]) == ["1_a_up.sql"]


def test_what_cannot_be_read_is_named_and_costs_only_itself(indexed_application):
    script = "CREATE TABLE a (x int);\nCREATE TABLE b (y int, ?? ??, z int);\nALTER TABLE a ADD ??;"
    answer = indexed_application({"a.sql": script}).schema()
    assert [described(table) for table in answer.tables] == ["x", "y z"]
    assert answer.state is State.PARTIAL
    assert answer.notes[0].startswith("a.sql:2, 3 has DDL that could not be read.")


def test_describing_searching_and_listing(indexed_application):
    app = indexed_application({"schema.sql": SHOP})
    assert [key.table for key in app.schema("table:Customers").relations] == ["orders"]
    assert [table.name for table in app.schema(search="PRÉ").tables] == ["customers"]
    assert app.schema(search="%").tables == ()
    assert [index.name for index in app.schema(show=SchemaListing.INDEXES).indexes] == [
        "by_customer"
    ]
    assert app.schema("customers", show=SchemaListing.INDEXES).indexes == ()
    first = app.schema(limit=1)
    assert (len(first.tables), first.total, first.next_page) == (1, 2, 2)
    with pytest.raises(NotFound, match="Did you mean orders"):
        app.schema("order")


def test_files_are_followed_as_they_change(indexed_application):
    app = indexed_application({})

    def text():
        view = app.view()
        return view.domain(SchemaDomain).definition(view, "orders").text

    assert app.schema().state is State.EMPTY
    app.write({"schema.sql": SHOP})
    first = text()
    app.write({"schema.sql": "\n\n" + SHOP.replace("int PRIMARY KEY", "INTEGER\n primary key")})
    assert text() == first
    app.write({"migrations/1.sql": "ALTER TABLE orders ADD total int;"})
    assert text() != first
    app.configure("[schema]\nexclude = ['migrations/*']")
    assert text() == first
