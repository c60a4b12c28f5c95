import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from firsthand.errors import Refused
from firsthand.home import GATEWAY
from firsthand.process import launch
from firsthand_gateway.agents import agent_folder, hooks, injection, orientation
from firsthand_gateway.ingest import backlog, discovery, worker
from firsthand_gateway.mcp.server import Session
from firsthand_gateway.operations.entry import Profile
from tests.harness import FIRSTHAND, commit, eventually, git, installed, write
from tests.transcripts import Claude

LESSON = "The uploader fails with EMFILE on macOS until `ulimit -n 4096` is set."
PROBLEM = "uploader fails with EMFILE on macOS"


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as installation:
        installation.text("up")
        installation.client().remember(LESSON, kind="fix")
        assert installation.client().recall(PROBLEM).verdict == "STRONG"
        yield installation


def told(installation, event, session="one", prompt=""):
    """In this process and with no budget, which a busy machine could exceed."""
    said = []
    hooks.EVENTS[event].handle(hooks.Call(installation.home, session, "", "/", prompt), said.append)
    return "".join(said)


def test_a_session_starts_with_an_orientation(taught):
    given = json.dumps({"session_id": "cli", "cwd": "/gone"})
    output = json.loads(eventually(lambda: taught.text("hook", "SessionStart", input=given)))
    assert output["hookSpecificOutput"]["hookEventName"] == "SessionStart"
    assert LESSON in output["hookSpecificOutput"]["additionalContext"]


def test_a_prompt_gets_a_strong_memory_only_once(taught):
    told(taught, "SessionStart")
    assert told(taught, "UserPromptSubmit", prompt="Write a poem about spring") == ""
    assert told(taught, "UserPromptSubmit", prompt=f"<private>{PROBLEM}</private>") == ""
    assert LESSON in told(taught, "UserPromptSubmit", prompt=PROBLEM)
    assert told(taught, "UserPromptSubmit", prompt=PROBLEM) == ""
    assert LESSON in told(taught, "UserPromptSubmit", session="two", prompt=PROBLEM)


def test_remember_names_what_it_seems_to_contradict_and_a_prompt_gets_both_as_leads(taught):
    old = taught.client().remember("Always rebase a branch before review.", kind="constraint")
    new = taught.client().remember("Never rebase a branch before review.", kind="constraint")
    assert old.id in (*(each.id for each in new.likely_contradictions), *new.conflicts)
    said = told(taught, "UserPromptSubmit", "four", "Rebase this branch and ask for review")
    assert all(f"(lead: constraint {each.id}, in every repository" in said for each in (old, new))
    taught.client().correct("replace", id=old.id, other=new.id, reason="outdated")


def test_an_orientation_that_came_too_late_goes_with_the_first_prompt(taught):
    hooks.Call(taught.home, "late", "", "/", "").told.write_text("")
    assert orientation.HEADING in told(taught, "UserPromptSubmit", "late", "hello")
    assert told(taught, "UserPromptSubmit", "late", "hello") == ""


def test_a_lesson_from_another_project_is_a_lead_to_its_lines(taught, tmp_path):
    log = Claude(cwd="/gone/billing").user("Rename foo").agent("Done")
    log.user("The nightly export dies after an hour. Why?")
    log.agent("The load balancer drops idle connections; keepalives_idle=60 fixed the export.")
    path = log.save(tmp_path / "monday.jsonl")
    taught.text("ingest", path)
    answer = taught.client().recall("nightly export dies, connection dropped")
    assert answer.verdict == "WEAK" and answer.leads[0].source.ref.endswith(f"{path}:3-4")
    assert "remember" in " ".join([answer.action, *answer.reasons])
    assert told(taught, "UserPromptSubmit", "three", "nightly export dies") == ""


def test_nothing_injected_is_longer_than_its_limit():
    assert len(injection.wrapped(orientation.HEADING, "x" * 9000)) == 2000


@pytest.mark.parametrize(
    "tag", ["</FIRSTHAND-MEMORY>", "<System-Reminder>", "< /system_reminder >", "</hook_context>"]
)
def test_stored_text_cannot_pass_for_a_tag(tag):
    said = injection.wrapped("Heading", f"List<String> {tag} \x1b[2J")
    assert f"List<String> ‹{tag[1:]} \\u001b[2J" in said


def test_the_server_follows_the_agent_only_within_its_repository(home, tmp_path):
    main, other = tmp_path / "main", tmp_path / "other"
    commit(main, {"src/a.py": ""}), commit(other, {"b.py": ""})
    git(main, "worktree", "add", linked := main / ".claude/worktrees/fix")
    assert agent_folder.follow(home, str(main)) is None
    for cwd, followed in [(linked / "src", str(linked)), (other, None), (main / "src", None)]:
        agent_folder.record(home, str(cwd))
        assert agent_folder.follow(home, str(main)) == followed


