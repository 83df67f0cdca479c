"""The real watcher beside a real OpenCode."""

import time

import pytest

from tests.real.installs import OPENCODE
from tests.real.watching import prompts, run, sent_to, status_of, watch
from tests.support.waiting import until

pytestmark = [pytest.mark.real, pytest.mark.timeout(300)]

PATIENCE = 90  # its first turn is slow to start


@pytest.fixture
def agent(lab):
    return lab.start(OPENCODE, size=(130, 30))  # wide enough for its sidebar


def test_an_error_is_resumed_and_a_limit_is_told_and_left_to_its_own_wait(lab, telegram, agent):
    watcher = watch(lab, telegram, resume={"error_wait": "1s"})
    error = {"status": 500, "message": "The server had an error.", "headers": {"retry-after-ms": "1"}}
    agent.api.script(*[error] * 6, {"text": "The parser is refactored."})  # it tries five more times by itself
    agent.say("refactor the parser")
    sent_to(telegram, "app", "resumed", PATIENCE)
    assert prompts(agent) == [*["refactor the parser"] * 6, "continue"]
    until(lambda: status_of(lab, agent)["state"] == "idle", PATIENCE)

    agent.api.script({"limit": time.time() + 7200})
    agent.say("now the lexer")
    told = sent_to(telegram, "app", "hit a usage limit", PATIENCE)["plain"]
    refusal = run(lab, "resume", "app", "--now")
    print(told, run(lab, "status"), refusal, sep="\n")

    assert "Resets" in told and "retries by itself" in told and "Resuming" not in told
    assert "nothing can be typed until then" in " ".join(refusal.split())
    assert prompts(agent)[7:] == ["now the lexer"] and "retrying in" in agent.screen()
    assert watcher.log.read_text().count("submit") == 1


def test_prompts_arrive_whole_and_a_permission_is_told_and_left_alone(lab, telegram, agent):
    watch(lab, telegram, alerts={"delay": "0s"})
    texts = [
        'Prüfe 字 🙂 <b> & "quotes" $(date) `id`;\n  - an indented line',
        " ".join(["one line that folds"] * 10),
        "\n".join(f"{number}.naïve-строка-字;#{{pane_id}}" for number in range(100)),
    ]
    agent.api.script({"text": "One."}, {"text": "Two."}, {"command": "touch made"})
    until(lambda: status_of(lab, agent), PATIENCE)
    for text in texts:
        run(lab, "send", "app", text)

    told = sent_to(telegram, "app", "asks for permission", PATIENCE)["plain"]
    print(told, run(lab, "send", "app", "yes"), sep="\n")

    assert "$ touch made" in told
    # OpenCode puts a space after a paste that it folds.
    assert [request.text for request in agent.api.requests] == [texts[0], f"{texts[1]} ", f"{texts[2]} "]
    assert "Allow once" in agent.screen() and not (agent.folder / "made").exists()
