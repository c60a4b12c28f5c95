"""What only the PostgreSQL back end does. The other files' tests run on it too."""

import random
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import timedelta

import psycopg
import pytest

from firsthand import postgresql
from firsthand.errors import BadInput, Corrupt, Refused, Unavailable
from firsthand_authority import health
from firsthand_authority.access import limits
from firsthand_authority.extraction import Extractor, queue
from firsthand_authority.extraction.queue import Fact
from firsthand_authority.model.records import Tombstone
from firsthand_authority.server import store_path
from firsthand_authority.storage import changes
from firsthand_authority.storage.postgres import copying, database, moving, scrubbing
from tests.authority.fixture import Authority, emptied, span
from tests.authority.lived_in import answers, fill
from tests.harness import eventually
from tests.model_server import model_server


@pytest.fixture
def url(reused_database):
    return emptied(reused_database)


@pytest.fixture
def start(tmp_path, url):
    """Opens an authority on the one database, in the home of that name."""
    with ExitStack() as stack:
        yield lambda name, url=url: stack.enter_context(
            closing(Authority(tmp_path / name, database=url))
        )


def followed(authority, cursor):
    page = authority.changes(cursor)
    return [each.memory.text for each in page.memories], page.cursor


def test_both_back_ends_have_the_same_tables(start, other):
    with other.store.reading() as file, start("one").store.reading() as tx:
        expected = {name: set(each.split(", ")) for name, each in copying.tables(file).items()}
        rows = tx.execute(
            """SELECT table_name, array_agg(format('"%s"', column_name))
            FROM information_schema.columns WHERE table_schema = 'firsthand'
                AND table_name !~ '^state$|_words$' GROUP BY table_name"""
        )
        assert {name: set(columns) for name, columns in rows} == expected


def test_a_store_moves_in_whole_and_leads_back(start, other, tmp_path):
    fill(other)
    before, export, cursor = answers(other), other.exported(), other.changes().cursor
    other.close()
    moved = start("other")
    moved.now, moved.repository = other.now, other.repository
    assert (answers(moved), moved.exported()) == (before, export)
    assert moved.changes(cursor).cursor.epoch != cursor.epoch
    (kept,) = moved.store.folder.iterdir()
    assert moved.purge(containing="Round once", dry_run=True).backups == (str(kept),)
    moved.remember("Written afterwards.")
    with closing(Authority(tmp_path / "back", moved.now)) as back:
        back.imported(moved.exported())
        assert back.exported() == moved.exported()


