"""The `requests` edges, from the code that makes a call to the endpoint that it reaches."""

import threading
from textwrap import dedent

from firsthand_indexer.domains.http import domain
from firsthand_indexer.domains.http.clients.finder import Finder
from firsthand_indexer.server import code
from tests.harness import write
from tests.indexer.answers.graph.asking import asking

SERVER = {
    "server.py": """
        app = FastAPI()
        @app.post("/api/orders")
        def add(): ...
        @app.get("/api/orders/{id}")
        def one(id): ...
        @app.get("/api/orders/latest")
        def latest(): ...
        @app.delete("/api/orders/{id}")
        def remove(id): ...
        @app.get("/shop/stock")
        def shop(): ...
        @app.get("/depot/stock")
        def depot(): ...
    """
}
PROTO = """
    syntax = "proto3";
    package shop.v1;
    // service Old { rpc Gone(A) returns (B); }
    service Cart {
      rpc GetCart(A) returns (B);
      rpc Empty(A) returns (B) { option (x) = { y: "rpc Z(" }; }
    }
"""


def test_a_path_that_is_added_to(check):
    files = {
        "a.ts": 'function a(id) { let url = "/api/orders"; url += `/${id}`; fetch(url) }',
        "b.go": """
            package b
            import "net/http"
            func b() { url := "/api/orders"; url += "/latest"; http.Get(url) }
        """,
    }
    check(SERVER | files, requested="GET /api/orders/{id} <- a\nGET /api/orders/latest <- b")


def test_a_path_that_another_operator_changes_is_not_taken_for_its_operand(check):
    files = {
        "c.py": """
            import requests
            def changed(url):
                url /= "/shop/stock"
                requests.get(url)
            def replaced(url):
                url = "/depot/stock"
                requests.get(url)
        """
    }
    check(SERVER | files, requested="GET /depot/stock <- replaced")


def test_javascripts_clients(check):
    files = {
        "api.ts": """
            import axios from "axios"
            export const http = axios.create({ baseURL: "/api" })
            export function send(path, { method = "GET" } = {}) {
              return fetch(`${process.env.HOST}/api${path}`, { method })
            }
            export const create = (path) => send(path, { method: "POST" })
        """,
        "Cart.vue": """
            <template><a @click="pay">fetch("/shop/stock")</a></template>
            <script setup lang="ts">
            function pay() { $fetch("/api/orders", { method: "POST" }) }
            </script>
        """,
        "sdk.ts": """
            export const creator = () => ({
              drop: async (id, options) => {
                const url = new URL(`/api/orders/{id}`.replace("{id}", id), "https://example.com")
                return { url: toPathString(url), options: { method: 'DELETE', ...options } }
              },
            })
        """,
        "page.tsx": """
            import { http, send, create } from "./api"
            const Button = () => <a onClick={() => fetch("/api/orders", { method: "post" })} />
            function instance(id) { if (id) http.delete(`/orders/${id}?force=1`) }
            function wrapped() { send("/orders/latest") }
            function twice() { create("/orders") }
            function generated(o) { __request(o, { method: "GET", url: "/api/orders/{id}" }) }
            function several() { fetch(BASE + "/stock") }
            function computed(options) { fetch("/api/orders", options) }
            function foreign() { fetch("https://api.vendor.io/api/orders/7") }
            function missing() { fetch("/orders/7"); cache.get("/api/orders/7") }
            function wrongMethod() { fetch("/api/orders") }
        """,
    }
    check(
        SERVER | files,
        requested="""
        POST /api/orders <- Button
        POST /api/orders <- pay
        DELETE /api/orders/{id} <- creator.drop
        DELETE /api/orders/{id} <- instance
        GET /api/orders/latest <- wrapped
        POST /api/orders <- twice
        GET /api/orders/{id} <- generated
        GET /shop/stock <- several?
        GET /depot/stock <- several?
        POST /api/orders <- computed?
        GET /api/orders/{id} <- foreign?
        """,
    )


def test_other_languages_clients(check):
    files = {
        "client.py": """
            import httpx, requests
            BASE = "http://orders:8000/api"
            def plain(id): requests.get("%s/orders/%d" % (BASE, id))
            def based():
                with httpx.Client(base_url=BASE) as c:
                    assert c.post("orders").ok
            class Api:
                def _send(self, method, path): return self.session.request(method, BASE + path)
                def drop(self, id): self._send("DELETE", f"/orders/{id}")
        """,
        "client.go": """
            package main
            func Drop(base string, id int) {
                url := fmt.Sprintf("%s/api/orders/%d", base, id)
                http.NewRequestWithContext(ctx, http.MethodDelete, url, nil)
            }
        """,
        "A.java": 'class A { void a() { mockMvc.perform(get("/api/orders/{id}", 1)); } }',
        "B.cs": 'class B { async Task Add() { await client.PostAsJsonAsync("api/orders", o); } }',
        "c.rs": 'fn c() { Request::builder().uri("/api/orders").method(Method::POST).body(b); }',
    }
    app = check(
        SERVER | files,
        requested="""
        GET /api/orders/{id} <- plain
        POST /api/orders <- based
        DELETE /api/orders/{id} <- Api.drop
        DELETE /api/orders/{id} <- Drop
        GET /api/orders/{id} <- A.a
        POST /api/orders <- B.Add
        POST /api/orders <- c
        """,
    )
    app.write({"A.java": 'class A { void a() { rest.getForObject("/shop/stock", S.class); } }'})
    found = [link.target for link in app.links("http", "requests") if link.path == "A.java"]
    assert found == ["endpoint:GET /shop/stock"]


