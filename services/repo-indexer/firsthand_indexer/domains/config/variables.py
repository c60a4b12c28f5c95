"""Where a file reads or sets environment variables. Their values are never kept."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from firsthand_indexer.model.nodes import READS, SETS
from firsthand_indexer.syntax.text import source_of

_SCRIPT = (b".env", b"env(")
# What a file that uses a variable contains, by its language. Components are scripts.
SIGNS = {
    "python": (b"environ", b"env(", b"env.", b"BaseSettings"),
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "": _SCRIPT,
    "go": (b"env(", b"Env("),
    "php": (b"env(", b"$_ENV"),
    "c_sharp": (b"EnvironmentVariable(",),
    "ruby": (b"ENV",),
    "rust": (b"env::", b"env!"),
}
OTHER_SIGNS = (b"etenv(",)
_SIGN = re.compile(r"v(?<=[eE]nv)(?:[.\[(!:]|iron[.\[]|ironmentVariable\()|V(?<=ENV)[\[.]")
# How far from a sign the call and the name may be.
_NEAR = 120
SETTINGS_FILES = re.compile(
    r"(?:^|/)(?:\.env[\w.-]*|(?:Docker|Container)file[\w.-]*|[^/]+\.(?:env|ya?ml|sh|service|properties))$"
)

_NAME = r"""\s*["'`](?P<name>[A-Za-z_]\w*)["'`]"""
_ASSIGNED = r"(?P<sets>\s*(?:\|\||\?\?)?=(?!=))?"
_IN_CODE = [
    re.compile(rf"(?:\benviron|\bENV|\$_ENV|\bprocess\.env)\[{_NAME}\]{_ASSIGNED}"),
    re.compile(rf"\b(?:process|meta|Bun)\.env\.(?P<name>\w+)\b(?!\(){_ASSIGNED}"),
    re.compile(
        r"\b(?:(?P<sets>[sS]etenv|putenv|set_var|SetEnvironmentVariable|environ\.setdefault|env\.set)"
        r"|\w*[gG]et_?[eE]nv|LookupEnv|GetEnvironmentVariable|env::var(?:_os)?|(?:option_)?env!"
        rf"|(?:environ|ENV|Deno\.env)\.(?:get|pop|fetch))\({_NAME}"
    ),
    # The readers of Laravel, django-environ and their like.
    re.compile(
        r"""\benv(?:\.(?:str|int|bool|list|url|db))?\(\s*["'](?P<name>[A-Z][A-Z\d_]*)["']"""
    ),
]
_UNPACKED = re.compile(r"\{([^{}]*)\}\s*=\s*process\.env\b")
_SETTINGS_CLASS = re.compile(
    r"^class \w+\([^)]*BaseSettings[^)]*\):\n(?:[ \t].*\n?|\n)*", re.MULTILINE
)
_COMMENT = re.compile(r"\s*(?:#|//|\*|/\*)")
_BLOCK = re.compile(r"(\s*)(?:- )?(?:env|environment|variables|data|stringData):\s*$")
_IN_BLOCK = re.compile(
    r"""\s*(?:-\s*name:\s*["']?(\w+)|(?:-\s*)?["']?([A-Z_][A-Z\d_]*)["']?\s*(?:[:=]|$))"""
)
_EXPORTED = re.compile(r"""\s*(?:export\s+|ENV\s+|Environment=["']?)([A-Za-z_]\w*)""")
_PLAIN = re.compile(r"\s*([A-Za-z_]\w*)\s*=")
_EXPANDED = re.compile(r"\$\{([A-Z_][A-Z\d_]*)[:}?-]")


class Use(NamedTuple):
    name: str
    kind: str
    line: int


def in_code(_path: str, content: bytes) -> tuple[Use, ...]:
    text = source_of(content).decode()
    found = (
        Use(name, kind, text.count("\n", 0, start) + 1)
        for name, kind, start in _in_code(text)
        if not _COMMENT.match(text, text.rfind("\n", 0, start) + 1)
    )
    return tuple(dict.fromkeys(found))


def _in_code(text: str) -> Iterator[tuple[str, str, int]]:
    for sign in _SIGN.finditer(text):
        near = max(0, sign.start() - _NEAR), sign.end() + _NEAR
        for found in (found for pattern in _IN_CODE for found in pattern.finditer(text, *near)):
            if found.start() <= sign.start() < found.end():
                yield found["name"], SETS if found.groupdict().get("sets") else READS, found.start()
    for found in _UNPACKED.finditer(text) if "process.env" in text else ():
        for each in re.finditer(r"(?:^|,)\s*(\w+)", found[1]):
            yield each[1], READS, found.start(1) + each.start(1)
    # Each field of pydantic's settings is read from the variable of its name.
    for found in _SETTINGS_CLASS.finditer(text) if "BaseSettings" in text else ():
        prefix = "".join(re.findall(r"""env_prefix\s*=\s*["'](\w*)""", found[0])[:1])
        for each in re.finditer(r"^ {4}(?!model_config)([A-Za-z]\w*):", found[0], re.MULTILINE):
            yield (prefix + each[1]).upper(), READS, found.start() + each.start(1)


def in_settings(path: str, content: bytes) -> tuple[Use, ...]:
    """Of `.env`, Dockerfiles, units and scripts, and the YAML of Compose, Kubernetes and CI."""
    is_plain, found = ".env" in path.rpartition("/")[2], []
    block = None  # The indent of the key whose entries are variables.
    for number, line in enumerate(source_of(content).decode().split("\n"), 1):
        if not line.strip() or _COMMENT.match(line):
            continue
        indent = len(line) - len(line.lstrip(" -"))
        block = block if block is not None and indent > block else None
        named = _EXPORTED.match(line) or (_PLAIN.match(line) if is_plain else None)
        if named := named or (_IN_BLOCK.match(line) if block is not None else None):
            found.append(Use(next(filter(None, named.groups())), SETS, number))
        if _BLOCK.match(line):
            block = indent
        if not path.endswith(".sh"):  # A script's own variables are spelt in the same way.
            found += (Use(name, READS, number) for name in _EXPANDED.findall(line))
    return tuple(found)
