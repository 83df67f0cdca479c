"""A link that is lost, held up or cut: what the hub shows, what it alerts, and what it never does twice."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from tests.hosts.bench import Bench, beat
from tests.support.waiting import eventually
from watcher.common import paths
from watcher.common.times import HOUR, doubled
from watcher.hosts import alerts, connection, link, protocol
from watcher.operations import agents, health, queue, turns
from watcher.operations import link as host_end
from watcher.store import agents as stored_agents
from watcher.store import hosts, hubs, prompts
from watcher.wording import say


@pytest.fixture
async def hub(home, monkeypatch):
    bench = Bench(home, monkeypatch)
    yield bench
    await bench.close()


@pytest.fixture
async def linked(hub):
    await hub.start()
    await hub.linked()
    return hub


def send(hub, text="go"):
    return hub.run(queue.send(hub.far.agent.id, text, "cli", queue.SendMode.QUEUE))


def queued(hub):
    return [prompt.text for prompt in prompts.waiting(hub.far.db)]


async def all_alerts(hub):
    """Once a last one has come through."""
    hub.far.alert("is the last")
    await hub.told("is the last")
    return [title.partition(": ")[2] for title in hub.phone.titles[:-1]]


async def test_a_lost_host_is_shown_with_its_age_refused_and_alerted_once_across_a_restart(linked, monkeypatch):
    hub, before = linked, time.time()
    monkeypatch.setattr(link, "ALERT_AFTER", 0)
    hub.far.go_down()
    await hub.told("has lost far")
    [status] = await hub.run(agents.list_agents())
    assert (status.name, status.state, status.lost) == ("far/work", "unknown", True) and status.since <= before
    assert "far is lost, last heard from" in say((await send(hub)).text)
    await hub.start()
    tries = len(hub.far.logins)
    await eventually(lambda: len(hub.far.logins) > tries + 2)
    hub.far.refusal = ""
    await eventually(lambda: hub.phone.edited)
    assert await all_alerts(hub) == ["has lost far"] and "It is back" in hub.phone.edited[0].body
    assert queued(hub) == []


async def test_retries_back_off_to_a_minute(hub, monkeypatch):
    waits = []
    monkeypatch.setattr(link, "doubled", lambda *arguments: waits.append(doubled(*arguments)) or 0)
    hub.far.refusal = "ssh: connect to host far port 22: No route to host"
    await hub.start()
    await eventually(lambda: len(waits) >= 10)
    assert waits[:10] == [0.25, 0.5, 1, 2, 4, 8, 16, 32, 60, 60]


async def test_a_host_with_no_watcher_is_alerted_until_one_runs(hub, monkeypatch):
    monkeypatch.setattr(link, "ALERT_AFTER", 0)
    beat(hub.far.db, pid=None)
    await hub.start()
    await hub.told("finds no watcher on far")
    beat(hub.far.db)
    await eventually(lambda: hub.phone.edited)


async def test_a_host_whose_watcher_has_stalled_is_alerted_until_it_looks_again(hub, monkeypatch):
    monkeypatch.setattr(link, "ALERT_AFTER", 0)
    beat(hub.far.db, overdue_after=-1)
    await hub.start()
    await hub.told("finds the watcher on far stuck")
    beat(hub.far.db)
    await eventually(lambda: hub.phone.edited)
    assert "It is back" in hub.phone.edited[0].body


async def test_each_new_trouble_of_a_host_has_its_own_alert_which_closes_the_one_before(hub, monkeypatch):
    monkeypatch.setattr(link, "ALERT_AFTER", 0)
    beat(hub.far.db, overdue_after=-1)
    await hub.start()
    await hub.told("stuck")
    beat(hub.far.db, pid=None)
    await hub.told("finds no watcher")
    hub.far.go_down()
    await hub.told("has lost far")
    await eventually(lambda: len(hub.phone.edited) == 2)
    assert all("another fault" in each.body for each in hub.phone.edited)


async def test_a_link_that_drops_for_a_moment_leaves_the_alert_about_its_watcher_alone(hub, monkeypatch):
    monkeypatch.setattr(link, "ALERT_AFTER", 0)
    beat(hub.far.db, pid=None)
    await hub.start()
    await hub.told("finds no watcher")
    monkeypatch.setattr(link, "ALERT_AFTER", 3600)
    standing = hub.host().alerted
    hub.far.go_down()
    await hub.lost("Connection refused")
    hub.far.refusal = ""
    await hub.linked()
    assert hub.host().alerted == standing != ""


async def test_a_lost_host_that_is_removed_is_forgotten_and_its_alert_closed(linked, monkeypatch):
    monkeypatch.setattr(link, "ALERT_AFTER", 0)
    linked.far.go_down()
    await linked.told("has lost far")
    linked.machine("other")
    await linked.start(other="other")
    await eventually(lambda: linked.phone.edited)
    assert list(hosts.load(linked.db)) == ["other"] and hosts.owners(linked.db, linked.far.agent.id) == []


async def test_another_program_that_goes_on_printing_does_not_hide_a_dead_link(linked, monkeypatch):
    monkeypatch.setattr(connection, "_SILENCE", 0.1)
    linked.far.refusal, login = "down", linked.far.logins[0]
    await eventually(lambda: login.write(b"You have mail\n") or login.ended)


async def test_a_host_that_answers_but_lists_nothing_is_lost(hub, monkeypatch):
    monkeypatch.setattr(link, "_LISTS_WITHIN", 0.05)
    hub.far.holds = lambda line: b'"follow"' in line
    await hub.start()
    await hub.lost("lists no agents")


async def test_nothing_is_sent_to_a_host_that_does_not_answer_a_ping(linked, monkeypatch):
    monkeypatch.setattr(connection, "_PROBE", 0.05)
    monkeypatch.setattr(connection, "monotonic", lambda: time.monotonic() + 2)
    linked.far.holds = lambda line: True
    assert "nothing was sent" in say((await send(linked)).text)
    assert not any(b'"request"' in line for line in linked.far.logins[0].held)


async def test_a_request_that_was_held_up_on_its_way_is_not_run(linked, monkeypatch):
    linked.far.holds, login = lambda line: b'"request"' in line, linked.far.logins[0]
    sending = asyncio.create_task(send(linked))
    await eventually(lambda: login.held)
    monkeypatch.setattr(host_end, "time", SimpleNamespace(time=lambda: time.time() + 11))
    login.release()
    assert "was not run" in say((await sending).text)
    assert queued(linked) == []


async def test_a_request_whose_answer_is_cut_off_is_not_sent_again(linked):
    linked.far.rewrite = lambda data: b"" if b'"response"' in data else data
    sending = asyncio.create_task(send(linked))
    await eventually(lambda: queued(linked))
    linked.far.logins[0].end()
    assert "may have been done" in say((await sending).text)
    assert await all_alerts(linked) == [] and queued(linked) == ["go"]


async def test_a_wait_ends_on_the_host_even_if_it_is_abandoned_as_it_arrives(linked, monkeypatch):
    monkeypatch.setattr(host_end, "_MOST_AT_ONCE", 1)
    # As from Python 3.12, whose wait_for lets no other task run between two lines that have arrived.
    monkeypatch.setattr(asyncio, "wait_for", lambda awaited, _: awaited)
    linked.far.logins[0].end()
    await all_alerts(linked)
    await send(linked)
    linked.far.holds, login = lambda line: b'"ping"' not in line, linked.far.logins[-1]
    waiting = asyncio.create_task(linked.run(turns.wait(linked.far.agent.id, 1)))
    await eventually(lambda: any(b'"request"' in line for line in login.held))
    waiting.cancel()
    await eventually(lambda: any(b'"abandon"' in line for line in login.held))
    login.release()
    assert (await linked.run(health.health().on("far"))).running


async def test_alerts_wait_for_the_link_and_one_whose_cause_has_passed_is_dropped(linked):
    linked.far.go_down()
    linked.far.alert("stands", cause="a")
    linked.far.alert("has passed", cause="b")
    hubs.resolve(linked.far.db, "b", "resumed")
    linked.far.refusal = ""
    await linked.told("stands")
    assert await all_alerts(linked) == ["stands"]


async def test_an_alert_whose_receipt_was_lost_is_taken_once(linked):
    linked.far.holds = lambda line: b'"taken"' in line
    linked.far.alert("finished")
    await linked.told("finished")
    linked.far.holds = lambda line: False
    await linked.start()
    await eventually(lambda: not linked.far.untaken)
    assert await all_alerts(linked) == ["finished"]


async def test_a_host_that_is_renamed_does_not_alert_again_and_its_alert_still_closes(linked):
    linked.far.alert("stands", cause="a")
    await linked.told("stands")
    await linked.start(server="far")
    assert await all_alerts(linked) == ["stands"]
    hubs.resolve(linked.far.db, "a", "resumed")
    await eventually(lambda: linked.phone.edited)


async def test_a_hub_whose_machine_has_a_new_name_gets_the_alerts_that_waited(linked, monkeypatch):
    await linked.stop()
    linked.far.alert("finished")
    monkeypatch.setattr(hubs, "host_name", lambda: "on-another-network")
    await linked.start()
    await linked.told("finished")


async def test_each_hub_gets_every_alert(linked):
    hubs.follow(linked.far.db, "another", time.time())
    await all_alerts(linked)
    await eventually(lambda: linked.far.untaken == 1)
    assert [each.alert.headline for each in hubs.waiting(linked.far.db, "another")] == ["is the last"]


@pytest.mark.slow
async def test_a_hub_with_a_full_disk_alerts_leaves_the_alert_with_the_host_and_catches_up(linked):
    with linked.full_disk():
        linked.far.alert("finished")
        await linked.told("finished")
        linked.far.logins[0].end()
        await eventually(lambda: len(linked.far.logins) > 1)
        assert linked.far.untaken == 1
    assert await all_alerts(linked) == ["finished"]
    await asyncio.sleep(1.1)  # until nothing is left that would write anyway
    with linked.full_disk():
        linked.far.go_down()
        await eventually(lambda: len(linked.far.logins) > 4)
    await linked.lost("Connection refused")


async def test_a_host_that_floods_at_every_try_is_alerted_once(linked, monkeypatch):
    monkeypatch.setattr(alerts, "_MOST_AN_HOUR", 0)
    monkeypatch.setattr(link, "ALERT_AFTER", 0)
    monkeypatch.setattr(link, "_LONG_RETRY", {"too_much": 0.03})
    post = alerts.HostAlerts.post
    # From the first alert on, no link lasts long enough to count.
    monkeypatch.setattr(alerts.HostAlerts, "post", lambda *given: post(*given) or setattr(link, "ALERT_AFTER", 3600))
    linked.far.alert("again")
    await linked.told("has lost far")
    cause, tries = linked.host().alerted, len(linked.far.logins)
    await eventually(lambda: len(linked.far.logins) > tries + 2)
    assert cause and linked.host().alerted == cause


async def test_the_hub_itself_and_a_second_name_for_a_host_are_not_linked(hub):
    hub.machine("me", paths.state_file())
    await hub.start(far="far", twin="far", me="me")
    await hub.lost("it is this very machine", "me")
    await eventually(lambda: any("the same machine as" in say(hub.host(name).reason) for name in ("far", "twin")))
    assert await all_alerts(hub) == [] and hub.host("far").linked != hub.host("twin").linked


@pytest.mark.parametrize(("by", "words"), [(3 * HOUR, "3h ahead"), (-3 * HOUR, "3h behind")])
async def test_a_clock_that_is_set_while_linked_is_named_and_allowed_for(hub, monkeypatch, by, words):
    monkeypatch.setattr(protocol, "PING_EVERY", 0.05)
    since = hub.far.agent.memory.since = time.time()
    stored_agents.save(hub.far.db, hub.far.agent)
    await hub.start()
    await hub.linked()
    monkeypatch.setattr(host_end, "time", SimpleNamespace(time=lambda: time.time() + by + 20 * (by > 0 or -1)))
    await eventually(lambda: hub.host().clock_ahead and any(words in say(each) for each in hub.host().doubts))
    assert (await hub.run(agents.list_agents()))[0].since == since - hub.host().clock_ahead
    await send(hub)
    [prompt] = await hub.run(queue.waiting(hub.far.agent.id))
    assert prompt.added_at == prompts.waiting(hub.far.db)[0].added_at - hub.host().clock_ahead


async def test_a_host_whose_state_is_replaced_is_linked_afresh(linked, monkeypatch):
    monkeypatch.setattr(host_end.paths, "identity", lambda path: "another file")
    old, new = linked.far, linked.machine("far", linked.far.path.with_name("new.db"))
    old.touch()
    await eventually(lambda: hosts.owners(linked.db, new.agent.id))
    assert [each.id for each in await linked.run(agents.list_agents())] == [new.agent.id]
