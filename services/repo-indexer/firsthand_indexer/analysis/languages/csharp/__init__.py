"""C#'s syntax and projects. Its rules are those of `nominal`."""

import re
from collections.abc import Mapping

from firsthand_indexer.analysis.languages.nominal import marks, preludes
from firsthand_indexer.analysis.languages.nominal.rules import NominalRules
from firsthand_indexer.analysis.resolver.language import Language, Rules

from .declarations import extract

_PRELUDE = preludes.read(__name__)
_USING = re.compile(r"<Using\s[^>]*")
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*["']([\w.]+)["']""")


def _configure(configs: Mapping[str, str]) -> Rules:
    folders = {path: path[: path.rfind("/") + 1] for path in configs}
    projects = {folders[path] for path in configs if path.endswith(".csproj")}
    usings = []
    for path, text in configs.items():
        for item in (dict(_ATTRIBUTE.findall(each)) for each in _USING.findall(text)):
            if "Include" in item:
                usings.append((folders[path], f"{item.get('Alias', '')}={item['Include']}"))
    return NominalRules(tuple(sorted(projects, reverse=True)), tuple(usings))


CSHARP = Language(
    name=marks.CSHARP,
    extensions=(".cs",),
    extract=extract,
    configure=_configure,
    config_names=("*.csproj", "Directory.Build.props"),
    prelude=_PRELUDE,
    builtin_members=preludes.member_names(_PRELUDE),
)
