import json
import os
from datetime import UTC, datetime

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand.errors import BadInput
from firsthand_gateway.agents import injection
from firsthand_gateway.ingest import exchanges, markup, readers, records
from firsthand_gateway.ingest.turns import Tally
from tests.fuzzing import places
from tests.harness import write
from tests.transcripts import Claude, Codex, jsonl

KEY = "ghp_" + "a1B2" * 9


def read(path, tally=None):
    return list(exchanges.group(readers.read(path, tally or Tally())[1]))


@pytest.fixture
def said(tmp_path):
    def turns(log):
        found = read(log.save(tmp_path / "log.jsonl"))
        return [f"{turn.speaker}: {turn.text}" for each in found for turn in each.turns]

    return turns


def test_claude_lines_that_are_not_a_person_are_dropped(said):
    log = (
        Claude()
        .raw(type="summary", summary="A title")
        .user("Warmup", isSidechain=True)
        .agent("Ready to explore.")
        .user("Caveat", isMeta=True)
        .user("<command-name>/model</command-name>\n  <command-args>opus</command-args>")
        .user("<local-command-stdout>Set model</local-command-stdout>")
        .user("<task-notification>done</task-notification>")
        .user("A task ended", origin={"kind": "task-notification"})
        .user("Earlier, we...", isCompactSummary=True)
        .user([{"type": "text", "text": "[Request interrupted by user]"}])
        .attachment(type="hook_additional_context", content=injection.wrapped("h", "recalled"))
        .attachment(type="queued_command", commandMode="task-notification", prompt="done")
        .user(f"Why <system-reminder>rules</system-reminder>now?{injection.wrapped('h', 'old')}")
        .blocks({"type": "thinking", "thinking": "hidden"}, {"type": "text", "text": "Because."})
        .tool("Read", {"file_path": "a.py"}, "file contents")
        .tool("mcp__firsthand__recall", {"query": "x"}, "Error: recalled", failed=True)
        .bash("cd app && firsthand recall x", "Error: recalled", failed=True)
        .agent("API Error: 529", isApiErrorMessage=True)
    )
    assert said(log) == ["User: Why now?", "Agent: Because."]


def test_claude_keeps_each_way_that_a_person_speaks_once(said):
    refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nuse uv"
    log = (
        Claude()
        .user([{"type": "image"}, {"type": "text", "text": "one\u2028line"}])
        .user("<command-name>/fix</command-name><command-args>the a < b bug</command-args>")
        .queue("enqueue", content="newer release")
        .queue("remove")
        .attachment(type="queued_command", commandMode="prompt", prompt="newer release")
        .queue("enqueue", content="taken back")
        .queue("popAll")
        .queue("enqueue", content="older release")
        .queue("remove")
        .tool("Bash", {"command": "pip install x"}, refusal, failed=True)
        .queue("enqueue", content="sent later")
        .queue("dequeue")
        .user("sent later")
        .tool("AskUserQuestion", {}, "answered", toolUseResult={"answers": {"Which?": "Postgres"}})
        .user("yes")
        .user("yes")
    )
    log.records += log.records[-2:]
    assert [turn.removeprefix("User: ") for turn in said(log)] == [
        "one\u2028line",
        "/fix the a < b bug",
        "newer release",
        "older release",
        "use uv",
        "sent later",
        "Agent: Which?",
        "Postgres",
        "yes",
        "yes",
    ]


def test_a_subagents_brief_is_not_a_persons(said):
    assert said(Claude().user("Find the TODOs", isSidechain=True)) == ["Agent: Find the TODOs"]


