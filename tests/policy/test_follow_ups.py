"""Answers after an Escape, and compacting a full context."""

from dataclasses import replace

import pytest

from detectors import Blocker, Newest, Reading, State
from detectors.records import Entry, Kind, Option, Question
from tests.policy.bench import GONE, HIDDEN, HOUR, INTERRUPTED, Bench, dialog, idle, limited, working
from watcher.policy.actions import Alert, PromptStatus, Reply
from watcher.policy.asks import Ask
from watcher.policy.inputs import Obstacle, Outcome

QUESTION = dialog("Which?", permission=False, rule="question")
FULL = Reading(State.NEEDS_INPUT, "context-full", "Context limit reached", None, newest=Newest.STOP)
COMPACTED = idle("")


def call(id="one"):
    return Entry(Kind.CALL, 0, id=id, questions=(Question("Which?", (Option("This"), Option("That"))),))


def at_work(**settings):
    """On the first of two queued prompts."""
    return Bench(**settings).see(idle()).having("first", "second").wait(2).see(working())


def asking():
    return at_work().see(QUESTION, asked=call()).wait(10)


def answered(bench, incident=None, **details):
    bench.request(Ask.ANSWER, incident or bench.memory.attention.incident, text="My answer", **details)
    return bench


def replies(bench):
    return [(reply.done, reply.text) for reply in bench.of(Reply)]


def test_an_answer_is_escape_and_words_and_then_its_turn_and_the_queue_go_on():
    bench = answered(asking(), wants_answer=True).see(INTERRUPTED).see(working()).see(idle("Did it.")).wait(5)
    assert bench.typed == ["first", "escape", "My answer", "second"]
    assert replies(bench) == [(True, "Your answer was sent.")]
    assert bench.statuses[1] is PromptStatus.FINISHED and bench.events == ["input", "finished"]


def test_an_answer_goes_through_a_pause():
    assert answered(asking().after(Ask.PAUSE)).see(INTERRUPTED).typed[1:] == ["escape", "My answer"]


@pytest.mark.parametrize(
    ("reading", "asked"),
    [(dialog(), None), (QUESTION, None), (QUESTION, call("another")), (working(), None), (idle(), None)],
    ids=["a permission", "no agreement", "the same words again", "work", "rest"],
)
def test_promise_1_a_stale_answer_sends_no_key(reading, asked):
    bench = asking()
    incident = bench.memory.attention.incident
    answered(bench.see(reading, asked=asked), incident)
    [(done, reply)] = replies(bench)
    assert bench.typed == ["first"] and not done and reply.startswith("Nothing was done: that has passed.")


def test_promise_1_the_incident_of_a_permission_cannot_be_answered():
    assert answered(at_work().see(dialog())).wait(HOUR).typed == ["first"]


def test_a_second_answer_is_refused():
    bench = answered(answered(asking())).see(INTERRUPTED)
    assert bench.typed.count("My answer") == 1 and "on its way already" in replies(bench)[0][1]


def test_no_words_follow_an_escape_that_was_refused():
    bench = answered(asking().moves_end(Outcome.REFUSED)).moves_end(Outcome.DONE).see(INTERRUPTED).wait(HOUR)
    [(done, reply)] = replies(bench)
    assert "My answer" not in bench.typed and not done and reply.startswith("Nothing was done: the screen had changed.")


def test_an_escape_with_no_effect_leaves_the_buttons_working():
    bench = asking()
    incident = bench.memory.attention.incident
    answered(bench.moves_end(Outcome.UNSURE)).wait(5)
    assert "still open" in replies(bench)[0][1]
    assert answered(bench.moves_end(Outcome.DONE), incident).see(INTERRUPTED).typed[-1] == "My answer"


@pytest.mark.parametrize("then", [working("On it."), idle("Done that."), dialog()])
def test_no_words_follow_if_the_user_answered_first(then):
    bench = answered(asking().moves_end(None)).see(then).wait(5).moves_end(Outcome.DONE).see(INTERRUPTED).wait(HOUR)
    assert "My answer" not in bench.typed and not replies(bench)[0][0]


