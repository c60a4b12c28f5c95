"""What a language supplies: how to read one file, and how its names reach across files."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from firsthand_indexer.analysis.extract.builder import FactsBuilder
from firsthand_indexer.analysis.facts import Definition, Expression, FileFacts
from firsthand_indexer.model.symbols import Edge

from .guesses import member_named_like, methods_named_like

if TYPE_CHECKING:
    from .evaluator import Evaluator
    from .index import Reader
    from .values import Module, Named, Values


@dataclass(frozen=True)
class Rules:
    """A language's rules under one project's configuration. Subclasses override what they need.

    Rules are compared after a configuration file changes, and the language's files are resolved
    again only if they differ; so keep in fields just what was taken from those files. Learn of
    other source files only through the reader, which records what each result depended on, and
    never let a result depend on a line number or an expression's index in another file.
    """

    def module_name(self, reader: Reader, file: FileFacts) -> str:
        """The dotted name that the file's symbols begin with."""
        return posixpath.splitext(file.path)[0].replace("/", ".")

    def find_module(self, evaluator: Evaluator, file: FileFacts, specifier: str) -> Values:
        """What a MODULE expression means: `(Module(...),)`, `EXTERNAL`, or `()` if unknown."""
        return ()

    def module_member(self, evaluator: Evaluator, module: Module, name: str) -> Values:
        """What `name` means in a module. A package of many files overrides this."""
        return evaluator.exported(module.path, name)

    def free_name(self, evaluator: Evaluator, file: FileFacts, name: str) -> Values:
        """What a name means that the file does not bind: a sibling's, a global or a builtin."""
        return ()

    def own_member(self, evaluator: Evaluator, owner: Named, name: str) -> list[Named]:
        """A class's own definitions of a name. Override where they can be in other files."""
        return evaluator.reader.children(owner, name)

    def special(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
        """What one of the language's own SPECIAL expressions means."""
        return ()

    def derivation(self, evaluator: Evaluator, file: FileFacts, index: int, target: Named) -> str:
        """How the target of a SPECIAL expression was found: a key of `CONFIDENCE`."""
        return "scope" if target.file is file else "import"

    def overridden(
        self, evaluator: Evaluator, file: FileFacts, member: Definition, base: Named
    ) -> list[Named]:
        """What a member overrides along one base of its class: the nearest of its name."""
        return evaluator.inherited(base, member.name)

    def rejects(self, evaluator: Evaluator, wanted: Values, file: FileFacts, argument: int) -> bool:
        """Whether an argument cannot be of the wanted type, so that another overload is meant."""
        return False

    def guesses(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> list[Named]:
        """What a call may mean when nothing is known of its callee: a method of a rare name."""
        return methods_named_like(evaluator, file, expression)

    def guessed_references(
        self, evaluator: Evaluator, file: FileFacts, expression: Expression
    ) -> list[Named]:
        """The same for a name that is not called: the one member that has it."""
        return member_named_like(evaluator, file, expression)

    def is_outside(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
        """Whether an external name is certainly a library's, and not just one that was not found.

        A use of such a name, or of a member of such a type, is no mention of the project's own.
        """
        return False

    def may_mean_more(self, file: FileFacts, expression: Expression) -> bool:
        """Whether a resolved name may also run a namesake, and so stays a mention of those."""
        return False

    def passes_on(self, evaluator: Evaluator, module: Module, name: str) -> bool:
        """Whether a wildcard import of the module brings the name."""
        return True

    def as_read(self, evaluator: Evaluator, named: Named, stored: Values) -> Values:
        """What reading a definition gives, where that is not what it stores."""
        return stored

    def more_edges(self, evaluator: Evaluator, file: FileFacts) -> Iterable[Edge]:
        """Edges that no site spells out, such as those of implicit interfaces."""
        return ()


@dataclass(frozen=True)
class Language:
    name: str
    extensions: tuple[str, ...]  # With the dot, in lower case.
    extract: Callable[[FactsBuilder], None]
    # From the text of each configuration file by path; it must survive any content.
    configure: Callable[[Mapping[str, str]], Rules] = lambda configs: Rules()
    # What a MEMBER expression means, where members are not found along a class's bases.
    member: Callable[[Evaluator, FileFacts, Expression], Values] | None = None
    config_names: tuple[str, ...] = ()  # Patterns for a file's name, such as `tsconfig*.json`.
    config_keys: tuple[bytes, ...] = ()  # Any JSON file that holds one of these counts too.
    # Declarations of the built-in containers, as source in the language itself. They carry
    # types from a list to its items, and are never the target of an edge.
    prelude: str = ""
    prelude_extension: str = ""  # Of the language that it is written in, where two share one.
    constructors: tuple[str, ...] = ()  # Methods that build an instance, and override nothing.
    call_method: str = "()"  # The member that runs when an instance is called.
    item_method: str = "[]"  # The member that runs when an instance is indexed.
    members_are_items: bool = False  # Whether `a.b` may mean `a["b"]`.
    has_unions: bool = False  # Whether reading a union's member is a use of each declaration of it.
    sequence: str = ""  # The prelude's class whose members a TUPLE has.
    awaitable: str = ""  # The prelude's class whose first type argument AWAIT gives.
    builtin_members: frozenset[str] = frozenset()  # Too common outside the project to guess from.
