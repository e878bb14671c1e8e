"""What counts as a secret. Keys are put together here, so that no scanner takes this file for a leak."""

import json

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
    *(
        (text, RANDOM[:16])
        for text in (
            'password: Optional[str] = "@@"',
            'api_key: str | None = "@@"',
            'let password: &str = "@@";',
            'var password string = "@@"',
            'char password[] = "@@";',
            'api_key=SecretStr("@@")',
            'let password = String::from("@@");',
            'conn.setPassword("@@")',
            'const key = process.env.API_KEY || "@@"',
            'os.getenv("API_KEY") or "@@"',
            "root:@@@tcp(127.0.0.1:3306)/db",
            "sqlplus scott/@@@orcl",
            "gh secret set API_KEY --body @@",
            "password: &pw @@",
            "password: !!str @@",
        )
    ),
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
    ("DB_PASSWORD_PROD=@@", "swordfish"),
    ("DB_PASSWORD_ALICE=@@", "Summer2024"),
    ("API_KEY_2=@@", RANDOM[:12]),
    ("SECRET_KEY_PROD = '@@'", RANDOM[:16]),
    ("GITHUB_TOKEN_CI=@@", RANDOM[:24]),
    ("password2=@@", "hunter2"),
    ("apiKeyBilling: '@@'", RANDOM[:16]),
    ("DB_PASSWORD=@@", "Summer(2024)"),
    ("password: @@", "September(2024)"),
    ("(DB_PASSWORD=@@)", "kLm[9zQw2"),
    ("DB_PASSWORD=@@", "xT<4mQ8w"),
    ("DB_PASSWORD=@@", "xT<mQ8w"),
    ("DB_PASSWORD=@@", "blue.horse.staple"),
    ("password: @@", "Blue.Horse.Staple"),
    ("PASSWORD=@@", "[x9Kq2mZ]"),
    ("PASSWORD=@@", "Grüße2024"),
    ("AWS_SECRET_ACCESS_KEY=@@", "k/ab3Zq/" + RANDOM[:32]),
    ("postgres://app:@@@db:5432/app?by=a@b.example", "p@ssw0rd!2024"),
    ("postgres://app:@@@db，ask a@b.example", "a@b#c@d"),
    ("https://@@@git.example/o/r.git", RANDOM[:40]),
    ("https://maps.example/api?key=@@&q=1", "a1b2c3d4" * 4),
    ("db:\n  password:\n    @@\n  user: bob", "swordfish"),
    ("password: >-\r\n  @@\r\n", "hunter2"),
    ("- name: DB_PASSWORD\n  value: @@", "swordfish"),
    ('{"name": "API_KEY", "value": "@@"}', "abcdef"),
    ("const apiKey =\n  '@@';", "abcdef"),
    ("密码：\n@@", "Qwer1234"),
    ("密码是：\n@@", "654321"),
    ("define('DB_PASSWORD', '@@');", "swordfish"),
    ("os.getenv('API_KEY', '@@')", RANDOM[:12]),
    ("password = b'@@'", "swordfish"),
    ('password = """@@"""', "swordfish"),
    ('<property name="password" value="@@"/>', "swordfish"),
    ("<apiKey>@@</apiKey>", RANDOM[:12]),
    ("| Name | Value |\n|--|--|\n| `DB_PASSWORD`  | `@@` |", "hunter2"),
    ("docker login -u bob -p @@ registry", "s3cret"),
    ("redis-cli -p 6380 -a @@ ping", "s3cret"),
    ("CREATE USER a WITH PASSWORD '@@';", "swordfish"),
    ("密码 @@", "654321"),
    ("wifi密码@@，别外传", "88888888"),
    ("密码：\u3000@@", "swordfish"),
    ("密码都是@@", "Qwer1234"),
    ("密码是【@@】", "swordfish"),
    ("密码（测试环境）：@@", "123456"),
    ("Password (staging): @@", "hunter2"),
    ("Change the admin password to @@", "hunter2"),
    ("İİ password=@@", "hunter2"),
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
    "PASSWORD_MIN_LENGTH=128 TOKEN_URL=auth0.example/v2 API_KEY_FILE=key2prod API_KEY_ID=a1b2c3d4e5",
    "SECRET_NAME=db2prod API_KEY_TIER=enterprise2 API_KEY_V2=deprecated password_test: passed",
    "API keys: gpt-4o-mini, API key - gpt-4o-mini",
    "PASSWORD_RESET=enabled PASSWORD_HASHER=Argon2Hasher passwordless=webauthn2 tokenizer=cl100k_base",
    "MAX_TOKEN=4096 MAX_OUTPUT_TOKEN=1000000 CONTEXT_TOKEN=8192 EOS_TOKEN=endoftext",
    "Move the API key to config/secrets.py. Move the API key to .env.local. Move the API key to Vault2",
    "The private key is deploy/keys/id_ed25519, and secret_key = config/prod/secret",
    "Never send the password to Sentry/Datadog. Send the token to auth0.example.com",
    "API_KEY=settings.API_KEY PASSWORD=getpass() SECRET_KEY=token_hex(32) password = base64.b64decode(raw)",
    'password2 = form.password2; password1: "Your new password"; password = input("Password: ").strip()',
    "API_KEY=\nREGION=eu1west\nPASSWORD=\nS3_BUCKET=\n",
    "password:\n  type: string\napi_key:\n  sha256:\nif not password:\n    return\n",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db2prod",
    "| password | varchar(255) |\n| API_KEY | Required |\n| Fix the token | 9fceb02d |\ncat password | rot13x | wc",
    "pick('password', 'email'); fields = ('password', 'address2'); api_key (str): OpenAI key",
    "https://a.example/?key=release-notes-2024-january and https://organisation2024@dev.example/a",
    "密码 8 位，密码 100000 次迭代，密码是【必填】，密码都是加密的，密码统一用 KeePassXC 管理，密码：\n1. 至少八位",
    "password = fetch(s3client, name); get an [API key here](https://a.example/v2/keys)",
    "docker run mysql -p3306:3306",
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


