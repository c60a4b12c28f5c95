"""A damaged store loses no acknowledged write."""

import os
import shutil
from contextlib import closing
from pathlib import Path
from unittest.mock import DEFAULT, Mock

import pytest

from firsthand.errors import BadInput, Corrupt, Exhausted, NotFound
from firsthand.messages.common import Anchor, Repository
from firsthand.messages.memory import MemoryService, RememberRequest
from firsthand_authority.storage.sqlite import database, files
from firsthand_authority.write import purge
from tests.authority.fixture import Authority, span
from tests.authority.lived_in import answers, fill

pytestmark = pytest.mark.sqlite_only


def damage(authority):
    authority.close()
    data = authority.store.path.read_bytes()
    authority.store.path.write_bytes(data[:4096] + b"\x01" * (len(data) - 4096))


def test_every_kind_of_write_since_the_backup_comes_back(authority, monkeypatch):
    authority.remember("Before.")
    backup = authority.backup().path
    with monkeypatch.context() as patch:
        # A purge would put the whole store in the journal.
        patch.setattr(authority, "purge", lambda **_: None)
        fill(authority)
    authority.add_episodes([span("c", "Talk of the pool, part c, and on")])
    for text in ("Note: one", "Note: two"):
        authority.add_episodes([span("note", text, kind="seed")])
    for aliases in (("root:1",), ("root:2",), ("root:1", "root:2")):
        authority.repository = Repository(aliases=aliases, name="tool")
        authority.remember(f"In {aliases}.", scope="container")
    export, before = authority.exported(), answers(authority)
    damage(authority)
    assert authority.restore().path == backup
    assert (authority.exported(), answers(authority)) == (export, before)
    assert authority.check_store().problems == ()
    assert "Round once." in [each.memory.text for each in authority.changes().memories]


def test_a_store_without_a_backup_is_rebuilt_from_its_journal(authority):
    fill(authority)
    export = authority.exported()
    with pytest.raises(NotFound, match="no backup"):
        authority.restore()
    damage(authority)
    authority.restore()
    assert authority.exported() == export


def test_a_backup_shortens_the_journal_to_what_it_lacks(authority, monkeypatch):
    copy_out = files.copy_out

    def overtaken(store, target):
        copy_out(store, target)
        authority.remember("During.")

    authority.remember("Before.")
    monkeypatch.setattr(files, "copy_out", overtaken)
    authority.backup()
    assert b"Before." not in authority.store.journal.path.read_bytes()
    damage(authority)
    authority.restore()
    assert authority.texts() == ["Before.", "During."]


def test_a_copy_that_is_carried_off_leaves_no_gap(authority, tmp_path):
    authority.backup()
    authority.remember("Kept.")
    Path(authority.backup(str(tmp_path / "stick.sqlite3")).path).unlink()
    damage(authority)
    authority.restore()
    assert authority.texts() == ["Kept."]


@pytest.mark.parametrize("by", ["purge", "restore"])
def test_what_was_taken_away_on_purpose_stays_away(authority, by):
    authority.remember("Kept.")
    early = authority.backup().path
    gone = authority.remember("Gone.").id
    authority.backup()
    authority.remember("Gone.")
    authority.purge(id=gone) if by == "purge" else authority.restore(early)
    authority.remember("Later.")
    damage(authority)
    authority.restore()
    assert authority.texts() == ["Kept.", "Later."]


@pytest.mark.parametrize("lost", ["memory.sqlite3-wal", "memory.sqlite3*"])
def test_damage_that_sqlite_takes_in_silence_is_noticed(authority, tmp_path, lost):
    authority.remember("Old.")
    authority.close()
    authority.remember("Only in the log.")
    copy = shutil.copytree(authority.home, tmp_path / "crashed")
    for path in (copy / "memory").glob(lost):
        path.write_bytes(b"")
    with closing(Authority(copy, authority.now)) as restarted:
        with pytest.raises(Corrupt, match="lacks its latest writes"):
            restarted.texts()
        restarted.restore()
        assert restarted.texts() == ["Old.", "Only in the log."]


def test_damage_to_the_index_of_words_counts(authority):
    authority.backup()
    authority.remember("Later.")
    with authority.store.writer() as connection:
        connection.execute("UPDATE statement_words_data SET block = x'ffffffffff' WHERE id > 10")
    authority.restore()
    assert authority.texts(query="later") == ["Later."]


