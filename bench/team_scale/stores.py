"""Makes the stores, by the steps that `remember` and a move to PostgreSQL take."""

import time
from contextlib import closing, contextmanager

from bench import gate_sets
from bench.team_scale.filler import Filler, Made
from firsthand import home as homes
from firsthand import postgresql
from firsthand_authority import server
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive import update
from firsthand_authority.model import ids
from firsthand_authority.model.records import GLOBAL, RepositoryAlias
from firsthand_authority.model.team import OWNER, Member
from firsthand_authority.storage import memories
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.write import remember
from firsthand_gate import settings
from firsthand_gate.models import download
from firsthand_gate.replica.postgres import hnsw
from firsthand_gate.replica.vector_cache import Cache, digest
from tests import postgresql_server
from tests.gate.fixture import in_database
from tests.harness import eventually

ASKED = "web"
# The team's owner, who has a private scope like each other member's.
READER = "member0"
# Where they work: one of the hundred repositories.
REMOTE = "example.org/team/one"
BATCH = 2_000
MEMBERS, REPOSITORIES = 50, 100
SETTINGS = {"shared_buffers": "8GB", "maintenance_work_mem": "2GB", "max_wal_size": "8GB"}
LONG_AGO = gate_sets.NOW.replace(year=2020)


def audience(number):
    """Nine in ten are the team's, and the rest are spread over its members."""
    return f"user:member{number // 10 % MEMBERS}" if number % 10 == 9 else GLOBAL


def repository(number):
    """A third hold everywhere."""
    return ids.make(ids.REPOSITORY, str(number // 3 % REPOSITORIES)) if number % 3 else ""


def fill(home, size, models):
    """The store begins with the memories of one labelled set, which have their real vectors."""
    filler, real = Filler(models), [each.text for each in gate_sets.load(ASKED).memories]
    cache = Cache(homes.folder(home, "gate") / "cache.db")
    space = download.pinned(settings.EMBEDDER)
    reader = Reader("default", "bench", "", "", (GLOBAL,), LONG_AGO)
    with closing(Store(server.store_path(home))) as store:
        with store.reading() as tx:
            stored = tx.value("SELECT count(*) FROM statements")
        for start in range(stored, size, BATCH):
            numbers = range(start, min(start + BATCH, size))
            made = filler.make(numbers)
            if not start:
                made[: len(real)] = map(Made, real, models.embedder.embed(real))
            cache.save(space, {digest(each.text): each.vector for each in made})
            keys = [ids.make(ids.MEMORY, str(number)) for number in numbers]
            with store.writing() as tx:
                for number, key, each in zip(numbers, keys, made, strict=True):
                    where = audience(number), repository(number)
                    where = (GLOBAL, "") if number < len(real) else where
                    fact = remember.Fact(text=each.text, valid_from=LONG_AGO)
                    episode = remember.add_manual_episode(tx, reader, key, fact, *where)
                    remember.state(tx, fact, episode, key)
                update.refresh(tx, keys)
                cache.mark_compared(*map(digest, memories.holding(tx, keys).values()))


@contextmanager
def database_server(folder, **options):
    """One that keeps its data from one step to the next."""
    folder.mkdir(exist_ok=True)
    made = postgresql_server.Server(folder, {**postgresql_server.QUICK, **SETTINGS, **options})
    try:
        made.start() if (folder / "data").exists() else made.create()
        yield made
        with made.superuser() as connection:
            connection.execute("CHECKPOINT")
    finally:
        made.stop()


def warm(database, name):
    """Loads the tables into the database's memory, where a server that has run a while has them."""
    with database.superuser(name) as connection:
        connection.execute("CREATE EXTENSION IF NOT EXISTS pg_prewarm")
        connection.execute(
            """SELECT pg_prewarm(oid) FROM pg_class WHERE relkind IN ('r', 'i', 't')
            AND relnamespace::regnamespace::text IN ('firsthand', 'firsthand_gate', 'pg_toast')"""
        )


def move(installation, database, name):
    """Gives the store a database, and waits until the gate has its copy and its indexes there."""
    with database.superuser() as connection:
        if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).rowcount:
            connection.execute(f"CREATE DATABASE {name} OWNER {postgresql_server.USER}")
    installation.configure(f'{in_database(database.url(name))}[identity]\nuser = "{READER}"\n')
    began = time.perf_counter()

    def done(what):
        print(f"{name}: {what} after {time.perf_counter() - began:.0f} s", flush=True)

    with closing(server.open_store(installation.home)) as store, store.writing() as tx:
        tx.put([Member(READER, OWNER, tx.now)])
        tx.insert(RepositoryAlias(f"remote:{REMOTE}", repository(1), "one"))
        done("moved")
    installation.text("up")
    with postgresql.connect(database.url(name), "bench") as connection:

        def wait(query):
            while not connection.execute(query).fetchone():
                time.sleep(0.5)

        wait("SELECT 1 FROM pg_tables WHERE schemaname = 'firsthand_gate'")
        connection.execute("SET search_path = firsthand_gate")
        wait("SELECT 1 FROM state WHERE is_whole")
        done("read")
        eventually(lambda: not (installation.home / "gate/cache.db").exists(), seconds=3600)
        done("vectors placed")
        large = f"SELECT count(*) FROM shelves WHERE passages >= {hnsw.SMALLEST_INDEXED}"
        wait(f"SELECT 1 FROM ({hnsw.INDEXES}) made WHERE indisvalid HAVING count(*) = ({large})")
        done("indexed")
        connection.execute("ANALYZE")
