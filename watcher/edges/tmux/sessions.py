"""Starting agents: in a new session, or again in a dead pane."""

from pathlib import Path

from watcher.common.paths import private_folder
from watcher.edges.tmux.client import Tmux
from watcher.edges.tmux.panes import SERVER_FORMAT


def _literal(argument: str) -> str:
    """tmux takes an argument's closing semicolon as the end of its command."""
    return argument[:-1] + "\\;" if argument.endswith(";") else argument


def _folder(cwd: str) -> str:
    """tmux expands formats in a start folder."""
    return _literal(cwd.replace("#", "##"))


async def names(tmux: Tmux) -> list[str]:
    return (await tmux.output(["list-sessions", "-F", "#{session_name}"])).split("\n")


async def start_session(tmux: Tmux, name: str, command: str, cwd: str) -> tuple[str, str]:
    """Returns the server's identity and the pane's id."""
    private_folder(Path(tmux.socket).parent)
    described = f"{SERVER_FORMAT} #{{pane_id}}"
    options = ["-d", "-s", name, "-c", _folder(cwd), "-x", "120", "-y", "40", "-P", "-F", described]
    output = await tmux.output(
        ["new-session", *options, "--", _literal(command)],
        # A crash leaves a dead pane with its exit status; quitting closes the pane as usual.
        ["set-option", "-p", "-t", f"={name}:", "remain-on-exit", "failed"],
    )
    server, pane_id = output.split()[-2:]
    return server, pane_id


async def respawn(tmux: Tmux, pane_id: str, command: str) -> None:
    """In the folder that it first started in. Without -k, tmux refuses a pane whose process is alive."""
    await tmux.output(["respawn-pane", "-t", pane_id, "--", _literal(command)])
