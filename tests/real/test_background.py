"""Workflows and teammates hold typing while they work, and only then."""

import threading
import time

import pytest

from tests.real.installs import CLAUDE, OLD_CLAUDE
from tests.real.watching import prompts, run, sent_to, watch

pytestmark = [
    pytest.mark.real,
    pytest.mark.timeout(240),
    pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str),
]

TASK = "look at the lexer"
WORKFLOW = {"script": f"export const meta = {{name: 'audit', description: 'Audit'}}\nawait agent('{TASK}')"}
TEAMMATE = {"name": "scout", "team_name": "crew", "description": "Scout", "prompt": TASK}
SETTINGS = {"enableWorkflows": True, "autoContinueAtUsageLimit": False, "permissions": {"allow": ["Agent", "Workflow"]}}


def test_a_workflow_holds_a_prompt_until_it_ends_and_its_dialog_gets_no_key(lab, telegram, install):
    agent = lab.start(install, settings=SETTINGS)
    watcher = watch(lab, telegram, alerts={"delay": "1s"})
    may_ask = threading.Event()
    agent.api.branch(TASK).script({"command": "touch approved", "after": may_ask}, {"text": "The lexer is fine."})
    agent.api.script({"tools": [("Workflow", WORKFLOW)]}, {"text": "Noted."})
    agent.say("audit the parser")
    agent.wait_for("Waiting for 1 dynamic workflow")

    assert run(lab, "send", "app", "now the docs").startswith("Queued")
    may_ask.set()
    sent_to(telegram, "", "asks for permission", 60)
    agent.wait_for("Do you want to proceed?")
    assert "submit" not in watcher.log.read_text()

    agent.press("Escape")
    agent.api.wait_for("now the docs", timeout=60)
    assert "task-notification" in str(agent.api.requests[-2].body["messages"][-3:]), "the workflow's end comes first"
    assert not (agent.folder / "approved").exists()


@pytest.mark.parametrize("mode", ["in-process", "tmux"])
def test_a_limited_lead_is_resumed_once_its_teammate_rests(lab, telegram, install, mode):
    teams = {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}
    agent = lab.start(install, size=(240, 40), settings=SETTINGS, env=teams, arguments=("--teammate-mode", mode))
    for name, value in agent.env.items():  # for a teammate's own pane
        lab.tmux("set-environment", "-g", name, value)
    watcher = watch(lab, telegram, resume={"margin": "0s"})
    may_finish = threading.Event()
    agent.api.branch(TASK).script({"text": "The lexer is fine.", "after": may_finish})
    # A reset in the past is due at once, so only the teammate holds the resume.
    agent.api.script({"tools": [("Agent", TEAMMATE)]}, {"limit": time.time() - 60, "until": None})
    lead = agent.pane
    agent.say("audit the parser")
    sent_to(telegram, "", "background agent", 60)
    assert "submit" not in watcher.log.read_text()

    # The teammate's notice starts a turn too, before the resume or after it. The limit lasts until the resume.
    lifted = threading.Event()
    agent.api.by_prompt["continue"] = {"text": "Back at work.", "after": lifted}
    may_finish.set()
    agent.api.wait_for("continue", timeout=20)  # the row of one that rests in-process goes after 30 s
    agent.api.script({"text": "Noted."})
    lifted.set()
    agent.api.wait_for("idle_notification")
    agent.wait_for("Back at work")
    assert "◯ scout" in agent.screen()

    agent.api.script({"text": "\n\n".join(["A long answer."] * 50)})
    run(lab, "send", lead, "push its last word off the screen")
    agent.wait_for("Teammate @scout", gone=True)
    run(lab, "send", lead, "one more")
    assert agent.api.wait_for("one more")
    assert prompts(agent).count("continue") == 1
