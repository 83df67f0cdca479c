"""What each alert says, and which buttons it has."""

import pytest

from detectors import Blocker, Escape, Newest, OwnWait
from tests.policy.bench import (
    CLEARED,
    GONE,
    HIDDEN,
    HOUR,
    INTERRUPTED,
    PAST,
    START,
    Bench,
    dialog,
    failed,
    idle,
    limit_menu,
    limited,
    login_needed,
    working,
)
from watcher.policy.actions import Alert, Event
from watcher.policy.asks import Ask
from watcher.policy.inputs import Obstacle, Outcome

LIFT = "`panesitter resume` or /resume lets it go on."
BY_ITSELF = "It goes on by itself once that is cleared."
DRAFT = "There is a draft in the input box."


@pytest.mark.parametrize(
    ("reading", "words", "buttons"),
    [
        (dialog(), "asks for permission. panesitter never approves. Attach to answer it.", ["screen", "dismiss"]),
        (dialog(permission=False), "needs your answer. Attach to answer it.", ["screen", "dismiss"]),
        (dialog(permission=False, escape=Escape.CLOSES), "needs your answer. Attach to answer it.", ["screen"]),
        (login_needed(), "needs you. Nothing is done automatically. Attach to look.", ["screen"]),
    ],
)
def test_an_alert_for_input_says_what_kind(reading, words, buttons):
    bench = Bench().see(reading).wait(5)
    assert (bench.alerts, bench.buttons) == ([words], buttons)


def test_only_what_was_alerted_is_said_to_have_passed():
    assert Bench().see(dialog()).wait(1).see(idle()).settled == []
    assert Bench().see(dialog()).wait(5).see(idle()).settled == ["this has passed"]


@pytest.mark.parametrize(
    ("reading", "detail", "due"),
    [
        (limited(), "", START + HOUR + 60),
        (limit_menu(), "", START + HOUR + 60),
        (limited(None), "No reset time is shown, so it is tried at growing intervals.", START + 300),
        (limited(own_wait=OwnWait.ARMED), "The agent's own auto-continue gets the first try.", START + HOUR + 120),
        (
            limit_menu(None, escape=Escape.UNSAFE),
            "It will not be resumed, because only you can close its limit menu.\nNo reset time is shown.",
            None,
        ),
    ],
)
def test_a_limits_alert_says_what_will_happen_and_when(reading, detail, due):
    bench = Bench().see(reading)
    assert (bench.alerts, bench.of(Alert)[0].due_at) == ([f"hit a usage limit. {detail}"], due)


@pytest.mark.parametrize(
    ("reading", "headline"),
    [
        (limited(blocker=Blocker.DRAFT), "the resume after the limit is held"),
        (limited(PAST, blocker=Blocker.DRAFT), "the limit has reset, but the resume is held"),
        (failed(blocker=Blocker.DRAFT), "the resume after an error is held"),
    ],
)
def test_a_resume_behind_a_draft_goes_on_by_itself_and_can_be_declined(reading, headline):
    bench = Bench().see(reading).wait(5)
    assert (bench.last_alert, bench.buttons) == (f"{headline}. {DRAFT} {BY_ITSELF}", ["screen", "decline"])
    assert bench.of(Alert)[-1].in_person


@pytest.mark.parametrize(
    ("then", "because"),
    [
        (limited(PAST), "It is still stopped after 1 attempt."),
        (HIDDEN, "It was told to continue, and no new work was seen."),
    ],
)
def test_a_resume_that_did_not_work_does_not_claim_that_the_limit_has_reset(then, because):
    bench = Bench(max_attempts=1).see(limited(PAST)).see(then).wait(HOUR)
    assert bench.last_alert == f"the resume after the limit is held. {because} {LIFT}"
    assert bench.buttons == ["screen", "resume_now"]


@pytest.mark.parametrize("ask", [Ask.PAUSE, Ask.DECLINE])
def test_a_hold_that_the_user_chose_is_told_at_the_reset_and_at_once_after_an_error(ask):
    bench = Bench().see(limited()).having("next").after(ask)
    assert (bench.wait(HOUR - 1).events, bench.wait(1).events) == (["limit"], ["limit", "held"])
    assert Bench().see(failed()).after(ask).events == ["held"]


def test_a_pause_does_not_hide_that_the_own_wait_was_cancelled():
    bench = Bench().see(limited()).after(Ask.PAUSE).see(limited(own_wait=OwnWait.CANCELLED))
    assert "You cancelled" in bench.last_alert


