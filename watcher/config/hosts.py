"""`[[hosts]]`: the other machines that this watcher is the hub of."""

import re
from typing import Annotated

from pydantic import AfterValidator

from watcher.common.labels import THIS_MACHINE
from watcher.config.fields import Section, Text, UserPath


def _name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise ValueError('give one word of at most 40 letters, digits, dots and dashes, like "server"')
    if name == THIS_MACHINE:
        raise ValueError(f"{name!r} stands for this machine; choose another name")
    return name


def _destination(destination: str) -> str:
    if destination.startswith("-") or not destination.isprintable() or " " in destination:
        raise ValueError(
            'give only the destination, like "me@server" or "ssh://me@server:2222"; options go in ~/.ssh/config'
        )
    if re.fullmatch(r"[^:]+:\d+", destination):
        raise ValueError(f'ssh takes a port only in the form "ssh://{destination}"')
    return destination


class HostConfig(Section):
    name: Annotated[Text, AfterValidator(_name)]
    ssh: Annotated[Text, AfterValidator(_destination)]
    command: Text | None = None
    identity_file: UserPath | None = None
