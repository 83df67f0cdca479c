"""`[[hosts]]`: the other machines that this watcher is the hub of."""

import re

from watcher.common.labels import THIS_MACHINE
from watcher.config.fields import Text, UserPath
from watcher.config.section import After, Section

_ONLY_THE_DESTINATION = (
    'give only the destination, like "me@server" or "ssh://me@server:2222"; options go in ~/.ssh/config'
)


def _name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise ValueError('give one word of at most 40 letters, digits, dots and dashes, like "server"')
    if name == THIS_MACHINE:
        raise ValueError(f"{name!r} stands for this machine; choose another name")
    return name


def _destination(destination: str) -> str:
    if re.fullmatch(r"[\w@.-]+:\d+", destination):
        raise ValueError(f'ssh takes a port only in the form "ssh://{destination}"')
    is_as_for_scp = destination.count(":") == 1 and not destination.startswith("ssh://")
    if destination.startswith("-") or not destination.isprintable() or " " in destination or is_as_for_scp:
        raise ValueError(_ONLY_THE_DESTINATION)
    return destination


def _command(command: str) -> str:
    if command.split()[-1:] == ["link"]:
        raise ValueError("say only where panesitter is, and leave out `link`")
    return command


class HostConfig(Section, frozen=True):
    name: After[Text, _name]
    ssh: After[Text, _destination]
    command: After[Text, _command] | None = None
    identity_file: UserPath | None = None


def without_keys_of_ssh(table: object) -> object:
    """Or the hint would be that `host` and `port` belong under [web]."""
    for key in ("host", "hostname", "user", "port"):
        if isinstance(table, dict) and key in table:
            raise ValueError(f"there is no setting {key}; as `ssh`, {_ONLY_THE_DESTINATION}")
    return table
