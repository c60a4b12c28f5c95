import threading

from firsthand.messages.common import State
from firsthand_indexer.domains.protocol import Domain
from firsthand_indexer.model.nodes import Link, Node
from firsthand_indexer.model.symbols import Edge
from firsthand_indexer.snapshot.contribution import Contribution
from firsthand_indexer.snapshot.store import kuzu_graph
from tests.harness import write
from tests.indexer.indexing import PATIENCE, callers, graph_of, indexer, status_of, view_of

FILES = {"app.py": "def f(): ...\ndef g(): ...\n", "a.table": "users", "b.table": "-"}
READ = []


def table_name(path, content):
    READ.append(path)
    return content.decode()


class Tables(Domain):
    name = "schema"

    def wants(self, path):
        return path.endswith(".table")

    def refresh(self, sources):
        names = sources.extract(table_name, sources.files, version=1, containing=rb"\w").values()
        if "broken" in names:
            raise ValueError("no such table")
        nodes = [Node(f"table:{name}", detail="line one\nline two") for name in names]
        links = [Link("app.py::f", each.id, "queries", self.name, "sql", 0.9) for each in nodes]
        return Contribution(State.READY, nodes=nodes, links=links, facts=sources.ignored)

    def live_links(self, view, node):
        if node == "table:seen":
            yield Link("app.py::f", node, "queries", self.name, "observed", 1.0)


def tables(trees, root):
    links = view_of(trees, root, "schema").links("app.py::f")
    return [link.target for link in links if link.kind == "queries"]


def test_a_domain_follows_its_files_and_reads_each_content_once(home, tmp_path):
    READ.clear()
    write(tmp_path, FILES | {".gitignore": "c.table", "c.table": "ignored"})
    with indexer(home, domains=[Tables]) as trees:
        assert tables(trees, tmp_path) == ["table:users"]
        assert view_of(trees, tmp_path).contribution("schema").facts == ["c.table"]
        write(tmp_path, {"b.table": "orders"})
        assert tables(trees, tmp_path) == ["table:users", "table:orders"]
    with indexer(home, domains=[Tables]) as trees:
        assert tables(trees, tmp_path) == ["table:users", "table:orders"]
    assert READ == ["a.table", "b.table"]


def test_a_generation_joins_the_domains(home, tmp_path):
    with indexer(home, domains=[Tables]) as trees:
        graph = graph_of(trees, write(tmp_path, FILES))
    statement = "MATCH (s)-[e:QUERIES]->(t:DbTable) RETURN s.name, e.confidence, t.name, t.detail"
    rows = kuzu_graph.query(graph, statement, max_rows=9, seconds=30).rows
    assert rows == (("f", 0.9, "users", "line one\nline two"),)


def test_a_live_edge_replaces_its_stored_one(home, tmp_path):
    with indexer(home, domains=[Tables]) as trees:
        view = view_of(trees, write(tmp_path, FILES | {"a.table": "seen"}), "schema")
        assert [each.derivation for each in view.links("table:seen")] == ["observed"]
        assert [each.derivation for each in view.links("table:seen", live=False)] == ["sql"]


def test_a_domain_fails_alone_and_keeps_its_last_facts(home, tmp_path):
    with indexer(home, domains=[Tables]) as trees:
        assert tables(trees, write(tmp_path, FILES)) == ["table:users"]
        write(tmp_path, {"a.table": "broken"})
        status = status_of(trees, tmp_path)
        assert (status.state, status.domains["schema"].state) == ("ready", "partial")
        assert "no such table" in status.domains["schema"].cause
        assert tables(trees, tmp_path) == ["table:users"]


def test_neither_code_nor_index_waits_for_a_background_domain(home, tmp_path):
    released = threading.Event()

    class History(Domain):
        name, background = "git", True

        def refresh(self, sources):
            released.wait(PATIENCE)
            return Contribution(State.READY)

    with indexer(home, domains=[History]) as trees:
        status = status_of(trees, write(tmp_path, FILES))
        released.set()
        assert (status.state, status.domains["git"].state) == ("ready", "building")
        assert view_of(trees, tmp_path, "git").contribution("git").state == "ready"


def test_a_domain_can_watch_an_ignored_folder(home, tmp_path):
    class Reports(Domain):
        name = "coverage"

        def refresh(self, sources):
            folder = self.context.root / "out"
            return Contribution(facts=[each.name for each in folder.glob("*")], watch=[folder])

    def reports():
        return view_of(trees, tmp_path, "coverage").contribution("coverage").facts

    with indexer(home, domains=[Reports]) as trees:
        write(tmp_path, FILES | {".gitignore": "out"})
        assert reports() == []
        for count in (1, 2):
            write(tmp_path, {f"out/{count}": ""})
            assert len(reports()) == count


def test_refined_edges_win_until_the_file_changes_and_their_failure_is_partial(home, tmp_path):
    class Precise(Domain):
        name, refines_code = "scip", True

        def refresh(self, sources):
            edge = Edge("app.py::g", "app.py::f", "calls", 2, 9, "scip", 1.0)
            return Contribution(State.PARTIAL, "It is missing.", refined={"app.py": (edge,)})

    with indexer(home, domains=[Precise]) as trees:
        view = view_of(trees, write(tmp_path, FILES), "scip")
        assert (view.state, view.notes) == ("partial", ("It is missing.",))
        assert (callers(trees, tmp_path, "f"), view.parsed("app.py").edges) == (["app.py:2"], ())
        write(tmp_path, {"other.py": ""})
        assert callers(trees, tmp_path, "f") == ["app.py:2"]
        write(tmp_path, {"app.py": "def f(): ...\n"})
        assert callers(trees, tmp_path, "f") == []
