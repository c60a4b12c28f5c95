"""The members that a PHP class has only through `__call` and `__get`, where its source says which.

They form a RECORD, which is the class's last base. So a real member always comes first, and they
carry types along a chain without being symbols.
"""

from __future__ import annotations

import re

from firsthand_indexer.analysis import facts

from . import types
from .names import PhpScope, PhpWalk

_METHOD = re.compile(r"@method[ \t]+(?:static[ \t]+)?([^\n(]{1,200}?)[ \t]+(\w+)[ \t]*\(")
_MODEL = re.compile(
    r"Illuminate\\(?:Database\\Eloquent\\(?:Model|Relations\\Pivot)|Foundation\\Auth\\User)"
)
_FINDERS = (
    "create find findOrFail findOrNew first firstOrCreate firstOrFail firstOrNew firstWhere "
    "forceCreate fresh make refresh replicate sole updateOrCreate"
)
_QUERIES = (
    "latest limit newQuery oldest onlyTrashed orWhere orderBy orderByDesc query select take when "
    "where whereHas whereIn whereNotIn whereNotNull whereNull with withCount withTrashed"
)
_LISTS = "all cursor get lazy paginate"


def members(walk: PhpWalk, docblock: str, parent: str, scope: PhpScope) -> list[int]:
    """`parent` is the full name of the class that it extends. Call this after reading its body."""
    key = scope.owner.key
    found = [types.from_text(walk, written, scope) for written, _ in types.tags(docblock, "mixin")]
    accessor = walk.builder.drafts.get(f"{key}.getFacadeAccessor")
    if accessor:  # A Laravel facade hands its calls to the class that this method names.
        named = walk.builder.expressions[accessor.value][2]
        found.append(walk.derive(facts.INSTANCE, "", named))
    if _MODEL.fullmatch(parent):
        found += _model(walk, key)
    for written, name in _METHOD.findall(docblock):
        found.append(_method(walk, name, types.from_text(walk, written, scope)))
    for written, words in types.tags(docblock, "property"):
        value = types.from_text(walk, written, scope)
        found += [walk.add(facts.LABELLED, name, value) for name in words[:1]]
    known = [each for each in found if each > facts.OUTSIDE]
    return [walk.add(facts.RECORD, "", *known)] if known else []


def _method(walk: PhpWalk, name: str, result: int) -> int:
    return walk.add(facts.LABELLED, name, walk.add(facts.FUNCTION, "", result))


def _model(walk: PhpWalk, key: str) -> list[int]:
    """Eloquent's queries. A query is taken to be its model, which has the same methods."""
    own = walk.add(facts.SELF, key)
    found = [_method(walk, name, own) for name in f"{_FINDERS} {_QUERIES}".split()]
    found += (_method(walk, name, types.collection_of(walk, own)) for name in _LISTS.split())
    for draft in walk.builder.drafts.values():
        if draft.parent == key and re.match(r"scope[A-Z]", draft.name):
            called = draft.name[5].lower() + draft.name[6:]
            found.append(walk.add(facts.LABELLED, called, walk.add(facts.DEFINITION, draft.key)))
            draft.value = walk.add(facts.FUNCTION, "", own)
    return found
