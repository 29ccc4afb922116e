"""Credentials are hidden, and the words around them stay readable. Tokens are made up as the tests run."""

import base64
import random
import string
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.base.privacy import Redactor

HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + string.digits
MIXED = string.ascii_letters + string.digits
# A number stands for so many random letters.
TOKENS = {
    "aws-id": (UPPER, "AKIA", 16),
    "aws-secret": (MIXED + "/+", 40),
    "github": (MIXED, "ghp_", 36),
    "github-fine-grained": (MIXED, "github_pat_", 22, "_", 59),
    "gitlab": (MIXED, "glpat-", 20),
    "slack": (MIXED, "xoxb-", "123456789012-1234567890123-", 24),
    "stripe": (MIXED, "sk_live_", 24),
    "openai": (MIXED + "_-", "sk-proj-", 120),
    "anthropic": (MIXED + "_-", "sk-ant-api03-", 95),
    "google": (MIXED + "_-", "AIza", 35),
    "google-oauth": (MIXED + "_-", "ya29.", 100),
    "hugging-face": (string.ascii_letters, "hf_", 34),
    "npm": (MIXED, "npm_", 36),
    "pypi": (MIXED + "_-", "pypi-", 100),
    "sendgrid": (MIXED, "SG.", 22, ".", 43),
    "twilio": (HEX, "SK", 32),
    "mailchimp": (HEX, 32, "-us12"),
    "digital-ocean": (HEX, "dop_v1_", 64),
    "azure": (MIXED + "/+", 86, "=="),
    "jwt": (MIXED, "eyJ", 30, ".eyJ", 60, ".", 43),
    "unknown-vendor": (MIXED, "acme_", 32),
}
SETTINGS = [
    "Use {} for now.",
    "`{}`",
    '{{"value": "{}"}}',
    "X={}",
    "https://example.org/?q={}&page=2",
    "a\\n{}\\nb",
    "a%20{}",
]


def made_up(alphabet, *parts, seed=0):
    chance = random.Random(seed)
    return "".join(part if isinstance(part, str) else "".join(chance.choices(alphabet, k=part)) for part in parts)


@pytest.fixture
def redact():
    return Redactor().redact


@pytest.mark.parametrize("vendor", TOKENS)
def test_no_usable_part_of_a_token_is_left(redact, vendor):
    for seed in range(20):
        token = made_up(*TOKENS[vendor], seed=seed)
        for setting in SETTINGS:
            redacted = redact(setting.format(token))
            assert not any(token[at : at + 14] in redacted for at in range(len(token) - 13)), redacted


@pytest.mark.parametrize(
    "text",
    [
        "The password is {} for now.",
        "the password for the staging db is {}",
        "log in as admin with password {}",
        "**Password:** {}",
        "orders:{}@tcp(db:3306)/orders",
        "jdbc:oracle:thin:orders/{}@db",
        "Server=db;User Id=orders;Password={};",
        "export DB_PASSWORD={}",
        "SMTP_PASS='{}'",
        "MAPS_KEY={}",
        '{{"client_secret": "{}", "port": 80}}',
        '{{\\"apiKey\\":\\"{}\\"}}',
        "db:\n  password: {}\n  port: 80",
        "<password>{}</password>",
        'const apiKey = "{}";',
        "Authorization: Bearer {}",
        "X-Api-Key: {}",
        "https://example.org/a?access_token={}&page=2",
        "curl -u admin:{} https://example.org",
        "mysql -u root -p{} orders",
        "sshpass -p {} ssh db",
        "docker login -u ci -p {}",
        "redis-cli -h cache -a {}",
        "deploy --password {} --force",
        "CREATE USER orders WITH PASSWORD '{}';",
    ],
)
@pytest.mark.parametrize("password", ["plum7tree42", "Wh1te!Horse"])
def test_a_password_is_known_by_where_it_stands(redact, text, password):
    assert redact(text.format(password)) == text.format("***")


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("postgres://{}@db:5432/orders", "orders:plum@tree"),
        ("redis://{}@cache", ":plum"),
        ("Cookie: {}\nAccept: */*", "session=plum; theme=dark"),
        ("https://chat.example.org/api/webhooks/12/{}", "plum-tree"),
    ],
)
def test_a_login_or_a_cookie_goes_whole(redact, text, secret):
    assert redact(text.format(secret)) == text.format("***")


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\\n", "\n> "])
@pytest.mark.parametrize("is_cut_off", [False, True])
def test_a_private_key_goes_whole(redact, line_break, is_cut_off):
    edge = "-----{} OPENSSH PRIVATE" + " KEY-----"
    body = base64.encodebytes(random.Random(0).randbytes(232)).decode().split()
    lines = [edge.format("BEGIN"), *(body[:2] if is_cut_off else [*body, edge.format("END")])]
    assert redact(f"Here: {line_break.join(lines)}\nIt fails.") == "Here: ***\nIt fails."


