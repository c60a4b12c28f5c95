"""Finds secrets by their own format, wherever they stand."""

import re
from collections.abc import Iterator

from firsthand.text.redaction.values import is_placeholder, is_random

# A key that was cut short has no last line, so its body is matched and not its end.
PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----).){16,20000}+-----END [A-Z0-9 ]{1,50}-----"
    r"|(?:(?:\s|\\[nr]){0,20}+(?:[A-Za-z0-9+/=]{16,}+|[\w-]{1,20}: [\w,-]++))++)",
    re.DOTALL,
)
# What issuers put before a key's random part. Checked against gitleaks' rules by the benchmark.
PREFIXES = r"""
    A3- ABSK AGE-SECRET-KEY-1 AIza AKCp API- AQVN ATATT ATBB ATCTT CLOJARS_ EAA[A-Z] EZ[AT]K
    FLW(?:SEC|PUB)K(?:_TEST)?- GOCSPX- GR1348941 HRKU- LTAI NR[A-Z]{2}- PMA[KT]- SG\.
    SK(?=[\da-fA-F]{32}) ZXlK akab- api_org_ cmVmd dapi dckr_(?:pat|oat)_ dnkey- do[opr]_v1_
    dp\.[a-z]{2,5}\. dt0c01\. duffel_(?:live|test)_ eyJrIjoi figd_ fio-u- fm[12][ar]?_ fo1_
    gh[pousr]_ github_pat_ gl(?:pat|ptt|cbt|dt|ffct|ft|imt|agent|oas|rt|soat)- glc_ glsa_ gsk_ hf_
    hv[sbr]\. ico- key-(?=[\da-f]{32}) lin_api_ npm_ ntn_ ops_eyJ p8e- pat(?=\w{14}\.[\da-f]{64})
    [ps]at\.(?=[\w-]{22}\.) pnu_ pplx- pscale_(?:tkn|oauth|pw)_ pul- pypi-Ag r8_ rdme_ rubygems_
    s-s4t2(?:ud|af)- sbp_ sgp_ sha256~ shippo_(?:live|test)_ shp(?:at|ca|pa|ss)_ sk- [sr]k_
    sm_[aps]at_ sntry[su]_ sq0(?:atp|csp)- sq[uap]_ tfp_ tk-us- tskey- v1\.0-(?=[\da-f]{24}-) whsec_
    xai- xapp- xkeysib- xox[abeoprs][-.] ya29\.
""".split()  # noqa: SIM905
PREFIXED = re.compile(rf"(?<![A-Za-z0-9])(?:{'|'.join(PREFIXES)})(?P<body>[\w+/.=~%-]{{11,}}[\w=])")
# Formats that have no prefix, or whose body may happen to look like words.
SHAPES = re.compile(
    r"(?<![A-Za-z0-9])(?:(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b"
    r"|gh[pousr]_[A-Za-z0-9]{20,}|[sr]k_(?:live|test|prod)_[A-Za-z0-9]{10,}|hf_[A-Za-z0-9]{30,}"
    r"|sk-(?:proj|ant|svcacct|or)-[\w-]{20,}|xox[abeprs]-\d[A-Za-z0-9-]{10,}|AIza[\w-]{30,}"
    r"|(?<![-_])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"  # JWT
    r"|[\w~.]{3}\dQ~[\w~.-]{31,34}"  # Microsoft Entra
    r"|(?:bot)?\d{8,10}:A[\w-]{32,35}"  # Telegram
    r"|[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}"  # Discord
    r"|[\da-f]{32}-us\d{1,2}\b"  # Mailchimp
    r"|[\da-f]{32}-[\da-f]{8}-[\da-f]{8}\b"  # Mailgun
    r"|\w{36}NRAL\b"  # New Relic
    r"|\d{15,16}\|[\w-]{27,40}"  # Facebook
    r"|s\.(?=[A-Za-z]*\d)[A-Za-z\d]{24}(?![\w(])"  # Vault before 1.10
    r"|fh[it]_[\w-]{60,}"  # A team's invitations and tokens
    r"|oy2[a-z\d]{43}\b"  # NuGet
    r"|S[UAO][A-Z2-7]{56}\b"  # NATS
    r"|access_token\$production\$\w{16}\$\w{32}"  # Braintree
    r"|\w{14}\.atlasv1\.[\w=-]{60,})"  # Terraform
)
RUN = re.compile(r"[\w+/.=~:%|$-]{18,}", re.ASCII)
# An issuer that is not listed still tends to write 30 or more of base 62, often after a prefix.
UNLISTED = re.compile(
    r"(?:(?<![\w/+-])|(?<=\d//))(?:[A-Za-z][A-Za-z\d]{0,11}[_-]){0,3}"
    r"(?P<body>(?!/)[\w+/-]{30,}+={0,2})"
    r"(?:\.(?=[\w-]{12})[\w-]++)*+"
)
# In one letter case it takes a prefix, letters that hex lacks, and more length than an id has.
ONE_CASE = re.compile(r"(?i:(?:[a-z\d]{1,12}[_-]){1,3}(?=[\da-f]*[g-z])[a-z\d]{36,}[\w-]*)")
# What says that random text is a digest, an id or public.
NOT_SECRET = re.compile(
    r"sha-?\d|md5|h1:|hash|digest|checksum|integrity|fingerprint|etag|nonce|base64,|ssh-|ecdsa-"
    r"|pub(?:lic|key)|\bpk_|cursor|(?:\b|_)id\b|request|trace"
    r"|\b(?:req|msg|toolu|call|resp|chatcmpl|cs)[_-]"
)
ABOUT_SECRETS = re.compile(r"key|token|secret|passw|credential|auth(?!or\b)|bearer|login")
PUBLIC_BLOCK = re.compile(r"-----BEGIN [A-Z ]*(?:CERTIFICATE|PUBLIC KEY|SIGNATURE)")
NEARBY = 60


def find(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    if "PRIVATE KEY" in text:
        yield from (found.span() for found in PRIVATE_KEY.finditer(text))
    for run in RUN.finditer(text):
        for found in SHAPES.finditer(text, *run.span()):
            if not is_placeholder(found[0]):
                yield found.span()
        for found in PREFIXED.finditer(text, *run.span()):
            if is_random(found["body"][:200]):
                yield found.span()
        for found in UNLISTED.finditer(text, *run.span()):
            if _is_unlisted_key(found, lowered):
                yield found.span()


def _is_unlisted_key(found: re.Match[str], lowered: str) -> bool:
    """Its letters rule out hex digests, and the words before it rule out the others."""
    body, start = found["body"][:200], found.start()
    kinds = (sum(map(test, body)) for test in (str.isupper, str.islower))
    varied = min(kinds) >= len(body) / 6 or ONE_CASE.fullmatch(found[0][:200])
    if not varied or not any(map(str.isdigit, body)):
        return False
    before = lowered[max(start - NEARBY, 0) : found.start("body")]
    if NOT_SECRET.search(before[-NEARBY // 2 :]) or re.search(r"://\S*$", before):
        return False
    # A path or a name with one random piece in it is no key.
    pieces = re.split("[-_/+]", body)
    if sum(len(piece) for piece in pieces if is_random(piece)) < len(body) / 2:
        return False
    if PUBLIC_BLOCK.search(found.string, max(start - 8000, 0), start):
        return False
    # Padded base 64 is as often a digest or data.
    return not found["body"].endswith("=") or bool(ABOUT_SECRETS.search(before))
