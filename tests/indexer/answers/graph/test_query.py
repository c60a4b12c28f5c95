import pytest

from firsthand.errors import BadInput, Exhausted
from firsthand.messages.graph import GraphQueryRequest
from firsthand_indexer.answers.cypher import process, query
from firsthand_indexer.answers.cypher.guard import read_only
from tests.harness import commit, write
from tests.indexer.answers.graph.asking import asking


def package(name):
    """Three files whose functions all call one core."""
    user = f"from {name}.core import {name}_core\n\ndef {name}_{{0}}():\n    {name}_core()\n"
    return {
        f"{name}/__init__.py": "",
        f"{name}/core.py": f"def {name}_core():\n    pass\n",
        f"{name}/a.py": user.format("a") + f"    {name}_core()\n",
        f"{name}/b.py": user.format("b") + f"    from {name}.a import {name}_a\n    {name}_a()\n",
    }


FILES = {
    **package("billing"),
    **package("mail"),
    "billing/c.py": "from billing.core import billing_core\nfrom billing.a import billing_a\n"
    "from mail.a import mail_a\n\ndef remind():\n    billing_core(), billing_a(), mail_a()\n",
    "tests/test_all.py": "from mail.b import mail_b\n"
    + "".join(f"def test_{number}():\n    mail_b()\n" for number in range(5)),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    commit(root, FILES)
    with asking(tmp_path_factory.mktemp("home"), root) as asker:
        yield asker


def test_search_finds_nodes_of_every_domain(shop):
    def found(**fields):
        return [node.name for node in shop.graph_query(**fields).nodes]

    assert found(search="MAIL_*ore") == ["mail.core.mail_core"]
    assert found(search="core.py", kind="file") == ["file:mail/core.py", "file:billing/core.py"]
    assert found(search="one", domains="git") == found(kind="author") == ["author:Author One"]
    assert found(search="(.*'") == []
    page = shop.graph_query(search="test_", kind="function", limit=2, page=2)
    assert (len(page.nodes), page.total, page.next_page) == (2, 5, 3)


def test_neighbours_come_once_each_with_their_evidence(shop):
    answer = shop.graph_query("mail_a", kind="calls", direction="out")
    assert [(edge.target, edge.evidence) for edge in answer.edges] == [
        ("mail.core.mail_core", "mail/a.py:4, and 1 more")
    ]
    kinds = {edge.kind for edge in shop.graph_query("mail_a").edges}
    assert kinds == {"calls", "imports", "defines", "authored_by", "changed"}
    assert {edge.domain for edge in shop.graph_query("mail_a", domains="code").edges} == {"code"}
    assert "but has calls" in shop.graph_query("mail_a", kind="call").notes[0]
    assert "  <--calls-- billing.c.remind [code, import" in shop.text("graph_query", "mail_a")


@pytest.mark.parametrize(
    "fields", [{}, {"node": "a", "search": "b"}, {"cypher": "RETURN 1", "kind": "calls"}]
)
def test_it_takes_one_question(shop, fields):
    with pytest.raises(BadInput, match="Cypher"):
        shop.graph_query(**fields)


@pytest.mark.parametrize("field", ["node", "search"])
def test_cypher_in_place_of_a_name_is_pointed_to_its_argument(shop, field):
    with pytest.raises(BadInput, match="Give it as `cypher`"):
        shop.graph_query(**{field: "MATCH (f:Symbol) RETURN f.name"})


def test_the_report_finds_the_packages_and_the_link_between_them(shop):
    report = shop.graph_report()
    assert [(each.label, each.size) for each in report.communities] == [
        ("billing/", 4),
        ("mail/", 3),
    ]
    assert report.communities[1].nodes[0].name == "mail.a.mail_a"
    assert set(report.communities[1].members) == {f"file:mail/{n}.py" for n in ("a", "b", "core")}
    assert [(link.source, link.target, link.weight) for link in report.links] == [(1, 2, 1)]
    degrees = {node.name: node.degree for node in report.most_connected}
    assert (degrees["billing.core.billing_core"], degrees["mail.b.mail_b"]) == (3, 2)
    assert (report.node_counts["function"], report.edge_counts["code.calls"]) == (12, 16)
    assert "1 of 2 shown" in shop.text("graph_report", limit=1)


def test_the_report_follows_edits_and_takes_an_empty_repository(home, tmp_path):
    root = write(tmp_path / "repo", {"pyproject.toml": ""})
    with asking(home, root) as asker:
        assert asker.graph_report().communities == ()
        write(root, package("mail"))
        assert [each.label for each in asker.graph_report().communities] == ["mail/"]


def test_cypher_gives_rows_as_json_and_pages_them(shop):
    answer = shop.graph_query(
        cypher="MATCH (a)-[r:CALLS]->(:Symbol {name: 'mail_b'}) /* load */ "
        "RETURN a, r.confidence AS sure, date('2024-01-02'), 'CALL; it' ORDER BY a.name;",
        limit=2,
        page=2,
    )
    node, *rest = answer.rows[0]
    assert (node["name"], node["label"], "_id" in node) == ("test_2", "Symbol", False)
    assert (rest, answer.columns[1]) == ([0.95, "2024-01-02", "CALL; it"], "sure")
    assert (len(answer.rows), answer.total, answer.next_page) == (2, 5, 3)


def test_cypher_says_when_rows_are_left_unread(shop):
    answer = shop.graph_query(cypher="UNWIND range(1, 20000) AS n RETURN n", limit=1)
    assert (answer.total, answer.rows) == (10_000, ([1],))
    assert "first 10,000 rows" in answer.notes[-1]


def test_a_cypher_mistake_shows_the_schema(shop):
    with pytest.raises(BadInput, match=r"Function does not exist.*:Symbol"):
        shop.graph_query(cypher="MATCH (f:Function) RETURN f")


@pytest.mark.parametrize(
    "statement",
    [
        "LOAD FROM 'data.csv' RETURN *",
        "WITH 1 AS x LOAD FROM 'data.csv' RETURN *",
        "MATCH (n) WHERE 1=1load/**/from 'data.csv' RETURN *",
        "MATCH (n) WITH *LOAD WITH HEADERS (a STRING) FROM 'data.csv' RETURN a",
        "RETURN 1 UNION CALL read_csv_serial('data.csv') RETURN *",
        "WITH '\\\\' AS x CALL show_tables() RETURN 'y'",
        "WITH 1 AS `'` CALL show_tables() RETURN 1 AS `'`",
        "WITH 1 AS x // '\rCALL show_tables() RETURN * // '",
        "WITH '\\d' AS x RETURN x",
        "COPY (MATCH (n) RETURN n) TO 'data.csv'",
        "EXPORT DATABASE 'copy'",
        "ATTACH 'other' AS o (dbtype kuzu)",
        "/* MATCH */ INSTALL json",
        "LOAD EXTENSION json",
        "CALL timeout=0",
        "PROFILE EXPORT DATABASE 'copy'",
        "RETURN 1; EXPORT DATABASE 'copy'",
        "MATCH (n) DETACH DELETE n",
        "MATCH (n) SET n.name = 'x'",
        "CREATE (:File {id: 'x'})",
        "RETURN 'open",
        "RETURN 1 /* open",
        "RETURN 1\0",
        "RETURN " + "1+" * 5000 + "1",
    ],
    ids=lambda statement: ascii(statement[:40]),
)
def test_whatever_could_reach_beyond_the_graph_is_refused(statement):
    with pytest.raises(BadInput) as refusal:
        read_only(statement)
    assert refusal.value.reason == "CYPHER_REFUSED"


def test_kuzu_never_sees_a_comment():
    # To Kuzu `**/` does not end a comment, so it would take the string's content for code.
    assert read_only("WITH 1 AS x /* **/ RETURN '*/ LOAD'") == "WITH 1 AS x   RETURN '*/ LOAD'"
    kept = "MATCH (a)-[`call`:CALLS]->(b) WHERE a.doc = 'http://x' RETURN b.name AS loaded"
    assert read_only(kept) == kept


def test_a_runaway_query_ends_alone(shop, monkeypatch):
    shop.graph_query(cypher="RETURN 1")
    graph = shop.trees.graph(str(shop.root))
    endless = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN sum(a % b)"
    with pytest.raises(Exhausted, match=r"more than 0\.5 s"):
        query.run(*graph, endless, GraphQueryRequest(), seconds=0.5)
    large = process.LARGEST_ANSWER_BYTES
    with pytest.raises(Exhausted, match="answer is over"):
        shop.graph_query(cypher=f"RETURN repeat('a', {large})")
    monkeypatch.setattr(query, "MEMORY_BYTES", 200 << 20)
    with pytest.raises(Exhausted, match="200 MB"):
        shop.graph_query(cypher="RETURN size(range(1, 100000000))")
    assert shop.graph_query(cypher="RETURN 1").rows == ([1],)


def test_a_corrupt_graph_is_rebuilt(shop):
    count = "MATCH (f:File) RETURN count(f)"
    shop.graph_query(cypher=count)
    shop.trees.graph(str(shop.root))[0].write_bytes(b"junk")
    assert shop.graph_query(cypher=count).rows == ([len(FILES)],)


def test_the_report_orients_by_the_projects_own_code(home, tmp_path):
    foreign = "def hub():\n    pass\n" + "".join(f"def f{n}():\n    hub()\n" for n in range(9))
    files = {
        **package("mail"),
        **package("billing"),
        "billing/__init__.py": '"""Invoices."""\n',
        "billing/cli.py": "def run():\n    pass\n",
        "billing/stubs.py": f"# Code generated by protoc.\n{foreign}",
        "vendor/lib.py": foreign,
        "tests/test_a.py": foreign,
        "pyproject.toml": '[project.scripts]\nbill = "billing.cli:run"\n',
        "package.json": "{damaged",
        "Makefile": "test: build\n\tpytest\ntest-slow:\ncheck := 1\n",
        "README.md": "# Post\n\n[![ci](https://a/b)](https://a)\n\nPost is a **mailer**. More.\n",
    }
    with asking(home, write(tmp_path / "repo", files)) as asker:
        report, text = asker.graph_report(), asker.text("graph_report")
    assert {path.partition("/")[0] for path in (p.path for p in report.parts)} == {
        "billing",
        "mail",
    }
    assert not any("hub" in node.name for node in report.most_connected)
    assert "In its own words: Post is a mailer.\n" in text
    assert "Starts at: `bill` billing/cli.py:1\n" in text
    assert text.endswith("Build and test (not tried): make test; pytest")
