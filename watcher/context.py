"""The state and the config, as the operations and the jobs are given them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.config.live import LiveConfig
from watcher.config.model import Config
from watcher.store.database import DamagedStateError, Database, is_damage, is_read_only
from watcher.store.opening import OlderWatcherError, open_database, read_only_copy


@dataclass(frozen=True)
class Context:
    db: Database
    live_config: LiveConfig
    socket: str | None = None
    """Only this tmux server's agents; all of them if None."""
    host_socket: str | None = None
    """The server of the watcher that this front end runs inside, if it does."""

    @property
    def config(self) -> Config:
        """Inside a watcher, this follows edits to the file."""
        return self.live_config.config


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
