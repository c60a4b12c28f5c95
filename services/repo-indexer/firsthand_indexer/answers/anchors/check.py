"""Compares an anchor with the work tree as it is now."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import pygit2

from firsthand.errors import FirsthandError, quoted
from firsthand.messages.anchors import AnchorCheck, Drift
from firsthand.messages.common import Anchor
from firsthand_indexer.answers.anchors import causes, diffs, moves, targets
from firsthand_indexer.answers.anchors.causes import Cause
from firsthand_indexer.answers.anchors.checkout import Checkout, Found, NotReady
from firsthand_indexer.answers.anchors.fingerprints import UNSEEN, Digest, of_all_overloads
from firsthand_indexer.answers.anchors.resolve import fingerprint, named
from firsthand_indexer.files import git_index
from firsthand_indexer.files.commits import message_of
from firsthand_indexer.model.nodes import COMMIT, ENDPOINT, FILE, TABLE

SHORT_HASH = 7


@dataclass(frozen=True)
class _Remembered:
    """What an anchor's readable fingerprints say together."""

    target: str
    digests: frozenset[Digest]
    paths: tuple[str, ...]  # Newest first.
    key: str
    commit: pygit2.Commit | None  # The newest one's, if this clone has it.


def check_all(checkout: Checkout, anchors: Sequence[Anchor]) -> tuple[AnchorCheck, ...]:
    """Every anchor is compared before any cause is looked for, which may use up the time."""
    checks = [_check(checkout, anchor) for anchor in anchors]
    return tuple(_explained(checkout, *pair) for pair in zip(anchors, checks, strict=True))


def with_diff(checkout: Checkout, anchor: Anchor, check: AnchorCheck) -> AnchorCheck:
    """Adds what changed since the commit that was checked out when the fingerprint was taken."""
    has_drifted = check.drift in (Drift.CHANGED, Drift.GONE)
    remembered = _remembered(checkout, anchor) if has_drifted and checkout.remaining() else None
    if not (remembered and remembered.commit and remembered.paths):
        return check
    key, path = remembered.key, check.path or remembered.paths[0]
    if not key and targets.prefix_of(anchor.target) != FILE:
        return check
    with suppress(FirsthandError):
        then = checkout.committed(remembered.commit, remembered.paths[0])
        now = checkout.content(path)
        # Code that was not yet committed when it was remembered is nowhere to be had.
        if then is None or then.digest(key) not in remembered.digests:
            return check
        keys = diffs.successors(then, now, key) if now and key and check.drift == Drift.GONE else []
        present = now.lines(keys[0] if keys else key) if now else {}
        check = replace(check, path=path, diff=diffs.unified(then.lines(key), present))
        check = replace(check, line=check.line or min(present, default=0))
        names = {targets.key_of(each): each.symbol for each in checkout.view().symbols_in(path)}
        check = replace(check, successors=tuple(names[each] for each in keys if each in names))
    return check


def _check(checkout: Checkout, anchor: Anchor) -> AnchorCheck:
    try:
        if not checkout.remaining():
            raise NotReady("there was no time left")
        remembered = _remembered(checkout, anchor)
        if remembered is None:
            return _first_sight(checkout, anchor)
        found = _find(checkout, remembered)
    except FirsthandError as error:
        message = f"{anchor.target} ({error})"
        return AnchorCheck(drift=Drift.UNCHECKED, target=anchor.target, message=message)
    if found is None:
        return AnchorCheck(drift=Drift.GONE, target=anchor.target)
    is_same = found.digest in remembered.digests
    return _present(checkout, found, Drift.UNCHANGED if is_same else Drift.CHANGED)


def _explained(checkout: Checkout, anchor: Anchor, check: AnchorCheck) -> AnchorCheck:
    has_drifted = check.drift in (Drift.CHANGED, Drift.GONE)
    if not has_drifted or (remembered := _remembered(checkout, anchor)) is None:
        return check
    if check.drift == Drift.CHANGED and all(each.hash == UNSEEN for each in remembered.digests):
        why = "its file was edited between the memory and its fingerprint"
        return replace(check, message=f"{check.target} may have changed ({why})")
    cause = _cause(checkout, remembered, check) if checkout.remaining() else Cause()
    return replace(
        check,
        commit=str(cause.commit.id) if cause.commit else "",
        uncommitted=cause.uncommitted,
        message=f"{check.target} {_account(cause, is_gone=check.drift == Drift.GONE)}",
    )


