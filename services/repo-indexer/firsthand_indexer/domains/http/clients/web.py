"""Recognises the calls that send an HTTP request, by their few common shapes."""

import re

from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.domains.http.shapes.builders import is_function
from firsthand_indexer.domains.http.shapes.declarations import METHODS, VERBS
from firsthand_indexer.domains.http.tracing.values import (
    MORE,
    UNKNOWN,
    Invocation,
    Thing,
    Value,
    chain,
    name_of,
    package_of,
    text,
)
from firsthand_indexer.snapshot.view import View

from .request import Request

HELPER = "a path helper"

_PATH = rb"""[f$@]?["'`](?:/[\w{$"'`#]|[$#]?\{[^}\n]{1,80}\}/|api/)"""
# What a file that makes requests contains. Each alternative starts with a literal, and looks behind
# for the rest, which makes the search several times faster.
SIGNS = b"|".join(
    [
        # A path, given to a call whose name ends as a verb, `Async`, `Json` or `uri` does.
        rb"\((?=\s*(?:[\w.]+\s*\+\s*)?%b)(?:(?<=[eucs]t\()|(?<=ch\()|(?<=te\()|(?<=el\()" % _PATH
        + rb"|(?<=Async\()|(?<=[sS]on\()|(?<=ri\()|(?<=[>TEHR]\()|(?<=ty\())",
        # A method's name.
        rb'"(?:GET|POST|PUT|PATCH|DELETE)"',
        rb"'(?:GET|POST|PUT|PATCH|DELETE)'",
        rb"\.Method(?:Get|Post|Put|Patch|Delete)",
        # `url: "/a"`.
        rb":(?:(?<=url:)|(?<=url.:))\s*%b" % _PATH,
        # `fetch(`, `axios` and `httpx`.
        rb"\((?<=etch\()(?<!\.fetch\()|<(?<=etch<)|x(?<=ax)ios|x(?<=httpx)",
        # A verb that is given a URL, or that is called on a client.
        rb"\.(?:get|post|put|patch|delete|request|Get|Post|NewRequest)(?:Async|WithContext)?[(<]"
        rb"(?:(?<=Async.)|(?<=Request.)|(?<=Context.)"
        rb"|\s*(?:f?[\"'`]https?:|[\w.]*(?:[uU]rl|URL|[eE]ndpoint)))",
        rb"\.(?:(?<=[aA]pi\.)|(?<=ttp\.)|(?<=lient\.)|(?<=requests\.))"
        rb"(?:get|post|put|patch|delete|request)[(<]",
    ]
)
# A verb without brackets: `get "/a"`, or `get posts_path`.
RUBY_SIGNS = rb""" (?=["']/|\w+_(?:path|url)\b)(?:(?<=[eus]t )|(?<=ch )|(?<=te ))"""

# `post`, `POST`, `postJson`, `PostAsJsonAsync`, `getForObject`, `$get` or `httpPost`.
_VERB = re.compile(
    r"\$?(?:http_?)?(get|post|put|patch|del(?:ete)?|head|options)"
    r"(?:_?(?:as|from)?json|form|string|stream|for(?:object|entity|location))?(?:async)?",
    re.IGNORECASE,
)
# These take a URL and options, and GET unless the options say otherwise.
_FETCH = re.compile(
    r"(?i).*fetch(?:json|text|blob)?|axios|ky|got|useSWR|urlopen|ajax|inject|(?:new|_*)request(?:withcontext)?"
)
_CLIENT = re.compile(
    r"(?i).*(?:api|client|http|axios|agent|resttemplate)|https|requests|httpx|ky|got|\$|jquery"
)
_LIBRARIES = re.compile(r"axios|requests|httpx|aiohttp|supertest|superagent|reqwest|net/http$")
_NOT_CLIENTS = re.compile(
    r"(?i)mock(?!mvc)|nock|msw|responses|respx|stub|cache|redis|^fs$|router|route$"
)
_BASES = ("baseURL", "baseUrl", "base_url", "prefixUrl", "BaseAddress")
_URLS = ("url", "uri", "path", "resource_path")
# An object with one of these describes a route, and not a request.
_SERVING = ("handler", "responses", "preHandler")
_RELATIVE = re.compile(rf"[\w{UNKNOWN}][\w{UNKNOWN}.-]*(?:$|[/?])")
_PATH_LIKE = re.compile(rf"{UNKNOWN}*(?:/|https?://)|{UNKNOWN}*api/")


