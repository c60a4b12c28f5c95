import gzip
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from firsthand.errors import Corrupt, Exhausted, NotFound, Refused
from firsthand_authority import health
from firsthand_authority.derive import timeline
from firsthand_authority.model import export_format, names
from firsthand_authority.server import store_path
from firsthand_authority.storage import statements
from firsthand_authority.storage.sqlite import migrations
from firsthand_authority.storage.sqlite.migrations import FORMAT
from tests.authority.lived_in import answers, fill

FORMATS = Path(__file__).with_name("formats")


def test_a_restore_gives_the_same_answers_under_a_new_epoch(authority):
    fill(authority)
    before, epoch = answers(authority), authority.changes().cursor.epoch
    authority.backup()
    authority.remember("Later.")
    done = authority.restore()
    assert answers(authority) == before
    assert authority.changes().cursor.epoch != epoch
    authority.restore(done.previous)
    assert "Later." in authority.texts()


def test_a_backup_taken_under_writes_holds_all_that_was_acknowledged(authority, other):
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(authority.remember, f"Fact {n}.") for n in range(60)]
        acknowledged = {each.result().id for each in writes[:20]}
        path = authority.backup().path
    other.restore(path)
    assert {each.id for each in other.everything()} >= acknowledged
    assert len(authority.texts()) == 60


def test_rotation_deletes_only_our_own_older_backups(authority):
    first = Path(authority.backup().path)
    named = authority.backup(str(first.with_name("before-upgrade.sqlite3"))).path
    second = authority.backup().path
    third = authority.backup(keep=2)
    assert third.removed == (str(first),)
    assert {str(each) for each in first.parent.iterdir()} == {named, second, third.path}
    assert authority.check_store().last_backup == third.path
    with pytest.raises(Refused, match="already exists"):
        authority.backup(named)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * 20_000 + data[28_192:],
        lambda data: data.replace(b"holds 10", b"holds 99"),
        lambda data: data.replace(b"holds 10", b"holds \xff\xfe"),
    ],
)
def test_a_spoiled_backup_replaces_nothing(authority, spoil):
    authority.remember("The pool holds 10.")
    backup = Path(authority.backup().path)
    authority.remember("Later.")
    backup.write_bytes(spoil(backup.read_bytes()))
    with pytest.raises(Corrupt, match="Nothing was replaced"):
        authority.restore(str(backup))
    assert authority.texts() == ["Later.", "The pool holds 10."]


def test_restore_needs_a_backup(authority):
    for path in ("", "/no/such/file"):
        with pytest.raises(NotFound, match="no backup"):
            authority.restore(path)


@pytest.mark.sqlite_only
def test_a_corrupt_store_says_so_and_can_be_restored(authority):
    authority.remember("Kept.")
    authority.backup()
    authority.close()
    authority.store.path.write_bytes(b"\x01" * 50_000)
    with pytest.raises(Corrupt, match="firsthand restore"):
        authority.remember("Lost?")
    assert health.describe(authority.store, None).state == "degraded"
    assert "damaged" in authority.check_store().problems[0]
    assert Path(authority.restore().previous).read_bytes() == b"\x01" * 50_000
    assert authority.texts() == ["Kept."]