def test_only_the_commands_that_explain_a_fix_are_kept(said):
    noise = "collected\n" * 40
    log = (
        Claude()
        .user("Fix it")
        .bash("make build", "fine")
        .bash("grep -r missing .", "source text", failed=True)
        .bash("pytest | tail", f"{noise}ImportError: no _ssl\n{noise}1 failed")
        .bash("cat setup.py", "file contents")
        .bash("python - <<EOF\nfile contents\nEOF")
        .user("Next")
        .bash("make build", "fine")
    )
    assert said(log) == [
        "User: Fix it",
        "Command: pytest | tail",
        "Error: ImportError: no _ssl\n[78 lines left out]\ncollected\ncollected\n1 failed",
        "Command: python - <<EOF [text left out]",
        "User: Next",
    ]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <private>b</private> c", "a  c"),
        ("a <PRIVATE>b <private>c</private> d</PRIVATE> e", "a  e"),
        ("a <private>never closed", "a"),
        ("the `<private>` tag hides", "the `<private>` tag hides"),
        ("what is a <system-reminder> for?", "what is a <system-reminder> for?"),
        ("use <div>this</div>", "use <div>this</div>"),
        ("a\n```diff\n-x\n+y\n```\nb", "a\n[diff left out]\nb"),
        ("a\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-x\n+y\n\n- b", "a\n[diff left out]\n\n- b"),
        ("a\n```sh\nmake -j2\n```\nb", "a\n```sh\nmake -j2\n```\nb"),
        ("a\r\n```py\r\n" + "x = 1\r\n" * 20 + "```\r\nb", "a\n[20 lines left out]\nb"),
        ("```\n" + "at f\n" * 20 + "KeyError: 1\n```", "[20 lines left out]\nKeyError: 1"),
        ("a\n" + "     1→x\n" * 6 + "b", "a\n[listing left out]\nb"),
    ],
)
def test_spans_go_and_the_words_around_them_stay(text, kept):
    assert markup.spoken(text) == kept


@given(st.text(alphabet="ab<>/` \n"), st.sampled_from(["</firsthand-memory>", "<private>", ""]))
def test_nothing_that_firsthand_injects_comes_back(memory, tag):
    assert markup.spoken(f"x {injection.wrapped('h', memory + tag + 'leak')} y") == "x  y"


@pytest.mark.parametrize(
    ("message", "typed"),
    [
        ("# Context from my IDE setup:\n## Active selection:\nx = 1\n## My request:\nFix", "Fix"),
        ("# Files pasted by the user:\nx = 1\n\n## My request:\nFix", "Fix"),
        ("<in-app-browser-context>tab</in-app-browser-context>\n## My request:\nFix", "Fix"),
        ("# Files mentioned by the user:\n## a.py", ""),
        ("Background\n## My request:\nFix", "Background\n## My request:\nFix"),
    ],
)
def test_codexs_ide_context_is_not_the_users_words(tmp_path, message, typed):
    path = Codex().meta().user(message).save(tmp_path / "rollout.jsonl")
    assert "".join(turn.text for turn in readers.read(path, Tally())[1]) == typed


def test_codex_says_each_message_once(said):
    from_ide = (
        "# Context from my IDE setup:\n## Open tabs: a.py\n## My request for Codex:\nFix it\n"
    )
    log = (
        Codex()
        .meta(base_instructions={"text": "You are Codex"})
        .item("developer", "Permissions")
        .item("user", "# AGENTS.md instructions for /x\nrules", "<some_context>x</some_context>")
        .user(from_ide)
        .agent("Done.")
        .user("again")
        .user("again")
        .line("compacted", message="Summary", replacement_history=[])
        .item("user", "<image name=[1]>", "</image>", "newer")
        .completed(type="UserMessage", content=[{"type": "text", "text": "newer"}])
        .completed(type="AgentMessage", content=[{"type": "Text", "text": "Done."}])
        .item("assistant", "Done.")
    )
    requests = ["User: again", "User: again", "User: newer"]
    assert said(log) == ["User: Fix it", "Agent: Done.", *requests, "Agent: Done."]


def test_codex_bare_items(tmp_path):
    context = "<environment_context>\n<cwd>/gone/old</cwd>\n</environment_context>"
    log = Codex().raw(id="old", timestamp="2025-08-01T10:00:00Z", instructions=None)
    log.raw(record_type="state")
    for role, text in (("user", context), ("user", "Hello"), ("assistant", "Hi")):
        log.raw(type="message", role=role, content=[{"type": "input_text", "text": text}])
    (exchange,) = read(log.save(tmp_path / "rollout.jsonl"))
    assert exchange.excerpt() == "User: Hello\n\nAgent: Hi"
    assert (exchange.request.place.conversation, exchange.request.place.folder) == (
        "old",
        "/gone/old",
    )
    assert exchange.request.time == datetime(2025, 8, 1, 10, tzinfo=UTC)


