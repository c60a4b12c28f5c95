import pytest

from firsthand.errors import Corrupt, NotFound
from firsthand.messages.rooms import BackupRoomsRequest, PurgeRoomsRequest, RestoreRoomsRequest
from firsthand_indexer.rooms import backups, erasure
from tests.indexer.rooms.test_rooms import Room

SECRET = "Zebrafjord"


@pytest.fixture
def room(home):
    room = Room(home)
    room.room("open", goal=f"Hide {SECRET}")
    room.task(title="First", note=f"Ask for {SECRET}")
    room.task(title="Second", depends_on=("1",))
    room.message(f"It is {SECRET}.")
    room.message(f"So, {SECRET.upper()}?", reply_to=1)
    room.room("open", f"{SECRET} team")
    yield room
    room.store.close()


def purge(room, /, **fields):
    return erasure.purge(room.store, PurgeRoomsRequest(**fields))


def restore(room, path, **fields):
    return backups.restore(room.store, RestoreRoomsRequest(path=str(path), **fields))


def on_disk(room):
    held = b"".join(each.read_bytes() for each in room.store.path.parent.glob("rooms.db*"))
    return SECRET.lower().encode() in held.lower()


@pytest.fixture
def copy(room, tmp_path):
    assert backups.back_up(room.store, BackupRoomsRequest(path=str(tmp_path / "copy"))).rooms == 2
    return tmp_path / "copy"


def test_a_text_is_blanked_and_the_rooms_go_on(room, copy):
    counted = purge(room, containing=SECRET, dry_run=True)
    done = purge(room, containing=SECRET)
    assert done == counted
    assert (done.rooms, done.tasks, done.messages, done.backups) == (2, 1, 1, (str(copy),))
    assert done.other_case == (f"message 2 of {room.room().room.id}",)
    assert [each.text for each in room.message().messages] == ["(purged)", "So, ZEBRAFJORD?"]
    assert purge(room, containing=SECRET, ignore_case=True).messages == 1
    assert not on_disk(room)
    assert (room.task(task=2).task.blocked_by, room.message("Next").message.id) == ((1,), 3)


def test_a_deleted_room_comes_back_from_a_backup_and_the_others_stay(room, copy):
    before = room.room()
    done = purge(room, room="release")
    assert (done.rooms, done.tasks, done.messages, done.backups) == (1, 2, 2, (str(copy),))
    with pytest.raises(NotFound):
        room.room()
    assert restore(room, copy, only_if_lost=True).rooms == ()
    assert restore(room, copy).rooms == ("Release",)
    assert room.room() == before
    room.message("Since the backup")
    assert (restore(room, copy).rooms, room.room().room.cursor) == ((), 3)


def test_damaged_rooms_are_set_aside_but_not_for_a_damaged_copy(room, copy, tmp_path):
    room.store.close()
    for each in (room.store.path, tmp_path / "bad"):
        each.write_bytes(b"\x01" * 9_000)
    with pytest.raises(Corrupt):
        restore(room, tmp_path / "bad")
    done = restore(room, copy, only_if_lost=True)
    assert (len(done.rooms), room.room().room.cursor) == (2, 2)
    assert done.previous in purge(room, containing=SECRET).backups
