"""What a file is for: the project's own code, its tests, documentation and so on."""

import re
from enum import StrEnum

from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.analysis.parsing import language_of


class Role(StrEnum):
    CODE = "code"
    TEST = "test"
    EXAMPLE = "example"
    DOCS = "docs"
    CONFIG = "config"
    VENDORED = "vendored"
    GENERATED = "generated"


# A generator signs its output at the top.
HEAD_BYTES = 1000

_DOCS = re.compile(r"(\.(mdx?|markdown|rst|txt|adoc|rdoc|org)|(^|/)[A-Z_]+)$")
_CONFIG = re.compile(
    r"(\.(ya?ml|toml|json[c5]?|ini|cfg|conf|properties|xml|gradle|tf|tfvars|mk|cmake|service"
    r"|mod|gemspec|csproj|env\.(example|sample|template))"
    r"|(^|/)(([A-Z][a-z]+|just|make)file(\.\w+)?|CMakeLists\.txt|requirements[^/]*\.txt))$"
)
# Written by programmers, though no parser here may read it.
_OTHER_CODE = re.compile(
    r"\.(sql|prisma|proto|graphql|gql|sh|bash|zsh|ps1|html?|jinja2?|j2|twig|erb|haml|slim|hbs|ejs"
    r"|njk|liquid|tmpl|gotmpl|cshtml|razor|vue|svelte|astro|s?css|less|kts?|scala|swift|dart|lua"
    r"|exs?|erl|hs|ml|clj|groovy|jl|pl|pm|r|m|mm|fs|zig|pyx|pxd|ipynb)$"
)
_VENDORED = re.compile(
    r"(^|/)(_?vendor(ed)?|third[_-]?party|3rdparty|extern(al)?s?/lib)/|(^|/)jquery[^/]*\.js$|-\d+(\.\d+)+\.js$"
)
_GENERATED = re.compile(
    r"(^|/)(generated|__generated__|dist)/|[.-]min\.\w+$|[.-]lock\.\w+$|\.egg-info/"
    r"|(_pb2(_grpc)?|\.pb|\.gen|[._]generated|\.g|\.designer)\.\w+$"
)
_SIGNED = re.compile(
    rb"^\W*(code generated |@generated|<?auto-?generated|generated (by|from) "
    rb"|this (file|code) (is|was) (auto-?|automatically )?generated)",
    re.IGNORECASE | re.MULTILINE,
)
_TEST_FOLDER = re.compile(r"^(testing|e2e)/|(^|/)(testdata|js_tests|__mocks__|src/test)/")
_EXAMPLE = re.compile(r"^(samples?|demos?|bench(es|marks?)?|docs?(_src)?)/|(^|/)_?examples/")


def is_readable(path: str) -> bool:
    """Whether its name says that people write or read it, unlike an image or a data file."""
    return bool(
        language_of(path) or _OTHER_CODE.search(path) or _DOCS.search(path) or _CONFIG.search(path)
    )


def is_signed(content: bytes) -> bool:
    """Whether a file starts by saying that a program wrote it."""
    return _SIGNED.search(content, 0, HEAD_BYTES) is not None


def role_of(path: str, *, signed: bool = False) -> Role:
    if _VENDORED.search(path):
        return Role.VENDORED
    if signed or _GENERATED.search(path):
        return Role.GENERATED
    if is_test_path(path) or _TEST_FOLDER.search(path):
        return Role.TEST
    if language_of(path) or _OTHER_CODE.search(path):
        return Role.EXAMPLE if _EXAMPLE.search(path) else Role.CODE
    return Role.CONFIG if _CONFIG.search(path) else Role.DOCS
