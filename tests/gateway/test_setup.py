import json
import stat
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from firsthand import model_api
from firsthand.errors import Refused
from firsthand.text import jsonc
from firsthand_gateway.agents.registry import HOOKS
from firsthand_gateway.commands import setup_model
from firsthand_gateway.commands.setup import setup
from tests.harness import FIRSTHAND, write
from tests.model_server import model_server
from tests.transcripts import Claude

FILES = {
    "claude": (".claude.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "vscode": ("shop/.vscode/mcp.json", "servers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "copilot": (".copilot/mcp-config.json", "mcpServers"),
}
COMMENTED = """\
// Mine.
{
\t"url": "http://a/*b*/", /* é */
\t"%s": {
\t\t"other": {"command": "x", "env": {"TOKEN": "ghp_a1B2a1B2a1B2a1B2a1B2a1B2"}} // the other one
\t},
}
"""
CODEX = """\
# Mine.
model = "o3"

[mcp_servers.other]
command = "x" # the other one

# Trusted.
[projects."/a"]
trust_level = "trusted"
"""


@pytest.fixture
def user(tmp_path, monkeypatch, home):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("GEMINI_CLI_HOME", raising=False)
    monkeypatch.chdir(write(tmp_path, {"shop/package.json": "{}"}) / "shop")
    return tmp_path


def run(*arguments, **options):
    done = CliRunner().invoke(setup, arguments, catch_exceptions=False, **options)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.mark.parametrize("host", FILES)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_the_rest_of_a_json_file_is_kept(user, home, host, newline, encoding):
    name, section = FILES[host]
    original = (COMMENTED % section).replace("\n", newline).encode(encoding)
    path = write(user, {name: original}) / name
    assert "Nothing was written" in run(host, "--dry-run")
    assert path.read_bytes() == original
    shown = run(host)
    assert str(path) in shown and '+\t\t"firsthand": {' in shown and "ghp_" not in shown
    entry = jsonc.get(path.read_text(encoding), (section, "firsthand"))
    assert (entry["command"], entry["args"]) == (FIRSTHAND, ["mcp"])
    assert entry["env"]["FIRSTHAND_HOME"] == str(home)
    assert json.loads(run(host, "--json"))["changes"] == []
    run(host, "--remove")
    assert path.read_bytes() == original


@pytest.mark.parametrize(
    "original", [CODEX, "", 'model = "o3"\n', 'mcp_servers = { other = { command = "x" } }\n']
)
def test_the_rest_of_codexs_file_is_kept(user, original):
    path = write(user, {".codex/config.toml": original}) / ".codex/config.toml"
    run("codex")
    document = tomllib.loads(path.read_text())
    assert document["mcp_servers"]["firsthand"]["args"] == ["mcp"]
    assert document.get("model") == tomllib.loads(original).get("model")
    assert "Nothing to change" in run("codex")
    run("codex", "--remove")
    assert path.read_text().split() == original.split()


def test_a_codex_entry_whose_env_is_no_table_is_left_alone(user):
    write(user, {".codex/config.toml": '[mcp_servers.firsthand]\nenv = "A=b"\n'})
    with pytest.raises(Refused, match="env is not a table"):
        run("codex")


def test_claudes_hooks_join_the_users_own(user, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(user / "elsewhere"))
    theirs = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo hi"}]}]}}
    original = json.dumps(theirs, indent=2)
    path = write(user, {"elsewhere/settings.json": original}) / "elsewhere/settings.json"
    run("claude"), run("claude")
    installed = json.loads(path.read_text())["hooks"]
    assert {name: len(groups) for name, groups in installed.items()} == (
        dict.fromkeys(HOOKS["claude"].events, 1) | {"SessionStart": 2}
    )
    assert installed["SessionEnd"][0]["hooks"][0]["command"].endswith("firsthand hook SessionEnd")
    run("claude", "--remove")
    assert path.read_text() == original
    assert json.loads((user / "elsewhere/.claude.json").read_text()) == {}


@pytest.mark.parametrize(
    ("host", "name", "address", "timeout"),
    [
        ("codex", ".codex/hooks.json", ("SessionEnd", 0, "hooks", 0), 3),
        ("gemini", ".gemini/settings.json", ("BeforeAgent", 0, "hooks", 0), 15_000),
        ("cursor", ".cursor/hooks.json", ("sessionStart", 0), 15),
        ("vscode", "shop/.github/hooks/firsthand-vscode.json", ("Stop", 0), 3),
        ("copilot", ".copilot/hooks/firsthand.json", ("PostToolUse", 0), 15),
    ],
)
def test_each_hosts_hooks_are_written_in_its_own_form(user, host, name, address, timeout):
    run(host)
    hook = jsonc.get((user / name).read_text(), ("hooks", *address))
    assert hook["command"].endswith(f"firsthand hook {address[0]} --host {host}")
    assert hook["timeout"] == timeout and "workspaceFolder" not in hook["command"]
    assert "Nothing to change" in run(host)
    run(host, "--remove")
    assert not (user / name).exists() or json.loads((user / name).read_text()) == {}


def test_cursors_other_hooks_stay(user):
    original = json.dumps({"version": 1, "hooks": {"stop": [{"command": "./audit.sh"}]}}, indent=2)
    path = write(user, {".cursor/hooks.json": original}) / ".cursor/hooks.json"
    run("cursor")
    assert len(json.loads(path.read_text())["hooks"]["stop"]) == 2
    run("cursor", "--remove")
    assert path.read_text() == original


def test_opencodes_command_is_one_list_and_keeps_its_profile(user):
    run("opencode", "--profile", "core")
    assert "Nothing to change" in run("opencode")
    entry = json.loads((user / ".config/opencode/opencode.json").read_text())["mcp"]["firsthand"]
    assert (entry["type"], entry["command"]) == ("local", [FIRSTHAND, "mcp", "--profile", "core"])
    assert entry["environment"]["FIRSTHAND_HOST"] == "opencode"


def test_vs_codes_user_entry_needs_no_open_folder_and_keeps_the_model_cache(user, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(user))
    monkeypatch.setenv("XDG_CACHE_HOME", "/cache")
    monkeypatch.setenv("HF_ENDPOINT", "https://mirror.example")
    old = {"servers": {"firsthand": {"env": {"FIRSTHAND_PROJECT": "${workspaceFolder}"}}}}
    path = write(user, {"Code/User/mcp.json": json.dumps(old)}) / "Code/User/mcp.json"
    run("vscode", "--user"), run("vscode")
    assert "workspaceFolder" not in path.read_text()
    assert "workspaceFolder" in (user / "shop/.vscode/mcp.json").read_text()
    env = json.loads(path.read_text())["servers"]["firsthand"]["env"]
    assert (env["XDG_CACHE_HOME"], env["HF_ENDPOINT"]) == ("/cache", "https://mirror.example")


def test_an_entry_is_mended_and_a_link_and_its_mode_stay(user):
    entry = {"command": "/old/firsthand", "args": ["mcp", "--profile", "local"], "env": {"A": "1"}}
    real = write(user, {"dots/mcp.json": json.dumps({"mcpServers": {"firsthand": entry}})})
    real = real / "dots/mcp.json"
    real.chmod(0o640)
    Path(".cursor").mkdir()
    Path(".cursor/mcp.json").symlink_to(real)
    run("cursor", "--project")
    mended = json.loads(real.read_text())["mcpServers"]["firsthand"]
    assert (mended["command"], mended["args"], mended["env"]["A"]) == (
        FIRSTHAND,
        entry["args"],
        "1",
    )
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


@pytest.mark.parametrize("broken", ['{"hooks": ', "[]", '{"hooks": []}', '{"a": 1 "b": 2}'])
def test_one_broken_file_leaves_all_untouched(user, broken):
    write(user, {".claude/settings.json": broken})
    with pytest.raises(Refused, match=r"settings\.json was left untouched"):
        run("claude")
    assert (user / ".claude/settings.json").read_text() == broken
    assert not (user / ".claude.json").exists()


def test_removing_what_was_never_there_makes_no_file(user):
    assert "Nothing to change" in run("claude", "--remove")
    assert [path.name for path in user.iterdir()] == ["shop"]


VALUES = st.recursive(
    st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/"), inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.text("ab"), VALUES), st.sampled_from([None, 2, "\t"]), VALUES)
def test_jsonc_edits_agree_with_json(document, indent, value):
    text = jsonc.put(json.dumps(document, indent=indent), ("new", "inner"), value)
    assert json.loads(text) == document | {"new": {"inner": value}}
    for key in document:
        assert json.loads(jsonc.delete(text, (key,))).keys() == json.loads(text).keys() - {key}
    assert json.loads(jsonc.delete(text, ("new", "inner"))) == document


def test_it_says_what_works_and_estimates_a_backfill(user, home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    Claude().user("One").user("Two").save(user / ".claude/projects/shop/a.jsonl")
    shown = run("claude")
    assert "Without a model" in shown and "firsthand setup model" in shown
    assert "2 episodes" in shown and "tokens" in shown
    assert model_api.configured(home) is None


def test_a_models_key_is_kept_out_of_the_settings(user, home):
    (home / "config.toml").write_text("# Mine.\n[identity]\nuser = 'one'\n")
    with model_server("ready") as server:
        arguments = ("--name", "small", "--base-url", server.url, "--daily-tokens", "9000")
        shown = run("model", *arguments, "--key-stdin", "--check", input="the-key\n")
    assert server.headers[0]["Authorization"] == "Bearer the-key"
    assert "9,000 tokens a day" in shown
    assert "the-key" not in shown + (home / "config.toml").read_text()
    run("model", "--remove")
    assert model_api.configured(home) is None
    assert not list((home / "keys").iterdir())
    assert (home / "config.toml").read_text().startswith("# Mine.\n[identity]")


def test_the_interview(home):
    with model_server("ready") as server, CliRunner().isolation(f"{server.url}\nsmall\n\n\n"):
        setup_model.interview(home)
    assert server.requests[0]["model"] == "small"
