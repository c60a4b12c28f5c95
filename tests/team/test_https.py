"""One server as a container starts it: moved into PostgreSQL, and with its HTTPS port."""

import os
import ssl
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from prometheus_client.parser import text_string_to_metric_families

from firsthand import home as homes
from firsthand.messages.common import Anchor, Repository
from firsthand.messages.memory import EpisodesRequest, MemoryService, RememberRequest
from firsthand.messages.team import AccessRequest, InviteRequest, TeamService
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from tests.gate.fixture import WORDS_ONLY
from tests.harness import FIRSTHAND, eventually, installed
from tests.team.fixture import free_address

SERVE = Path(__file__).parents[2] / "deploy/container/serve.sh"
SHARED = "Deploys go through the blue gateway."
OWNERS = "The owner's review of the blue gateway is on the quince calendar."


class Served:
    def __init__(self, machine, address):
        self.machine, self.url = machine, f"https://{address}"
        self.authority = Peer(machine.home, homes.AUTHORITY)

    def remember(self, text, **fields):
        return self.authority.call(MemoryService.remember, RememberRequest(text=text, **fields))

    def token(self, name, role="writer"):
        request = InviteRequest(name=name, role=role, token=True)
        return self.authority.call(TeamService.add_member, request).secret

    def options(self, token, **headers):
        trusted = ssl.create_default_context(cafile=self.machine.home / "keys/team-port.crt")
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        return {"verify": trusted, "headers": headers, "trust_env": False, "timeout": 60}

    def get(self, route, token=""):
        return httpx2.get(self.url + route, **self.options(token))

    def post(self, route, token, headers=(), **body):
        return httpx2.post(self.url + route, **body, **self.options(token, **dict(headers)))

    @asynccontextmanager
    async def mcp(self, token, **headers):
        async with (
            httpx2.AsyncClient(**self.options(token, **headers)) as http,
            streamable_http_client(f"{self.url}/mcp", http_client=http) as streams,
            ClientSession(*streams) as session,
        ):
            await session.initialize()
            yield session


async def said(session, tool, **arguments):
    result = await session.call_tool(tool, arguments)
    return "failed: " * result.is_error + result.content[0].text


