"""Finds secrets by the name that they are given, in code, configuration, markup and prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from firsthand.text.redaction import values
from firsthand.text.redaction.issuers import NOT_SECRET
from firsthand.text.redaction.names import TRIGGERS, Kind, kind_of

LONGEST_NAME = 80
# A value is judged by this much of its start, and removed whole.
JUDGED = 200
SHORTEST_ASSIGNED_PASSWORD = 4
SHORTEST_WORDY_KEY = 12
SHORTEST_UNNAMED_KEY = 16
# How many characters after a word such as "password" a value may start without being assigned.
NEAR = 50

NAME_START = re.compile(r"(?:([A-Za-z]+) )?([\w-]*)\Z")
NAME_END = re.compile(rf"[\w-]{{0,{LONGEST_NAME}}}")
QUOTE = r"""\\{0,3}["'`]"""
# What may stand between a name and its value. The first that fits is taken.
LINKS = {
    # `name: X` and then `value: Y`, in Kubernetes, XML attributes and property lists.
    "pair": rf"""(?:{QUOTE})?(?:,| \{{)?\s{{1,40}}"""
    rf"""(?:{QUOTE})?(?i:(?:parameter)?value|default)(?:{QUOTE})? ?[:=] ?"""
    r"""|["']? --(?:value|body|secret-string)[ =]"""
    r"|</(?:key|name)>\s{0,40}<(?:string|value)>",
    "element": r"""["']?(?: [\w:]{1,30}="[^"<>]{0,80}"){0,4}>\s{0,40}(?:<value>)?(?:<!\[CDATA\[)?"""
    r"(?=[^<\n]{1,4096}+\s{0,40}</)",
    "equals": rf"(?:{QUOTE})?[\]*]{{0,2}}"
    r"(?:\[\d*\]|\??: ?[&\w.\[\]<>|' ]{1,30}?(?= =)| (?:string|\[\]byte)(?= =))?"
    r"[ \t]{0,40}(?:=>|[:?]?=(?![=~])|<-|->(?= )|[=!]={1,2}(?= ?[\"'])|%3[Dd])[ \t]{0,40}",
    "colon": rf"(?:{QUOTE})?(?: \([^()\n]{{1,30}}\))?[*_]{{0,2}}[ \t]{{0,20}}[:：](?!:)"
    r"(?:\*\*|__)?(?: ?[|>][-+]?\r?\n| !!str| &\w+(?= ))?[ \t]{0,40}",
    # `define('NAME', 'value')`, `setName("value")`, `env.NAME || "value"`.
    "argument": rf"(?:{QUOTE}[\])]? ?, ?(?:'(?=\"))?|(?<=[A-Z]), ?|\("
    rf"|(?:{QUOTE}[\])])? (?:\|\||\?\?|or) )(?=\w?{QUOTE})",
    "verb": r"[`*\"']{0,2}(?P<gap> (?:for|of|on|in|at|to|from|we|I|you) "
    r"(?:[^\s,;:]{1,40} ){0,5}?[^\s,;:]{1,40}?)?"
    r"(?::| (?:is|was|are|to|as|be|remains|(?:should|must|will) be|ist|es|est)\b:?)"
    r"(?: (?:now|still|just|currently|always|(?:set|changed|reset|rotated) to))? ",
    "cell": r"[`*]{0,2} {0,40}\| {0,40}",
    "space": r"[`*]{0,2}(?: [-–—])?(?:[ \t]{1,20}\(?|:\s{1,40})",
}
LINK = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in LINKS.items()))
VALUE = re.compile(
    # A literal may be wrapped, as in `SecretStr("…")`, or have a prefix, as in `b"…"`.
    r"(?P<wrapper>(?:new )?(?:\[\])?[A-Za-z_][\w.:]{0,40}\((?:[\"']\w+[\"'], ?)?(?=\w?[\"']))?"
    r"(?:[bruLN@]|\*\*)?"
    r"(?:(?P<quote>\\{0,3}(?:\"\"\"|'''|[\"'`]))"
    r"(?P<quoted>(?![\s,;)])(?:(?!(?P=quote))(?:\\.|[^\n])){1,4096}+)(?P=quote)"
    rf"|[“‘](?P<curly>[^\n”’]{{1,{JUDGED}}})[”’])"
    rf"|(?:{QUOTE}|\*\*)?(?P<bare>[^\s\"'`][^\s`]{{0,{JUDGED}}})"
)
# Where a bare value ends inside a query, a connection string, a string or an element.
BARE_END = re.compile(
    r"[&;,](?=[A-Za-z_][A-Za-z_.-]{0,30}=|amp;|(?:User|Initial|Data) )|</|<br|\]\]>|\\[nr]|&&|%26"
    r"|[，。；]|\\*[\"'](?!\w)"
)
CREDENTIAL_WORD = re.compile(
    r"passw|passphr|pwd?\b|secret|token\b|cred(?:s|ential)|login|(?<=api[ _-])key|[^\x00-\x7f]"
)
# "Use this password to go on:", and a value on a line of its own.
BELOW = re.compile(
    rf"[^\n.]{{0,{NEAR}}}:\n\s{{0,20}}(?:```\w*\s{{1,20}})?([\w+/=-]{{16,4096}})$", re.MULTILINE
)
TABLE = re.compile(r"^ *(\|[^\n]*+)\n *\|[-|: \r]++\n((?: *\|[^\n]*+\n?)++)", re.MULTILINE)
ROW = re.compile(r"\|[^\n]*")
CELL = re.compile(r"\|[ `]*+([^|` ]*+)[^|]*+")
NEAR_WORD = re.compile(r"(?<![\w.=?&#%-])[\w!@#$%^&*+-]{7,}[\w!@#$%^&](?![\w(=]|[./]\w)", re.ASCII)
REST_OF_BARE = re.compile(r"[^\s\"'`&;<]*")
LINE_END = re.compile(r"[ \t]*(?:$|#|\r)", re.MULTILINE)
COMMAND_GOES_ON = re.compile(r"`|[ \t]*$| +[-\\|&]| \S*[./:]\w", re.MULTILINE)
CLAUSE_END = re.compile(r"[.,;)]?[ \t]*$|[.,;] ", re.MULTILINE)
DESCRIPTION = re.compile(r"[A-Za-z-]+(?:ed|ing|ly|ble|ive|ous|less|ful|al|ten|ent|ant|ory|only)")
LONG_RUN = re.compile(r"[A-Za-z\d]{24,}")
SLUG = re.compile(r"[a-z\d]+(?:[-_/:.][a-z\d]+)+")
PHRASE = re.compile(r"[A-Za-z]{3,}(?:-[A-Za-z]{3,}){3,}")
MESSAGE = re.compile(r"(?i:.*pass(?:word|phrase))|[A-Z]\w* [a-z]|.*[.:?…]$")


