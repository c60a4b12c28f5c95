import codecs
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from firsthand.errors import NotFound
from firsthand.messages.common import State
from firsthand.messages.runtime import SchemaListing
from firsthand_indexer.domains.schema import catalog, changes, sql_files
from firsthand_indexer.domains.schema.domain import SchemaDomain
from firsthand_indexer.domains.schema.live import addresses, sqlite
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


def test_if_exists_may_follow_the_name():
    script = "DROP TABLE a IF EXISTS; CREATE TABLE a (x INT); CREATE TABLE b (x INT);"
    assert list(replayed(f"{script} DROP TABLE b IF EXISTS CASCADE")) == ["a"]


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
        "create table b (y int)\ngo\ncreate table a (x int)\ngo\ndrop table b\ngo",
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


SQLITE = [
    "CREATE VIRTUAL TABLE a USING fts5 (words, content = '', tokenize = 'porter unicode61')",
    "CREATE VIRTUAL TABLE IF NOT EXISTS a USING fts5(title, body UNINDEXED, prefix='2 3')",
    'CREATE VIRTUAL TABLE a USING fts4(title TEXT, "the body", tokenize porter)',
    "CREATE VIRTUAL TABLE a USING rtree(id, low, high, +label TEXT)",
    "CREATE TABLE a (x INT PRIMARY KEY, y ANY) STRICT",
    "CREATE TABLE a (x UNSIGNED BIG INT, y NATIVE CHARACTER(70) NOT NULL REFERENCES a (x))",
    "CREATE TABLE a (x INTEGER, y INT, PRIMARY KEY (x AUTOINCREMENT))",
    "CREATE TABLE a (x INT PRIMARY KEY, y INT REFERENCES a NOT DEFERRABLE INITIALLY IMMEDIATE)",
    "CREATE TABLE a (x INT); CREATE INDEX main.i ON a (x)",
    "CREATE TABLE [a] ([x] INT); ALTER TABLE [a] ADD y; ALTER TABLE a ADD COLUMN [z] BIG INT",
    "CREATE TABLE a (unlogged INT, tablespace TEXT)",
]
MIGRATIONS = sorted(
    each
    for each in Path(__file__).parents[4].glob("services/**/0001_*.sql")
    if each.parent.name != "postgres"
)


@pytest.mark.parametrize("script", [*SQLITE, *MIGRATIONS], ids=lambda each: str(each)[-60:])
def test_a_script_reads_as_sqlite_itself_takes_it(script, tmp_path):
    script = script.read_text() if isinstance(script, Path) else script
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.executescript(script)
        listed = database.execute("PRAGMA table_list").fetchall()
    own = {name for _, name, kind, *_ in listed if kind != "shadow"}
    live = changes.replay(sqlite.read(addresses.parse("a.db", tmp_path), 5))
    tables = catalog.merged([live]).tables
    expected = {name: described(table) for name, table in tables.items() if name in own}
    assert {name: described(table) for name, table in replayed(script).items()} == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("CREATE UNIQUE INDEX i ON a (x) NULLS NOT DISTINCT TABLESPACE t", {"a": "x unique(x)"}),
        (
            "CREATE UNIQUE INDEX i ON a (x); ALTER TABLE a ADD PRIMARY KEY USING INDEX i",
            {"a": "x*"},
        ),
        (
            'CREATE UNIQUE INDEX i ON a (x); ALTER TABLE a ADD CONSTRAINT "u" UNIQUE USING INDEX i;'
            "ALTER TABLE a DROP CONSTRAINT u",
            {"a": "x"},
        ),
        ("ALTER TABLE a ADD CHECK (x > 0) NO INHERIT, ADD y bit varying(3)", {"a": "x y"}),
        (
            "ALTER TABLE a ADD FOREIGN KEY (x) REFERENCES b (y) ON DELETE SET NULL (x)",
            {"a": "x x>b.y/set null"},
        ),
        ("ALTER TABLE a SET SCHEMA old", {"old.a": "x"}),
        ("CREATE FOREIGN TABLE b (y int) SERVER s", {"a": "x", "b": "y"}),
        ("CREATE FOREIGN TABLE b (y int) SERVER s; DROP FOREIGN TABLE b", {"a": "x"}),
        (
            "CREATE VIEW b WITH (security_invoker=on) AS SELECT x FROM a WITH CHECK OPTION",
            {"a": "x", "b": "x"},
        ),
        (
            "CREATE ALGORITHM=MERGE DEFINER=`r`@`h` SQL SECURITY DEFINER VIEW b AS SELECT x FROM a",
            {"a": "x", "b": "x"},
        ),
        (
            "CREATE FULLTEXT INDEX i ON `a` (x); CREATE UNIQUE INDEX j USING BTREE ON a (x)",
            {"a": "x index(x) unique(x)"},
        ),
        ("ALTER TABLE [dbo].[a] CHECK CONSTRAINT [c]", {"a": "x"}),
    ],
)
def test_ddl_that_sqlglot_refuses_is_read(script, expected):
    tables = replayed(f"CREATE TABLE a (x int); {script}")
    assert {name: described(table) for name, table in tables.items()} == expected


def test_a_type_of_several_words_and_a_default_that_looks_like_a_clause_are_kept():
    x, y = replayed("CREATE TABLE a (x unsigned big int, y text DEFAULT 'no inherit')")["a"].columns
    assert (x.type, y.default) == ("UNSIGNED BIG INT", "'no inherit'")


def test_what_cannot_be_read_is_named_and_costs_only_itself(indexed_application):
    script = "CREATE TABLE a (x int);\nCREATE TABLE b (y int, ?? ??, z int);\nALTER TABLE a ADD ??;"
    answer = indexed_application({"a.sql": script}).schema()
    assert [described(table) for table in answer.tables] == ["x", "y z"]
    assert answer.state is State.PARTIAL
    assert answer.notes[0].startswith("a.sql:2, 3 has DDL that could not be read.")


def test_a_statement_lost_for_want_of_a_semicolon_is_named():
    read = sql_files.read("a.sql", b"CREATE TABLE a (x int)\nCREATE TABLE b (y int);")
    assert read.problem == "a.sql:1 has DDL that could not be read"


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
