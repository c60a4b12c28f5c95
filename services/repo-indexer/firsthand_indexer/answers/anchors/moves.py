"""Where a definition or a file has gone, when it is no longer where its fingerprint was taken."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import PurePosixPath

import pygit2

from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.answers.anchors import targets
from firsthand_indexer.answers.anchors.checkout import Checkout, Found, NotReady
from firsthand_indexer.answers.anchors.fingerprints import Digest, of_all_overloads


def definition(
    checkout: Checkout, path: str, key: str, then: pygit2.Commit | None, known: Collection[Digest]
) -> Found | None:
    """Its namesake in another file, unless that one was there all along."""
    view = checkout.view()
    # A test's or a route's title may hold dots of its own.
    whole = of_all_overloads(key)
    names = (whole[place + 1 :] for place, mark in enumerate(whole) if mark == ".")
    namesakes = {
        each.path: each
        for name in (whole, *names)
        for each in view.named(name)
        if targets.key_of(each) == whole and language_of(each.path) is language_of(path)
    }
    arrivals = []
    for other in _likeliest_first(namesakes, path):
        _check_time(checkout)
        earlier = checkout.committed(then, other) if then else None
        if not (earlier and earlier.digest(key)) and (
            found := targets.in_file(checkout, namesakes[other].symbol, other, key)
        ):
            if found.digest in known:
                return found
            arrivals.append(found)
    # Outside git nothing says that a namesake is new, so it counts only if the old file is gone.
    return arrivals[0] if len(arrivals) == 1 and (then or path not in view.files) else None


def file(
    checkout: Checkout, path: str, then: pygit2.Commit | None, known: Collection[Digest]
) -> Found | None:
    """The file that git takes for its new name, or else a new file of the same content."""
    if then:
        fields = checkout.git("diff", "-z", "-M", "--name-status", "--diff-filter=R", str(then.id))
        renamed = dict(zip(fields[1::3], fields[2::3], strict=False)).get(path)
        if renamed and (found := targets.file(checkout, renamed)):
            return found
    suffix = PurePosixPath(path).suffix
    alike = (each for each in checkout.view().files if each.endswith(suffix))
    for other in _likeliest_first(
        [each for each in alike if not then or each not in then.tree], path
    ):
        _check_time(checkout)
        if (found := targets.file(checkout, other)) and found.digest in known:
            return found
    return None


def _likeliest_first(paths: Collection[str], old: str) -> list[str]:
    folder, _, name = old.rpartition("/")
    places = ((each, *each.rpartition("/")) for each in paths)
    return [each for *_, each in sorted((n != name, f != folder, p) for p, f, _, n in places)]


def _check_time(checkout: Checkout) -> None:
    if not checkout.remaining():
        raise NotReady("it has moved or gone, and the search for it ran out of time")
