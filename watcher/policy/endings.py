"""What is said of a turn that has finished."""

import re

from watcher.common.excerpts import ends
from watcher.common.labels import first_line
from watcher.common.phrases import Text, joined, phrase
from watcher.policy.actions import Alert, Choice, Event, Note
from watcher.policy.memory import Turn
from watcher.policy.step import Step

_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\w{1,2}[.)])\s|\s{2}")
_CODE = re.compile(r"`[^`]*`")
_QUESTION_MARK = re.compile(r"(?<!\s)\?[*_)]*(?:\s|$)|？|\s\?[*_)]*$")
_LAST_LINES = 30


def answer_of(step: Step, turn: Turn) -> str:
    """Whole if the transcript has it, and else as much as the screen shows."""
    return recorded_answer(step, turn) or step.reading.answer


def recorded_answer(step: Step, turn: Turn) -> str:
    recorded = step.observation.recorded
    return recorded.answer if recorded and turn.holds(recorded.at) else ""


def ends_in_a_question(answer: str) -> bool:
    """Its last paragraph asks something, or the one that leads into a closing list does."""
    for line in reversed(answer.rstrip()[-4000:].split("\n")[-_LAST_LINES:]):
        if _QUESTION_MARK.search(_CODE.sub("x", line)):
            return True
        if line.strip() and not _LIST_ITEM.match(line):
            return False
    return False


def note(turn: Turn, answer: str, took: float) -> Note:
    detail = phrase("history.finished", prompt=turn.prompt, answer=first_line(answer))
    return Note("finished", detail, took, at=turn.since + took)


def alert(step: Step, turn: Turn, answer: str, took: float, what_follows: Text | None) -> Alert:
    prompt = phrase("finished.prompt", prompt=turn.prompt) if turn.prompt else None
    question = phrase("finished.question") if ends_in_a_question(answer) else None
    return Alert(
        Event.FINISHED,
        phrase("finished", took=took),
        joined("\n", prompt, step.reading.note, step.tasks, question, what_follows),
        ends(answer),
        choices=(Choice.ANSWER, Choice.SCREEN) if answer else (Choice.SCREEN,),
        asked_for=bool(turn.wants_answer),
    )
