import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.text.redaction import MARK, redact

# Made here and joined at run time, so that no scanner takes this file for a leak.
RANDOM = "Zq7xK2mW9vB4nT6yH1cR8dL3fJ5gP0sA2eU4"
PEM = "-----BEGIN RSA PRIVATE" + " KEY-----"

SECRETS = [
    ("use {} for the API", "sk-" + RANDOM),
    ("use {}.", "sk-ant-" + "api03-" + RANDOM),
    ("({})", "ghp_" + RANDOM),
    ("id {} leaked", "AKIA" + RANDOM[:16].upper()),
    ("slack: {}", "xoxb-" + "1234-" + RANDOM),
    ("jwt {}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
    ("before\n{}\nafter", f"{PEM}\n{RANDOM}\nab==\n-----END RSA PRIVATE KEY-----"),
    ("cut short: {}\nand so on", f"{PEM}\n{RANDOM}\n{RANDOM}"),
    ("postgres://app:{}@db.internal:5432/shop", "hunter"),
    ("redis://:{}@cache/0 and me@example.org", "p@ssw0rd"),
    ("https://{}@example.org/a.git", RANDOM),
    ("Authorization: Bearer {}", RANDOM),
    ("Authorization: Basic {}", "YWJjOmRlZg=="),
    ("export DB_PASSWORD={} && run", "swordfish"),
    ("POSTGRES_PASSWORD: {}", "swordfish"),
    ("db:\n  password: {}\n  port: 5432", "swordfish"),
    ("JWT_SECRET={}", "supersecretvalue"),
    ('api_key = "{}"', "abcdefghijklmnop"),
    ("token: {}", "123e4567-e89b-12d3-a456-426614174000"),
    ('"password": "{}",', "correct horse battery"),
    ("The password is {}.", "hunter2"),
    ("İİ password: {}", "Tr0ub4dor"),
    ("aws_secret_access_key = {}", RANDOM + "/a+b"),
    ("X-Api-Key: {}", RANDOM.lower()),
    ("GET /v1?access_token={}&page=2", RANDOM),
    ("the token token={}", RANDOM),
    ("deploy --token {} --yes", RANDOM),
    ("client_secret='{}'", RANDOM),
    ("curl -u admin:{} localhost", "letmein"),
    ("mysql -uroot -p{} shop", "letmein"),
    ("ALTER ROLE app WITH PASSWORD '{}';", "letmein"),
]

ORDINARY = [
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 and 123e4567-e89b-12d3-a456-426614174000",
    "set max_tokens=4096, token_limit: 128000 and password_encryption=scram-sha-256",
    "password=None, token = get_token(), secret: my-tls-cert, password: str",
    "password=$DB_PASSWORD api_key=os.environ['KEY'] token=${TOKEN} password=<password>",
    "connect(password=password, token=self.token, api_key=settings.api_key)",
    "The password is expired, and the token is refreshed hourly. Bearer authentication fails.",
    "password authentication failed for user app; the token 401s",
    "postgres://app:${PASSWORD}@db/shop and http://localhost:8080/users/@me",
    "ssh://git@example.org:22/a.git, task-runner-settings-2024, sk-learn-compatible-estimators",
    "primary_key=customer_id_2024 cache key: user:1234:profile PWD=/srv/app",
    "The API key is OPENAI_API_KEY; the secret is prod/db/password",
    f"A key starts with {PEM} and goes on.",
    "proxy_pass http://127.0.0.1:8000/; fastcgi_pass php8:9000;",
    "Client(token=refresh_token, api_key=storedApiKey)\n    password: str\n",
    "secret tls-certificate-2024 not found; secret: v2-signing-key; token 2026-03-01T10:00",
    "mysql -P3306 --port 3306 -p",
]


@pytest.mark.parametrize(("frame", "secret"), SECRETS)
def test_only_the_secret_goes(frame, secret):
    assert redact(frame.format(secret)) == frame.format(MARK)
    assert redact(frame.format(MARK)) == frame.format(MARK)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize("unit", ["eyJ-", "://a:", PEM, "token ", "password='", "a", "curl "])
def test_long_repetitions_finish(unit):
    text = unit * (100_000 // len(unit))
    assert redact(f"{text} ghp_{RANDOM}").endswith(MARK)


PIECES = [
    "password",
    "token",
    "=",
    ": ",
    " ",
    '"',
    "\n",
    "://",
    "a:",
    "@",
    "ghp_",
    "hunter2",
    RANDOM,
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    assert redact(redact(text)) == redact(text)
