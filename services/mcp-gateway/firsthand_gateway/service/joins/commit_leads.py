"""Anchors an adopted commit to the files that it changed, and says when those have gone."""

import re
from collections.abc import Sequence
from dataclasses import replace

from firsthand import repository
from firsthand.errors import FirsthandError
from firsthand.messages.common import Anchor
from firsthand.messages.memory import Memory
from firsthand_gateway.adopt.readers import commits
from firsthand_gateway.service.backends import Backends

REF = re.compile(r"commit:([0-9a-f]{40,64})")
GIT_SECONDS = 2.0


def anchored(
    backends: Backends, repo: str, leads: Sequence[Memory]
) -> tuple[tuple[Memory, ...], list[str]]:
    """The leads, and warnings. git is asked, because an episode stores no anchors."""
    named = ((it.id, REF.fullmatch(it.source.ref)) for it in leads if it.source and not it.kind)
    shas = {lead: found[1] for lead, found in named if found}
    if not (shas and (root := repository.project(backends.home, repo))):
        return tuple(leads), []
    try:
        changed = commits.changed_files(root, list(shas.values()), GIT_SECONDS)
    except FirsthandError:
        return tuple(leads), [f"{lead} unchecked: git cannot read it here" for lead in shas]
    here, warnings, anchors = backends.caller(repo).repository, [], {}
    for lead, sha in shas.items():
        files = changed.get(sha, [])
        anchors[lead] = tuple(
            Anchor(repository=here, target=f"file:{name}", derivation="about", confidence=1.0)
            for name in files[: commits.FILES_NAMED]
        )
        if files and not any((root / name).exists() for name in files):
            warnings.append(f"{lead} may be stale: none of the files that it changed is here now")
    return tuple(replace(it, anchors=anchors.get(it.id, it.anchors)) for it in leads), warnings
