"""The state and the config, as the operations and the jobs are given them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.config.live import LiveConfig
from watcher.store import agents, hosts
from watcher.store.database import DamagedStateError, Database, is_damage, is_read_only
from watcher.store.hosts import Host
from watcher.store.opening import OlderWatcherError, open_database, read_only_copy

if TYPE_CHECKING:
    from watcher.config.model import Config


@dataclass(frozen=True)
class Context:
    db: Database
    live_config: LiveConfig
    socket: str | None = None
    """Only this tmux server's agents; all of them if None."""
    host_socket: str | None = None
    """The server of the watcher that this front end runs inside, if it does."""
    with_hosts: bool = True
    """A host shows its hub only its own agents."""

    @property
    def config(self) -> "Config":
        """Inside a watcher, this follows edits to the file."""
        return self.live_config.config

    @property
    def hosts(self) -> dict[str, Host]:
        """The other machines whose agents count, by name."""
        known = hosts.load(self.db) if self.with_hosts and self.socket is None else {}
        with suppress(UserError):  # a broken config hides nothing
            return {name: host for name, host in known.items() if any(name == each.name for each in self.config.hosts)}
        return known

    def host_of(self, agent_id: int | None) -> Host | None:
        """None for an agent of this machine."""
        names = hosts.owners(self.db, agent_id) if agent_id is not None and abs(agent_id) < 2**63 else []
        if not names or agents.get(self.db, agent_id or 0):
            return None
        return max(
            (host for name, host in self.hosts.items() if name in names), key=lambda host: host.linked, default=None
        )


@contextmanager
def open_context(
    live_config: LiveConfig | None = None, *, socket: str | None = None, host_socket: str | None = None
) -> Iterator[Context]:
    path, older_watcher = paths.state_file(), None
    try:
        try:
            db = open_database(path)
        except OlderWatcherError as error:
            db, older_watcher = read_only_copy(path), error
        with closing(db):
            yield Context(db, live_config or LiveConfig(), socket, host_socket)
    except (sqlite3.DatabaseError, DamagedStateError) as error:
        if is_read_only(error) and older_watcher:
            raise older_watcher from None
        if is_damage(error):
            raise UserError(f"{path} is damaged; start the watcher, which sets it aside and carries on") from None
        raise UserError(f"cannot use {path}: {error}") from None
