"""Finds the lessons that take no model to see. The patterns read English, and prefer silence.

Their word lists were shaped on the development set of `firsthand eval-extraction`, and on that
of bench/proposals.py.
"""

from firsthand_authority.extraction import turns
from firsthand_authority.extraction.patterns import fixes, rules
from firsthand_authority.extraction.patterns.proposal import Proposal

__all__ = ["Proposal", "find"]


def find(excerpt: str) -> list[Proposal]:
    said = turns.split(excerpt)
    return [*rules.find(said), *fixes.find(said, excerpt)]
