"""Judges a value by its own characters: a key, a chosen password, or something harmless."""

import re

MARK = "[REDACTED]"
SHORTEST_KEY = 8
SHORTEST_PASSWORD = 6
# In an identifier nearly all characters are in words, and in random text a third or so.
WORDY_SHARE = 0.7

# `$NAME`, `${NAME}`, `%NAME%`, `<name>`, `{{ name }}`, `***`, `xxxx`, `your-key-here`, the mark.
PLACEHOLDER = re.compile(
    r"\\?\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+(?:[A-Z][a-z]+)*(?:$|->|[.\[:])|\$\d$|%\w*%?$|%\("
    r"|<.*>$|<[A-Za-z_%-]+$|[#@]?\{(?:[{%]|[\w.\[\]'\"()]*(?:\}|$))|\[[A-Za-z_ -]+\]?$|__\w+__$"
    r"|\W*$|(?i:.{0,12}(?:x{5}|\*{3}|•{3})[x*•_-]*$|x+$|your[-_ ]?[a-z]|.*[-_ ]here$|redacted$)"
    r"|.{0,16}(?:\.\.\.|…)$|.*\[REDACTED"
)
# What stands after `password=` or "the password is" without being one.
KEYWORDS = frozenset(
    """none null nil undefined true false yes no on off required optional str string text bytes
    int bool boolean any char varchar secret secretstr password passwd pass pwd token key value
    empty blank unset set reset default auto always never omit include same inherit prompt ask
    env environment file stdin input read write wrong right correct incorrect valid invalid weak
    strong short long bad good fine okay safe unsafe secure insecure stale old new gone lost known
    unknown hidden shown given taken sent kept found built public private plain plaintext cleartext
    clear ascii unicode random unique static dynamic mandatory necessary temporary present absent
    different sensitive there here not also still enough simple complex numeric local global secrets
    await lambda function self this that them use nothing something whatever lowercase uppercase
    bcrypt scrypt hash""".split()  # noqa: SIM905
)
VARIABLE = re.compile(r"_*[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
# A call, an attribute, a path, an address, a flag or a version.
EXPRESSION = re.compile(
    r"[&*!@:]?[A-Za-z_][\w.:>?!-]*(?:[(\[{]|<[A-Z])(?![^'\"]*(?:\d[!@#%^]|[!@#%^]\w*\d))"
    r"|[&*@]?[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+!?$"
    r"|[~.]{0,2}/[\w.-]|[\w.-]+/[\w.-]+/|[A-Z]:\\|[\w+]+://|arn:|--?[a-z]|\(|[*&!:][a-z_]+$"
    r"|[\w.+-]+@[a-z][a-z.-]+\.[a-z]{2,}$|[\w./-]+\.[a-z]{2,4}(?::\d+)?$|v?\d+(?:[.:-]\d+)+"
    r"|[a-z][a-z\d.-]*:\d{2,5}$|[\w/-]+@v?\d+(?:\.\d+)+|[a-z-]+/[a-z-]+#\d+$"
)
# A variable that holds a secret, as in `token=refresh_token`.
HOLDER = re.compile(
    r"_*[a-z]+(?:_[a-z]+)*_(?:token|secret|key|pass|password|pwd|pw|hash|value|str)\d?"
    r"|[a-z][A-Za-z]+(?:Token|Secret|Key|Pass|Password|Pwd|Hash|Value)"
    r"|(?:password|token|secret)(?:_[a-z]+|[A-Z][a-z]+)+"
)
# The words with digits that people use about passwords: `sha256-hashed`, `12-character`, `SEC-41`.
TERM = re.compile(
    r"(?:(?i:(?:[a-z]+-)?(?:sha|md|argon|pbkdf|bcrypt|base|utf|oauth|aes|rsa|ed|hs|rs|es|pkcs|tls"
    r"|ntlmv|rfc|iso|latin|cp|x|v|ipv|http|cve|fido|ec|s|k)[-#]?\d+(?:mb4|[a-z]{0,3}))"
    r"|\d{1,4}\+?(?:-[a-z]+|[kmgb]{1,2}|[smhd]|min|(?:bit|byte|char|day|hour)s?)"
    r"|1[Pp]assword|2FA|[A-Z]{2,8}-\d+)(?:[-_/][A-Za-z0-9]+)*"
)
SEGMENT = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
WORD = re.compile(r"(?=.*[aeiouy])(?!.*(?:[^aeiouy]{6}|q[^ul]|[jvxz][^aeiouytpc]{2})).{3,}")
INNER_DIGITS = re.compile(r"[A-Za-z]\d+(?=[A-Za-z])")
CLASSES = ("[a-z]", "[A-Z]", "[0-9]", r"[!@$%^&]|[A-Za-z]\w\w[#*]")
LICENCE_KEY = re.compile(r"[A-Z\d]{5}(?:-[A-Z\d]{5}){3,}")
PART = re.compile(r"[A-Za-z0-9]+")


def is_placeholder(value: str) -> bool:
    return bool(PLACEHOLDER.match(value))


def is_name(value: str) -> bool:
    """A keyword, a variable's name or a technical term, which no syntax makes a secret."""
    return value.lower() in KEYWORDS or any(it.fullmatch(value) for it in (VARIABLE, HOLDER, TERM))


def is_random(value: str) -> bool:
    """Whether a machine made it: `q8Zt4Lw0` or a UUID, and not `tls-cert-2024` or `getApiKey`."""
    parts = PART.findall(value)
    if len(value) < SHORTEST_KEY or " " in value or not value.isascii() or not parts:
        return False
    if any(len(part) >= SHORTEST_KEY and _is_random_part(part) for part in parts):
        return True
    if LICENCE_KEY.fullmatch(value):
        return not _is_wordy(value)
    # Short pieces between signs, as in a generated password.
    mixed = [part for part in parts if not (part.isalpha() or part.isdigit())]
    return len(value) >= 2 * SHORTEST_KEY and len(mixed) >= 3 and not _is_wordy("-".join(parts))


def _is_random_part(part: str) -> bool:
    if part.isdigit():
        return len(part) >= 2 * SHORTEST_KEY
    if part.isalpha() and len(part) < 12:
        return False
    return len(INNER_DIGITS.findall(part)) >= 2 or not _is_wordy(part)


def _is_wordy(text: str) -> bool:
    words = [each for each in SEGMENT.findall(text) if WORD.match(each.lower())]
    in_words, mixed_case = sum(map(len, words)), len(words) > 3 and text.isalpha()
    if mixed_case and in_words < 3.5 * len(words) and in_words < len(text) - 4:
        return False
    return in_words >= WORDY_SHARE * sum(map(str.isalnum, text))


def is_key(value: str) -> bool:
    """Random, and not a reference to a key that is kept elsewhere."""
    if is_placeholder(value) or not is_random(value):
        return False
    if len(value) < 2 * SHORTEST_KEY:
        return not (is_name(value) or EXPRESSION.match(value))
    return not re.match(r"[\w+]+://|arn:|[\w.]+[(\[](?:['\"]|[a-z_.]+$)|\d{4}-\d\d-\d\d", value)


def is_literal(value: str) -> bool:
    """Anything but a placeholder, a name or code. For places where only a secret can stand."""
    return is_key(value) or not (is_placeholder(value) or is_name(value) or EXPRESSION.match(value))


def is_strong(value: str) -> bool:
    """Made to satisfy a password policy, as no identifier is: `Summer2024!`, `q8Zt4Lw0`."""
    if (
        len(value) < SHORTEST_KEY
        or not is_literal(value)
        or re.search(r"[/=(\[<]|%[\dA-F]{2}", value)
    ):
        return False
    lower, upper, digit, sign = (bool(re.search(kind, value)) for kind in CLASSES)
    if sign and not re.fullmatch(r"[a-z]+@[a-z]+\d*", value):
        return (lower or upper) and (digit or (lower and upper)) and not EXPRESSION.match(value)
    return lower and upper and digit and is_random(value)


def is_chosen(value: str) -> bool:
    """Looks like a password even in a sentence: `hunter2`, `Tr0ub4dor&3`, `open!sesame`."""
    if len(value) < SHORTEST_PASSWORD or " " in value or not is_literal(value):
        return False
    lettered = re.search(r"[A-Za-z]", value)
    return is_key(value) or bool(lettered and re.search(r"[\d!@#$%^&*+]", value))
