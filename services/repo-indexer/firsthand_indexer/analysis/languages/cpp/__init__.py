"""C++: definitions, and uses that are matched by name and marked as guesses."""

from firsthand_indexer.analysis.resolver.language import Language

from .extraction import extract
from .rules import NameRules

CPP = Language(
    name="cpp",
    extensions=(".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".ipp"),
    extract=extract,
    configure=lambda configs: NameRules(),
    builtin_members=frozenset(
        {"append", "at", "back", "begin", "c_str", "clear", "count", "data", "empty", "end"}
        | {"erase", "find", "front", "get", "insert", "push_back", "reserve", "reset", "resize"}
        | {"size", "swap"}
    ),
)
