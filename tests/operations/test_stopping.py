"""Stopping the turn of an agent that needs two Escapes."""

from dataclasses import replace

import pytest

from tests.operations.replies import Stage
from watcher.context import open_context
from watcher.wording import say


@pytest.mark.parametrize("kind", ["copilot", "opencode"])
@pytest.mark.parametrize(
    ("state", "words"), [("working with a draft", "press Escape twice"), ("idle", "no turn is running")]
)
async def test_the_user_is_told_why_nothing_is_sent(stored_agent, monkeypatch, kind, state, words):
    agent = replace(stored_agent(), kind=kind)
    with open_context() as context:
        stage = Stage(context, agent, monkeypatch, state)
        for _ in range(2):
            result = await stage.reply_to("stop")
            assert not result.done and words in say(result.text)
        assert stage.bench.typed == []
