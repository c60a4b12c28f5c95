import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from firsthand.errors import BadInput, Corrupt, FirsthandError, NotFound, Refused
from firsthand.messages.rooms import RoomMessageRequest, RoomRequest, RoomTaskRequest
from firsthand_indexer.rooms import operations
from firsthand_indexer.rooms.store import Store
from tests.harness import eventually, write


class Room:
    def __init__(self, home):
        self.now = 1_800_000_000.0
        self.store = Store(home, lambda: self.now)

    def room(self, action="", room="Release", **more):
        return operations.room(self.store, RoomRequest(action=action, room=room, **more))

    def task(self, action="", task=0, agent="", **more):
        request = RoomTaskRequest(room="release", action=action, task=task, agent=agent, **more)
        return operations.task(self.store, request)

    def message(self, text="", **more):
        request = RoomMessageRequest(room="release", text=text, **{"agent": "one", **more})
        return operations.message(self.store, request)

    def refusal(self, *arguments, **more):
        with pytest.raises(Refused) as raised:
            self.task(*arguments, **more)
        return raised.value.reason


@pytest.fixture
def unopened(home):
    room = Room(home)
    with closing(room.store):
        yield room


@pytest.fixture
def room(unopened):
    unopened.room("open", goal="Ship")
    return unopened


def test_a_room_is_found_by_name_or_id_and_opening_it_again_joins_it(room):
    made = room.room().room
    assert room.room("open", " RELEASE ", goal="Other").room == made == room.room("", made.id).room
    assert room.room("list").rooms == (made,)
    with pytest.raises(NotFound, match="Did you mean 'Release'"):
        room.room("show", "Relaese")


def test_a_task_goes_through_its_states(room):
    room.task(title="Build", note="All targets")
    moves = [("claim", "one"), ("start", "one"), ("review", "one"), ("done", "two")]
    tasks = [room.task(action, 1, agent).task for action, agent in moves]
    assert [each.state for each in tasks] == ["claimed", "in_progress", "review", "done"]
    assert [bool(each.lease_expires_at) for each in tasks] == [True, True, False, False]
    assert (tasks[-1].agent, tasks[-1].description) == ("one", "All targets")
    assert room.refusal("release", 1, "one") == "WRONG_TASK_STATE"
    assert room.room().room.task_counts == {"done": 1}


@pytest.mark.parametrize(
    "action", ["claim", "start", "renew", "review", "done", "abandon", "release"]
)
def test_only_its_holder_moves_a_held_task(room, action):
    room.task(title="Build")
    room.task("claim", 1, "one")
    assert room.refusal(action, 1, "two") == "TASK_HELD"


def test_a_claim_waits_for_dependencies(room):
    room.task(title="Build")
    room.task(title="Test", depends_on=("#1",))
    assert room.refusal("claim", 2, "one") == "TASK_BLOCKED"
    assert room.task("claim", agent="one").task.id == 1
    assert "Waiting on dependencies: 1" in room.task("claim", agent="two").detail
    room.task("abandon", 1, "one")
    assert "depend on abandoned" in room.task("claim", agent="two").detail
    for action in ("release", "claim", "done"):
        room.task(action, 1, "two")
    claimed = room.task("claim", agent="two").task
    assert (claimed.id, claimed.depends_on, claimed.blocked_by) == (2, (1,), ())


def test_a_dead_agent_s_task_comes_free(room):
    room.task(title="Build")
    room.task("claim", 1, "one", lease_seconds=60)
    room.now += 59
    room.task("renew", 1, "one", note="Half done")
    room.now += 59
    assert room.task("claim", agent="two").task is None
    room.now += 1
    assert room.refusal("done", 1, "one") == "WRONG_TASK_STATE"
    taken = room.task("claim", agent="two").task
    assert (taken.agent, taken.claims) == ("two", 2)
    assert taken.note == "The lease of one lapsed. Half done"
    assert room.refusal("done", 1, "one") == "TASK_HELD"