def test_promise_4_an_answer_outlives_a_watcher_that_died_after_the_escape():
    bench = answered(asking().moves_end(None)).moves_end(Outcome.DONE).see(INTERRUPTED, after_gap=True)
    assert bench.typed == ["first", "escape", "My answer"]


@pytest.mark.parametrize("outcome", [Outcome.REFUSED, Outcome.UNSURE])
def test_promise_3_an_answer_whose_escape_died_with_the_watcher_is_alerted_and_can_be_given_again(outcome):
    bench = answered(asking().moves_end(None)).moves_end(outcome).see(QUESTION, asked=call(), after_gap=True).wait(5)
    assert bench.last_alert.startswith("was not sent your answer") and "answer it again" in bench.last_alert
    answered(bench.moves_end(Outcome.DONE)).see(INTERRUPTED).see(working()).see(idle("Did it.")).wait(5)
    assert bench.typed[-2:] == ["My answer", "second"]


def test_promise_2_an_answer_waits_for_a_draft_and_says_so():
    bench = answered(asking()).see(idle("", newest=Newest.INTERRUPTION, blocker=Blocker.DRAFT)).wait(60)
    assert replies(bench) == [
        (True, "Not sent yet: there is a draft in the input box. It will be sent as soon as it can be.")
    ]
    assert bench.last_alert.startswith("has not been sent your answer yet") and "held" in bench.why
    assert bench.see(INTERRUPTED).typed[-1] == "My answer"


@pytest.mark.parametrize("how", ["gone", "typed in", "unwatched", "stopped"])
def test_promise_3_an_answer_that_cannot_go_after_all_is_quoted_back_and_the_queue_waits(how):
    bench = answered(asking()).see(INTERRUPTED, obstacle=Obstacle.COPY_MODE).wait(10)
    match how:
        case "gone":
            bench.see(GONE)
        case "typed in":
            bench.see(idle("The user went on."), last_key_at=bench.now)
        case "unwatched":
            bench.see(idle("Anyone may have gone on."), after_gap=True)
        case "stopped":
            bench.see(working()).after(Ask.INTERRUPT).see(INTERRUPTED)
    bench.wait(HOUR)
    told = [alert for alert in bench.of(Alert) if alert.headline == "was not sent your answer"]
    assert [alert.quote for alert in told] == ["My answer"] and {"My answer", "second"}.isdisjoint(bench.typed)


BESIDE_A_SUBAGENT = Reading(State.WORKING, "", blocker=Blocker.BACKGROUND_AGENT, newest=Newest.INTERRUPTION)


@pytest.mark.parametrize("first", [BESIDE_A_SUBAGENT, working()], ids=["a subagent", "its own queue"])
def test_an_answer_goes_after_a_turn_that_the_agent_began_by_itself(first):
    bench = answered(asking()).see(first).wait(60).see(working("Hm.")).wait(60).see(idle("I will wait.")).wait(2)
    assert bench.typed == ["first", "escape", "My answer"]
    assert bench.see(working()).see(idle("Did it.")).wait(5).typed[3:] == ["second"]


def test_a_question_that_is_asked_anew_is_not_blamed_on_escape():
    bench = answered(asking()).see(working()).wait(1).see(QUESTION, asked=call("another")).wait(5)
    assert "moved on" in replies(bench)[0][1] and "My answer" not in bench.typed


def test_dismissing_holds_the_queue_though_a_subagent_works_on():
    bench = asking().after(Ask.DISMISS).see(BESIDE_A_SUBAGENT).wait(60).see(working()).see(idle("I will wait."))
    assert bench.wait(HOUR).typed == ["first", "escape"]


def full(bench, reading=FULL):
    return bench.see(reading, compact_command="/compact")


def compacts(bench):
    return bench.see(working()).wait(90).see(COMPACTED).wait(2)


def test_a_full_context_offers_to_compact_and_does_nothing_by_itself():
    bench = full(at_work()).wait(HOUR)
    assert bench.typed == ["first"] and bench.buttons == ["compact", "screen"]
    bench.request(Ask.COMPACT, bench.memory.attention.incident)
    compacts(bench).see(working()).see(idle("Did it.")).wait(5)
    assert bench.typed == ["first", "/compact", "continue", "second"]
    assert bench.statuses[1] is PromptStatus.FINISHED and bench.events == ["input", "finished"]


