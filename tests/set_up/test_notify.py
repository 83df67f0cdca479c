import threading

from notifiers.base import Notifier
from tests.set_up.conftest import telegram_table, write_config
from tests.support.receiver import Receiver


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
