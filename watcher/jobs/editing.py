"""Adds, changes, removes and switches `[[jobs]]` in the config file, keeping its comments."""

import re
import time
import tomllib
from collections.abc import Callable, Mapping
from datetime import datetime
from itertools import pairwise
from random import Random
from typing import Any

import tomlkit
from msgspec import structs
from tomlkit.items import Array

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.config.edit import rewrite_config
from watcher.config.jobs import JobConfig
from watcher.config.load import parse_config, read_text
from watcher.config.section import MISSING, SettingError
from watcher.config.when.grammar import spell_out
from watcher.config.when.kinds import After, OnDay
from watcher.context import Context
from watcher.jobs import overview, planning, store
from watcher.store.database import check_writable
from watcher.wording import WordedError


def add(context: Context, settings: Mapping[str, object]) -> None:
    job = _checked(settings)
    _check_folder(job)
    table = tomlkit.dumps({"jobs": [{**settings, "name": job.name, "when": _absolute_when(context, job)}]})
    try:
        table.encode()
    except UnicodeEncodeError:
        raise WordedError(phrase("job_edit.not_utf8")) from None

    def append(text: str) -> str:
        if any(other.name == job.name for other in parse_config(text).jobs):
            raise WordedError(phrase("job_edit.name_taken", name=job.name))
        return f"{text}\n{table}" if text else table

    _rewrite(context, append)
    store.forget(context.db, job.name)


def _checked(settings: Mapping[str, object]) -> JobConfig:
    try:
        return JobConfig.read(settings)
    except SettingError as error:
        place, cause = error.explained()
        if cause == MISSING:
            raise WordedError(phrase("job_edit.missing", setting=str(place[0]))) from None
        raise UserError(f"{place[0]}: {cause}" if place else cause) from None


def _check_folder(job: JobConfig) -> None:
    if job.cwd and not job.cwd.is_dir():
        raise WordedError(phrase("job.no_folder", folder=str(job.cwd)))


def _absolute_when(context: Context, job: JobConfig) -> str:
    """In a file, "tomorrow" would not say which day was meant."""
    timing = planning.timing_of(context, job)
    if not isinstance(timing.schedule, After | OnDay):
        return job.when
    moment = timing.schedule.first(time.time(), timing.zone, Random())
    if moment is None:
        raise WordedError(phrase("job_edit.time_passed", when=job.when))
    local = datetime.fromtimestamp(round(moment), timing.zone)
    # A written time cannot name the second of an autumn night's two 01:30s, and a very near one could pass unread.
    return job.when if local.fold or moment - time.time() < 10 else spell_out(local)


def as_written(name: str) -> dict[str, object]:
    parse_config(text := read_text(paths.config_file()))
    for table in tomllib.loads(text).get("jobs", ()):
        if table["name"].strip() == name:
            return dict(table)
    raise WordedError(phrase("job_edit.gone", name=name))


def change(context: Context, name: str, changes: Mapping[str, str]) -> None:
    def changed(table: str) -> str:
        document = tomlkit.parse(table)
        settings = document.item("jobs")[0]  # type: ignore[index]
        for key, value in changes.items():
            if value:
                settings[key] = value
            else:
                settings.pop(key, None)
        job = _checked(settings.unwrap())
        if "cwd" in changes:
            _check_folder(job)
        if "when" in changes:
            settings["when"] = _absolute_when(context, job)
        return tomlkit.dumps(document)

    _rewrite(context, lambda text: _change_table(text, name, changed))


def remove(context: Context, name: str) -> None:
    overview.find(context, name)
    _rewrite(context, lambda text: _change_table(text, name, lambda table: ""))
    store.forget(context.db, name)


def set_enabled(context: Context, name: str, enabled: bool) -> None:
    def switch(table: str) -> str:
        document = tomlkit.parse(table)
        settings = document.item("jobs")[0]  # type: ignore[index]
        if settings.get("enabled", True) != enabled:
            settings["enabled"] = enabled
        return tomlkit.dumps(document)

    job = overview.find(context, name)
    _rewrite(context, lambda text: _change_table(text, name, switch))
    # Planned now, so that a job which is off and on again between two watchers does not catch up.
    planning.state_of(context, structs.replace(job, enabled=enabled), time.time())


def _rewrite(context: Context, change: Callable[[str], str]) -> None:
    """Edits the file as text. tomlkit would move or drop the comments above a heading, with the table before it."""

    def checked(text: str) -> str:
        parse_config(text)  # says what is wrong with the file, and where
        if isinstance(tomlkit.parse(text).get("jobs"), Array):
            raise UserError(f"{paths.config_file()} lists its jobs inline; write each under a [[jobs]] heading")
        return change(text.rstrip("\n") + "\n" if text else "")

    check_writable(context.db)  # each edit is followed by a write, which must not be what fails
    rewrite_config(checked)


def _change_table(text: str, name: str, change: Callable[[str], str]) -> str:
    lines = re.findall(r".*\n", text)
    headings = [n for n, line in enumerate(lines) if line.lstrip().startswith("[") and _read(lines[:n]) is not None]
    for start, following in pairwise([*headings, len(lines)]):
        table = _read(lines[start:following]) or {}
        if "jobs" in table and table["jobs"][0]["name"].strip() == name:
            # The comments after its last setting are not its own.
            end = next(end for end in range(start + 1, following + 1) if _read(lines[start:end]) == table)
            return "".join([*lines[:start], change("".join(lines[start:end])), *lines[end:]])
    raise WordedError(phrase("job_edit.gone", name=name))


def _read(lines: list[str]) -> dict[str, Any] | None:
    """None if the lines end inside a string or an array."""
    try:
        return tomllib.loads("".join(lines))
    except tomllib.TOMLDecodeError:
        return None
