import json
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from firsthand.errors import BadInput, FirsthandError
from firsthand.home import graph_folder
from firsthand_indexer.jobs.workers import WorkerDied, Workers
from firsthand_indexer.snapshot.store import kuzu_graph
from firsthand_indexer.snapshot.store.generations import Generations
from firsthand_indexer.workspace import code_jobs, work_tree
from tests.harness import write
from tests.indexer.indexing import PATIENCE, callers, graph_of, indexer, status_of, view_of

FILES = {
    "lib.py": 'def f(a="x, \\"y\\"\\\\"):\n    """Say "hi", \\\\ then go."""\n',
    'we"ird, name.py': "from lib import f\nf()\n",
}
SITE = ['we"ird, name.py:2']


def cypher(graph, statement):
    return kuzu_graph.query(graph, statement, max_rows=100, seconds=30).rows


def calls(graph):
    rows = cypher(graph, "MATCH ()-[e:CALLS]->(:Symbol {name: 'f'}) RETURN e.path, e.line")
    return sorted(f"{path}:{line}" for path, line in rows)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("it's [built]")
    root = write(folder / "repo", FILES)
    with indexer(folder / "home") as trees:
        graph_of(trees, root)
    return folder


@pytest.fixture
def root(built, home):
    """A repository whose first generation is in `home`."""
    shutil.copytree(built / "home", home, dirs_exist_ok=True)
    shutil.rmtree(built / "repo")
    return write(built / "repo", FILES)


def numbers(home, root):
    return sorted(each.name for each in (graph_folder(home, root) / "generations").iterdir())


def test_the_graph_holds_the_code_with_its_text_intact(home, root):
    with indexer(home) as trees:
        graph = graph_of(trees, root)
        (symbol,) = view_of(trees, root).find("f")
    rows = cypher(graph, "MATCH (:File)-[:DEFINES*2]->(s:Symbol) RETURN s.signature, s.doc")
    assert rows == ((symbol.signature, symbol.doc),)
    assert calls(graph) == SITE
    assert cypher(graph, "MATCH ()-[e:SERVES]->() RETURN e") == ()
    with pytest.raises(BadInput):
        cypher(graph, "MATCH (s:Symbol) DETACH DELETE s")


def test_an_unchanged_tree_is_not_built_again(home, root):
    with indexer(home) as trees:
        graph_of(trees, root)
        assert status_of(trees, root).generation_state == "ready"
    assert numbers(home, root) == ["1"]


def test_readers_see_whole_changes_across_swaps_and_old_generations_go(home, root):
    done = threading.Event()

    def read():
        counts = set()
        while not done.wait(0.002):
            counts.add(len(callers(trees, root, "f")))
        return counts

    with indexer(home) as trees, ThreadPoolExecutor() as pool:
        reader = pool.submit(read)
        try:
            for size in (10, 20):
                write(root, {"draft": "from lib import f\n" + "f()\n" * size})
                (root / "draft").replace(root / "use.py")
                assert status_of(trees, root).generation_state != "ready"
                assert len(calls(graph_of(trees, root))) == size + 1
        finally:
            done.set()
        assert reader.result() <= {1, 11, 21}
        assert not view_of(trees, root).snapshot.layers.overlay.segments
    assert numbers(home, root) == ["2", "3"]


def test_readers_do_not_wait_for_a_build_and_a_failed_load_costs_only_cypher(
    home, root, monkeypatch
):
    started, released = threading.Event(), threading.Event()

    def die(*_):
        started.set()
        released.wait(PATIENCE)
        raise WorkerDied("A worker process died.")

    with indexer(home) as trees:
        graph = graph_of(trees, root)
        monkeypatch.setattr(Workers, "run", die)
        write(root, {"use.py": "from lib import f\nf()\n"})
        assert trees.graph(str(root)) == (graph, "stale")
        assert started.wait(PATIENCE)
        assert callers(trees, root, "f") == ["use.py:2", *SITE]
        released.set()
        with pytest.raises(AssertionError, match="worker process died"):
            graph_of(trees, root)
        assert "worker process died" in status_of(trees, root).notes[0]
        assert calls(graph) == SITE
        assert view_of(trees, root).state == "ready"
    assert "use.py" in Generations(graph_folder(home, root), "").recover().read().parsed


