"""Each server is given the same migrations that are replayed, and the two must agree."""

import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest

from firsthand.errors import FirsthandError
from firsthand.messages.common import State
from firsthand.messages.runtime import SchemaListing
from firsthand_indexer.domains.schema.domain import SchemaDomain
from firsthand_indexer.domains.schema.live import addresses
from tests.indexer.domains.runtime import application, described
from tests.indexer.domains.schema import servers
from tests.indexer.domains.schema.servers import PASSWORD, USER

POSTGRESQL = """
CREATE TYPE state AS ENUM ('new', 'payed');
CREATE TABLE clients (id bigserial PRIMARY KEY, mail text NOT NULL UNIQUE, "Nick Name" text);
CREATE TABLE orders (
  id int GENERATED ALWAYS AS IDENTITY, client bigint REFERENCES clients ON DELETE CASCADE,
  state state NOT NULL DEFAULT 'new', note text, tags text[],
  CONSTRAINT orders_pkey PRIMARY KEY (id)
);
CREATE SCHEMA audit;
CREATE TABLE audit.lines (order_id int, place int, PRIMARY KEY (order_id, place));
CREATE TABLE parts (o int, p int, FOREIGN KEY (o, p) REFERENCES audit.lines (order_id, place));
CREATE UNLOGGED TABLE gone (id int);
CREATE FUNCTION f() RETURNS void AS $body$ BEGIN DROP TABLE orders; END $body$ LANGUAGE plpgsql;
ALTER TABLE clients RENAME TO customers;
ALTER TABLE orders RENAME client TO customer_id;
ALTER TABLE customers RENAME COLUMN id TO number;
ALTER TABLE ONLY orders DROP COLUMN note, ADD total numeric(9, 2), ALTER total SET NOT NULL,
  ALTER COLUMN tags SET STATISTICS 10, ADD CONSTRAINT positive CHECK (total > 0);
ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
ALTER TABLE customers DROP CONSTRAINT clients_mail_key;
CREATE UNIQUE INDEX open_orders ON ONLY orders USING btree (customer_id, total DESC)
  WHERE total > 5;
CREATE INDEX dropped ON orders (state);
DROP INDEX dropped;
DROP TABLE IF EXISTS gone, never_was CASCADE;
ALTER TYPE state RENAME VALUE 'payed' TO 'paid';
ALTER TYPE state ADD VALUE 'held' BEFORE 'paid';
DO $$ BEGIN
  ALTER TABLE audit.lines ADD CONSTRAINT of_order FOREIGN KEY (order_id) REFERENCES orders (id);
EXCEPTION WHEN duplicate_object THEN NULL; END $$;
CREATE MATERIALIZED VIEW totals AS SELECT customer_id, sum(total) AS spent FROM orders GROUP BY 1
  WITH NO DATA;
"""
MARIADB = """
CREATE TABLE `clients` (
  `id` int(11) unsigned NOT NULL AUTO_INCREMENT, `mail` varchar(99) NOT NULL COMMENT 'it\\'s',
  PRIMARY KEY (`id`), UNIQUE KEY `by_mail` (`mail`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
CREATE TABLE orders (
  id bigint PRIMARY KEY, client int unsigned, state enum('new','it''s paid') NOT NULL, note text,
  KEY by_client (client), KEY by_note (note(9)), KEY by_state (state, id),
  CONSTRAINT buyer FOREIGN KEY (client) REFERENCES clients (id) ON DELETE SET NULL
);
RENAME TABLE clients TO customers;
ALTER TABLE orders CHANGE client customer_id int unsigned, DROP INDEX by_note;
ALTER TABLE orders MODIFY note varchar(9) NOT NULL, ADD COLUMN total decimal(9,2) DEFAULT 0;
"""
SQLITE = """
CREATE TABLE customers (id INTEGER PRIMARY KEY AUTOINCREMENT, mail TEXT NOT NULL UNIQUE, any_value);
CREATE TABLE "order lines" (
  place INT, customer INT REFERENCES customers ON DELETE CASCADE,
  note TEXT NOT NULL ON CONFLICT IGNORE, PRIMARY KEY (place, customer)
) WITHOUT ROWID;
CREATE TRIGGER t AFTER INSERT ON customers BEGIN SELECT 1; SELECT 2; END;
CREATE TABLE copy (id INTEGER PRIMARY KEY, mail TEXT NOT NULL UNIQUE, name TEXT);
DROP TABLE customers;
ALTER TABLE copy RENAME TO customers;
CREATE INDEX named ON customers (name) WHERE name IS NOT NULL;
CREATE VIEW mails AS SELECT mail AS address FROM customers;
"""


