"""Taking the user to an agent's pane. Plain functions, since the client to move is this process's own.

They block for as long as tmux takes, and raise UserError when there is nowhere to go.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from watcher.common import paths
from watcher.common.phrases import Text, phrase
from watcher.store import places, watchers
from watcher.store.places import Place
from watcher.tmux import clients
from watcher.tmux.client import TmuxError, attach_command
from watcher.tmux.clients import View
from watcher.tmux.clients import attach as attach
from watcher.wording import WordedError

if TYPE_CHECKING:
    from watcher.store.statuses import AgentStatus


class Jump(NamedTuple):
    said: Text
    moved: bool = False
    """The client now shows the agent, so a popup should close."""
    attach: tuple[str, ...] = ()
    """Outside tmux: give up the terminal, and pass this to `attach`, which returns when the user detaches."""


def jump(agent: "AgentStatus") -> Jump:
    """For an agent that this client cannot reach, `said` has the command that does."""
    if agent.via:
        return _directions(Place(agent.since, agent.name, over_ssh=agent.attach))
    with _state() as db:
        place = places.of_agent(db, agent.id)
    with _tmux_errors():
        if not place or not (view := View(place.socket)).has(place.server, place.pane):
            raise WordedError(phrase("jump.gone", name=agent.name))
        return _go(view, place) if _can_reach(view) else _directions(place)


def jump_to_next(socket: str | None = None) -> Jump:
    """To the agent that has waited longest, or to the one after that which the client shows."""
    waiting = _waiting(socket)
    with _tmux_errors():
        views = {each: View(each) for each in _sockets_in_reach(waiting)}
        waiting = [
            each for each in waiting if each.socket not in views or views[each.socket].has(each.server, each.pane)
        ]
        near = [each for each in waiting if each.socket in views and _can_reach(views[each.socket])]
        shown = next((each for each in near if _is_shown(views[each.socket], each)), None)
        if shown:
            near = near[near.index(shown) + 1 :] + near[: near.index(shown)]
        if near:
            return _go(views[near[0].socket], near[0])
    if far := [each for each in waiting if each != shown]:
        return _directions(far[0])
    return Jump(phrase("jump.only_this", name=shown.name) if shown else phrase("jump.nobody"))


def tell_client(words: str) -> None:
    """In tmux's status line."""
    if socket := clients.own_socket():
        with _tmux_errors():
            clients.show_message(socket, words)


def _waiting(socket: str | None) -> list[Place]:
    """Longest first. What a watcher that has ended left behind may be long out of date."""
    with _state() as db:
        beats = [each for each in watchers.heartbeats(db).values() if each.running and socket in (None, each.socket)]
        if not beats:
            raise WordedError(phrase("jump.no_watcher"))
        here = [place for beat in beats for place in places.waiting(db, beat.socket)]
        return sorted(here + [place for beat in beats if not socket for place in places.waiting_on_hosts(db, beat.pid)])


def _sockets_in_reach(waiting: list[Place]) -> set[str]:
    return {each.socket for each in waiting if each.socket and clients.own_socket() in (None, each.socket)}


def _attaches() -> bool:
    return not clients.own_socket() and os.isatty(0)


def _can_reach(view: View) -> bool:
    """With neither tmux nor a terminal around us, as under a desktop's hotkey, the client that was used last moves."""
    return _attaches() or (view.client is not None and clients.own_socket() in (None, view.socket))


def _is_shown(view: View, place: Place) -> bool:
    return not _attaches() and view.client is not None and view.client.pane == place.pane


def _go(view: View, place: Place) -> Jump:
    said = phrase("jump.done", name=place.name)
    if _attaches() or not view.client:
        return Jump(said, attach=view.attach_command(place.pane, place.session))
    view.switch(view.client, place.pane, place.session)
    return Jump(said, moved=True)


def _directions(place: Place) -> Jump:
    if not place.socket:
        return Jump(phrase("jump.other_machine", name=place.name, command=place.over_ssh))
    command = attach_command(place.socket, place.pane)
    if clients.own_socket() in (None, place.socket):
        return Jump(phrase("jump.no_client", name=place.name, command=command))
    return Jump(phrase("jump.other_server", name=place.name, command=command))


@contextmanager
def _state() -> Iterator[sqlite3.Connection]:
    if not (path := paths.state_file()).exists():
        raise WordedError(phrase("jump.no_watcher"))
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=1)) as db:
            yield db
    except sqlite3.Error as error:
        raise WordedError(phrase("jump.no_state", path=str(path), error=str(error))) from None


@contextmanager
def _tmux_errors() -> Iterator[None]:
    try:
        yield
    except TmuxError as error:
        raise WordedError(phrase("jump.failed", error=str(error))) from None