def test_the_setting_compacts_unattended():
    bench = compacts(full(at_work(compact=True)))
    assert bench.typed == ["first", "/compact", "continue"] and bench.events == ["resumed"]


def test_the_setting_types_nothing_under_a_pause():
    assert full(at_work(compact=True).after(Ask.PAUSE)).wait(HOUR).typed == ["first"]
    bench = compacts(full(at_work(compact=True)).after(Ask.PAUSE)).wait(HOUR)
    assert bench.typed == ["first", "/compact"] and "It is paused" in bench.last_alert
    assert bench.after(Ask.RESUME).typed[-1] == "continue"


@pytest.mark.parametrize("fails", [lambda bench: bench.see(working()), lambda bench: compacts(bench).see(working())])
def test_a_context_that_stays_full_is_compacted_once_and_then_alerted(fails):
    bench = full(fails(full(at_work(compact=True)))).wait(24 * HOUR)
    assert bench.typed.count("/compact") == 1 and bench.last_alert.startswith("needs you: its context is full")


def test_a_compaction_that_makes_no_room_gets_one_alert_that_says_so():
    bench = full(full(at_work(compact=True)).see(working())).wait(HOUR)
    assert bench.events == ["input"] and "did not make room" in bench.last_alert


def test_a_compaction_that_the_user_stops_has_not_failed():
    bench = full(full(at_work(compact=True)).see(working()).after(Ask.INTERRUPT).wait(1)).wait(HOUR)
    assert bench.events == ["input"] and "did not make room" not in bench.last_alert
    assert bench.see(COMPACTED).wait(HOUR).typed == ["first", "/compact", "escape"]


def test_a_limit_while_compacting_is_a_stop_like_any_other():
    bench = full(at_work(compact=True)).see(working()).see(limited()).wait(HOUR + 100)
    assert bench.typed == ["first", "/compact", "continue"] and bench.reasons[-1] == "the limit has reset"


def test_an_interrupted_compaction_is_not_continued_and_holds_the_queue():
    bench = full(at_work(compact=True)).see(working()).see(INTERRUPTED).wait(HOUR)
    assert bench.typed == ["first", "/compact"] and "queue is held" in bench.last_alert


def test_only_a_full_context_is_compacted():
    assert "no full context" in Bench().see(idle()).reply_to(Ask.COMPACT)


def test_a_plan_is_alerted_as_a_permission_and_its_feedback_does_not_start_it():
    bench = at_work().see(dialog("Ready to code?"), asked=Entry(Kind.CALL, 0, id="plan", plan="1. Go")).wait(10)
    assert bench.last_alert.startswith("asks for permission to start its plan") and bench.last_quote == "1. Go"
    assert bench.buttons == ["plan", "screen", "dismiss"]
    assert "It stays in plan mode" in replies(answered(bench).see(INTERRUPTED))[0][1]


@pytest.mark.parametrize(
    ("multiple", "ending"),
    [([False], "`panesitter answer`."), ([True], "may be chosen."), ([False, True], "may be chosen in B.")],
)
def test_the_alert_says_where_several_options_may_be_chosen(multiple, ending):
    asked = Entry(Kind.CALL, 0, questions=tuple(Question("Which?", (Option("This"),), each) for each in multiple))
    assert at_work().see(QUESTION, asked=asked).wait(10).last_alert.endswith(ending)


@pytest.mark.parametrize(
    ("reading", "conversation", "waits"),
    [
        (QUESTION, "abc", True),
        (dialog(rule="plan-approval"), "abc", True),
        (QUESTION, "", False),
        (dialog(), "abc", False),
    ],
)
def test_an_alert_waits_a_moment_only_for_what_the_transcript_can_add(reading, conversation, waits):
    bench = at_work(alert_delay=0).see(reading, conversation_id=conversation)
    assert bool(bench.events) is not waits and bench.wait(3).events == ["input"]


def test_promise_1_an_answer_must_name_its_incident():
    bench = asking()
    bench.request(Ask.ANSWER, None, text="My answer")
    assert bench.typed == ["first"] and not replies(bench)[0][0]


