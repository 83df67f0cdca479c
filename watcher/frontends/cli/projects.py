"""`new` and `restart`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from watcher.common.phrases import phrase
from watcher.frontends.cli.options import SocketName, SocketPath, Target, printable
from watcher.frontends.cli.queue import TAKES_TEXT, given_text, only_word
from watcher.frontends.cli.table import Table
from watcher.wording import say

if TYPE_CHECKING:
    from watcher.operations.projects import StartResult

app = typer.Typer()


def _project_names(incomplete: str) -> list[str]:
    from watcher.frontends.cli.client import perform
    from watcher.operations.projects import list_projects

    return [project.name for project in perform(list_projects()) if project.name.startswith(incomplete)]


@app.command(context_settings=TAKES_TEXT)
def new(
    project: Annotated[
        str | None,
        typer.Argument(
            metavar="PROJECT",
            help="A name from [[projects]] in the config. Default: list them.",
            autocompletion=_project_names,
        ),
    ] = None,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="PROMPT", help="In quotes, or - for standard input.")
    ] = None,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Start an agent in a project's folder, in a new tmux window."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import projects, servers

    if project is None:
        _list()
        return
    word = only_word(words)
    prompt = word and given_text(word)
    _report(perform(projects.new(project, prompt, "cli"), servers.chosen_socket(socket_name, socket_path)))


@app.command()
def restart(target: Target, socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Reopen a crashed agent's conversation in a new window. It must have run in a project's folder."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import projects, servers

    agent = perform(projects.one_to_restart(target), servers.chosen_socket(socket_name, socket_path))
    _report(perform(projects.restart(agent.id)))


def _list() -> None:
    from watcher.frontends.cli.client import perform
    from watcher.operations import projects

    if not (listed := perform(projects.list_projects())):
        sys.exit(f"{say(phrase('projects.none'))}\n\n{say(phrase('projects.example'))}")
    rows = Table.of_columns("project", "session", "folder")
    for each in listed:
        rows.add_row(each.name, each.session, printable(each.cwd))
    rows.show()


def _report(result: "StartResult") -> None:
    quote = [f"  | {line}" for line in say(result.quote).splitlines()]
    lines = [say(result.text), *quote, *filter(None, [result.attach])]
    print(printable("\n".join(lines)), file=sys.stdout if result.started else sys.stderr)
    raise typer.Exit(0 if result.started else 1)
