"""Writes what `init` has learnt into the config, and keeps the rest of the file."""

from pathlib import Path

import tomlkit
from msgspec import structs

from watcher.config.edit import editing_config
from watcher.config.model import Telegram
from watcher.operations.init.inputs import InitFlags
from watcher.operations.init.template import TEMPLATE


def save(flags: InitFlags, telegram: Telegram | None) -> None:
    with editing_config(TEMPLATE, environment={}) as document:
        if telegram:
            _put_telegram(document, telegram)
        if flags.command:
            document.setdefault("watch", tomlkit.table())["command"] = flags.command
        # From the document, since the file may have changed while the questions were asked.
        named = {str(session.get("name")).strip() for session in document.get("sessions", ())}
        for name in dict.fromkeys(flags.sessions):
            if name not in named:
                document.setdefault("sessions", tomlkit.aot()).append({"name": name, "cwd": str(Path.cwd())})


def _put_telegram(document: tomlkit.TOMLDocument, settings: Telegram) -> None:
    table = document.setdefault("telegram", tomlkit.table())
    values = structs.asdict(settings) | {"owners": list(settings.owners)}
    del values["events"]
    for key, value in values.items():
        if value and table.get(key) != value:
            table[key] = value
        elif not value and table.get(key):
            del table[key]
