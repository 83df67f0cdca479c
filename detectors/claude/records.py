"""Claude Code's session file, transcript and tasks."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Any

from detectors.claude import read_stop
from detectors.patterns import lazy_regex
from detectors.reading import LimitKind, Newest, Reading, State
from detectors.records import (
    LONGEST_LIMIT,
    ODD_SHAPE,
    Activity,
    Entry,
    Kind,
    Option,
    Question,
    Status,
    Task,
    moment_of,
    text_of,
)

WORTH_PARSING = lazy_regex(rb'"type": ?"(?:user|assistant|ai-title|queue-operation)"')

_ACTIVITIES = {"idle": Activity.IDLE, "shell": Activity.IDLE, "busy": Activity.BUSY, "waiting": Activity.DIALOG}
_WAITING_FOR = {"permission prompt": Activity.PERMISSION, "input needed": Activity.QUESTION}
_STARTS_UP_WITHIN = 5
_NO_DATE = 10**10  # in another unit than milliseconds
_LOCAL = lazy_regex(r"\s*<(?:command-|local-command-|bash-)")
_PASTE_MARKS = lazy_regex(r"</?pasted_content(?: [^<>]{0,100})?>")
_COMMAND = lazy_regex(r"<command-name>([^<]*)</command-name>\s*(?:<command-args>([^<]*))?")
_TASK_ENDED = "<task-notification>"
_SUMMARY = lazy_regex(r"<summary>([^<]*)")
_PASSING = ("rate_limit", "server_error", "overloaded")
_MAIN_ARGUMENTS = ("command", "plan", "file_path", "url", "description")


@dataclass(frozen=True)
class Session:
    id: str
    cwd: str
    status: Status | None
    unused: bool
    """Its status has not changed since it started."""
    name: str
    topic: str


@dataclass(frozen=True)
class Team:
    lead: str
    """The id of the conversation that began it."""
    rests_in_panes: bool
    """It has teammates in panes of their own, and none of them works. Their lead's status says busy all the same."""


def read_session(data: bytes) -> Session | None:
    try:
        record = json.loads(data)
        if not re.fullmatch(r"\w[\w-]{0,99}", record["sessionId"]):
            return None
        name, source = text_of(record.get("name") or ""), record.get("nameSource", "user")
        status, started = _status(record), record.get("startedAt")
        return Session(
            record["sessionId"],
            text_of(record.get("cwd", "")),
            status,
            bool(status and started) and record.get("statusUpdatedAt", 0) - started < 1000 * _STARTS_UP_WITHIN,
            name if source == "user" else "",
            name if source == "auto" else "",
        )
    except ODD_SHAPE:
        return None


def _status(record: Any) -> Status | None:
    activity = _ACTIVITIES.get(record.get("status"))
    if activity is Activity.DIALOG:
        activity = _WAITING_FOR.get(record.get("waitingFor"), activity)
    since = record.get("statusUpdatedAt", 0) / 1000
    return Status(activity, since if 0 < since < _NO_DATE else 0) if activity else None


def read_task(data: bytes) -> Task | None:
    try:
        record = json.loads(data)
        return Task(text_of(record["subject"]), text_of(record["status"]))
    except ODD_SHAPE:
        return None


def read_team(data: bytes) -> Team | None:
    try:
        record = json.loads(data)
        in_panes = [each for each in record["members"] if each.get("backendType", "in-process") != "in-process"]
        return Team(record["leadSessionId"], bool(in_panes) and all(each.get("isActive") is False for each in in_panes))
    except ODD_SHAPE:
        return None


def first_moment(start_of_transcript: bytes) -> float | None:
    found = re.search(rb'"timestamp": ?"([^"]{1,40})"', start_of_transcript)
    try:
        return found and moment_of(found[1].decode())
    except ODD_SHAPE:
        return None


def project_folder(cwd: str) -> str:
    return re.sub(r"[^a-zA-Z0-9]", "-", cwd)


def parse(record: Any, zone: tzinfo) -> Iterator[Entry]:
    if record.get("isSidechain") or record.get("isCompactSummary"):
        return
    match record["type"]:
        case "ai-title":
            yield Entry(Kind.TITLE, 0, text_of(record["aiTitle"]))
        case "queue-operation" if record["operation"] == "enqueue":
            yield Entry(Kind.QUEUED, moment_of(record["timestamp"]), _as_typed(record["content"]))
        case "user" if not record.get("isMeta") or "origin" in record:
            yield from _from_user(record, moment_of(record["timestamp"]))
        case "assistant" if record.get("isApiErrorMessage"):
            yield _stop(record, datetime.fromtimestamp(moment_of(record["timestamp"]), zone))
        case "assistant" if record["message"].get("model") != "<synthetic>":
            yield from _from_model(record, moment_of(record["timestamp"]))


