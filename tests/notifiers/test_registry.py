import subprocess
import sys
import traceback

import pytest

from notifiers.registry import notifier_for, secrets_in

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
