import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from firsthand.errors import Refused
from firsthand.home import GATEWAY
from firsthand.messages.memory import Memory
from firsthand.process import launch
from firsthand_gateway.agents import agent_folder, hook_input, hooks, injection, orientation
from firsthand_gateway.agents import told as sessions
from firsthand_gateway.agents.registry import BY_HOOK, HOOKS, HOST_VARIABLE, PROJECT_VARIABLE
from firsthand_gateway.ingest import backlog, discovery, worker
from firsthand_gateway.mcp.server import Session
from firsthand_gateway.operations.entry import Profile
from firsthand_gateway.usage import counts
from tests.harness import FIRSTHAND, commit, eventually, git, installed, write
from tests.transcripts import Claude, Codex, Cursor

LESSON = "The uploader fails with EMFILE on macOS until `ulimit -n 4096` is set."
PROBLEM = "uploader fails with EMFILE on macOS"


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as installation:
        installation.text("up")
        installation.client().remember(LESSON, kind="fix")
        assert installation.client().recall(PROBLEM).verdict == "STRONG"
        yield installation


def told(installation, event, session="one", prompt="", host="claude", **given):
    """In this process and with no budget, which a busy machine could exceed."""
    said, given = [], {"session_id": session, "prompt": prompt, "cwd": "/"} | given
    call = hook_input.read(installation.home, host, given)
    hooks.HANDLERS[HOOKS[host].events[event]](call, said.append)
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
    given = counts.totals(taught.home, "")[1]["given"].total()
    assert LESSON in told(taught, "UserPromptSubmit", prompt=PROBLEM)
    assert told(taught, "UserPromptSubmit", prompt=f"{PROBLEM}!") == ""
    assert counts.totals(taught.home, "")[1]["given"].total() == given + 1
    assert LESSON in told(taught, "UserPromptSubmit", session="two", prompt=PROBLEM)


def test_remember_names_what_it_seems_to_contradict_and_a_prompt_gets_both_as_leads(taught):
    old = taught.client().remember("Always rebase a branch before review.", kind="constraint")
    new = taught.client().remember("Never rebase a branch before review.", kind="constraint")
    assert old.id in (*(each.id for each in new.likely_contradictions), *new.conflicts)
    said = told(taught, "UserPromptSubmit", "four", "Rebase this branch and ask for review")
    assert all(f"(lead: constraint {each.id}, in every repository" in said for each in (old, new))
    taught.client().correct("replace", id=old.id, other=new.id, reason="outdated")


def test_an_orientation_that_came_too_late_goes_with_the_first_prompt(taught):
    with sessions.opened(taught.home, "late") as record:
        record.owes_orientation = True
    assert orientation.HEADING in told(taught, "UserPromptSubmit", "late", "hello")
    assert told(taught, "UserPromptSubmit", "late", "hello again") == ""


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


def test_what_was_told_is_told_again_after_a_compaction_and_to_a_subagent(taught):
    assert LESSON in told(taught, "UserPromptSubmit", "long", PROBLEM)
    assert LESSON in told(taught, "UserPromptSubmit", "long", PROBLEM, agent_id="helper")
    told(taught, "PreCompact", "long")
    assert told(taught, "UserPromptSubmit", "long", PROBLEM).count(LESSON) == 2


@pytest.mark.parametrize(
    ("given", "env", "field"),
    [
        ({"cursor_version": "3", "conversation_id": "c"}, {}, "additional_context"),
        ({"timestamp": "now", "session_id": "p"}, {"COPILOT_CLI": "1"}, "additionalContext"),
    ],
)
def test_a_host_that_runs_claudes_hook_is_answered_in_its_own_form(taught, given, env, field):
    def answer():
        fresh = given | {"source": str(time.time())}
        return taught.text("hook", "SessionStart", input=json.dumps(fresh), env=env)

    assert LESSON in json.loads(eventually(answer))[field]


def test_cursor_and_vs_code_find_the_project_without_a_cwd(home, tmp_path):
    storage = write(tmp_path / "1", {"workspace.json": json.dumps({"folder": tmp_path.as_uri()})})
    inputs = {
        "cursor": {"cursor_version": "3", "cwd": "", "workspace_roots": [str(tmp_path)]},
        "vscode": {"transcript_path": str(storage / "GitHub.copilot-chat/transcripts/s.jsonl")},
    }
    for host, given in inputs.items():
        call = hook_input.read(home, "claude", given)
        assert (call.host, call.repo) == (host, str(tmp_path))


