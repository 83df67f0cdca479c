"""What a handler is given with one command, text or press."""

from collections.abc import Sequence
from dataclasses import dataclass

from watcher.config.model import Config
from watcher.frontends.telegram.buttons import PendingButtons
from watcher.frontends.telegram.message_index import AgentReference
from watcher.operations.calls import Client


@dataclass(frozen=True)
class Interaction:
    client: Client
    config: Config
    buttons: PendingButtons
    about: Sequence[AgentReference] | None = ()
    """The agents of the message that it answers. None if it answers a message of which nothing is known."""
