import json
import stat

import pytest

from firsthand import model_api
from firsthand.errors import Refused
from firsthand.model_api import Model, ModelError, ModelUnavailable, Reply, Settings
from tests.model_server import SILENCE, Response, completion, failure, model_server

SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}


def model_at(server, **settings):
    return Model(Settings(name="scripted", base_url=server.url, **settings))


def test_a_key_in_the_environment_is_no_consent(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    monkeypatch.setenv("OPENAI_ORG_ID", "ambient")
    assert model_api.configured(home) is None
    with model_server("hello") as server:
        (home / "config.toml").write_text(server.config())
        assert model_api.configured(home).complete("a", "b") == Reply("hello", 100)
        (home / "config.toml").write_text(server.config(key_variable="OPENAI_API_KEY"))
        model_api.configured(home).complete("a", "b")
    assert "ambient" not in str(server.headers[0])
    assert server.headers[1]["Authorization"] == "Bearer ambient"
    assert server.requests[0]["store"] is False


def test_a_saved_key_is_private_and_goes_only_to_its_host(home):
    with model_server(failure(401, "Bad key: saved-key")) as first, model_server("hi") as second:
        path = model_api.save_key(home, Settings(base_url=first.url), "saved-key")
        (home / "config.toml").write_text(first.config())
        with pytest.raises(ModelUnavailable) as raised:
            model_api.configured(home).complete("a", "b")
        (home / "config.toml").write_text(second.config())
        model_api.configured(home).complete("a", "b")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert first.headers[0]["Authorization"] == "Bearer saved-key"
    assert "saved-key" not in f"{second.headers[0]} {raised.value}"


def test_a_url_without_a_scheme_is_named(home):
    (home / "config.toml").write_text('[model]\nname = "x"\nbase_url = "localhost:11434"')
    with pytest.raises(Refused, match="must start with http"):
        model_api.configured(home)


@pytest.mark.parametrize(
    ("reply", "reason", "server_wide"),
    [
        (completion(""), "EMPTY_REPLY", False),
        (completion(None), "EMPTY_REPLY", False),
        (Response({"choices": []}), "EMPTY_REPLY", False),
        (completion('{"a": [', finish_reason="length"), "REPLY_CUT_OFF", False),
        (completion(None, refusal="No."), "MODEL_REFUSED", False),
        (completion("x", finish_reason="content_filter"), "MODEL_REFUSED", False),
        (Response(b"<html>"), "NOT_A_COMPLETION", False),
        (failure(400, "Too much", code="context_length_exceeded"), "INPUT_TOO_LONG", False),
        (failure(400, "No good"), "MODEL_FAILED", False),
        (failure(500, "Broken"), "MODEL_FAILED", False),
        (SILENCE, "MODEL_TIMEOUT", False),
        (failure(401, "Who?"), "MODEL_KEY_REJECTED", True),
        (failure(404, "No such model"), "MODEL_NOT_FOUND", True),
        (failure(429, "Slow down"), "MODEL_RATE_LIMITED", True),
        (failure(429, "Pay up", code="insufficient_quota"), "MODEL_QUOTA", True),
        (failure(403, "Your input was flagged by moderation"), "MODEL_REFUSED", False),
        (failure(403, "Not in your country"), "MODEL_KEY_REJECTED", True),
        (failure(400, "Your credit balance is too low to access the API"), "MODEL_QUOTA", True),
        (Response([{"error": {"message": "API key not valid"}}], 400), "MODEL_KEY_REJECTED", True),
        (Response({"error": {"code": 429, "message": "Busy"}}), "MODEL_RATE_LIMITED", True),
        (Response({"choices": [{"error": {"code": 502}}]}), "MODEL_OVERLOADED", True),
        (Response({"error": "Unexpected endpoint"}), "MODEL_FAILED", False),
        (completion("half", finish_reason="error"), "MODEL_FAILED", False),
        (failure(503, "Loading"), "MODEL_OVERLOADED", True),
    ],
)
def test_each_failure_has_its_reason(reply, reason, server_wide):
    seconds = 0.1 if reply is SILENCE else 30
    with model_server(reply) as server, pytest.raises(ModelError) as raised:
        model_at(server).complete("a", "b", schema=SCHEMA, timeout=seconds)
    assert raised.value.reason == reason
    assert isinstance(raised.value, ModelUnavailable) == server_wide


def test_a_rate_limit_is_retried_and_a_long_wait_passed_on():
    long_wait = Response({"error": {"message": "Later"}}, 429, {"retry-after": "3600"})
    with model_server(failure(429, "Slow down"), "done", long_wait) as server:
        assert model_at(server).complete("a", "b").text == "done"
        with pytest.raises(ModelUnavailable) as raised:
            model_at(server).complete("a", "b")
    assert raised.value.retry_after_seconds == 3600


def test_rejected_parameters_are_dropped_and_not_sent_again():
    def picky(request):
        for name in ("max_tokens", "temperature"):
            if name in request:
                return failure(400, "Unsupported parameter", param=name)
        return failure(400, "Bad request") if "response_format" in request else "{}"

    with model_server(picky) as server:
        model = model_at(server)
        model.complete("a", "b", schema=SCHEMA)
        formats = [each.get("response_format", {}).get("type") for each in server.requests]
        server.requests.clear()
        model.complete("a", "b", schema=SCHEMA)
    assert formats[-3:] == ["json_schema", "json_object", None]
    assert [set(each) for each in server.requests] == [
        {"model", "messages", "max_completion_tokens", "store"}
    ]


def test_a_403_is_about_the_text_when_a_harmless_request_passes():
    with model_server(failure(403, "Blocked"), "ready") as server, pytest.raises(ModelError) as got:
        model_at(server).complete("a", "'; DROP TABLE")
    assert got.value.reason == "MODEL_REFUSED" and "DROP" not in str(server.requests[1])


@pytest.mark.parametrize(
    ("message", "limits"),
    [
        ("max_tokens is too large: 4096. It supports at most 1500.", [4096, 1500, 1500]),
        ("Invalid max_tokens value, out of the valid range", [4096, 2048, 1024, 1024]),
        (
            "The maximum context length is 3000; you asked for 4096 in the completion",
            [4096, 2048, 1024] * 2,
        ),
    ],
)
def test_a_reply_limit_that_is_too_large_is_lowered(message, limits):
    with model_server(
        lambda it: failure(400, message) if it["max_tokens"] > 1500 else "{}"
    ) as server:
        model = model_at(server)
        model.complete("a", "b", schema=SCHEMA), model.complete("a", "b", schema=SCHEMA)
    assert [request["max_tokens"] for request in server.requests] == limits
    assert server.requests[-1]["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize(("read", "cut"), [(4096, True), (2050, True), (4500, False), (90, False)])
def test_a_prompt_that_the_server_cut_is_too_long(read, cut):
    with model_server(completion("{}", tokens=read + 10)) as server:
        if not cut:
            assert model_at(server).complete("a", "word " * 4500).text == "{}"
            return
        with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH") as raised:
            model_at(server).complete("a", "word " * 4500)
    assert (raised.value.reason, raised.value.tokens) == ("INPUT_TOO_LONG", read + 10)


def test_tokens_are_estimated_where_the_server_counts_none():
    with model_server(completion("<think>{hm}</think> yes", tokens=0)) as server:
        reply = model_at(server).complete("a" * 700, "b")
    assert reply.text == "yes"
    assert 200 <= reply.tokens <= 210


@pytest.mark.parametrize("form", ["%s", "```json\n%s\n```", "In {short}:\n```\n%s\n```", "So: %s."])
def test_json_is_found_in_fences_and_prose(form):
    value = {"quote": "a ``` {fence}"}
    assert Reply(form % json.dumps(value), 1).json_object() == value


@pytest.mark.parametrize("text", ["[1]", "nothing", '{"a": [{"b": 1}, '])
def test_a_part_of_broken_json_is_not_taken_for_the_whole(text):
    with pytest.raises(ModelError, match="not valid JSON"):
        Reply(text, 1).json_object()