def test_a_secret_between_a_name_and_its_value_is_found():
    assert redact("password for 密码Qwer1234 is hunter2") == (f"password for 密码{MARK} is {MARK}", 2)


def test_a_long_secret_goes_whole():
    assert redact(f"password={RANDOM * 100} next") == (f"password={MARK} next", 1)


def test_json_is_redacted_by_text_and_by_key():
    value = {"db": {"password": "swordfish", "port": 5432}, "notes": ["pwd=hunter2", None], "maxToken": 9, "密码": 1234}
    clean = {"db": {"password": MARK, "port": 5432}, "notes": [f"pwd={MARK}", None], "maxToken": 9, "密码": MARK}
    assert redact_json(value) == (clean, 3)
    assert redact_json(clean) == (clean, 0)
    assert value["db"]["password"] == "swordfish"
    assert redact_json({"password": "$DB_PASSWORD", "hasPassword": True, "token": "comma"})[1] == 0


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ('{"headers": {"Authorization": "Basic @@"}}', "Ym9iOmh1bnRlcjI="),
        ('{"password": {"value": "@@", "minLength": 8, "type": "string", "strength": "high"}}', "swordfish"),
        ('{"passwords": ["@@"]}', "swordfish"),
        ('{"apiKeys": {"billing": "@@", "default": "billing", "url": "a1b2c3d4.example"}}', RANDOM[:12]),
        ('{"env": [{"name": "DB_PASSWORD", "value": "@@"}, {"name": "PORT", "value": "5432"}]}', "swordfish"),
        ('{"dbPasswordProd": "@@", "MAX_TOKEN": 4096, "privateKey": "keys/id_ed25519", "tokens": 900}', "swordfish"),
    ],
)
def test_a_key_speaks_for_what_is_nested_under_it(template, secret):
    clean = json.loads(template.replace("@@", MARK))
    assert redact_json(json.loads(template.replace("@@", secret))) == (clean, 1)
    assert redact_json(clean) == (clean, 0)


@given(st.lists(st.sampled_from([text.replace("@@", secret, 1) for text, secret in SECRETS] + HARMLESS), max_size=4))
def test_redacting_twice_changes_nothing(texts):
    clean, _ = redact(" ".join(texts))
    assert redact(clean) == (clean, 0)


@pytest.mark.parametrize(
    "piece",
    ["token=", "token:a", "eyJ-", "sk-", "://a:", "mysql ", "bearer ", "密码", PEM[:31], "key_", "?key=", "pwd:\n"],
)
def test_the_largest_text_of_near_misses_is_read_to_its_end(piece):
    assert redact(piece * ((256 << 10) // len(piece)) + "\n. pwd=hunter2")[0].endswith(MARK)