def _remembered(checkout: Checkout, anchor: Anchor) -> _Remembered | None:
    pairs = ((each, Digest.read(each.digest)) for each in reversed(anchor.fingerprints))
    readable = [(each, digest) for each, digest in pairs if digest]
    if not readable:
        return None
    commits = (checkout.commit(each.commit) for each, _ in readable)
    return _Remembered(
        anchor.target,
        frozenset(digest for _, digest in readable),
        tuple(dict.fromkeys(each.path for each, _ in readable if each.path)),
        readable[0][1].key,
        next(filter(None, commits), None),
    )


def _first_sight(checkout: Checkout, anchor: Anchor) -> AnchorCheck:
    found = named(checkout, anchor.target)
    if not isinstance(found, Found):
        raise NotReady(found.message.rstrip("."))
    why = "a later release made its fingerprint" if anchor.fingerprints else "it has no fingerprint"
    return replace(_present(checkout, found, Drift.UNCHECKED), message=f"{found.target} ({why})")


def _present(checkout: Checkout, found: Found, drift: Drift) -> AnchorCheck:
    return AnchorCheck(
        drift=drift,
        target=found.target,
        path=found.path,
        line=found.line,
        fingerprint=fingerprint(checkout, found),
    )


def _find(checkout: Checkout, remembered: _Remembered) -> Found | None:
    prefix = targets.prefix_of(remembered.target)
    if prefix in ("", FILE):
        return _find_code(checkout, remembered)
    found = targets.BY_PREFIX[prefix](checkout, remembered.target[len(prefix) :])
    if found is None and prefix == COMMIT:
        raise NotReady("this clone does not have that commit")
    return found


def _find_code(checkout: Checkout, remembered: _Remembered) -> Found | None:
    """Where a fingerprint was taken, which needs no index; failing that, wherever it has moved."""
    key, paths, digests = remembered.key, remembered.paths, remembered.digests
    there = [each for path in paths if (each := targets.in_file(checkout, "", path, key))]
    if there:
        found = next((each for each in there if each.digest in digests), there[0])
        return found._replace(target=_name_at(checkout, remembered, found))
    if not paths:
        raise NotReady("its fingerprint names no file")
    if git_index.left_out(checkout.root, paths[0]):
        raise NotReady(f"{paths[0]} is outside this sparse checkout")
    if not key:
        return moves.file(checkout, paths[0], remembered.commit, digests)
    if (content := checkout.content(paths[0])) and content.may_hide(key):
        raise NotReady(f"{paths[0]} has a syntax error")
    return moves.definition(checkout, paths[0], key, remembered.commit, digests)


def _name_at(checkout: Checkout, remembered: _Remembered, found: Found) -> str:
    if not remembered.key:
        return FILE + found.path
    if found.path == remembered.paths[-1]:
        return remembered.target
    try:
        symbols = checkout.view().symbols_in(found.path)
    except NotReady:
        symbols = []
    key = of_all_overloads(remembered.key)
    names = (each.symbol for each in symbols if targets.key_of(each) == key)
    return next(names, remembered.target)


def _cause(checkout: Checkout, remembered: _Remembered, check: AnchorCheck) -> Cause:
    paths = tuple(filter(None, dict.fromkeys((check.path, *remembered.paths))))
    now = Digest.read(check.fingerprint.digest) if check.fingerprint else None
    prefix, then = targets.prefix_of(remembered.target), remembered.commit
    if prefix == TABLE:
        name = remembered.target.removeprefix(TABLE).rpartition(".")[2]
        return causes.of_table(checkout, name, paths, then)
    if prefix == ENDPOINT and not remembered.key:
        return Cause()
    if prefix == ENDPOINT:  # Its handler may outlive it, and then explains nothing.
        handlers = (targets.in_file(checkout, "", path, remembered.key) for path in paths)
        now = next((each.digest for each in handlers if each), None)
    return causes.of_code(checkout, paths, remembered.key, then, remembered.digests, now)


def _account(cause: Cause, *, is_gone: bool) -> str:
    verb = "was removed" if is_gone else "changed"
    if cause.commit:
        subject = message_of(cause.commit).partition("\n")[0]
        return f"{verb} in commit {str(cause.commit.id)[:SHORT_HASH]} ({quoted(subject)})"
    if cause.uncommitted:
        return f"{verb} in an uncommitted edit"
    return "is not in this checkout" if is_gone else "differs from what it was when remembered"
