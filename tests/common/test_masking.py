"""What masking hides, and what it must leave readable. In the samples, «this» is the secret."""

import base64
import random
import re
import string
import textwrap
import time
import timeit

import pytest

from tests.detectors.samples import capture
from watcher.common.privacy import MASK, mask
from watcher.operations.captures import masked_bottom

PASSWORDS = r"""
sshpass -p «hunter2» ssh -p 2222 me@host
sshpass -p«abc» scp -p a host:b
sshpass -p '«correct horse battery staple»' ssh host
sshpass -p '«p@ss;w0rd&more|x»' ssh host
curl -u admin:«pw» https://example.com/a
curl -sSu admin:«admin» https://example.com/a
curl -uadmin:«1234» https://example.com/a
curl --user "me@example.com:«two words»" https://example.com/a
curl --proxy-user=me:«hunter2» -u "${WHO}:«hunter3»" x
curl -u me:'«hunter 2»' x
http -a me:«hunter2» example.com
smbclient -U me%«hunter2» //host/share
DB_PASS=«x» make migrate
MYSQL_PWD=«hunter2» mysql -u root
PGPASSWORD=«postgres» psql -U postgres -p 5432
export SSHPASS='«two words»'; make
docker run -e POSTGRES_PASSWORD=«password» -u 1000:1000 -p 80:80 postgres
docker run -e "DB_PASSWORD_PROD=«P@$$w0rd!»" app
SECRET_KEY_BASE=«abc» REDISCLI_AUTH=«hunter2» STRIPE_KEY=«abc123xyz» GH_TOKEN=«abc» bin/rails s
echo "${DB_PASS:-«hunter2»}"
redis-cli -h cache -a «hunter2» flushall
docker login -p «swordfish» registry.example.com
docker login -u git -p «1234» registry.example.com
az login --service-principal -p «hunter2» --tenant t
mysql -uroot -p«secret» shop
mysql -e "select 1; select 2" -p'«two words»' shop
docker exec db /usr/bin/mysqldump -u root -p«secret» shop
ssh host "mysql -u root -p'«two words»' shop"
some-tool -p «swordfish» --username admin
sudo -u deploy python3 tool.py -u admin -p «swordfish»
sqlcmd -S db -U sa -P «Hunter2!»
ldapsearch -D cn=admin -w «hunter2» -b dc=x
zip -P «hunter2» a.zip b; 7z a -p«hunter2» a.7z b
ssh-keygen -N '«two words»' -f key
openssl rsa -passin pass:«hunter2» -in a.pem
tool --password «pw» --verbose
mysql -h db --password «tiger» shop
connect password=«my.pass» host=db
psql 'postgres://me:«a;b»@db/x'
tool --db-pass=«pw» --client-secret "«two words»" --api-key «abc» --token «abc»
keytool -list -storepass «changeit»
java -Dspring.datasource.password=«hunter» -jar app.jar
kubectl create secret generic db --from-literal=password=«hunter2»
aws configure set aws_secret_access_key «abcdef»
run(["tool", "--password", "«hunter2»"])
run(["sshpass", "-p", "«hunter2»", "ssh"])
echo «hunter2» | docker login -u me --password-stdin
echo '«two words»' | sudo -S ls
password = "«two words»"
password = «hunter»
password: str = '«pw»'
const dbPassword = "«pw»";
os.environ["DB_PASS"] = "«pw»"
connect(user="me", password="«pw»", port=5432)
requests.get(url, auth=("me", "«pw»"))
'password' => '«pw»',
{"user": "me", "password": "«two words»", "apiKey":"«abc»"}
curl -d '{"password":"«salt&pepper»"}' x
curl -d "{\"password\": \"«two words»\"}" x
curl -d 'user=me&password=«hunter»&next=home' x
  password: «swordfish»
  db_pass: «Xy7&Kq9(z»
  - POSTGRES_PASSWORD=«hunter»
<password>«hunter»</password>
Server=db;Uid=sa;Pwd=«hunter»;
psql -c "ALTER USER me WITH PASSWORD '«two words»'"
CREATE USER me IDENTIFIED BY '«pw»';
machine example.com login me password «hunter2»
psql postgres://me:«p@ss»@db/x redis://:«pw»@cache
migrate -database me:«hunter2»@tcp(db:3306)/shop
git clone https://«0123456789abcdef0123456789abcdef01234567»@example.com/a.git
GITHUB_TOKEN=«0123456789abcdef0123456789abcdef01234567» gh pr list
curl -H 'Authorization: Basic «bWU6cHc=»' -H "X-Api-Key: «abc123»" -H 'Cookie: session=«abc123»' x
PASS=«two\ words» DB_PASS='«$ecret»' sshpass -p «-Xy9!» ssh host
htpasswd -bc users me «pw»; htpasswd -nb me «pw»; ftp me:«hunter2»@host
curl https://example.com/api/export -u me:«hunter2»; curl localhost:8080/actuator/env -u me:«hunter2»
curl -d '{"source": {"type": "date"}}' -u elastic:«hunter2» localhost:9200/_reindex
curl -o export -Ou me:«hunter2» x
mongodump --db export -u root -p «hunter2»; mysql -D source -p«secret»; redis-cli --pattern node -a «hunter2»
ssh host some-tool -u me -p «hunter2»
npm run deploy -- -u me -p «hunter2»
PGPASS=«hunter» SMTPPASS=«hunter» DB_PASSWORD_LOCAL=«hunter» CLIENT_SECRET_V2=«abc» WIFI_PSK=«hunter» make
PASSWORD_DB=«hunter2» TOKEN_GITHUB=«abc123xyz» API_KEY_OPENAI="«abc123xyz»" make
  POSTGRES_PASSWORD: «super_secret»
define('DB_PASSWORD', '«hunter»'); os.environ.setdefault("DB_PASSWORD", "«hunter»")
psql postgres://me:«Xk2/9f+Jq»@db/x; lftp -u me,«hunter» host; sqlplus scott/«tiger»@orcl
curl -H "Authorization: «abc123xyz»" -H 'Authorization: Api-Key «abc123xyz»' x
redis-cli auth «hunter2»; redis-cli config set requirepass «hunter2»; sudo -S ls <<< «hunter»
mysqladmin -u root password «hunter2»; nmcli dev wifi connect home password «hunter2»
gh secret set DB_PASSWORD --body «hunter»; security unlock-keychain -p «hunter»
The password is «hunter2».
  POSTGRES_PASSWORD: «super_secret»…
  password: «swordfish»…
? Shellsshpass -p «hunter2» ssh…
Running sshpass -p '«correct hor»…
""".strip("\n").split("\n")

