"""What `send` says of text that cannot go."""

from dataclasses import replace

import pytest

from tests.support.waiting import until
from watcher.context import open_context
from watcher.operations import queue
from watcher.operations.calls import LocalClient
from watcher.store import agents, prompts
from watcher.wording import say


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("copilot", "& then the lexer", "starts with & as a prompt; put a word before it"),
        ("copilot", "$", "starts with $ as a prompt"),
        ("opencode", "/compact", "would send a pasted /compact to the model as words"),
        ("copilot", "$ ls shows nothing", "Queued"),
        ("opencode", "& then the lexer", "Queued"),
    ],
)
async def test_text_that_one_agent_would_misread_is_refused_and_not_stored(stored_agent, kind, text, words):
    agent = stored_agent()
    with open_context() as context:
        agents.save(context.db, replace(agent, kind=kind))
        result = await LocalClient(context).run(queue.send(agent.id, text, "cli", queue.SendMode.SEND))
        assert words in say(result.text)
        assert bool(prompts.waiting(context.db, agent.id)) == (words == "Queued")


@pytest.mark.slow
def test_our_own_text_in_the_box_is_not_called_a_draft(world):
    agent = world.agent("work")
    agent.set(deaf_to_enter=True)
    world.watch()
    world.wait_for_status("work", state="idle")
    world.spawn("send", "work", "first")
    until(lambda: agent.keys)
    assert "draft" not in world.run("send", "work", "second").stdout
