"""Spring MVC's and WebFlux's controllers, in Java and Kotlin."""

import re
from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.shapes.annotations import Action, Annotations
from firsthand_indexer.domains.http.shapes.declarations import ANY, Adds, Framework, Trace, verbs
from firsthand_indexer.domains.http.tracing.values import UNKNOWN, decorators_of

_PROPERTY = re.compile(r"\$\{[^{}:]*(?::([^{}]*))?\}")
_CONTEXT = re.compile(
    r"^[ \t]*(?:[\w.]*\.)?(?:context-path|contextPath|webflux\.base-path)"
    r"[ \t]*[:=][ \t]*[\"']?([^\s\"'#]*)",
    re.M,
)
_PATH = ("value", "path", 0)


def _whole(action: Action, trace: Trace) -> Iterator[str]:
    sources = action.controller.path.partition("src/main/")[0] + "src/main/"
    configs = (text for path, text in trace.texts.items() if path.startswith(sources))
    context = next((found[1] for each in configs if (found := _CONTEXT.search(each))), "")
    yield paths.join(context, paths.join(action.prefix or "", action.path or ""))


def _pattern(rule: str) -> str:
    """A property stands for its default."""
    plain = _PROPERTY.sub(lambda found: UNKNOWN if found[1] is None else found[1], rule)
    plain = re.sub(r"\{\*(\w+)\}", r"{\1...}", plain).replace("**", paths.ANYTHING)
    return paths.from_braces(re.sub(r"(?<=/)\*(?=/|$)", "{arg}", plain))


FRAMEWORK = Framework(
    "Spring",
    (".java", ".kt"),
    rb"@(?:RestController|Controller|(?:Request|Get|Post|Put|Patch|Delete)Mapping)\b",
    marks=b"",
    read=Annotations(
        lambda lineage: any(
            decorators_of(each, "RestController", "Controller") for each in lineage
        ),
        {"RequestMapping": _PATH},
        {
            **verbs(lambda method: f"{method.title()}Mapping", _PATH),
            "RequestMapping": Adds(ANY, _PATH, methods=("method",)),
        },
        _pattern,
        _whole,
    ),
    configs=r"/application\.(?:properties|ya?ml)$",
)
