"""PHP: namespaces, `use`, traits, and static and typed calls."""

from firsthand_indexer.analysis.resolver.language import Language

from .declarations import extract
from .rules import PhpRules

PHP = Language(
    name="php",
    extensions=(".php",),
    extract=extract,
    configure=lambda configs: PhpRules(),
    constructors=("__construct",),
    call_method="__invoke",
    builtin_members=frozenset({"count", "format", "get", "getCode", "getMessage", "set"}),
)