@pytest.fixture(scope="module")
def postgresql():
    with servers.postgresql() as (connection, folder):
        connection.execute(POSTGRESQL)
        yield connection, f"postgresql://{USER}:{quote(PASSWORD, '')}@/postgres?host={folder}"


@pytest.fixture(scope="module")
def mariadb():
    with servers.mariadb() as (cursor, socket):
        for statement in filter(str.strip, MARIADB.split(";")):
            cursor.execute(statement)
        yield f"mysql+pymysql://{USER}:{PASSWORD}@localhost/shop?unix_socket={socket}"


def check(app, database, tables, enums):
    def fingerprinted():
        view = app.view()
        return [view.domain(SchemaDomain).definition(view, name).text for name in tables]

    before = fingerprinted()
    for arguments, derivation in (({}, "ddl"), ({"database": database}, "introspection")):
        answer = app.schema(**arguments)
        assert (answer.state, answer.notes) == (State.READY, ())
        assert {table.name: described(table) for table in answer.tables} == tables
        assert {table.derivation for table in answer.tables} == {derivation}
        listed = app.schema(show=SchemaListing.ENUMS, **arguments).enums
        assert {enum.name: enum.values for enum in listed} == enums
    assert fingerprinted() == before


def test_postgresql(postgresql, indexed_application):
    app = indexed_application({"schema.sql": POSTGRESQL})
    tables = {
        "audit.lines": "order_id* place* order_id>orders.id",
        "customers": "number* mail! Nick Name",
        "orders": "id* customer_id state! tags total! customer_id>customers.number/cascade"
        " unique(customer_id,total)",
        "parts": "o p o+p>audit.lines.order_id+place",
        "totals": "customer_id spent",
    }
    check(app, postgresql[1], tables, {"state": ("new", "held", "paid")})
    orders = app.schema("orders")
    assert orders.tables[0].columns[4].type == "numeric(9,2)"
    assert orders.indexes[0].where == "total > 5::numeric"
    assert [enum.name for enum in orders.enums] == ["state"]
    assert app.schema("totals").tables[0].kind == "view"


def test_mariadb(mariadb, indexed_application):
    tables = {
        "customers": "id* mail! unique(mail)",
        "orders": "id* customer_id state! note! total customer_id>customers.id/set null"
        " index(customer_id) index(state,id)",
    }
    app = indexed_application({"schema.sql": MARIADB})
    check(app, mariadb, tables, {"orders.state": ("new", "it's paid")})


def test_sqlite(indexed_application):
    app = indexed_application({"schema.sql": SQLITE})
    file = app.root / "odd #name?.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(SQLITE)
    before = file.read_bytes()
    tables = {
        "customers": "id* mail! name index(name) unique(mail)",
        "mails": "address",
        "order lines": "place* customer* note! customer>customers.id/cascade",
    }
    check(app, file.name, tables, {})
    assert file.read_bytes() == before


