import os
import re
import shlex
import threading

import pytest

from tests.cli.conftest import add_program, telegram_table, write_config
from tests.support.waiting import until
from tests.support.world import PANESITTER
from watcher.common import paths
from watcher.config.live import LiveConfig
from watcher.config.load import load_config, parse_config
from watcher.config.model import Config
from watcher.operations import pairing
from watcher.operations.init.template import TEMPLATE
from watcher.operations.watch import background_tasks
from watcher.store.locks import try_task_lock

CODE = "ACDE3479"


@pytest.fixture
def init(cli, bot, monkeypatch):
    """`init` with the token piped in, and a code that the test knows."""
    monkeypatch.setattr(pairing, "new_code", lambda: CODE)
    monkeypatch.setattr(pairing, "_PAUSE", 0.01)
    return lambda *flags: cli("init", "--api-url", bot.url, "--token", "-", *flags, stdin=f" {bot.token}\r\n")


def watchers_lock():
    """As a watcher holds it while it reads the bot's messages."""
    [name] = [each.name for each in background_tasks(LiveConfig(), "", None, web=False) if "telegram" in each.name]
    return try_task_lock(name)


@pytest.mark.slow
def test_the_wizard_on_a_terminal(world, bot, programs, home):
    add_program(programs, "codex", f"echo > {home}/ran")
    world.agent("work")
    command = shlex.join([*PANESITTER, "init", "--api-url", bot.url])
    world.tmux("new-session", "-d", "-s", "init", "-x", 150, "-y", 50, f'{command}; echo "status $?"; read end')

    def screen():
        return world.tmux("capture-pane", "-p", "-t", "=init:")

    for number, answer in enumerate(["oops", bot.token], 1):
        until(lambda number=number: screen().count("Bot token") == number, explain=screen)
        world.tmux("send-keys", "-t", "=init:", answer, "Enter")
    bot.say(until(lambda: re.search(r"/start@sitter_test_bot \w{8}", screen()), explain=screen)[0])
    until(lambda: "status 0" in screen(), explain=screen)

    for text in ("on PATH: codex", "in tmux: work (claude)", "not a bot token", "panesitter service install"):
        assert text in screen()
    assert bot.token.partition(":")[2] not in screen()
    assert not (home / "ran").exists()
    assert (load_config().telegram.token, load_config().telegram.chat_id) == (bot.token, bot.chat_id)
    assert [message["chat_id"] for message in bot.sent] == [bot.chat_id]


def test_a_script_gets_a_private_commented_config(init, bot, home):
    done = init("--chat-id", bot.chat_id, "--session", "work", "--command", "codex")
    assert done.status == 0, done
    config = load_config()
    assert (config.telegram.token, config.telegram.api_url, config.watch.command) == (bot.token, bot.url, "codex")
    assert [(session.name, session.cwd) for session in config.sessions] == [("work", home)]
    assert paths.config_file().stat().st_mode & 0o777 == 0o600
    assert {line for line in TEMPLATE.splitlines() if "#" in line} <= set(paths.config_file().read_text().splitlines())
    assert [method for method, _ in bot.calls] == ["getMe", "sendMessage"]
    before = paths.config_file().read_text()
    assert init("--session", "work", "--no-test").status == 0
    assert (paths.config_file().read_text(), len(bot.sent)) == (before, 1)


def test_the_template_states_the_real_defaults():
    assert parse_config(re.sub(r"^# (\w+ = )", r"\1", TEMPLATE, flags=re.M)) == Config()
    assert parse_config(TEMPLATE.replace("#   ", "")).sessions[0].name == "work"


def test_only_the_message_with_the_code_counts(init, bot):
    bot.say("/start", user_id=1)
    bot.say("/start WRONG123", user_id=2)
    bot.say(f"is it {CODE} or what", user_id=3)
    bot.say(CODE, user_id=4, forwarded=True)
    bot.say(CODE, user_id=5, edited=True)
    bot.say(f" {CODE.lower()} ")
    assert init("--pair").status == 0
    assert (load_config().telegram.chat_id, load_config().telegram.owners) == (bot.chat_id, ())
    assert [message["chat_id"] for message in bot.sent] == [bot.chat_id]
    assert [parameters.get("offset") for method, parameters in bot.calls if method == "getUpdates"] == [None, 1006]


def test_a_group_records_its_owner_and_topic_until_it_is_replaced(init, bot):
    bot.say(f"/start@sitter_test_bot {CODE}", chat_id=-100500, user_id=77, topic=9)
    assert init("--pair").status == 0
    assert init().status == 0
    saved = load_config().telegram
    assert (saved.chat_id, saved.topic, saved.owners) == ("-100500", 9, (77,))
    assert bot.sent[0]["message_thread_id"] == 9

    bot.say(f"/start {CODE}")
    assert init("--pair").status == 0
    saved = load_config().telegram
    assert (saved.chat_id, saved.topic, saved.owners) == (bot.chat_id, None, ())


def test_an_anonymous_admin_is_not_made_the_owner(init, bot):
    bot.say(CODE, chat_id=-100500, user_id=1087968824)["sender_chat"] = {"id": -100500, "type": "supergroup"}
    bot.say(CODE, chat_id=-100500, user_id=77)
    assert "under your own name" in init("--pair").output
    assert load_config().telegram.owners == (77,)


