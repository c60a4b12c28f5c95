"""A real application behind the real proxy, used through the command line."""

import gzip
import hashlib
import http.client
import json
import os
import runpy
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from click.testing import CliRunner
from werkzeug.serving import make_server

from firsthand_gateway.commands import proxy as command
from tests.harness import FIRSTHAND, eventually, installed, write

needs_mitmproxy = pytest.mark.skipif(sys.version_info < (3, 12), reason="mitmproxy needs 3.12")

APP = """
import gzip, hashlib, sqlite3, threading
from pathlib import Path
from flask import Blueprint, Flask, Response, request

app = Flask(__name__)
api = Blueprint("api", __name__, url_prefix="/api")
heard = threading.Event()

def load_order(id):
    database = sqlite3.connect(":memory:")
    database.executescript(Path(__file__).with_name("schema.sql").read_text())
    return database.execute("SELECT count(*) FROM orders WHERE id = ?", [id]).fetchone()

@api.get("/orders/<int:id>")
def show(id):
    return {"found": load_order(id)[0]}

@api.post("/login")
def login():
    text = '{"token": "issued-zq", "sent": "%s"}' % request.authorization.token
    headers = {"Set-Cookie": "id=set-zq", "Content-Encoding": "gzip"}
    return Response(gzip.compress(text.encode()), headers=headers)

@api.post("/echo")
def echo():
    return Response(request.data, headers={"Digest": hashlib.sha1(request.data).hexdigest()})

@api.get("/events")
def events():
    def lines():
        yield "first\\n"
        yield "second\\n" if heard.wait(60) else "buffered\\n"
    return Response(lines(), mimetype="text/event-stream")

app.register_blueprint(api)
"""


