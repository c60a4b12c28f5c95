"""C's entry in the list of languages. It is apart from the package, which C++ builds on."""

from firsthand_indexer.analysis.extract.builder import FactsBuilder
from firsthand_indexer.analysis.languages.cpp import extraction as cpp
from firsthand_indexer.analysis.resolver.language import Language

from . import declarations
from .rules import CRules


def _extract(builder: FactsBuilder) -> None:
    (cpp.extract if cpp.is_cpp_header(builder) else declarations.extract)(builder)


C = Language(name="c", extensions=(".c", ".h"), extract=_extract, configure=lambda _: CRules())