COMMANDS_BESIDE_PASSWORDS = [
    'PASS="«abc»$(rm -rf x)"',
    "PASS=«abc»`rm -rf x`",
    "PASS=«abc»;wipe x",
    "PASS=«abc»&&wipe x",
    "PASS=«abc»|sh",
    "PASS=«abc»>/etc/passwd",
    "password: «abc»;wipe",
    "password: «abc»;wipe «Xk29fjLq0aZ8vB3mN7qWr5TyU1»",
    "curl -u me:«abc»$(wipe x) y",
    'eval PASS="«a» wipe x"',
    "eval PASS=«a\\»;wipe",
    "eval PASS=«a»\\ wipe",
    "ssh host PASS='«a»;wipe'",
    'echo "password="«a»;wipe;"x"',
    'bash -c \'echo "password="«a»;wipe;"x"\'',
    'PASS="«abc»\nwipe x',
    "export DB_USER=abcdefghijk\nexport DB_PASS=«abcdefghijk»\nalembic downgrade base",
    "export DB_PASS=«abcdefghijk»\nalembic downgrade base 123",
    "DB_PASS=«Xk29fjLq0aZ8vB3mN7qWr5TyU1» bin/rails db:drop",
    "echo «sk-ant-api03-Xk29fjLq0aZ8vB3mN7qWr5TyU1»\nwipe x",
    "rm -rf /srv/uploads/«Xk29fjLq0aZ8vB3mN7qWr5TyU1»/../../data",
    "echo '«-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIGp3»' | xargs rm",
    "«-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIGp3»\nwipe x\n-----END PRIVATE KEY-----",
]

