"""A run's summaries with a watcher and without one, /backlog, and the report."""

import json
import signal
import time

import pytest

from tests.backlog.support import waits_for, writes
from tests.support.receiver import Receiver
from tests.support.waiting import until
from watcher.alerts.planning import Rules, Task, plan
from watcher.common.labels import host_name
from watcher.policy.actions import Alert, Event
from watcher.store import deliveries
from watcher.store.deliveries import EVERY_SESSION, Delivery

KEY = "sk-abcdefghijklmnop0123456789"
GATE = f"API_TOKEN={KEY} sh -c 'if [ -e bad ]; then echo FAILED with $API_TOKEN; exit 1; fi'"
ENDED = "run has ended"


def connect(project, telegram, **tables):
    bot = {"token": telegram.token, "chat_id": telegram.chat_id, "api_url": telegram.url}
    project.configure({"telegram": bot} | tables)


def finish(run):
    output = run.communicate(timeout=60)[0]
    assert "Traceback" not in output
    return run.returncode, output


def headlines(telegram):
    return [
        each["plain"].split(": ")[1] for each in telegram.sent if each["plain"].startswith(f"app on {host_name()}:")
    ]


def two_waves(project):
    """The second lasts until the file that this returns is there."""
    go = project.home / "go"
    project.plan("- One\n- Two (after: One)\n", Two={"shell": f"{waits_for(go)}; echo > b"}, One=writes("a"))
    return go


@pytest.mark.slow
def test_a_parked_card_is_read_retried_and_dropped_from_the_phone(project, world, telegram):
    connect(project, telegram)
    world.agent("work")
    world.start_watcher()
    assert "no backlog yet" in telegram.ask("/backlog")["plain"]
    assert "acklog" not in telegram.ask("/report")["plain"]
    project.plan(f"- Good <b>one</b>\n- Rotate {KEY}\n", Good=writes("a"), Rotate=writes("bad"))
    assert finish(project.spawn("run", project.file, "--verify", GATE))[0] == 1
    assert "/backlog retry 2" in telegram.wait_for(ENDED)["plain"]
    assert "1 landed: Good <b>one</b>" in telegram.wait_for("wave 1")["plain"]
    assert headlines(telegram) == ["wave 1 is over", "the backlog's run has ended"]

    report = telegram.ask("/report")["plain"]
    assert "1 card does" in report and "1 landed, 1 parked" in report
    board = telegram.ask("/backlog")
    assert "Needs you\n• Card 2 parked: Rotate [masked]" in board["plain"]
    card = telegram.choose(board, "Card 2")
    assert "FAILED with [masked]" in card["plain"]
    assert "`panesitter backlog run` starts one" in telegram.choose(card, "Retry")["plain"]
    for text in ("run tasks.md", "add more", "retry", "retry 2", "drop 1", "99", "9" * 30, "²", "stop now"):
        assert telegram.ask(f"/backlog {text}")["plain"].startswith("Refused: "), text
    assert telegram.ask("/backlog drop 2")["plain"].startswith("Dropped card 2")
    assert telegram.ask("/backlog stop")["plain"] == "No run is under way."
    assert sorted(project.states.values()) == ["dropped", "landed"]
    assert KEY not in json.dumps(telegram.sent)


@pytest.mark.slow
def test_a_watcher_that_starts_during_a_run_doubles_nothing_and_can_stop_it(project, world, telegram):
    connect(project, telegram)
    two_waves(project)
    run = project.spawn("run", project.file)
    telegram.wait_for("wave 1", timeout=30)
    world.agent("work")
    world.start_watcher()
    until(lambda: project.states["Two"] == "fixing")
    assert "Under way\n• Card 2 fixing: Two" in telegram.ask("/backlog")["plain"]
    assert telegram.ask("/backlog stop")["plain"].startswith("Stopping app")
    assert finish(run)[0] == 1
    assert "It was stopped." in telegram.wait_for(ENDED)["plain"]
    assert headlines(telegram) == ["wave 1 is over", "the backlog's run has ended"]


