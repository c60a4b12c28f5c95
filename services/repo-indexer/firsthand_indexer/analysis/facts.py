"""What one file says, in terms that every language shares.

Facts depend only on the file's path and bytes. Lexical scope is already settled in them: a local
name has been replaced by the expression that was bound to it. What needs other files is left as an
expression for the resolver.
"""

from __future__ import annotations

import marshal
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from firsthand_indexer.model import symbols

# Raise this when facts or their resolution change, so that cached ones are thrown away.
FACTS_VERSION = 12

# An expression is `(operator, text, *operands)`; an operand is an index into the file's table.
Expression = tuple[Any, ...]

UNKNOWN = 0  # Nothing is known. Also the index of that expression in every table.
OUTSIDE = 1  # Something that is not the project's, such as a number. Also its own index.
DEFINITION = 2  # text: the key of a definition in this file.
FREE = 3  # text: a name that no scope of this file binds.
MODULE = 4  # text: an import specifier.
MEMBER = 5  # text: a name; (owner)
CALL = 6  # (callee, *arguments)
UNION = 7  # (*alternatives)
INSTANCE = 8  # A value of a type: (type, *type arguments)
SELF = 9  # text: the key of the class whose `self` or `this` it is; (its type, if that is stated)
SUPER = 10  # text: the key of the class whose bases are meant.
CLASS_OF = 11  # (instance)
TYPE_VARIABLE = 12  # text: its name; (bound)
FUNCTION = 13  # text: its type parameters, spaced; (result, *LABELLED parameters)
LABELLED = 14  # text: a parameter's, keyword's or property's name; (value)
RECORD = 15  # A literal object or object type: (*LABELLED properties or spread values)
TUPLE = 16  # (*items)
ITEM = 17  # text: a position; (tuple or sequence)
AWAIT = 18  # (awaitable)
EXPECTED = (
    19  # What a callee takes. text: "position or keyword/count"; (callee, *earlier arguments)
)
PARAMETER = 20  # text: a position; (function type)
BUILTIN = 21  # An instance of a class of the language's prelude. text: its name; (*type arguments)
FIRST = 22  # The first alternative that is neither unknown nor external: (*alternatives)
SPECIAL = 23  # Evaluated by the language's `Rules.special`. text and operands are its own.

MAX_ARGUMENTS = 8  # How many earlier arguments an EXPECTED expression keeps.
TYPE_ARGUMENTS = "<>"  # The keyword under which a call passes a TUPLE of stated types.

# Flags of a definition.
TEST = 1  # A test runner runs it.
STATIC = 2  # It belongs to the class and not to its instances.
LOCAL = 4  # It is inside a function, so no other file can name it.
DECLARED = 8  # Its value is a stated type, not one inferred from an assignment.
ASSIGNED = 16  # An attribute that exists only because a method assigns to it.
FIXTURE = 32  # A test framework passes its result to tests that name it.
OVERLOADED = 64  # Only its overloads have been seen, and no implementation.
# It is left out of the fingerprint of a name that another definition has. This lets a language
# learn a new kind of definition without changing the fingerprints that users have stored.
SECONDARY = 1024

CLASS_KINDS = frozenset({"class", "interface", "struct", "trait", "enum"})
CALLABLE_KINDS = frozenset({"function", "method"})
MEMBER_KINDS = frozenset({"method", "property", "attribute"})
# The other kinds: module, namespace, type (an alias), variable and constant.


_TEST_PATH = re.compile(
    r"(^|/)(tests|__tests__|specs?)/|^test/|(^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$|[._](test|spec)\.\w+$"
    # Maven's and Gradle's source sets, and .NET's test projects.
    r"|(^|/)src/(test\w*|\w+Test)/|(\.|Unit|Integration|Functional)Tests?/|(^|/)Tests/"
)


@lru_cache(maxsize=1 << 16)
def is_test_path(path: str) -> bool:
    return _TEST_PATH.search(path) is not None


class Definition(NamedTuple):
    """A named thing. The module itself is the first, with the empty key."""

    key: str  # The dotted name within the file; a repeated one ends in `#2`, `#3` and so on.
    name: str
    kind: str
    parent: str  # A key.
    line: int
    column: int
    start_line: int
    end_line: int
    signature: str
    doc: str
    flags: int
    value: int  # The expression that its name stands for: a FUNCTION, an INSTANCE, ...
    bases: tuple[int, ...]  # INSTANCE expressions, in the order in which members are looked up.
    type_parameters: tuple[int, ...]  # TYPE_VARIABLE expressions.


# What a site does with its name.
REFERENCE_SITE, CALL_SITE, IMPORT_SITE, INHERIT_SITE, IMPLEMENT_SITE, FIXTURE_SITE = range(6)
TYPE_SITE = 6  # A reference in a type position, where types and values have separate names.
INDIRECT_SITE = 7  # The `f` of `f.call()`: a call if it is a function, and else a reference.
OVERRIDE_SITE = 8  # A method of a literal, which implements a member of the expected type.
LOCAL_SITE = 9  # The name of a local variable or a parameter. It makes no edge and no mention.
# The kind of edge that each makes. An indirect site becomes one of the others first.
SITE_KINDS = {
    REFERENCE_SITE: symbols.REFERENCES,
    CALL_SITE: symbols.CALLS,
    IMPORT_SITE: symbols.IMPORTS,
    INHERIT_SITE: symbols.INHERITS,
    IMPLEMENT_SITE: symbols.IMPLEMENTS,
    FIXTURE_SITE: symbols.USES_FIXTURE,
    TYPE_SITE: symbols.REFERENCES,
    OVERRIDE_SITE: symbols.OVERRIDES,
}

# Its kind, expression, owner (the index of a definition), line and column.
Site = tuple[int, int, int, int, int]


@dataclass(frozen=True)
class FileFacts:
    path: str
    language: str
    definitions: tuple[Definition, ...]
    expressions: tuple[Expression, ...]
    exports: dict[str, int]  # What other files can name, and the expression it stands for.
    wildcards: tuple[int, ...]  # Modules whose every export is passed on.
    provides: tuple[str, ...]  # Tags by which other files find this one, such as a namespace.
    packed_sites: bytes
    notes: tuple[str, ...]  # What went wrong in reading it, for `status`.
    skipped: bool  # Nothing but the module was read; the note says why.

    def sites(self) -> Iterator[Site]:
        """The sites are stored as five columns, one after another."""
        numbers = array("I", self.packed_sites)
        count = len(numbers) // 5
        kinds, expressions, owners, lines, columns = (
            numbers[each * count : (each + 1) * count] for each in range(5)
        )
        return zip(kinds, expressions, owners, lines, columns, strict=True)

    @cached_property
    def by_key(self) -> dict[str, Definition]:
        return {definition.key: definition for definition in self.definitions}

    def to_bytes(self) -> bytes:
        """A form for the cache. It is only good for this FACTS_VERSION and Python version."""
        definitions = [tuple(definition) for definition in self.definitions]
        rest = (self.expressions, self.exports, self.wildcards, self.provides, self.packed_sites)
        return marshal.dumps(
            (self.path, self.language, definitions, *rest, self.notes, self.skipped)
        )

    @staticmethod
    def from_bytes(data: bytes) -> FileFacts:
        path, language, definitions, *rest = marshal.loads(data)
        return FileFacts(path, language, tuple(map(Definition._make, definitions)), *rest)

    def __reduce__(self) -> tuple[Any, ...]:
        return FileFacts.from_bytes, (self.to_bytes(),)