@pytest.fixture(scope="module")
def served(tmp_path_factory, postgres):
    with postgres.database() as url, installed(tmp_path_factory.mktemp("server")) as machine:
        machine.configure(f"{WORDS_ONLY}\n[team]\nfailures_per_minute = 8\n")
        machine.environment |= dict.fromkeys(
            ("XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(machine.home / "xdg")
        )
        listen, http = free_address(), free_address()
        made = Served(machine, http)
        made.remember(SHARED)
        made.remember(OWNERS, scope="user")
        path = f"{Path(FIRSTHAND).parent}{os.pathsep}{os.environ['PATH']}"
        with subprocess.Popen(
            [SERVE, "--listen", listen, "--http", http, "--database", url],
            env={**os.environ, **machine.environment, "PATH": path},
            stdout=subprocess.PIPE,
            text=True,
        ) as script:
            try:
                made.shown = ""
                while "member add NAME --role" not in made.shown:
                    line = script.stdout.readline()
                    assert line, made.shown
                    made.shown += line
                eventually(lambda: made.get("/healthz").status_code == 200)
                yield made
            finally:
                made.authority.close()
                script.terminate()
                script.communicate()
        assert not any(launch.running(machine.home, each) for each in homes.STOP_ORDER)


def test_setup_moves_the_store_and_never_shows_the_password(served):
    assert "Its copy was verified" in served.shown
    assert f"{served.url}/mcp" in served.shown
    assert not (homes.memory_folder(served.machine.home) / "memory.sqlite3").exists()
    logs = "".join(each.read_text() for each in served.machine.home.glob("logs/*"))
    assert "s3cr3t" not in served.shown + logs
    assert (served.machine.home / "config.toml").stat().st_mode & 0o077 == 0


def test_a_database_that_is_refused_leaves_the_memory_where_it_was(machine, postgres):
    server = machine("server")
    authority = Peer(server.home, homes.AUTHORITY)
    authority.call(MemoryService.remember, RememberRequest(text=SHARED))
    setup = ("setup", "team", "--listen", free_address(), "-y", "--database")
    assert "Cannot reach the database" in server.error(*setup, postgres.url("missing"))
    with postgres.database("ENCODING LATIN1 TEMPLATE template0") as latin:
        assert "encoding LATIN1" in server.error(*setup, latin)
    assert "database" not in (server.home / "config.toml").read_text()
    assert authority.call(MemoryService.episodes, EpisodesRequest()).total == 1


@pytest.mark.anyio
async def test_an_agent_uses_the_tools_as_its_member_and_no_further(served):
    async with (
        served.mcp(served.token("bot")) as bot,
        served.mcp(served.token("ci", "reader")) as ci,
    ):
        names = {each.name for each in (await bot.list_tools()).tools}
        assert names == {"recall", "context", "ask", "remember", "episodes", "correct"}
        await said(bot, "remember", text="The walrus service numbers invoices.")
        await said(bot, "remember", text="My walrus service notes are in marmot.", scope="user")
        assert "marmot" in await said(bot, "context", query="walrus service")
        seen = await said(ci, "context", query="walrus service")
        assert ("numbers invoices" in seen, "marmot" in seen) == (True, False)
        assert "marmot" not in await said(ci, "episodes", query="walrus", user="bot")
        assert "quince" not in await said(ci, "recall", query="review of the blue gateway")
        assert "failed: `remember` needs the role writer" in await said(ci, "remember", text="No.")
        assert "failed: A mark" in await said(bot, "correct", action="helpful", id="m_any")
        assert "failed: There is no tool" in await said(bot, "callers", symbol="main")


@pytest.mark.anyio
async def test_a_repository_is_its_url_and_anchors_are_called_unchecked(served):
    token, shop = served.token("builder"), Repository(aliases=("remote:example.org/team/shop",))
    served.remember(
        "Totals round half up.", anchors=(Anchor(repository=shop, target="cart.total"),)
    )
    header = {"Firsthand-Repository": "git@example.org:team/shop.git"}
    async with served.mcp(token, **header) as session:
        stored = await said(
            session, "remember", text="Otters cache it.", scope="container", about="cart.total"
        )
        assert "not anchored" in stored
        assert "unchecked: cart.total" in await said(session, "context", query="totals round")
        assert "failed: `repo` is not" in await said(session, "recall", query="x", repo="/etc")
    for repo, count in (("https://example.org/team/shop", 1), ("", 0)):
        found = served.post("/v1/context", token, json={"query": "otters cache", "repo": repo})
        assert len(found.json()["memories"]) == count


def test_the_json_routes_answer_and_refuse(served):
    token = served.token("script", "reader")
    for route in ("/v1/context", "/v1/deep-memory"):
        answer = served.post(route, token, json={"query": "blue gateway deploys"})
        assert (answer.status_code, "quince" in answer.text) == (200, False)
    assert SHARED in served.post("/v1/context", token, json={"query": "deploys"}).json()["text"]
    for status, body in (
        (400, b"[1]"),
        (400, b"\xff"),
        (400, b'{"quary": "x"}'),
        (400, b'{"caller": {"user": "root"}}'),
        (413, b" " * 1_000_001),
    ):
        assert served.post("/v1/context", token, content=body).status_code == status
    assert served.post("/mcp", token, {"Origin": "https://example.org"}).status_code == 403


def test_metrics_count_calls_and_name_nobody(served):
    token = served.token("monitor", "reader")
    served.post("/v1/context", token, json={"query": "deploys"})
    text = served.get("/metrics", token).text
    found = {
        (each.name, *each.labels.values()): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }
    assert found["firsthand_calls_total", "OK", "context"] >= 1
    assert found["firsthand_ready", homes.AUTHORITY] == found["firsthand_ready", homes.GATE] == 1
    assert found["firsthand_memories",] >= 1
    assert "monitor" not in text


def test_health_follows_the_database_and_a_write_waits_for_it(served, postgres):
    postgres.stop()
    try:
        eventually(lambda: served.get("/healthz").status_code == 503)
        with served.machine.client() as client:
            assert client.remember("Written while it was away.").queued
    finally:
        postgres.start()
    eventually(lambda: served.get("/healthz").status_code == 200)
    with served.machine.client() as client:
        (arrived,) = eventually(lambda: client.list_memories(query="written away").memories)
    assert arrived.source_count == 1


def test_every_route_but_health_needs_a_working_token(served):
    removed = served.token("leaver")
    assert served.get("/metrics", removed).status_code == 200
    served.authority.call(TeamService.remove_member, AccessRequest(name="leaver"))
    eventually(lambda: served.get("/metrics", removed).status_code == 401)
    for token in ("", "wrong", removed):
        answers = [
            served.post(route, token) for route in ("/mcp", "/v1/context", "/v1/deep-memory")
        ]
        assert {(it.status_code, it.headers["WWW-Authenticate"]) for it in answers} == {
            (401, "Bearer")
        }
    eventually(lambda: served.get("/metrics", "guess").status_code == 429)
