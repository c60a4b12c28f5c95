"""A change, symbol by symbol: what each breaks, what reaches it, and how risky that makes it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from firsthand.messages.code import BrokenUse, ChangeKind, Risk, SymbolChange
from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.answers.code import signatures
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.nodes import CODE, ENDPOINT, TABLE, Link
from firsthand_indexer.model.symbols import (
    CALLS,
    CONFIDENCE,
    IMPLEMENTS,
    IMPORTS,
    OVERRIDES,
    RESOLVED,
    Symbol,
)
from firsthand_indexer.navigation import reach, results
from firsthand_indexer.navigation.changes.symbols import Change, Changes
from firsthand_indexer.navigation.roles import Role, role_of
from firsthand_indexer.navigation.tested import Tested
from firsthand_indexer.snapshot import symbol_names
from firsthand_indexer.snapshot.view import View

# Following one symbol to its tests and routes takes up to 30 ms in a large repository.
MOST_FOLLOWED = 300
LINES_OF_A_CALL = 60
UNSURE = CONFIDENCE["name"]
# What makes a change risky, and by how much. These are choices, not fitted values.
BREAKS, MAY_BREAK, UNTESTED, EXPOSED, INTERFACE = 100, 20, 12, 8, 4
HIGH, MEDIUM = 26, 10
# What `fail_on` takes. The gateway, which knows the memories, counts the last.
FINDINGS = ("broken", "may_break", "untested", "high_risk", "stale")


class Review:
    def __init__(
        self,
        view: View,
        changes: Changes,
        dangling: Sequence[Link],
        tested: Tested,
        related: Sequence[Link],
    ) -> None:
        """`related` are the other domains' edges at the changed code and its dependants."""
        self._view, self._changes, self._tested = view, changes, tested
        self._lines = cache(lambda path: read_lines(view.root / path))
        self._dangling: dict[str, list[Link]] = {}
        for link in dangling:
            self._dangling.setdefault(link.target, []).append(link)
        self._related = related
        self._measured = Counter(link.target for link in related if link.kind == "covers")

    def assess(self) -> tuple[list[SymbolChange], list[BrokenUse]]:
        """The changes, riskiest first, and the uses that they break, in the same order."""
        shown = sorted(self._outermost(), key=lambda each: each.kind == ChangeKind.ADDED)
        assessed = [self._one(each, at < MOST_FOLLOWED) for at, each in enumerate(shown)]
        assessed.sort(key=lambda each: -each[0])
        broken = [use for _, _, uses in assessed for use in uses]
        broken.sort(key=lambda use: use.confidence < RESOLVED)
        return [change for _, change, _ in assessed], broken

    def _outermost(self) -> Iterator[Change]:
        """Each change, but none that an added or removed class or function stands for."""
        whole = (ChangeKind.ADDED, ChangeKind.REMOVED)
        kinds = {each.symbol.id: each.kind for each in self._changes.symbols if each.symbol.parent}
        functions = {c.symbol.id for c in self._changes.symbols if c.symbol.kind in CALLABLE_KINDS}
        for change in self._changes.symbols:
            is_part = change.kind in whole and kinds.get(change.symbol.parent) == change.kind
            # A definition inside a function is shown as that function.
            if change.symbol.parent in functions and change.kind != ChangeKind.SIGNATURE:
                continue
            if not is_part or (change.symbol.symbol in self._dangling):
                yield change

    def _one(self, change: Change, follow: bool) -> tuple[float, SymbolChange, list[BrokenUse]]:
        symbol, view = change.symbol, self._view
        broken = list(self._broken(change))
        sure = sum(use.confidence >= RESOLVED for use in broken)
        is_code = role_of(symbol.path) == Role.CODE and not symbol.is_test
        uses = self._uses(symbol) if change.exists else []
        users = {link.source for link in uses if link.kind != IMPORTS} - {symbol.id}
        shown = SymbolChange(
            symbol=symbol.symbol,
            path=symbol.path,
            line=symbol.line,
            kind=symbol.kind,
            change=change.kind,
            signature=symbol.signature,
            old_signature=change.before.signature
            if change.before and change.kind == ChangeKind.SIGNATURE
            else "",
            users=len(users),
            breaks=sure,
            may_break=len(broken) - sure,
            is_test=role_of(symbol.path) == Role.TEST or symbol.is_test,
        )
        if follow and change.exists and is_code:
            members = reach.with_members(view, [symbol]) if change.kind == ChangeKind.ADDED else []
            shown = self._followed(shown, symbol, members)
        score = (
            BREAKS * bool(sure)
            + MAY_BREAK * bool(shown.may_break)
            + UNTESTED * shown.untested
            + EXPOSED * bool(shown.endpoints or shown.tables)
            + INTERFACE * (change.kind in (ChangeKind.SIGNATURE, ChangeKind.REMOVED))
            + 2 * math.log2(1 + len(users) + len(broken))
        )
        if not (is_code or sure):
            score = min(score, MEDIUM - 1) - MEDIUM
        risk = Risk.HIGH if score >= HIGH else Risk.MEDIUM if score >= MEDIUM else Risk.LOW
        return score, replace(shown, risk=risk), broken

    def _followed(
        self, shown: SymbolChange, symbol: Symbol, members: Sequence[Symbol]
    ) -> SymbolChange:
        starts, tested = {each.id for each in (symbol, *members)}, self._tested
        likely = tested.reached_from(starts, reach.FOLLOWED)
        tests = len(tested.tests_among(likely)) or self._measured[symbol.id]
        possible = tests or tested.may_be_run(starts)
        ends = [(link.source, link.target) for link in self._related if link.confidence >= UNSURE]
        nodes = _by_prefix([b if a in likely else a for a, b in ends if likely & {a, b}])
        runs = symbol.kind in CALLABLE_KINDS or any(each.kind in CALLABLE_KINDS for each in members)
        return replace(
            shown,
            tests=tests,
            untested=runs and not possible,
            endpoints=nodes[ENDPOINT],
            tables=nodes[TABLE],
        )

    def _uses(self, symbol: Symbol) -> list[Link]:
        repeats = symbol_names.repeats(self._view, symbol, symbol.symbol)
        links = [link for each in repeats for link in self._view.edges_in(each.id)]
        return links + reach.constructions(self._view, symbol)

    def _broken(self, change: Change) -> Iterator[BrokenUse]:
        symbol = change.symbol
        if change.kind == ChangeKind.REMOVED:
            for link in self._dangling.get(symbol.symbol, ()):
                yield self._use(link, symbol, "it was removed", link.confidence)
        if change.before and change.kind in (ChangeKind.SIGNATURE, ChangeKind.REMOVED):
            # Where an overload was removed, the others remain.
            now = [each for each in self._view.dotted(symbol.symbol) if each.path == symbol.path]
            if now and symbol.kind in CALLABLE_KINDS:
                yield from self._misfits(change.before, symbol if change.exists else now[0], now)

    def _misfits(
        self, before: Symbol, after: Symbol, overloads: Sequence[Symbol]
    ) -> Iterator[BrokenUse]:
        old, new, *others = (
            signatures.signature_of(each.signature, each.name, each.path)
            for each in (before, after, *(each for each in overloads if each != after))
        )
        for link in {(e.path, e.line, e.column): e for e in self._uses(after)}.values():
            written = self._changes.written.get(link.path, frozenset())
            if link.confidence < reach.FOLLOWED or link.kind not in (CALLS, OVERRIDES, IMPLEMENTS):
                continue
            if link.kind != CALLS:
                override = self._view.symbol(link.source)
                own = override and signatures.signature_of(
                    override.signature, override.name, link.path
                )
                differs = not (own and new) or len(own.parameters) < len(new.parameters)
                if link.line not in written and (differs or signatures.judge(old, new, None, "")):
                    yield self._use(link, after, "it overrides the old signature", UNSURE)
                continue
            lines = self._lines(link.path)[link.line - 1 : link.line + LINES_OF_A_CALL]
            call = signatures.call_at("\n".join(lines)[link.column :])
            if call and any(each and not signatures.misfit(each, call) for each in others):
                continue
            verdict = signatures.judge(old, new, call, link.path)
            # Whoever rewrote the line has seen the new signature.
            if verdict and (verdict.sure or link.line not in written):
                confidence = link.confidence if verdict.sure else min(link.confidence, UNSURE)
                yield self._use(link, after, verdict.reason, confidence)

    def _use(self, link: Link, cause: Symbol, reason: str, confidence: float) -> BrokenUse:
        return BrokenUse(
            symbol=self._view.label(link.source),
            path=link.path,
            line=link.line,
            source_line=results.excerpt(self._view.source_line(link.path, link.line)),
            via=cause.symbol,
            reason=reason,
            domain=CODE,
            derivation=link.derivation,
            confidence=confidence,
        )


def findings(changes: Sequence[SymbolChange]) -> dict[str, int]:
    return {
        "broken": sum(each.breaks for each in changes),
        "may_break": sum(each.may_break for each in changes),
        "untested": sum(each.untested for each in changes),
        "high_risk": sum(each.risk == Risk.HIGH for each in changes),
    }


def _by_prefix(nodes: Sequence[str]) -> Mapping[str, tuple[str, ...]]:
    return {
        prefix: tuple(dict.fromkeys(n.removeprefix(prefix) for n in nodes if n.startswith(prefix)))
        for prefix in (ENDPOINT, TABLE)
    }
