"""Tells which new text of a file is an edit of which removed one."""

import re
from collections.abc import Sequence

from firsthand_authority.model.records import Episode

# The least share of words that two texts have in common. These are not fitted.
UNDER_ONE_HEADING = 0.3
IN_ONE_FILE = 0.6
ANYWHERE = 0.8
# Past this many comparisons, files were replaced and not edited.
MOST_PAIRS = 1_000_000


def paired(gone: Sequence[Episode], new: Sequence[Episode]) -> dict[str, Episode]:
    """The removed episode that each new one edits, by the new one's id. The closest pair first."""
    if not 0 < len(gone) * len(new) <= MOST_PAIRS:
        return {}
    words = {each.id: set(re.findall(r"\w+", each.excerpt.lower())) for each in (*gone, *new)}
    scored = []
    for old in gone:
        for each in (it for it in new if (it.kind, it.audience) == (old.kind, old.audience)):
            ours, theirs = words[old.id], words[each.id]
            share = len(ours & theirs) / max(len(ours | theirs), 1)
            if share >= (least := _least_share(old, each)):
                scored.append((share - least / 2, old, each))
    pairs: dict[str, Episode] = {}
    taken: set[str] = set()
    for _, old, each in sorted(scored, key=lambda it: -it[0]):
        if each.id not in pairs and old.id not in taken:
            pairs[each.id] = old
            taken.add(old.id)
    return pairs


def _least_share(old: Episode, new: Episode) -> float:
    if old.conversation != new.conversation:
        return ANYWHERE
    # A decision record is one text, and a rule may be rewritten whole where it stands.
    if old.kind == "adr" or (old.summary, _start(old)) == (new.summary, _start(new)):
        return 0.0
    return UNDER_ONE_HEADING if old.summary == new.summary else IN_ONE_FILE


def _start(episode: Episode) -> str:
    return episode.ref.rpartition(":")[2].partition("-")[0]