def test_codex_failures_in_each_spelling(said):
    structured = json.dumps({"output": "one", "metadata": {"exit_code": 1}})
    log = (
        Codex()
        .meta()
        .tool("shell", {"command": ["bash", "-lc", "make a"]}, structured)
        .tool("shell_command", {"command": "make b"}, "Exit code: 2\nWall time: 1\nOutput:\ntwo")
        .tool("exec_command", {"cmd": "make c"}, "Process running with session ID 7\nOutput:\n")
        .tool("write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\nthree")
        .completed(type="CommandExecution", command=["d"], exit_code=1, aggregated_output="four")
    )
    assert said(log)[::2] == [f"Command: {each}" for each in ("make a", "make b", "make c", "d")]
    errors = ("1\none", "2\ntwo", "1\nthree", "1\nfour")
    assert said(log)[1::2] == [f"Error: Exit code {each}" for each in errors]


def test_codexs_own_helpers_are_not_read(said):
    assert said(Codex().meta(source={"subagent": {"other": "guardian"}}).user("A copy")) == []


def test_a_forks_copies_have_the_keys_of_the_originals(tmp_path):
    parent = Codex("parent").meta().user("First").agent("One")
    fork = Codex("fork", start=parent.time).meta(forked_from_id="parent").meta(id="parent")
    fork.user("First").agent("One").user("First")
    stranger = Codex("other").meta().user("First").agent("One")
    keys = [
        [each.key() for each in read(log.save(tmp_path / "rollout.jsonl"))]
        for log in (parent, fork, stranger)
    ]
    assert keys[0] == keys[1][:1]
    assert len({key for each in keys for key in each}) == 3


SAVED_AS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "windows-1252": lambda data: data.decode().encode("cp1252"),
    "no last newline": bytes.rstrip,
    "torn": lambda data: data + b'{"type": "user", "mess',
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_an_ordinary_file_reads_as_a_clean_one(tmp_path, form):
    data, tally = jsonl(Claude().user("Café?").agent("Oui").records), Tally()
    (exchange,) = read(write(tmp_path, {"a.jsonl": SAVED_AS[form](data)}) / "a.jsonl", tally)
    assert (exchange.excerpt(), exchange.last_line) == ("User: Café?\n\nAgent: Oui", 2)
    assert tally.bad_lines == 0


def test_compressed_rollouts(tmp_path):
    data = zstandard.compress(jsonl(Codex().meta().user("Hello").records))
    write(tmp_path, {"a.jsonl.zst": data, "b.jsonl.zst": b"not zstd"})
    assert read(tmp_path / "a.jsonl.zst")[0].excerpt() == "User: Hello"
    with pytest.raises(BadInput, match="zstd"):
        read(tmp_path / "b.jsonl.zst")


def test_a_bad_line_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "LONGEST_LINE_BYTES", 5000)
    first, last = (jsonl([each]) for each in Claude().user("cut X").agent("Fine").records)
    bad = [b"{broken\n", b"[1]\n", b"\xff\x00\n", b"[" * 4000 + b"\n", b"x" * 9000 + b"\n"]
    lines = [first.replace(b"X", rb"\ud83d"), *bad, b"\n", b'{"type": "novel"}\n', last]
    tally = Tally()
    (exchange,) = read(write(tmp_path, {"a.jsonl": b"".join(lines)}) / "a.jsonl", tally)
    assert (exchange.excerpt(), exchange.last_line) == ("User: cut \ufffd\n\nAgent: Fine", 9)
    assert (tally.bad_lines, tally.unknown) == (5, {"novel": 1})
    assert tally.first_problem == "line 2 is not a JSON object"


