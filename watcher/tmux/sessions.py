"""Starting agents: in a new session, or again in a dead pane."""

import os
import shutil
from pathlib import Path

import structlog

from watcher.common.paths import private_folder
from watcher.tmux.client import NoServerError, Result, Tmux, TmuxError
from watcher.tmux.panes import SERVER_FORMAT

log = structlog.get_logger(__name__)

_RAN_AND_FAILED = 123  # xargs's exit status


def _literal(argument: str) -> str:
    """tmux takes an argument's closing semicolon as the end of its command."""
    return argument[:-1] + "\\;" if argument.endswith(";") else argument


def _folder(cwd: str) -> str:
    """tmux expands formats in a start folder."""
    return _literal(cwd.replace("#", "##"))


async def names(tmux: Tmux) -> list[str]:
    """Empty if no server runs."""
    try:
        return (await tmux.output(["list-sessions", "-F", "#{session_name}"])).split("\n")
    except NoServerError:
        return []


async def version(tmux: Tmux) -> str:
    return await tmux.output(["display-message", "-p", "#{version}"])


async def start_session(tmux: Tmux, name: str, command: str, cwd: str) -> tuple[str, str]:
    """Returns the server's identity and the pane's id."""
    private_folder(Path(tmux.socket).parent)
    described = f"{SERVER_FORMAT} #{{pane_id}}"
    options = ["-d", "-s", name, "-c", _folder(cwd), "-x", "120", "-y", "40", "-P", "-F", described]
    output = await _outside_our_unit(
        tmux,
        ["new-session", *options, "--", _literal(command)],
        # A crash leaves a dead pane with its exit status; quitting closes the pane as usual.
        ["set-option", "-p", "-t", f"={name}:", "remain-on-exit", "failed"],
    )
    server, pane_id = output.split()[-2:]
    return server, pane_id


async def _outside_our_unit(tmux: Tmux, *commands: list[str]) -> str:
    """tmux 3.7 ties each pane to the systemd unit that its server runs in, so a server gets a scope of its own."""
    systemd_run = os.environ.get("INVOCATION_ID") and shutil.which("systemd-run")
    if systemd_run and not await names(tmux):
        try:
            result = await tmux.run(*commands, wrapper=[systemd_run, "--user", "--scope", "--quiet", "--collect"])
        except TmuxError as error:
            result = Result("", str(error), 1)
        if not result.error:
            return result.output
        if result.status == _RAN_AND_FAILED:
            raise TmuxError(result.error)
        # With no user manager in reach, tmux cannot tie its panes to a unit either.
        log.warning("systemd-run failed, so tmux is started without it", reason=result.error)
    return await tmux.output(*commands)


async def respawn(tmux: Tmux, pane_id: str, command: str) -> None:
    """In the folder that it first started in. Without -k, tmux refuses a pane whose process is alive."""
    await tmux.output(["respawn-pane", "-t", pane_id, "--", _literal(command)])
