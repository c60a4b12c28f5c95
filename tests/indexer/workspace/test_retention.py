"""What a long run must not keep: handles, threads, and whatever is no longer in use."""

import gc
import threading
import time
import weakref

import psutil

from firsthand.messages.anchors import ResolveAnchorsRequest
from firsthand_indexer.domains.git import log
from firsthand_indexer.domains.git.checkout import read_checkout
from firsthand_indexer.domains.listed import DOMAINS
from firsthand_indexer.jobs import cache, workers
from firsthand_indexer.server.anchors import resolve_anchors
from firsthand_indexer.snapshot.store.files import read_compressed
from tests.harness import commit, git
from tests.indexer.indexing import PATIENCE, indexer, view_of


def test_a_request_about_anchors_leaves_no_pack_file_mapped(home, tmp_path):
    commit(tmp_path, {"cart.py": "def total(): ...\n"})
    git(tmp_path, "gc")
    request = ResolveAnchorsRequest(repo=str(tmp_path), about=("total",), budget_seconds=PATIENCE)
    with indexer(home) as trees:
        view_of(trees, tmp_path)
        gc.disable()
        try:
            assert all(resolve_anchors(trees, request).anchors for _ in range(5))
            mapped = [each.path for each in psutil.Process().memory_maps()]
        finally:
            gc.enable()
    assert [path for path in mapped if path.startswith(f"{tmp_path}/.git/objects")] == []


def test_a_closed_work_tree_ends_its_threads_and_is_freed(home, tmp_path):
    commit(tmp_path, {"cart.py": "def total(): ...\n", "a.sql": "CREATE TABLE a (x int);"})
    now, before = time.time(), set(threading.enumerate())
    with indexer(home, domains=DOMAINS, clock=lambda: now) as trees:
        view_of(trees, tmp_path, *(each.name for each in DOMAINS))
        tree = weakref.ref(trees.open(str(tmp_path)))
        own = [each for each in set(threading.enumerate()) - before if each.name != "sweeper"]
        now += 2 * 3600
        trees.sweep()
        for thread in own:
            thread.join(PATIENCE)
        workers.collect_long_lived()
        assert ([each.name for each in own if each.is_alive()], tree()) == ([], None)


def test_garbage_is_not_frozen_with_what_lives_long():
    class Cycle:
        def __init__(self):
            self.itself = self

    garbage = weakref.ref(Cycle())
    with workers.long_lived():
        pass
    gc.collect()
    assert garbage() is None


def test_the_parse_cache_drops_what_an_earlier_release_made(tmp_path):
    kept, file = cache.Cache(tmp_path / "cache"), ("a.py", "1")
    kinds = ("facts 1", "routes 1", "facts 2")
    for kind in kinds:
        kept.put(kind, {file: b"value"})
    kept.prune({file})
    assert [kind for kind in kinds if kept.get(kind, [file])] == ["routes 1", "facts 2"]


def test_the_parse_cache_keeps_only_so_many_bytes_of_earlier_saves(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SPARE_BYTES", 250)
    kept, saves = cache.Cache(tmp_path / "cache"), [("a.py", str(each)) for each in range(6)]
    kept.put("facts 1", dict.fromkeys(saves, b"x" * 100))
    kept.prune({saves[0]})
    assert list(kept.get("facts 1", saves)) == [saves[0], saves[4], saves[5]]


def test_commits_that_were_rewritten_are_forgotten(home, tmp_path, monkeypatch):
    monkeypatch.setattr(log, "SPARE_COMMITS", 2)
    commit(tmp_path, {}, "Base")
    commit(tmp_path, {}, "Draft")
    home.mkdir(parents=True, exist_ok=True)
    commits = log.Log(tmp_path, home)
    for number in range(5):
        git(tmp_path, "commit", "--amend", "--allow-empty", "-m", f"Try {number}")
        read = commits.read(read_checkout(tmp_path), 10)
        assert [each.subject for each in read] == [f"Try {number}", "Base"]
    stored = (log.Record(*row).subject for row in read_compressed(home / log.STORE))
    assert sorted(stored) == ["Base", "Try 2", "Try 3", "Try 4"]