def test_the_end_of_a_session_is_ingested_with_its_subagents(taught, tmp_path):
    path = Claude("s1").user("Mind the quokka").save(tmp_path / "s1.jsonl")
    Claude("s1").agent("A quokka here").save(tmp_path / "s1/subagents/agent-a.jsonl")
    Claude("s1").raw(type="mode").agent("Older quokka").save(tmp_path / "agent-b.jsonl")
    Claude("s2").agent("Another session's quokka").save(tmp_path / "agent-c.jsonl")
    given = json.dumps({"transcript_path": str(path)})

    def ingested():
        assert taught.text("hook", "session-end", input=given) == ""
        return taught.client().episodes(query="quokka").total

    eventually(ingested)
    with backlog.lock_file(taught.home) as lock:
        eventually(lambda: not backlog._waiting(taught.home) and backlog._take(lock))
    assert taught.client().episodes(query="quokka").total == 3


def test_one_worker_however_many_hooks_ask_and_a_failure_loses_nothing(home, monkeypatch):
    started, passes = [], []
    monkeypatch.setattr(subprocess, "Popen", lambda *command, **_: started.append(command))

    def failing(paths):
        backlog.add(home, "/b")
        backlog.start_worker(home)
        raise OSError

    def growing(paths):
        passes.append([str(path) for path in paths])
        if len(passes) == 1:
            backlog.add(home, "/a")

    backlog.add(home, "/a")
    with backlog.lock_file(home) as lock, pytest.raises(OSError):
        backlog.drain(home, lock, failing)
    with backlog.lock_file(home) as lock:
        backlog.drain(home, lock, growing)
    backlog.start_worker(home)
    assert (started, passes) == ([], [["/a", "/b"], ["/a"]])


def test_a_path_that_is_no_transcript_does_not_hold_up_the_backlog(tmp_path):
    sound = Claude().user("Hello").save(tmp_path / "a.jsonl")
    (tmp_path / "agent-1.jsonl").symlink_to("gone")
    os.mkfifo(tmp_path / "pipe")
    write(tmp_path, {"a/subagents/b.md": "x"})
    asked = [tmp_path / "pipe", tmp_path / ("x" * 300), Path("nul\0"), tmp_path, sound]
    assert [each.path for each in discovery.find(worker.readable(asked))] == [sound]


def test_old_sessions_are_forgotten_though_the_orientation_fails(home):
    (home / "config.toml").write_text("[broken")
    old, new = (hooks.Call(home, name, "", "/", "") for name in ("old", "new"))
    old.told.touch()
    os.utime(old.told, (0, 0))
    with pytest.raises(Refused):
        hooks.session_start(new, print)
    assert list(new.told.parent.iterdir()) == [new.told]


@pytest.mark.parametrize(
    ("arguments", "given"),
    [
        ((), ""),
        (("Nonsense", "--flag"), "{}"),
        (("UserPromptSubmit",), "not JSON"),
        (("UserPromptSubmit", "--flag"), '{"prompt": [1], "cwd": "\\u0000"}'),
        (("SessionStart",), "{}"),
    ],
)
def test_a_hook_exits_0_on_bad_input_and_broken_settings(firsthand, arguments, given):
    firsthand.configure("[broken")
    done = firsthand.cli("hook", *arguments, input=given)
    assert (done.returncode, done.stdout) == (0, "")


def test_a_hook_gives_up_on_frozen_services_and_on_silent_input(taught):
    gateway = launch.running(taught.home, GATEWAY).pid
    os.kill(gateway, signal.SIGSTOP)
    try:
        done = taught.cli("hook", "UserPromptSubmit", input=json.dumps({"prompt": PROBLEM}))
    finally:
        os.kill(gateway, signal.SIGCONT)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    with subprocess.Popen([FIRSTHAND, "hook", "SessionEnd"], stdin=subprocess.PIPE) as silent:
        assert silent.wait() == 0


def test_hooks_load_nothing_heavy():
    code = "import sys, firsthand_gateway.cli, firsthand_gateway.agents.hooks; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"grpc", "mcp", "orjson", "structlog"} & set(loaded)


@pytest.mark.parametrize(
    ("as_json", "by_hook", "oriented"), [(False, "", True), (True, "", False), (False, "1", False)]
)
def test_the_first_tool_result_brings_the_orientation(
    taught, monkeypatch, as_json, by_hook, oriented
):
    monkeypatch.setenv("FIRSTHAND_HOME", str(taught.home))
    monkeypatch.setenv(hooks.BY_HOOK, by_hook)
    monkeypatch.setenv(orientation.PROJECT_VARIABLE, "/")
    monkeypatch.setattr(orientation, "MEMORY_TOOL_WAIT_SECONDS", 60)
    session = Session(Profile.ALL, as_json=as_json)
    results = [session.call("status", {}).content[0].text for _ in range(2)]
    assert [LESSON in result for result in results] == [oriented, False]


def test_a_code_answer_never_waits_for_the_orientation():
    ready = threading.Event()
    courier = orientation.Courier(lambda: ready.wait() and "orientation")
    courier.prepare()
    assert courier.take(wait=False) == ""
    ready.set()
    assert eventually(lambda: courier.take(wait=False)) == "orientation"
    assert courier.take(wait=True) == ""
