"""Whether a call still fits a function whose signature has changed. It reads their text.

A call is said not to fit only if, counted the same way, it fitted the old signature. That keeps
what this reading gets wrong about a language from turning into a false alarm.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_TOKEN = re.compile(
    r"""\"\"\"(?s:.*?)\"\"\"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|(?<!\S)(?:\#|//) .*"""
    r"|->|=>|(?s:.)"
)
_RECEIVER = re.compile(r"(&\s*('\w+\s+)?)?(mut\s+)?(self|cls|this)\b")
_VARIADIC = re.compile(r"^\*(?!\*)|\.\.\.|^(params|vararg) ")
_KEYWORD = re.compile(r"(\w+)\s*(?:=(?![=>])|:(?!:))")
_SPREAD = re.compile(r"^(\*|\.\.\.)|\.\.\.$")
_NAME = re.compile(r"[\w$]+")
# In these, a call with too few or too many arguments still runs.
_LENIENT = (".js", ".jsx", ".mjs", ".cjs")


class Parameter(NamedTuple):
    name: str
    type: str
    optional: bool
    by_keyword_only: bool


class Signature(NamedTuple):
    parameters: Sequence[Parameter]
    takes_more: bool
    takes_any_keyword: bool
    rest: str
    """Its modifiers and its result."""


class Call(NamedTuple):
    positions: int
    keywords: frozenset[str]


class Verdict(NamedTuple):
    reason: str
    sure: bool


def signature_of(text: str, name: str, path: str) -> Signature | None:
    named = re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])[^(]*\(", text)
    split = _split(text, named.end(), "([{<", ")]}>") if named else None
    if named is None or split is None:
        return None
    parameters, more, any_keyword, by_keyword = [], False, False, False
    for position, part in enumerate(split[0]):
        if part.startswith("**"):
            any_keyword = True
        elif _VARIADIC.search(part) and not (part.startswith("*") and path.endswith(".go")):
            more, by_keyword = more or part != "*", True
        elif not (part in ("/", "void") or (position == 0 and _RECEIVER.match(part))):
            parameters.append(_parameter(part, path, by_keyword))
    rest = f"{text[: named.start()]} {text[split[1] :]}"
    return Signature(parameters, more, any_keyword, " ".join(rest.split()))


def call_at(source: str) -> Call | None:
    """The arguments of the call whose name starts the text, unless they cannot be counted."""
    opening = re.match(r"[\w$#]+\s*(?:<[^(]*>)?\(", source)
    split = _split(source, opening.end(), "([{", ")]}") if opening else None
    if split is None or any(map(_SPREAD.search, split[0])):
        return None
    keywords = frozenset(found[1] for part in split[0] if (found := _KEYWORD.match(part)))
    return Call(len(split[0]) - len(keywords), keywords)


def judge(
    old: Signature | None, new: Signature | None, call: Call | None, path: str
) -> Verdict | None:
    """Why the change may break a call; None if the call is as good as it was."""
    if old is None or new is None:
        return Verdict("its signature changed", sure=False)
    if call and not misfit(old, call) and (reason := misfit(new, call)):
        return Verdict(reason, sure=not path.endswith(_LENIENT))
    passed = call.positions if call else len(old.parameters)
    new_names = {each.name: each for each in new.parameters}
    for position, was in enumerate(old.parameters):
        by_position = position < passed and position < len(new.parameters)
        now = new.parameters[position] if by_position else new_names.get(was.name)
        if not (by_position or call is None or was.name in call.keywords):
            continue
        if now is None or (now.name != was.name and was.name in new_names):
            return Verdict(f"`{was.name}` has moved or is gone", sure=False)
        if was.type and now.type and was.type not in (now.type, *now.type.split(" | ")):
            return Verdict(f"`{now.name}` has another type", sure=False)
    if call is None and _required(new) > _required(old):
        return Verdict("it needs more arguments", sure=False)
    # An annotation that was only added changes nothing.
    is_annotated = (
        new.rest.startswith((f"{old.rest} ->", f"{old.rest} :", ":")) and ":" not in old.rest
    )
    if old.rest != new.rest and not is_annotated:
        return Verdict("its result or modifiers changed", sure=False)
    return None


def misfit(signature: Signature, call: Call) -> str:
    by_position = [each for each in signature.parameters if not each.by_keyword_only]
    if call.positions > len(by_position) and not signature.takes_more:
        return f"it passes {call.positions} by position, and {len(by_position)} can be"
    unknown = call.keywords - {each.name for each in signature.parameters}
    if unknown and not signature.takes_any_keyword:
        return f"there is no parameter `{min(unknown)}`"
    given = call.keywords | {each.name for each in by_position[: call.positions]}
    missing = [p.name for p in signature.parameters if not p.optional and p.name not in given]
    return f"it does not pass `{missing[0]}`" if missing else ""


def _required(signature: Signature) -> int:
    return sum(not each.optional for each in signature.parameters)


def _parameter(part: str, path: str, by_keyword: bool) -> Parameter:
    head, *default = re.split(r"=(?!>)", part, maxsplit=1)
    before, colon, after, *_ = *re.split(r"(?<!:)(:)(?!:)", head, maxsplit=1), "", ""
    words = _NAME.findall(before) or [before]
    name = words[0] if path.endswith(".go") else words[-1]
    if colon and path.endswith(".rb"):  # `name:` and `name: default` are Ruby's keywords.
        return Parameter(name, "", bool(after.strip()), True)
    stated = after if colon else re.sub(rf"(?<![\w$]){re.escape(name)}(?![\w$])", "", head)
    optional = bool(default) or before.rstrip().endswith("?") or part.startswith("&")
    return Parameter(name.lstrip("$"), " ".join(stated.split()), optional, by_keyword)


def _split(text: str, start: int, opening: str, closing: str) -> tuple[list[str], int] | None:
    """The parts of a list that is open at `start`, and where it ends."""
    parts, depth = [""], 0
    for token in _TOKEN.finditer(text, start):
        piece = token[0]
        depth += (len(piece) == 1) * ((piece in opening) - (piece in closing))
        if depth < 0:
            return [part.strip() for part in parts if part.strip()], token.end()
        if piece == "," and depth == 0:
            parts.append("")
        elif not piece.startswith(("# ", "// ")):
            parts[-1] += piece
    return None
