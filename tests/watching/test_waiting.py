"""`last`, `wait` and `send --wait`, as a script uses them."""

import asyncio
import signal
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tests.hosts.bench import beat
from tests.support.waiting import until
from tests.support.world import limit
from watcher.context import open_context
from watcher.frontends.cli.app import app
from watcher.operations import turns
from watcher.operations.answers import Answer
from watcher.operations.calls import OPERATIONS, LocalClient
from watcher.policy.actions import PromptStatus
from watcher.policy.memory import Memory, Turn, Turns
from watcher.store import agents, prompts

KEY = "sk-abcdefghijklmnop0123456789"


@pytest.fixture
def agent(world):
    puppet = world.agent("work")
    puppet.watcher = world.watch()
    world.wait_for_status("work", state="idle")
    return puppet


@pytest.fixture
def recorded(monkeypatch):
    """Makes this the answer that the agent's records hold."""

    def record(text):
        async def last(context, agent_id, *, masked=True):
            assert not masked
            return Answer(text, whole=True)

        monkeypatch.setitem(OPERATIONS, "answers.last", last)

    return record


@pytest.mark.slow
def test_send_waits_for_its_own_turn_through_the_queue_and_a_limit(world, agent):
    agent.script({"answer": "First.", "work": 1}, limit(6), {"answer": f"Mine: {KEY}"}, {"answer": "Later.", "work": 0})
    world.run("send", "work", "first")
    mine = world.spawn("send", "work", "mine", "--wait")
    mine.wait_for(" work")
    world.run("send", "work", "later")
    assert mine.process.wait() == 0
    assert f"\nMine: {KEY}\n" in mine.output and "Later." not in mine.output
    assert world.run("wait", "work").returncode == 0
    assert agent.prompts == ["first", "mine", "continue", "later"]
    assert world.run("last", "work").stdout == "Later.\n"

    done = world.run("send", "--wait", "work", stdin="again")
    assert (done.returncode, done.stdout.count("\n")) == (0, 1) and "Submitted to work." in done.stderr
    assert done.stdout == world.run("last", "work").stdout != "Later.\n"


@pytest.mark.slow
def test_a_turn_that_the_watcher_has_not_seen_yet_is_waited_for(world):
    agent = world.agent("work")
    world.watch(watch={"interval": "3s"})
    world.wait_for_status("work", state="idle")
    assert world.run("wait", "work", "--timeout", "0").returncode == 0
    agent.turn({"answer": "Done at last.", "work": 5})
    done = world.run("wait", "work")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "Done at last." in agent.screen()


@pytest.mark.slow
def test_a_dialog_and_a_pause_need_the_user(world, agent):
    world.run("pause", "work")
    done = world.run("send", "work", "hello", "--wait")
    assert (done.returncode, done.stdout) == (3, "") and "paused. Prompt 1 stays in the queue." in done.stderr
    agent.script({"permission": "rm -rf build"})
    world.run("resume", "work")
    done = world.run("wait", "work")
    assert done.returncode == 3 and "work needs you: asks for permission" in done.stderr
    assert agent.keys_in_dialogs == []


@pytest.mark.slow
def test_a_timeout_a_removal_an_interruption_and_a_departure(world, agent):
    agent.script({"work": 60}, {"work": 60})
    assert world.run("send", "work", "long", "--wait", "--timeout", "1s").returncode == 124
    removed = world.spawn("send", "work", "behind", "--wait")
    removed.wait_for("with id 2")
    world.run("queue", "remove", "2")
    assert removed.process.wait() == 4 and "Prompt 2 was removed" in removed.output

    waiting = world.spawn("wait", "work")
    world.tmux("send-keys", "-t", agent.target, "Escape")
    assert waiting.process.wait() == 4 and "was interrupted" in waiting.output
    assert world.run("wait", "work").returncode == 4

    waiting = world.spawn("send", "work", "once more", "--wait")
    agent.wait_for_prompts(2)
    agent.exit(0)
    assert waiting.process.wait() == 4 and "gone with its pane" in waiting.output


