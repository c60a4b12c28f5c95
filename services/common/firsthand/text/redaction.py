"""Removes secrets from text before it is stored or sent.

A secret is known by its issuer's prefix or by where it stands, never by looking random: hashes,
UUIDs and identifiers are what memories are found by. Whole transcripts pass through here, so a
pattern runs only when its trigger is in the text, and none can backtrack without bound.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

MARK = "[REDACTED]"

SHORTEST_PASSWORD = 4
SHORTEST_TOKEN = 8
SHORTEST_WORDY_TOKEN = 12
# From this length a run of mixed-case letters after `token` is a key, not a word.
SHORTEST_WORDLESS_TOKEN = 20

# `$NAME`, `${NAME}`, `%NAME%`, `<name>`, `{{ name }}`, `***`, `xxxx`, `your-key-here`, the mark.
PLACEHOLDER = re.compile(
    r"\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|%\w*%?$|%\(|<.*>$|\{"
    r"|\[REDACTED|[*x•.…]+$|(?i:your[-_ ])"
)
# What follows `password=` in code and configuration without being one.
KEYWORD = re.compile(
    r"(?i:none|null|nil|undefined|true|false|yes|no|on|off|required|optional|str|string|password)"
)
VARIABLE_NAME = re.compile(r"[A-Z]+(?:_[A-Z0-9]+)+")
# A call, an attribute, a path or an address.
EXPRESSION = re.compile(
    r"[A-Za-z_][\w.]*[(\[]|[a-z_]+(?:\.[A-Za-z_]+\d?)+$|[~.]{0,2}/[\w.-]+/|\w+://"
)
HOLDER = re.compile(r"[a-z_]+_(?:token|secret|key)|[a-z][A-Za-z]+(?:Token|Secret|Key)")
HASH_NAME = re.compile(r"(?i:scram-)?(?i:sha|md|argon|pbkdf|bcrypt|base|utf|oauth)-?\d[\w-]{0,8}")
WORDS = re.compile(r"[A-Za-z][a-z]*(?:[A-Z][a-z]{2,}|[-_ ][A-Za-z][a-z]*)*")


def _stands_for_one(value: str) -> bool:
    return bool(
        PLACEHOLDER.match(value)
        or KEYWORD.fullmatch(value)
        or VARIABLE_NAME.fullmatch(value)
        or HASH_NAME.fullmatch(value)
    )


def _is_literal(value: str, _found: re.Match[str]) -> bool:
    return not PLACEHOLDER.match(value)


def _is_random(value: str, _found: re.Match[str]) -> bool:
    """Whether a value where a key belongs is one, and not a word or a name."""
    if len(value) < SHORTEST_TOKEN or _stands_for_one(value) or EXPRESSION.match(value):
        return False
    if " " in value or WORDS.fullmatch(value) or not value.isascii():
        return False
    return len(value) >= SHORTEST_WORDLESS_TOKEN or (
        any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    )


def _is_key(value: str, found: re.Match[str]) -> bool:
    """A long value that is plainly assigned is a key, even when someone made it of words."""
    assigned = found["sign"] == "=" or (found["quoted"] and found["sign"] not in (" ", ">"))
    if assigned and len(value) >= SHORTEST_WORDY_TOKEN and " " not in value:
        return not (_stands_for_one(value) or EXPRESSION.match(value) or HOLDER.fullmatch(value))
    return _is_random(value, found) and (bool(assigned) or not _is_slug(value))


def _is_slug(value: str) -> bool:
    """Words and short numbers joined up, as a secret's name is: `secret tls-cert-2024`."""
    parts = re.split(r"[-_.:/]", value)
    return all(len(part) < SHORTEST_TOKEN or WORDS.fullmatch(part) for part in parts)


def _is_password(value: str, found: re.Match[str]) -> bool:
    """People choose passwords, so a plain word counts where the syntax leaves no doubt."""
    if len(value) < SHORTEST_PASSWORD or _stands_for_one(value):
        return False
    if found["quoted"] and found["sign"] not in (" ", ">"):
        return True
    if EXPRESSION.match(value):
        return False
    if found["sign"] == "=":
        return "password" not in value.lower() or not WORDS.fullmatch(value)
    return value.isascii() and any(map(str.isdigit, value)) and not WORDS.fullmatch(value)


