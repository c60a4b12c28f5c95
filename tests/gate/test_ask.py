import json

import pytest

from tests.gate.fixture import WORDS_ONLY
from tests.model_server import failure, model_server

QUESTION = "backups of the ledger"


@pytest.fixture
def stored(words):
    words.add("Lunch is at noon.")
    return words.add("Ledger backups run nightly."), words.add("Ledger backups last a month.")


@pytest.fixture
def server(words):
    with model_server("") as server:
        words.configure(WORDS_ONLY + server.config(retries=0))
        yield server


def says(text, *cites):
    return {"statements": [{"text": text, "cites": list(cites)}]}


def test_without_a_model_it_quotes(words, stored):
    answer = words.ask(QUESTION)
    assert {each.id for each in answer.citations} == set(stored)
    assert all(f"[{e.id}]" in answer.answer and e.text in answer.answer for e in answer.citations)
    assert answer.model is None


def test_the_model_sees_only_relevant_memories_and_cites_them(words, stored, server):
    server.script(says(f"Nightly, for a month [{stored[1]}].", stored[0]))
    answer = words.ask(QUESTION)
    assert answer.answer == f"Nightly, for a month. [{stored[0]}] [{stored[1]}]"
    assert ([each.id for each in answer.citations], answer.model) == (list(stored), "scripted")
    sent = json.loads(server.requests[0]["messages"][1]["content"])
    assert {each["id"] for each in sent["memories"]} == set(stored)


def test_with_nothing_relevant_no_model_is_called(words, stored, server):
    assert words.ask("wifi password").abstained
    assert words.context("wifi password").text == ""
    assert server.requests == []


def test_the_model_may_abstain(words, stored, server):
    server.script({"statements": []})
    answer = words.ask(QUESTION)
    assert (answer.abstained, answer.answer, answer.citations) == (True, "", ())


def test_an_unusable_reply_falls_back_to_quoting(words, stored, server):
    for reply, cause in [
        (says("Hourly.", "m_invented"), "rejected"),
        (says("Hourly [m_invented].", stored[0]), "rejected"),
        (says("Hourly."), "rejected"),
        ({"statements": ["Hourly."]}, "lacks its text"),
        ("Hourly.", "not valid JSON"),
        (failure(429, "Slow down"), "429"),
    ]:
        server.script(reply)
        answer = words.ask(QUESTION)
        assert "Hourly" not in answer.answer
        assert "Ledger backups run nightly." in answer.answer
        assert cause in answer.reasons[0]