@pytest.mark.slow
def test_a_wait_outlasts_a_restart_of_the_watcher_and_ends_without_one(world, agent):
    agent.script({"answer": "Still here.", "work": 4}, {"work": 60})
    waiting = world.spawn("send", "work", "hello", "--wait")
    waiting.wait_for("Submitted")
    world.wait_for_status("work", state="working")
    agent.watcher.stop(signal.SIGKILL)
    watcher = world.start_watcher()
    assert waiting.process.wait() == 0 and "Still here." in waiting.output

    waiting = world.spawn("send", "work", "long", "--wait")
    waiting.wait_for("Submitted")
    watcher.stop()
    assert waiting.process.wait() == 5 and "No watcher is running" in waiting.output


@pytest.mark.slow
def test_a_wait_outlasts_a_crash_that_is_restarted(world):
    agent = world.puppet("work", session_id="abc")
    world.watch(sessions=[{"name": "work", "command": f"exec {agent.command}"}], restart={"wait": "4s"})
    world.wait_for_status("work", state="idle")
    agent.script({"work": 60})
    waiting = world.spawn("send", "work", "hello", "--wait")
    world.wait_for_status("work", state="working")
    agent.exit(1)
    assert waiting.process.wait() == 0
    until(lambda: agent.prompts == ["hello", "continue"])


def test_with_no_watcher_nothing_hangs_and_the_prompt_is_kept(world, stored_agent):
    stored_agent()
    assert world.run("wait", "work").returncode == 5
    done = world.run("send", "work", "hello", "--wait")
    assert (done.returncode, done.stdout) == (5, "") and "Prompt 1 stays in the queue." in done.stderr
    for wrong in (["--timeout", "1s"], ["--wait", "--timeout", "soon"]):
        assert world.run("send", "work", "not stored", *wrong).returncode == 1
    assert world.run("send", "work", "!ls", "--wait").returncode == 1
    assert world.statuses()[0].queued == 1


@pytest.mark.parametrize(("finished_at", "ending"), [(5, turns.Ending.CUT_SHORT), (20, turns.Ending.FINISHED)])
async def test_a_turn_of_the_users_that_ends_with_no_trace_on_screen_has_not_finished(
    stored_agent, finished_at, ending
):
    agent = stored_agent()
    with open_context() as context:
        beat(context.db)
        context.db.execute("UPDATE watchers SET socket = ?", (agent.socket,))
        agents.save(context.db, replace(agent, memory=Memory(turns=Turns(Turn(10), finished_at=5))))
        waiting = asyncio.create_task(LocalClient(context).run(turns.wait(agent.id)))
        await asyncio.sleep(0)
        agents.save(context.db, replace(agent, memory=Memory(turns=Turns(finished_at=finished_at))))
        assert (await waiting).ending is ending


def test_last_prints_the_answer_as_written_less_what_could_steer_a_terminal(stored_agent, recorded):
    stored_agent()
    recorded(f"# [b]Title[/b]\n\n\t{KEY}\u00a0字\x1b]0;x\x07\x1b[2J\x9b\n{'long ' * 1000}")
    done = CliRunner().invoke(app, ["last", "work"])
    assert (done.stdout, done.stderr) == (f"# [b]Title[/b]\n\n\t{KEY}\u00a0字\n{'long ' * 1000}\n", "")


@pytest.mark.parametrize(
    ("moved_on", "last", "expected"),
    [
        (False, "Anything.", Answer("Anything.", True)),
        (True, "Much above.\n\n**All** `tests`\npass.", Answer("Much above.\n\n**All** `tests`\npass.", True)),
        (True, "The next prompt's answer.", Answer("All tests pass.", False)),
    ],
)
async def test_a_prompts_answer_is_never_that_of_a_later_turn(stored_agent, recorded, moved_on, last, expected):
    agent = stored_agent()
    recorded(last)
    with open_context() as context:
        prompt_id = prompts.add(context.db, agent.id, "test it", "cli", 0)
        prompts.mark(context.db, prompt_id, PromptStatus.FINISHED, "All tests pass.")
        agents.save(context.db, replace(agent, memory=Memory(turns=Turns(Turn(1) if moved_on else None))))
        assert await LocalClient(context).run(turns.answer_to(prompt_id)) == expected
