"""The hub's bot, with the buttons of its hosts' alerts."""

import os
import signal
import time

import pytest

from tests.hosts.conftest import at_hub, known_at_hub
from tests.quota.support import feed
from tests.records.files import ClaudeFiles, call, prompt, result, said
from tests.support.receiver import Receiver
from tests.support.waiting import until
from tests.support.world import limit
from tests.watching.test_projects import project
from watcher.operations import alerts

pytestmark = pytest.mark.slow


def test_a_shared_limit_a_mute_and_the_queue_with_one_name_on_three_machines(world, far, machines, telegram):
    box = machines("box")
    here, there, third = world.agent("work"), far.agent("work"), box.agent("work")
    far.watch(), box.watch()
    world.watch(telegram, hosts=[far.entry, box.entry])
    known_at_hub("far/work", state="idle"), known_at_hub("box/work", state="idle")
    assert "name one of local/work, box/work, far/work" in telegram.ask("/mute work 1h")["plain"]
    for name in ("local/work", "far/work", "box"):
        telegram.ask(f"/mute {name} 1h")
    assert {each.name for each in at_hub(alerts.mutes())} == {"work", "far/work", "box/*"}

    stop = limit(3600)
    for agent, name in ((here, "work"), (there, "far/work"), (third, "box/work")):
        agent.turn(stop)
        known_at_hub(name, state="limited")
    assert list(telegram.ask("/send work later")["buttons"]) == ["work", "box/work", "far/work"]
    for name in ("local", "far", "box"):
        telegram.ask(f"/queue {name}/work for {name}")
    left = telegram.choose(telegram.ask("/queue"), "Remove box/1")
    assert list(left["buttons"]) == ["Remove 1", "Remove far/1"]
    world.run("queue", "remove", "local/1")
    assert "had left the queue already" in telegram.choose(left, "Remove 1")["plain"]
    assert not any("hit a usage limit" in each["plain"] for each in telegram.sent)

    telegram.ask("/mute far/work off")
    alert = telegram.wait_for("work on far: hit a usage limit")
    telegram.ask("/mute box off")
    telegram.wait_for("far/work, box/work: hit a usage limit", among=telegram.edits)
    until(lambda: len(at_hub(alerts.agents_in_message(alert["message_id"]))) == 2)
    assert "box/work: " in telegram.choose(telegram.choose(alert, "Don't resume"), "box/work")["plain"]
    known_at_hub("box/work", held=True)
    with box.down():
        known_at_hub("box/work", lost=True)
        telegram.choose(telegram.choose(alert, "Resume now"), "All of them")
        assert there.wait_for_prompts(2) == ["continue", "for far"]
        telegram.wait_for("box/work: Refused: box is lost")
        assert "/queue" not in telegram.ask("/send box/work hello")["plain"]
    assert here.prompts == third.prompts == []


def test_the_buttons_of_a_dialog_a_question_a_plan_and_an_answer(world, far, telegram):
    here, agent = world.agent("work"), far.agent("work")
    with far.here():
        records = ClaudeFiles(agent.pid).holds(prompt("go", time.time()))
    far.watch()
    world.watch(telegram, hosts=[far.entry])
    known_at_hub("far/work", state="idle")

    def opens(tool, given, step, waits_for="input needed"):
        records.holds(call(tool, given, id=tool, at=time.time())).is_("waiting", waits_for, time.time())
        agent.show({"permission": step})

    def closes(tool, keys):
        until(
            lambda: agent.keys_in_dialogs == ["\x1b"] * keys, explain=lambda: (agent.keys, telegram.sent[-1]["plain"])
        )
        records.holds(result(tool, time.time())).is_("idle", since=time.time())

    question = {"question": "Where?", "options": [{"label": "Here"}, {"label": "There"}]}
    opens("AskUserQuestion", {"questions": [question]}, "Where?")
    alert = telegram.wait_for("work on far: asks a question")
    assert "`panesitter answer far/work ANSWER" in world.run("answer", "far/work").stdout
    agent.script({"answer": (answer := "It is there. " * 200 + "The end.")})
    telegram.press(alert, "There")
    closes("AskUserQuestion", 1)
    assert agent.wait_for_prompts(1)[0].endswith('option 2, "There".')
    records.holds(said(answer, at=time.time()))
    finished = telegram.wait_for("work on far: finished")
    assert answer in telegram.choose(finished, "Whole answer")["plain"]

    opens("Bash", {"command": "rm x"}, "rm x", "permission prompt")
    alert = telegram.wait_for("work on far: asks for permission")
    assert alert["plain"].endswith(f"ssh -t far 'tmux -S {far.socket} attach -t work'")
    assert "Do you want to proceed?" in telegram.choose(alert, "Show screen")["plain"]
    assert "/queue far/work TEXT" in telegram.ask("yes", reply_to=alert)["plain"]
    until(lambda: "try again in a moment" not in telegram.choose(alert, "Dismiss")["plain"])  # after the last keys
    closes("Bash", 2)
    telegram.wait_for("✓ work on far: asks for permission", among=telegram.edits)

    plan = call("ExitPlanMode", {"plan": "1. Dig."}, at=time.time())
    records.holds(plan).is_("waiting", "permission prompt", time.time())
    known_at_hub("far/work", state="needs_input")
    assert "1. Dig." in telegram.ask("/plan far/work")["plain"] and here.keys == []


def test_the_buttons_that_compact_and_restart(world, far, telegram):
    agent = far.agent("work", shell=True, session_id="abc")
    far.watch(projects=[project(far, agent, folder=".")])
    world.watch(telegram, hosts=[far.entry])
    known_at_hub("far/work", state="idle")
    agent.turn({"stop": "Context limit reached · /compact or /clear to continue", "work": 0})
    telegram.press(telegram.wait_for("work on far: needs you: its context is full"), "Compact and continue")
    assert agent.wait_for_prompts(1)[0] == "/compact"
    os.kill(agent.pid, signal.SIGKILL)
    reply = telegram.choose(telegram.wait_for("work on far: the agent crashed or was killed"), "Restart")["plain"]
    assert "Reopened the conversation of far/work" in reply and agent.starts == [[], ["--resume", "abc"]]


def test_the_reserve_and_a_destination_that_the_host_has_too(world, far, telegram):
    here, agent = world.agent("work"), far.agent("work")
    with far.here():
        feed(time.time(), 92, time.time() + 86400, "seven_day")
    with Receiver() as shared, Receiver() as hubs_own:
        far.watch(quota={"reserve": 10}, notify=[{"url": shared.url}])
        world.watch(telegram, hosts=[far.entry], notify=[{"url": shared.url}, {"url": hubs_own.url}])
        known_at_hub("far/work", state="idle")
        assert "`panesitter queue use-reserve far/1`" in world.run("send", "far/work", "first").stdout
        alert = telegram.wait_for("use-reserve far/1")

        def told(receiver):
            return [each for each in receiver.requests if b"use-reserve" in each.body]

        until(lambda: told(shared) and told(hubs_own))
        telegram.press(alert, next(iter(alert["buttons"])))
        assert agent.wait_for_prompts(1) == ["first"] and here.prompts == []
        assert len(told(shared)) == len(told(hubs_own)) == 1
