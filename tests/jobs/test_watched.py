"""Jobs inside the real watcher."""

import signal
import time

import pytest

from tests.jobs.support import alive, make_repository, wall, worded
from tests.support.waiting import until
from tests.support.world import limit
from watcher.context import open_context
from watcher.jobs import overview
from watcher.work import worktrees

SOON = {"name": "job", "when": "in 1 second", "prompt": "Look around."}


def statuses():
    with open_context() as context:
        return [run.status for run in reversed(overview.list_runs(context))]


def listed():
    with open_context() as context:
        return worded(overview.job_statuses(context, time.time())[0], "note")


@pytest.mark.slow
def test_a_job_added_later_meets_a_limit_and_runs_after_the_reset(world, telegram, claude):
    tables = {"watch": {"command": claude.path}}
    yearly = SOON | {"name": "other", "when": "@yearly"}
    world.watch(telegram, jobs=[yearly], **tables)
    reset = time.time() + 4
    claude.script({"limit": reset}, {"answer": "Two <b>bugs</b>."})
    world.configure(telegram, jobs=[SOON, yearly], **tables)
    assert telegram.wait_for("hit a usage limit")["plain"].startswith("job on ")
    assert "Two <b>bugs</b>." in telegram.wait_for("resumed after the limit", 20)["plain"]
    assert time.time() >= reset and (statuses(), listed().note) == (["limit", "ok"], "retired")


@pytest.mark.slow
def test_a_limit_in_a_pane_holds_a_headless_job(world, claude):
    agent = world.agent()
    world.watch(watch={"command": claude.path})
    agent.turn(step := limit(6))
    world.wait_for_status("work", state="limited")
    world.configure(jobs=[SOON], watch={"command": claude.path})
    until(lambda: listed().note == "waits for the limit to reset")
    until(lambda: claude.calls)
    assert time.time() >= int(step["stop"].split("|")[1])


@pytest.mark.slow
def test_a_session_job_is_queued_once_and_followed_across_a_crash(world, telegram):
    agent = world.agent("work")
    agent.script({"answer": "Nothing new.", "work": 2}, {"answer": "Set DB_PASS=hunter2."})
    watcher = world.watch(telegram, jobs=[SOON | {"session": "work"}])
    agent.wait_for_prompts(1)
    world.wait_for_status("work", state="working", queued=0)
    watcher.stop(signal.SIGKILL)
    world.start_watcher()
    alert = telegram.wait_for("the job finished", 20)["plain"]
    assert "Nothing new." in alert and "session work" in alert
    assert (agent.prompts, statuses()) == (["Look around."], ["ok"])
    done = world.run("jobs", "run", "job")
    assert (done.returncode, done.stdout) == (0, "Set DB_PASS=hunter2.\n")


@pytest.mark.slow
def test_a_queued_prompt_types_into_no_dialog_and_is_taken_back_in_a_blackout(world):
    agent, job = world.agent("work"), SOON | {"session": "work"}
    agent.turn({"permission": "rm -r build", "work": 0})
    world.watch(jobs=[job])
    until(lambda: listed().note == "waits in the queue of work")
    hours = "-".join(wall(time.time() + seconds, form="%H:%M") for seconds in (-600, 600))
    world.configure(jobs=[job | {"blackout": hours}])
    until(lambda: statuses() == ["postponed"])
    assert (listed().note, agent.keys, world.statuses()[0].queued) == ("waits for its blackout to end", [], 0)


@pytest.mark.slow
def test_a_session_job_that_meets_a_dialog_times_out_and_leaves_it_open(world):
    agent = world.agent("work")
    agent.script({"permission": "rm -r build"})
    watcher = world.watch(jobs=[SOON | {"session": "work", "timeout": "1s"}])
    watcher.wait_for("waits for a permission or an answer")
    assert (statuses(), agent.keys_in_dialogs) == (["timeout"], [])


async def test_a_session_job_fails_clearly_without_its_session_or_with_a_command_in_its_file(bench, home):
    assert "no watched agent is called 'work'" in (await bench.run(session="work")).detail
    (home / "task.md").write_text("!rm -r build")
    assert "shell command" in (await bench.run(session="work", prompt=None, prompt_file="task.md")).detail


@pytest.mark.slow
def test_leftovers_of_a_crash_are_found_at_start(world, telegram, claude, home):
    make_repository(home / "project", {"app.txt": "fine\n"})
    claude.script({"shell": "touch work; sleep 60"})
    job = SOON | {"worktree": True, "cwd": "project"}
    watcher = world.watch(telegram, jobs=[job], watch={"command": claude.path})
    [work] = until(lambda: list(worktrees.folder().glob("*/work")))
    watcher.stop(signal.SIGKILL)
    (worktrees.folder() / "unrecorded").mkdir()
    assert alive(claude.calls[0]["pid"]) and not listed().running
    world.start_watcher()
    assert f"kept at {work.parent}" in telegram.wait_for("interrupted")["plain"]
    strays = telegram.wait_for("left behind")["plain"]
    assert "unrecorded" in strays and work.parent.name not in strays
    [call] = claude.calls
    assert work.exists() and not alive(call["pid"]) and statuses() == ["interrupted"]


@pytest.mark.slow
def test_stopping_the_watcher_ends_a_run_and_records_it(world, claude):
    claude.script({"shell": "sleep 60"})
    watcher = world.watch(jobs=[SOON], watch={"command": claude.path})
    [call] = until(lambda: claude.calls)
    assert watcher.stop() == 0
    assert not alive(call["pid"]) and statuses() == ["interrupted"]


@pytest.mark.slow
def test_a_session_job_that_is_due_at_start_waits_for_its_agent_to_come_up(world):
    world.agent("other")
    world.watch(jobs=[SOON | {"session": "work"}])
    time.sleep(max(0, listed().next_run + 1 - time.time()))
    agent = world.agent("work")
    until(lambda: set(statuses()) - {"running"})
    assert (agent.prompts, statuses()) == (["Look around."], ["ok"])


@pytest.mark.slow
def test_a_session_job_whose_agent_has_gone_says_so(world):
    agent = world.agent("work")
    world.agent("other")
    agent.turn({"permission": "rm -r build", "work": 0})
    watcher = world.watch(jobs=[SOON | {"session": "work", "timeout": "1s"}])
    until(lambda: listed().note == "waits in the queue of work")
    world.tmux("kill-session", "-t", "work")
    watcher.wait_for("No agent is running in work")
    assert statuses() == ["error"] and not any(status.queued for status in world.statuses())
