"""A session job whose prompt may or may not have reached the agent. The test plays the watcher's part."""

import asyncio
import time

import pytest

from tests.jobs.support import wall
from tests.support.waiting import eventually
from watcher.jobs import overview, runner, session_runs, store
from watcher.policy.actions import PromptStatus
from watcher.store import prompts, watchers
from watcher.wording import say

JOB = {"session": "work", "timeout": "200ms"}


@pytest.fixture(autouse=True)
def session(world, monkeypatch):
    """A known agent, whose watcher has been stopped so that it types nothing."""
    world.agent("work")
    watcher = world.watch()
    world.wait_for_status("work", state="idle")
    watcher.stop()
    monkeypatch.setattr(watchers, "is_watched", lambda *_: True)
    monkeypatch.setattr(session_runs, "_LOOK_EVERY", 0.02)


async def in_doubt(bench, work):
    running = asyncio.create_task(work)
    [prompt] = await eventually(lambda: prompts.waiting(bench.context.db))
    prompts.mark(bench.context.db, prompt.id, PromptStatus.UNSURE)
    return running, prompt.id


def queue(bench):
    return [status for (status,) in bench.context.db.execute("SELECT status FROM prompts")]


async def test_the_run_waits_for_the_user_through_its_timeout_a_blackout_and_a_restart(bench):
    running, prompt_id = await in_doubt(bench, bench.run(**JOB))
    hours = "-".join(wall(time.time() + seconds, form="%H:%M") for seconds in (-600, 600))
    bench.configure(JOB | {"blackout": hours})
    assert not (await asyncio.wait([running], timeout=0.4))[0]
    assert "may not have reached work" in bench.status(time.time()).note
    running.cancel()
    await asyncio.wait([running])
    assert (queue(bench), store.runs(bench.context.db)[0].status) == (["unsure"], "running")

    recovering = asyncio.create_task(runner.recover(bench.context, "job"))
    await asyncio.sleep(0)
    prompts.mark(bench.context.db, prompt_id, PromptStatus.FINISHED, "Seen.")
    await recovering
    assert [(run.status, run.answer) for run in overview.list_runs(bench.context)] == [("ok", "Seen.")]


async def test_a_run_that_cannot_wait_leaves_the_prompt_and_the_next_takes_it_over(bench, monkeypatch):
    bench.configure(JOB)
    said = []
    running, prompt_id = await in_doubt(
        bench, runner.run_now(bench.context, overview.find(bench.context, "job"), said.append)
    )
    await eventually(lambda: said)
    with monkeypatch.context() as stopped:
        stopped.setattr(watchers, "is_watched", lambda *_: False)
        assert (await running).status == "unknown"
    assert len(said) == 1 and "may not have reached" in say(said[0])

    again = asyncio.create_task(bench.run_again())
    await eventually(lambda: [run.prompt_id for run in store.runs(bench.context.db)] == [prompt_id] * 2)
    assert queue(bench) == ["unsure"]
    prompts.mark(bench.context.db, prompt_id, PromptStatus.REMOVED)
    assert (await again).status == "interrupted"


async def test_a_prompt_in_doubt_outlasts_its_agent(bench):
    running, _ = await in_doubt(bench, bench.run(**JOB))
    bench.context.db.execute("DELETE FROM agents")
    assert ((await running).status, queue(bench)) == ("unknown", ["unsure"])