def _blocks(message: Any) -> Any:
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(message: Any) -> str:
    return "\n".join(text_of(block["text"]) for block in _blocks(message) if block["type"] == "text")


def _as_typed(text: str) -> str:
    return _PASTE_MARKS.sub("", text_of(text)).strip()


def _from_user(record: Any, at: float) -> Iterator[Entry]:
    results = [block["tool_use_id"] for block in _blocks(record["message"]) if block["type"] == "tool_result"]
    yield from (Entry(Kind.RESULT, at, id=text_of(call)) for call in results)
    text = _text(record["message"])
    if text.startswith("[Request interrupted"):
        yield Entry(Kind.INTERRUPTION, at)
    elif not results and ("origin" in record or not (_LOCAL.match(text) or text.startswith("/"))):
        yield Entry(Kind.PROMPT, at, _as_shown(_as_typed(text)), own=text.startswith(_TASK_ENDED))


def _as_shown(prompt: str) -> str:
    """A custom command and the end of a background task are written down as markup."""
    if prompt.startswith("<command-") and (command := _COMMAND.search(prompt)):
        return " ".join(filter(None, command.groups()))
    summary = _SUMMARY.search(prompt) if prompt.startswith(_TASK_ENDED) else None
    return summary[1] if summary else prompt


def _from_model(record: Any, at: float) -> Iterator[Entry]:
    message = record["message"]
    kind = Kind.TEXT if message.get("stop_reason") == "tool_use" else Kind.ANSWER
    for block in _blocks(message):
        if block["type"] == "text" and block["text"].strip():
            yield Entry(kind, at, text_of(block["text"]), text_of(message.get("id", "")))
        elif block["type"] == "tool_use":
            call = _call(block["name"], block["input"], at, text_of(block["id"]))
            is_plan = block["name"] == "ExitPlanMode"
            yield replace(call, plan_file=_plan_file(record, block["input"])) if is_plan else call


def _plan_file(record: Any, given: Any) -> str:
    """The model can put any path in its call, so only one with the name that Claude Code chose is believed."""
    name, path = f"{record.get('slug') or ''}.md", str(given.get("planFilePath"))
    if not re.fullmatch(r"[\w-]+\.md", name):
        return ""
    return path if path.endswith(f"/{name}") else name


def _call(tool: str, given: Any, at: float, call_id: str) -> Entry:
    if tool == "AskUserQuestion":
        questions = tuple(map(_question, given["questions"]))
        text = "\n".join("\n- ".join([each.text, *(option.label for option in each.options)]) for each in questions)
        return Entry(Kind.CALL, at, text, call_id, questions=questions)
    main = next((given[name] for name in _MAIN_ARGUMENTS if name in given), None)
    plan = text_of(given.get("plan", "")) if tool == "ExitPlanMode" else ""
    return Entry(Kind.CALL, at, text_of(f"{tool}: {main or json.dumps(given, ensure_ascii=False)}"), call_id, plan=plan)


def _question(given: Any) -> Question:
    options = (Option(text_of(each["label"]), text_of(each.get("description", ""))) for each in given["options"])
    return Question(text_of(given["question"]), tuple(options), bool(given.get("multiSelect")))


def _stop(record: Any, at: datetime) -> Entry:
    text, quota = _text(record["message"]), record.get("quotaLimits") or {}
    state = State.FAILED if record.get("error") in _PASSING else State.NEEDS_INPUT
    by_kind = Reading(state, "recorded-error", text, newest=Newest.STOP, server_refused="apiErrorStatus" in record)
    stop = read_stop(text, at) or by_kind
    resets_at = quota.get("resetsAt") if quota.get("status") == "rejected" else None
    if not isinstance(resets_at, int | float) or not abs(resets_at - at.timestamp()) < LONGEST_LIMIT:
        return Entry(Kind.STOP, at.timestamp(), text, stop=stop)
    window = str(quota.get("rateLimitType"))
    kind = LimitKind.WEEKLY if "seven_day" in window else LimitKind.FIVE_HOUR if "five" in window else LimitKind.OTHER
    reset_at = datetime.fromtimestamp(resets_at, at.tzinfo)
    limit = replace(by_kind, state=State.LIMITED, rule="recorded-limit", reset_at=reset_at, limit_kind=kind)
    return Entry(Kind.STOP, at.timestamp(), text, stop=limit, exact=True)
