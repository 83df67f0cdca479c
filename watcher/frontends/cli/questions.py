"""`answer` and `compact`."""

from typing import TYPE_CHECKING, Annotated

import typer

from watcher.common.phrases import phrase
from watcher.frontends.cli.options import SocketName, SocketPath, Target, printable
from watcher.wording import WordedError, say

if TYPE_CHECKING:
    from watcher.operations.agents import AgentStatus
    from watcher.operations.control import ActionResult

app = typer.Typer()


@app.command()
def answer(
    target: Target,
    answers: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ANSWER]...", help="For each question: a label, numbers such as 1,3, or your words."),
    ] = None,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Show an agent's question, answer it, or send feedback on its plan. It never approves."""
    from watcher.frontends.cli.client import one_agent, perform
    from watcher.operations import questions
    from watcher.operations.agents import address
    from watcher.policy.questions import listed

    agent = one_agent(target, socket_name, socket_path)
    asking = perform(questions.asking(agent.id))
    if asking is None:
        raise WordedError(phrase("question.none", name=agent.name))
    if not answers:
        name = address(agent) if target == address(agent) else agent.name
        how = phrase("question.how", name=name) if asking.questions else phrase("question.how_plan", name=name)
        print("\n\n".join(filter(None, (listed(asking.questions), printable(say(how))))))
        return
    if len(asking.questions) <= 1:  # so its words need no quotes
        answers = [" ".join(answers)]
    elif len(answers) != len(asking.questions):
        raise WordedError(phrase("question.one_each", n=len(asking.questions)))
    given = list(map(questions.read_answer, asking.questions, answers)) or [questions.Answer(words=answers[0])]
    _report(agent, perform(questions.answer(agent.id, asking.incident, given)))


@app.command()
def compact(target: Target, socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Compact an agent's full context, and tell it to continue."""
    from watcher.frontends.cli.client import one_agent, perform
    from watcher.operations import questions

    agent = one_agent(target, socket_name, socket_path)
    _report(agent, perform(questions.compact(agent.id)))


def _report(agent: "AgentStatus", result: "ActionResult") -> None:
    print(printable(f"{agent.name}: {say(result.text)}"))
    if not result.done:
        raise typer.Exit(1)
