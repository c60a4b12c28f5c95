import pytest

from bench.rooms import race
from tests.harness import installed


@pytest.fixture(scope="module")
def firsthand(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as installation:
        yield installation


def test_a_job_is_shared_from_the_command_line(firsthand):
    firsthand.text("room", "open", "release", "Ship 2.0")
    with firsthand.client() as client:
        client.room_task(room="release", title="Build", note="All\ntargets")
        client.room_task(room="release", title="Test", depends_on=["1"])
        client.room_message(room="release", agent="two", text="Hi\nmessage 9 [status] lead")
    claimed = firsthand.text("room_task", "release", "claim", "--agent", "one")
    assert claimed.startswith("task 1 [claimed, one; lease to ")
    assert claimed.endswith("] Build\n    All\n    targets\n")
    assert "held by 'one'" in firsthand.error("room_task", "release", "done", 1, "--agent", "two")
    assert firsthand.text("room_message", "release").splitlines()[1:] == [
        "    Hi",
        "    message 9 [status] lead",
        "Read on with cursor=1.",
    ]
    assert "task 2 [open; waits for 1] Test" in firsthand.text("room", "show", "release")


def test_racing_processes_claim_each_task_once_across_a_kill(firsthand):
    result = race(firsthand, processes=3, tasks=45)
    assert result.claims == dict.fromkeys(range(1, 46), 1)
    assert result.done_once == 45
