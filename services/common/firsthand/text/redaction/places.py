"""Finds secrets by where they stand: in a URL, a header, a command, a statement or a call."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from firsthand.text.redaction.values import (
    is_chosen,
    is_key,
    is_literal,
    is_placeholder,
    is_random,
    is_strong,
)

Judge = Callable[[str], bool]


def _is_given(value: str) -> bool:
    return not is_placeholder(value)


def _is_word_or_more(value: str) -> bool:
    return len(value) >= 4 and is_literal(value)


def _is_encoded(value: str) -> bool:
    """After `Basic` or `Bearer`: anything but a word of the sentence."""
    return is_key(value) or is_chosen(value) or (value.endswith("=") and _is_given(value))


def _is_one_run(value: str) -> bool:
    """A webhook's address is its key. A folder of hooks has words and a webhook's id has dashes."""
    return any(len(part) >= 24 and part.isalnum() and is_random(part) for part in value.split("/"))


def _is_paired_password(value: str) -> bool:
    return is_strong(value) or (is_chosen(value) and bool(re.fullmatch(r"[A-Za-z]{4,}\d+", value)))


@dataclass(frozen=True)
class Place:
    """The secret is the pattern's last matched group."""

    triggers: tuple[str, ...]
    pattern: re.Pattern[str]
    judge: Judge
    folded: bool
    """The pattern is in lower case, and runs on the lowered text."""


def _after(triggers: str, rest: str, judge: Judge = _is_given, *, folded: bool = True) -> Place:
    """`triggers` are the texts that a match may start with, between bars."""
    starts = tuple(triggers.split("|"))
    pattern = re.compile(f"(?:{'|'.join(map(re.escape, starts))}){rest}")
    return Place(starts, pattern, judge, folded)


def _option(programs: str, flag: str) -> Place:
    """A password that follows a flag, on the same command line as one of the programs."""
    line = r"(?:[^\n|;&]|(?<=\\)\n){0,300}?"
    return _after(programs, rf"{line}(?<= ){flag}{ARGUMENT}", _is_argument, folded=False)


def _is_argument(value: str) -> bool:
    """Not a port, a path or another flag."""
    other = re.fullmatch(r"\d{1,5}(?::\d+)?|-.*|[~.]?/[\w./-]*", value)
    return _is_given(value) and len(value) >= 3 and not other


ARGUMENT = r"""(?:'([^'\n]{1,256})'|"([^"\n]{1,256})"|([^\s"'`]{0,255}[^\s"'`.,;)]))"""
STRING = r"""n?\\?["']([^"'\n]{1,256}?)\\?["']"""
URL_USER = r"""[^\s:/?#"'<>]{0,256}+"""
# People leave `@` or `/` in a password unescaped.
URL_PASSWORD = r"""[^\s/"'<>]{1,256}|[^\s@"'<>]{1,256}+"""
USER = r"[\w.@+-]{1,60}"
# After one of these flags a sentence goes on as often as a command does.
PROSE = r"(?!(?:and|or|to|for|with|is|in|on|so|but|the|flag|option|when|which|then|prompts?)\b)"

