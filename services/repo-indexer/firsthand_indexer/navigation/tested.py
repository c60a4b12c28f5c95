"""Which tests may run some code.

A test that is left out is a failure that goes unseen, so this walk is wider than that for
dependants. It also follows weak guesses, and the ways in which code runs without being named.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache, partial

from firsthand_indexer.analysis.facts import CALLABLE_KINDS, MEMBER_KINDS
from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.model.nodes import CODE, Link
from firsthand_indexer.model.symbols import (
    ID_SEPARATOR,
    IMPLEMENTS,
    IMPORTS,
    INHERITS,
    REFERENCES,
    RESOLVED,
    Symbol,
)
from firsthand_indexer.navigation import reach, runners
from firsthand_indexer.navigation.reach import Reached
from firsthand_indexer.navigation.roles import Role, role_of
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.snapshot.words import PATIENCE_SECONDS, Form

# Below every edge that a walk for dependants follows.
IMPLICIT = 0.3
# Looking a name up costs about a millisecond, so only the nearest members' names are.
MOST_NAMES = 400
# In Django, a walk that gets this far on guesses ends at nearly every test, ten seconds later.
MOST_GUESSED = 3000
# The derivation of a test that is listed only because the walk was given up.
NOT_RULED_OUT = "not_ruled_out"
# The derivations of this walk's own edges that can lead to a test, in words.
UNNAMED = {"set_up": "is set up by", "loaded": "loads", "spelling": "spells", "owner": "holds"}

_RUNS = CALLABLE_KINDS | {"property"}
# In a class's header, a name with a capital that is no type argument, parameter or package.
_BASE = re.compile(r"(?<![\w$])[A-Z]\w*(?![\w.])")
_ARGUMENTS = re.compile(r"(?<=\w)(\[.*?\]+|<.*?>+)|\([^()]*:[^()]*\)|\w+=[\w.]+")
_CALL_NOTHING = {"ABC", "Generic", "Protocol", "Serializable"}


class Tested:
    """One walk from all of the changed code, which can then be asked about each part of it."""

    def __init__(
        self, view: View, symbols: Sequence[Symbol], dangling: Sequence[Link] = ()
    ) -> None:
        self._view = view
        self._symbols_in = cache(view.symbols_in)
        self._extends_a_library = cache(partial(_extends_a_library, view))
        self._names: dict[tuple[str, str], list[Link]] = {}
        self._crossed: dict[str, list[Link]] = defaultdict(list)
        starts = reach.starts_of(symbols, dangling)
        self._likely = set(starts)
        self._guessed = 0
        self._not_followed: set[str] = set()
        self._users = reach.users_of(view, starts)
        view.read_words(PATIENCE_SECONDS)
        found = reach.reached(view, reach.walk(starts, self._step, followed=0))
        tests = [each for each in found if each.symbol.is_test]
        tests.sort(key=lambda each: each.confidence < reach.FOLLOWED)
        self.tests = [reach.itself(each) for each in symbols if each.is_test] + tests
        self._test_ids = {each.symbol.id for each in self.tests}
        self.tests += self._not_ruled_out()

    def commands(self, measured: Sequence[Symbol]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Those that run only the surest tests, if that saves much, and those that run them all."""
        every = [*measured, *(each.symbol for each in self.tests)]
        sure = [*measured, *(each.symbol for each in self.tests if each.confidence >= RESOLVED)]
        whole = runners.commands(self._view, every)
        quick = runners.commands(self._view, sure) if 2 * len(sure) < len(every) else []
        return tuple(quick if quick != whole else ()), tuple(whole)

    def reached_from(self, nodes: Set[str], weakest: float = 0) -> set[str]:
        """The nodes and all that may run them, over edges of at least this confidence."""
        found, waiting = set(nodes), list(nodes)
        while waiting:
            for link in self._crossed.get(waiting.pop(), ()):
                if link.confidence >= weakest and link.source not in found:
                    found.add(link.source)
                    waiting.append(link.source)
        return found

    def tests_among(self, nodes: Iterable[str]) -> set[str]:
        return self._test_ids.intersection(nodes)

    def may_be_run(self, nodes: Set[str]) -> bool:
        """Whether any test may run one of the nodes."""
        found = self.reached_from(nodes)
        return not (found.isdisjoint(self._test_ids) and found.isdisjoint(self._not_followed))

    def _not_ruled_out(self) -> Iterator[Reached]:
        """Every other test in the languages where the walk was given up."""
        paths = {node.partition(ID_SEPARATOR)[0] for node in self._not_followed}
        kinds = set(map(runners.runner_of, paths))
        for path in sorted(self._view.sources) if kinds else ():
            for each in self._symbols_in(path) if runners.runner_of(path) in kinds else ():
                if each.is_test and each.id not in self._test_ids:
                    yield Reached(each, 1, IMPLICIT, _implicit(each.id, each, NOT_RULED_OUT))

    def _step(self, node: str) -> Iterator[tuple[str, Link]]:
        if node not in self._likely:
            self._guessed += 1
            if self._guessed > MOST_GUESSED:
                self._not_followed.add(node)
                return iter(())
        links = [link for _, link in self._users(node)]
        if symbol := self._view.symbol(node):
            # To import a name is not to run it.
            if symbol.parent:
                links = [link for link in links if link.kind != IMPORTS]
            if not symbol.is_test:
                links += list(self._unnamed_uses(symbol, links))
        self._crossed[node] = links
        if node in self._likely:
            self._likely.update(each.source for each in links if each.confidence >= reach.FOLLOWED)
        return ((link.source, link) for link in links)

    def _unnamed_uses(self, symbol: Symbol, named: Sequence[Link]) -> Iterator[Link]:
        view, in_tests = self._view, role_of(symbol.path) == Role.TEST
        if not symbol.parent:
            yield from self._when_loaded(symbol, in_tests)
            return
        for base in reach.overridden(view, symbol.id) if symbol.kind == "method" else ():
            yield _implicit(base, symbol, "override", reach.DISPATCH_CONFIDENCE)
        yield from self._spelt(symbol)
        own = [e for e in view.edges_in(symbol.id) if e.source != symbol.id and e.kind != IMPORTS]
        owner = view.symbol(symbol.parent)
        if owner is None:
            return
        if in_tests and not (own and named):
            # Set-up code runs for the tests around it.
            yield from (_implicit(each.id, symbol, "set_up") for each in self._tests_in(owner))
        # The language or a library calls it, as with an operator or a hook, or it is registered.
        is_hook = symbol.name.startswith("__") and not reach.is_constructor(symbol)
        is_used = any(each.derivation != "inheritance" for each in own)  # Not only by `super`.
        if owner.kind in CALLABLE_KINDS or (
            owner.parent and (is_hook or not is_used or self._may_override_a_library(symbol, owner))
        ):
            yield _implicit(owner.id, symbol, "owner")
        elif not (own or named) and (symbol.start_line < symbol.line or is_hook):
            yield _implicit(owner.id, symbol, "decorated")

    def _may_override_a_library(self, member: Symbol, owner: Symbol) -> bool:
        is_public = not (member.name.startswith(("_", "#")) or "private " in member.signature)
        return is_public and member.kind in _RUNS and self._extends_a_library(owner.id)

    def _when_loaded(self, module: Symbol, in_tests: bool) -> Iterator[Link]:
        """A module's own lines run for whatever uses any part of it."""
        if in_tests:
            yield from (_implicit(each.id, module, "set_up") for each in self._tests_in(module))
        for each in self._symbols_in(module.path):
            for link in self._view.edges_in(each.id):
                if link.path != module.path:
                    yield _implicit(link.source, module, "loaded")

    def _tests_in(self, owner: Symbol) -> list[Symbol]:
        if not owner.parent and posixpath.basename(owner.path) == "conftest.py":
            folder = owner.path.removesuffix("conftest.py")
            paths = [path for path in self._view.sources if path.startswith(folder)]
            return [each for path in paths for each in self._symbols_in(path) if each.is_test]
        return [
            each
            for each in self._symbols_in(owner.path)
            if each.is_test and owner.start_line <= each.line <= owner.end_line
        ]

    def _spelt(self, symbol: Symbol) -> list[Link]:
        """The code that uses a member of this name on a value of unknown type."""
        language = language_of(symbol.path)
        key = (symbol.name, language.name if language else "")
        is_a_word = len(re.findall(r"\w+", symbol.name)) == 1  # Not an operator or a title.
        if is_a_word and key not in self._names and len(self._names) < MOST_NAMES:
            found = self._view.words.find(symbol.name, in_large_files=False)
            # A table or `getattr` may name a member in a string.
            weakest = Form.LIKE_A_NAME if symbol.kind in MEMBER_KINDS else Form.USE_IN_CODE
            close = found.forms <= weakest
            places = zip(found.files[close].tolist(), found.lines[close].tolist(), strict=True)
            holders = (
                innermost(self._symbols_in(found.paths[file]), line)
                for file, line in places
                if language_of(found.paths[file]) is language
            )
            ids = dict.fromkeys(each.id for each in holders if each)
            self._names[key] = [_implicit(each, symbol, "spelling") for each in ids]
        return self._names.get(key, [])


def _extends_a_library(view: View, node: str) -> bool:
    """Whether a class, or one above it, names a base that the repository does not define."""

    def bases(heir: str) -> Iterator[tuple[str, Link]]:
        return ((e.target, e) for e in view.edges_out(heir) if e.kind in (INHERITS, IMPLEMENTS))

    for each in view.symbols_of([node, *reach.walk([node], bases)]):
        header = _ARGUMENTS.sub("", each.signature).partition(each.name)[2]
        known = view.symbols_of(base for base, _ in bases(each.id))
        if len(set(_BASE.findall(header)) - _CALL_NOTHING) > len(known):
            return True
    return False


def _implicit(user: str, used: Symbol, derivation: str, confidence: float = IMPLICIT) -> Link:
    return Link(user, used.id, REFERENCES, CODE, derivation, confidence, used.path, used.line)
