"""A host's sentences name commands for its own terminal. At the hub, those could meet another card, run or agent."""

from watcher.common.phrases import Phrase
from watcher.hosts import ssh
from watcher.wording.render import TYPED_ON, has_local_command

_RESUME = "panesitter resume "


def for_the_hub(said: Phrase, host: str, destination: str) -> Phrase:
    """Each of its commands then works at the hub, or says where to type it."""
    code = "backlog.retry_hint" if said.code == "backlog.bot_hint" else said.code  # that was the host's own bot
    params = {name: value for name, value in said.params.items() if name != TYPED_ON}
    if has_local_command(code):
        params[TYPED_ON] = host
        if isinstance(name := params.get("name"), str):
            params["name"] = name.removeprefix(f"{host}/")
    elif isinstance(command := params.get("command"), str):  # in its daily report
        if code == "report.need.attach":
            params["command"] = ssh.on_terminal(destination, command)
        elif code == "report.need.resume":
            params["command"] = command.replace(_RESUME, f"{_RESUME}{host}/", 1)
    return Phrase(code, params)