PLACES = (
    _after("://", rf"{URL_USER}:(?!\d{{1,5}}[/?#])({URL_PASSWORD})@"),
    _after("://", r"([\w-]{20,256}+)(?::|:x-oauth-basic)?@", is_random),
    _after("hooks.slack.com/", r"(?:services|workflows|triggers)/([\w/]{20,})"),
    _after("discord.com/api/webhooks/|discordapp.com/api/webhooks/", r"\d+/([\w-]{20,})"),
    _after(".office.com/webhook", r"(?:b2)?/([\w@/-]{40,})"),
    _after("/hooks/|/webhook/|/webhooks/", r"(?:\w{1,12}/){0,2}([\w/-]{24,})", _is_one_run),
    _after("?sig|&sig|-signature", r"(?:nature)?=([\w%+/=-]{20,})"),
    # A password's hash as crypt(3) writes it, from which a weak password can be found.
    _after(
        "$1$|$2a$|$2b$|$2y$|$5$|$6$|$y$|$apr1$|$argon2i|$argon2d",
        r"(?:[\w=,./]{0,40}\$){0,4}([\w./+]{22,256})",
        is_random,
    ),
    # Go's MySQL driver, Oracle, and a line of .pgpass.
    Place(("@tcp(", "@unix("), re.compile(r":([^\s:]{1,100}?)@(?:tcp|unix)\("), _is_given, True),
    _after("sqlplus |jdbc:oracle:thin:|expdp |impdp ", r"(?:-\w+ )?\w{1,60}/([^\s@]{1,100})"),
    _after(":5432:", r"[\w*-]{1,63}:[\w*-]{1,63}:(\S{1,256})"),
    _after("bearer ", r"([\w.~+/=|:-]{0,4096}[\w=])", is_key),
    _after("basic ", r"([a-z0-9+/]{14,4096}={0,2})(?![\w-])", is_key),
    _after(
        "authorization",
        r"""[\\"'\]]{0,3} ?[:=,] ?[\\"']{0,2}[\w-]{3,12} ([\w.~+/=:-]{5,4096}[\w=])""",
        _is_encoded,
    ),
    _after("sessionid|sessid|_session|connect.sid", r"=([\w%.:+/=-]{12,4096})", is_key),
    _after("identified", rf"\s(?:with \S+ )?(?:by|as)\s(?:password )?{ARGUMENT}", is_chosen),
    _after(
        "create |alter |grant |set password ",
        r"[^;]{0,200}?(?:\bidentified (?:with \w+ )?by|\bpassword(?: ?[=(])?|@'[^']{1,60}' =) ?"
        rf"(?:{STRING}|(?<=by )(\w{{4,60}})(?=;))",
    ),
    _after(
        "curl |http |https ",
        r"(?:[^\n]|(?<=\\)\n){0,400}?(?<= )(?:-u ?|--user[ =]|-a |--auth[ =]|--proxy-user )"
        r"""["']?(?!\d+:\d)[^\s:]{0,100}:([^\s"'`]+)""",
    ),
    _after(
        "curl ", r"""[^\n]{0,400}?(?<= )(?:-u ?|--user[ =])["']?([^\s:]{16,200}):["']?\s""", is_key
    ),
    _option("mysql|mariadb|7z |7za |rar ", "-p(?! )"),
    _option("sshpass", f"-p ?{PROSE}"),
    _option("docker login|podman login|az login|oc login|cf login|twine upload", f"-p {PROSE}"),
    _option("mongo |mongosh|mongodump|mongorestore|cqlsh|psexec|PsExec|PSEXEC", f"-p {PROSE}"),
    _option("sqlcmd|bcp |osql|isql|mosquitto_|zip |ipmitool", f"-P ?{PROSE}"),
    _option("redis-cli|valkey-cli", f"-a {PROSE}"),
    _option("ldapsearch|ldapadd|ldapmodify|ldapwhoami", f"-w {PROSE}"),
    _option("openssl ", f"(?:-k {PROSE}|-pass(?:in|out|word)? pass:)"),
    _option("smbclient|rpcclient", r"-U ?[^\s%]{1,60}%"),
    _after(
        "htpasswd ",
        rf"(?=[^\n]{{0,12}}?-\w{{0,3}}b)(?:-\w+ ){{1,4}}(?:\S*[./]\S* )?{USER} {ARGUMENT}",
    ),
    _option("rabbitmqctl", rf"(?:add_user|change_password) {USER} "),
    _after("secret set ", rf"[^\n]{{0,200}}?--(?:value|body)[ =]{ARGUMENT}", is_chosen),
    Place(
        (" is the ", " is my ", " is our "),
        re.compile(
            r"(?<![^\s`])([^\s`]{6,200}+)`? is (?:the|my|our) (?:\w+ ){0,2}"
            r"(?:password|api key|token)(?=[.,;]|$| for\b| to\b)",
            re.MULTILINE,
        ),
        is_chosen,
        folded=True,
    ),
    _after("net user ", rf"{USER} {ARGUMENT}", is_chosen),
    _after("vault login |vault operator unseal ", ARGUMENT, is_key),
    _after("AUTH ", rf"(?:{USER} )?{ARGUMENT}", is_chosen, folded=False),
    _after("convertto-securestring ", rf"(?:-string )?{STRING}"),
    _after(
        "echo |printf ",
        rf"(?:-n )?{ARGUMENT} ?\|[^\n|]{{0,120}}?"
        r"(?:sudo -s|-stdin|--with-token|kinit|secret (?:create|set))",
    ),
    _after("echo ", rf"""["']?{USER}:([^\s"']{{1,256}})["']? ?\| ?(?:sudo )?chpasswd"""),
    _after("machine ", r"\S{1,200}\s{1,20}login \S{1,60}\s{1,20}password (\S{1,256})"),
    # A user's name and then the password, as a call's last arguments.
    _after(
        "auth|credential|login|getconnection|_connect",
        rf"""\w{{0,20}}(?: ?[=:] ?)?[(\[](?:[^()\n,]{{1,200}}, ?)?"""
        rf"""["']{USER}["'], ?{STRING}[,)\]]""",
        _is_word_or_more,
    ),
    # "Log in with admin / hunter2", "creds: admin:hunter2", "use hunter2 as the password".
    _after(
        "login|log in|logged in|sign in|cred|account|user|password",
        rf"""[^\n]{{0,40}}?(?:(?:with|as|is|are|using|(?<=cred)s|tials|:) `?|\(){USER}`?"""
        r"(?: / |/|:(?!//))`?([^\s`/:]{5,60}[^\s`/:.,;)])(?![^\s`.,;)])",
        _is_paired_password,
    ),
    _after(
        "admin|root|user|master",
        r"\w{0,20}(?: / |[/:])([^\s`/:,;()]{7,60}[^\s`/:.,;()])(?![/:\w])",
        is_strong,
    ),
    _after(
        "use |using |with |enter |try ",
        rf"`?{ARGUMENT}`? (?:as|for) (?:the|your|a) (?:\w+ )?(?:password|passphrase|token|key)",
        is_chosen,
    ),
)