@pytest.mark.slow
def test_with_no_watcher_the_run_sends_its_own_summaries_and_no_other_alert(project, telegram):
    with Receiver() as hook:
        connect(project, telegram, notify=[{"url": hook.url, "events": ["backlog"]}])
        deliveries.notify(project.context.db, Event.JOB, "nightly", "finished")
        go = two_waves(project)
        run = project.spawn("run", project.file)
        telegram.wait_for("wave 1", timeout=30)
        go.touch()
        assert finish(run)[0] == 0
        assert headlines(telegram) == ["wave 1 is over", "wave 2 is over", "the backlog's run has ended"]
        hook.wait_for(ENDED)
    assert [alert.name for alert in project.alerts()] == ["nightly"]


@pytest.mark.slow
@pytest.mark.parametrize("obstacle", ["down", "muted"])
def test_what_a_run_could_not_send_is_sent_by_the_next_watcher(project, world, telegram, obstacle):
    connect(project, telegram)
    project.plan("- One\n", One=writes("a"))
    if obstacle == "down":
        telegram.down()
    else:
        deliveries.mute(project.context.db, EVERY_SESSION, time.time() + 3600)
    code, output = finish(project.spawn("run", project.file))
    assert code == 0 and "Not every alert has been sent" in output and telegram.token not in output
    assert not telegram.sent
    if obstacle == "down":
        telegram.up()
    deliveries.unmute_all(project.context.db)
    world.agent("work")
    world.start_watcher()
    telegram.wait_for(ENDED)
    assert headlines(telegram) == ["wave 1 is over", "the backlog's run has ended"]


@pytest.mark.slow
def test_with_nothing_configured_no_summary_is_kept_and_the_report_has_the_cards(project, world):
    project.plan("- One\n", One=writes("a"))
    code, output = finish(project.spawn("run", project.file))
    assert (code, project.alerts(), "alert" in output) == (0, [], False)
    [board] = json.loads(world.run("report", "--json").stdout)["backlogs"]
    assert [(card["title"], card["state"]) for card in board["cards"]] == [("One", "landed")]
    until(lambda: json.loads(world.run("report", "--json", "--since", "1s").stdout)["backlogs"] == [])


@pytest.mark.slow
def test_ctrl_c_still_sends_the_end_while_another_destination_hangs(project, telegram):
    with Receiver() as hook:
        hook.hang()
        connect(project, telegram, notify=[{"url": hook.url}])
        two_waves(project)
        run = project.spawn("run", project.file)
        telegram.wait_for("wave 1", timeout=30)
        run.send_signal(signal.SIGINT)
        assert "Not every alert has been sent" in finish(run)[1]
        assert "It was stopped." in telegram.sent[-1]["plain"]


@pytest.mark.slow
async def test_the_output_of_a_red_base_is_masked_and_leaves_room_for_the_rest(project):
    project.plan("- One\n", One=writes("a"))
    await project.run(f"seq 5000; echo {KEY}; exit 1")
    [alert] = project.alerts()
    assert "5000\n[masked]" in alert.detail and KEY not in alert.detail and alert.detail.endswith("starts one.")


def test_summaries_that_waited_are_each_sent_whole():
    waited = [Delivery("telegram", Alert(Event.BACKLOG, f"wave {n}"), delayed=True) for n in range(6)]
    dispatch = plan(waited, Rules(), 0, summary_due=True)
    assert (dispatch.task, dispatch.deliveries) == (Task.SEND, waited[:1])


@pytest.mark.slow
async def test_long_cards_leave_room_for_the_next_step(project):
    project.plan("".join(f"- Idle {n} {'字' * 200}\n" for n in range(10)), Idle={"answer": "It is so already."})
    await project.run()
    for alert in project.alerts():
        assert len(alert.detail.encode()) < 1900 and "more\n" in alert.detail and "backlog retry 1" in alert.detail


@pytest.mark.slow
async def test_a_pause_that_is_renewed_is_told_once(project):
    project.configure({"resume": {"margin": "0s", "fallback_wait": "100ms"}})
    project.plan("- One\n", One=[*[{"limit": None}] * 3, writes("a")])
    await project.run()
    assert len(project.claude.calls) == 4
    assert [alert.headline for alert in project.alerts()].count("the backlog is paused") == 1
