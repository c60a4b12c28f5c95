"""What hosts do to a running server: cancel a call, close its input, and move the agent."""

import json
import os
import subprocess
from contextlib import contextmanager

import pytest

from firsthand.home import GATEWAY, INDEXER
from firsthand.process import logs
from tests.harness import FIRSTHAND, commit, eventually, git, installed

KEY = "ghp_" + "a1B2" * 9
CODES = "\x1b]0;title\x07\x1b[2J\x9b"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as installation:
        installation.configure('[gate]\nembedder = ""\n')
        yield installation


class Host:
    def __init__(self, process):
        self.process = process
        client = {"name": "test", "version": "1"}
        self.send("initialize", 0, protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        process.stdout.readline()
        self.send("notifications/initialized")

    def send(self, method, number=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        numbered = message if number is None else {**message, "id": number}
        print(json.dumps(numbered), file=self.process.stdin, flush=True)

    def call(self, name, **arguments):
        self.send("tools/call", 99, name=name, arguments=arguments)
        while (answer := json.loads(self.process.stdout.readline())).get("id") != 99:
            pass
        return answer["result"]["content"][0]["text"]


@contextmanager
def hosted(installation, project):
    env = {**os.environ, **installation.environment, "CLAUDE_PROJECT_DIR": str(project)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([FIRSTHAND, "mcp", "--profile", "local"], env=env, **pipes) as process:
        yield Host(process)


def test_a_host_that_gave_up_on_the_newer_protocol_gets_the_older(shared):
    """Copilot CLI does this when the server is slow to start."""
    meta = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
    probe = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
    client = {"name": "test", "version": "1"}
    older = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    asked = [("server/discover", probe), ("initialize", older)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for last, field in [(0, "supportedVersions"), (1, "protocolVersion")]:
        env = {**os.environ, **shared.environment}
        with subprocess.Popen([FIRSTHAND, "mcp", "--profile", "local"], env=env, **pipes) as server:
            for number, (method, params) in enumerate(asked[: last + 1]):
                message = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
                print(json.dumps(message), file=server.stdin, flush=True)
            answer = json.loads(server.stdout.readline())
        assert answer["id"] == last and field in answer["result"]


def test_a_cancelled_wait_stops_in_every_service_and_a_closed_input_ends_the_server(shared):
    def ended():
        return [logs.path(shared.home, it).read_text().count("RoomMessage") for it in services]

    services, wait = (GATEWAY, INDEXER), {"room": "idle", "wait_seconds": 300}
    with hosted(shared, "/") as host:
        host.call("room", action="open", room="idle")
        before = ended()
        for number in (1, 2):
            host.send("tools/call", number, name="room_message", arguments=wait)
        for _ in range(5):
            host.call("room", action="list")
        host.send("notifications/cancelled", requestId=1)
        eventually(lambda: ended() == [count + 1 for count in before])
        host.process.stdin.close()
        assert host.process.wait(60) == 0


def test_answers_follow_the_agent_into_a_work_tree(shared, tmp_path):
    main = tmp_path / "main"
    commit(main, {"a.py": f"def f(x): pass\ndef old(): f('{CODES}')\n"})
    git(main, "worktree", "add", linked := main / ".claude/worktrees/fix")
    (linked / "a.py").write_text("def f(x): pass\ndef new(): f(1)\n")
    with hosted(shared, main) as host:
        said = host.call("callers", symbol="f")
        assert "old" in said and "\\u001b]0;title" in said and not set(said) & set("\x1b\x07\x9b")
        shared.text("hook", "PreToolUse", input=json.dumps({"cwd": str(linked)}))
        said = host.call("callers", symbol="f")
        assert "new" in said and f"work tree {linked};" in said
        assert f"work tree {linked};" in host.call("callers", symbol="unknown")
        assert "old" in host.call("callers", symbol="f", repo=str(main))


def test_a_memory_of_a_file_outside_a_sparse_checkout_is_not_stale(shared, tmp_path):
    commit(tmp_path, {"in/a.py": "def f(): pass\n", "out/b.py": "def g(): pass\n"})
    client = shared.client(tmp_path)
    client.defs("g"), client.remember("It must stay pure.", about=["g"])
    git(tmp_path, "sparse-checkout", "set", "in")
    assert "sparse checkout" in client.callers("f").notes[-1]
    found = client.stale_memories()
    assert (found.memories, found.unchecked) == ((), 1)


def test_no_secret_or_private_text_reaches_the_disk(shared):
    client, text = shared.client(), f"Push with {KEY} <PRIVATE>Zqhidden</private>{CODES}now"
    client.room("open", room="job", goal=text)
    client.room_task("job", action="add", title=text, note=text)
    client.room_task("job", action="claim", agent="a", note=text)
    posted = client.room_message("job", text=text, agent="a").message
    assert posted.text == "Push with [REDACTED] now"
    stored = client.remember(text, symptom=text, applies_to=text, subject=text)
    assert any("<private>" in note for note in stored.notes)
    client.correct("replace", id=stored.id, text=f"{text} again", reason=text)
    assert "nothing was stored" in shared.error("remember", "<private>Zqhidden")
    disk = b"".join(path.read_bytes() for path in shared.home.rglob("*") if path.is_file())
    assert KEY.encode() not in disk and b"zqhidden" not in disk.lower()