@pytest.mark.sqlite_only
def test_a_newer_store_is_refused_untouched(authority, other):
    authority.remember("From the future.")
    authority.close()
    with closing(sqlite3.connect(authority.store.path)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = authority.store.path.read_bytes()
    for attempt in (
        authority.texts,
        lambda: authority.remember("Now."),
        lambda: other.restore(str(authority.store.path)),
    ):
        with pytest.raises(Refused, match="newer release"):
            attempt()
    assert authority.store.path.read_bytes() == before


@pytest.mark.sqlite_only
def test_a_full_disk_gives_a_clear_error_and_a_sound_store(authority):
    authority.remember("Before.")
    with authority.store.writer() as connection:
        connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(Exhausted, match="disk is full"):
        authority.remember("word " * 3_000)
    assert (authority.texts(), authority.check_store().problems) == (["Before."], ())
    with authority.store.writer() as connection:
        connection.execute("PRAGMA max_page_count = 1000000")
    authority.remember("word " * 3_000)
    assert len(authority.texts()) == 2


@pytest.mark.parametrize(
    ("form", "number"),
    [
        (form, number)
        for form, latest in (("sqlite3", FORMAT), ("jsonl", export_format.FORMAT))
        for number in range(1, latest + 1)
    ],
)
def test_every_released_format_still_opens(authority, number, form):
    """Each pair is `lived_in.fill`'s store and its export in that format; from 2, with a join."""
    data = gzip.decompress((FORMATS / f"{number}.{form}.gz").read_bytes())
    if form == "sqlite3":
        store_path(authority.home).write_bytes(data)
    else:
        authority.imported(data.decode().split("\n"))
    authority.now = authority.now.replace(year=2027)
    answers(authority)
    assert authority.texts() == [
        "I like spaces.",
        "It has a pool.",
        "Never retry.",
        "Retries are safe. 重试是安全的",
        "Round once.",
        "billing owned_by blue",
        "ledger deployed_on borg",
    ]
    assert authority.texts(query="安全") == ["Retries are safe. 重试是安全的"]
    assert authority.review_queue().conflict_count == 1
    # The hashes that a release stored must still match those that this one computes.
    assert len(authority.relate("billing", "deployed_on", "old box").superseded) == 1
    assert authority.memory(authority.remember("round once").id).source_count == 2
    assert authority.check_store().problems == ()


@pytest.mark.sqlite_only
def test_work_does_not_grow_with_the_store(authority):
    """Counts SQLite's steps, which a missing index multiplies and a busy machine does not."""

    def steps(round_):
        counted = []
        with authority.store.writer() as writer, authority.store.reader() as reader:
            for connection in (writer, reader):
                connection.set_progress_handler(lambda: counted.append(1), 10)
        stored = authority.relate("billing", "deployed_on", f"host {round_}")
        authority.remember(f"New {round_}.", supersedes=stored.id)
        authority.get_entity("billing")
        authority.changes(authority.changes(limit=1).cursor, limit=1, query="billing")
        return len(counted)

    def grow(start, count):
        for n in range(start, start + count):
            authority.relate("billing", "deployed_on", f"host {n}")
            authority.relate(f"service {n}", "uses", "redis")

    grow(0, 20)
    small = steps("a")
    grow(20, 120)
    assert steps("b") < small * 1.3


@pytest.mark.parametrize("by", ["relation", "supersedes"])
@pytest.mark.sqlite_only
def test_a_fact_that_keeps_flipping_costs_the_same(authority, by):
    latest = ""

    def flip(times):
        nonlocal latest
        counted = []
        with authority.store.writer() as writer:
            writer.set_progress_handler(lambda: counted.append(1), 10)
        for state in ("red", "green") * times:
            if by == "relation":
                authority.relate("nightly", "status", state)
            else:
                latest = authority.remember(f"The nightly is {state}.", supersedes=latest).id
        return len(counted)

    flip(3)
    early = flip(2)
    flip(30)
    assert flip(2) < early * 1.2
    assert (len(authority.texts()), len(authority.everything())) == (1, 74)


@pytest.mark.sqlite_only
def test_the_second_format_parts_spellings_that_the_first_had_folded(authority, other, monkeypatch):
    with monkeypatch.context() as first_format:
        first_format.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS[:1])
        first_format.setattr(names, "spelling", lambda _: [])
        first_format.setattr(statements, "superseded_since", lambda *_: [])
        first_format.setattr(timeline, "says_exactly", lambda *_: True)
        # Today's code writes the rows, and needs the third format's tables while it does.
        with authority.store.writer() as connection:
            third = Path(migrations.__file__).with_name("0003_team.sql").read_text()
            connection.executescript(third)
        authority.remember("Use -D.", supersedes=authority.remember("Use -d.").id)
        alone = authority.remember("Edit Cargo.toml.").id
        assert authority.texts() == ["Edit Cargo.toml.", "Use -d."]
        with authority.store.writer() as connection:
            connection.execute("ALTER TABLE episodes DROP COLUMN member")
            connection.execute("DROP INDEX episodes_from_files")
            for table in re.findall(r"CREATE TABLE (\w+)", third):
                connection.execute(f"DROP TABLE {table}")
        first_format.setattr("firsthand_authority.storage.team.owner", lambda _: "")
        backup = authority.backup().path
    other.now = authority.now
    other.restore(backup)
    assert other.texts() == ["Edit Cargo.toml.", "Use -D."]
    assert other.remember("edit Cargo.toml").id == alone


@pytest.mark.sqlite_only
def test_a_crash_before_the_store_has_its_write_ahead_log_is_rolled_back(authority, other):
    authority.remember("Kept.")
    copy = authority.backup().path
    with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
        connection.executescript("PRAGMA cache_size = 1; BEGIN; DROP TABLE claims;")
        connection.execute("INSERT INTO meta VALUES ('spill', zeroblob(100000))")
        for suffix in ("", "-journal"):
            shutil.copy(f"{copy}{suffix}", f"{other.store.path}{suffix}")
    other.now = authority.now
    assert other.texts() == ["Kept."]
