"""A long answer and a plan of a real Claude Code, read whole on the phone."""

import json
import re

import pytest

from tests.real.installs import CLAUDE, OLD_CLAUDE
from tests.real.watching import run, sent_to, watch
from tests.support.waiting import until

pytestmark = [pytest.mark.timeout(240), pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)]

KEY = "sk-abcdefghijklmnop0123456789"


def points(count, what):
    return [f"{what} {n}: when a < b, __init__ computes 2*3*4 twice, größer than it was, 字." for n in range(count)]


def whole(telegram, alert, label):
    """The messages that a button brings."""
    since = len(telegram.sent)
    count = int(telegram.choose(alert, label)["plain"].split("\n")[0].rpartition(" ")[2])

    def parts():
        found = [each for each in telegram.sent[since:] if "reply_parameters" in each]
        return len(found) == count and found

    return until(parts, 60)


def text_of(messages):
    return "\n\n".join(message["plain"].split("\n\n", 1)[1] for message in messages)


def test_a_20000_character_answer_is_read_whole_after_a_newer_one(lab, telegram, install):
    agent = lab.start(install)
    watch(lab, telegram, alerts={"delay": "0s"})
    review = "\n\n".join(points(270, "Point"))
    assert len(review) > 20_000
    agent.api.script({"text": f"# DO NOT MERGE\n\n{review}\n\n```sh\nexport KEY={KEY}\n```"}, {"text": "Newer."})
    telegram.ask("review it")
    alert = sent_to(telegram, "app", "finished after", 60)
    telegram.ask("and now?")
    sent_to(telegram, "app", "Newer.", 60)

    parts = whole(telegram, alert, "Whole answer")
    assert text_of(parts) == f"DO NOT MERGE\n\n{review}\n\nexport KEY=[masked]"
    assert [part["text"].count("<pre>") for part in parts] == [0] * (len(parts) - 1) + [1]
    assert telegram.ask("/last")["plain"] == "app: last answer\n\nNewer."


def test_a_plan_is_read_whole_as_its_dialog_shows_it(lab, telegram, install):
    agent = lab.start(install, arguments=("--permission-mode", "plan"))
    watch(lab, telegram, alerts={"delay": "0s"})
    agent.api.script({"text": "Thinking."})
    telegram.ask("think first")
    sent_to(telegram, "app", "Thinking.", 60)
    assert "has no plan waiting for approval" in telegram.ask("/plan")["plain"]
    file = re.search(r"/[\w/.-]+/plans/[\w-]+\.md", json.dumps(agent.api.requests[-1].body))[0]
    first, second = "\n\n".join(points(100, "Step")), "\n\n".join(points(100, "Change"))
    # Written and presented in one message, so the call holds no plan at first, and then the older one.
    steps = ([("Write", {"file_path": file, "content": plan}), ("ExitPlanMode", {})] for plan in (first, second))
    agent.api.script(*({"tools": tools} for tools in steps))
    telegram.ask("make a plan")

    parts = whole(telegram, sent_to(telegram, "app", "Step 99", 60), "Whole plan")
    ending = f"Reply to send feedback in words. To start the plan, attach:\n\ntmux -S {lab.socket} attach -t app"
    assert text_of(parts) == f"{first}\n\n{ending}"
    assert not telegram.ask("make it smaller", reply_to=parts[0])["plain"].startswith(("Refused", "Not sent"))
    agent.api.wait_for("make it smaller")

    parts = whole(telegram, sent_to(telegram, "app", "Change 99", 60), "Whole plan")
    assert text_of(parts) == f"{second}\n\n{ending}"
    assert run(lab, "plan", "app") == f"{second}\n"
