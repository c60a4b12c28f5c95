"""What a member of an unknown receiver may be, going by its name alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import facts
from .facts import Expression, FileFacts
from .values import Module, Named

if TYPE_CHECKING:
    from .evaluator import Evaluator

# With more definitions than this, a name says too little about which is meant.
MAX_CANDIDATES = 3
# Names this common are not even listed, which keeps the look-up's cost flat in a large project.
MAX_NAMESAKES = 24

METHOD_KINDS = frozenset({"method"})
MEMBER_KINDS = frozenset({"method", "property", "attribute"})


def members_named_like(
    evaluator: Evaluator, file: FileFacts, expression: Expression, kinds: frozenset[str], limit: int
) -> list[Named]:
    """At most `limit` members of the expression's name, or none."""
    if expression[0] != facts.MEMBER:
        return []
    name = expression[1]
    if name in evaluator.language.builtin_members or name.startswith("__"):
        return []
    if any(type(owner) is Module for owner in evaluator.values(file, expression[2])):
        return []
    candidates = [
        each
        for each in evaluator.reader.named(file.language, name, MAX_NAMESAKES)
        if each.definition.kind in kinds
        and (each.file is file or not facts.is_test_path(each.path))
    ]
    return candidates if len(candidates) <= limit else []
