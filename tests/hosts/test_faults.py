"""Real watchers at both ends, with a process stopped or killed."""

import signal
import sqlite3
from contextlib import closing

import pytest

from tests.hosts.conftest import at_hub, known_at_hub
from tests.support.waiting import until
from tests.support.world import limit
from watcher.common import paths
from watcher.operations import agents, answers, history, queue, report, screens
from watcher.wording import say

pytestmark = pytest.mark.slow

KEY = "sk-ant-api03-abcdefghijklmnopqrstuvwxyz"
HOOK = "http://127.0.0.1:9/hooks/only-this-host-knows"


def told(telegram, words):
    return [message for message in telegram.sent if words in message["plain"]]


def test_what_stands_is_told_once_whichever_watcher_keeps_the_link(world, far, telegram):
    limited, asking, last = far.agent("limited"), far.agent("asking"), far.agent("last")
    host = far.watch()
    limited.turn(limit(3600))
    asking.turn({"permission": "git push"})
    host.wait_for("alert session=limited")
    host.wait_for("alert session=asking")
    hub = world.watch(telegram, hosts=[far.entry])
    telegram.wait_for("hit a usage limit", 30)
    telegram.wait_for("git push", 30)
    hub.stop()
    host.stop(signal.SIGKILL)
    far.start_watcher()
    world.start_watcher()
    last.turn({"permission": "make last"})
    telegram.wait_for("make last", 30)
    assert len(told(telegram, "hit a usage limit")) == len(told(telegram, "git push")) == 1


@pytest.mark.parametrize("stage", ["on the link", "stored"])
def test_promise_4_a_hub_that_is_killed_loses_no_alert_of_its_host(world, far, telegram, stage):
    asking = {name: far.agent(name) for name in ("api", "docs", "shop", "site", "web")}
    host = far.watch()
    hub = world.watch(telegram, hosts=[far.entry])
    known_at_hub("far/api", state="idle")
    telegram.fail("sendMessage", 502, "Bad Gateway", times=None)
    if stage == "on the link":
        hub.process.send_signal(signal.SIGSTOP)
    for name, agent in asking.items():
        agent.turn({"permission": f"make {name}"})
    for name in asking:
        host.wait_for(f"alert session={name}")
    if stage == "stored":
        hub.wait_for("cannot deliver alerts")
    hub.stop(signal.SIGKILL)
    telegram.recover()
    world.start_watcher()
    for name in asking:
        assert "asks for permission" in telegram.wait_for(f"make {name}", 30)["plain"]


def test_a_request_is_refused_while_the_hubs_watcher_is_suspended_and_not_run_later(world, far):
    agent = far.agent("work")
    far.watch()
    hub = world.watch(hosts=[far.entry])
    status = known_at_hub("far/work", state="idle")
    hub.process.send_signal(signal.SIGSTOP)
    refused = at_hub(queue.send(status.id, "refused", "cli", queue.SendMode.QUEUE))
    hub.process.send_signal(signal.SIGCONT)
    assert "nothing was sent" in say(refused.text)
    until(lambda: world.run("send", "far/work", "later").returncode == 0)
    assert agent.wait_for_prompts(1) == ["later"]


def test_mutual_hubs_pass_nothing_on_and_an_agents_secrets_stay_on_its_host(world, far, machines, telegram):
    other, agent = machines("other"), far.agent("work")
    other.agent("api")
    far.watch(hosts=[other.entry], notify=[{"url": HOOK, "events": ["gone"]}])
    other.watch(hosts=[far.entry])
    world.watch(telegram, hosts=[far.entry, other.entry])
    known_at_hub("other/api")
    agent_id = known_at_hub("far/work", state="idle").id
    agent.turn({"answer": f"{KEY} {HOOK}", "work": 1})
    agent.wait_for("Worked for")
    known_at_hub("far/work", state="idle")
    crossed = [at_hub(answers.last(agent_id, masked=False))]
    agent.turn({"permission": f"curl -d {KEY}"})
    telegram.wait_for("curl", 30)
    calls = screens.look(agent_id), screens.snapshot(agent_id), history.of_agent(agent_id), report.report()
    crossed += map(at_hub, calls)
    with closing(sqlite3.connect(paths.state_file())) as db:
        seen = repr([crossed, telegram.sent, *db.iterdump()])
    assert "[masked]" in crossed[0].text and KEY[:20] not in seen and "only-this-host" not in seen
    assert sorted(each.name for each in at_hub(agents.list_agents())) == ["far/work", "other/api"]
    assert len(told(telegram, "curl")) == 1
