"""Firsthand's hooks in a host's file, beside the user's own."""

import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from firsthand.text import jsonc
from firsthand_gateway.agents import entries
from firsthand_gateway.agents.registry import FIRST_HOST, HOOKS, Hooks, Moment

OWN_HOOK = re.compile(r"(?:^|[/\s'\"])firsthand['\"]? hook \w")
# The host's limit is a backstop. A hook keeps its own, shorter budget.
LIMIT_SECONDS = 15
# The most that Codex allows.
LAST_SECONDS = 3


def installed(text: str, host: str, program: Sequence[str]) -> str:
    """`program` is the words that start `firsthand`."""
    form, text = HOOKS[host], jsonc.with_object(text)
    if form.flat and jsonc.get(text, ("version",)) is None:
        text = jsonc.put(text, ("version",), 1)
    for event, moment in form.events.items():
        command = shlex.join([*program, "hook", event, *["--host", host] * (host != FIRST_HOST)])
        if present := next(_own(text, form, event), None):
            text = jsonc.put(text, (*present, "command"), command)
            continue
        timeout = (
            LAST_SECONDS if moment is Moment.END else LIMIT_SECONDS
        ) * form.timeout_per_second
        hook = {"type": "command", "command": command, "timeout": timeout}
        matcher = {"matcher": form.matchers[event]} if event in form.matchers else {}
        entry = {**matcher, **(hook if form.flat else {"hooks": [hook]})}
        text = jsonc.put(text, ("hooks", event, sys.maxsize), entry)
    return text


def removed(text: str, host: str) -> str | None:
    """None if the file should go: a host rejects a version with no hooks under it."""
    form = HOOKS[host]
    own = [address for event in form.events for address in _own(text, form, event)]
    rest = entries.without(text, own if form.flat else [_with_group(text, each) for each in own])
    return None if own and "".join(rest.split()) == '{"version":1}' else rest


def _own(text: str, form: Hooks, event: str) -> Iterator[jsonc.Address]:
    for outer, item in _objects(jsonc.get(jsonc.with_object(text), ("hooks", event))):
        inside = [(("hooks", inner), hook) for inner, hook in _objects(item.get("hooks"))]
        for rest, hook in [((), item)] if form.flat else inside:
            if OWN_HOOK.search(str(hook.get("command"))):
                yield ("hooks", event, outer, *rest)


def _with_group(text: str, hook: jsonc.Address) -> jsonc.Address:
    """A group's only hook takes the group with it, and so its matcher."""
    siblings = jsonc.get(text, hook[:-1])
    return hook[:-2] if isinstance(siblings, list) and len(siblings) == 1 else hook


def _objects(items: object) -> list[tuple[int, dict[str, Any]]]:
    listed = enumerate(items if isinstance(items, list) else ())
    return [(index, item) for index, item in listed if isinstance(item, dict)]
