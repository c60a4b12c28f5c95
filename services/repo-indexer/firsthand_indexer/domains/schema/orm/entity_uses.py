"""Reads and writes in the ORMs where making an instance stores nothing.

The instance, or its class, must be handed to the database or to a repository.
"""

import re
from collections.abc import Iterator
from itertools import islice

from firsthand_indexer.model.nodes import MENTION, READ, WRITE

from .models import snake_case
from .uses import FURTHEST_USE, QUALIFIER, chain, word_end

ORMS = ("Drizzle", "TypeORM", "JPA", "Entity Framework", "GORM")

# What a repository's methods start with.
_REPOSITORY_WRITES = re.compile(
    r"(?:execute_|soft_)?(?:save|add|insert|update|upsert|delete|remove|persist|merge|restore|clear"
    r"|increment|decrement)(?:_|$)"
)
# A call that is handed a model or its instance, in the ORMs of JavaScript, Java, C# and Go.
_HANDED = re.compile(
    r"(?i)\b(?:(?P<writes>insert|into|update\w*|delete|softDelete|save\w*|create|remove\w*|persist"
    r"|merge|add(?:Async|Range)?|upsert|firstOrCreate)|from|\w*join\w*|find\w*|first|last|take|scan|count"
    r"|model|where|related|set|getRepository|getReference|createQueryBuilder)"
    r"[(<]\s*(?:&|new )?\s*(?:\[\])?$"
)
_STORE = re.compile(
    r"(?i)(?:\)|db|tx|trx|context|ctx|manager|session|repo(?:sitory)?|dao|\bem|query|builder|qb"
    r"|conn(?:ection)?|source|database|transaction|drizzle|orm)\s*\.\s*$"
)
_ENTITY_CALL = re.compile(r"\.(?:(find\w*|count\w*)|save|insert|update|delete)\(")
_DECLARED_BEFORE = re.compile(r"(\w+)\s*(?::?=\s*(?:&|new |make\(|new\()?|:\s*|\s)[\[\]*]*$")
_DECLARED_AFTER = re.compile(r">?\s+(\w+)\s*[=,);]")
# How far before a name the call that takes it may start.
_NEAR = 100
_USES_JUDGED = 12  # Of a variable that holds an entity.


def of_entity(text: str, start: int, end: int) -> Iterator[str]:
    """For the name at `start`, in the text of a definition that stops at `end`."""
    name_end = word_end(text, start)
    before = QUALIFIER.sub("", text[max(0, start - _NEAR) : start])
    found = [_handed(text, start, before), _own_call(text, name_end)]
    if declared := _DECLARED_AFTER.match(text, name_end) or _DECLARED_BEFORE.search(before):
        later = re.compile(rf"[(&]{declared[1]}\b(?!\.)").finditer(text, name_end, end)
        for at in (each.start() + 1 for each in islice(later, _USES_JUDGED)):
            found.append(_handed(text, at, text[max(0, at - _NEAR) : at]))
    yield from dict.fromkeys(filter(None, found)) or [MENTION]


def _own_call(text: str, name_end: int) -> str:
    """TypeORM's entities may query for themselves: `User.find()`."""
    call = _ENTITY_CALL.match(text, name_end)
    return "" if call is None else READ if call[1] else WRITE


def _handed(text: str, position: int, before: str) -> str:
    call = _HANDED.search(before)
    # A list has `add` too, and a service has `update`.
    if not call or not (call[0].startswith("getRepo") or _STORE.search(before, 0, call.start())):
        return ""
    opening = text.rfind("(", 0, position + 1) if "(" in call[0] else text.find("(", position)
    rest = (snake_case(each) for each in chain(text, opening))
    return WRITE if call["writes"] or any(map(_REPOSITORY_WRITES.match, rest)) else READ


def of_repository(text: str, start: int, end: int) -> Iterator[str]:
    """For a variable or a property that stands for a table, between two offsets."""
    members = [snake_case(each) for each in chain(text, end + text.startswith(("?", "!"), end))]
    if any(map(_REPOSITORY_WRITES.match, members)):
        yield WRITE
    elif members != ["create"]:  # TypeORM's only makes an instance.
        yield READ
        # Entity Framework stores an assignment at the next `SaveChanges`.
        bound = re.search(r"(\w+) = (?:await )?$", text[max(0, start - _NEAR) : start])
        rest = text[end : end + FURTHEST_USE].partition("SaveChanges")
        if (
            bound
            and rest[1]
            and re.search(rf"\b{bound[1]}\.\w+ = ", rest[0])
            and "public " not in rest[0]
        ):
            yield WRITE
