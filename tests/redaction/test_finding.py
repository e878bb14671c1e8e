"""What counts as a secret. Keys are put together here, so that no scanner takes this file for a leak."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryd.redaction import MARK, find, redact, redact_json

RANDOM = "q7Zr4Lm9Xw2Kd8Tb5Nv1Hc6Jy3Fs0GpAe7Ru4Wi9Oz2Mk8Bt5"
PEM = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{RANDOM}\n{RANDOM}"

# Each case is a text with `@@` where its secret goes.
SECRETS = [
    ("use @@ for the bot.", "ghp_" + RANDOM[:36]),
    ("@@", "github_pat_11" + RANDOM),
    ("我的key是@@，别外传", "sk-" + RANDOM),
    ("(@@)", "sk-ant-api03-" + RANDOM),
    ("id @@", "AKIA" + RANDOM[:16].upper()),
    ("slack: @@", "xoxb-" + "1234567890-1234567890-" + RANDOM[:24]),
    ("maps?key=@@&q=1", "AIza" + RANDOM[:35]),
    ("pay with @@", "sk_live_" + RANDOM[:24]),
    ("the app's value is @@ now", "x3F8Q" + "~" + RANDOM[:34]),
    ("Bedrock: @@", "ABSK" + RANDOM * 3 + "=="),
    ("oc login with @@", "sha256" + "~" + RANDOM[:43]),
    ("terraform login gave @@", f"{RANDOM[:14]}.atlasv1.{RANDOM}{RANDOM[:18]}"),
    ("connect with @@.", "pscale_pw_" + RANDOM[:43]),
    ("op signin @@", "ops_eyJ" + RANDOM * 6),
    ("deploy with @@", "HRKU-" + RANDOM),
    ("cookie @@ ok", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
    ("key:\n@@\ndone", PEM + "\n-----END RSA PRIVATE KEY-----"),
    ("cut short: @@\nand so on", PEM),
    ("postgres://app:@@@db.internal:5432/app", "hunter2"),
    ("redis://:@@@cache", "p@ssw0rd"),
    ("amqp://bob:@@@queue/jobs", "pa/ss"),
    ("DB_PASSWORD=@@ make run", "swordfish"),
    ("export GITHUB_TOKEN=@@", "abcdefgh"),
    ("AWS_SECRET_ACCESS_KEY=@@", "wJ/" + RANDOM[:37]),
    ('password = "@@"', "correct horse battery"),
    ('{"apiKey": "@@", "n": 1}', "abcdef"),
    ('"{\\"password\\": \\"@@\\"}"', "hunter2"),
    ("password: @@\nuser: bob", "swordfish"),
    ("**Password:** @@", "Tr0ub4dor&3"),
    ("Server=db;Password=@@;Database=app", "S3cret!"),
    ("https://x.example/cb?token=@@&page=2", RANDOM[:20]),
    ("api_key: @@", "3f2b8c1e-9d4a-4f6b-8a2c-1e5d7f9b3c6a"),
    ("My password is @@.", "hunter2"),
    ("the wifi password is @@", "swordfish"),
    ("password=@@", "Pa(ss)w0rd"),
    ("password=@@", "my_own_words"),
    ("secret: @@", "s3cr3t"),
    ("The password for the staging database is @@, keep it", "Winter2024!"),
    ("login --password @@ --verbose", "s3cret"),
    ("mysql -u root -p@@ app", "s3cret"),
    ("curl -u bob:@@ localhost", "s3cret"),
    ("Authorization: Bearer @@", RANDOM[:20]),
    ("CREATE USER a IDENTIFIED BY '@@';", "swordfish"),
    ("数据库密码是 @@，记一下", "Abc@12345"),
    ("密码：@@", "swordfish"),
    ("把密码改成@@了", "123456"),
    ("账号admin密码@@", "Qwer1234"),
    ("令牌为“@@”", RANDOM[:16]),
]

HARMLESS = [
    "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8, see 3f2b8c1e-9d4a-4f6b-8a2c-1e5d7f9b3c6a",
    "Broke the token 9fceb02d0ae598e95dc970b74767f19372d61af8 introduced",
    "/home/ana/.config/secrets/api_key_2024_backup.json and PWD=/home/ana/src",
    "private_key: ~/.ssh/id_ed25519",
    "API_KEY=$OPENAI_API_KEY PASSWORD=${DB_PASSWORD} token: ${{ secrets.NPM_TOKEN }}",
    "API_KEY=<your key> or API_KEY=your-api-key-here or sk-xxxxxxxxxxxxxxxxxxxxxxxx or password=****",
    'password = os.environ["DB_PASSWORD"]; api_key = process.env.KEY; secret = load_secret(name)',
    "connect(password=password, api_key=self.api_key, token=access_token)",
    "def login(password: str, token: Optional[str] = None)",
    "postgres://user:password@localhost and https://example.com:8080/a@b and git@github.com:a/b.git",
    "Passwords are hashed with bcrypt. The password is wrong. The password is stored in 1Password.",
    "Password: must be at least 12 characters. The password is SHA-256 hashed.",
    "max_tokens=4096, token: 15 minutes, the secret is patience, primary key: user_id",
    "The password is encrypted. The password is weak. Design token: color-primary-500, second_pass=optimizer",
    "The API key is in OPENAI_API_KEY. Use Bearer authentication.",
    "sk-learn-compatible-estimators and task-0123456789abcdef0123",
    "A file that starts with -----BEGIN PRIVATE KEY----- is a key",
    "密码是用 bcrypt 加密的，密码为 8 位以上，密钥是 AES-256 的，密码不要写进代码",
]


@pytest.mark.parametrize(("template", "secret"), SECRETS)
def test_a_secret_is_replaced_and_nothing_else(template, secret):
    clean = template.replace("@@", MARK, 1)
    assert redact(template.replace("@@", secret, 1)) == (clean, 1)
    assert redact(clean) == (clean, 0)


@pytest.mark.parametrize("text", HARMLESS)
def test_what_only_resembles_a_secret_stays(text):
    assert redact(text) == (text, 0)


def test_a_secret_that_two_rules_find_is_one():
    assert find("TOKEN=ghp_" + RANDOM[:36]) == [(6, 46, "github-token")]


def test_a_long_secret_goes_whole():
    assert redact(f"password={RANDOM * 100} next") == (f"password={MARK} next", 1)


def test_json_is_redacted_by_text_and_by_key():
    value = {"db": {"password": "swordfish", "port": 5432}, "notes": ["pwd=hunter2", None], "maxToken": 9, "密码": 1234}
    clean = {"db": {"password": MARK, "port": 5432}, "notes": [f"pwd={MARK}", None], "maxToken": 9, "密码": MARK}
    assert redact_json(value) == (clean, 3)
    assert redact_json(clean) == (clean, 0)
    assert value["db"]["password"] == "swordfish"
    assert redact_json({"password": "$DB_PASSWORD", "hasPassword": True, "token": "comma"})[1] == 0


@given(st.lists(st.sampled_from([text.replace("@@", secret, 1) for text, secret in SECRETS] + HARMLESS), max_size=4))
def test_redacting_twice_changes_nothing(texts):
    clean, _ = redact(" ".join(texts))
    assert redact(clean) == (clean, 0)


@pytest.mark.parametrize("piece", ["token=", "token:a", "eyJ-", "sk-", "://a:", "mysql ", "bearer ", "密码", PEM[:31]])
def test_the_largest_text_of_near_misses_is_read_to_its_end(piece):
    assert redact(piece * ((256 << 10) // len(piece)) + "\n. pwd=hunter2")[0].endswith(MARK)
