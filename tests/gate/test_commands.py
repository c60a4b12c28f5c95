"""Through the CLI, the gateway and real processes."""

import json

import pytest

from firsthand.errors import BadInput
from firsthand_gateway.commands import evaluate
from tests.gate.fixture import WORDS_ONLY
from tests.harness import installed, write


@pytest.fixture(scope="module")
def firsthand(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as installation:
        installation.configure(WORDS_ONLY)
        yield installation


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_recall_context_and_ask_print_the_memory_and_its_source(firsthand):
    with firsthand.client() as client:
        stored = client.remember("The pool holds twenty sessions.", applies_to="staging")
    assert firsthand.text("recall", "pool sessions").startswith("WEAK. ")
    for command in ("recall", "context", "ask"):
        printed = firsthand.text(command, "pool sessions")
        assert all(part in printed for part in (stored.id, stored.episode, "twenty", "staging"))


def test_eval_scores_the_users_own_store(firsthand, tmp_path):
    with firsthand.client() as client:
        stored = client.remember("Tapes rotate weekly.").id
    rows = {"query": "tapes rotate", "answer": stored}, {"query": "parking", "answer": stored}
    write(tmp_path, {"queries.jsonl": lines(*rows)})
    outcome = firsthand.json("eval", tmp_path / "queries.jsonl")
    gate = outcome["scores"][0]
    assert (gate["system"], gate["weak"], gate["miss"], gate["returned"]) == ("gate", 1, 1, 1)
    assert [fault["id"] for fault in outcome["faults"]] == ["on line 2"]


def test_eval_of_a_folder_leaves_the_store_alone(firsthand, tmp_path):
    memories = lines({"id": 1, "text": "Kilns cool slowly."})
    write(tmp_path, {"memories.jsonl": memories, "queries.jsonl": '{"query":"kilns","answer":1}'})
    assert "BM25 alone" in firsthand.text("eval", tmp_path)
    with firsthand.client() as client:
        assert client.recall("kilns").verdict == "MISS"
    write(tmp_path, {"queries.jsonl": '{"query": "kilns", "answer": 2}'})
    assert "'2', is not a memory" in firsthand.error("eval", tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_queries_are_read_as_windows_saves_them(tmp_path, encoding):
    write(tmp_path, {"q": '\r\n{"query": "café"}\r\n'.encode(encoding)})
    assert [each.query for each in evaluate.read_queries(tmp_path / "q")] == ["café"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "is empty"), ('{"query": "a"}\n[', "q:2 is not"), ('{"q": "a"}', 'has no "query"')],
)
def test_a_bad_line_is_named(tmp_path, content, cause):
    write(tmp_path, {"q": content})
    with pytest.raises(BadInput, match=cause):
        evaluate.read_queries(tmp_path / "q")
