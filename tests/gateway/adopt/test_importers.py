"""Other tools' stores, written here in the shapes that their sources give."""

import json
import sqlite3
from contextlib import closing

import pytest

from firsthand.errors import BadInput
from firsthand.messages.memory import Scope
from firsthand_gateway.adopt import importers
from firsthand_gateway.commands import foreign
from tests.authority.fixture import Authority

OBSERVATION = {
    "project": "shop",
    "type": "bugfix",
    "title": "Pool exhaustion",
    "narrative": "Each worker now has its own pool.",
    "facts": '["The pool had 5 connections"]',
    "created_at_epoch": 1706918400000,
}
SUMMARY = {"project": "shop", "request": "Fix the pool", "learned": "Pools are not shared."}
TEA = {"id": "1", "memory": "Prefers tea", "created_at": "2024-02-03T01:00:00-08:00"}
GRAPH = [
    {
        "type": "entity",
        "name": "Billing",
        "entityType": "service",
        "observations": ["Bills monthly"],
    },
    {"type": "relation", "from": "Billing", "to": "atlas", "relationType": "runs_on"},
]


@pytest.fixture
def memory(home):
    with closing(Authority(home)) as opened:
        yield opened


def imported(memory, path):
    with path.open("rb") as file:
        _, store = foreign.opened(file)
        return foreign.take(memory, store, *importers.read(store), Scope.USER)


def database(path, **tables):
    with closing(sqlite3.connect(path)) as connection, connection:
        for name, rows in tables.items():
            connection.execute(f"CREATE TABLE {name} ({', '.join(rows[0])})")
            marks = ", ".join(f":{column}" for column in rows[0])
            connection.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)


@pytest.mark.parametrize("form", ["database", "export"])
def test_claude_mem(memory, tmp_path, form):
    path = tmp_path / "a?b"
    if form == "database":
        database(path, observations=[OBSERVATION], session_summaries=[SUMMARY])
    else:
        export = {"observations": [OBSERVATION], "summaries": [SUMMARY], "sessions": []}
        path.write_text(json.dumps(export, indent=2))
    assert imported(memory, path).added == {"episode": 2}
    (found,) = memory.everything()
    assert (found.kind, found.scope, found.applies_to) == ("fix", "user", "the project shop")
    assert found.text == "Pool exhaustion\nEach worker now has its own pool."
    assert found.valid_from.date().isoformat() == "2024-02-03"
    (lead,) = memory.changes().episodes
    assert lead.episode.excerpt == "Request: Fix the pool\nLearned: Pools are not shared."
    assert imported(memory, path).unchanged == 2


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"results": [TEA]}).encode(),
        json.dumps([TEA], indent=1).encode("utf-16"),
        f"{json.dumps(TEA)}\r\n{json.dumps(TEA)}\r\n".encode("utf-8-sig"),
        b"---\nid: 1\ncreated_at: 2024-02-03T09:00:00Z\ntype: \nfiles: \n---\nPrefers tea\n\n",
    ],
)
def test_mem0(memory, tmp_path, content):
    (tmp_path / "m").write_bytes(content)
    assert imported(memory, tmp_path / "m").tool == "mem0"
    assert [(it.text, it.valid_from.hour) for it in memory.everything()] == [("Prefers tea", 9)]


def test_mem0s_history_and_several_users(memory, tmp_path):
    log = [("a", "Likes coffee", "ADD"), ("a", "Likes tea", "UPDATE"), ("b", "Is 30", "ADD")]
    names = ("memory_id", "new_memory", "event")
    rows = [dict(zip(names, row, strict=True)) for row in (*log, ("b", None, "DELETE"))]
    database(tmp_path / "history.db", history=rows)
    imported(memory, tmp_path / "history.db")
    (tmp_path / "m").write_text(json.dumps([{**TEA, "user_id": name} for name in ("u1", "u2")]))
    imported(memory, tmp_path / "m")
    assert memory.texts() == ["Likes tea", "u1: Prefers tea", "u2: Prefers tea"]


def test_the_mcp_memory_server(memory, tmp_path):
    path, lines = tmp_path / "memory.json", "\n".join(map(json.dumps, GRAPH))
    path.write_text(f"{lines}\n{{torn")
    with pytest.raises(BadInput, match="Line 3 is not an entity or a relation"):
        imported(memory, path)
    assert memory.texts() == []
    path.write_text(lines)
    imported(memory, path)
    card = memory.get_entity("billing")
    assert card.type == "service"
    assert {(it.text, it.relation) for it in card.facts} == {
        ("Billing (service): Bills monthly", ""),
        ("Billing runs on atlas.", "runs_on"),
    }
