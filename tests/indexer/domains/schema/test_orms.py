"""Each ORM's tables, and the code that reads and writes them."""

import pytest

from firsthand_indexer.navigation import reach
from tests.indexer.domains.runtime import described


@pytest.fixture
def check(indexed_application):
    def check(files, tables, uses):
        app = indexed_application(files)
        assert {each.name: described(each) for each in app.schema().tables} == tables
        found = {
            f"{link.source.partition('::')[2]} {link.detail.split()[0]}s {link.target[6:]}"
            for link in app.links("schema", "queries")
            if link.confidence >= 0.8 and not link.detail.startswith("define")
        }
        assert found == {line.strip() for line in uses.strip().splitlines()}
        return app

    return check


def test_drizzle(check):
    files = {
        "schema.ts": """
            import { pgTable, pgTableCreator } from "drizzle-orm/pg-core"
            const stamps = { madeAt: timestamp("made_at") }
            const prefixed = pgTableCreator((name) => `shop_${name}`)
            export const boats = pgTable("boats", { id: serial("id").primaryKey(), ...stamps })
            export const logs = prefixed("logs", (t) => ({
              boatId: t.integer("boat_id").references(() => boats.id, { onDelete: "cascade" }),
              day: t.date().notNull(),
            }), (t) => [uniqueIndex("one").on(t.boatId, t.day)])
        """,
        "use.ts": """
            import { boats, logs } from "./schema"
            async function add(db) { await db.insert(logs).values({}) }
            function list(db) { return db.select().from(boats).where(eq(boats.id, 1)) }
            function related(db) { return db.query.logs.findMany() }
        """,
    }
    tables = {
        "boats": "id* made_at",
        "shop_logs": "boat_id day! boat_id>boats.id/cascade unique(boat_id,day)",
    }
    check(files, tables, "add writes shop_logs\nlist reads boats\nrelated reads shop_logs")


def test_typeorm(check):
    files = {
        "base.ts": "export abstract class Base { @PrimaryGeneratedColumn() id: number }",
        "models.ts": """
            import { Base } from "./base"
            @Entity("people") export class Person extends Base {
              @Column({ name: "full_name", nullable: true }) name: string
              plain: string
              @ManyToMany(() => BlogPost) @JoinTable() likes: BlogPost[]
            }
            @Entity() export class BlogPost extends Base { @ManyToOne(() => Person) author: Person }
        """,
        "service.ts": """
            import { Person, BlogPost } from "./models"
            class Service {
              constructor(private people: Repository<Person>) {}
              one() { return this.people.findOneBy({}) }
              add(p) { this.people.save(p) }
              draft() { return new BlogPost() }
              drop() { this.manager.delete(BlogPost, 1) }
            }
        """,
    }
    tables = {
        "people": "id* full_name",
        "blog_post": "id* authorId authorId>people.id",
        "people_likes_blog_post": "peopleId! blogPostId!"
        " blogPostId>blog_post.id peopleId>people.id",
    }
    uses = "Service.one reads people\nService.add writes people\nService.drop writes blog_post"
    check(files, tables, uses)


def test_jpa(check):
    files = {
        "Owner.java": """
            @Entity @Table(name = "owners") class Owner {
                static final int MOST = 1;
                @Id Long id;
                @Column(nullable = false) String lastName;
                @Transient String note;
                @Embedded Address address;
                @OneToMany(mappedBy = "owner") Set<PetAnimal> pets;
            }
        """,
        "Address.java": "@Embeddable class Address { String city; }",
        "PetAnimal.java": "@Entity class PetAnimal { @Id long id; @ManyToOne Owner owner; }",
        "Owners.java": """
            interface Owners extends JpaRepository<Owner, Long> {
                @Query("SELECT p FROM PetAnimal p JOIN p.owner o") List<Object> pets();
            }
        """,
        "Service.java": """
            class Service {
                private final Owners all;
                void find() { all.findByLastName("a"); }
                void drop() { this.all.deleteById(1); }
            }
        """,
    }
    tables = {"owners": "id* last_name! city", "pet_animal": "id* owner_id owner_id>owners.id"}
    uses = "Owners.pets reads pet_animal\nService.find reads owners\nService.drop writes owners"
    check(files, tables, uses)


def test_entity_framework(check):
    files = {
        "Db.cs": """
            class ShopContext : DbContext {
                public DbSet<Todo> Todos => Set<Todo>();
                public DbSet<Tag> Tags { get; set; }
                void OnModelCreating(ModelBuilder b) { b.Entity<Tag>().ToTable("labels"); }
            }
        """,
        "Todo.cs": """
            class Todo {
                public int Id { get; set; }
                [Column("text")] public string? Title { get; set; }
                public bool IsLong => true;
                public List<Tag> Tags { get; set; }
            }
            class Tag { [Key] public int Code { get; set; } public Todo Todo { get; set; } }
        """,
        "Api.cs": """
            class Api {
                void List() { db.Tags.Where(t => true).ToList(); todo.Tags.Clear(); }
                void Done() { var t = db.Todos.Find(1); t.Title = ""; db.SaveChanges(); }
            }
        """,
    }
    tables = {"Todos": "Id* text", "labels": "Code* TodoId TodoId>Todos.Id"}
    app = check(files, tables, "Api.List reads labels\nApi.Done reads Todos\nApi.Done writes Todos")
    snapshot = """
        class Last : ModelSnapshot {
            void BuildModel(ModelBuilder m) {
                m.Entity("Shop.Todo", b => {
                    b.Property<int>("Id");
                    b.Property<string>("Title").IsRequired().HasColumnName("name");
                    b.HasKey("Id");
                    b.ToTable("todo");
                });
            }
        }
    """
    app.write({"Migrations/Last.cs": snapshot})
    (table,) = app.schema("todo").tables
    assert (table.derivation, described(table)) == ("migration", "Id* name!")