def test_a_large_change_is_answered_as_stale_and_not_waited_for(home, root, monkeypatch):
    released, parse = threading.Event(), code_jobs.parse
    monkeypatch.setattr(work_tree, "BUILD_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(work_tree, "FILES_IN_A_BUILD", 0)
    with indexer(home) as trees:
        view_of(trees, root)
        monkeypatch.setattr(code_jobs, "parse", lambda *file: released.wait() and parse(*file))
        write(root, {"new.py": ""})
        view = view_of(trees, root)
        released.set()
        assert (view.state, sorted(view.sources)) == ("stale", sorted(FILES))


def test_a_first_question_says_building_when_it_cannot_wait(home, tmp_path, monkeypatch):
    released, parse = threading.Event(), code_jobs.parse
    monkeypatch.setattr(code_jobs, "parse", lambda *file: released.wait() and parse(*file))
    with indexer(home) as trees:
        view = trees.view(str(write(tmp_path, FILES)), seconds=0)
        assert (view.state, view.find("f")) == ("building", [])
        released.set()
        assert callers(trees, tmp_path, "f") == SITE


def test_a_failed_index_says_why_and_is_tried_again(home, tmp_path, monkeypatch):
    monkeypatch.setattr(work_tree, "RETRY_SECONDS", 0)
    with indexer(home) as trees:
        with monkeypatch.context() as patch, pytest.raises(FirsthandError, match="MemoryError"):
            patch.setattr(code_jobs, "parse", lambda *_: (_ for _ in ()).throw(MemoryError))
            view_of(trees, write(tmp_path, FILES))
        assert callers(trees, tmp_path, "f") == SITE


def test_what_a_killed_build_left_is_cleared(home, root):
    write(graph_folder(home, root), {"generations/2/graph.kuzu.wal": "", "current.partial": "2"})
    with indexer(home) as trees:
        assert calls(graph_of(trees, root)) == SITE
    assert numbers(home, root) == ["1"]


@pytest.mark.parametrize("pattern", ["*", "graph.kuzu", "segments"])
def test_a_corrupt_graph_is_rebuilt(home, root, pattern):
    for file in graph_folder(home, root).rglob(pattern):
        if file.is_file():
            file.write_bytes(b"\xff" * 64 + file.read_bytes()[64:-1])
    with indexer(home) as trees:
        assert callers(trees, root, "f") == SITE
        assert calls(graph_of(trees, root)) == SITE


def test_a_graph_that_is_damaged_while_in_use_is_rebuilt(home, root):
    with indexer(home) as trees:
        graph_of(trees, root).write_bytes(b"")
        assert calls(graph_of(trees, root)) == SITE


@pytest.mark.parametrize(
    ("version", "meanwhile"), [("format_version", "building"), ("content_version", "stale")]
)
def test_another_releases_generation_is_rebuilt(home, root, monkeypatch, version, meanwhile):
    manifest = graph_folder(home, root) / "generations/1/manifest.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), version: "other"}))
    started, released, load = threading.Event(), threading.Event(), code_jobs.load_project

    def held(*arguments):
        started.set()
        released.wait(PATIENCE)
        return load(*arguments)

    monkeypatch.setattr(code_jobs, "load_project", held)
    monkeypatch.setattr(work_tree, "BUILD_PATIENCE_SECONDS", PATIENCE)
    with indexer(home) as trees:
        tree = trees.open(str(root))
        assert started.wait(PATIENCE)
        assert tree.current().state == meanwhile
        released.set()
        assert "other" not in graph_of(trees, root).with_name("manifest.json").read_text()


def test_idle_work_trees_are_closed_and_long_unused_ones_deleted(home, root):
    now = time.time()
    with indexer(home, clock=lambda: now) as trees:
        view_of(trees, root)
        trees.sweep()
        assert [each.watched for each in trees.statuses()] == [True]
        now += 2 * 3600
        trees.sweep()
        assert [(each.watched, each.files) for each in trees.statuses()] == [(False, 2)]
        now += 31 * 86400
        trees.sweep()
        assert (trees.statuses(), graph_folder(home, root).exists()) == ([], False)
        assert callers(trees, root, "f") == SITE


def test_a_deleted_work_tree_is_released(home, root):
    with indexer(home) as trees:
        view_of(trees, root)
        root.rename(root.with_name("moved"))
        trees.sweep()
        root.with_name("moved").rename(root)
    assert not graph_folder(home, root).exists()