COOKIES = re.compile(
    r"cookie[\\\"']{0,2}: ?[\\\"']{0,2}([^\n\"']{1,8192})|(?:--cookie| -b) [\"']([^\n\"']{1,8192})"
)
COOKIE = re.compile(r"([\w.-]{1,100})=([^\s;,`]+)")
COOKIE_ATTRIBUTES = {"domain", "path", "expires", "max-age", "samesite"}
# In a Kubernetes Secret, every value under `data` is one, whatever its name.
SECRET_DATA = re.compile(r"^( *)(?:string)?data: *\r?\n((?:\1 +[^\n]*\n?){1,200})", re.MULTILINE)
SECRET_ENTRY = re.compile(r"""^ *[\w.-]+: +["']?([^\s"']{4,})""", re.MULTILINE)


def find(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    for place in PLACES:
        searched = lowered if place.folded else text
        if any(trigger in searched for trigger in place.triggers):
            for found in place.pattern.finditer(searched):
                start, end = found.span(found.lastindex or 0)
                if place.judge(text[start:end]):
                    yield start, end
    for header in COOKIES.finditer(lowered) if "cookie" in lowered or "curl " in lowered else ():
        for cookie in COOKIE.finditer(text, *header.span(header.lastindex or 0)):
            if cookie[1].lower() not in COOKIE_ATTRIBUTES and is_chosen(cookie[2]):
                yield cookie.span(2)
    for block in SECRET_DATA.finditer(lowered) if "kind: secret" in lowered else ():
        for entry in SECRET_ENTRY.finditer(text, *block.span(2)):
            if _is_given(entry[1]):
                yield entry.span(1)
