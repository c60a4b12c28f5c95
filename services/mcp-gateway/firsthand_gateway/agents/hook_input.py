"""Reads what a host writes to a hook's standard input into one form."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from firsthand_gateway.agents.registry import FIRST_HOST, HOOKS
from firsthand_gateway.ingest import host_folders, tool_calls

Given = Mapping[str, Any]

OUTPUT_FIELDS = ("stdout", "stderr", "output", "text_result_for_llm")


@dataclass(frozen=True)
class Call:
    home: Path
    session: str = ""
    """A subagent has a context of its own, and so counts as another session."""
    transcript: str = ""
    repo: str = ""
    prompt: str = ""
    host: str = FIRST_HOST
    source: str = ""
    """Why the session starts."""
    edited: tuple[str, ...] = ()
    failure: str = ""
    """The output of a command that failed."""


def read(home: Path, installed_for: str, given: Given) -> Call:
    guests = (name for name, hooks in HOOKS.items() if installed_for in hooks.also_runs)
    host = next((name for name in guests if HOOKS[name].is_caller(given)), installed_for)
    session = _text(given, "conversation_id", "session_id", "sessionId")
    transcript = _text(given, "transcript_path") or str(HOOKS[host].transcript(session) or "")
    repo = _folder(given, transcript)
    tool, arguments = _text(given, "tool_name"), given.get("tool_input")
    edited = () if given.get("error") else tool_calls.edited_by(tool, arguments)
    failure = ""
    if tool_calls.teaches(tool_calls.command_of(tool, arguments).strip()):
        output, failed = _outcome(given)
        failed = failed or bool(HOOKS[host].exit_status(transcript, _text(given, "tool_use_id")))
        failure = output if failed or tool_calls.looks_failed(output) else ""
    return Call(
        home,
        session and f"{session}{_text(given, 'agent_id')}",
        transcript,
        repo,
        _text(given, "prompt"),
        host,
        _text(given, "source"),
        tuple(_sound(str(Path(repo, each))) for each in edited),
        _sound(failure),
    )


def _text(given: Given, *names: str) -> str:
    return next((_sound(str(given[name])) for name in names if given.get(name)), "")


def _sound(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no request may hold."""
    return text.encode(errors="replace").decode()


def _folder(given: Given, transcript: str) -> str:
    """Cursor sends its workspace's roots instead of `cwd`, and VS Code may send neither."""
    roots = given.get("workspace_roots")
    named = [_text(given, "cwd"), *(roots if isinstance(roots, list) else ())]
    named.append(host_folders.vscode_workspace(Path(transcript)))
    folders = (Path(_sound(str(each))) for each in named if each)
    return next((str(each.absolute()) for each in folders if each.is_dir()), "")


def _outcome(given: Given) -> tuple[str, bool]:
    """A command's output, and whether the host says that it failed."""
    if error := _text(given, "error"):
        return ("", False) if given.get("is_interrupt") else (error, True)
    result = given.get("tool_response") or given.get("tool_result") or ""
    if spelt := _text(given, "tool_output"):
        result = spelt
        with suppress(ValueError):
            result = json.loads(spelt)
    fields = result if isinstance(result, dict) else {"output": result}
    if "llmContent" in fields:
        output, status = tool_calls.gemini_outcome(_text(fields, "llmContent"))
    else:
        parts = (_text(fields, name) for name in OUTPUT_FIELDS)
        output, status = tool_calls.copilot_outcome("\n".join(filter(None, parts)))
    return output, bool(status or fields.get("exitCode"))
