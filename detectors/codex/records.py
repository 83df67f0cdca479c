"""Codex's rollout."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Any

from detectors.agent import with_reset
from detectors.codex.rules import RULES
from detectors.patterns import lazy_regex
from detectors.reading import LimitKind, Newest, Reading, State
from detectors.records import LONGEST_LIMIT, ODD_SHAPE, Entry, Kind, RecordedTurn, moment_of, text_of
from detectors.rules import Region, first_match
from detectors.screen import plain_text
from detectors.stop_rules import is_server_refusal
from detectors.text import letters

WORTH_PARSING = lazy_regex(rb'"type": ?"(?:event_msg|function_call|custom_tool_call)')

_PROMPT_ROW = lazy_regex(r"^[›»](?: (.*))?$", re.MULTILINE)
_QUOTED, _WRAPS_AT = 60, 15  # letters
_WINDOWS = {300: LimitKind.FIVE_HOUR, 10080: LimitKind.WEEKLY}


@dataclass(frozen=True)
class Thread:
    id: str
    cwd: str
    began: float


def read_thread(first_line: bytes) -> Thread | None:
    """None for a subagent's or a headless run's."""
    try:
        meta = json.loads(first_line)["payload"]
        if meta.get("source") == "exec" or not isinstance(meta.get("source", ""), str):
            return None
        thread = Thread(meta["id"], text_of(meta["cwd"]), moment_of(meta["timestamp"]))
        return thread if re.fullmatch(r"\w[\w-]{0,99}", thread.id) else None
    except ODD_SHAPE:
        return None


def is_shown(turn: RecordedTurn, capture: str) -> bool:
    """Whether the screen ends in this turn: in its prompt, or if that has scrolled away, in enough of its answer."""
    screen = plain_text(capture)
    answer, asked = letters(turn.answer[-1000:])[-_QUOTED:], _PROMPT_ROW.findall(screen)[:-1]  # the last is the box
    if answer not in letters(screen):
        return False
    if not asked:
        return len(answer) == _QUOTED
    first_row, prompt = letters(asked[-1]), letters(turn.prompt[:1000].partition("\n")[0])
    return bool(prompt) and (first_row == prompt or (len(first_row) >= _WRAPS_AT and prompt.startswith(first_row)))


def parse(record: Any, zone: tzinfo) -> Iterator[Entry]:
    payload, at = record["payload"], moment_of(record["timestamp"])
    match payload["type"]:
        case "user_message":
            yield Entry(Kind.PROMPT, at, text_of(payload["message"]).strip())
        case "item_completed" if kind := {"UserMessage": Kind.PROMPT, "AgentMessage": Kind.TEXT}.get(
            payload["item"]["type"]
        ):
            yield Entry(kind, at, "".join(text_of(part.get("text", "")) for part in payload["item"]["content"]).strip())
        case "function_call" | "custom_tool_call":
            given = payload.get("arguments") or payload.get("input")
            yield Entry(Kind.CALL, at, text_of(f"{payload['name']}: {given}"), text_of(payload["call_id"]))
        case "function_call_output" | "custom_tool_call_output":
            yield Entry(Kind.RESULT, at, id=text_of(payload["call_id"]))
        case "token_count":
            yield from _used_up(payload["rate_limits"], datetime.fromtimestamp(at, zone))
        case "task_complete" if payload.get("error"):
            yield _stop(payload["error"], datetime.fromtimestamp(at, zone))
        case "task_complete":
            yield Entry(Kind.ANSWER, at, text_of(payload.get("last_agent_message") or ""))
        case "turn_aborted":
            yield Entry(Kind.INTERRUPTION, at)


def _used_up(limits: Any, at: datetime) -> Iterator[Entry]:
    full = [each for name in ("primary", "secondary") if (each := limits.get(name)) and each["used_percent"] >= 100]
    window = max(full, key=lambda each: each["resets_at"], default=None)
    if window and abs(window["resets_at"] - at.timestamp()) < LONGEST_LIMIT:
        reset_at = datetime.fromtimestamp(window["resets_at"], at.tzinfo)
        kind = _WINDOWS.get(window["window_minutes"], LimitKind.OTHER)
        yield Entry(Kind.QUOTA, at.timestamp(), stop=Reading(State.LIMITED, "", reset_at=reset_at, limit_kind=kind))


def _stop(error: Any, at: datetime) -> Entry:
    text = text_of(error["message"])
    stop = Reading(State.NEEDS_INPUT, "recorded-error", text, newest=Newest.STOP)
    if rule := first_match(RULES, Region.MESSAGE, " ".join(text[:2000].split())):
        stop = replace(stop, state=rule.state, rule=rule.name, server_refused=is_server_refusal(rule, text[:2000]))
    elif error.get("codex_error_info") == "usage_limit_exceeded":
        stop = replace(stop, state=State.LIMITED, rule="recorded-limit")
    if stop.state is State.LIMITED:
        stop = with_reset(stop, at, text[:2000], dates_other_days=True)
    return Entry(Kind.STOP, at.timestamp(), text, stop=stop)