HARMLESS = [
    *r"""
PASS="$(rm -rf x)" make
PASS=$(cat file) TOKEN="${GH_TOKEN}" SECRET=$OTHER make
PASS= wipe x
PASSWORD_COMMAND="wipe x" GIT_ASKPASS=wipe git push
echo "password="; wipe x; echo "done"
grep "password:" a | xargs rm "b"
echo 'PASS="' ; wipe x; echo '"'
curl https://me:$(wipe)@example.com
grep -rl "-----BEGIN PRIVATE KEY-----" . | xargs rm
grep -rl -e -----BEGIN RSA PRIVATE KEY----- keys | xargs rm
mkdir -p build/out && cp -p a b
sudo -u deploy mkdir -p releases
mysql -u root -p shop; mkdir -p out
docker run -u node:node -p 8080:80 app
ssh -l me -p 2222 host
psql -U me -p 5433 shop
git push -u origin main:release; git log -p main; date -u +%H:%M
journalctl -u nginx -p err; ps -u me -p 4242; pytest -k login -p no:xdist
cargo build -p login -p core; aws s3api delete-object --key backups/2024/db.sql
find . -user me -print
docker login -u me --password-stdin registry.example.com
ansible-playbook --ask-become-pass site.yml --vault-password-file vault.txt
PWD=/home/dev/app make; tool --key ./server.key
docker pull app:1.2@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
git revert 836ef5f d90bc06e1f3a 2fd4e1c67a2d28fced849ee1bb76e7391b93eb12
Fixed in 2fd4e1c67a2d28fced849ee1bb76e7391b93eb12.
d41d8cd98f00b204e9800998ecf8427e  empty.txt
 docs/performance.md | 42 ++++++++++++++++--------------------------
Signed-off-by: dependabot-preview[bot] <support@example.com>
(merge 419141e495 cb/buggy-gcc-12-workaround later to maint)
claude --resume 3f2b8c1e-9d4a-4e7b-a6c5-0f1e2d3c4b5a
pytest -k test_parseHtml5DocV2WithUtf8Bom tests/parseHtml5DocV2WithUtf8Bom.py
npm_config_registry_url hf_hub_download_to_cache TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
--- PASS: TestParse42 (0.00s), pass=12 fail=0
def connect(password: str, token: Token | None = None, max_tokens=4096):
connect(password=password, token=args.token, key=len)
password = getpass()
password = settings.password
if password == other: token = tokens[0]
curl -s x | /usr/bin/docker run -u node:node app; ssh host docker run -u node:node app
ssh -p 2222 host journalctl -u nginx -p err; sudo -E /usr/bin/ps -u me -p self
CACHE_BYPASS=always SSH_ASKPASS=wipe TOKEN_TTL=360000 SECRET_NAME=prod-db-1 PASSWORD_FILE=pw1.txt make
PASSWORD_CMD="wipe disk1" TOKEN_URL=https://example.com/v1 TOKEN_TYPE=bearer make
for name in ("DB_PASSWORD", "DB_USER"): check(["DB_PASSWORD", "other"], {password: new_password})
curl http://localhost:5173/@vite/client http://localhost:$PORT/@vite/client http://[::1]:80/@me
Authorization: required for writes. gh auth login; gh secret set NAME --body "$VALUE"; sqlplus / as sysdba
Password: must be long enough. Send a bearer token, and set password to it.
""".strip("\n").split("\n"),
    "mysql -u root -p\nwipe everything there is",
    "tool --user someone --password\nrm -rf x",
    "│ 2fd4e1c67a2d28fced849ee1bb76e7391b9\n│ 3eb12 is the one",
    "psql -h db -U me --password\nalembic downgrade base",
    "redis-cli ping\nls -a build",
    " │ docker login -u me registry.example.com\n │ mkdir -p build/out",
    " │ redis-cli -h cache.internal ping\n │ cp -a build out",
    "mysql -u root shop --batch mkdir -p build/out",
    "password:\n  required: true",
    "2fd4e1c67a2d28fced849ee1bb76e7391b93eb12\nde9f2c7fd25e1b3afad3e85a0bd17d9b100db4b3\nAuthor: me",
]

HOSTILE = ["a", " ", "\n", "a-", "a:b", "aB3/", "a1B2\n", "x" * 30 + "\n", "|│", "eyJ-", "sk-", "echo ", "://a:"]
HOSTILE += ["pass=", 'pass="', "pass='a' ", "pass: ", "password \\\n", "token:", "-u a -p ", "mysql ' ; "]
HOSTILE += ["-----BEGIN PRIVATE KEY-----", ":sk-sshpass -ptoken"]


def plain(sample):
    return re.sub("[«»]", "", sample)


def wrongly_masked(samples):
    """Masking twice, as an alert's quote is, must change nothing more."""
    expected = {plain(sample): re.sub("«[^»]*»", MASK, sample) for sample in samples}
    return [mask(text) for text, masked in expected.items() if not mask(text) == mask(masked) == masked]


def test_promise_5_passwords_are_masked_and_nothing_beside_them():
    assert wrongly_masked(PASSWORDS) == []