def _is_configured_password(value: str, found: re.Match[str]) -> bool:
    """`db_password: word` is configuration, where `the password: has expired` is prose."""
    before = found.string[max(found.start() - 2, 0) : found.start()]
    is_whole_line = not before.strip() and found.string[found.end() : found.end() + 1] in "\n"
    if (
        (before.endswith("_") or is_whole_line)
        and found["sign"].strip() == ":"
        and not _stands_for_one(value)
    ):
        return len(value) >= SHORTEST_PASSWORD and not EXPRESSION.match(value)
    return _is_password(value, found)


@dataclass(frozen=True)
class Rule:
    """The secret is the pattern's last matched group, or else its whole match."""

    trigger: str
    pattern: re.Pattern[str]
    # The pattern is in lower case, and is run on the lowered text.
    folded: bool = False
    confirms: Callable[[str, re.Match[str]], bool] = _is_literal


def _prefixed(trigger: str, rest: str) -> Rule:
    # The boundary is checked after the prefix, which leaves `re` a literal to scan for.
    prefix = re.escape(trigger)
    return Rule(trigger, re.compile(rf"{prefix}(?<![A-Za-z0-9]{prefix}){rest}", re.ASCII))


def _placed(
    trigger: str, rest: str, confirms: Callable[[str, re.Match[str]], bool] = _is_literal
) -> Rule:
    return Rule(trigger, re.compile(re.escape(trigger) + rest), folded=True, confirms=confirms)


SIGN = (
    r"""\\?["'`]?"""
    r"(?P<sign>[ \t]{0,20}(?:=>|:=|=(?!=)|:(?!:))[ \t]{0,20}"
    r"| (?:is|was|to):? |>| (?![\w-]{1,60}=\w))"
)
VALUE = (
    r"""(?:\\?["'`](?P<quoted>[^"'`\n]{1,512}?)\\?["'`]"""
    r"""|(?P<bare>[^\s"'`,;&<]{0,511}[^\s"'`,;&<.:)\]}\\]))"""
)
ASSIGNED = SIGN + VALUE
KEY_KINDS = "api access secret private account signing encryption master license auth app"
AFTER_KEY_KIND = "|".join(f"(?<={kind}key)|(?<={kind}[-_ ]key)" for kind in KEY_KINDS.split())
URL_USER = r"""[^\s:/?#"'<>]{0,256}+"""
# People leave `@` or `/` in a password unescaped.
URL_PASSWORD = r"""[^\s/"'<>]{1,256}|[^\s@"'<>]{1,256}+"""

