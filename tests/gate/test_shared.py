"""The copy in PostgreSQL: it answers as the one in memory does, and gates can share it."""

import random
import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import psycopg
import pytest

from firsthand.errors import FirsthandError, Refused, Unavailable
from firsthand.messages.feed import ChangesResponse, FeedCursor, FeedEpisode, FeedMemory
from firsthand.messages.lifecycle import ServiceState
from firsthand.messages.memory import Episode, Memory
from firsthand.messages.recall import GateCacheService, SweepCacheRequest
from firsthand.messages.store import PurgeRequest, PurgeService
from firsthand.messages.team import FoundTeamRequest, TeamService
from firsthand_gate import server as gate_server
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.index import Index
from firsthand_gate.replica.postgres import database as databases
from firsthand_gate.replica.postgres import embedding, hnsw, pages, postings, shared
from firsthand_gate.replica.postgres.corpus import SharedCorpus
from firsthand_gate.replica.retriever import EPISODES, MEMORIES, Among
from firsthand_gate.replica.vector_cache import Cache, digest
from tests import postgresql_server
from tests.gate.fixture import WORDS_ONLY, in_database, running
from tests.gate.fixture import Memory as Client
from tests.harness import eventually

WORDS = [f"w{number}x" for number in range(40)]


class Hashed:
    """Models whose vectors depend on the text alone. It notes what it is asked to embed."""

    def __init__(self, space="hashed", dimensions=16):
        self.space, self.dimensions, self.embedder, self.asked = space, dimensions, self, []

    def embed(self, texts):
        self.asked += texts
        return [self.of(text) for text in texts]

    def of(self, text):
        made = np.random.default_rng(list(digest(text))).normal(size=self.dimensions)
        return (made / np.linalg.norm(made)).astype(np.float16).astype(np.float32)

    def reads_script(self, _text):
        return True


class Copy:
    """A gate's tables, fed by hand."""

    def __init__(self, url):
        self.database = databases.Database(url, hnsw.SESSION)
        self.cursor, self.models = FeedCursor(), Hashed()
        self.close = self.database.close

    def put(self, *fed, removed=(), epoch="", more=False):
        end = FeedCursor(epoch=epoch or self.cursor.epoch or "a", position=self.cursor.position + 1)
        page = ChangesResponse(
            memories=tuple(each for each in fed if isinstance(each, FeedMemory)),
            episodes=tuple(each for each in fed if isinstance(each, FeedEpisode)),
            removed=tuple(removed),
            cursor=end,
            more=more,
        )
        self.cursor = pages.apply(self.database, self.cursor, page).cursor

    def search(self, *audiences):
        assert embedding.use_space(self.database, self.models)
        ((reading,),) = self.database.rows("SELECT reading FROM state")
        corpus = SharedCorpus(self.database, reading, self.models, "")
        list(corpus.embed_all(audiences))
        return corpus.retriever(audiences)

    def count(self, table):
        return self.database.rows(f"SELECT count(*) FROM {table}")[0][0]


@pytest.fixture
def copy(database_url):
    with closing(Copy(database_url)) as made:
        yield made


def fact(key, text, audience="global", **fields):
    return FeedMemory(memory=Memory(id=key, text=text), audience=audience, **fields)


def owners(passages):
    return [each.owner for each in passages]


def test_every_search_gives_what_the_embedded_copy_gives(copy, monkeypatch):
    monkeypatch.setattr(postings, "BLOCK_PASSAGES", 16)
    chance, catalog = random.Random(0), Catalog()

    def text():
        return " ".join(chance.choices(WORDS, k=chance.choice((3, 20, 300)))) + " é\0"

    texts = [text() for _ in range(200)]
    for _ in range(8):
        *numbers, gone = chance.sample(range(60), 20)
        page = []
        for number in numbers:
            where = {
                "audience": chance.choice("aaabc"),
                "repository": chance.choice(("", "r", "s")),
            }
            said = f"{number} {texts[chance.choice((number, number + 100))]}"
            if number % 4:
                page.append(fact(str(number), said, entities=(f"n{number % 5}",), **where))
                catalog.put_memory(page[-1])
            else:
                page.append(FeedEpisode(episode=Episode(id=str(number), excerpt=said), **where))
                catalog.put_episode(page[-1])
        catalog.remove(str(gone))
        copy.put(*page, removed=[str(gone)])
        copy.search("a")
    index = Index(catalog, models=Hashed())
    list(index.embed_all("ab"))
    ours, theirs = copy.search("a", "b"), index.retriever(("a", "b"))
    keys = list(map(str, range(60)))
    for key in keys:
        record = theirs.record(key)
        assert ours.record(key) == (record and replace(record, rows=()))
        assert ours.passages(key) == theirs.passages(key)
    assert ours.about(["n1"]) == set(filter(theirs.record, theirs.about(["n1"])))
    for word in WORDS[:10]:
        for ask in ("count", "specificity", "openings"):
            assert getattr(ours, ask)(word) == getattr(theirs, ask)(word)
        vector, weights = Hashed().of(word), dict.fromkeys(chance.sample(WORDS, 4), 0.5)
        for among in (MEMORIES, EPISODES, Among(repository="r"), Among(ids=keys[:20])):
            assert ours.nearest(vector, 5, among) == theirs.nearest(vector, 5, among)
            assert set(ours.holding(word, 99, among)) == set(theirs.holding(word, 99, among))
            found = dict(ours.by_words(weights, 99, among))
            expected = dict(theirs.by_words(weights, 99, among))
            assert found.keys() == expected.keys()
            assert among not in (MEMORIES, EPISODES) or found == pytest.approx(expected)


