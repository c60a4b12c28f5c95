"""Each case is some source, and every `queries` edge that it should give."""

import pytest

from firsthand_indexer.domains.schema import queries
from firsthand_indexer.domains.schema.domain import SchemaDomain
from firsthand_indexer.domains.schema.orm.eloquent import plural
from firsthand_indexer.domains.schema.script_splitter import Statement
from firsthand_indexer.model.nodes import access_of
from tests.indexer.domains.runtime import described

TABLES = {"schema.sql": "CREATE TABLE orders (id int); CREATE TABLE users (id int);"}


def edges(app):
    return {
        f"{link.source.partition('::')[2]} {access_of(link)} {link.target[6:]} {link.derivation}"
        for link in app.links("schema", "queries")
    }


def tables(app):
    return {table.name: described(table) for table in app.schema().tables}


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("SELECT * FROM a JOIN public.b ON a.x = b.x WHERE y = %(y)s", "read a, read b"),
        (
            "INSERT INTO a (x) SELECT x FROM b WHERE y = $1 ON CONFLICT DO NOTHING",
            "read b, write a",
        ),
        ("WITH t AS (DELETE FROM a RETURNING *) SELECT * FROM t", "write a"),
        ("UPDATE a SET x = (SELECT max(x) FROM a) WHERE y = :y::int", "read a, write a"),
        ("UPDATE a SET x = b.x FROM b WHERE a.y = ?", "read b, write a"),
        ("DELETE t FROM `a` t JOIN b ON t.x = b.x", "read b, write a"),
        ("INSERT OR REPLACE INTO a VALUES (?1, @x)", "write a"),
        ("REPLACE INTO a SET x = %s", "write a"),
        ("TRUNCATE TABLE a, b", "write a, write b"),
        ("SELECT extract(year FROM x) FROM a a WHERE y = 'FROM b'", "read a"),
        ("SELECT * FROM a, json_each(a.x), pg_class, {other} WHERE x IN ({})", "read a"),
        ("SELECT * FROM a WHERE", "read a"),
    ],
)
def test_what_a_statement_reads_and_writes(sql, expected):
    found = queries.accesses(Statement(sql, 1), "postgres")
    assert ", ".join(sorted(f"{each.access} {each.table}" for each in found)) == expected


def test_sql_in_python(indexed_application):
    source = '''
        TABLE = "users"
        PURGE = "DELETE FROM orders WHERE id = ?"

        def parted(db):
            db.execute("SELECT o.id"
                       " FROM orders o JOIN " + TABLE + " u ON u.id = o.id")

        def formatted(db, where):
            db.execute(f"""
                -- the newest
                update {TABLE} set id = 1 where {where}
            """)

        def by_constant(db):
            db.execute(PURGE)

        def unfinished(db):
            return "SELECT id FROM orders WHERE id IN ("

        def documented():
            """Select one from users."""
            # db.execute("DELETE FROM users")

        def prose():
            return "Select one from below"

        def named(db):
            return db.table("orders")

        def explained(db):
            orders = parted(db)

        users = Blueprint()

        @app.route("/orders")
        def method(client):
            users.open()
            client.orders()

        def undeclared(db):
            db.execute("CREATE TABLE IF NOT EXISTS notes (id int); DROP TABLE notes")
            db.execute("SELECT * FROM events")
    '''
    app = indexed_application({**TABLES, "shop.py": source})
    assert edges(app) == {
        "PURGE write orders sql",
        "parted read orders sql",
        "parted read users sql",
        "formatted write users sql",
        "by_constant write orders sql_constant",
        "unfinished read orders sql_fragment",
        "documented mention users name_in_string",
        "named mention orders name_in_string",
        "undeclared read events sql",
        "undeclared mention notes name_in_string",
    }
    assert tables(app) == {"events": "", "notes": "id", "orders": "id", "users": "id"}
    for link in app.links("schema", "queries"):
        assert (link.confidence >= 0.8) == (link.derivation in ("sql", "sql_constant"))


