"""Fastify, with plugins under prefixes and the folders that @fastify/autoload reads."""

import posixpath
import re
from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.shapes.declarations import (
    APPLICATION,
    SCRIPTS,
    Adds,
    Builder,
    Framework,
    Groups,
    Mount,
    Trace,
    verbs,
)
from firsthand_indexer.domains.http.tracing.values import UNKNOWN, Parameter, chain, text

DESCRIBED = Adds(path=("url", "path"), handler=("handler",), methods=("method",))


def _autoloaded(trace: Trace) -> Iterator[Mount]:
    """Each folder on the way to a plugin's file is a prefix, and `_id` is a parameter."""
    owners = (each for call in trace.calls for each in chain(call.owner))
    given = dict.fromkeys(e for e in owners if isinstance(e, Parameter) and e.given_by is None)
    for call in trace.calls:
        if call.name != "register" or not (named := text(call.option("dir"))):
            continue
        inside = named.rpartition(UNKNOWN)[2].lstrip("/")
        if not inside:
            yield Mount(object(), call, UNKNOWN)  # Any plugin may be in that folder.
            continue
        folder = posixpath.normpath(posixpath.join(posixpath.dirname(call.path), inside)) + "/"
        options = call.option("options")
        prefix = text(options.get("prefix")) if isinstance(options, dict) else ""
        for router in (each for each in given if each.path.startswith(folder)):
            below = re.sub(r"(^|/)_", r"\1:", posixpath.dirname(router.path.removeprefix(folder)))
            below = "" if call.option("dirNameRoutePrefix") == "false" else below
            own = text(trace.files[router.path].scope.get("autoPrefix")) or below
            yield Mount(router, call, paths.from_colons(paths.join(prefix, own)))


FRAMEWORK = Framework(
    "Fastify",
    SCRIPTS,
    rb"astify|\.route\(\{",
    marks=rb"astify|\.(?:register|route)\(",
    builder=Builder(
        {
            **verbs(str.lower, handler=(-1, "handler")),
            **dict.fromkeys(("fastify", "Fastify"), APPLICATION),
            "all": Adds(handler=(-1, "handler")),
            "route": DESCRIBED,
            "register": Groups(("prefix",), returns_owner=True),
        },
        paths.from_colons,
        ("fastify",),
        r"\bFastify(?:Instance|Plugin)|^fastify$",
        is_default=True,
    ),
    read=_autoloaded,
    keeps_slash=False,
)