def request(
    call: Invocation, following: dict[Invocation, Invocation], view: View
) -> Request | None:
    """`following` has the call that is chained to each call."""
    names = [each.name for each in chain(call.owner)]
    if call.decorated or any(map(_NOT_CLIENTS.search, (*names, package_of(call)))):
        return None
    helper = re.fullmatch(r"(\w+)_(?:path|url)", name_of(call.argument(0)))
    if helper and call.name in VERBS and call.path.endswith(".rb") and not call.owner:
        return Request(call.name.upper(), helper[1], HELPER)
    is_client = any(map(_CLIENT.fullmatch, names[:1])) or (
        bool(_LIBRARIES.match(package_of(call))) and "header" not in "".join(names).lower()
    )
    is_fetch = bool(_FETCH.fullmatch(call.name))
    found = _parts(call, following, is_fetch)
    if found is None or any(call.option(each) is not None for each in _SERVING):
        return None
    method, url = found
    is_computed = url.startswith(UNKNOWN) and is_fetch and (not names or "Request" in call.name)
    if not (_PATH_LIKE.match(url) or (is_client and _RELATIVE.match(url)) or is_computed):
        return None
    if (
        len(call.arguments) > 1
        and not (is_client or is_fetch)
        and is_function(call.arguments[-1], view)
    ):
        return None
    base = next(filter(None, (_base(each) for each in chain(call))), None)
    if base is not None and "://" not in url:
        url = f"{text(base).rstrip('/')}/{url.lstrip('/')}"
    is_direct = (call.name == "fetch" and not is_client) or is_test_path(call.path)
    label = ".".join(filter(None, (name_of(call.owner), call.name))) or "a request object"
    return Request(method if method in METHODS else "", url, label, base is None and not is_direct)


def _parts(
    call: Invocation, following: dict[Invocation, Invocation], is_fetch: bool
) -> tuple[str, str] | None:
    """The method and the URL."""
    first, verb = call.argument(0), _VERB.fullmatch(call.name)
    named = call.argument(*_URLS[: 2 if verb or is_fetch else 0]) or (
        call.argument(*_URLS) if call.option("method") is not None else None
    )
    if verb and (named or first) is not None:
        return _verb(verb), text(named or first)
    if call.name == "uri" and first is not None:
        return _chained_method(call, following), text(first)
    spelt = [text(each) for each in call.arguments[:3]]
    for position in (each for each, word in enumerate(spelt) if word.upper() in METHODS):
        beside = [*spelt[position + 1 :][:1], *spelt[:position][-1:]]
        if named is None and beside:
            return spelt[position].upper(), next(filter(_PATH_LIKE.match, beside), beside[0])
    if named is not None:
        return _method(call), text(named)
    if not is_fetch or first is None or isinstance(first, dict):
        return None
    # `request(method, url)`, with a method that is computed.
    urls = [each for each in spelt[1:] if _PATH_LIKE.match(each)]
    return ("", urls[0]) if urls and spelt[0] == UNKNOWN else (_method(call), spelt[0])


def _verb(found: re.Match[str]) -> str:
    return "DELETE" if found[1].lower() == "del" else found[1].upper()


def _method(call: Invocation) -> str:
    """GET, unless options that are not stated could name another."""
    options = call.argument(1)
    wrapped = options.option("method") if isinstance(options, Invocation) else None
    stated = call.argument("method", "type") or wrapped
    if isinstance(stated, Thing) and isinstance(stated.owner, dict) and MORE not in stated.owner:
        return "GET"
    if stated:
        return text(stated).upper()
    is_open = call.option(MORE) is not None or isinstance(call.argument(1), Thing)
    return "" if is_open else "GET"


def _chained_method(call: Invocation, following: dict[Invocation, Invocation]) -> str:
    """Of `post().uri("/a")`, or of `builder().uri("/a").method("POST")`."""
    while call in following:
        call = following[call]
    for each in chain(call):
        if isinstance(each, Invocation) and each.name == "method":
            return text(each.argument(0)).upper()
        if each.name.upper() in METHODS:
            return each.name.upper()
    return "GET"


def _base(client: Thing) -> Value:
    if isinstance(client, Invocation):
        made = client.callee if isinstance(client.callee, Invocation) else client
        return client.argument(*_BASES) or made.argument(*_BASES)
    defaults = client.members.get("defaults")
    members = defaults.members if isinstance(defaults, Thing) else client.members
    return next((members[name] for name in _BASES if isinstance(members.get(name), str)), None)
