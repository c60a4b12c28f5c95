"""Exchanges, put straight into the store, as `requests` and the graph see them."""

import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

from firsthand.errors import BadInput, NotFound
from firsthand.messages.common import State
from firsthand.messages.runtime import Exchange, HttpMessage, ProxyStatus, RequestsListing
from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.capture import settings, store
from firsthand_indexer.domains.http.domain import HttpDomain

SOURCE = """
    def load(): ...
    @app.route("/orders/<id>")
    def one(id):
        load()
    @app.route("/orders/new")
    def new(): ...
    def list_invoices(): ...
    def delete_invoice(): ...
"""


@pytest.fixture
def app(indexed_application):
    app = indexed_application({"app.py": SOURCE})
    app.domain = app.view().domain(HttpDomain)
    keep = timedelta(minutes=settings.Settings().keep_minutes)
    for method, path, status in [
        ("GET", "/orders/1", 200),
        ("GET", "/orders/two", 500),
        ("GET", "/orders/new", 200),
        ("DELETE", "/orders/1", 405),
        ("GET", "/invoices/17", 200),
        ("GET", "/invoices/18", 200),
    ]:
        sent = HttpMessage(body=f"100% Größe of {path}")
        exchange = Exchange(
            at=datetime.now(UTC), method=method, path=path, status=status, request=sent
        )
        app.domain.captures.put(exchange, keep)
    return app


def test_paths_fold_into_declared_routes_or_else_by_their_look(app):
    endpoints = app.requests(show=RequestsListing.ENDPOINTS).endpoints
    assert [(e.method, e.route, e.declared, e.observed) for e in endpoints] == [
        ("GET", "/invoices/{id}", False, 2),
        ("GET", "/orders/new", True, 1),
        ("DELETE", "/orders/{id}", False, 1),
        ("GET", "/orders/{id}", True, 2),
    ]


def test_edges_count_requests_and_a_guess_is_weak(app):
    view = app.view()
    [declared] = view.links("endpoint:GET /orders/{id}")
    assert declared.confidence == 1
    assert declared.evidence == "app.py:3, Flask route, 2 requests observed"
    assert view.node("endpoint:GET /invoices/{id}")
    [guess] = view.links("endpoint:GET /invoices/{id}")
    assert (guess.source, guess.confidence) == ("app.py::list_invoices", 0.3)
    assert app.domain.definition(view, "GET /invoices/99").node == guess.target
    assert app.domain.impact(view, view.find("load"), view.find("one")) == [declared]


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({}, "654321"),
        ({"method": "delete"}, "4"),
        ({"status": "5xx"}, "2"),
        ({"status": "error"}, "42"),
        ({"path": "/orders/:id", "status": "200"}, "1"),
        ({"path": "voice"}, "65"),
        ({"search": "100% GRÖSSE of /orders/t"}, "2"),
        ({"search": "_"}, ""),
        ({"limit": 2, "page": 2}, "43"),
    ],
)
def test_filters(app, filters, ids):
    assert "".join(each.id for each in app.requests(**filters).exchanges) == ids


def test_bad_questions(app):
    with pytest.raises(BadInput, match="404, 5xx or error"):
        app.requests(status="bad")
    with pytest.raises(NotFound, match="may have expired"):
        app.requests(id="1 OR 1")


def test_exchanges_expire_after_thirty_minutes_and_leave_the_disk(app, home):
    app.domain.clock = lambda: time.time() + 29 * 60
    assert app.requests().total == 6
    app.domain.clock = lambda: time.time() + 31 * 60
    assert app.view().node("endpoint:GET /invoices/{id}") is None
    store.expire_all(home, app.domain.now())
    assert all(
        b"invoices" not in each.read_bytes() for each in app.domain.captures.folder.iterdir()
    )
    assert app.requests(show=RequestsListing.EXCHANGES).total == 0


def test_the_file_shrinks_once_all_has_expired_and_goes_once_no_proxy_uses_it(home, tmp_path):
    captures, now = store.Captures.of(home, tmp_path), datetime.now(UTC)
    large = Exchange(at=now, request=HttpMessage(body="x" * 1_000_000))
    assert captures.put(large, timedelta(minutes=1)) == "1"
    [file] = captures.folder.iterdir()
    store.expire_all(home, now + timedelta(days=1))
    assert file.stat().st_size < 100_000
    assert captures.put(large, timedelta(minutes=1)) == "2"
    with captures.announced(ProxyStatus(pid=1)):
        store.expire_all(home, now + timedelta(days=8))
        assert file.exists()
    store.expire_all(home, now + timedelta(days=8))
    assert not captures.folder.exists()


def test_a_look_at_the_file_does_not_drop_another_threads_lock(app):
    captures = app.domain.captures
    [file] = captures.folder.iterdir()
    write = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')"
    look = threading.Thread(target=captures.stamp)
    with captures._opened() as database:
        database.execute("BEGIN IMMEDIATE")
        look.start()
        other = subprocess.run(
            [sys.executable, "-c", write, file], capture_output=True, check=False
        )
    look.join()
    assert b"database is locked" in other.stderr


def test_damaged_captures_cost_only_themselves(app):
    [file] = app.domain.captures.folder.iterdir()
    file.write_bytes(b"damaged" * 999)
    answer = app.requests()
    assert (answer.state, len(answer.endpoints)) == (State.PARTIAL, 2)
    assert "thrown away" in answer.notes[0]
    assert app.requests().state is State.READY


@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("/v2/orders/42/", "/v2/orders/{id}"),
        ("/a/0b9f6c1e-7d0a-4a57-9c1b-3f1f6f3f9a11/b/64b7f0c2a1d3e4f5a6b7c8d9", "/a/{id}/b/{id}"),
        ("/customers/cus_N4ffrFeUfNV2Hib7", "/customers/{id}"),
        ("/oauth2/internationalization/feedface", "/oauth2/internationalization/feedface"),
        ("/", "/"),
    ],
)
def test_folding(path, route):
    assert paths.fold(path) == route