def test_gorm_and_sqlx(check):
    files = {
        "go.mod": "module example.com/shop",
        "models.go": """
            package shop
            type Person struct {
                gorm.Model
                Email string `json:"e" gorm:"column:mail;not null;unique"`
                Cache string `gorm:"-"`
                Tags []Tag `gorm:"many2many:person_tags"`
                secret string
            }
            type Tag struct { ID uint }
            func (Tag) TableName() string { return "labels" }
            func migrate() { db.AutoMigrate(&Tag{}) }
            func list() {
                var people []Person
                db.Where("a").Find(&people)
            }
            func rename() { db.Model(&Tag{}).Where("a").Update("b", 1) }
            func build() Person { return Person{} }
            func raw() { x.Get(&n, `SELECT count(*) FROM labels WHERE id = $1`) }
        """,
        "a.rs": 'fn wipe() { sqlx::query!(r#"delete from people where id = $1"#, id); }',
    }
    tables = {
        "people": "id* created_at updated_at deleted_at mail! unique(mail)",
        "labels": "id*",
        "person_tags": "person_id! tag_id! person_id>people.id tag_id>labels.id",
    }
    uses = "list reads people\nrename writes labels\nraw reads labels\nwipe writes people"
    check(files, tables, uses)


def test_active_record(check):
    files = {
        "db/schema.rb": """
            ActiveRecord::Schema[7.1].define(version: 1) do
              create_table "people" do |t|
                t.string "name", null: false
                t.index ["name"], unique: true
              end
              create_table "stories", id: false do |t|
                t.references :person
              end
              add_foreign_key "stories", "people", on_delete: :cascade
            end
        """,
        "app/models/person.rb": """
            class Person < ApplicationRecord
              has_many :stories
              def publish
                stories.create!(a: 1)
                update!(a: 2)
              end
            end
        """,
        "app/models/story.rb": "class Story < ApplicationRecord\nend",
        "app/use.rb": """
            def rename
              @person = Person.find(1)
              @person.save
            end
            def form
              Story.new
            end
        """,
    }
    tables = {
        "people": "id* name! unique(name)",
        "stories": "person_id person_id>people.id/cascade",
    }
    uses = "rename reads people\nrename writes people"
    check(files, tables, "Person.publish writes stories\nPerson.publish writes people\n" + uses)


def test_sources_that_disagree_are_shown(indexed_application):
    app = indexed_application(
        {
            "init.sql": "CREATE TABLE boats (id serial primary key, old text);",
            "versions/a.py": """
                revision = "2"
                down_revision = "1"
                def upgrade(): op.drop_column("boats", "old")
            """,
            "versions/b.py": """
                revision = "1"
                down_revision = None
                def upgrade(): op.add_column("boats", sa.Column("hull_no", sa.Text()))
            """,
            "models.py": """
                class Boat(Base):
                    __tablename__ = "boats"
                    id = Column(Integer, primary_key=True)
                    hull_no = Column(Text)
            """,
        }
    )
    (table,) = app.schema("boats").tables
    others = "models.py:2 (orm) and versions/b.py:4 (migration)"
    assert described(table) == "id* old hull_no"
    assert table.disagreements == (
        f"old: in init.sql:1 (ddl), but not in {others}",
        f"hull_no: in {others}, but not in init.sql:1 (ddl)",
    )


def test_a_migrations_way_back_is_not_replayed(indexed_application):
    source = """
        class M {
          async up(q) { q.query(`CREATE TABLE a (b int, c int)`); q.query(`ALTER TABLE a DROP c`) }
          async down(q) { q.query(`ALTER TABLE a ADD d int`); q.query(`DROP TABLE a`) }
        }
    """
    (table,) = indexed_application({"migrations/1.ts": source}).schema().tables
    assert described(table) == "b"


def test_a_change_to_a_models_field_reaches_the_tables_queries(indexed_application):
    source = """
        from sqlmodel import SQLModel
        class Base(SQLModel):
            title: str
        class Item(Base, table=True):
            id: int
        def listed(): return select(Item)
    """
    view = indexed_application({"app.py": source}).view()
    found = reach.dependants(view, view.find("title"))
    assert [(each.symbol.name, each.link.derivation) for each in found] == [("listed", "column")]


def test_a_seeder_that_names_a_model_again_and_again_is_judged_by_its_first_uses(check):
    lines = "p := Person{}\ndb.Create(&p)\n" * 300
    files = {"a.go": f"package a\ntype Person struct {{ gorm.Model }}\nfunc seed() {{\n{lines}}}"}
    check(files, {"people": "id* created_at updated_at deleted_at"}, "seed writes people")
