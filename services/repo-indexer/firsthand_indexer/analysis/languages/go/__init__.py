"""Go: modules, packages, receivers, embedding and implicit interfaces."""

from firsthand_indexer.analysis.resolver.language import Language

from .declarations import extract
from .rules import configure

# Slices, arrays, maps, channels and iterators are all this one type: what `range` yields from it.
_PRELUDE = """package prelude
type container[K, E any] struct { _key K; _element E }
"""

GO = Language(
    name="go",
    extensions=(".go",),
    extract=extract,
    configure=configure,
    config_names=("go.mod",),
    prelude=_PRELUDE,
    builtin_members=frozenset({"Close", "Error", "Len", "Read", "String", "Write"}),
)
