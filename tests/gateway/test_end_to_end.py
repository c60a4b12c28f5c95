"""The whole product, through a real MCP client, the CLI and real sockets."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from firsthand import home as homes
from firsthand.process import launch, logs
from tests.harness import commit, installed, write

pytestmark = pytest.mark.anyio

SHOP = {
    ".gitignore": "build/\n",
    "build/copy.py": "from shop import link_for\n\nlink_for('ignored')\n",
    "src/shop/__init__.py": "from .links import link_for\n",
    "src/shop/links.py": "def link_for(name):\n    return f'/{name}'\n",
    "app.py": "import shop\n\n\ndef home():\n    return shop.link_for('home')\n",
}
FIX = (
    "The integration tests failed with 'connection refused' because they started before "
    "PostgreSQL accepted connections. Wait with pg_isready in the compose healthcheck."
)
OLD = "The nightly report is exported as CSV to the finance team's SFTP server."
NEW = "The nightly report is exported as Parquet to the analytics bucket."
GRPCURL = shutil.which("grpcurl") or Path(__file__).parents[2] / ".tools/grpcurl/bin/grpcurl"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as firsthand:
        firsthand.repo = tmp_path_factory.mktemp("shop")
        commit(firsthand.repo, SHOP)
        yield firsthand


async def test_an_agent_indexes_remembers_recalls_and_survives_crashes(site):
    async with site.mcp("--json", cwd=site.repo) as session:

        async def call(tool, **arguments):
            result = await session.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return json.loads(result.content[0].text)

        async def callers():
            answer = await call("callers", symbol="link_for")
            return [(each["symbol"], each["path"], each["line"]) for each in answer["results"]]

        site.text("index", site.repo)
        assert await callers() == [("app.home", "app.py", 5)]
        write(site.repo, {"more.py": "from shop import link_for as link\n\nlink('x')\n"})
        both = [("app.home", "app.py", 5), ("more", "more.py", 3)]
        assert await callers() == both

        site.text("up")
        fix = await call("remember", text=FIX, kind="fix")
        question = "CI tests fail because postgres isn't ready yet"
        strong = await call("recall", query=question)
        assert (strong["verdict"], strong["memory"]["id"]) == ("STRONG", fix["id"])
        assert strong["memory"]["source"]["episode"] == fix["episode"]
        miss = await call("recall", query="How do I prune an apple tree in winter?")
        assert (miss["verdict"], miss["memory"], miss["leads"]) == ("MISS", None, [])

        old = await call("remember", text=OLD, valid_from="1 March 2025")
        new = await call("remember", text=NEW, valid_from="2025-09-01", supersedes=old["id"])
        assert new["superseded"] == [old["id"]]
        for as_of, wanted in ((None, new), ("2025-06-01", old)):
            answer = await call(
                "recall", query="Where is the nightly report exported?", as_of=as_of
            )
            assert (answer["memory"] or answer["leads"][0])["id"] == wanted["id"]

        for service in homes.SERVICES:
            site.kill(service)
            assert await callers() == both
            answer = await call("recall", query=question)
            assert (answer["memory"] or answer["leads"][0])["id"] == fix["id"]

    written = {name: logs.path(site.home, name).read_text() for name in homes.SERVICES}
    assert not any("pg_isready" in text or "apple tree" in text for text in written.values())
    recalls = [line for line in written[homes.GATE].splitlines() if '"Recall"' in line]
    assert json.loads(recalls[0])["request"] in written[homes.GATEWAY]


async def test_bad_input_is_an_error_result_with_a_next_step(site):
    async with site.mcp(cwd=site.repo) as session:
        for tool, arguments, cause in (
            ("callers", {"symbol": "link_fro"}, "link_for"),
            ("callers", {"symbol": "x", "repo": "/no/such"}, "no folder or file"),
            ("callers", {"symbol": "x", "repo": "/"}, "home or root folder"),
            ("callers", {}, "needs `symbol`"),
            ("callers", {"symbol": "x", "limit": "many"}, "valid integer"),
            ("callers", {"symbol": "x", "limit": 2**40}, "out of range"),
            ("callers", {"symbol": "x", "limt": 1}, "Use: limit"),
            ("remember", {"text": "  "}, "empty"),
            ("remember", {"text": "x", "kind": "rumour"}, "fix, decision"),
            ("recall", {"query": "x", "as_of": "soonish"}, "soonish"),
            ("purge", {}, "no tool"),
        ):
            result = await session.call_tool(tool, arguments)
            (text,) = (each.text for each in result.content)
            assert result.is_error and cause in text and "\n" not in text, (tool, text)


def test_the_cli_fails_in_one_line(site, firsthand):
    assert "no folder or file" in site.error("index", "/no/such")
    assert "No such option '--knd'" in site.error("recall", "x", "--knd", "fix")
    assert "No such command" in site.error("frobnicate")
    done = site.cli("--json", "defs", "absent", cwd=site.repo)
    assert json.loads(done.stdout)["error"]["code"] == "NOT_FOUND"
    firsthand.configure("[gate\n")
    assert "config.toml" in firsthand.error("status")


async def test_the_handshake_needs_no_service(firsthand):
    firsthand.configure("[broken")
    async with firsthand.mcp("--profile", "memory") as session:
        assert "STRONG" in session.instructions
        assert len((await session.list_tools()).tools) == 8
        result = await session.call_tool("status", {})
    assert result.is_error and "config.toml" in result.content[0].text
    assert not any(launch.running(firsthand.home, name) for name in homes.SERVICES)


@pytest.mark.skipif(not Path(GRPCURL).exists(), reason="needs grpcurl")
def test_a_client_in_another_language_needs_only_reflection_or_the_protos(site):
    def grpcurl(service, method, *flags):
        address = f"unix://{homes.socket_path(site.home, service)}"
        command = [GRPCURL, "-plaintext", *flags, address, method]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    for service in homes.SERVICES:
        launch.ensure(site.home, service)
        assert "SERVING" in grpcurl(service, "grpc.health.v1.Health/Check").stdout
    list(site.client(site.repo).index())
    callers = "firsthand.v1.CodeService/Callers"
    request = json.dumps({"symbol": "link_for", "repo": str(site.repo)})
    protos = (
        "-import-path",
        Path(__file__).parents[2] / "proto",
        "-proto",
        "firsthand/v1/code.proto",
    )
    for flags in ((), protos):
        answer = json.loads(grpcurl(homes.GATEWAY, callers, "-d", request, *flags).stdout)
        assert answer["results"][0]["symbol"] == "app.home"
    failed = grpcurl(homes.GATEWAY, callers, "-d", '{"symbol": "x", "repo": "/no/such"}').stderr
    assert "NotFound" in failed and "NO_SUCH_FOLDER" in failed