RULES = (
    # A key that was cut short has no last line, so its body is matched and not its end.
    Rule(
        "PRIVATE KEY",
        re.compile(
            r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
            r"(?:(?:(?!-----).){0,20000}+-----END [A-Z0-9 ]{1,50}-----"
            r"|(?:(?:\s|\\[nr]){0,20}+(?:[A-Za-z0-9+/=]{16,}+|[\w-]{1,20}: [\w,-]++))++)",
            re.DOTALL,
        ),
    ),
    _prefixed("AKIA", r"[A-Z0-9]{16}\b"),
    _prefixed("ASIA", r"[A-Z0-9]{16}\b"),
    _prefixed("AIza", r"[\w-]{30,}"),
    _prefixed("ya29.", r"[\w.-]{20,}"),
    _prefixed("GOCSPX-", r"[\w-]{20,}"),
    _prefixed("gh", r"[pousr]_[A-Za-z0-9]{20,}"),
    _prefixed("github_pat_", r"\w{20,}"),
    _prefixed("glpat-", r"[\w-]{16,}"),
    _prefixed("sk-", r"(?:(?:proj|ant|svcacct|or)-|(?=[\w-]{0,12}[A-Za-z0-9]{16}))[\w-]{16,}"),
    _prefixed("sk_", r"(?:live|test)_[A-Za-z0-9]{10,}"),
    _prefixed("rk_", r"(?:live|test)_[A-Za-z0-9]{10,}"),
    _prefixed("whsec_", r"[A-Za-z0-9+/]{20,}"),
    _prefixed("gsk_", r"[A-Za-z0-9]{30,}"),
    _prefixed("xox", r"[abeprs]-[A-Za-z0-9-]{10,}"),
    _prefixed("xapp-", r"\d-[A-Za-z0-9-]{10,}"),
    _prefixed("hf_", r"[A-Za-z0-9]{30,}"),
    _prefixed("npm_", r"[A-Za-z0-9]{30,}"),
    _prefixed("pypi-Ag", r"[\w-]{30,}"),
    _prefixed("dop_v1_", r"[a-f0-9]{40,}"),
    _prefixed("dckr_pat_", r"[\w-]{20,}"),
    _prefixed("shpat_", r"[a-fA-F0-9]{32}"),
    _prefixed("hvs.", r"[\w-]{24,}"),
    _prefixed("tskey-", r"[\w-]{20,}"),
    _prefixed("SG.", r"[\w-]{16,64}\.[\w-]{16,}"),
    _prefixed("AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}"),
    _prefixed("eyJ", r"(?<![-_]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
    _placed("://", rf"{URL_USER}:(?!\d{{1,5}}[/?#])({URL_PASSWORD})@"),
    _placed("://", r"([\w-]{20,256}+)@", _is_random),
    _placed("hooks.slack.com/services/", r"([\w/]{20,})"),
    _placed("discord.com/api/webhooks/", r"\d+/([\w-]{20,})"),
    _placed("bearer ", r"([\w.~+/=-]*[\w=])", _is_random),
    _placed("authorization", r"\\?[\"']?: ?\\?[\"']?(?:basic|token) ([\w.~+/=-]{8,})"),
    _placed("cookie: ", r"[\w.-]{1,100}=([^\n\"']+)"),
    _placed("curl ", r"[^\n]{0,200}?(?<= )(?:-u ?|--user[ =])[\"']?[^\s:]{1,100}:([^\s\"']+)"),
    _placed("mysql", r"[^\n|;&]{0,200}? -p(?!\d{1,5}\b)[\"']?([^\s\"']{4,})"),
    _placed("sshpass -p", r" ?[\"']?([^\s\"']+)"),
    _placed("identified by ", r"'([^'\n]{1,256})'"),
    _placed(" password '", r"(?<=with password '|pted password '|ogin password ')([^'\n]{1,256})'"),
    _placed("--password ", r"[\"']?([^\s\"'-][^\s\"']{3,})", _is_random),
    _placed("pass", rf"(?:word|wd|phrase|(?<=_pass)(?= ?[=:])){ASSIGNED}", _is_configured_password),
    _placed("pwd", rf"(?<=[_;]pwd){ASSIGNED}", _is_password),
    _placed("secret", rf"(?:_key_base)?{ASSIGNED}", _is_key),
    _placed("token", ASSIGNED, _is_key),
    _placed("key", rf"(?:{AFTER_KEY_KIND}){ASSIGNED}", _is_key),
    _placed("sig", r"(?:(?<=[?&]sig)|(?<=[?&-]sig)nature)=([\w%+/=-]{20,})"),
)


def redact(text: str) -> str:
    """The text with `MARK` in place of each secret. Redacting twice changes nothing more."""
    parts, kept_from = [], 0
    for start, end in sorted(_secrets(text)):
        if start >= kept_from:
            parts += [text[kept_from:start], MARK]
        kept_from = max(kept_from, end)
    return "".join([*parts, text[kept_from:]]) if parts else text


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    # The dotted capital I is the one letter whose lower case is longer, which would shift spans.
    lowered = text.replace("İ", "I").lower()
    for rule in RULES:
        searched = lowered if rule.folded else text
        position = searched.find(rule.trigger)
        if position < 0:
            continue
        # Not from the trigger: a private key's pattern starts before it.
        position = position if rule.folded else 0
        while found := rule.pattern.search(searched, position):
            start, end = found.span(found.lastindex or 0)
            if rule.confirms(text[start:end], found):
                yield start, end
                position = found.end()
            else:
                # What was taken for a value may itself be an assignment.
                position = max(start, found.start() + 1)
