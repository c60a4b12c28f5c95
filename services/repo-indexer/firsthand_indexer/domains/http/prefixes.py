"""The prefixes that a router is under, from every mount between it and the application."""

from collections.abc import Hashable, Sequence

from . import paths
from .shapes.declarations import Declaration, Mount, OwnPrefix, Partial, Route
from .tracing.values import UNKNOWN

MAX_MOUNTS = 64


class Prefixes:
    """For the declarations of one language."""

    def __init__(self, found: Sequence[Declaration]) -> None:
        self._own = {each.router: each.prefix for each in found if isinstance(each, OwnPrefix)}
        self._partial = {each.router: each for each in found if isinstance(each, Partial)}
        self._mounts: dict[Hashable, list[Mount]] = {}
        used = {each.router for each in found if isinstance(each, Route)}
        for each in found:
            if isinstance(each, Mount):
                self._mounts.setdefault(each.router, []).append(each)
                used.add(each.parent)
        self._prefixed = [
            mount
            for router, mounts in self._mounts.items()
            for mount in mounts
            if (mount.prefix + self._own.get(router, "")).strip("/")
        ]
        # Something is mounted there, and what it is was not worked out.
        self._dangling = [each for each in self._prefixed if each.router not in used]

    def of(self, router: Hashable, below: tuple[Hashable, ...] = ()) -> list[str]:
        own = self._own.get(router, "")
        found = [
            paths.join(paths.join(outer, mount.prefix), "" if mount.replaces_own else own)
            for mount in self._mounts.get(router, ())
            if mount.parent not in (router, *below)
            for outer in self.of(mount.parent, (router, *below))
        ]
        return list(dict.fromkeys(found))[:MAX_MOUNTS] or [self._unseen(router, below) + own]

    def _unseen(self, router: Hashable, below: tuple[Hashable, ...]) -> str:
        """A router that is mounted nowhere may be what some other prefix is for."""
        partial = self._partial.get(router)
        if partial is None:
            return ""
        suspects = self._prefixed if partial.is_given else self._dangling
        return UNKNOWN if any(not self._is_under(each.parent, router) for each in suspects) else ""

    def _is_under(self, router: Hashable, top: Hashable) -> bool:
        above = [router]
        for each in above:
            above += {mount.parent for mount in self._mounts.get(each, ())} - set(above)
        return top in above
