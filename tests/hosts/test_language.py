"""A hub words its hosts' alerts in its own language, which may change while buttons and prompts wait."""

import json

import pytest

from tests.hosts.conftest import known_at_hub
from tests.support.world import limit


@pytest.mark.slow
def test_an_alerts_button_and_a_queue_outlast_a_change_of_language(world, far, telegram):
    agent = far.agent("work")
    far.watch(ui={"language": "fr"})
    world.watch(telegram, hosts=[far.entry], ui={"language": "zh"})
    known_at_hub("far/work", state="idle")
    agent.turn(limit(7200))
    alert = telegram.wait_for("far 上的 work：达到用量上限", 30)
    known_at_hub("far/work", state="limited")
    assert world.run("send", "far/work", "next").returncode == 0

    world.configure(telegram, hosts=[far.entry], ui={"language": "ru"})
    telegram.wait_until(lambda: "агента" in str(telegram.commands), 30, lambda: telegram.commands)
    assert json.loads(world.run("status", "--json").stdout)[0]["why"] == "will resume after the reset"
    telegram.press(alert, "立即恢复")
    assert agent.wait_for_prompts(2) == ["continue", "next"]
    telegram.wait_for("возобнов", 30)
