"""Whether code that names a model reads its table, writes it, or does neither."""

import re
from collections.abc import Iterator
from itertools import islice

from firsthand_indexer.model.nodes import MENTION, READ, WRITE

from .models import snake_case

# The methods of all the ORMs, in snake case. Django's asynchronous ones start with an `a`.
_WRITES = re.compile(
    r"a?(?:create|update|del|delete|save|insert|upsert|destroy|truncate|increment|decrement|restore"
    r"|force_create|force_delete|bulk_\w+|\w+_or_create|update_or_\w+|insert_\w+|save_\w+"
    r"|(?:update|delete|destroy|upsert)_(?:all|by|columns?|attributes?)|\w+_or_create_by|updates|touch)"
)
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
_RUBY_NOT_QUERIES = re.compile(r"[A-Z]\w*|name|class|table_name|model_name|human_\w+|to_s")
_MANAGERS = re.compile(r"objects|query|_default_manager|_base_manager|c|select")
_WRITING_CALL = re.compile(r"\b(?:insert|update|delete|bulk_\w+_mappings)\(\s*$")
_READING_CALL = re.compile(
    r"\b(?:select|query|get|get_one|\w*join|select_from|aliased|exists|paginate|\w+_or_404"
    r"|has(?:One|Many)\w*|belongsTo\w*|morph\w+)"
    r"(?P<arguments>\((?:[^()]|\([^()]*\))*)$"
)
_CONDITION = re.compile(r"\b(?:where|filter|order_by)\(\s*$")
_OWN_QUERY = re.compile(
    r"\b(?:self|static)::(?:query|where\w*|find\w*|first\w*|all|with|create|updateOrCreate)\("
)
_OWN_RECORD_QUERY = re.compile(
    r"(?:(?<![\w.:@])|(?<=self\.))(?<!def )(?<!def self\.)"
    r"(?:(?:where|find_by|find_each|pluck|joins)\("
    r"|(?:save|update|create|destroy)[!(]|save$|update_(?:columns?|attributes?|all)\b)",
    re.MULTILINE,
)
_QUALIFIER = re.compile(r"(?<![\w.\\])(?:\w*+[.\\])++$")
_NEW = re.compile(r"\bnew\s+$")
# `model = Order`, by which forms, serializers and generic views are given their table.
_CONFIGURED = re.compile(r"\bmodel\s*=\s*$")
_MEMBER = re.compile(r"[\s\\]*(?:&?\.|\??->|::)\s*(\w+)!?")
_BRACKETS = re.compile(r"""[()]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_BOUND_BEFORE = re.compile(
    r"(\$?\w+)\s*(?::[^=\n]*)?=[^=\n]*$|(\w+)\s*:\s*$|\bfor (\w+) in [^\n]*$"
)
_BOUND_AFTER = re.compile(r"\s+(\$\w+)")
_NOT_QUERIES = frozenset({"class", "DoesNotExist", "MultipleObjectsReturned", "_meta"})
# How far before a name the call that takes it may start.
_CONTEXT = 300
_NEAR = 100
_USES_JUDGED = 12
# How far after it a variable that holds its result is followed: some hundreds of lines.
FURTHEST_USE = 20_000


def accesses(text: str, start: int, end: int) -> Iterator[str]:
    """For the name at `start`, in the text of a definition that stops at `end`."""
    context = max(0, start - _CONTEXT)
    before = _QUALIFIER.sub("", text[context:start])
    name_end = _word_end(text, start)
    reading = _READING_CALL.search(before)
    # In `query(Order).filter(...).update(...)` the chain goes on from the call that takes it.
    chains = [name_end, context + reading.start("arguments")] if reading else [name_end]
    is_constructed = text.startswith("(", name_end) or _NEW.search(before)
    is_written = _WRITING_CALL.search(before) or any(chain_writes(text, at) for at in chains)
    if is_constructed or is_written:
        yield WRITE
        return
    is_changed = _is_changed_later(_variable(before, text, name_end), text[name_end:end])
    if is_changed:
        yield WRITE
    if reading or _CONFIGURED.search(before) or _starts_query(before, text, name_end):
        yield READ
    elif not is_changed:
        yield MENTION


def of_entity(text: str, start: int, end: int) -> Iterator[str]:
    """As `accesses`, where making an instance stores nothing: it must be handed to the database."""
    name_end = _word_end(text, start)
    before = _QUALIFIER.sub("", text[max(0, start - _NEAR) : start])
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
    rest = (snake_case(each) for each in _chain(text, opening))
    return WRITE if call["writes"] or any(map(_REPOSITORY_WRITES.match, rest)) else READ


def of_record(text: str, start: int, end: int) -> Iterator[str]:
    """As `accesses`, in Ruby, where any method of a model or an association queries."""
    name_end = _word_end(text, start)
    members = [text[start:name_end]] * _is_write(text[start:name_end]) + list(
        _chain(text, name_end)
    )
    bound = re.search(r"(@?\w+) *\|*=[^=\n]*$", text[text.rfind("\n", 0, start) + 1 : start])
    later = re.findall(rf"(?<![\w.@]){bound[1]}&?\.(\w+)", text[name_end:end]) if bound else []
    is_written = any(map(_is_write, (*members, *later)))
    is_query = not _RUBY_NOT_QUERIES.fullmatch(members[0]) if members else text[start].islower()
    is_read = is_query and not any(each in ("new", "build") or _is_write(each) for each in members)
    yield from [WRITE] * is_written + [READ] * is_read or [MENTION]


def of_repository(text: str, start: int, end: int) -> Iterator[str]:
    """For a variable or a property that stands for a table, between two offsets."""
    members = [snake_case(each) for each in _chain(text, end + text.startswith(("?", "!"), end))]
    if any(map(_REPOSITORY_WRITES.match, members)):
        yield WRITE
    elif members != ["create"]:  # TypeORM's only makes an instance.
        yield READ
        # Entity Framework stores an assignment at the next `SaveChanges`.
        bound = re.search(r"(\w+) = (?:await )?$", text[max(0, start - _CONTEXT) : start])
        rest = text[end : end + FURTHEST_USE].partition("SaveChanges")
        if (
            bound
            and rest[1]
            and re.search(rf"\b{bound[1]}\.\w+ = ", rest[0])
            and "public " not in rest[0]
        ):
            yield WRITE


def _word_end(text: str, start: int) -> int:
    return start + len(re.split(r"\W", text[start : start + _CONTEXT], maxsplit=1)[0])


BY_ORM = {
    **dict.fromkeys(("Drizzle", "TypeORM", "JPA", "Entity Framework", "GORM"), of_entity),
    "ActiveRecord": of_record,
}


def own_queries(path: str, text: str) -> Iterator[int]:
    """Where a model of Eloquent or ActiveRecord queries its own table, without its name."""
    pattern = _OWN_RECORD_QUERY if path.endswith(".rb") else _OWN_QUERY
    return (found.start() for found in pattern.finditer(text))


def chain_writes(text: str, position: int) -> bool:
    return any(map(_is_write, _chain(text, position)))


def _is_write(member: str) -> bool:
    return bool(_WRITES.fullmatch(snake_case(member)))


def _starts_query(before: str, text: str, name_end: int) -> bool:
    """A PHP model's static call, `Order.objects`, `Order.open.filter`, or a column in a test."""
    members = list(_chain(text, name_end))
    if not members or members[0] in _NOT_QUERIES or members[0].isupper():
        return False
    is_managed = _MANAGERS.fullmatch(members[0]) or len(members) > 1
    return bool(is_managed or text.startswith("::", name_end) or _CONDITION.search(before))


def _chain(text: str, position: int) -> Iterator[str]:
    """The members in `.a(...).b.c(...)`."""
    while member := _MEMBER.match(text, _after_arguments(text, position)):
        yield member[1]
        position = member.end()


def _after_arguments(text: str, position: int) -> int:
    if not text.startswith("(", position):
        return position
    depth = 0
    for token in _BRACKETS.finditer(text, position):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    return len(text)


def _variable(before: str, text: str, name_end: int) -> str:
    """The variable or parameter that holds what the model's name yields."""
    if typed := _BOUND_AFTER.match(text, name_end):
        return typed[1]
    bound = _BOUND_BEFORE.search(before.rpartition("\n")[2])
    return next(filter(None, bound.groups())) if bound else ""


def _is_changed_later(variable: str, rest: str) -> bool:
    if not variable:
        return False
    name = rf"(?<![\w.$>]){re.escape(variable)}"
    methods = re.findall(rf"{name}(?:\.|->)(\w+)\(", rest)
    handed_over = re.search(rf"\.(?:add|delete|merge)\({name}\)", rest)
    # SQLAlchemy stores an assignment at the next commit.
    assigned = re.search(rf"{name}\.\w+\s*[-+]?=(?!=)", rest) and ".commit(" in rest
    return bool(handed_over or assigned or any(map(_is_write, methods)))
