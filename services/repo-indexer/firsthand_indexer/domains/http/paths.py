"""One spelling for every framework's routes, and the folding of paths into them.

`{name}` is one segment, `{name?}` one that may be missing, and `{name...}` the rest of the path.
`{name:int}` takes only digits; an endpoint's name leaves that out.
"""

import re
from functools import lru_cache
from urllib.parse import unquote

from .tracing.values import UNKNOWN

ANYTHING = "{...}"
# Ends a Go pattern such as `/files/`, which serves all that is below it without saying so.
SUBTREE = "{_...}"

_PARAMETER = re.compile(r"\{(\w*)(:int|\?|\.\.\.)?\}")
_ANGLED = re.compile(r"<(?:(\w+)(?:\([^>]*\))?:)?(\w+)>")
_BRACED = re.compile(r"\{(\w+)(?::((?:[^{}]|\{[^{}]*\})*))?(\?|\.\.\.)?\}")
_COLON = re.compile(r":(\w+)(?:\(([^)]*)\)|\{((?:[^{}]|\{[^{}]*\})*)\})?([?*+]?)|\{?(/?)\*(\w*)\}?")
_GROUP = re.compile(r"\((?:\?P<(\w+)>|(\?:))?((?:\\.|[^()\\]|\((?:\\.|[^()\\])*\))*)\)(\??)")
_KINDS = {"int": ":int", r"\d+": ":int", "[0-9]+": ":int", "path": "...", ".*": "...", ".+": "..."}
_IDENTIFIER = re.compile(
    r"\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=.*\d)[0-9a-f]{12,}"
    r"|(?=.*\d.*\d)(?:[a-z]{1,8}_)?[a-z0-9]{16,}|\d{4}-\d\d-\d\d|.+@.+\..+|.*\[REDACTED\].*",
    re.IGNORECASE,
)


def _parameter(name: str, kind: str | None, mark: str | None = "") -> str:
    return f"{{{name}{mark or _KINDS.get(kind or '', '')}}}"


def from_angle_brackets(rule: str) -> str:
    return _ANGLED.sub(lambda found: _parameter(found[2], found[1]), rule)


def from_braces(rule: str) -> str:
    return _BRACED.sub(lambda found: _parameter(*found.groups()), rule)


def from_colons(rule: str) -> str:
    def spelt(found: re.Match[str]) -> str:
        if found[1] is None:
            return f"{found[5]}{{{found[6]}...}}"
        mark = "..." if found[4] in ("*", "+") else found[4]
        return _parameter(found[1], found[2] or found[3], mark)

    # Express 5 writes an optional segment as `{/:name}`.
    return _COLON.sub(spelt, re.sub(r"\{/:(\w+)\}", r"/:\1?", rule))


def from_regex(pattern: str) -> str:
    def spelt(found: re.Match[str]) -> str:
        name, uncaptured, inside, optional = found.groups()
        if uncaptured:
            return "" if optional else _GROUP.sub(spelt, inside.partition("|")[0])
        return _parameter(name or "arg", inside)

    plain = _GROUP.sub(spelt, re.sub(r"^\^|(?:\$|\\Z)$", "", pattern)).replace("/?", "")
    return re.sub(r"\\(\W)", r"\1", re.sub(r"\.[*+]\??(?!\.|\})", ANYTHING, plain))


def join(prefix: str, pattern: str) -> str:
    if not prefix or not pattern:
        return prefix or pattern
    return f"{prefix.removesuffix('/')}/{pattern.removeprefix('/')}"


def whole(pattern: str) -> str:
    """A complete route: from the root, and without what could not be read."""
    return re.sub("/+", "/", "/" + pattern.replace(UNKNOWN, ""))


def route_of(pattern: str) -> str:
    """What users see."""
    return pattern.replace(":int}", "}").replace(ANYTHING, "*").replace(SUBTREE, "")


def shape(typed: str) -> str:
    """What is the same in every spelling of a route, whatever its parameters are called."""
    pattern = from_colons(from_braces(from_angle_brackets(typed)).replace(":int}", "}"))
    return _PARAMETER.sub("{}", whole(pattern)).rstrip("/")


@lru_cache(maxsize=8192)
def matcher(pattern: str) -> re.Pattern[str]:
    """Frameworks ignore a trailing slash or redirect it, so it does not count."""
    parts = _PARAMETER.split(pattern.rstrip("/"))
    expression = re.escape(parts[0])
    for mark, following in zip(parts[2::3], parts[3::3], strict=True):
        taken = {":int": r"-?\d++", "...": ".*"}.get(mark, "[^/]+")
        if mark in ("?", "...") and expression.endswith("/"):
            expression = f"{expression[:-1]}(?:/{taken})?"
        else:
            expression += taken
        expression += re.escape(following)
    return re.compile(expression + "/?", re.DOTALL)


def matches(pattern: str, path: str) -> bool:
    return bool(matcher(pattern).fullmatch(path) or matcher(pattern).fullmatch(unquote(path)))


def specificity(pattern: str) -> tuple[int, ...]:
    """Larger for the route to prefer: segment by segment, text before a parameter."""

    def rank(segment: str) -> int:
        return 0 if "...}" in segment else 3 if ":int}" in segment else 2 if "{" in segment else 4

    return (*map(rank, pattern.rstrip("/").split("/")), 1)


def fold(path: str) -> str:
    """A route for a path that no declared one matches."""
    segments = (
        "{id}" if _IDENTIFIER.fullmatch(unquote(each)) else each for each in path.split("/")
    )
    return "/".join(segments).rstrip("/") or "/"


def rpc_key(name: str) -> str:
    """What `GetCart`, `getCart`, `get_cart` and `GetCartAsync` have in common."""
    return name.removesuffix("Async").replace("_", "").lower()


def application_folder(path: str) -> str:
    """The folder of the application that a file sets up: up to its `src`, or else its own."""
    before, source, _ = f"/{path}".rpartition("/src/")
    return f"{before}{source}".lstrip("/") if source else path.removesuffix(path.rpartition("/")[2])
