"""Removes secrets from an exchange.

Prose needs care about what looks like a password. HTTP names its fields, so here a field's name is
enough, whatever its value; the shared redaction then finds keys by their issuers' prefixes.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import unquote_plus

from firsthand.messages.runtime import Exchange, HttpHeader, HttpMessage
from firsthand.text.redaction import MARK, redact

# A shorter value is too likely to stand elsewhere by chance.
SHORTEST_ECHO = 8
MAX_ECHOES = 64

_SECRET_NAME = re.compile(
    r"passw|passphrase|passcode|secret|token(?!s|_type|_count|iz)|cookie|credential|authoriz"
    r"|authentication|signature|csrf|xsrf|sess(?:ion)?_?(?:id|key)|card_?n(?:o|um)|code_verifier"
    r"|(?:api|access|private|auth|app|client|license|subscription|functions)_?keys?(?![a-z])"
    r"|(?<![a-z])(?:pass|pwd|pw|auth|jwt|otp|pin|cvv|cvc|ssn|sid|sig|bearer)(?![a-z])"
    r"|(?<![a-z])session$|^tokens$"
)
# In a URL, and not in a body, these are an API key and OAuth's authorization code.
_SECRET_IN_URL = frozenset({"key", "code"})
_PAIR = re.compile(r"(?<![^?&;#\s\"'])([\w%.\[\]+-]{1,200}+)=([^&#\s\"<]*+)")
_JSON_TOKEN = re.compile(
    r'("(?:[^"\\]|\\.)*+(?:"|\\?\Z))(\s*+:)?|[\[\]{}]|-?\d[\d.eE+-]*+', re.DOTALL
)
# Each has a field's name and its value: multipart, XML, HTML's inputs, and object literals.
_FIELDS = (
    r'\bname="(?P<name>[^"\n]{1,200})"[^\n]{0,300}\n(?:[^\r\n]{1,300}\r?\n){0,5}\r?\n'
    r"(?P<value>(?s:.*?))(?=\r?\n--|\Z)",
    r"<(?P<name>[\w:.-]{1,100}+)[^<>]{0,300}>(?P<value>[^<]++)(?=</(?P=name)|\Z)",
    r"""\bname=["'](?P<name>[^"']{1,200})["'][^<>]{0,300}?\b(?:value|content)=["'](?P<value>[^"']*)""",
    r"""\bvalue=["'](?=[^<>]{0,999}?\bname=["'](?P<name>[^"']{1,200}))(?P<value>[^"']*)""",
    r"""\b(?P<name>\w{1,100}+)(?:\\"|')?:\s*+(?:\\?"|')(?P<value>[^"'\\\n]*+)""",
)
_FIELD_PATTERNS = tuple(map(re.compile, _FIELDS))


class Redactor:
    """For one exchange. A value that was secret in one place is removed from the others too."""

    def __init__(self, more_names: Iterable[str]) -> None:
        self._more_names = {_normal(name) for name in more_names}
        self._judged: dict[str, bool] = {}
        self._found: dict[str, None] = {}

    def exchange(self, exchange: Exchange) -> Exchange:
        once = self._pass_over(exchange)
        # A secret may have stood in one place before it was recognised in another.
        return self._pass_over(once) if self._found else once

    def _pass_over(self, exchange: Exchange) -> Exchange:
        return replace(
            exchange,
            path=self._text(exchange.path),
            query=self._text(self._pairs(exchange.query, _SECRET_IN_URL)),
            error=self._text(exchange.error),
            request=exchange.request and self._message(exchange.request),
            response=exchange.response and self._message(exchange.response),
        )

    def _message(self, message: HttpMessage) -> HttpMessage:
        headers = tuple(map(self._header, message.headers))
        body = self._json(message.body)
        for pattern in _FIELD_PATTERNS:
            body = pattern.sub(self._field, body)
        return replace(message, headers=headers, body=self._text(self._pairs(body)))

    def _header(self, header: HttpHeader) -> HttpHeader:
        name = _normal(header.name)
        if name.startswith("access_control") or not (
            self._is_secret(name) or name.endswith("_key")
        ):
            return replace(header, value=self._text(self._pairs(header.value, _SECRET_IN_URL)))
        for part in _parts(name, header.value):
            self._hidden(part)
        return replace(header, value=MARK)

    def _is_secret(self, name: str) -> bool:
        if name not in self._judged:
            normal = _normal(name)
            self._judged[name] = normal in self._more_names or bool(_SECRET_NAME.search(normal))
        return self._judged[name]

    def _hidden(self, value: str) -> str:
        if len(value) >= SHORTEST_ECHO and value != MARK and len(self._found) < MAX_ECHOES:
            self._found[value] = None
        return MARK

    def _text(self, text: str) -> str:
        for secret in sorted(self._found, key=len, reverse=True):
            text = text.replace(secret, MARK)
        return redact(text)

    def _pairs(self, text: str, more: frozenset[str] = frozenset()) -> str:
        def pair(found: re.Match[str]) -> str:
            name = unquote_plus(found[1])
            if not found[2] or not (name in more or self._is_secret(name)):
                return found[0]
            self._hidden(unquote_plus(found[2]))
            return f"{found[1]}={self._hidden(found[2])}"

        return _PAIR.sub(pair, text)

    def _field(self, found: re.Match[str]) -> str:
        if not found["value"].strip() or not self._is_secret(found["name"]):
            return found[0]
        return found.string[found.start() : found.start("value")] + self._hidden(found["value"])

    def _json(self, text: str) -> str:
        """Token by token, because the text may be cut short or be part of a page."""
        depth = 0  # Of the brackets that are open under a secret's name.
        value_at = -1

        def token(found: re.Match[str]) -> str:
            nonlocal depth, value_at
            is_secret = depth > 0 or (value_at >= 0 and not text[value_at : found.start()].strip())
            value_at = -1
            if found[2]:
                value_at = found.end() if self._is_secret(found[1].strip('"')) else -1
            elif is_secret and found[0] in "[]{}":
                depth += 1 if found[0] in "[{" else -1
            elif is_secret:
                return json.dumps(self._hidden(found[0].strip('"')))
            return found[0]

        return _JSON_TOKEN.sub(token, text)


def _normal(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-. ]", "_", name).lower()


def _parts(name: str, value: str) -> Iterator[str]:
    """The token after a scheme, or each cookie's value."""
    if name.endswith("cookie"):
        cookies = value.split(";")[: 1 if name.startswith("set") else None]
        yield from (cookie.partition("=")[2].strip() for cookie in cookies)
    else:
        yield value.rpartition(" ")[2]
