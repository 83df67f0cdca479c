import asyncio
from contextlib import ExitStack
from dataclasses import replace

import pytest

from tests.support.machines import Machine, install_ssh
from tests.support.waiting import until
from watcher.operations import agents
from watcher.operations.client import open_client
from watcher.wording import say


@pytest.fixture
def machines(home, monkeypatch):
    install_ssh(home, monkeypatch)
    with ExitStack() as cleanup:
        yield lambda name: Machine(home / name, cleanup)


@pytest.fixture
def far(machines):
    return machines("far")


def at_hub(call):
    with open_client() as client:
        return asyncio.run(client.run(call))


def known_at_hub(name, timeout=30, **wanted):
    """The agent's status, once its fields have these values."""

    def found():
        named = (replace(each, why=say(each.why)) for each in at_hub(agents.list_agents()) if each.name == name)
        return next((each for each in named if all(getattr(each, key) == wanted[key] for key in wanted)), None)

    return until(found, timeout=timeout, explain=lambda: f"{name} is not {wanted}: {at_hub(agents.list_agents())}")