def test_sql_in_other_languages(indexed_application):
    files = {
        "a.ts": "function inTs(id) { return sql`SELECT * FROM orders WHERE id = ${id}` }\n"
        "function built() { return knex('users').where({ id: 1 }).update({}) }",
        "a.go": 'package a\nconst q = `-- name: Q :one\nSELECT * FROM "users"`\n'
        'func InGo() { db.Query(q); db.Exec("DELETE " + "FROM orders") }',
        "a.php": "<?php\nfunction inPhp($id) {\n$db->query(<<<SQL\n  UPDATE\n  orders\n"
        "  SET id = $id\n  SQL);\n$db->query('SELECT * FROM users WHERE id = ' . $id);\n}",
        "A.java": 'class A { void inJava() { run("INSERT INTO orders " + "VALUES (?)"); } }',
        "a.rb": "def in_ruby\n  run <<~SQL\n    SELECT * FROM users WHERE id = #{id}\n  SQL\nend\n",
        "a.rs": 'fn in_rust() { query!(r#"SELECT * FROM orders"#); }',
        "tests/test_a.py": 'def test_a(db):\n    db.run("SELECT 1 FROM users, unknown")\n',
    }
    assert edges(indexed_application({**TABLES, **files})) == {
        "inTs read orders sql",
        "built write users query_builder",
        "q read users sql",
        "InGo read users sql_constant",
        "InGo write orders sql",
        "inPhp write orders sql",
        "inPhp read users sql",
        "A.inJava write orders sql",
        "in_ruby read users sql",
        "in_rust read orders sql",
        "test_a read users sql",
    }


def test_named_queries(indexed_application):
    files = {
        "queries.sql": "-- name: drop-order!\nDELETE FROM orders WHERE id = :id;",
        "shop.py": "def cancel(db):\n    queries.drop_order(db, id=1)\n",
    }
    assert edges(indexed_application({**TABLES, **files})) == {"cancel write orders named_query"}


def test_sqlalchemy(indexed_application):
    models = """
        from sqlalchemy import Column, ForeignKey, Integer, Table
        class Keyed:
            id: Mapped[int] = mapped_column(primary_key=True)
        class Customer(Keyed, Base):
            __tablename__ = "customers"
            mail: Mapped[str | None] = mapped_column("email", unique=True)
            name: Mapped[str]
            bought: Mapped[list["Order"]] = relationship()
        class Vip(Customer):
            pass
        class OrderLine(db.Model):
            id = db.Column(db.Integer, primary_key=True)
            buyer = db.Column(db.ForeignKey(Customer.id, ondelete="CASCADE"), nullable=False)
            __table_args__ = (UniqueConstraint("id", "buyer"),)
        class Hero(SQLModel, table=True):
            id: int = Field(primary_key=True)
            fan: int | None = Field(foreign_key="customers.id")
        likes = Table("likes", metadata, Column("who", Integer, ForeignKey("customers.id")))
    """
    code = """
        from models import Customer, OrderLine, Vip, likes
        def find(session):
            return session.scalars(select(Customer).where(Customer.id == 1))
        def add(session):
            session.add(OrderLine(id=1))
        def rename(session):
            found = session.get(Vip, 1)
            found.name = "x"
            session.commit()
        def clear():
            (OrderLine.query
                .filter_by(note=")")
                .delete())
        def reset(session):
            session.query(Customer).filter(Customer.id == 1).update({})
        def like(session):
            session.execute(likes.insert())
        def greet(customer: Customer):
            return customer.name
    """
    app = indexed_application({"models.py": models, "shop.py": code})
    assert tables(app) == {
        "customers": "id* email name! unique(email)",
        "hero": "id* fan fan>customers.id",
        "likes": "who who>customers.id",
        "order_line": "id* buyer! buyer>customers.id/cascade unique(id,buyer)",
    }
    assert {edge for edge in edges(app) if edge[0].islower() and "define" not in edge} == {
        "find read customers orm",
        "add write order_line orm",
        "rename read customers orm",
        "rename write customers orm",
        "clear write order_line orm",
        "reset write customers orm",
        "reset read customers orm",
        "like write likes orm",
        "greet mention customers orm_reference",
    }


def test_django(indexed_application):
    files = {
        "settings.py": 'AUTH_USER_MODEL = "people.Person"',
        "accounts/apps.py": 'class People(AppConfig):\n    label = "people"',
        "accounts/models.py": "class Person(AbstractUser):\n    pass",
        "shop/models/__init__.py": """
            from django.db import models
            class Dated(models.Model):
                made = models.DateTimeField(null=True)
                class Meta:
                    abstract = True
            class Order(Dated):
                buyer = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE)
                similar = models.ManyToManyField("self")
                class Meta:
                    db_table = "orders"
                    unique_together = [("buyer", "made")]
            class Gift(Order):
                note = models.TextField(db_column="text")
            class Recent(Order):
                class Meta:
                    proxy = True
        """,
        "shop/views.py": """
            from shop.models import Gift, Order, Recent
            def listed():
                return Recent.objects.filter(made=1)
            def cancel():
                order = get_object_or_404(Order, pk=1)
                order.delete()
            def give():
                try:
                    Gift.objects.get_or_create()
                except Gift.DoesNotExist:
                    pass
            class Form(ModelForm):
                class Meta:
                    model = Gift
        """,
    }
    app = indexed_application(files)
    assert tables(app) == {
        "orders": "id* made buyer_id! buyer_id>people_person.id unique(buyer_id,made)",
        "orders_similar": "id* from_order_id! to_order_id! from_order_id>orders.id"
        " to_order_id>orders.id",
        "people_person": "id*",
        "shop_gift": "order_ptr_id* text! order_ptr_id>orders.id",
    }
    assert edges(app) == {
        "Person define people_person orm_model",
        "Order define orders orm_model",
        "Recent define orders orm_model",
        "Gift define shop_gift orm_model",
        "listed read orders orm",
        "cancel read orders orm",
        "cancel write orders orm",
        "give write shop_gift orm",
        "Form read shop_gift orm",
    }


