"""Answers to a question, gathered from buttons and replies; feedback on a plan; and "Compact and continue"."""

from dataclasses import replace

from detectors.records import Question
from watcher.common.phrases import Text, joined, phrase
from watcher.common.privacy import mask
from watcher.common.text import shorten
from watcher.frontends.telegram.agent_choice import PASSED
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotButton, BotMessage
from watcher.frontends.telegram.status import DISMISS, SHOW_SCREEN
from watcher.operations import agents, questions
from watcher.operations.agents import AgentStatus
from watcher.operations.control import ActionResult
from watcher.operations.questions import Answer, Asking
from watcher.policy.actions import Choice
from watcher.policy.questions import OPTION, letter_of, listed, option_buttons

_SEND = "send"
_PASSED = ActionResult(False, PASSED)


async def press_option(interaction: Interaction, argument: str) -> list[BotMessage]:
    agent, incident = await _pressed_for(interaction)
    asking = await interaction.client.run(questions.asking(agent.id))
    if asking is None or asking.incident != incident or not asking.questions:
        return [_result(agent, _PASSED)]
    answers = _so_far(interaction, agent, asking)
    for (number, place), (_, data) in option_buttons(asking.questions).items():
        if data == f"{OPTION}:{argument}":
            # A second press takes back one of several choices.
            options = {*answers[number].options} ^ {place} if asking.questions[number].multiple else {place}
            answers[number] = Answer(tuple(sorted(options)))
    complete = argument == _SEND or (all(answers) and not any(each.multiple for each in asking.questions))
    return [await (_send if complete else _ask_on)(interaction, agent, asking, answers)]


async def reply(interaction: Interaction, agent: AgentStatus, incident: int | None, text: str) -> BotMessage | None:
    """None if the agent asks nothing that words can answer. `incident` stood when the owner's text came."""
    asking = await interaction.client.run(questions.asking(agent.id))
    if asking is None:
        return None
    replied_to = [about.incident for about in interaction.about or () if about.agent_id == agent.id]
    seen = asking.incident in replied_to if replied_to else asking.alerted and interaction.about is not None
    if not seen or incident != asking.incident:
        return _shown(agent, asking)
    return await _take_words(interaction, agent, asking, text)


def _shown(agent: AgentStatus, asking: Asking) -> BotMessage:
    """For text that was written before the owner knew of this dialog."""
    kind = "question" if asking.questions else "plan"
    plan = () if asking.questions else (BotButton(phrase("button.plan"), Choice.PLAN),)
    return BotMessage(
        phrase(f"bot.answer_first.{kind}", name=agent.name),
        quote=listed(asking.questions),
        buttons=(
            *(BotButton(label, data) for label, data in option_buttons(asking.questions).values()),
            *plan,
            SHOW_SCREEN,
            DISMISS,
        ),
        about=AgentReference(agent.id, asking.incident, dialog=True),
    )


async def _take_words(interaction: Interaction, agent: AgentStatus, asking: Asking, text: str) -> BotMessage:
    """They answer the first question that is still open."""
    if not asking.questions:
        return await _send(interaction, agent, asking, [Answer(words=text)])
    answers = _so_far(interaction, agent, asking)
    if all(answers):  # only the choice of several options was still open
        number = max(number for number, each in enumerate(asking.questions) if each.multiple or not number)
    else:
        number = answers.index(Answer())
    given = questions.read_answer(asking.questions[number], text)
    if given.words:
        questions.own_words(interaction.config, given.words)
    kept = answers[number].options if asking.questions[number].multiple else ()
    answers[number] = replace(given, options=(*kept, *given.options))
    return await (_send if all(answers) else _ask_on)(interaction, agent, asking, answers)


def _so_far(interaction: Interaction, agent: AgentStatus, asking: Asking) -> list[Answer]:
    """A copy, so that after a refusal only the last step has to be repeated. They are lost with the watcher."""
    incident, answers = interaction.answers.get(agent.id, (None, []))
    return list(answers) if incident == asking.incident else [Answer()] * len(asking.questions)


async def _ask_on(interaction: Interaction, agent: AgentStatus, asking: Asking, answers: list[Answer]) -> BotMessage:
    interaction.answers[agent.id] = asking.incident, answers
    open_ones = [number for number, each in enumerate(answers) if not each]
    # With none left open, it offers the options of which more may be chosen.
    offered = open_ones[:1] or [number for number, each in enumerate(asking.questions) if each.multiple]
    buttons = [
        BotButton(f"✓ {label}" if place in answers[number].options else label, data)
        for (number, place), (label, data) in option_buttons(asking.questions).items()
        if number in offered
    ]
    if any(answers):
        buttons.append(BotButton(phrase("bot.answer.send"), f"{OPTION}:{_SEND}"))
    step = (
        phrase("bot.answer.next", letter=letter_of(open_ones[0]))
        if open_ones and any(answers)
        else phrase("bot.answer.more")
    )
    return BotMessage(
        joined(" ", f"{agent.name}:", phrase("bot.answer.not_sent"), step),
        quote=_summary(asking, answers),
        buttons=tuple(buttons),
        about=AgentReference(agent.id, asking.incident, dialog=True),
    )


def _summary(asking: Asking, answers: list[Answer]) -> str:
    def line(number: int, question: Question, given: Answer) -> str:
        chosen = [question.options[place].label for place in sorted(set(given.options))]
        letter = f"{letter_of(number)}. " if len(answers) > 1 else ""
        return (
            f"{letter}{question.text}\n→ {'; '.join(filter(None, (*chosen, shorten(mask(given.words), 200)))) or '?'}"
        )

    return "\n".join(map(line, range(len(answers)), asking.questions, answers))


async def _send(interaction: Interaction, agent: AgentStatus, asking: Asking, answers: list[Answer]) -> BotMessage:
    result = await interaction.client.run(questions.answer(agent.id, asking.incident, answers, wants_answer=True))
    if not result.done:
        return replace(_result(agent, result), about=AgentReference(agent.id, asking.incident, dialog=True))
    return _result(agent, result, _summary(asking, answers) if asking.questions else "")


async def compact(interaction: Interaction, _: str) -> list[BotMessage]:
    agent, incident = await _pressed_for(interaction)
    if incident is None:
        return [_result(agent, _PASSED)]
    return [_result(agent, await interaction.client.run(questions.compact(agent.id, incident, wants_answer=True)))]


async def _pressed_for(interaction: Interaction) -> tuple[AgentStatus, int | None]:
    """The agent of the message whose button was pressed, and the incident that it showed."""
    about = (interaction.about or ())[0]
    return await interaction.client.run(agents.by_id(about.agent_id)), about.incident


def _result(agent: AgentStatus, result: ActionResult, quote: Text = "") -> BotMessage:
    buttons = () if result.done else (SHOW_SCREEN,)
    return BotMessage(
        joined(": ", agent.name, result.text), quote=quote, buttons=buttons, about=AgentReference(agent.id)
    )