@contextmanager
def proxying(firsthand, root, target):
    arguments = [FIRSTHAND, "proxy", "--target", target, "--json"]
    environment = {**os.environ, **firsthand.environment}
    with subprocess.Popen(arguments, cwd=root, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield SimpleNamespace(**json.loads(process.stdout.readline()))
        finally:
            process.terminate()
    assert process.returncode == 0


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    files = {"app.py": APP, "schema.sql": "CREATE TABLE orders (id int);", "pyproject.toml": ""}
    root = write(tmp_path_factory.mktemp("shop"), files)
    module = runpy.run_path(str(root / "app.py"))
    server = make_server("127.0.0.1", 0, module["app"], threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with (
        installed(tmp_path_factory.mktemp("home")) as firsthand,
        proxying(firsthand, root, f"http://127.0.0.1:{server.port}") as proxy,
        firsthand.client(root) as client,
    ):
        list(client.index())
        yield SimpleNamespace(
            firsthand=firsthand, root=root, proxy=proxy, client=client, heard=module["heard"]
        )
    server.shutdown()


def send(proxy, method, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(proxy.url).netloc, timeout=60)
    connection.request(method, path, body, headers)
    return connection.getresponse()


def latest(shop, path):
    """The newest exchange at a path, opened, once its end is recorded."""

    def finished():
        [newest] = shop.client.requests(path=path, limit=1).exchanges
        [opened] = shop.client.requests(id=newest.id).exchanges
        return opened if opened.error or opened.response.size else None

    return eventually(finished)


@needs_mitmproxy
def test_it_listens_on_loopback_alone(shop):
    sockets = psutil.Process(shop.proxy.pid).net_connections()
    bound = [each.laddr for each in sockets if not each.raddr]
    assert bound == [("127.0.0.1", urlsplit(shop.proxy.url).port)]


@needs_mitmproxy
def test_a_path_leads_from_an_endpoint_through_its_handler_to_a_table(shop):
    for number in (1, 2):
        assert json.load(send(shop.proxy, "GET", f"/api/orders/{number}")) == {"found": 0}
    ends = "endpoint:GET /api/orders/{id}", "table:orders"
    edges = shop.firsthand.json("path", *ends, cwd=shop.root)["edges"]
    assert [(each["kind"], each["domain"], each["derivation"]) for each in edges] == [
        ("serves", "http", "route"),
        ("calls", "code", "scope"),
        ("queries", "schema", "sql"),
    ]
    assert edges[0]["evidence"].endswith("2 requests observed")
    impact = shop.client.impact("load_order")
    assert [each.target for each in (*impact.endpoints, *impact.tables)] == list(ends)
    listed = shop.firsthand.text("requests", "--path", "orders", cwd=shop.root).splitlines()
    assert " GET /api/orders/2 200 " in listed[0]
    assert listed[-1].startswith(f"Capturing at {shop.proxy.url}")
    assert "read app.load_order app.py:13 [sql 0.95]" in shop.firsthand.text(
        "schema", "orders", cwd=shop.root
    )


@needs_mitmproxy
def test_secrets_pass_through_and_are_never_stored(shop):
    headers = {"Authorization": "Bearer bearer-zq", "Cookie": "id=sent-zq"}
    response = send(shop.proxy, "POST", "/api/login?key=url-zq", '{"password": "a-zq"}', **headers)
    assert response.headers["Set-Cookie"] == "id=set-zq"
    assert json.loads(gzip.decompress(response.read())) == {
        "token": "issued-zq",
        "sent": "bearer-zq",
    }
    opened = latest(shop, "login")
    assert opened.response.body == '{"token": "[REDACTED]", "sent": "[REDACTED]"}'
    assert "Authorization: [REDACTED]" in shop.firsthand.text("requests", opened.id, cwd=shop.root)
    for folder in ("captures", "logs"):
        for file in filter(os.path.isfile, (shop.firsthand.home / folder).rglob("*")):
            assert b"-zq" not in file.read_bytes()


@needs_mitmproxy
@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_passes_whole_and_only_its_capture_is_capped(shop, chunked):
    body = "é line\n".encode() * 400_000
    response = send(shop.proxy, "POST", "/api/echo", iter([body]) if chunked else body)
    assert response.headers["Digest"] == hashlib.sha1(body).hexdigest()
    assert response.read() == body
    opened = latest(shop, "echo")
    for message in (opened.request, opened.response):
        assert (message.size, message.truncated) == (len(body), True)
        assert message.body.encode() == body[: 64 * 1024]


@needs_mitmproxy
def test_a_binary_body_is_counted_and_not_kept(shop):
    assert send(shop.proxy, "POST", "/api/echo", bytes(range(256))).read() == bytes(range(256))
    sent = latest(shop, "echo").request
    assert (sent.size, sent.binary, sent.body) == (256, True, "")


@needs_mitmproxy
def test_a_stream_is_forwarded_as_it_comes(shop):
    response = send(shop.proxy, "GET", "/api/events")
    assert response.readline() == b"first\n"
    assert shop.client.requests(path="events").total == 1
    shop.heard.set()
    assert response.read() == b"second\n"
    assert latest(shop, "events").response.body == "first\nsecond\n"


@needs_mitmproxy
def test_a_target_that_is_down_and_a_proxy_that_has_stopped(shop, tmp_path):
    write(tmp_path, {"app.py": APP, "pyproject.toml": ""})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with proxying(shop.firsthand, tmp_path, f":{closed.getsockname()[1]}") as proxy:
            assert send(proxy, "GET", "/api/orders/1").status == 502
    answer = shop.client.requests(repo=str(tmp_path))
    [exchange] = answer.exchanges
    assert (exchange.status, exchange.endpoint) == (0, "GET /api/orders/{id}")
    assert exchange.error
    assert answer.proxies == ()
    assert answer.notes[0].startswith("No proxy is running")


@needs_mitmproxy
def test_a_port_in_use_and_a_bad_target_are_one_line_each(shop):
    port = urlsplit(shop.proxy.url).port
    taken = shop.firsthand.error(
        "proxy", "--target", shop.proxy.target, "--port", port, cwd=shop.root
    )
    assert taken == f"firsthand: Cannot listen on 127.0.0.1:{port}. Choose another --port."
    assert "zq" not in shop.firsthand.error("proxy", "--target", "ftp://a:zq@b", cwd=shop.root)


def test_python_3_11_is_told_what_capture_needs(monkeypatch):
    monkeypatch.setattr(command, "MITMPROXY_NEEDS", (4, 0))
    refusal = CliRunner().invoke(command.proxy, ["--target", "8000"]).exception
    assert str(refusal).startswith("Capture needs Python 3.12")
