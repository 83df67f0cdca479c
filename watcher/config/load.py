"""Reads the config file, lays the environment over it, and explains what is wrong in one line."""

import os
import re
import tomllib
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from watcher.common import paths, privacy
from watcher.common.errors import UserError
from watcher.config.model import Config
from watcher.config.section import NOT_A_LIST, NOT_A_TABLE, UNKNOWN, Place, SettingError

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
_VARIABLE_PLACES = {variable.lower(): place for variable, place in _VARIABLES.items()}
_RULE_VARIABLES = {"LIMIT_REGEX": "limited", "PERMISSION_REGEX": "needs_input"}
VARIABLES = (*_VARIABLES, *_RULE_VARIABLES, "CLAUDE_SESSION")

# An error may quote the start of a value, and people paste secrets on the wrong line.
_SECRET_START = re.compile(r"\d{5,}:[\w-]{8,}|(?<=://)(?<!ssh://)[^\s'\"]{8,}")

# Parsing a dotted key takes the square of its length.
_ENDLESS_KEY = re.compile(r"""(?:^|[\[{,])(?:[ \t]{0,9}[\w"'-]++[ \t]{0,9}\.){100}""", re.MULTILINE)


def read_text(path: Path) -> str:
    """The config file's text; empty if there is none."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UserError(f"{path} is over 1 MB, which no config is; is it the right file?")
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    _check_bounds(path, text)
    return text


def _check_bounds(path: Path, text: str) -> None:
    """TOML allows what Python can neither parse nor print. Mistakes of syntax are explained elsewhere."""
    too_deep = UserError(f"{path}: its brackets or keys are nested too deeply; is it the right file?")
    if _ENDLESS_KEY.search(text):
        raise too_deep
    try:
        repr(tomllib.loads(text))
    except tomllib.TOMLDecodeError:
        return
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise UserError(f"{path}: it holds a number of thousands of digits; if that is text, quote it") from None


def load_config() -> Config:
    return parse_config(read_text(paths.config_file()))


def parse_config(text: str, sessions: Sequence[str] = (), environment: Mapping[str, str] = os.environ) -> Config:
    """`sessions` are those named on the command line."""
    path = paths.config_file()
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {error}{_syntax_hint(text, str(error))}") from None
    origins = _overlay(data, sessions, environment)
    try:
        config = Config.read(data)
    except SettingError as error:
        problem = _SECRET_START.sub(privacy.MASK, _explain(error, origins, path))
        raise UserError(" ".join(problem.splitlines())) from None
    privacy.keep_secret(config.telegram.token, config.telegram.token.partition(":")[2], config.watch.dead_man_url or "")
    for destination in config.notify:
        from notifiers.privacy import secrets_in

        privacy.keep_secret(*secrets_in(destination.url))
    return config


def variables_in_effect(text: str) -> dict[str, str]:
    """The variables that say something which the file does not, each with its place in the file."""
    merged = parse_config(text)
    # A token is valid only beside a chat id, which the file alone may lack.
    alone = parse_config(text, environment={"TELEGRAM_CHAT_ID": "0"} if _lacks_chat(text) else {})
    found = {
        variable: f"[{table}] {key}"
        for variable, (table, key) in _VARIABLES.items()
        if environment_has(variable) and getattr(getattr(merged, table), key) != getattr(getattr(alone, table), key)
    }
    found |= {rule.name: "[[rules]]" for rule in merged.rules if rule not in alone.rules}
    return found | ({"CLAUDE_SESSION": "[[sessions]] name"} if merged.sessions != alone.sessions else {})


def environment_has(variable: str) -> bool:
    return bool(os.environ.get(variable, "").strip())


def _lacks_chat(text: str) -> bool:
    return not str(tomllib.loads(text).get("telegram", {}).get("chat_id", "")).strip()


def _syntax_hint(text: str, error: str) -> str:
    number = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1 if number else -1]
    if error.startswith(("Cannot overwrite", "Cannot declare")):
        return "; this is in the file twice, so keep one"
    if line.lstrip().startswith(("```", "export ")):
        return "; this line is Markdown or shell, and the file holds only TOML"
    if re.search("[“”‘’]", line):
        return '; use straight quotes (")'
    if "\xa0" in line or "\u3000" in line:
        return "; the line holds a space that is not a plain one"
    if "\\" in line:
        return "; put text with backslashes in single quotes"
    return '; text and durations go in quotes, like "90s", and switches are true or false' if "=" in line else ""


def _overlay(data: dict[str, Any], named: Sequence[str], environment: Mapping[str, str]) -> dict[Place, str]:
    """Add the environment and the command line to `data`. Returns where each added value came from."""
    origins: dict[Place, str] = {}

    def append(table: str, row: dict[str, str], origin: str) -> None:
        rows = data.setdefault(table, [])
        if isinstance(rows, list) and all(not isinstance(old, dict) or old.get("name") != row["name"] for old in rows):
            origins[table, len(rows)] = origin
            rows.append(row)

    for variable, (table, key) in _VARIABLES.items():
        if (value := environment.get(variable, "").strip()) and isinstance(data.setdefault(table, {}), dict):
            data[table][key] = value
            origins[table, key] = variable
    for variable, state in _RULE_VARIABLES.items():
        if pattern := environment.get(variable):
            append("rules", {"name": variable, "state": state, "pattern": pattern}, variable)
    if session := environment.get("CLAUDE_SESSION", "").strip():
        append("sessions", {"name": session}, "CLAUDE_SESSION")
    for session in named:
        append("sessions", {"name": session}, "SESSION")
    return origins


def _explain(error: SettingError, origins: dict[Place, str], path: Path) -> str:
    place, fault = error.explained()
    if fault == UNKNOWN:
        cause = f"{fault}; {_suggestion(place)}"
    elif fault == NOT_A_LIST and len(place) == 1:
        cause = f"write each one under a [[{place[0]}]] heading, with double brackets"
    elif fault == NOT_A_TABLE and len(place) > 1:
        cause = f"write each one under a [[{place[0]}]] heading, with {_keys_at(place)[0]} = …"
    elif fault == NOT_A_TABLE:
        cause = f"write its settings under a [{place[0]}] heading"
    else:
        cause = fault[:1].lower() + fault[1:]
    if place[:2] in origins:
        return f"{origins[place[:2]]}: {cause}"
    if not place or (place == ("telegram",) and ("telegram", "token") in origins):
        return f"{path}: {cause}" if not place else f"TELEGRAM_BOT_TOKEN: {cause}"
    table, *rest = place
    if fault == UNKNOWN and not rest:
        return f"{path}: {table}: {cause}"
    heading = f"[[{table}]] number {int(rest.pop(0)) + 1}" if rest and isinstance(rest[0], int) else f"[{table}]"
    return f"{path}: {' '.join([heading, *(key for key in rest if isinstance(key, str))])}: {cause}"


def _suggestion(place: Place) -> str:
    import difflib

    key, known = str(place[-1]).lower(), _keys_at(place[:-1])
    if key in _VARIABLE_PLACES:
        return "in the file, that is [{}] {}".format(*_VARIABLE_PLACES[key])
    if close := difflib.get_close_matches(key, known, 1, 0.75):
        return f"did you mean {close[0]}?"
    if homes := [_heading(table) for table in Config.__struct_fields__ if key in _keys_at((table,))]:
        return f"it belongs under {' or '.join(homes)}"
    if close := difflib.get_close_matches(key, known, 1):
        return f"did you mean {close[0]}?"
    return f"use one of {', '.join(known)}"


def _heading(table: str) -> str:
    return f"[[{table}]]" if getattr(Config(), table) == () else f"[{table}]"


def _keys_at(place: Place) -> list[str]:
    section: Any = Config
    for key in place:
        if isinstance(key, str):
            section = typing.get_type_hints(section)[key]
            while typing.get_args(section):
                section = typing.get_args(section)[0]
    return list(section.__struct_fields__)
