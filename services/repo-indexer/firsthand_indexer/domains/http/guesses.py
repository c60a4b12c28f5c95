"""Guesses at the handler of an endpoint that no route declares, from functions' names."""

import re
from collections.abc import Iterable

from firsthand_indexer.analysis.facts import CALLABLE_KINDS, is_test_path
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.view import View

CONFIDENCE = 0.3
MAX_GUESSES = 3

_VERBS = {
    "GET": "get list show read index fetch detail",
    "POST": "post create add new store submit",
    "PUT": "put update replace edit",
    "PATCH": "patch update edit",
    "DELETE": "delete remove destroy",
}
_NEUTRAL = "handle handler serve view route endpoint api do on by id"
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def _stems(text: str) -> list[str]:
    return [re.sub(r"(?:ies|y|e?s|e)$", "", word.lower()) for word in _WORD.findall(text)]


def handlers(endpoint: str, names: Iterable[str], view: View) -> list[Symbol]:
    """Functions named after the route's last fixed segment, with nothing foreign to the request."""
    method, _, route = endpoint.partition(" ")
    segments = [each for each in route.split("/") if each and "{" not in each]
    needed = _stems(segments[-1]) if segments else []
    if not needed:
        return []
    allowed = set(_stems(f"{route} {_VERBS.get(method, '')} {_NEUTRAL}"))
    fitting = (name for name in names if needed[0] in name.lower())
    found = [
        symbol
        for name in fitting
        if set(needed) <= set(_stems(name)) <= allowed
        for symbol in view.named(name)
        if symbol.kind in CALLABLE_KINDS and not is_test_path(symbol.path)
    ]
    return sorted(found, key=lambda each: (-len(_stems(each.name)), each.id))[:MAX_GUESSES]
