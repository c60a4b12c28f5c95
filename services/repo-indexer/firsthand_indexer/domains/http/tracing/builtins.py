"""The functions of standard libraries that build strings and lists, in every language."""

import re
from collections.abc import Callable, Sequence

from .values import UNKNOWN, Invocation, Thing, Value, qualified, text, texts

MAX_JOINED = 10_000

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdvq]|\{[\w:?]*\}")
# These leave a string as good as it was, for a path.
_KEEPING = re.compile(
    r"(?i)to_?(?:string|owned|uppercase)|as_str|into|clone|freeze|trim\w*|[lr]?strip|replace\w*|upper"
)


def items(value: Value) -> list[Value]:
    """The items of a list; anything else is taken for one unknown item."""
    return list(value) if isinstance(value, list) else [value]


def joined(parts: list[Value]) -> Value:
    """A call's result is taken for a list unless it is joined to a string."""
    has_list = any(isinstance(part, list | Invocation) for part in parts)
    if has_list and not any(isinstance(part, str) for part in parts):
        return [item for part in parts for item in items(part)][:MAX_JOINED]
    return "".join(map(_part, parts))[:MAX_JOINED]


def either(first: Value, second: Value) -> Value:
    """In `setting or "/api"` the default is the side that the source states. Of `url` and
    `base + url`, the second says more."""
    if isinstance(first, str) and isinstance(second, str) and second.endswith(first):
        return second
    is_stated = first and not isinstance(first, Thing) and first != UNKNOWN
    return first if is_stated or second is None else second


def result(call: Invocation) -> Value:
    """None when the call is of no such function."""
    if isinstance(call.owner, str) and _KEEPING.fullmatch(call.name):
        return call.owner
    function = _FUNCTIONS.get(qualified(call).removeprefix("node:")) or _FUNCTIONS.get(call.name)
    return function(call) if function else None


def _part(value: Value) -> str:
    return UNKNOWN if value is None else text(value)


def _formatted(call: Invocation) -> Value:
    given: Sequence[Value] = (call.owner,) * isinstance(call.owner, str) + call.arguments
    if not given or not isinstance(given[0], str):
        return None
    values = iter(given[1:])

    def filled(found: re.Match[str]) -> str:
        name = found[0].strip("%{}():?")
        is_named = found[0].startswith("{") and name.isidentifier()
        return _part(call.keywords.get(name) if is_named else next(values, None))

    return _PLACEHOLDER.sub(filled, given[0])


def _path(call: Invocation) -> Value:
    if isinstance(call.owner, list):
        return text(call.argument(0)).join(map(_part, call.owner))
    if isinstance(call.owner, str):
        return call.owner.join(map(_part, items(call.argument(0))))
    first, *rest = map(_part, call.arguments or (None,))
    return "/".join([first.rstrip("/") if rest else first, *(each.lstrip("/") for each in rest)])


def _url(call: Invocation) -> Value:
    """`new URL(path, base)`."""
    path, *base = map(_part, call.arguments or (None,))
    return f"{base[0].rstrip('/')}/{path.lstrip('/')}" if base and "://" not in path else path


def _setting(call: Invocation) -> Value:
    """It gives its second argument where nothing else is configured."""
    return next(iter(texts(list(call.arguments[1:]))), Thing(call.name, call.path, call.line))


def _appended(call: Invocation) -> Value:
    if isinstance(call.owner, list):
        call.owner.extend(items(call.argument(0)) if call.name == "extend" else call.arguments)
        return call.owner
    return None


def _first(call: Invocation) -> Value:
    return call.argument(0)


def _each(
    names: str, function: Callable[[Invocation], Value]
) -> dict[str, Callable[[Invocation], Value]]:
    return dict.fromkeys(names.split(), function)


_FUNCTIONS = {
    **_each("Sprintf format Format formatted", _formatted),
    **_each("path.join path.resolve path.Join url.JoinPath urljoin .join", _path),
    **_each("getenv env config environ.get", _setting),
    **_each("append extend push", _appended),
    **_each(
        "useCallback Object.freeze encodeURI toPathString URI.create URI.parse .URI .Uri", _first
    ),
    **_each("listOf arrayOf List.of .vec", lambda call: list(call.arguments)),
    **_each("strings.Replace strings.ReplaceAll strings.TrimRight strings.TrimSuffix", _first),
    ".URL": _url,
}
