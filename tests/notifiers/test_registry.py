import subprocess
import sys
import traceback

import pytest

from notifiers.privacy import redact
from notifiers.registry import notifier_for, secrets_in
from watcher.common import privacy
from watcher.config.load import parse_config

KEY = "s3cr3tKey0123456789"
PLUG_IN = """
from notifiers import Notifier

class Pager(Notifier):
    def __init__(self, url):
        self.url = url

    async def send(self, message):
        pass

def broken(url):
    raise RuntimeError(f"cannot use\\n{url}")
"""


@pytest.fixture
def plug_ins(tmp_path, monkeypatch):
    (tmp_path / "pager_plug_in.py").write_text(PLUG_IN)
    metadata = tmp_path / "pager-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: pager\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "[panesitter.notifiers]\n"
        "pager = pager_plug_in:Pager\nbroken = pager_plug_in:broken\nabsent = no_such_module:x\nodd = builtins:str\n"
    )
    monkeypatch.syspath_prepend(tmp_path)


def test_a_package_adds_a_scheme(plug_ins):
    assert notifier_for("pager://ops").url == "pager://ops"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("", "not a URL"),
        (f"discord.com/api/webhooks/1/{KEY}", "not a URL"),
        (f"https://hooks.example/\n{KEY}", "line break"),
        (f"https:///{KEY}", "host or port"),
        (f"https://hooks.example:{KEY}/", "host or port"),
        (f"json://[{KEY}", "host or port"),
        (f"https://discord.com/channels/1/{KEY}", "complete Discord webhook"),
        ("https://oapi.dingtalk.com/robot/send?access_token=", "complete DingTalk webhook"),
        ("https://ntfy.sh/", "a part is missing"),
        ("ntfy://", "topic"),
        (f"discord://{KEY}", "a part is missing"),
        (f"nonesuch://{KEY}", "scheme is unknown"),
        (f"broken://{KEY}", "RuntimeError: cannot use ***"),
        (f"absent://{KEY}", "no_such_module"),
        (f"odd://{KEY}", "not a Notifier"),
    ],
)
def test_a_bad_url_gets_one_line_without_its_secret(plug_ins, url, cause):
    with pytest.raises(ValueError) as caught:
        notifier_for(url)

    assert cause in str(caught.value)
    assert "\n" not in str(caught.value)
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_ordinary_words_are_not_secrets():
    assert secrets_in("desktop://") == []
    assert secrets_in("ntfy://panesitter") == ["ntfy://panesitter"]
    assert not {"discord.com", "api", "webhooks"} & set(secrets_in(f"https://discord.com/api/webhooks/1/{KEY}"))


@pytest.mark.parametrize(
    "name",
    [
        *("john.smith", "JohnSmith", "john_doe1987", "u1234567", "jürgen.müller", "my-project", "k8s-cluster-prod"),
        *("MacBookPro16", "ip-172-31-10-20", "infrastructurealerts", "log4j-monitoring", "+15551234567"),
    ],
)
def test_a_name_is_no_secret_wherever_it_stands(name):
    mail = f"mailto://{name}:correct-horse@{name}:587/{name}@example.com?from={name}&keyword={name}"
    assert secrets_in(mail) == [mail, "correct-horse"]
    for url in (f"ntfy://{name}", f"ntfys://{name}/{name}"):
        assert secrets_in(url) == [url]
    assert set(secrets_in(f"https://ntfy.sh/{name}")) == {f"https://ntfy.sh/{name}", f"ntfy.sh/{name}"}
    assert name not in secrets_in(f"sendgrid://{KEY}:{name}@example.com")


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("mailto://example.com?user=me&pass={}", "correct-horse"),
        ("json://hooks.example?+X-Api-Key={}", "correct-horse"),
        ("twist://{}:me@example.com", "correct-horse"),
        ("gotify://push.example/{}", "Abe.dog-Fix_cat"),
        ("json://hooks.example?+Authorization=Bearer%20{}", KEY),
        ("tgram://123456789:{}/42", "AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw"),
        ("pbul://{}", "o.Zq3XkP9vTb2LmW7cRy5NdH8s"),
        ("ntfys://{}@ntfy.example/agents", "tk_7eevizlsiwf9yi4uxsrs83r4352o0"),
        ("ntfy://{}", "agents-x7Kq9ZpL"),
        ("feishu://{}", "8a6f0c2e-41d7-4b9a-a3c5-7e2d90b1f644"),
    ],
)
def test_promise_5_a_password_or_key_is_secret_by_itself(form, secret):
    assert secret in secrets_in(form.format(secret))


def test_an_error_that_echoes_the_request_shows_no_topic():
    assert redact("cannot POST /in/my-project", "https://hooks.example/in/my-project") == "cannot POST /***"


def test_a_name_in_a_url_costs_no_variable_and_is_not_masked(monkeypatch):
    monkeypatch.setattr(privacy, "_secrets", set())
    kept = {"HOME": "/home/john.smith", "USER": "john.smith", "PATH": "/src/my-project/bin:/bin"}
    for name, value in (kept | {"SMTP": "correct-horse"}).items():
        monkeypatch.setenv(name, value)
    parse_config('notify = [{url = "mailto://john.smith:correct-horse@gmail.com"}, {url = "ntfy://my-project"}]')

    assert kept.items() <= privacy.child_environment().items() and "SMTP" not in privacy.child_environment()
    assert privacy.mask("john.smith, my-project, correct-horse") == "john.smith, my-project, [masked]"


def test_a_password_is_secret_in_both_spellings():
    assert {"p%40ss", "p@ss"} <= set(secrets_in("mailto://me:p%40ss@mail.example"))


def test_making_notifiers_imports_nothing_heavy():
    script = """
import sys
from notifiers.registry import notifier_for
from notifiers.telegram import TelegramNotifier

TelegramNotifier("1:a", "1"), notifier_for("discord://1/a"), notifier_for("desktop://")
print(sorted({"apprise", "detectors", "httpx", "requests", "telegram", "watcher"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