def test_a_move_that_breaks_off_is_done_at_the_next_use(start, other, monkeypatch):
    other.remember("Kept.")
    other.close()
    moved, copy_in = start("other"), copying._copy_in
    with monkeypatch.context() as patch:
        patch.setattr(
            copying, "_copy_in", lambda tx, to, rows: "beliefs" in to or copy_in(tx, to, rows)
        )
        with pytest.raises(Corrupt, match="beliefs differs"):
            moved.texts()
    assert start("second").texts() == []
    with monkeypatch.context() as patch:
        patch.setattr(moving, "set_aside", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            moved.texts()
    assert (moved.texts(), store_path(moved.home).exists()) == (["Kept."], False)


def test_two_stores_are_never_mixed(start, other):
    first = start("one")
    first.remember("In the database.")
    other.remember("In the file.")
    other.close()
    with pytest.raises(Refused, match="already holds a store"):
        start("other").texts()
    assert (first.texts(), other.texts()) == (["In the database."], ["In the file."])


def test_the_feed_does_not_pass_a_write_that_commits_late(start, monkeypatch):
    slow, quick, reader = start("slow"), start("quick"), start("reader")
    quick.remember("First.")
    _, cursor = followed(reader, None)
    placed, go_on, record = threading.Event(), threading.Event(), changes.record

    def held(tx):
        record(tx)
        if not placed.is_set():
            placed.set()
            go_on.wait(60)

    def is_waiting():
        with reader.store.reading() as tx:
            return tx.value("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")

    monkeypatch.setattr(changes, "record", held)
    with ThreadPoolExecutor() as pool:
        pool.submit(slow.remember, "Late.")
        placed.wait(60)
        second = pool.submit(quick.remember, "Early.")
        eventually(lambda: second.done() or is_waiting())
        meanwhile, cursor = followed(reader, cursor)
        go_on.set()
    assert meanwhile + followed(reader, cursor)[0] == ["Late.", "Early."]


def test_a_frozen_authority_loses_its_turn_and_its_write(start, monkeypatch):
    frozen, other = start("frozen"), start("other")
    other.remember("Before.")
    with pytest.raises(Unavailable), ExitStack() as stack:
        with monkeypatch.context() as patch:
            patch.setattr(database, "FROZEN_SECONDS", 0.3)
            tx = stack.enter_context(frozen.store.writing())
        tx.execute("DELETE FROM memories")
        other.remember("Meanwhile.")
    assert frozen.texts() == ["Before.", "Meanwhile."]


def test_a_write_is_dated_after_that_of_an_authority_whose_clock_is_ahead(start):
    ahead, behind = start("ahead"), start("behind")
    ahead.now += timedelta(minutes=5)
    first, second = ahead.remember("First.").id, behind.remember("Second.").id
    assert behind.memory(first).recorded_at < behind.memory(second).recorded_at


def test_a_write_wakes_the_other_authorities(start):
    writer, waiter = start("writer"), start("waiter")
    cursor, woken = waiter.changes().cursor, threading.Semaphore(0)
    waiter.store.on_queued(woken.release)
    assert woken.acquire(timeout=60)  # Once it listens, for what it may have missed.
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(waiter.changes, cursor, wait_seconds=200)
        writer.add_episodes([span("k", "The bell is broken.")])
        assert len(waiting.result(60).episodes) == 1
    assert woken.acquire(timeout=60)


def test_a_read_wakes_the_feed_while_notices_are_lost(start, monkeypatch):
    writer, waiter, is_waiting = start("writer"), start("waiter"), threading.Event()
    monkeypatch.setattr(waiter.store, "_listen", is_waiting.set)
    cursor = waiter.changes().cursor
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(waiter.changes, cursor, wait_seconds=70)
        assert is_waiting.wait(60)
        writer.remember("The bell is broken.")
        waiter.view()
        assert len(waiting.result(60).memories) == 1


def test_a_lease_is_one_authoritys_until_it_ends_or_its_holder_dies(start, postgres):
    one, two = start("one").store, start("two").store
    with one.lease(["a", "b"]) as first:
        with two.lease(["a", "b"]) as second, one.lease(["a", "b"]) as third:
            assert (first, second, third) == ("a", "b", "")
        with postgres.superuser() as connection:
            connection.execute(
                """SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
                WHERE application_name LIKE 'firsthand-lease%'"""
            )
        with two.lease(["a", "b"]) as taken_over:
            assert taken_over == "a"


def test_two_authorities_have_the_model_read_each_episode_once(start):
    def extract_all(extractor):
        while extractor.step() == 0:
            pass

    one, two = start("one"), start("two")
    one.add_episodes([span(f"k{n}", f"Part {n} of the talk.") for n in range(8)])
    with model_server({"summary": "A talk.", "facts": []}) as model, ThreadPoolExecutor() as pool:
        for each in (one, two):
            (each.home / "config.toml").write_text(model.config())
        list(pool.map(extract_all, [Extractor(each.home, each.store) for each in (one, two)]))
        assert (len(model.requests), queue.waiting(one.store)) == (8, [])


def test_an_authority_that_lost_its_lease_adds_nothing_to_a_finished_episode(start):
    slow, quick = start("slow"), start("quick")
    slow.add_episodes([span("k", "The bell is broken.")])
    pending = queue.next_pending(slow.store)
    quick.extract(Fact(text="The bell is broken.", quote="bell"))
    queue.complete(slow.store, pending, "", [Fact(text="The bell does not work.", quote="bell")])
    assert slow.texts() == ["The bell is broken."]


@pytest.mark.parametrize("committed", [False, True])
def test_a_connection_lost_at_the_commit_neither_loses_nor_doubles(start, monkeypatch, committed):
    authority, execute = start("one"), psycopg.Connection.execute

    def cut(connection, sql, *values, **options):
        if not sql.endswith("; COMMIT"):
            return execute(connection, sql, *values, **options)
        if committed:
            execute(connection, sql)
        return execute(connection, "SELECT pg_terminate_backend(pg_backend_pid())")

    with monkeypatch.context() as patch:
        patch.setattr(psycopg.Connection, "execute", cut)
        with pytest.raises(Unavailable):
            authority.remember("Once.", request_id="r")
    assert authority.texts() == ["Once."] * committed
    stored = start("two").remember("Once.", request_id="r")
    assert (authority.memory(stored.id).source_count, authority.episodes().total) == (1, 1)


def test_a_crash_of_the_database_needs_no_restart_of_the_authority(start, postgres):
    authority, writer = start("one"), start("two")
    authority.remember("Acknowledged.")
    _, cursor = followed(authority, None)
    authority.store.await_write(authority.store.writes, 0)
    postgres.stop()
    try:
        with pytest.raises(Unavailable, match="PostgreSQL is running") as refusal:
            authority.remember("Refused.")
        status = health.describe(authority.store, None)
        assert status.state == "degraded"
        assert "s3cr3t" not in f"{refusal.value} {status} {authority.check_store()}"
    finally:
        postgres.start()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(authority.changes, cursor, wait_seconds=200)
        writer.remember("Afterwards.")
        assert [each.memory.text for each in waiting.result(60).memories] == ["Afterwards."]
    assert authority.texts() == ["Acknowledged.", "Afterwards."]


def test_a_backup_of_either_back_end_restores_to_the_other(start, other):
    one, two = start("one"), start("two")
    fill(other)
    two.remember("Replaced.")
    replaced = one.restore(other.backup().path).previous
    assert two.exported() == other.exported()
    other.restore(replaced)
    assert other.texts(query="replaced") == ["Replaced."]


def test_postgresqls_own_dump_restores_under_a_new_epoch(start, postgres, database_url, tmp_path):
    def run(program, *arguments):
        subprocess.run([postgres.programs / program, *arguments], check=True)

    authority = start("one", database_url)
    authority.remember("Dumped.")
    run("pg_dump", "--format=custom", "--schema=firsthand", "-f", tmp_path / "dump", database_url)
    authority.remember("Later.")
    _, cursor = followed(authority, None)
    authority.close()
    run("pg_restore", "--clean", "--single-transaction", "-d", database_url, tmp_path / "dump")
    authority.remember("Since.")
    assert followed(authority, cursor)[0] == ["Dumped.", "Since."]
    assert authority.texts(query="dumped") == ["Dumped."]


def test_a_purge_says_what_it_cannot_reach(start, url, monkeypatch):
    authority = start("one")
    first, second = (authority.remember(f"It is {each}.").id for each in ("zebra", "fjord"))
    monkeypatch.setattr(scrubbing, "WAIT_SECONDS", 0.1)
    with start("two").store.reading():
        reading, log = authority.purge(id=first).notes
    assert ("Traces may remain" in reading, "write-ahead log" in log) == (True, True)
    assert authority.check_store().problems
    monkeypatch.setattr(scrubbing, "WAIT_SECONDS", 60)
    monkeypatch.setattr(scrubbing, "LARGEST_REWRITTEN_BYTES", 0)
    assert "vacuumdb --full" in authority.purge(id=second).notes[0]
    assert authority.check_store().problems == ()


def test_a_database_that_cannot_serve_is_refused_untouched(start, url, postgres):
    authority = start("one")
    authority.remember("Kept.")
    with postgresql.connect(url, "tests") as connection:
        connection.execute("UPDATE firsthand.state SET format = format + 1")
        try:
            for each in (authority, start("two")):
                with pytest.raises(Refused, match="newer release"):
                    each.remember("Now.")
        finally:
            connection.execute("UPDATE firsthand.state SET format = format - 1")
    assert authority.texts() == ["Kept."]
    with (
        postgres.database("ENCODING LATIN1 TEMPLATE template0") as latin,
        pytest.raises(Refused, match="createdb --encoding UTF8"),
    ):
        start("three", latin).texts()


def test_long_and_odd_text_is_stored_as_sqlite_stores_it(start, other):
    authority = start("one")
    noise = "".join(chr(0x4E00 + n * 7919 % 20_000) for n in range(1_000))
    odd = ["a\0b", "back\\slash {x,y} \"q\" 'r' $1 :name %s ?", "NULL", noise[:190], "z" * 190]
    for each in (authority, other):
        each.add_episodes([span(noise, noise, ref=noise, conversation=noise[:190])])
        for text in odd:
            each.remember(f"It is {text}", subject=text, relation="is", object=f"x {text}")
    for text in odd:
        assert authority.texts(query=text) == other.texts(query=text)
        assert authority.texts(entity=text) == other.texts(entity=text) != []


def test_the_longest_names_fit_an_index_and_a_longer_key_is_not_retried(start):
    authority, chance = start("one"), random.Random(0)

    def noise(size):
        return "".join(chr(chance.randrange(0x20000, 0x2A000)) for _ in range(size))

    name, reader = noise(limits.NAME), {"container": noise(limits.NAME)}
    authority.remember("Long.", subject=name, scope="container", **reader)
    authority.correct("add_alias", name, alias=(alias := noise(limits.NAME)), **reader)
    authority.correct("remove_alias", name, alias=alias, **reader)
    with pytest.raises(BadInput, match="too long"), authority.store.writing() as tx:
        tx.insert(Tombstone(noise(1_000), tx.now))
