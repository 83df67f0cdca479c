"""Only the owner is heard, and only what they say now."""

import signal
import time

import pytest

GROUP, OWNER, STRANGER = "-1001", 4242, 666


def answered(telegram):
    return {message["reply_parameters"]["message_id"] for message in telegram.sent if "reply_parameters" in message}


def test_strangers_edits_forwards_and_old_commands_do_nothing_and_nothing_runs_twice(world, telegram):
    agent = world.agent("work")
    old = telegram.say("/send work from yesterday", date=time.time() - 20 * 3600)
    telegram.say("/pause", date=time.time() - 600)
    watcher = world.watch(telegram)
    report = telegram.answer_to(old)["plain"]
    assert "Not run: 2 old messages" in report and "20h ago: /send work from yesterday" in report

    unheard = [
        telegram.say("/send work stranger", user_id=STRANGER),
        telegram.say("/help", user_id=STRANGER),
        telegram.say("/send work in another chat", chat_id=GROUP),
    ]
    question = telegram.ask("/send hello")
    telegram.press(question, "work", user_id=STRANGER)
    assert "an edit" in telegram.ask("/send work edited", edited=True)["plain"]
    assert "forwarded" in telegram.ask("/send work forwarded", forwarded=True)["plain"]
    photo = {"text": None, "photo": [{"file_id": "a", "file_unique_id": "a", "width": 1, "height": 1}]}
    assert "only text" in telegram.ask("", fields=photo)["plain"]
    assert not answered(telegram) & {message["message_id"] for message in unheard}
    assert (agent.keys, telegram.answers, world.wait_for_status("work").paused) == ([], [], False)

    telegram.fail("sendMessage", 502, "Bad Gateway", times=None)
    cut_off = telegram.say("just once")
    agent.wait_for_prompts(1)
    watcher.stop(signal.SIGKILL)
    telegram.recover()
    telegram.redeliver()
    world.start_watcher()
    assert "stopped before it had answered" in telegram.answer_to(cut_off)["plain"]
    telegram.ask("/status")
    assert agent.prompts == ["just once"]
    assert ["Not run" in message["plain"] for message in telegram.sent].count(True) == 1


def test_in_a_group_only_owners_in_the_topic_are_heard(bot_alone, telegram):
    here = {"chat_id": GROUP, "topic": 7}
    with bot_alone(chat_id=GROUP, owners=[OWNER], topic=7):
        remark = telegram.say("lunch?", user_id=STRANGER, **here)
        telegram.say("/help", user_id=STRANGER, **here)
        telegram.say("/help", chat_id=GROUP, topic=8)
        telegram.say("/help", chat_id=GROUP)
        telegram.say("/help")
        telegram.say("/help@other_bot", **here)
        telegram.say("yes", fields={"reply_to_message": remark}, **here)
        telegram.say("/help", fields={"sender_chat": {"id": int(GROUP), "type": "supergroup"}}, **here)
        answer = telegram.ask("/status@Sitter_Test_Bot", **here)
        assert (answer["chat_id"], answer["message_thread_id"]) == (GROUP, 7)
        assert "No agents yet" in answer["plain"] and "⚠ No watcher is running" in answer["plain"]
        assert telegram.ask("plain text", **here)["plain"].startswith("Refused: no agent is being watched")
    assert len(telegram.sent) == 2


def test_a_group_that_becomes_a_supergroup_is_followed(bot_alone, telegram):
    with bot_alone(chat_id="-5", owners=[OWNER]):
        telegram.say("", chat_id="-5", fields={"text": None, "migrate_to_chat_id": int(GROUP)})
        answer = telegram.ask("/help", chat_id=GROUP, topic=3)
    assert (answer["chat_id"], answer["message_thread_id"]) == (GROUP, 3)


@pytest.mark.slow
def test_status_says_why_a_group_is_not_heard_and_send_only_never_polls(world, telegram):
    telegram.chats.add(GROUP)
    agent = world.agent("work")
    watcher = world.watch(telegram, telegram={"chat_id": GROUP, "send_only": True})
    agent.turn({"permission": "touch x", "work": 0})
    assert telegram.wait_for("asks for permission")["buttons"] == {}
    assert {method for method, _ in telegram.calls} == {"sendMessage"}

    world.configure(telegram, telegram={"chat_id": GROUP})
    telegram.say("/help", chat_id=GROUP)
    watcher.wait_for(f"user_id={OWNER}")
    assert "all commands are ignored" in world.run("status").stdout
    assert not answered(telegram)

    telegram.fail("getUpdates", 401, "Unauthorized", times=None)
    watcher.wait_for("hears no commands")
    for command in ("status", "doctor"):
        assert "hears no commands: Telegram does not accept the bot token" in " ".join(
            world.run(command).stdout.split()
        )
    telegram.recover()
    watcher.wait_for("hearing Telegram again")
    assert telegram.token not in watcher.output
