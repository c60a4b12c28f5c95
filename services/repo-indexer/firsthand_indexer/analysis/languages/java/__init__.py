"""Java's syntax. Its rules are those of `nominal`, and its standard library is Kotlin's prelude."""

from dataclasses import replace

from firsthand_indexer.analysis.languages.kotlin import KOTLIN
from firsthand_indexer.analysis.languages.nominal import marks

from .declarations import extract

JAVA = replace(KOTLIN, name=marks.JAVA, extensions=(".java",), extract=extract)