def test_a_small_scope_and_a_small_repository_are_found_beside_an_indexed_one(copy, monkeypatch):
    monkeypatch.setattr(hnsw, "SMALLEST_INDEXED", 100)
    copy.put(*(fact(f"g{n}", f"{n} " + "x" * 20, repository="busy") for n in range(400)))
    quiet = [f"Elsewhere {number}." for number in range(40)]
    copy.put(fact("mine", "Private.", "one", repository="busy"))
    copy.put(*(fact(text, text, repository="quiet") for text in quiet))
    store = copy.search("global", "one")
    hnsw.build_missing(copy.database)
    assert [is_valid for _, is_valid in copy.database.rows(hnsw.INDEXES)] == [True]
    assert owners(store.nearest(Hashed().of("Private."), 1, MEMORIES)) == ["mine"]
    # A search that may hardly look around stands for an index that is far larger.
    copy.database.rows("SET hnsw.max_scan_tuples = 1")
    copy.database.rows("SET hnsw.ef_search = 5")
    for vector in map(Hashed().of, WORDS):
        cosines = {text: Hashed().of(text) @ vector for text in quiet}
        expected = sorted(quiet, key=cosines.get, reverse=True)[:2]
        assert owners(store.nearest(vector, 2, Among(repository="quiet"))) == expected
    copy.database.rows("SELECT pg_stat_force_next_flush()")
    scans = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname LIKE 'near%'"
    eventually(lambda: copy.database.rows(scans)[0][0])


def test_a_page_that_another_gate_has_applied_is_left(copy):
    copy.put(fact("m", "Old."))
    before = copy.cursor
    copy.put(fact("m", "New."))
    after, copy.cursor = copy.cursor, before
    copy.put(fact("m", "Late."))
    assert (copy.cursor, copy.search("global").record("m").memory.text) == (after, "New.")


def test_a_new_epoch_hides_what_it_has_not_met_and_embeds_nothing_again(copy):
    copy.put(fact("kept", "A rule."), fact("purged", "A secret."))
    copy.search("global")
    copy.models.asked.clear()
    copy.put(fact("kept", "A rule."), epoch="b", more=True)
    store = copy.search("global")
    assert (store.record("purged"), store.holding("secret", 5, MEMORIES)) == (None, [])
    copy.put()
    assert [copy.count(each) for each in ("records", "passages", "vectors")] == [1, 1, 1]
    assert (copy.search("global").count("secret"), copy.models.asked) == (0, [])
    assert copy.count("holders") == copy.count("postings")


def test_two_gates_embed_each_passage_once(copy, database_url):
    texts = [f"{number} " + "long " * 100 for number in range(30)]
    copy.put(*(fact(text, text) for text in texts))
    embedding.use_space(copy.database, copy.models)
    both = threading.Barrier(2)

    class Slow(Hashed):
        def embed(self, texts):
            if not self.asked:
                both.wait(30)
            return super().embed(texts)

    with closing(Copy(database_url)) as other:
        copy.models, other.models = Slow(), Slow()
        thread = threading.Thread(target=other.search, args=("global",))
        thread.start()
        copy.search("global")
        thread.join()
    assert other.models.asked
    assert sorted(copy.models.asked + other.models.asked) == sorted(texts)


def test_another_embedder_takes_over_only_when_the_first_is_unused(copy, monkeypatch):
    copy.put(fact("m", "A rule."))
    copy.search("global")
    copy.models = Hashed("longer", 24)
    assert not embedding.use_space(copy.database, copy.models)
    assert (embedding.embed_batch(copy.database, copy.models), copy.count("vectors")) == (0, 1)
    monkeypatch.setattr(embedding, "UNUSED_SECONDS", 0.0)
    assert len(copy.search("global").passages("m")[0].vector) == 24


def test_the_vectors_from_before_a_move_are_taken_over(copy, tmp_path):
    cache = Cache(tmp_path / "cache.db")
    cache.save("hashed", {digest("Old."): Hashed().of("Old.")})
    cache.mark_compared(digest("old"))
    copy.put(fact("old", "Old."), fact("new", "New."))
    embedding.use_space(copy.database, Hashed())
    list(embedding.inherit(copy.database, copy.models, tmp_path / "cache.db"))
    assert owners(copy.search("global").nearest(Hashed().of("Old."), 1, MEMORIES)) == ["old"]
    assert (copy.models.asked, copy.count("uncompared")) == (["New."], 1)
    assert not list(tmp_path.iterdir())