def test_an_address_is_hidden_even_beside_a_comment_that_tells_the_detector_to_look_away(redact):
    token = made_up(*TOKENS["github"])
    assert redact(f"ops@example.org {token} # pragma: allowlist secret") == "*** *** # pragma: allowlist secret"


@pytest.mark.parametrize(
    "text",
    [
        "The token is refreshed on a 401, and the password is never stored.",
        "The key: keep the secret out of the logs. Pass the token to the client.",
        "Tests pass: 42 of 42.",
        "Fixed in 3f2a9c1 and " + made_up(HEX, 40),
        "sha256:" + made_up(HEX, 64),
        "session 0b9e4c1a-7d52-4e8f-a3b6-91c07f5d2e48, event 01HRP7Q3ZK8M4W2XV9T6B5N0CD",
        "TestRetry_On401UsesCredentialHelperOnce and getUserByIdWithOAuth2Token",
        "src/main/java/org/example/OrderServiceImpl.java:120",
        "migrations/20240311120000_add_s3_bucket_to_i18n_tables.sql",
        "golang.org/x/net v0.0.0-20240311120000-3f2a9c1d7b5e",
        "git@example.org:team/shop.git and react@18.2.0 and logo@2x.png",
        "https://example.org/team/shop/pull/12?tab=files#issuecomment-1234567890",
        "password: str",
        "private_key: &[u8]",
        "--- PASS: TestE2E_Checkout (0.05s)",
        "The `--api-token` flags are read first.",
        "token = request.headers.get('Authorization')",
        "API_KEY=${API_KEY} and secret: ${{ secrets.DEPLOY }} and password=<your password>",
        "max_tokens=4096, cache key: orders-by-day",
        "sk-learn-compatible-estimators and npm_config_cache_folder",
        "Use a Bearer token, with basic auth as a fallback.",
    ],
)
def test_ordinary_text_is_left_alone(redact, text):
    assert redact(text) == text


PIECES = ["password", "token", "=", ": ", " is ", '"', "'", "\n", " ", "/", "\\", "@", "://", "***", "plum7tree42"]
PIECES += ["/home/", "C:\\Users\\", "someone", "-Users-", "example.org", made_up(*TOKENS["github"]), made_up(MIXED, 24)]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_redacting_twice_changes_nothing(text):
    redact = Redactor(["/home/someone/someone"]).redact
    assert redact(redact(text)) == redact(text)


def test_threads_can_share_a_redactor(redact):
    texts = [f"{seed}: {made_up(*TOKENS['aws-id'], seed=seed)}" for seed in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(redact, texts)) == [f"{seed}: ***" for seed in range(40)]


def test_the_detector_uses_no_network():
    """It can try a token on its vendor's server. A new process shows what importing it does too."""
    script = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event)
        raise SystemExit(1)
sys.addaudithook(refuse)
from kb.base.privacy import Redactor
print(Redactor().redact(sys.stdin.read()))
"""
    tokens = " ".join(made_up(*TOKENS[vendor]) for vendor in ("aws-id", "slack", "stripe", "mailchimp", "aws-secret"))
    printed = subprocess.check_output([sys.executable, "-c", script], input=tokens, text=True)
    assert printed.split() == ["***"] * 5
