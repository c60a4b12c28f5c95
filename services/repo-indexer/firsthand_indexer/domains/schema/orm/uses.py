"""Whether code that names a model reads its table, writes it, or does neither."""

import re
from collections.abc import Iterator

from firsthand_indexer.model.nodes import MENTION, READ, WRITE

from .models import snake_case

# The methods of all the ORMs, in snake case. Django's asynchronous ones start with an `a`.
_WRITES = re.compile(
    r"a?(?:create|update|del|delete|save|insert|upsert|destroy|truncate|increment|decrement|restore"
    r"|force_create|force_delete|bulk_\w+|\w+_or_create|update_or_\w+|insert_\w+|save_\w+"
    r"|(?:update|delete|destroy|upsert)_(?:all|by|columns?|attributes?)|\w+_or_create_by|updates|touch)"
)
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
QUALIFIER = re.compile(r"(?<![\w.\\])(?:\w*+[.\\])++$")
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
# How far after it a variable that holds its result is followed: some hundreds of lines.
FURTHEST_USE = 20_000


def accesses(text: str, start: int, end: int) -> Iterator[str]:
    """For the name at `start`, in the text of a definition that stops at `end`."""
    context = max(0, start - _CONTEXT)
    before = QUALIFIER.sub("", text[context:start])
    name_end = word_end(text, start)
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


def of_record(text: str, start: int, end: int) -> Iterator[str]:
    """As `accesses`, in Ruby, where any method of a model or an association queries."""
    name_end = word_end(text, start)
    members = [text[start:name_end]] * _is_write(text[start:name_end]) + list(chain(text, name_end))
    bound = re.search(r"(@?\w+) *\|*=[^=\n]*$", text[text.rfind("\n", 0, start) + 1 : start])
    later = re.findall(rf"(?<![\w.@]){bound[1]}&?\.(\w+)", text[name_end:end]) if bound else []
    is_written = any(map(_is_write, (*members, *later)))
    is_query = not _RUBY_NOT_QUERIES.fullmatch(members[0]) if members else text[start].islower()
    is_read = is_query and not any(each in ("new", "build") or _is_write(each) for each in members)
    yield from [WRITE] * is_written + [READ] * is_read or [MENTION]


def word_end(text: str, start: int) -> int:
    return start + len(re.split(r"\W", text[start : start + _CONTEXT], maxsplit=1)[0])


def own_queries(path: str, text: str) -> Iterator[int]:
    """Where a model of Eloquent or ActiveRecord queries its own table, without its name."""
    pattern = _OWN_RECORD_QUERY if path.endswith(".rb") else _OWN_QUERY
    return (found.start() for found in pattern.finditer(text))


def chain_writes(text: str, position: int) -> bool:
    return any(map(_is_write, chain(text, position)))


def _is_write(member: str) -> bool:
    return bool(_WRITES.fullmatch(snake_case(member)))


def _starts_query(before: str, text: str, name_end: int) -> bool:
    """A PHP model's static call, `Order.objects`, `Order.open.filter`, or a column in a test."""
    members = list(chain(text, name_end))
    if not members or members[0] in _NOT_QUERIES or members[0].isupper():
        return False
    is_managed = _MANAGERS.fullmatch(members[0]) or len(members) > 1
    return bool(is_managed or text.startswith("::", name_end) or _CONDITION.search(before))


def chain(text: str, position: int) -> Iterator[str]:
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