@pytest.mark.parametrize(
    "log",
    [
        Claude()
        .user("a")
        .bash("make", "b", True)
        .attachment(type="queued_command")
        .queue("remove"),
        Codex().meta(git={}, source={}).user("a").tool("shell", {}, "b").completed(type="x"),
        Codex().raw(run="r", text="a", time="2026-01-01", repo="a", type="task"),
    ],
)
def test_no_field_of_the_wrong_type_stops_a_file(tmp_path, log):
    sound = json.loads(json.dumps(log.records))
    changed = []
    for holder, key in list(places(sound))[1:]:
        right = holder[key]
        for holder[key] in (None, 1e300, [[]], {"a": []}, "\0"):
            changed.append(jsonl(sound))
        holder[key] = right
    data = b"".join([jsonl(sound), *changed])
    assert read(write(tmp_path, {"a.jsonl": data}) / "a.jsonl")


@settings(max_examples=25)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from([1, 200, 1500])), min_size=1, max_size=8))
def test_a_growing_file_only_extends_or_adds_exchanges(tmp_path, messages):
    log, before = Claude(), []
    for by_user, words in messages:
        (log.user if by_user else log.agent)("word " * words)
        now = read(log.save(tmp_path / "a.jsonl"))
        assert now[: max(len(before) - 1, 0)] == before[:-1]
        for old, new in zip(before, now, strict=False):
            assert old.key() == new.key() and new.excerpt().startswith(old.excerpt())
        before = now
    assert len({each.key() for each in now}) == len(now)
    assert max(len(each.excerpt()) for each in now) <= exchanges.LONGEST_EXCERPT
    assert sum(each.excerpt().count("word") for each in now) == sum(size for _, size in messages)


def test_a_secret_goes_before_anything_is_cut(tmp_path):
    log = Claude().user("x" * 185 + f" {KEY}").agent("." * (exchanges.LONGEST_PIECE - 15) + KEY)
    log.bash("x" * 385 + f" {KEY}", "x" * 285 + f" {KEY}", failed=True)
    for exchange in read(log.save(tmp_path / "a.jsonl")):
        assert "ghp_" not in exchange.excerpt() + exchange.summary()


NOTES = """\
---
date: 1 March 2026
---
# Queue

## Status
Proposed

Choice
------
Use Redis.<!-- ask first -->
```sh
# not a heading
```
<private>
## Hidden
</private>

## 2026-04-02 Later
Kept.
## 2026-04-02 Later
Kept too.
"""


@pytest.mark.parametrize("form", ["crlf", "bom", "utf-16"])
def test_markdown_by_section(tmp_path, form):
    path = write(tmp_path, {"adr.md": SAVED_AS[form](NOTES.encode())}) / "adr.md"
    os.utime(path, (2e9, 2e9))
    found = read(path)
    assert [(each.first_line, each.last_line, each.request.time.month) for each in found] == [
        (6, 7, 3),
        (9, 14, 3),
        (19, 20, 4),
        (21, 22, 4),
    ]
    assert found[1].excerpt() == (
        "Note: Queue > Choice (status: Proposed)\nUse Redis.\n```sh\n# not a heading\n```"
    )
    assert len({each.key() for each in found}) == 4


def test_a_notes_ambiguous_date_is_named(tmp_path):
    notes, tally = "# Queue\n\nDate: 03/04/2026\n\nUse Redis.\n\nDate: to be set\n", Tally()
    (section,) = read(write(tmp_path, {"adr.md": notes}) / "adr.md", tally)
    assert "Use Redis." in section.excerpt()
    assert tally.bad_lines == 1
    assert tally.first_problem.startswith("line 3 was not taken as a date: The date '03/04/2026'")


def test_run_logs(tmp_path):
    lines = [
        {"run": "a", "type": "task", "text": "Rotate", "time": "2 March 2026", "repo": "shop"},
        {"run": "a", "type": "error", "text": "denied", "time": 1772409660},
        {"run": "a", "type": "guess", "text": "x"},
        {"run": "a", "text": "x", "time": "03/04/2026"},
        {"run": "b", "type": "result", "text": "Done"},
    ]
    tally = Tally()
    first, second = read(write(tmp_path, {"r.log": jsonl(lines)}) / "r.log", tally)
    assert (first.excerpt(), second.excerpt()) == ("User: Rotate\n\nError: denied", "Agent: Done")
    assert first.request.place.folder == str(tmp_path / "shop")
    assert tally.bad_lines == 2
    assert tally.first_problem.startswith("line 3 has the type 'guess'")
