"""The saved catalog: a start goes on from it, and it never outlives what it is a copy of."""

import shutil
import threading

import pytest

from firsthand.messages.lifecycle import ServiceState
from firsthand.messages.store import PurgeRequest, PurgeService
from firsthand_gate.replica import snapshot
from firsthand_gate.replica.catalog import Catalog
from tests.gate.fixture import WORDS_ONLY, running
from tests.harness import eventually


@pytest.fixture
def saved(home, monkeypatch):
    monkeypatch.setattr(snapshot, "CHANGES_BETWEEN", 3)
    path = home / "gate/catalog.pickle"
    with running(home, WORDS_ONLY) as memory:
        for text in ("The hatch is red.", "The door is blue.", "The vault opens with xyzzyplugh."):
            memory.add(text)
        eventually(path.exists)
    monkeypatch.setattr(snapshot, "CHANGES_BETWEEN", 100)
    return path


def texts(memory, query):
    return [each.text for each in memory.recall(query).leads]


def test_a_start_reads_only_what_changed_and_a_purge_removes_the_file(home, saved, monkeypatch):
    read, put = [], Catalog.put_memory
    monkeypatch.setattr(
        Catalog, "put_memory", lambda self, fed: (read.append(fed.memory.text), put(self, fed))
    )
    with running(home, WORDS_ONLY) as memory:
        memory.add("The hatch is locked.")
        assert sorted(texts(memory, "hatch")) == ["The hatch is locked.", "The hatch is red."]
        assert "The hatch is red." not in read
        memory.call(PurgeService.purge, PurgeRequest(containing="xyzzyplugh"))
        assert (texts(memory, "xyzzyplugh"), saved.exists()) == ([], False)


def test_a_file_from_before_a_purge_is_never_served(home, saved):
    earlier = saved.read_bytes()
    with running(home, WORDS_ONLY) as memory:
        memory.call(PurgeService.purge, PurgeRequest(containing="xyzzyplugh"))
        assert not texts(memory, "xyzzyplugh")
    saved.write_bytes(earlier)
    with running(home, WORDS_ONLY) as memory:
        assert (texts(memory, "xyzzyplugh"), saved.exists()) == ([], False)


def test_a_gate_is_not_ready_while_it_loads_the_file(home, saved, monkeypatch):
    may_load, load = threading.Event(), snapshot.Snapshot.load
    monkeypatch.setattr(snapshot.Snapshot, "load", lambda self: may_load.wait() and load(self))
    with running(home, WORDS_ONLY) as memory:
        state = memory.state().state
        may_load.set()
        assert (state, memory.loaded().state().state) == (ServiceState.LOADING, ServiceState.READY)


def test_a_damaged_file_costs_only_time(home, saved):
    saved.write_bytes(saved.read_bytes()[:-200])
    with running(home, WORDS_ONLY) as memory:
        assert texts(memory, "hatch") == ["The hatch is red."]


def test_a_store_that_was_put_back_by_hand_is_read_anew(home, saved, tmp_path, monkeypatch):
    shutil.copytree(home / "memory", tmp_path / "memory")
    monkeypatch.setattr(snapshot, "CHANGES_BETWEEN", 3)
    with running(home, WORDS_ONLY) as memory:
        for number in range(6):
            memory.add(f"Window {number} is green.")
        eventually(lambda: b"Window 3" in saved.read_bytes())
    shutil.rmtree(home / "memory")
    shutil.copytree(tmp_path / "memory", home / "memory")
    with running(home, WORDS_ONLY) as memory:
        assert (texts(memory, "window"), texts(memory, "hatch")) == ([], ["The hatch is red."])