def test_a_request_follows_an_edit_of_its_constant(check):
    files = {"urls.py": 'URL = "/shop/stock"', "a.py": "from urls import URL\nhttpx.get(URL)"}
    app = check(SERVER | files, requested="GET /shop/stock <- a.py")
    app.write({"urls.py": 'URL = "/depot/stock"'})
    assert [link.target for link in app.links("http", "requests")] == ["endpoint:GET /depot/stock"]


def test_grpc_without_its_generated_code(check):
    files = {
        "cart.proto": PROTO,
        "server.go": """
            package main
            type cart struct { pb.UnimplementedCartServer }
            func (c *cart) GetCart() {}
            func (c *cart) helper() {}
            type front struct { carts pb.CartClient }
            func (f *front) show() { f.carts.GetCart(ctx, r) }
        """,
        "client.py": """
            def clear(channel):
                stub = cart_pb2_grpc.CartStub(channel)
                stub.Empty(request)
                other.GetCart(request)
        """,
        "A.java": "class A { CartGrpc.CartBlockingStub s; void a() { s.withWait().getCart(r); } }",
        "b.js": """
            const grpc = require("@grpc/grpc-js")
            function drop() {}
            server.addService(shop.Cart.service, { empty: drop })
            function b() { new shop.Cart(address).getCart({}, done) }
        """,
    }
    check(
        files,
        "RPC /shop.v1.Cart/GetCart -> cart.GetCart\nRPC /shop.v1.Cart/Empty -> drop",
        """
        RPC /shop.v1.Cart/GetCart <- front.show
        RPC /shop.v1.Cart/GetCart <- A.a
        RPC /shop.v1.Cart/GetCart <- b
        RPC /shop.v1.Cart/Empty <- clear
        """,
    )


def test_jobs(check):
    files = {
        "tasks.py": """
            @shared_task(name="mail.send")
            def send(): ...
            @app.task
            def purge(): ...
        """,
        "views.py": """
            from tasks import purge
            def a(): purge.apply_async(countdown=1)
            def b(): celery.send_task("mail.send")
        """,
        "hard.rb": "class Hard\n  include Sidekiq::Job\n  def perform; end\nend",
        "user.rb": "def c\n  Hard.set(queue: :a).perform_async(1)\nend",
        "queue.ts": """
            import { Queue, Worker } from "bullmq"
            const NAME = "video"
            export const videos = new Queue(NAME)
            function encode() {}
            new Worker(NAME, encode)
            function d() { videos.add("x", {}); new Set().add("video") }
            class E { constructor(@InjectQueue(NAME) private q: Queue) {} e() { this.q.add("x") } }
        """,
    }
    check(
        files,
        """
        JOB /mail.send -> send
        JOB /tasks.purge -> purge
        JOB /Hard -> Hard.perform
        JOB /video -> encode
        """,
        """
        JOB /tasks.purge <- a
        JOB /mail.send <- b
        JOB /Hard <- c
        JOB /video <- d
        JOB /video <- E.e
        """,
    )


def test_answers_cross_the_wire(tmp_path, home):
    files = SERVER | {
        "pyproject.toml": "",
        "page.js": 'function save() { axios.post("/api/orders") }\nconst go = () => save()',
        "cart.proto": PROTO,
        "cart_pb2_grpc.py": "class CartServicer:\n    def GetCart(self): ...",
        "real.py": """
            from cart_pb2_grpc import CartServicer
            class Real(CartServicer):
                def GetCart(self): ...
            def use(channel): CartStub(channel).Empty(1)
        """,
    }
    write(tmp_path, {path: dedent(text) for path, text in files.items()})

    def names(answer):
        return [each.symbol for each in answer.results]

    with asking(home, tmp_path) as asker:
        assert names(asker.callers("POST /api/orders")) == names(asker.refs("add")) == ["page.save"]
        assert names(asker.callers("POST /api/orders", depth=2)) == ["page.save", "page.go"]
        assert names(asker.impact("add")) == ["page.save", "page.go"]
        assert names(asker.callees("save")) == ["endpoint:POST /api/orders"]
        assert [each.kind for each in asker.path("go", "add").edges] == [
            "calls",
            "requests",
            "serves",
        ]
        assert (
            names(asker.callers("Cart.Empty"))
            == names(asker.callers("RPC /Cart/Empty"))
            == ["real.use"]
        )
        assert names(asker.defs("GetCart")) == [
            "endpoint:RPC /shop.v1.Cart/GetCart",
            "real.Real.GetCart",
            "cart_pb2_grpc.CartServicer.GetCart",
        ]


def test_in_a_large_repository_index_returns_before_requests_and_answers_say_so(
    tmp_path, monkeypatch
):
    may_trace, trace = threading.Event(), Finder.requests
    monkeypatch.setattr(Finder, "requests", lambda *given: may_trace.wait() and trace(*given))
    monkeypatch.setattr(domain, "SOURCES_FOR_ROUTES_FIRST", 2)
    monkeypatch.setattr(code, "IMPACT_PATIENCE_SECONDS", 0.5)
    files = {"server.py": dedent(SERVER["server.py"]), "a.ts": 'fetch("/shop/stock")'}
    write(tmp_path / "shop", files)
    with asking(tmp_path / "home", tmp_path / "shop") as asker:
        *_, last = asker.trees.index(str(asker.root))
        assert last.repo.domains["http"].state == "stale"
        early = asker.handlers["Callers"](asker.request("callers", ["server.shop"], {}))
        assert early.total == 0
        assert domain.STILL_TRACING in early.notes[-1]
        may_trace.set()
        late = asker.callers("server.shop")
        assert [each.path for each in late.results] == ["a.ts"]
        assert domain.STILL_TRACING not in " ".join(late.notes)