@dataclass(frozen=True)
class Assignment:
    name: str
    link: str
    """The key in `LINKS` of what stands between the name and the value."""
    sign: str
    """That text itself."""
    value: str
    quoted: bool
    sure: bool
    """The syntax leaves no doubt that the value is the name's, so even a word may be a secret."""
    ends_clause: bool


def find(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    if "|" in text:
        yield from _table_cells(text)
    position = 0
    while trigger := TRIGGERS.search(lowered, position):
        rest = NAME_END.match(text, trigger.start())
        position = rest.end() if rest else trigger.end()
        if (link := LINK.match(text, position)) and (span := _secret(text, trigger.start(), link)):
            yield span
            position = span[1]
        elif CREDENTIAL_WORD.match(lowered, trigger.start()):
            yield from _strong_values_near(text, position)


def _table_cells(text: str) -> Iterator[tuple[int, int]]:
    """In a Markdown table, a column's heading names each cell below it."""
    for table in TABLE.finditer(text):
        names = ("_".join(re.findall(r"\w+", it))[:LONGEST_NAME] for it in table[1].split("|")[1:])
        kinds = list(map(kind_of, names))
        for row in ROW.finditer(text, *table.span(2)) if any(kinds) else ():
            for kind, cell in zip(kinds, CELL.finditer(text, *row.span()), strict=False):
                judge = values.is_chosen if kind is Kind.PASSWORD else values.is_key
                if kind and judge(cell[1][:JUDGED]):
                    yield cell.span(1)


def _strong_values_near(text: str, position: int) -> Iterator[tuple[int, int]]:
    """Sentences vary too much to parse, but few words in one look like `Summer2024!`."""
    if (below := BELOW.match(text, position)) and values.is_key(below[1]):
        yield below.span(1)
    line = text[position : position + NEAR + JUDGED].partition("\n")[0]
    for word in NEAR_WORD.finditer(line):
        if word.start() > NEAR or NOT_SECRET.search(line[: word.end()].lower()):
            return
        if values.is_strong(word[0]):
            yield position + word.start(), position + word.end()


def _secret(text: str, trigger: int, link: re.Match[str]) -> tuple[int, int] | None:
    """The span of the value after a link, if it is a secret."""
    found = VALUE.match(text, link.end()) or VALUE.match(text, _next_word(text, link))
    lead = NAME_START.search(text, max(trigger - LONGEST_NAME, 0), trigger)
    if not (found and lead):
        return None
    name = text[lead.start(2) : link.start()]
    if not (kind := kind_of(name, (lead[1] or "").lower())):
        return None
    start, end = found.span(found.lastgroup or 0)
    if found["bare"]:
        end = _bare_end(text, start, end)
    value, quoted = text[start:end][:JUDGED], not found["bare"]
    # On a later line, or inside a call, it may well be something else.
    distant = bool(found["wrapper"] or link["gap"]) or found.start() > link.end()
    sure = not distant and _is_sure(link, name, lead.start(2), end, quoted=quoted)
    ends_clause = bool(CLAUSE_END.match(text, end)) and not distant
    if values.is_placeholder(value) or (link["space"] and re.match(r"[\w-]+=[^=]", value)):
        return None
    assignment = Assignment(name, link.lastgroup or "", link[0], value, quoted, sure, ends_clause)
    return (start, end) if JUDGES[kind](assignment) else None


def _next_word(text: str, link: re.Match[str]) -> int:
    """Where a value starts that was put on the line after its name."""
    ahead = text[link.end() : link.end() + 40]
    return link.end() + len(ahead) - len(ahead.lstrip())


def _bare_end(text: str, start: int, end: int) -> int:
    if stop := BARE_END.search(text, start, end + 30):
        end = min(end, stop.start())
    if end - start > JUDGED and (rest := REST_OF_BARE.match(text, end)):
        end = rest.end()
    return start + len(text[start:end].removesuffix("**").rstrip(".,;:)]}\\"))


def _line_before(text: str, start: int) -> str:
    return text[max(start - 40, 0) : start].rpartition("\n")[2]


def _is_sure(link: re.Match[str], name: str, start: int, end: int, *, quoted: bool) -> bool:
    text, constant = link.string, name.isupper() and "_" in name
    if name.lower() in ("pass", "pw", "pat") and not (quoted or link[0] == "="):
        return False
    match link.lastgroup:
        case "pair" | "element" | "equals":
            return True
        case "colon":
            # `db_password: word` is configuration, where "the password: has expired" is prose.
            before = _line_before(text, start)
            labelled = not re.search(r"\w $", before) or len(before.split()) < 2
            whole_line = LINE_END.match(text, end) and (labelled or "_" in name)
            goes_on = re.match(r" [a-z]", text[end : end + 2])
            return quoted or (constant and not goes_on) or bool(whole_line)
        case "argument":
            return constant or name.startswith(("set", "with"))
        case "space":
            if name.startswith("-") and not re.search(r"no-|ask-|stdin", name):
                return quoted or bool(COMMAND_GOES_ON.match(text, end))
            # A line of its own, as in Gradle's `password "…"`.
            before = _line_before(text, start)
            if quoted and not before.strip() and LINE_END.match(text, end + 1):
                return text[end] != "`"
            return text.endswith(("ENV ", "setenv "), 0, start) or name == "requirepass"
    return False


def _is_random_key(found: Assignment) -> bool:
    explicit = found.sure and ("_" in found.name or found.quoted)
    shortest = values.SHORTEST_KEY if explicit else SHORTEST_UNNAMED_KEY
    if found.link == "space" and not found.sure:
        # "The weather key 5f4d…", where nothing but its length and place says what it is.
        return found.name.lower().endswith("key") and bool(
            LONG_RUN.fullmatch(found.value) and values.is_key(found.value)
        )
    if len(found.value) < shortest:
        return False
    return values.is_key(found.value) or (explicit and values.is_strong(found.value))


def _is_key(found: Assignment) -> bool:
    name, value = found.name.lower(), found.value
    beside = found.link in ("space", "cell") and not found.sure
    if values.is_key(value):
        return not beside or len(value) >= SHORTEST_WORDY_KEY
    slug = SLUG.fullmatch(value)
    if values.is_chosen(value) and not slug:
        return not beside
    if not found.sure or len(value) < values.SHORTEST_KEY:
        return False
    if " " in value:
        return name.endswith("secret") and not MESSAGE.match(value)
    # Words after `--secret` or `token:` usually name one. After `JWT_SECRET=` they are one.
    compared = "==" in found.sign or "!=" in found.sign
    named = name == "secret" and slug and not compared
    generic = name.startswith("-") or name == "token" or named
    if found.quoted:
        return not generic and (values.is_literal(value) or bool(re.search(r"\d.*[!@#%]", value)))
    variable = " =" in found.sign or "_" in value or not value.islower()
    configured = not (generic or variable) and len(value) >= SHORTEST_WORDY_KEY
    return (configured or found.name.isupper()) and values.is_literal(value)


def _is_password(found: Assignment) -> bool:
    value = found.value
    if len(value) < SHORTEST_ASSIGNED_PASSWORD or (found.name.endswith("PWD") and value[0] == "/"):
        return False
    if values.is_chosen(value):
        return True
    if not found.sure:
        return _is_told_password(found)
    # In quotes, an environment or a connection string, no word is a variable.
    if found.quoted or (found.sign == "=" and found.name[0].isupper()):
        if (" " in value and MESSAGE.match(value)) or values.VARIABLE.fullmatch(value):
            return False
        keyword = value.lower() in values.KEYWORDS and value.lower() != "secret"
        return not keyword and (found.quoted or not values.EXPRESSION.match(value))
    described = found.link in ("colon", "space") and DESCRIPTION.fullmatch(value)
    return values.is_literal(value) and not described


def _is_told_password(found: Assignment) -> bool:
    """True of "the password is swordfish", and not of "the password is expired"."""
    value = found.value
    if found.name.lower() in ("pass", "pw") or not re.search(r" (?:is|was|set to)\b", found.sign):
        return False
    short = len(value) < values.SHORTEST_PASSWORD and not found.quoted
    if short or not re.fullmatch(r"(?:[^\W_]|-)+", value) or DESCRIPTION.fullmatch(value):
        return False
    alone = found.quoted or PHRASE.fullmatch(value) or (found.ends_clause and value.isalnum())
    return bool(alone) and values.is_literal(value)


JUDGES = {Kind.PASSWORD: _is_password, Kind.KEY: _is_key, Kind.MAYBE: _is_random_key}
