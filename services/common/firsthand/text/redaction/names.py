"""Tells from a name, such as `DB_PASSWORD_PROD` or `apiKey`, what kind of secret it holds."""

import re
from enum import Enum, auto
from functools import lru_cache


class Kind(Enum):
    PASSWORD = auto()
    """People choose it, so it may be a plain word."""
    KEY = auto()
    """The name says that it is a credential."""
    MAYBE = auto()
    """The name has harmless uses too, so only a random value counts."""


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()))


TRANSLATED = (
    "passwort kennwort contraseña senha wachtwoord пароль 密码 密碼 パスワード 비밀번호 패스워드"
)
# Every name that `kind_of` knows holds one of these.
TRIGGERS = _any_of(
    rf"pass pasw pw pss?w psk secret token key cred auth login bearer pat\b {TRANSLATED}"
)
KINDS = {
    Kind.PASSWORD: _any_of(
        r"\w*pa?ss?w(?:or|r)?d \w*pass(?:phrase|code) \w*pwd (?:db|root|admin|user)?pw psw psk"
        r" (?!(?:by|com|sur|over|tres|multi|encom|low|high)pass)\w*pass"
        rf" \w*(?:{_any_of(TRANSLATED).pattern})\w*"
    ),
    Kind.KEY: _any_of(r"\w*secret \w*token (?:api|access|secret|private|app|auth|license)key pat"),
    Kind.MAYBE: _any_of(
        r"\w*keys? creds? credentials? \w*auth authorization login bearer"
        r" secrets tokens passwords"
    ),
}
# Before `key`, these make it a credential.
CREDENTIAL_KEYS = _any_of(
    "api access secret private account signing encryption master licen[cs]e auth app application"
    " client consumer subscription shared admin service deploy session hmac jwt aes crypto"
)
# Before `key`, `token` or `secret`, these make it something else.
OTHER_KEYS = _any_of(
    "primary foreign cache sort partition idempotency public pub publishable host object row"
    " routing unique hash lock dedupe? page next continuation cancellation sync resume lease gpg"
    " issue kms existing pull"
)
# After the secret's word, these name a fact about it: `password_file`, `TOKEN_TTL`.
FACTS = _any_of(
    "file(?:name)? path dir names? ids? ur[il] endpoint arn ref type kind len(?:gth)? size limit"
    " count ttl age expir.* time.* lifetime header field param label prompt hint hash(?:ers?)?"
    " digest policy encryption encoder algorithm method mode format pattern regex prefix env var"
    " variable command cmd helper provider backend manager store location source enabled required"
    " reset min max version fingerprint error message authentication validators? address alias"
    " sha.*"
)
# After it, these only say which one: `DB_PASSWORD_PROD`.
QUALIFIERS = _any_of(
    r"\d+ v prod(?:uction)? stag(?:e|ing) dev test live local old new base value key data"
    " str(?:ing)? b admin root confirm(?:ation)? plain(?:text)?"
)
WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")


@lru_cache(maxsize=4096)
def kind_of(name: str, word_before: str = "") -> Kind | None:
    """`word_before` is the word that precedes the name in a sentence, as in "API key"."""
    words = [word.lower() for word in WORD.findall(name)]
    for index in reversed(range(len(words))):
        word, before = words[index], words[index - 1] if index else word_before
        kind = next((kind for kind, known in KINDS.items() if known.fullmatch(word)), None)
        if kind is None:
            continue
        after = words[index + 1 :]
        if any(map(FACTS.fullmatch, after)):
            return None
        if word in ("key", "token", "secret") and OTHER_KEYS.fullmatch(before):
            return None
        if word == "key" and CREDENTIAL_KEYS.fullmatch(before):
            kind = Kind.KEY
        qualified = name.isupper() or all(map(QUALIFIERS.fullmatch, after))
        return kind if qualified else Kind.MAYBE
    return None
