"""/last, /plan and their buttons."""

import time

import pytest

from tests.records.files import ClaudeFiles, call, prompt, result, said
from tests.support.waiting import until
from watcher.operations.answers import Answer
from watcher.operations.calls import OPERATIONS

KEY = "sk-abcdefghijklmnop0123456789"
POINTS = [f"Point {number}: a < b & {'🙂' * 20} is größer than it was." for number in range(300)]
REVIEW = "\n\n".join(POINTS)


@pytest.fixture
def answer(monkeypatch, stored_agent):
    given = []
    stored_agent("work")

    async def last(context, agent_id, *, masked=True, at=None):
        assert masked
        return given[-1]

    monkeypatch.setitem(OPERATIONS, "answers.last", last)
    return lambda text, whole=True: given.append(Answer(text, whole))


def read_whole(telegram, command):
    """The text of all the parts, without their titles."""
    since = len(telegram.sent)
    count = int(telegram.ask(command)["plain"].split("\n")[0].rpartition(" ")[2])
    until(lambda: len(telegram.sent) >= since + count)
    return "\n\n".join(message["plain"].split("\n\n", 1)[1] for message in telegram.sent[since:])


def test_a_long_answer_comes_whole_as_prose_and_a_reply_to_any_part_finds_the_agent(bot_alone, telegram, answer):
    answer(REVIEW)
    with bot_alone():
        assert read_whole(telegram, "/last") == REVIEW
        assert not any("<pre>" in message["text"] for message in telegram.sent)
        assert telegram.ask("thanks", reply_to=telegram.sent[1])["plain"].startswith("Queued for work ")


def test_what_was_read_from_the_screen_is_shown_as_it_was_and_says_so(bot_alone, telegram, answer):
    answer("# The end.", whole=False)
    with bot_alone():
        shown = telegram.ask("/last")["text"]
    assert shown.startswith("<b>work: last answer</b>\n\n<pre># The end.</pre>\n\nThis may be only the end")


def test_a_part_that_telegram_refuses_comes_without_its_styles(bot_alone, telegram, answer):
    answer(REVIEW)
    with bot_alone():
        telegram.fail("sendMessage", 400, "Bad Request: ENTITIES_TOO_LONG")
        assert read_whole(telegram, "/last") == REVIEW
    assert ["<pre>" in message["text"] for message in telegram.sent[:2]] == [True, False]


def test_a_very_long_one_comes_as_a_file_or_in_messages_where_files_are_forbidden(bot_alone, telegram, answer):
    text = "\n\n".join(POINTS * 2)
    answer(text)
    with bot_alone():
        sent = telegram.ask("/last")
        assert (sent["plain"], sent["document"]) == ("work: last answer", f"\ufeff{text}")
        telegram.fail("sendDocument", 400, "Bad Request: not enough rights to send documents to the chat", times=None)
        assert read_whole(telegram, "/last").split() == text.split()
        answer(text * 5)
        assert read_whole(telegram, "/last").endswith("Read the rest on the machine:\n\npanesitter last work")


@pytest.mark.slow
def test_the_button_on_an_older_alert_sends_that_turns_answer_or_says_that_it_may_not(world, telegram):
    agent = world.agent("work")
    records = ClaudeFiles(agent.pid).holds(said("The first, whole.", at=time.time()))
    world.watch(telegram)
    world.wait_for_status("work", state="idle")
    telegram.ask("go")
    alert = telegram.wait_for("finished after", 30)
    records.holds(prompt("more", time.time()), said("The second.", at=time.time(), id="msg_2"))

    title, shown = telegram.choose(alert, "Whole answer")["plain"].split("\n\n")
    assert title.startswith("work: answer at ") and shown == "The first, whole."
    assert telegram.ask("/last", reply_to=alert)["plain"] == "work: last answer\n\nThe second."

    records.transcript.unlink()
    records.holds(said("Of last week.", at=time.time() - 600_000), said("The third.", at=time.time(), id="msg_3"))
    shown = telegram.choose(alert, "Whole answer")["plain"]
    assert shown == "work: last answer, which may be newer than that alert\n\nThe third."


@pytest.mark.slow
def test_a_plan_is_read_from_its_file_while_its_dialog_is_open_and_not_after(world, telegram):
    agent = world.agent("work")
    records, now = ClaudeFiles(agent.pid), time.time()
    (records.folder / "plans").mkdir()
    (records.folder / "plans/calm-fox.md").write_text(f"# Steps\n\n1. Use {KEY[:9]}\x1b[0m{KEY[9:]}\n")
    (other := world.home / "private.md").write_text("Not a plan.")
    asking = call("ExitPlanMode", {"plan": "An older plan", "planFilePath": str(other)}, at=now)
    records.holds(prompt("plan it", now - 1), asking | {"slug": "calm-fox"}).is_("waiting", "permission prompt", now)
    world.watch(telegram)
    world.wait_for_status("work", state="needs_input")

    shown = telegram.ask("/plan")["plain"]
    assert shown.startswith("work: plan\n\nSteps\n\n1. Use [masked]\n\nTo start the plan or answer it")
    assert shown.endswith(f"attach:\n\ntmux -S {world.socket} attach -t work")
    assert world.run("plan", "work").stdout == f"# Steps\n\n1. Use {KEY}\n"

    records.holds(result(at=now + 1), said("Done.", at=now + 1)).is_("idle")
    world.wait_for_status("work", state="idle")
    assert telegram.ask("/plan")["plain"] == "Refused: work has no plan waiting for approval (waiting for a prompt)."
    assert not agent.keys