def test_an_answer_in_copy_mode_is_refused_for_that_reason():
    bench = answered(asking().see(QUESTION, asked=call(), obstacle=Obstacle.COPY_MODE))
    assert bench.typed == ["first"] and "copy mode" in replies(bench)[0][1]


def test_promise_3_a_permission_that_opens_before_the_answer_has_gone_is_alerted_at_once():
    bench = answered(at_work(alert_delay=0).see(QUESTION, asked=call())).see(dialog())
    assert bench.last_alert.startswith("asks for permission")


def test_an_answer_waits_while_the_end_of_the_conversation_is_out_of_sight():
    bench = answered(asking()).see(HIDDEN).wait(60)
    assert "out of sight" in bench.last_alert and bench.typed == ["first", "escape"]
    assert bench.see(INTERRUPTED).typed[-1] == "My answer"


def test_an_answer_waits_for_an_agent_that_has_not_read_the_escape():
    bench = answered(asking()).see(QUESTION, asked=call(), input_unread=True).wait(30)
    assert "Not sent yet" in replies(bench)[0][1] and bench.see(INTERRUPTED).typed[-1] == "My answer"


def test_promise_3_an_answer_that_cannot_be_submitted_is_alerted():
    bench = answered(asking()).moves_end(Outcome.REFUSED).see(INTERRUPTED).wait(60)
    assert "could not be submitted safely" in bench.last_alert


@pytest.mark.parametrize("then", [{"reading": GONE}, {"reading": INTERRUPTED, "new_process": True}])
def test_an_answer_does_not_outlive_its_agent_and_the_queue_waits(then):
    bench = answered(asking()).see(INTERRUPTED, obstacle=Obstacle.COPY_MODE).see(**then)
    assert bench.see(INTERRUPTED).wait(60).typed == ["first", "escape"]


@pytest.mark.parametrize(
    ("before", "wanted", "alerted"), [(None, True, True), (None, False, False), (False, True, False)]
)
def test_the_end_of_a_short_turn_is_alerted_if_the_answer_came_from_the_phone_and_no_job_waits(before, wanted, alerted):
    bench = Bench().see(idle()).having("first", wants_answer=before).wait(2).see(QUESTION, asked=call())
    answered(bench, wants_answer=wanted).see(INTERRUPTED).see(working()).see(idle("Did it.")).wait(5)
    assert ("finished" in bench.events) is alerted


def test_a_question_that_was_open_before_anyone_watched_can_be_answered():
    bench = answered(Bench().see(QUESTION, asked=call()), wants_answer=True).see(INTERRUPTED)
    assert bench.see(idle("Did it.")).wait(5).events == ["finished"]


def test_compacting_is_refused_over_a_draft_and_while_it_is_under_way():
    assert "draft" in full(at_work(), replace(FULL, blocker=Blocker.DRAFT)).reply_to(Ask.COMPACT)
    assert "already" in full(at_work(compact=True)).reply_to(Ask.COMPACT)


def test_the_setting_leaves_a_full_context_to_the_user_who_is_there():
    bench = at_work(compact=True)
    assert bench.see(FULL, compact_command="/compact", last_key_at=bench.now).wait(20).typed == ["first"]
    assert bench.wait(20).typed == ["first", "/compact"]


def test_the_setting_does_not_start_under_a_pause_so_the_button_is_offered():
    assert full(at_work(compact=True).after(Ask.PAUSE)).wait(10).buttons == ["compact", "screen"]


@pytest.mark.parametrize("then", [working("The user's own work."), idle("The user's own work.")])
def test_no_resume_follows_compacting_if_the_user_has_gone_on(then):
    bench = full(at_work(compact=True)).see(working()).see(then).wait(5).see(COMPACTED).wait(5)
    assert "continue" not in bench.typed and "held" not in bench.events


@pytest.mark.parametrize(("then", "words"), [(limited(), "stopped the compacting"), (GONE, "left its pane")])
def test_promise_3_compacting_that_is_cut_off_is_alerted(then, words):
    bench = full(at_work(compact=True)).see(working()).see(then)
    assert any(alert.startswith("did not go on after compacting") and words in alert for alert in bench.alerts)
