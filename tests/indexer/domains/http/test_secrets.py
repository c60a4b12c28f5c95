import gzip
import json
import zlib

import pytest

from firsthand.messages.runtime import Exchange, HttpHeader, HttpMessage
from firsthand_indexer.domains.http.capture.secrets import Redactor


def redacted(body="", query="", **headers):
    sent = tuple(HttpHeader(name=name, value=value) for name, value in headers.items())
    exchange = Exchange(query=query, request=HttpMessage(headers=sent, body=body))
    return Redactor(["Tenant-Code"]).exchange(exchange)


@pytest.mark.parametrize(
    "body",
    [
        '{"user": {"newPassword": "zq"}}',
        '{"credentials": {"a": ["zq", {"b": "zq"}]}, "x": 1}',
        '{"access_token":"a\\"zq',
        '{"payload": "{\\"password\\": \\"zq\\"}"}',
        "a=1&user%5Bpassword%5D=zq&b=2",
        '--b\r\nContent-Disposition: form-data; name="pwd"\r\n\r\nzq\r\n--b--',
        "<login><Password>zq</Password></login>",
        '<input type="hidden" name="csrf_token" value="zq">',
        '<input value="zq" name="csrf_token">',
        'mutation { login(password: "zq") }',
        '{"tenantCode": "zq"}',
        "the key is ghp_" + "zq" * 18,
    ],
)
def test_a_secret_in_a_body(body):
    assert "zq" not in redacted(body).request.body


def test_secrets_in_urls_and_headers_and_their_echoes():
    exchange = redacted(
        body='{"seen": "zq-bearer-value", "other": "zq-cookie-value"}',
        query="page=2&api_key=zq&code=zq",
        Authorization="Bearer zq-bearer-value",
        Cookie="a=b; id=zq-cookie-value",
        X_Api_Key="zq",
        Referer="http://example.com/?token=zq",
    )
    assert "zq" not in repr(exchange)
    assert exchange.query.startswith("page=2&")


def test_the_rest_stays_as_it_was():
    kept = {
        "author": "One",
        "max_tokens": 5,
        "key": "k",
        "code": 7,
        "shipping": "é",
        "passed": True,
    }
    body = redacted(json.dumps({"pin": 1234, **kept})).request.body
    assert json.loads(body) == {"pin": "[REDACTED]", **kept}


@pytest.mark.parametrize("unit", ['"', '"\\', "a=", "a", "<a ", 'name="a"\n', "a:", '"pwd": '])
def test_repetitive_text_is_got_through(unit):
    assert redacted(unit * (65536 // len(unit))).request.body


def test_compressed_bodies_are_read_only_up_to_the_limit():
    brotli = pytest.importorskip("brotli", reason="It comes with mitmproxy.")
    import zstandard

    from firsthand_indexer.domains.http.capture.bodies import Tap

    packers = {"gzip": gzip, "deflate": zlib, "br": brotli, "zstd": zstandard}
    for encoding, packer in packers.items():
        tap = Tap(500)
        tap(packer.compress(b"a" * 100_000))
        assert tap.text("text/plain", encoding) == ("a" * 500, True)
    assert tap.text("text/plain", "gzip") == (None, False)
