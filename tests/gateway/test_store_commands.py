"""What the gateway and the command line add to the store: rooms, input, and notes on dates."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from tests.harness import commit, git

LEAKED = "apiVersion: v1\nkind: Zebrafjord\n"


def test_rooms_are_backed_up_purged_and_restored_with_memory(firsthand):
    firsthand.configure('[gate]\nembedder = ""\n')
    with firsthand.client() as client:
        client.remember(f"The manifest was:\n{LEAKED}")
        client.remember("A Service needs apiVersion: v1.")
        client.room(action="open", room="Release")
        client.room_message("Release", text=f"See:\n{LEAKED}", agent="one")
        first, made = client.backup(), client.backup(keep=1)
        assert [Path(each.rooms_path).exists() for each in (first, made)] == [False, True]
        done = firsthand.json(
            "purge", "--containing", "-", "-y", input=LEAKED.replace("\n", "\r\n")
        )
        assert (done["memories"], done["messages"]) == (1, 1)
        assert done["backups"] == [made.path, made.rooms_path]
        assert "Purged 1 room, 1 room message." in firsthand.text(
            "purge", "--room", "release", "-y"
        )
        assert client.restore(rooms_only=True).rooms == ("Release",)
        assert client.list_memories().total == 1
        firsthand.stop()
        shutil.rmtree(firsthand.home / "rooms")
        assert "Brought back 1 room: Release" in firsthand.text("restore")


def test_a_proposed_join_and_a_date_that_hides_are_said(firsthand, tmp_path):
    firsthand.configure('[gate]\nembedder = ""\n')
    commit(tmp_path, {"a": "1"})
    git(tmp_path, "remote", "add", "origin", "https://example.org/team/shop")
    fork = shutil.copytree(tmp_path, tmp_path / "fork")
    git(fork, "remote", "set-url", "origin", "https://example.org/ann/shop")
    with firsthand.client(tmp_path) as client:
        stored = client.remember("The pool holds ten.", valid_from="2026-03-01 09:00")
        (note,) = client.episodes(as_of="1 March 2026").notes
        assert "as_of=2026-03-01T23:59:59Z" in note
        assert note in client.recall("pool", as_of="2026-03-01").reasons
        today = client.get_memory(stored.id).memory.recorded_at.astimezone(UTC).date()
        assert "was stored later" in client.context(known_at=str(today)).reasons[-1]
        for unaffected in ("2026-03-01 00:00", "2026-03-02", str(datetime.now(UTC))):
            assert client.episodes(as_of=unaffected).notes == ()
    assert "If it is: firsthand correct join r_" in firsthand.text("repository", cwd=fork)
