"""What every operation is given."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.config.model import Config
from watcher.config.setup import Setup
from watcher.store.database import DamagedStateError, Database, is_damage, open_database


@dataclass(frozen=True)
class Context:
    db: Database
    setup: Setup
    socket: str | None = None
    """Only this tmux server's agents; all of them if None."""
    host_socket: str | None = None
    """The server of the watcher that this front end runs inside, if it does."""

    @property
    def config(self) -> Config:
        """Inside a watcher, this follows edits to the file."""
        return self.setup.config


@contextmanager
def open_context(
    setup: Setup | None = None, *, socket: str | None = None, host_socket: str | None = None
) -> Iterator[Context]:
    path = paths.state_file()
    try:
        with closing(open_database(path)) as db:
            yield Context(db, setup or Setup(), socket, host_socket)
    except (sqlite3.DatabaseError, DamagedStateError) as error:
        if is_damage(error):
            raise UserError(f"{path} is damaged; start the watcher, which sets it aside and carries on") from None
        raise UserError(f"cannot use {path}: {error}") from None
