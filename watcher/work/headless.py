"""One turn of `claude -p`. Its exit code misleads, so the result is read from what it prints."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from detectors import State
from detectors.claude import read_stop
from detectors.usage import Usage, window_named_in
from watcher.common.excerpts import head, tail
from watcher.common.phrases import Text, joined, phrase
from watcher.common.text import shorten
from watcher.common.times import local_zone
from watcher.work.answers import bounded
from watcher.work.children import MOST_OUTPUT, ChildExit, OnStart, run_child
from watcher.work.stream import LONGEST_LINE, Denial, StreamReader

_QUOTED = 2000
_NO_CONVERSATION = "No conversation found"  # Claude's words
_NOT_TRUSTED = "this workspace has not been trusted"  # these too


@dataclass(frozen=True)
class HeadlessAgent:
    program: tuple[str, ...]
    """Claude Code or a wrapper of it, with any flags of the user's."""
    timeout: float
    """For each turn."""
    model: str | None = None
    variables: dict[str, str] | None = None


class TurnStatus(StrEnum):
    OK = "ok"
    LIMIT = "limit"
    PERMISSION = "permission"
    ERROR = "error"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class TurnResult:
    status: TurnStatus
    detail: Text = ""
    """What went wrong."""
    answer: str | None = None
    structured: object = None
    """The answer as data, if the program was given `--json-schema`."""
    conversation: str = ""
    """The one in which to go on. Empty if there is none worth resuming."""
    conversation_lost: bool = False
    """Claude no longer has the one that it was asked to resume."""
    usage: tuple[Usage, ...] = ()
    """What Claude said of its usage windows."""
    reset_at: float | None = None
    limit_message: str = ""
    """Claude's words, which tell whether the limit is on one model."""
    passing: bool = False
    """The error is of a kind that goes away by itself."""


async def run_turn(
    agent: HeadlessAgent,
    folder: Path,
    prompt: str,
    conversation: str = "",
    on_start: OnStart | None = None,
    on_conversation: Callable[[str], None] | None = None,
    on_text: Callable[[str], None] | None = None,
    on_tokens: Callable[[int], None] | None = None,
) -> TurnResult:
    """The prompt goes to standard input, where it cannot be a flag. Raises UserError if the program cannot start."""
    command, stream = (
        [*agent.program, "-p", "--output-format", "stream-json", "--verbose"],
        StreamReader(on_conversation, on_text, on_tokens),
    )
    if on_text:
        command.append("--include-partial-messages")
    if agent.model:
        command += ["--model", agent.model]
    if conversation:
        command += ["--resume", conversation]
    ended = await run_child(
        command, folder, agent.timeout, text=prompt, variables=agent.variables, on_start=on_start, on_output=stream.feed
    )
    stream.end_line()
    event, rate_limit = stream.result, stream.rate_limit
    answered = event is not None and not event.is_error and event.subtype == "success"
    if ended.flooded:
        turn = TurnResult(TurnStatus.ERROR, phrase("turn.flooded", megabytes=MOST_OUTPUT >> 20))
    elif ended.code is None:
        turn = TurnResult(TurnStatus.TIMEOUT, phrase("turn.timed_out", timeout=agent.timeout))
    elif not answered or ended.code:
        turn = _failure(stream, ended)
    else:
        turn = _denied(stream.denials, folder, ended) if stream.denials else TurnResult(TurnStatus.OK)
    return replace(
        turn,
        answer=await asyncio.to_thread(bounded, event.result or "") if event and answered else None,
        structured=event.structured_output if event and answered else None,
        conversation=event.session_id if event and (answered or event.tokens) else conversation,
        usage=(*(rate_limit.usage if rate_limit else ()), *turn.usage),
    )


def _denied(denials: list[Denial], folder: Path, ended: ChildExit) -> TurnResult:
    def wanted(denial: Denial) -> str:
        subject = next(filter(None, map(denial.tool_input.get, ("command", "file_path", "url"))), None)
        # A worktree's long path would push the file's name out.
        short = head(str(subject or "").removeprefix(f"{folder}/"), 120)
        return denial.tool_name + (f"({short})" if short else "")

    listed = head(", ".join(dict.fromkeys(map(wanted, denials[:20]))), 600)
    if _NOT_TRUSTED in ended.err:
        return TurnResult(TurnStatus.PERMISSION, phrase("turn.denied_untrusted", tools=listed))
    return TurnResult(TurnStatus.PERMISSION, phrase("turn.denied", tools=listed))


def _failure(stream: StreamReader, ended: ChildExit) -> TurnResult:
    event, rate_limit = stream.result, stream.rate_limit
    # An answer may well talk about limits, so only text that is known to be an error is read.
    reported = (event.result or "\n".join(event.errors)) if event and event.is_error else ""
    text = (head(reported, _QUOTED) or f"{tail(stream.plain_output, _QUOTED)}\n{tail(ended.err, _QUOTED)}").strip()
    stop = read_stop(text, datetime.now(local_zone()))
    exact = rate_limit.resets_at if rate_limit and rate_limit.status == "rejected" else None
    flagged = event is not None and event.api_error == "usage_limit_reached"
    # Used-up credits are flagged as a limit too, but no reset brings them back.
    if (stop.state is State.LIMITED if stop else flagged) or (flagged and exact):
        reset_at, message = exact or (stop.reset_at.timestamp() if stop and stop.reset_at else None), head(text, 300)
        is_named = exact and rate_limit and rate_limit.kind
        used_up = (
            (Usage(window_named_in(message, stop.limit_kind), 100, reset_at),)
            if stop and reset_at and not is_named
            else ()
        )
        detail = phrase("turn.limit", message=message)
        return TurnResult(TurnStatus.LIMIT, detail, usage=used_up, reset_at=reset_at, limit_message=message)
    reason: Text = text
    if stream.dropped_a_line and not reported:
        reason = joined("\n", phrase("turn.long_line", megabytes=LONGEST_LINE >> 20), text)
    if event and not reason and event.subtype != "success":
        reason = shorten(event.subtype, 100)
    code = ended.code or 0
    how = "signal" if code < 0 else "exit_code"
    detail = phrase(f"turn_failed.{how}", number=abs(code), reason=reason or phrase("turn.no_result"))
    passing = stop is not None and stop.state is State.FAILED
    return TurnResult(TurnStatus.ERROR, detail, conversation_lost=_NO_CONVERSATION in text, passing=passing)