def test_a_write_that_is_sent_again_is_made_once(room):
    for _ in range(2):
        room.task(title="Build", request_id="a")
        room.task(title="Test", request_id="b")
        assert room.task("claim", agent="one", request_id="c").task.id == 1
        assert room.message("Hello", request_id="d").message.id == 1
    assert room.room().room.task_counts == {"claimed": 1, "open": 1}
    with pytest.raises(BadInput, match="was used for another request"):
        room.task(title="Other", request_id="a")


def test_the_channel_is_read_by_cursor_kind_and_reply(room):
    room.message("API: f(x)", kind="contract")
    room.message("Agreed", reply_to=1)
    room.message("'); DROP TABLE messages; --")
    first = room.message(limit=2)
    assert ([each.id for each in first.messages], first.cursor, first.remaining) == ([1, 2], 2, 1)
    assert room.message(cursor=2).messages[0].text == "'); DROP TABLE messages; --"
    contracts = room.message(kind="contract")
    assert ([each.id for each in contracts.messages], contracts.cursor) == ([1], 3)
    assert [each.text for each in room.message(reply_to=1).messages] == ["Agreed"]
    assert room.message(cursor=3, wait_seconds=0.01).messages == ()


def test_long_messages_are_paged_and_never_cut(room):
    for _ in range(3):
        room.message("x" * 4000)
    answer = room.message()
    assert ([len(each.text) for each in answer.messages], answer.remaining) == ([4000, 4000], 1)


def test_a_read_waits_for_the_next_message_of_its_kind(room):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(room.message, kind="handoff", wait_seconds=200)
        eventually(lambda: room.store.waiting)
        room.message("Working")
        room.message("Yours", kind="handoff")
        assert [each.text for each in waiting.result().messages] == ["Yours"]


def test_a_closed_room_is_read_but_not_written(room):
    room.task(title="Build")
    room.room("close")
    assert room.refusal("claim", 1, "one") == "ROOM_CLOSED"
    assert room.message(wait_seconds=200).messages == ()
    room.room("open")
    assert room.task("claim", 1, "one").task.state == "claimed"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda room: room.task("add"), "`title` is empty"),
        (lambda room: room.task(title="x" * 301), "limit is 300"),
        (lambda room: room.task(title="A", depends_on=("1",)), "no task 1"),
        (lambda room: room.task(title="A", depends_on=("build",)), "numbers of tasks"),
        (lambda room: room.task("claim"), "`agent` is empty"),
        (lambda room: room.task("done", agent="one"), "needs `task`"),
        (lambda room: room.task("claim", agent="one", lease_seconds=-1), "`lease_seconds` is -1"),
        (lambda room: room.message("Hi", reply_to=4), "no message 4"),
        (lambda room: room.message(cursor=9), "from 0 to 0"),
        (lambda room: room.message(wait_seconds=float("nan")), "from 0 to 300"),
        (lambda room: room.room("open", " "), "`room` is empty"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(room, call, cause):
    before = room.room()
    with pytest.raises(FirsthandError, match=cause):
        call(room)
    assert room.room() == before


def test_a_store_of_the_released_format_opens(unopened):
    unopened.store.path.parent.mkdir()
    shutil.copy(Path(__file__).with_name("format-1.db"), unopened.store.path)
    shown = unopened.room()
    assert [(each.title, each.state, each.blocked_by) for each in shown.tasks] == [
        ("Build", "claimed", ()),
        ("Test", "open", (1,)),
    ]
    assert [(each.kind, each.text) for each in shown.messages] == [("contract", "API: f(x)")]
    assert unopened.task("done", 1, "one").task.state == "done"


def test_a_newer_store_is_refused_untouched(room):
    room.store.close()
    with closing(sqlite3.connect(room.store.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = room.store.path.read_bytes()
    assert room.refusal(title="Build") == "STORE_TOO_NEW"
    assert room.store.path.read_bytes() == before


def test_a_damaged_store_says_what_to_do(unopened, home):
    write(home, {"rooms/rooms.db": "not a database" * 100})
    with pytest.raises(Corrupt, match="Move its folder away"):
        unopened.room("list")
    shutil.rmtree(home / "rooms")
    assert unopened.room("list").total == 0
