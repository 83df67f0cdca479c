"""GitHub Copilot CLI, from a stop to the phone and back."""

import time

import pytest

from tests.real.api import DONE
from tests.real.installs import COPILOT
from tests.real.watching import prompts, run, sent_to, watch

pytestmark = [pytest.mark.real, pytest.mark.timeout(300)]

LIMIT = {"status": 429, "headers": {"retry-after": "7200"}}


def test_a_limit_is_told_and_resumed_and_a_permission_is_left_alone(lab, telegram):
    agent = lab.start(COPILOT)
    watcher = watch(lab, telegram, resume={"margin": "1s"}, alerts={"delay": "0s"})
    message = "You've hit your session rate limit. Please wait for your limit to reset in 20 seconds."
    agent.api.script(LIMIT | {"message": message}, {"text": "The parser is refactored."}, {"command": "touch made"})
    agent.say("refactor the parser")

    assert "Resets at" in sent_to(telegram, "app", "limit")["plain"]
    sent_to(telegram, "app", "resumed", timeout=120)
    limited, resumed = agent.api.requests
    assert resumed.text == "continue" and resumed.time >= limited.time + 19

    run(lab, "send", "app", "make a file")
    assert "touch made" in sent_to(telegram, "app", "Do you want to run this command?")["plain"]
    assert not run(lab, "send", "app", "1").startswith("Submitted")
    time.sleep(3)  # time in which to do nothing
    assert "Do you want to run this command?" in agent.screen()
    assert not (agent.folder / "made").exists()
    assert 'submit "1"' not in watcher.log.read_text()


def test_prompts_arrive_whole_through_the_shaded_box_and_no_escape_is_sent_at_work(lab, telegram):
    agent = lab.prepare(COPILOT, env={"COLORTERM": "truecolor"})
    agent.open_shell((80, 30))
    lab.tmux("set-option", "-g", "window-style", "fg=#e0e0e0,bg=#101418")  # colours to report, as a terminal has
    agent.launch()
    agent.wait_for("╹▀▀▀")
    watch(lab, telegram)
    texts = ["2", " ".join(f"word{number}" for number in range(200)), "\n".join(f"line {n}" for n in range(60))]
    agent.api.script(DONE, DONE, DONE | {"delay": 200})
    for text in texts:
        assert run(lab, "send", "app", text).startswith(("Submitted", "Queued"))
    agent.api.wait_for_requests(len(texts), timeout=90)
    assert prompts(agent) == texts

    agent.wait_for("esc esc")
    for _ in range(2):
        assert "press Escape twice" in telegram.ask("/stop app")["plain"]
    assert "esc esc" in agent.screen()
