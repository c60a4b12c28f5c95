import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.text.redaction import MARK, redact

# Made here and joined at run time, so that no scanner takes this file for a leak.
RANDOM = "Zq7xK2mW9vB4nT6yH1cR8dL3fJ5gP0sA2eU4"
PEM = "-----BEGIN RSA PRIVATE" + " KEY-----"

SECRETS = [
    ("Use the weather key {} until Friday.", "7c1e9a4b" + "03fd5826" * 3),
    ("POST to https://ci.example.com/hooks/{}", "7c1e9a4b" + "03fd5826" * 3),
    ("The row has $2b$12${}", "Kq8Zt4Lw0.Rv7Nx2Hb5Jd/" + "9Ym3Pc6Tf1Ws"),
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
    ("CREATE USER 'a'@'%' IDENTIFIED BY '{}';", "letmein"),
    # Names with a suffix, or a vendor's.
    ("DB_PASSWORD_PROD={}", "swordfish"),
    ("API_KEY_2={}", RANDOM[:20]),
    ("STRIPE_KEY={}", RANDOM[:20]),
    ("AZURE_OPENAI_KEY={}", "9fceb02d0ae598e95dc970b74767f193"),
    ("spring.datasource.password={}", "swordfish"),
    # Code.
    ("os.environ['API_KEY'] = '{}'", RANDOM[:20]),
    ('config["password"] = "{}"', "swordfish"),
    ('const apiKey: string = "{}";', RANDOM[:20]),
    ("define('DB_PASSWORD', '{}');", "swordfish"),
    ('os.getenv("DB_PASSWORD", "{}")', "swordfish"),
    ('source.setPassword("{}");', "swordfish"),
    ('password = SecretStr("{}")', "hunter22"),
    ('requests.get(url, auth=("bob", "{}"))', "swordfish"),
    ('credentials {{\n  password "{}"\n}}', "swordfish"),
    ('if given.Secret != "{}" {{', "let-me-pass"),
    ("field 'API_KEY' , '\"{}\"'", RANDOM[:20]),
    ("The password for the user 'ops' is '{}'.", "tulip"),
    ("License key: {}", "KQZWX-PTRVB-MNGHD-XCVQL"),
    ("join with {} today", "NODETKN-2-" + (RANDOM + RANDOM[::-1]).lower()),
    # Punctuation.
    ("DB_PASSWORD={}", "Xk9&q8Zt,4(Lw0"),
    ("SECRET_KEY='{}'", 'k9(x"q8Zt4!'),
    ("SECRET_KEY={}", "django-insecure-x&q8#t4)w0"),
    ("AWS_SECRET_ACCESS_KEY={}", "/ab/" + RANDOM[:20]),
    # Markup.
    ("**Password:** {}", "swordfish"),
    ("- **API key**: `{}`", RANDOM[:20]),
    ("| password | {} |", "hunter22"),
    ("- name: DB_PASSWORD\n  value: {}", "swordfish"),
    ("kind: Secret\ndata:\n  url: {}\n", "c3dvcmRmaXNo"),
    ("password: |\n  {}\n", "swordfish"),
    ("<password>{}</password>", "swordfish"),
    ('<add key="ApiKey" value="{}" />', RANDOM[:20]),
    # Connection strings and commands.
    ("Driver=x;UID=sa; PWD={};", "swordfish"),
    ("Server=db;User Id=sa;Password={};Encrypt=true", "myPassword"),
    ("app:{}@tcp(db:3306)/shop", "swordfish"),
    ("docker login -u bob -p {} registry.example", "swordfish"),
    ("redis-cli -h cache -a {} ping", "swordfish"),
    ("htpasswd -bc .htpasswd bob {}", "swordfish"),
    ("jwt_secret: {}", "my-long-signing-phrase"),
    ("unzip -P {} a.zip", "swordfish"),
    ("gh secret set DEPLOY_KEY --body {}", "9fceb02d0ae598e95dc970b74767f193"),
    ("| User | Password |\n|---|---|\n| admin | `{}` |\n| guest | none |", "hunter22"),
    ("{} is the admin password.", "Winter2025!"),
    ("password={}", "123abc"),
    ("keytool -list -storepass {}", "swordfish"),
    ("echo '{}' | sudo -S reboot", "swordfish"),
    ("Cookie: theme=dark; sid={}", RANDOM[:20]),
    # Prose.
    ("The password for the staging database is {}, so use that.", "hunter22"),
    ("The wifi password is {}.", "swordfish"),
    ("I changed the admin password last night, it's now {} everywhere", "Summer2024!"),
    ("Log in with admin / {}.", "hunter22"),
    ("The API key for staging is {}.", "9fceb02d0ae598e95dc970b74767f193"),
    ("An issuer that no rule names: {}", "acme_live_" + RANDOM),
]

ORDINARY = [
    "The cache key 7c1e9a4b03fd582603fd582603fd5826 is stale.",
    "It is in src/hooks/useOrganizationMembershipList/index.ts.",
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
    "Set-Cookie: SameSite=None requires Secure in Chrome 80, so add it in nginx.",
    "Authorization: Basic authentication is disabled. Authorization: Bearer tokens expire.",
    "Users are identified by 'email' and not by id.",
    "The password is sha256-hashed with a salt. The password is wrong. The password is required.",
    "Use --secret=prod-db-credentials when you deploy, and --password instead of the prompt.",
    "Pass cancellationToken=CancellationToken.None here.",
    "password_file=/run/secrets/db TOKEN_TTL=3600 PASSWORD_MIN_LENGTH=12 tokenizer=cl100k_base",
    "The token bug was fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8 by Pbkdf2PasswordEncoder.",
    "Idempotency-Key: 123e4567-e89b-12d3-a456-426614174000",
    f'"integrity": "sha512-{RANDOM}{RANDOM}==" and request req_{RANDOM}',
    f"https://docs.example.org/d/{RANDOM}/edit",
    'getpass("Password: "); errors = {"password": "This field is required."}',
    "Password reset emails go through SES in us-east-1; the password is in 1Password.",
    "The password must be 12+ characters. The secret is stored in Vault at secret/app/db2.",
    "Run `docker login -p` with care; mysql -p prompts for it; git push --force-with-lease.",
    "The login test needs user/profile2 and passlib==1.7.4; the first pass is slow.",
    "fetch(url, {credentials: 'include'}); permissions: id-token: write",
    "The token is a JWT signed with RS256, and the password is Argon2id-hashed since v2.3.1.",
    "Pass the password to `bcrypt`; existingSecret: prod-db-credentials; docker run -u 1000:1000",
    "GITHUB_TOKEN: read-only here. auth=HTTPBasicAuth(user, password). The secret is Base64Url",
    "PasswordAuthentication no; password: required; Password: see the runbook",
]


@pytest.mark.parametrize(("frame", "secret"), SECRETS)
def test_only_the_secret_goes(frame, secret):
    assert redact(frame.format(secret)) == frame.format(MARK)
    assert redact(frame.format(MARK)) == frame.format(MARK)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "unit", ["eyJ-", "://a:", PEM, "token ", "password='", "a", "curl ", "pw="]
)
def test_long_repetitions_finish(unit):
    text = unit * (30_000 // len(unit))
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