def test_prompts_behind_a_limit_are_not_a_held_queue():
    assert Bench().see(limit_menu()).having("next").wait(60).events == ["limit"]


@pytest.mark.parametrize(
    ("reading", "prompts", "detail"),
    [
        (working(), [], "It was in the middle of a turn."),
        (limited(), [], "Held until it is back: the resume after its usage limit."),
        (failed(), ["a", "b"], "Held until it is back: the resume after an error and 2 queued prompts."),
    ],
)
def test_an_agent_that_leaves_is_told_with_what_waits_for_it(reading, prompts, detail):
    bench = Bench().see(reading).having(*prompts).see(GONE).wait(5)
    assert bench.last_alert == f"the agent left its pane. {detail} Nothing is typed into a shell."


@pytest.mark.parametrize(
    "screens",
    [
        [idle(scrolled=True)],
        [working(), idle("", newest=Newest.PROMPT)],
        [working(), limited(), limited(scrolled=True)],
    ],
    ids=["no turn", "not scrolled", "a known stop"],
)
def test_a_scrolled_view_is_told_only_when_it_hides_how_a_turn_ended(screens):
    bench = Bench()
    for screen in screens:
        bench.see(screen)
    assert "held" not in bench.wait(20).events


def test_a_held_queue_says_whether_it_needs_the_users_word():
    blocked = Bench().see(idle(blocker=Blocker.DRAFT)).having("a").wait(5)
    assert blocked.alerts == [f"the queue is held, with 1 prompt in it. {DRAFT} {BY_ITSELF}"]
    assert Bench().see(working()).having("a").see(INTERRUPTED).wait(5).last_alert.endswith(LIFT)


def test_a_prompt_that_is_stranded_goes_on_by_itself():
    bench = Bench().moves_end(Outcome.STRANDED).see(idle()).having("a").wait(2)
    assert (
        bench.see(idle(blocker=Blocker.DRAFT), holds_our_text=True, obstacle=Obstacle.COPY_MODE)
        .wait(5)
        .last_alert.endswith(BY_ITSELF)
    )


def test_a_queue_that_the_guard_keeps_refusing_is_told():
    bench = Bench().moves_end(Outcome.REFUSED).see(idle()).having("a").wait(60)
    assert (
        bench.last_alert == f"the queue is held, with 1 prompt in it. Text could not be submitted safely. {BY_ITSELF}"
    )


def test_a_draft_with_nothing_queued_is_no_news():
    assert Bench().see(idle(blocker=Blocker.DRAFT)).wait(HOUR).events == []


def test_a_key_that_seems_to_lie_in_the_future_does_not_silence_an_alert():
    assert Bench().see(dialog(), last_key_at=START + HOUR).wait(5).events == ["input"]


def test_a_resume_names_its_cause_and_quotes_only_an_error():
    after_limit = Bench().see(limited(PAST)).see(working("On it."))
    assert after_limit.last_alert.startswith("resumed after the usage limit") and after_limit.last_quote == ""
    after_error = Bench().see(failed()).wait(15).see(working("On it."))
    assert after_error.last_alert == "resumed after an error. It was stopped for 15s; panesitter told it to continue."
    assert after_error.last_quote == "API Error: 500"


def test_an_error_that_passes_untouched_is_told_only_if_it_was_held():
    assert Bench().see(failed()).see(working("On it.")).events == []
    assert Bench().see(failed()).after(Ask.DECLINE).see(working("On it.")).events == ["held", "resumed"]


@pytest.mark.parametrize(
    ("ending", "words"), [(CLEARED, "conversation was cleared"), (INTERRUPTED, "turn was interrupted")]
)
def test_a_stop_that_the_user_ends_says_how(ending, words):
    assert (
        Bench().see(limited()).see(ending).wait(2).last_alert == f"no longer waits after the usage limit. The {words}."
    )


@pytest.mark.parametrize(
    ("event", "quote", "asked_for", "is_answer"),
    [
        (Event.FINISHED, "42", True, True),
        (Event.FINISHED, "42", False, False),
        (Event.JOB, "42", False, True),
        (Event.JOB, "", False, False),
    ],
)
def test_an_answer_is_one_that_was_asked_for_or_a_jobs(event, quote, asked_for, is_answer):
    assert Alert(event, "", quote=quote, asked_for=asked_for).is_answer is is_answer