def test_cursor_runs_two_files_of_hooks_and_hears_each_thing_once(taught):
    def both(claudes, cursors, **given):
        given |= {"cursor_version": "3", "conversation_id": "twice"}
        with ThreadPoolExecutor() as pool:
            asked = [(claudes, "claude"), (cursors, "cursor")]
            return "".join(pool.map(lambda it: told(taught, it[0], host=it[1], **given), asked))

    assert both("SessionStart", "sessionStart").count(LESSON) == 1
    assert both("SessionStart", "sessionStart") == ""
    # Cursor takes no answer to a prompt.
    assert both("UserPromptSubmit", "beforeSubmitPrompt", prompt=PROBLEM) == ""
    both("UserPromptSubmit", "beforeSubmitPrompt", prompt="Write a poem about spring")
    assert both("PostToolUse", "postToolUse", tool_name="Read") == ""
    both("UserPromptSubmit", "beforeSubmitPrompt", prompt=f"{PROBLEM}!")
    assert both("PostToolUse", "postToolUse", tool_name="Read").count(LESSON) == 1


FAILED = {
    "claude": ("Bash", {"error": f"Exit code 1\n{PROBLEM}"}),
    "cursor": ("Shell", {"tool_output": json.dumps({"exitCode": 1, "stderr": PROBLEM})}),
    "vscode": ("run_in_terminal", {"tool_response": f"{PROBLEM}\nCommand exited with code 1"}),
    "gemini": (
        "run_shell_command",
        {"tool_response": {"llmContent": f"Output: {PROBLEM}\nExit Code: 1"}},
    ),
    "copilot": (
        "Bash",
        {"tool_result": {"text_result_for_llm": f"{PROBLEM}\n<exited with exit code 1>"}},
    ),
    "codex": ("Bash", {"tool_response": PROBLEM, "tool_use_id": "exec-1"}),
}


@pytest.mark.parametrize("host", FAILED)
def test_a_failed_command_recalls_its_error(taught, tmp_path, host):
    event = next(name for name, moment in HOOKS[host].events.items() if moment.name == "TOOL")
    rollout = Codex().completed(id="exec-1", exit_code=1).completed(id="exec-2", exit_code=0)
    tool, result = FAILED[host]

    def ran(command, **result):
        given = {"tool_name": tool, "tool_input": {"command": command}, **result}
        path = str(rollout.save(tmp_path / "log.jsonl"))
        return told(taught, event, f"failed-{host}", host=host, transcript_path=path, **given)

    assert ran("./upload", tool_response=PROBLEM, tool_use_id="exec-2") == ""
    assert ran("grep EMFILE notes", **result) == ""
    assert "for the error (STRONG)" in (said := ran("./upload", **result)) and LESSON in said


def test_an_edit_gets_its_files_rules_once_and_none_that_the_host_loads(taught, tmp_path):
    files = {"db/a.py": "def total():\n    return 1\n", "db/b.py": "", "web/c.py": ""}
    files["CLAUDE.md"] = "- Always deploy the shop with `make ship`.\n"
    files["db/CLAUDE.md"] = "- Never edit an old migration.\n"
    files[".cursor/rules/db.mdc"] = "---\nglobs: db/**\n---\n- Always name each index.\n"
    commit(shop := tmp_path / "shop", files)
    taught.text("adopt", "--yes", cwd=shop)
    client = taught.client(shop)
    client.defs("total")
    client.remember("Sums are kept in whole cents.", kind="decision", about="total")
    client.remember("This was once written in Perl.", kind="fact", about="file:db/a.py")

    def edit(path, host="claude", tool="Edit"):
        given = {"tool_name": tool, "tool_input": path, "cwd": str(shop)}
        said = told(taught, "PostToolUse", f"edit-{host}", host=host, **given)
        return [word for word in ("cents", "index", "migration", "ship", "Perl") if word in said]

    assert eventually(lambda: client.file_rules(["db/a.py"], host="claude").memories[1:])
    assert edit({"file_path": "web/c.py"}) == []
    assert edit({"file_path": f"{shop}/db/a.py"}) == ["cents", "index"]
    assert edit({"file_path": "db/b.py"}) == edit({"file_path": "db/a.py"}) == []
    patch = {"command": "*** Begin Patch\n*** Update File: db/b.py\n*** End Patch"}
    assert edit(patch, "codex", "apply_patch") == ["index", "migration"]
    for host, is_new in [("claude", False), ("codex", True)]:
        place = {"session": f"loaded-{host}", "host": host, "cwd": str(shop)}
        start = told(taught, "SessionStart", **place)
        asked = told(taught, "UserPromptSubmit", prompt="How do I deploy the shop?", **place)
        assert ("make ship" in start, "make ship" in asked, "cents" in start) == (is_new, is_new, 1)


