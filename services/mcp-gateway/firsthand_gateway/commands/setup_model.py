"""`setup model`: the user's consent to send excerpts to a model API."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from firsthand import config, model_api
from firsthand import home as homes
from firsthand.client import Client
from firsthand.errors import BadInput, FirsthandError, quoted
from firsthand.process import launch
from firsthand_gateway.commands import output
from firsthand_gateway.deploy.config_edits import configure
from firsthand_gateway.wording import change_report

CHECK_SECONDS = 60.0
PROMPTS = ("full", "short")
SHORT_PROMPT = (
    "It is given the short prompt, whose lessons wait for review. For a capable model give "
    "`--prompt full`; `firsthand eval-extraction` scores either."
)
LOOPBACK = ("localhost", "127.0.0.1", "::1")


@click.command()
@click.option("--name", default="", help="The model's name on that server.")
@click.option("--base-url", default="", help="An OpenAI-compatible URL; by default, OpenAI's.")
@click.option("--key-from", metavar="VARIABLE", help="Save the key that this variable holds.")
@click.option("--key-stdin", is_flag=True, help="Save the key that is on standard input.")
@click.option("--daily-tokens", type=click.IntRange(0), help="Extraction's cap for each day.")
@click.option("--prompt", type=click.Choice(PROMPTS), help="For a local model, short by default.")
@click.option("--check", is_flag=True, help="Send one short request to try the model.")
@click.option("--remove", is_flag=True, help="Stop using a model, and delete its key.")
@output.json_option
def model(
    name: str,
    base_url: str,
    key_from: str | None,
    key_stdin: bool,
    daily_tokens: int | None,
    prompt: str | None,
    check: bool,
    remove: bool,
    as_json: bool,
) -> None:
    """Configure the model that extracts lessons and writes answers.

    Redacted excerpts of conversations and notes are then sent to it.
    """
    home = homes.current()
    current = config.table(home, "model", model_api.Settings)
    if remove:
        model_api.key_path(home, current).unlink(missing_ok=True)
        lines = [
            *_edit(home, {}, drop=["model"]),
            "No model is configured. Extracted memories stay.",
        ]
    elif not (name or base_url or current.name) and sys.stdin.isatty() and not as_json:
        interview(home)
        return
    else:
        settings = named(name or current.name, base_url or current.base_url)
        key = sys.stdin.read().strip() if key_stdin and not key_from else given_key(key_from)
        lines = _save(home, settings, key, daily_tokens, prompt)
        lines += [_check(home)] if check else []
    output.answer({"notes": lines}, "\n".join(lines), as_json=as_json)


def interview(home: Path) -> None:
    output.echo(
        "Redacted excerpts will be sent to this server (Ollama: http://localhost:11434/v1)."
    )
    base_url = click.prompt("URL", default=model_api.OPENAI_URL)
    settings = named(click.prompt("Model name"), base_url)
    key = click.prompt("Key, if it needs one", default="", hide_input=True, show_default=False)
    cap = click.prompt("Most tokens a day", model_api.DAILY_TOKENS, type=click.IntRange(0))
    output.echo("\n".join(_save(home, settings, key.strip() or None, cap)))
    try:
        output.echo(_check(home))
    except model_api.ModelError as error:
        output.echo(f"Saved, but the model does not answer yet. {error}")


def named(name: str, base_url: str) -> model_api.Settings:
    if not name:
        raise BadInput(
            "The model has no name.", "Give --name, and --base-url if it is not OpenAI's."
        )
    try:
        return model_api.Settings(name=name, base_url=base_url.strip())
    except ValueError as error:
        raise BadInput(str(error)) from error


def given_key(variable: str | None) -> str | None:
    if variable and not os.environ.get(variable):
        raise BadInput("The variable that --key-from names is not set.", "Export it first.")
    return os.environ[variable].strip() if variable else None


def prompt_for(settings: model_api.Settings) -> str:
    """A model on this machine is most likely a small one."""
    return "short" if urlsplit(settings.base_url).hostname in LOOPBACK else "full"


def _save(
    home: Path,
    settings: model_api.Settings,
    key: str | None,
    cap: int | None,
    prompt: str | None = None,
) -> list[str]:
    lines = []
    before = config.table(home, "model", model_api.Settings)
    in_use = config.read(home).get("extraction", {}).get("prompt", "full")
    is_same = before.name and before.host == settings.host
    prompt = prompt or (in_use if is_same else prompt_for(settings))
    if key is not None:
        lines.append(f"The key is in {model_api.save_key(home, settings, key)}, for you alone.")
    tables: dict[str, dict[str, Any]] = {
        "model": {"name": settings.name, "base_url": settings.base_url},
        "extraction": {} if cap is None else {"daily_tokens": cap},
    }
    if prompt != in_use:
        tables["extraction"]["prompt"] = prompt
    lines = [*_edit(home, tables), *lines]
    daily = config.read(home).get("extraction", {}).get("daily_tokens", model_api.DAILY_TOKENS)
    if server := config.memory_host(home):
        return [*lines, f"Memory is kept on {server}, so this has no effect until it is run there."]
    return [
        *lines,
        f"{quoted(settings.name)} at {settings.host} now extracts lessons from each episode, those "
        f"already stored too, within {daily:,} tokens a day. `firsthand status` shows how it goes.",
        *([SHORT_PROMPT] if prompt == "short" else []),
    ]


def _edit(home: Path, tables: dict[str, dict[str, Any]], drop: Sequence[str] = ()) -> list[str]:
    made = configure(home, tables, drop=drop)
    # An empty batch wakes the extractor, which reads the settings again.
    if launch.running(home, homes.AUTHORITY):
        with suppress(FirsthandError), Client("/", home) as client:
            client.add_episodes()
    return [change_report(change.path, change.diff()) for change in made]


def _check(home: Path) -> str:
    if configured := model_api.configured(home):
        configured.complete("Answer in one word.", "Say: ready", timeout=CHECK_SECONDS)
    return "The model answers."