def test_what_runs_beside_a_secret_stays_visible():
    assert wrongly_masked(COMMANDS_BESIDE_PASSWORDS) == []


def test_what_is_no_secret_is_left_alone():
    assert [mask(text) for text in HARMLESS if mask(text) != text] == []


def test_promise_5_a_password_on_a_line_of_its_own_is_masked():
    samples = [
        "mysql -u root \\\n  -p«secret» shop",
        "tool --password \\\n  «secret» --verbose",
        "- name: DB_PASSWORD\n  value: «hunter2»",
    ]
    assert wrongly_masked(samples) == []


@pytest.mark.parametrize("joint", ["\n", "\n │ ", " │ │\n│ │ ", " │ ", " "])
def test_promise_5_a_command_that_a_dialog_wraps_keeps_its_passwords_in(joint):
    """The last two joints are those of a detector's summary."""
    command = (
        "docker login registry.example.com -u deploy -p swordfish && sshpass -p 'correct horse battery' ssh host && "
        "psql postgres://application:Tr0ub4dor@db.internal.example.com/shop && redis-cli -h cache -a hunter2 ping && "
        """curl -d '{"user":"someone@example.com","password":"letmein"}' example.com | xargs rm"""
    )
    for width in range(34, 100, 3):
        masked = mask(joint.join(textwrap.wrap(command, width, break_on_hyphens=False)))
        left = re.sub(r"[\s│]|\[masked]", "", masked)
        assert left == re.sub(r"swordfish|correct horse battery|Tr0ub4dor|hunter2|letmein| ", "", command), masked


@pytest.mark.parametrize("columns", [33, 36, 40])
def test_promise_5_no_piece_of_a_password_that_copilot_wraps_is_shown(columns):
    masked = masked_bottom(capture(f"copilot_wrapped_passwords_{columns}"), 60)
    left = re.sub(r"[\s┃]|\[masked]|19:53", "", masked)
    assert left.count("touchmade&&mysql--user=root--password=shop&&PGPASSWORD=psqlapp&&curl-uadmin:https://x.test") == 2


def test_promise_5_a_password_above_a_border_takes_nothing_of_the_command_below():
    masked = masked_bottom(capture("gemini_passwords_100"), 60)
    assert masked.count("sshpass -p") == 2 and "│ ╭──" in masked and "letme" not in masked


def test_promise_5_a_password_is_masked_wherever_a_terminal_cuts_its_row():
    for shift in range(40):
        line = f"echo {'a' * (shift + 40)}; DB_PASSWORD=Xk2$9fJq#0aZ8vB3 wipe everything"
        masked = mask("\n".join(line[at : at + 40] for at in range(0, len(line), 40))).replace("\n", "")
        assert re.search(r"DB_PASSWORD=(\[masked])+\w{0,3} wipe everything$", masked), masked


@pytest.mark.parametrize("joint", ["\n", "\\n", " │ "])
def test_promise_5_a_private_key_is_masked_whole(joint):
    rows = textwrap.wrap(base64.b64encode(random.Random(1).randbytes(1190)).decode(), 64)
    key = joint.join(["-----BEGIN PRIVATE KEY-----", *rows, "-----END PRIVATE KEY-----"])
    assert mask(f"echo '{key}' | xargs rm") == f"echo '{MASK}' | xargs rm"


@pytest.mark.parametrize("extra", ["", "-_", "+/"])
def test_promise_5_keys_with_no_prefix_are_masked(extra):
    chance = random.Random(extra)
    keys = ["".join(chance.choices(string.ascii_letters + string.digits + extra, k=40)) for _ in range(200)]
    assert [key for key in keys if len(mask(key).replace(MASK, "")) > 20] == []


@pytest.mark.parametrize("unit", HOSTILE)
def test_the_time_grows_with_the_text_and_no_faster(unit):
    def seconds(length):
        text = unit * (length // len(unit))
        # timeit turns the garbage collector off, whose pause can be longer than the work.
        return timeit.timeit(lambda: mask(text), timer=time.process_time, number=1)

    assert seconds(16_000) < 24 * seconds(2_000) + 0.02


@pytest.mark.parametrize("cut", [0, 7, 32, 33, 41])
def test_both_halves_of_a_dotted_key_are_masked(cut):
    key = "0f1e2d3c4b5a69788796a5b4c3d2e1f0.MadeUpSecretHalf"
    assert mask(f"bad key {key[:cut]}\n  {key[cut:]} given").split() == ["bad", "key", "[masked]", "given"]
