"""Kotlin's syntax, and the JVM's prelude. Its rules are those of `nominal`."""

from firsthand_indexer.analysis.languages.nominal import marks, preludes
from firsthand_indexer.analysis.languages.nominal.rules import NominalRules
from firsthand_indexer.analysis.resolver.language import Language

from .declarations import extract

_PRELUDE = preludes.read(__name__)

KOTLIN = Language(
    name=marks.KOTLIN,
    extensions=(".kt", ".kts"),
    extract=extract,
    configure=lambda configs: NominalRules(),
    prelude=_PRELUDE,
    prelude_extension=".kt",
    builtin_members=preludes.member_names(_PRELUDE),
)
