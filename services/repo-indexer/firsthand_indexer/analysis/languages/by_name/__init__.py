"""Rust, Java, C#, Ruby, C and C++: definitions, and uses matched by name and marked as guesses.

A language here is a grammar and a query; `extraction` says what the query's captures mean.
"""

from functools import partial

from firsthand_indexer.analysis.resolver.language import Language

from .dialects import DIALECTS
from .extraction import extract
from .rules import configure

BY_NAME = tuple(
    Language(each.name, each.extensions, partial(extract, each), partial(configure, each))
    for each in DIALECTS
)
