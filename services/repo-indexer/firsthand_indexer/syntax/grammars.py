"""The grammars, and which files each one reads."""

from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language


class Grammar(NamedTuple):
    package: str  # `tree_sitter_<package>` holds it.
    extensions: str
    function: str = "language"


GRAMMARS = {
    "python": Grammar("python", "py pyi pyw"),
    "javascript": Grammar("javascript", "js jsx mjs cjs"),
    "typescript": Grammar("typescript", "ts mts cts", "language_typescript"),
    "tsx": Grammar("typescript", "tsx", "language_tsx"),
    "go": Grammar("go", "go"),
    "php": Grammar("php", "php", "language_php"),
    "java": Grammar("java", "java"),
    "kotlin": Grammar("kotlin", "kt kts"),
    "c_sharp": Grammar("c_sharp", "cs"),
    "ruby": Grammar("ruby", "rb"),
    "rust": Grammar("rust", "rs"),
    "c": Grammar("c", "c"),
    "cpp": Grammar("cpp", "cc cpp cxx h hpp"),
}
_BY_EXTENSION = {
    extension: name for name, each in GRAMMARS.items() for extension in each.extensions.split()
}


def grammar_name(path: str) -> str:
    """Empty when no grammar reads the file."""
    return _BY_EXTENSION.get(path.rpartition(".")[2].lower(), "")


def language_name(path: str) -> str:
    """As `grammar_name`, but TSX counts as TypeScript."""
    name = grammar_name(path)
    return name and GRAMMARS[name].package


@cache
def grammar(name: str) -> Language:
    package, _, function = GRAMMARS[name]
    return Language(getattr(import_module(f"tree_sitter_{package}"), function)())