def test_rules_that_do_not_fit_are_left_whole_for_later():
    rules = [Memory(id=f"m{at}", kind="constraint", text="word " * 80) for at in range(9)]
    shown = injection.fitting(hooks.RULES_HEADING, rules)
    assert len(shown) == 3 and injection.CUT not in injection.listed(hooks.RULES_HEADING, [], shown)


def test_a_transcript_that_grows_after_its_last_hook_is_asked_for_again(home, tmp_path):
    path, passes = Cursor().user("One").save(tmp_path / "s.jsonl"), []
    os.utime(path, (0, 0))
    backlog.add(home, str(path), "/shop")
    with backlog.lock_file(home) as lock:
        for grows in (False, False, True):
            if grows:
                Cursor().user("One").agent("Two").save(path)
            backlog.add_grown(home)
            backlog.drain(home, lock, passes.append)
    assert passes == [{path: "/shop"}] * 2


def test_doctor_names_a_transcript_that_a_hook_could_not_read(taught, tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTHAND_HOME", str(taught.home))
    worker.ingest({write(tmp_path, {"old.txt": "user: hi"}) / "old.txt": ""})
    assert f"1 transcript could not be read. The latest: {tmp_path}" in taught.cli("doctor").stdout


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
    old = write(home, {"sessions/old": ""}) / "sessions/old"
    os.utime(old, (0, 0))
    with pytest.raises(Refused):
        hooks.start(hook_input.Call(home, "new"), print)
    assert not old.exists()


@pytest.mark.parametrize(
    ("arguments", "given"),
    [
        ((), ""),
        (("Nonsense", "--flag"), "{}"),
        (("UserPromptSubmit",), "not JSON"),
        (("UserPromptSubmit", "--flag"), '{"prompt": [1], "cwd": "\\u0000"}'),
        (("SessionStart", "--host", "unheard-of"), "{}"),
        (("postToolUse", "--host=cursor"), '{"tool_name": "Shell", "tool_input": 1}'),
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
    monkeypatch.setenv(BY_HOOK, by_hook)
    monkeypatch.setenv(PROJECT_VARIABLE, "/")
    monkeypatch.setattr(orientation, "MEMORY_TOOL_WAIT_SECONDS", 60)
    session = Session(Profile.ALL, as_json=as_json)
    results = [session.call("status", {}).content[0].text for _ in range(2)]
    assert [LESSON in result for result in results] == [oriented, False]


def test_the_server_orients_until_its_hosts_hooks_are_seen_to_run(taught, monkeypatch):
    monkeypatch.setenv("FIRSTHAND_HOME", str(taught.home))
    monkeypatch.setenv(HOST_VARIABLE, "gemini")
    monkeypatch.setenv(PROJECT_VARIABLE, "/")
    monkeypatch.setattr(orientation, "MEMORY_TOOL_WAIT_SECONDS", 60)
    unhooked, hooked = (Session(Profile.ALL, as_json=False) for _ in range(2))
    assert LESSON in unhooked.call("status", {}).content[0].text
    assert LESSON in told(taught, "SessionStart", "hooked", host="gemini")
    assert LESSON not in hooked.call("status", {}).content[0].text


def test_a_code_answer_never_waits_for_the_orientation():
    ready = threading.Event()
    courier = orientation.Courier(lambda: ready.wait() and "orientation")
    courier.prepare()
    assert courier.take(wait=False) == ""
    ready.set()
    assert eventually(lambda: courier.take(wait=False)) == "orientation"
    assert courier.take(wait=True) == ""