@pytest.mark.parametrize(("status", "text"), [(409, "Conflict: terminated by other getUpdates"), (502, "Bad Gateway")])
def test_a_passing_failure_is_ridden_out(init, bot, status, text):
    bot.fail("getUpdates", status, text, times=2)
    bot.say(CODE)
    assert init("--pair").status == 0


@pytest.mark.parametrize(
    ("method", "status", "text", "said"),
    [
        ("getUpdates", 409, "Conflict: terminated by other getUpdates request", "--send-only"),
        ("getUpdates", 409, "Conflict: can't use getUpdates method while webhook is active", "go to a webhook"),
        ("getMe", 401, "Unauthorized", "@BotFather"),
        ("sendMessage", 403, "Forbidden: bot was blocked by the user", "unblock"),
    ],
)
def test_a_lasting_failure_saves_nothing(init, bot, method, status, text, said):
    bot.fail(method, status, text, times=None)
    bot.say(CODE)
    done = init("--pair")
    assert said in done.error
    assert bot.token not in done.output + done.error
    assert not paths.config_file().exists()


def test_a_code_that_never_comes(init):
    assert "did not arrive" in init("--pair", "--wait", "50ms").error


def test_no_code_is_shown_while_a_watcher_would_take_it(init, bot):
    lock = watchers_lock()
    done = init("--pair", "--wait", "50ms")
    assert "service stop" in done.output
    assert "still runs" in done.error
    assert CODE not in done.output
    assert "getUpdates" not in dict(bot.calls)
    lock.release()


def test_a_watcher_that_starts_meanwhile_cannot_take_the_code(init, bot):
    taken = []

    def meanwhile():
        until(lambda: "getUpdates" in dict(bot.calls))
        taken.append(watchers_lock())
        bot.say(CODE)

    threading.Thread(target=meanwhile).start()
    assert init("--pair").status == 0
    assert taken == [None]
    assert watchers_lock()


def test_an_existing_file_keeps_its_comments_and_its_link(init, bot, home):
    real = home / "dotfiles.toml"
    real.write_bytes('\ufeff# für mich\r\n[telegram]\r\ntoken = "old" # mine\r\n[resume]\r\nmargin = 5\r\n'.encode())
    paths.config_file().parent.mkdir(parents=True)
    paths.config_file().symlink_to(real)
    assert init("--chat-id", bot.chat_id).status == 0
    assert paths.config_file().is_symlink()
    assert real.read_text(encoding="utf-8").startswith(f'# für mich\n[telegram]\ntoken = "{bot.token}" # mine\n')
    assert load_config().resume.margin == 5


@pytest.mark.parametrize("text", ["telegram.send_only = true", "telegram = {send_only = true}", "# only this"])
def test_other_spellings_of_a_table_are_edited_too(init, bot, text):
    write_config(text)
    assert init("--chat-id", bot.chat_id, "--session", "a", "--session", "b").status == 0
    config = load_config()
    assert (config.telegram.token, config.telegram.send_only) == (bot.token, "send_only" in text)
    assert [session.name for session in config.sessions] == ["a", "b"]


def test_a_second_run_offers_what_is_there(cli, bot):
    write_config(telegram_table(bot))
    done = cli("init", stdin="\n\n", terminal=True)
    assert f"Keep sending to chat {bot.chat_id}?" in done.output
    assert (done.status, len(bot.sent)) == (0, 1)


def test_telegram_can_be_skipped_even_without_tmux(cli, programs):
    (programs / "tmux").unlink()
    done = cli("init", "--no-telegram", "-L", "mine")
    for text in ("tmux is not on PATH", "only printed", "panesitter watch -L mine"):
        assert text in done.output
    assert load_config() == Config()


def test_a_variable_that_overrides_what_was_saved_is_named(init, bot, monkeypatch):
    monkeypatch.setenv("TELEGRAM_CHAT_ID", "5")
    assert "wins over the file" in init("--chat-id", bot.chat_id).line("TELEGRAM_CHAT_ID")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "--no-telegram"),
        (["--token", "1:a"], "--chat-id"),
        (["--token", "-"], "--token: it is empty"),
        (["--token", "hunter2hunter2"], "--token: this is not a bot token"),
        (["--token", "1:a", "--chat-id", "me"], "--chat-id: this is not a chat id"),
        (["--no-telegram", "--session", "a.b"], "--session: tmux cannot keep"),
        (["--no-telegram", "--pair"], "leave one out"),
        (["--api-url", "localhost"], "--api-url: give an address"),
        (["--wait", "soon"], "--wait: 'soon' is not a duration"),
    ],
)
def test_missing_or_bad_flags_are_one_line(cli, bot, flags, said):
    done = cli("init", "--api-url", bot.url, *flags)
    assert (done.status, done.output, bot.calls) == (1, "", [])
    assert said in done.error
    assert "hunter2" not in done.error
    assert not os.path.lexists(paths.config_file())


@pytest.mark.parametrize("text", ["[watch", "[watch]\nintervall = 1"])
def test_a_broken_config_is_reported_before_any_work(init, bot, text):
    write_config(text)
    assert "config.toml" in init("--chat-id", bot.chat_id).error
    assert (bot.calls, paths.config_file().read_text()) == ([], text)