def test_a_purge_during_a_move_keeps_the_other_vectors(copy, database_url, tmp_path):
    path = tmp_path / "cache.db"
    Cache(path).save("hashed", {digest("Old."): Hashed().of("Old.")})
    copy.put(fact("old", "Old."))
    loader = SimpleNamespace(models=copy.models, status=SimpleNamespace(detail=""))
    replica = shared.SharedReplica(database_url, path, None, loader, None)
    replica.sweep()
    replica.stop()
    assert (copy.count("vectors"), path.exists()) == (1, False)


def test_a_newer_release_reads_the_feed_again_and_a_newer_layout_is_refused(copy, database_url):
    copy.put(fact("m", "A rule."))
    copy.database.rows("UPDATE state SET release = '0.2.9'")
    with closing(Copy(database_url)) as newer:
        assert newer.database.rows("SELECT epoch, is_whole FROM state") == [("", False)]
    copy.database.rows("UPDATE state SET layout = 99")
    with pytest.raises(Refused, match="Upgrade this machine"):
        Copy(database_url).count("records")


def test_a_database_without_pgvector_says_what_to_do(postgres):
    with postgres.database("TEMPLATE template0") as url, pytest.raises(Refused, match="CREATE EXT"):
        Copy(url).count("records")


def beside(memory, stack):
    """Another gate on the same store."""
    return Client(
        memory.home,
        SimpleNamespace(handlers=()),
        stack.enter_context(gate_server.opened(memory.home)),
    )


def test_two_gates_with_models_see_each_write_and_link_a_conflict(home, database_url):
    with running(home, in_database(database_url)) as first, ExitStack() as stack:
        second = beside(first.loaded(), stack).loaded()
        said = first.add("The staging database listens on port 5433.")
        for gate in (second, first):
            assert gate.given("Which port does the staging database listen on?") == (
                "STRONG",
                [said],
            )
        other = first.add("The staging database listens on port 6543.")
        eventually(lambda: first.get_memory(said).memory.conflicts == (other,))


@pytest.mark.parametrize(
    ("method", "rereadings"), [(PurgeService.purge, 1), (TeamService.purge_own, 0)]
)
def test_a_purge_leaves_no_byte_in_the_gates_files(
    home, postgres, database_url, method, rereadings
):
    settings = f'{in_database(database_url)}{WORDS_ONLY}[identity]\nuser = "one"\n'
    with running(home, settings) as memory:
        memory.call(TeamService.found_team, FoundTeamRequest())
        memory.add("The hatch opens with xyzzyplugh.", scope="user")
        memory.add("The door opens with keptword.")
        assert memory.given("xyzzyplugh")[1]
        with psycopg.connect(database_url) as connection:
            ((first,),) = connection.execute("SELECT reading FROM firsthand_gate.state")
        memory.call(method, PurgeRequest(containing="xyzzyplugh"))
        assert memory.given("xyzzyplugh") == ("MISS", [])
        memory.call(GateCacheService.sweep_cache, SweepCacheRequest())
        with postgres.superuser() as connection:
            connection.execute("CHECKPOINT")
        with psycopg.connect(database_url) as connection:
            ((last,),) = connection.execute("SELECT reading FROM firsthand_gate.state")
            ((folder,),) = connection.execute(
                "SELECT oid FROM pg_database WHERE datname = current_database()"
            )
        files = (postgres.folder / f"data/base/{folder}").iterdir()
        left = b"".join(path.read_bytes() for path in files)
    assert (b"keptword" in left, b"xyzzyplugh" in left) == (True, False)
    assert last - first == rereadings


def test_after_a_failover_the_gate_has_what_the_store_has(home):
    with (
        postgresql_server.running() as server,
        server.database() as url,
        running(home, in_database(url) + WORDS_ONLY) as memory,
    ):
        kept = memory.add("The hatch opens at noon.")
        server.copy_as_standby()
        for number in range(3):
            lost = memory.add(f"The hatch has {number} bolts.")
        assert lost in memory.given("hatch 2 bolts")[1]
        server.fail_over()
        with pytest.raises(FirsthandError):
            memory.add("The hatch is written to a standby.")
        with server.superuser() as connection:
            connection.execute("SELECT pg_promote()")
        later = memory.add("The hatch is red.")
        assert sorted(memory.given("hatch")[1]) == sorted([kept, later])


def test_lost_connections_and_dropped_tables_are_never_a_miss(home, database_url, monkeypatch):
    monkeypatch.setattr(shared, "ROUND_SECONDS", 0.2)
    with (
        running(home, in_database(database_url) + WORDS_ONLY) as memory,
        psycopg.connect(database_url, autocommit=True) as connection,
    ):
        said = memory.add("The hatch opens at noon.")

        def answers():
            try:
                answer = memory.recall("hatch")
            except Unavailable:
                return False
            assert answer.leads or "partial" in " ".join(answer.reasons)
            return [each.id for each in answer.leads] == [said]

        assert answers()
        connection.execute(
            """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
            WHERE datname = current_database() AND application_name LIKE 'firsthand-gate%'"""
        )
        assert answers()
        connection.execute("DROP SCHEMA firsthand_gate CASCADE")
        eventually(answers)
        assert memory.state().state is ServiceState.READY
