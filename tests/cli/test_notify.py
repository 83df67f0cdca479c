import threading

import pytest

from notifiers.base import Notifier
from notifiers.desktop import DesktopNotifier
from tests.cli.conftest import add_program, telegram_table, write_config
from tests.support.receiver import Receiver
from tests.support.socks import SocksProxy


def notify(name, url):
    return f'[[notify]]\nname = "{name}"\nurl = "{url}"\nevents = "limit"\n'


def test_all_are_tried_at_once_whatever_their_filters(cli, bot):
    with Receiver() as slow, Receiver() as fast:
        slow.hang()

        def answer_once_the_other_is_sent():
            fast.wait_for("test")
            with slow.changed:
                slow.answer(200)
                slow.changed.notify_all()

        threading.Thread(target=answer_once_the_other_is_sent).start()
        write_config(telegram_table(bot) + notify("slow", slow.url) + notify("fast", fast.url))
        done = cli("notify", "test")
    assert done.status == 0
    assert done.output.splitlines() == [f"ok       {name:<8}  sent" for name in ("telegram", "slow", "fast")]
    assert "This is a test" in bot.sent[0]["plain"]


def test_a_failure_hides_no_other_result_and_shows_no_secret(cli, bot):
    with Receiver() as gone:
        url = f"{gone.url}/hook/Secret0123456789"
        gone.answer(404, f"nothing at\n{url}")
        write_config(telegram_table(bot) + notify("gone", url) + notify("typo", "nosuch://Secret9876543210"))
        done = cli("notify", "test")
    assert done.status == 1
    levels = [line.split()[:2] for line in done.output.splitlines()]
    assert levels == [["ok", "telegram"], ["fault", "gone"], ["fault", "typo"]]
    assert "404" in done.line("gone")
    assert "Secret" not in done.output


def test_a_plug_in_that_raises_is_one_line(cli, monkeypatch):
    class Faulty(Notifier):
        async def send(self, message):
            raise KeyError("faulty://Secret0123456789")

    monkeypatch.setattr("watcher.operations.trial_alert.notifier_for", lambda url: Faulty())
    write_config(notify("mine", "faulty://Secret0123456789"))
    assert cli("notify", "test")[:2] == (1, "fault    mine  KeyError: '[masked]'\n")


def test_having_nowhere_to_send_is_not_a_success(cli):
    done = cli("notify", "test")
    assert done.status == 1
    assert "panesitter init" in done.error


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_doctor_says_what_macos_needs_to_show_a_notification(cli, monkeypatch, platform):
    monkeypatch.setattr("notifiers.registry.DesktopNotifier", lambda: DesktopNotifier(platform))
    write_config(notify("desk", "desktop://"))
    done = cli("doctor")
    levels = [line.split()[0] for line in done.output.splitlines() if "open Script Editor" in line]
    assert (done.status, levels) == (0, ["warning"] if platform == "darwin" else [])


def test_doctor_names_a_proxy_variable_that_cannot_be_used(cli, bot, monkeypatch):
    monkeypatch.setenv("all_proxy", "socks4://me:hunter22@127.0.0.1:1")
    dead_man = f'[watch]\ndead_man_url = "{bot.url}/ping"\n'
    write_config(telegram_table(bot) + notify("hook", f"{bot.url}/in") + notify("push", "ntfy://topic") + dead_man)
    output = cli("doctor").output
    found = [line.partition(" The proxy in all_proxy")[0].split() for line in output.splitlines() if "proxy" in line]
    assert [(words[0], words[-1]) for words in found] == [
        ("fault", "hook:"),
        ("warning", "push:"),
        ("fault", "dead_man_url:"),
        ("fault", "telegram"),
    ]
    assert "hunter22" not in output


def test_init_pairs_and_doctor_checks_through_a_socks_proxy(cli, bot, monkeypatch):
    monkeypatch.setattr("watcher.operations.pairing.new_code", lambda: "ACDEFHJK")
    bot.say("ACDEFHJK")
    with SocksProxy() as proxy:
        monkeypatch.setenv("all_proxy", f"socks://{proxy.address}")
        assert cli("init", "--token", bot.token, "--api-url", bot.url, "--pair").status == 0
        assert cli("doctor").line("@sitter_test_bot").startswith("ok")
    assert len(proxy.hosts) == len(bot.calls)


def test_the_test_alert_claims_no_success_on_a_macs_desktop(cli, programs, monkeypatch):
    monkeypatch.setattr("notifiers.registry.DesktopNotifier", lambda: DesktopNotifier("darwin"))
    add_program(programs, "osascript")
    write_config(notify("desk", "desktop://"))
    done = cli("notify", "test")
    assert (done.status, done.line("open Script Editor").split()[:2]) == (0, ["warning", "desk"])