def test_live_tables_join_the_graph_and_outlive_the_process(postgresql, home, tmp_path):
    files = {"shop.py": 'def total(db):\n    return db.run("select total from orders")\n'}
    with application(home, tmp_path, files) as app:
        app.schema(database=postgresql[1])
    with application(home, tmp_path, {}) as app:
        assert [(k.source, k.target, k.confidence) for k in app.links("schema", "foreign_key")] == [
            ("table:audit.lines", "table:orders", 1.0),
            ("table:orders", "table:customers", 1.0),
            ("table:parts", "table:audit.lines", 1.0),
        ]
        assert [use.symbol for use in app.schema("orders").uses] == ["shop.total"]
        assert app.schema(forget=True).tables == ()


def test_a_configured_database_is_read_on_each_request_and_fails_alone(
    postgresql, indexed_application
):
    connection, url = postgresql
    app = indexed_application(
        {"schema.sql": "CREATE TABLE local (id int);", ".env": f"URL='{url}'"}
    )
    app.configure(f"[schema.databases.main]\nurl='env:URL'\nrepo='{app.root}'")
    assert app.schema("orders").tables[0].evidence == "main"
    connection.execute("CREATE TABLE later (id int)")
    assert app.schema("later").state is State.READY
    connection.execute("DROP TABLE later")

    app.write({".env": f"URL=postgresql:///postgres?host={app.root}"})
    answer = app.schema()
    assert answer.state is State.PARTIAL
    assert answer.notes[0].startswith("Cannot read the database main: ")
    assert {"local", "orders"} <= {table.name for table in answer.tables}
    app.write({".env": f"URL={url}"})
    assert app.schema().state is State.READY


def test_credentials_are_never_stored_logged_or_returned(postgresql, mariadb, firsthand, tmp_path):
    (tmp_path / "pyproject.toml").touch()
    said = []
    with firsthand.client(tmp_path) as client:
        for url in (postgresql[1], mariadb):
            said.append(repr(client.schema(database=url)))
            wrong_password, mistyped = url.replace("w0rd", "w0rd2"), url.replace("://", ":/")
            for bad in (
                wrong_password,
                mistyped,
                url.replace("sql", "sq", 1),
                url.partition("//")[2],
            ):
                with pytest.raises(FirsthandError) as raised:
                    client.schema(database=bad)
                said.append(str(raised.value))
        assert client.graph_query(cypher="MATCH (t:DbTable) RETURN t.name").total
    firsthand.stop()
    assert "password authentication failed" in said[1]
    stored = [path.read_bytes() for path in firsthand.home.rglob("*") if path.is_file()]
    for content in (*map(str.encode, said), *stored):
        assert b"w0rd" not in content
        assert USER.encode() not in content


@pytest.mark.parametrize(
    ("url", "name", "user", "password"),
    [
        ("postgres://u:p@h:5/d?schema=public", "postgresql://h:5/d", "u", "p"),
        ("postgresql+asyncpg://u:a@b/c#d?e@h/d", "postgresql://h/d", "u", "a@b/c#d?e"),
        ("jdbc:mariadb://h/d?user=u&password=p@q", "mysql://h/d", "u", "p@q"),
        ("jdbc:mysql://h:3306/d?password=p@q", "mysql://h:3306/d", "", "p@q"),
        ("mysql://u@[::1]:3306/d", "mysql://::1:3306/d", "u", ""),
    ],
)
def test_urls_as_frameworks_write_them(url, name, user, password, tmp_path):
    address = addresses.parse(url, tmp_path)
    assert (address.name, address.user, address.password) == (name, user, password)


def test_a_file_that_is_no_database_is_named(indexed_application):
    app = indexed_application({"notes.db": "Not a database at all, but long enough to be tried."})
    with pytest.raises(FirsthandError, match=r"sqlite:notes\.db: file is not a database"):
        app.schema(database="sqlite:///notes.db")
    with pytest.raises(FirsthandError, match="neither a configured name, a URL nor a file"):
        app.schema(database="missing.db")
    assert not (app.root / "missing.db").exists()