def test_prisma(indexed_application):
    schema = """
        model User {
          id     Int     @id @default(autoincrement())
          role   Role    @default(ADMIN) // model Gone {
          mail   String? @unique @map("email")
          lines  OrderLine[]
          liked  OrderLine[] @relation("Likes")
          @@map("users")
        }
        model OrderLine {
          place  Int
          userId Int    @map("user_id")
          user   User   @relation(fields: [userId], references: [id], onDelete: SetNull)
          fans   User[] @relation("Likes")
          @@id([place, userId])
        }
        enum Role {
          ADMIN
          GUEST @map("guest")
        }
    """
    code = """
        export const find = () => prisma.user
          .findUniqueOrThrow({})
        export function add(tx) { tx.orderLine.createMany({}); other.thing.create({}) }
        // prisma.user.delete({})
    """
    app = indexed_application({"prisma/schema.prisma": schema, "shop.ts": code})
    found = tables(app)
    assert found.pop("_Likes").startswith("A! B! A>OrderLine.")
    assert found == {
        "OrderLine": "place* user_id* user_id>users.id/set null",
        "users": "id* role! email unique(email)",
    }
    assert app.schema("users").enums[0].values == ("ADMIN", "guest")
    assert edges(app) == {"find read users orm", "add write OrderLine orm"}


def test_eloquent(indexed_application):
    def model(name, body=""):
        return (
            "<?php namespace App\\Models; use Illuminate\\Database\\Eloquent\\Model;\n"
            f"class {name} extends Model {{\n{body}\n}}"
        )

    files = {
        "app/Models/Category.php": model("Category", "function f() { static::create([]); }"),
        "app/Models/Order.php": model("Order", "protected $table = 'sales';"),
        "app/Shop.php": """<?php namespace App;
            use App\\Models\\Category;
            class Shop {
                function find() { return Category::where('a', 1)->get(); }
                function add() { \\App\\Models\\Order::firstOrCreate([]); }
                function remove(Category $category) { $category->delete(); }
                function raw() { return DB::table('sales')->count(); }
            }
        """,
        "database/migrations/2024_01_sales.php": """<?php
            return new class extends Migration {
                function up() {
                    Schema::create('sales', function (Blueprint $table) {
                        $table->id();
                        $table->foreignId('category_id')->constrained()->cascadeOnDelete();
                        $table->string('note')->nullable()->unique();
                        $table->string('old');
                    });
                    Schema::table('sales', fn (Blueprint $table) => $table->dropColumn('old'));
                }
                function down() { Schema::drop('sales'); }
            };
        """,
    }
    app = indexed_application(files)
    assert tables(app) == {
        "categories": "",
        "sales": "id* category_id! note category_id>categories./cascade unique(note)",
    }
    assert edges(app) == {
        "Category define categories orm_model",
        "Order define sales orm_model",
        "Category.f write categories orm",
        "Shop.find read categories orm",
        "Shop.add write sales orm",
        "Shop.remove write categories orm",
        "Shop.raw read sales query_builder",
    }


@pytest.mark.parametrize(
    "pair", ["order_status order_statuses", "day days", "person people", "box boxes", "news news"]
)
def test_plurals(pair):
    word, expected = pair.split()
    assert plural(word) == expected


def test_edges_follow_edits_and_reach_impact(indexed_application):
    code = 'def load(db):\n    db.run("SELECT * FROM {}")\ndef serve(db):\n    load(db)\n'
    app = indexed_application({**TABLES, "shop.py": code.format("orders")})
    assert edges(app) == {"load read orders sql"}
    app.write({"shop.py": code.format("users")})
    view = app.view()
    affected = view.domain(SchemaDomain).impact(view, view.find("serve"), [])
    assert [link.target for link in affected] == ["table:users"]
