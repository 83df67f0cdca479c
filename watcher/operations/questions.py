"""Answering a question or a plan in words, and compacting a full context. None of it can approve anything."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from detectors.records import Entry, Question
from watcher.common.excerpts import head
from watcher.common.phrases import phrase
from watcher.common.readings import without_controls
from watcher.config.model import Config
from watcher.config.prompts import vetted
from watcher.context import Context
from watcher.operations.calls import operation
from watcher.operations.control import CATCH_UP, ActionResult, ask_watcher
from watcher.operations.panes import read_agent
from watcher.operations.waiting import wait_for
from watcher.policy.asks import Ask
from watcher.policy.attention import key_of
from watcher.policy.memory import Attention
from watcher.policy.prompts import without_mentions
from watcher.policy.questions import fit_to_show
from watcher.store import agents, statuses
from watcher.wording import WordedError, in_english

_QUOTED = 200


@dataclass(frozen=True)
class Asking:
    """A dialog that words can answer."""

    incident: int
    questions: tuple[Question, ...]
    """Masked and short. A plan has none."""
    alerted: bool


@dataclass(frozen=True)
class Answer:
    """To one question. A plan takes one that has only words."""

    options: tuple[int, ...] = ()
    """Counted from 0."""
    words: str = ""

    def __bool__(self) -> bool:
        return bool(self.options or self.words)


def read_answer(question: Question, text: str) -> Answer:
    """What the user typed: an option's label, options' numbers, or else words of their own."""
    labels = [option.label.casefold() for option in question.options]
    if (typed := text.strip().casefold()) in labels:
        return Answer((labels.index(typed),))
    numbers = [str(place) for place in range(1, len(labels) + 1)]
    named = dict.fromkeys(re.split(r"[,\s]+", typed.rstrip(".")))
    # Among the options "2", "4" and "8", a 3 is an amount.
    by_number = all(each in numbers for each in named) and not any(label[:1].isdigit() for label in labels)
    if by_number and (question.multiple or len(named) == 1):
        return Answer(tuple(map(numbers.index, named)))
    return Answer(words=text)


@operation
async def asking(context: Context, agent_id: int) -> Asking | None:
    """None unless the screen and the records agree that a question or a plan is open."""
    found = await _open_call(context, agent_id)
    return found and Asking(found[0].incident, fit_to_show(found[1].questions), found[0].told)


async def _open_call(context: Context, agent_id: int) -> tuple[Attention, Entry] | None:
    look = await read_agent(context, agent_id)
    if not (look and (call := look.observation.asked)):
        return None

    async def seen() -> Attention | None:
        attention = record.memory.attention if (record := agents.get(context.db, agent_id)) else None
        return attention if attention and attention.key == key_of(call) else None

    if (attention := await wait_for(seen, CATCH_UP)) is None:
        raise WordedError(phrase("question.not_seen_yet"))
    return attention, call


@operation
async def answer(
    context: Context, agent_id: int, incident: int, answers: list[Answer], *, wants_answer: bool = False
) -> ActionResult:
    """Close that very dialog with Escape, and send the answers as one prompt."""
    agent, found = statuses.by_id(context.db, agent_id), await _open_call(context, agent_id)
    if found is None or found[0].incident != incident:
        return ActionResult(False, phrase("reply.not_done", reason=phrase("refusal.passed")))
    text = vetted(context.config, _sentence(context.config, found[1].questions, answers))
    return await ask_watcher(context, agent, Ask.ANSWER, incident, text=text, wants_answer=wants_answer)


def own_words(config: Config, text: str) -> str:
    """Raises UserError for what could not be sent as a prompt either, and for a command."""
    if (words := vetted(config, text)).startswith("/"):
        raise WordedError(phrase("question.is_command"))
    return words


def _sentence(config: Config, questions: Sequence[Question], answers: Sequence[Answer]) -> str:
    if len(answers) > max(len(questions), 1):
        raise WordedError(phrase("question.too_many", n=max(len(questions), 1)))
    if not any(answers):
        raise WordedError(phrase("question.no_answer"))
    if not questions:
        return in_english(phrase("to_agent.feedback", words=own_words(config, answers[0].words)))
    parts = [
        in_english(phrase("to_agent.answer", question=_quoted(question.text), answer=_chosen(config, question, given)))
        for question, given in zip(questions, [*answers, *[Answer()] * len(questions)], strict=False)
    ]
    return in_english(phrase("to_agent.answers", n=len(questions), answers=" ".join(parts)))


def _chosen(config: Config, question: Question, given: Answer) -> str:
    places = sorted(set(given.options))
    if not all(0 <= place < len(question.options) for place in places):
        raise WordedError(phrase("question.no_option"))
    if len(places) > 1 and not question.multiple:
        raise WordedError(phrase("question.one_only"))
    options = [
        in_english(phrase("to_agent.option", number=n + 1, label=_quoted(question.options[n].label))) for n in places
    ]
    words = [own_words(config, given.words)] if given.words else []
    return "; ".join([*options, *words]) or in_english(phrase("to_agent.no_answer"))


def _quoted(text: str) -> str:
    """The agent wrote it, so it must not make the agent read a file, whatever the owner's own text may do."""
    return without_mentions(head(" ".join(without_controls(text).split()), _QUOTED))


@operation
async def compact(
    context: Context, agent_id: int, incident: int | None = None, *, wants_answer: bool = False
) -> ActionResult:
    """Compact a full context, and then tell the agent to continue."""
    agent = statuses.by_id(context.db, agent_id)
    return await ask_watcher(context, agent, Ask.COMPACT, incident, wants_answer=wants_answer)
