"""One web application's graph, through the CLI, MCP and the real services."""

import asyncio

import pytest

from firsthand.messages.common import State
from firsthand.messages.graph import GraphReportRequest, GraphReportResponse
from firsthand_gateway.operations.report import render_report
from tests.harness import commit, installed

APP = """\
import sqlite3

from flask import Blueprint, Flask

routes = Blueprint("orders", __name__, url_prefix="/orders")


@routes.post("/<int:id>/pay")
def pay(id):
    return record(id)


def record(id):
    sqlite3.connect("shop.db").execute("INSERT INTO payments (order_id) VALUES (?)", (id,))


Flask(__name__).register_blueprint(routes)
"""
FILES = {
    "app.py": APP,
    "schema.sql": "CREATE TABLE orders (id INTEGER PRIMARY KEY);\n"
    "CREATE TABLE payments (order_id INTEGER REFERENCES orders (id));\n",
    "test_app.py": "def test_pay(client):\n    client.post('/orders/1/pay')\n",
}
LCOV = "TN:test_pay\nSF:/ci/shop/app.py\nDA:10,1\nDA:14,1\nend_of_record\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    commit(root, FILES, "Take payments\n\nFinance wants one row for each attempt.")
    (root / "lcov.info").write_text(LCOV)
    with installed(tmp_path_factory.mktemp("home")) as firsthand:
        firsthand.text("index", root)
        yield firsthand, root


def test_a_path_leads_from_an_endpoint_through_its_handler_to_a_table(shop):
    firsthand, root = shop
    answer = firsthand.json("path", "endpoint:POST /orders/7/pay", "table:Orders", cwd=root)
    assert [(edge["kind"], edge["domain"]) for edge in answer["edges"]] == [
        ("serves", "http"),
        ("calls", "code"),
        ("queries", "schema"),
        ("foreign_key", "schema"),
    ]
    assert [node["name"] for node in answer["nodes"]] == [
        "endpoint:POST /orders/{id}/pay",
        "app.pay",
        "app.record",
        "table:payments",
        "table:orders",
    ]
    assert all(edge["derivation"] and edge["evidence"] for edge in answer["edges"])
    assert answer["weakest"] == 2
    assert "Did you mean table:orders" in firsthand.error("path", "pay", "table:ordres", cwd=root)


def test_an_agent_learns_who_wrote_it_why_and_what_tests_it(shop):
    firsthand, root = shop
    questions = {
        "intent": ({"symbol": "record"}, "Finance wants one row for each attempt."),
        "history": ({"symbol": "schema.sql"}, "Author One: Take payments"),
        "tests": ({"symbol": "record"}, "1 test measured, 0 only reachable"),
        "path": ({"source": "table:orders", "target": "author:Author One"}, "--authored_by-->"),
        "graph_query": ({"cypher": "MATCH ()-[:QUERIES]->(t) RETURN t.name"}, "\npayments"),
        "graph_report": ({}, "1 endpoint"),
    }

    async def ask():
        async with firsthand.mcp("--profile", "local", cwd=root) as session:
            for tool, (arguments, expected) in questions.items():
                assert expected in (await session.call_tool(tool, arguments)).content[0].text
            return await session.call_tool("graph_query", {"cypher": "LOAD FROM 'a.csv' RETURN *"})

    refusal = asyncio.run(ask())
    assert refusal.is_error and "not a read-only query" in refusal.content[0].text


def test_impact_spans_the_domains(shop):
    firsthand, root = shop
    answer = firsthand.json("impact", "record", cwd=root)
    assert [edge["source"] for edge in answer["measured_tests"]] == ["test_app.test_pay"]
    assert [edge["target"] for edge in answer["tables"]] == ["table:payments"]
    assert [edge["target"] for edge in answer["endpoints"]] == ["endpoint:POST /orders/{id}/pay"]


def test_a_stale_report_does_not_say_that_there_is_no_command():
    text = render_report(GraphReportRequest(), GraphReportResponse(state=State.STALE))
    assert "no command is known yet" in text