def test_a_write_that_failed_or_was_torn_is_not_replayed(authority):
    authority.remember("Before.")
    journal = authority.store.journal
    size = journal.size()
    with pytest.raises(Exhausted), journal.entering(2, []):
        raise Exhausted("The commit failed.")
    assert journal.size() == size
    with journal.path.open("ab") as file:
        file.write(b'{"record": "episode", "id": ')
    authority.remember("After.")
    damage(authority)
    assert authority.restore().lost == ""
    assert authority.texts() == ["After.", "Before."]


def test_a_damaged_journal_gives_what_it_can_and_says_so(authority):
    authority.backup()
    for text in ("First.", "Second.", "Third."):
        authority.remember(text)
    journal = authority.store.journal.path
    journal.write_bytes(journal.read_bytes().replace(b"Second", b"\xff\x00"))
    damage(authority)
    assert "was damaged too" in authority.restore().lost
    assert authority.texts() == ["First.", "Third."]


def test_an_older_backup_leaves_a_gap_and_says_so(authority):
    early = authority.backup().path
    between = authority.remember("Between.").id
    authority.backup()
    authority.correct("invalidate", between)
    authority.remember("Later.")
    damage(authority)
    assert "between this backup and the latest" in authority.restore(early).lost
    assert (authority.texts(), authority.check_store().problems) == (["Later."], ())


def test_a_store_from_before_the_journal_gets_one_at_the_start(authority, other):
    authority.remember("Old.")
    shutil.copy(authority.backup().path, other.store.path)
    purge.finish(other.store)
    damage(other)
    other.restore()
    assert other.texts() == ["Old."]


def test_a_journal_that_began_after_the_store_does_not_pass_for_all_of_it(authority):
    authority.remember("Old.")
    with authority.store.writer() as connection:
        connection.execute("DELETE FROM meta WHERE key = 'last_write'")
    authority.backup()
    authority.store.journal.path.unlink()
    authority.remember("New.")
    damage(authority)
    authority.restore()
    assert authority.texts() == ["New.", "Old."]


def test_an_anchor_that_could_not_be_read_back_is_refused(authority):
    request = RememberRequest(text="Round once.", anchors=(Anchor(target="total", confidence=2),))
    with pytest.raises(BadInput, match="confidence"):
        authority.call(MemoryService.remember, request)


def test_what_a_killed_backup_left_goes_with_the_next(authority):
    first = Path(authority.backup().path)
    shutil.copy(first, first.with_name(f".{first.name}.partial"))
    second = Path(authority.backup().path)
    assert set(first.parent.iterdir()) == {first, second}


def test_a_backup_that_holds_more_than_the_journal_is_used_and_the_gap_is_named(authority):
    authority.remember("Journaled.")
    purge.finish(authority.store)
    journal = authority.store.journal.path.read_bytes()
    # As release 0.1.0, which kept no journal, would have written and backed up.
    authority.remember("Only in the backup.")
    backup = authority.backup().path
    authority.store.journal.path.write_bytes(journal)
    authority.remember("Journaled again.")
    damage(authority)
    done = authority.restore()
    assert (done.path, "later ones may be lost" in done.lost) == (backup, True)
    assert authority.texts() == ["Journaled again.", "Journaled.", "Only in the backup."]


@pytest.mark.parametrize("names", [("", ""), ("b.sqlite3", "a.sqlite3")])
def test_the_latest_backup_is_not_chosen_by_file_time(authority, other, names):
    (folder := other.home / "backups").mkdir()
    for age, name in enumerate(names):
        authority.remember(f"Fact {age}.")
        made = Path(authority.backup().path)
        os.utime(shutil.copy(made, folder / (name or made.name)), (1000 - age, 1000 - age))
    other.now = authority.now
    assert other.check_store().last_backup_at == authority.now
    assert other.restore().memories == 2


def test_a_restore_that_a_crash_cut_short_is_finished_at_the_next_start(authority, monkeypatch):
    authority.remember("Kept.")
    authority.backup()
    authority.remember("Later.")
    with monkeypatch.context() as patch:
        # The first rename marks the copy as ready, and the second would put it in place.
        renames = Mock(wraps=database.publish, side_effect=[DEFAULT, KeyboardInterrupt])
        patch.setattr(database, "publish", renames)
        with pytest.raises(KeyboardInterrupt):
            authority.restore()
    assert not authority.store.path.exists()
    assert authority.texts() == ["Kept."]
