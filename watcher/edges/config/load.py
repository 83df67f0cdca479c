"""Reads the config file, lays the environment over it, and explains what is wrong in one line."""

import difflib
import os
import re
import tomllib
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from notifiers.registry import secrets_in
from watcher.common import paths, privacy
from watcher.common.errors import UserError
from watcher.edges.config.model import Config

_MAX_BYTES = 1_000_000
_VARIABLES = {
    "TELEGRAM_BOT_TOKEN": ("telegram", "token"),
    "TELEGRAM_CHAT_ID": ("telegram", "chat_id"),
    "CLAUDE_COMMAND": ("watch", "command"),
    "CHECK_INTERVAL_SECONDS": ("watch", "interval"),
    "CAPTURE_LINES": ("watch", "capture_lines"),
    "START_IF_MISSING": ("watch", "start_if_missing"),
    "LIMIT_FALLBACK_WAIT_SECONDS": ("resume", "fallback_wait"),
    "POST_RESUME_COOLDOWN_SECONDS": ("resume", "cooldown"),
    "RESUME_COMMAND": ("resume", "text"),
}
_RULE_VARIABLES = {"LIMIT_REGEX": "limited", "PERMISSION_REGEX": "needs_input"}
VARIABLES = (*_VARIABLES, *_RULE_VARIABLES, "CLAUDE_SESSION")

_Place = tuple[str | int, ...]


def read_text(path: Path) -> str:
    """The config file's text; empty if there is none."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UserError(f"{path} is over 1 MB, which no config is; is it the right file?")
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


def load_config(sessions: Sequence[str] = ()) -> Config:
    """`sessions` are those named on the command line."""
    return parse_config(read_text(paths.config_file()), sessions)


def parse_config(text: str, sessions: Sequence[str] = ()) -> Config:
    path = paths.config_file()
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {error}{_syntax_hint(text, str(error))}") from None
    origins = _overlay(data, sessions)
    try:
        config = Config.model_validate(data)
    except ValidationError as invalid:
        # A mistyped key is often why another one is missing.
        first = min(invalid.errors(include_input=False), key=lambda error: error["type"] != "extra_forbidden")
        raise UserError(_explain(first, origins, path)) from None
    privacy.keep_secret(config.telegram.token, config.telegram.token.partition(":")[2], config.watch.dead_man_url or "")
    for destination in config.notify:
        privacy.keep_secret(*secrets_in(destination.url))
    return config


def _syntax_hint(text: str, error: str) -> str:
    number = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1 if number else -1]
    if re.search("[“”‘’]", line):
        return '; use straight quotes (")'
    if "\xa0" in line or "\u3000" in line:
        return "; the line holds a space that is not a plain one"
    if "\\" in line:
        return "; put text with backslashes in single quotes"
    return '; text and durations go in quotes, like "90s", and switches are true or false' if "=" in line else ""


def _overlay(data: dict[str, Any], named: Sequence[str]) -> dict[_Place, str]:
    """Add the environment and the command line to `data`. Returns where each added value came from."""
    origins: dict[_Place, str] = {}

    def append(table: str, row: dict[str, str], origin: str) -> None:
        rows = data.setdefault(table, [])
        if isinstance(rows, list) and all(not isinstance(old, dict) or old.get("name") != row["name"] for old in rows):
            origins[table, len(rows)] = origin
            rows.append(row)

    for variable, (table, key) in _VARIABLES.items():
        if (value := os.environ.get(variable, "").strip()) and isinstance(data.setdefault(table, {}), dict):
            data[table][key] = value
            origins[table, key] = variable
    for variable, state in _RULE_VARIABLES.items():
        if pattern := os.environ.get(variable):
            append("rules", {"name": variable, "state": state, "pattern": pattern}, variable)
    if session := os.environ.get("CLAUDE_SESSION", "").strip():
        append("sessions", {"name": session}, "CLAUDE_SESSION")
    for session in named:
        append("sessions", {"name": session}, "SESSION")
    return origins


def _explain(error: ErrorDetails, origins: dict[_Place, str], path: Path) -> str:
    place = error["loc"]
    match error["type"]:
        case "extra_forbidden":
            known = _keys_at(place[:-1])
            close = difflib.get_close_matches(str(place[-1]).lower(), known, 1)
            cause = "no such setting; " + (f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}")
        case "missing":
            cause = "this is missing; add it"
        case "tuple_type" if len(place) == 1:
            cause = f"write each one under a [[{place[0]}]] heading, with double brackets"
        case "model_type":
            cause = f"write its settings under a [{place[0]}] heading"
        case _:
            cause = error["msg"].removeprefix("Value error, ")
            cause = cause[:1].lower() + cause[1:]
    if place[:2] in origins:
        return f"{origins[place[:2]]}: {cause}"
    if not place or (place == ("telegram",) and ("telegram", "token") in origins):
        return f"{path}: {cause}" if not place else f"TELEGRAM_BOT_TOKEN: {cause}"
    table, *rest = place
    heading = f"[[{table}]] number {int(rest.pop(0)) + 1}" if rest and isinstance(rest[0], int) else f"[{table}]"
    return f"{path}: {' '.join([heading, *(key for key in rest if isinstance(key, str))])}: {cause}"


def _keys_at(place: _Place) -> list[str]:
    model: type[BaseModel] = Config
    for key in place:
        if isinstance(key, str):
            kind = model.model_fields[key].annotation
            model = next(k for k in (kind, *typing.get_args(kind)) if isinstance(k, type) and issubclass(k, BaseModel))
    return list(model.model_fields)
