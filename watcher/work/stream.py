"""Reads what `claude -p --output-format stream-json` prints, keeping only the little that tells how it went."""

import json
import sys
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert, field, structs

from detectors.usage import Usage, scope_of

LONGEST_LINE = 8 * 2**20
_PLAIN_LENGTH = 10_000
"""More than is quoted, so that a secret which the quote would start in is seen whole."""
_PLAIN_LINES = 20
_ConversationId = Annotated[str, Meta(pattern=r"\A(\w[\w-]{0,99})?\Z")]


class TokenUsage(Struct):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None

    @property
    def total(self) -> int:
        return sum(number or 0 for number in structs.astuple(self))


class Denial(Struct):
    tool_name: str = "a tool"
    tool_input: dict[str, Any] = field(default_factory=dict)


class ResultEvent(Struct):
    is_error: bool = False
    subtype: str = "success"
    result: str | None = None
    structured_output: Any = None
    errors: list[str] = field(default_factory=list)
    api_error: str | None = None
    session_id: _ConversationId = ""
    usage: TokenUsage | None = None
    permission_denials: list[Denial] = field(default_factory=list)

    @property
    def tokens(self) -> int | None:
        return self.usage.total if self.usage else None


class _Share(Struct):
    resets_at: Annotated[float, Meta(gt=0, lt=2**33)] | None = field(default=None, name="resetsAt")
    utilization: Annotated[float, Meta(ge=0, le=sys.float_info.max)] | None = None

    @property
    def percent(self) -> float | None:
        return None if self.utilization is None else min(round(100 * self.utilization, 2), 100)


class RateLimit(_Share):
    status: str = ""
    kind: str | None = field(default=None, name="rateLimitType")
    windows: dict[str, _Share] = field(default_factory=dict, name="unifiedWindows")

    @property
    def usage(self) -> list[Usage]:
        shares = {self.kind or "": self} | self.windows
        return [
            Usage(name, 100 if (name, self.status) == (self.kind, "rejected") else share.percent, share.resets_at)
            for name, share in shares.items()
            if share.resets_at and scope_of(name)
        ]


class _StreamEvent(Struct):
    type: str
    subtype: str = ""
    session_id: _ConversationId = ""
    rate_limit_info: RateLimit | None = None


class StreamReader:
    def __init__(
        self,
        on_conversation: Callable[[str], None] | None = None,
        on_text: Callable[[str], None] | None = None,
        on_tokens: Callable[[int], None] | None = None,
    ) -> None:
        """`on_conversation` is told the id that `--resume` takes, before the agent has done anything.

        `on_text` is told the agent's words piece by piece, which takes `--include-partial-messages`.

        `on_tokens` is told how many to add with each response, since a turn that is cut off has no result to count.
        """
        self._on_conversation, self._on_text, self._on_tokens = on_conversation, on_text, on_tokens
        self._response = ""
        self._since_result = 0
        self.result: ResultEvent | None = None
        self.denials: list[Denial] = []
        self.rate_limit: RateLimit | None = None
        self.plain_output = ""
        """The end of what was printed that is no event."""
        self.dropped_a_line = False
        """One that was too long to read. `plain_output` holds only what came after it."""
        self._line = bytearray()
        self._overlong = False

    def feed(self, data: bytes) -> None:
        *ends, rest = data.split(b"\n")
        if b'"type"' not in data:  # a flood of short lines must not hold up the watcher
            ends = ends[:1] + ends[1:][-_PLAIN_LINES:]
        for end in ends:
            self._line += end
            self.end_line()
        self._line += rest
        if len(self._line) > LONGEST_LINE:
            self._line, self._overlong = bytearray(), True

    def end_line(self) -> None:
        line, overlong = self._line, self._overlong
        self._line, self._overlong = bytearray(), False
        if overlong:
            self.plain_output, self.dropped_a_line = "", True
        elif line.strip() and not (line.startswith(b"{") and self._take_event(line)):
            self.plain_output = f"{self.plain_output}\n{line[-_PLAIN_LENGTH:].decode(errors='replace')}"[
                -_PLAIN_LENGTH:
            ]

    def _take_event(self, line: bytearray) -> bool:
        try:
            fields = json.loads(line.decode(errors="replace"))
            event = convert(fields, _StreamEvent, strict=False)
            if event.type == "result":
                # JavaScript writes half an emoji as an escape that no UTF-8 text can hold.
                whole = json.loads(json.dumps(fields, ensure_ascii=False).encode(errors="replace"))
                self.result = convert(whole, ResultEvent, strict=False)
                # A background task that ends starts another turn, with a result of its own.
                self.denials += [each for each in self.result.permission_denials if each not in self.denials]
            self._count(fields)
        except (ValueError, ValidationError, RecursionError):
            return False
        if self._on_conversation and event.subtype == "init" and event.session_id:
            self._on_conversation(event.session_id)
        if self._on_text and (text := _written(fields)):
            self._on_text(text)
        self.rate_limit = event.rate_limit_info or self.rate_limit
        return True

    def _count(self, fields: object) -> None:
        """A response comes block by block, with the usage known at its start. The result has the exact sum."""
        match fields:
            case {"type": "result"} if self.result and self.result.tokens is not None:
                more, self._since_result = max(self.result.tokens - self._since_result, 0), 0
            case {"type": "assistant", "parent_tool_use_id": None, "message": {"id": str(response), "usage": used}} if (
                response != self._response
            ):
                more = convert(used, TokenUsage, strict=False).total
                self._response, self._since_result = response, self._since_result + more
            case _:
                return
        if self._on_tokens:
            self._on_tokens(more)


def _written(fields: object) -> str:
    """What an event adds to the agent's words. A subagent's are left out."""
    match fields:
        case {"parent_tool_use_id": str()}:
            return ""
        case {"event": {"type": "content_block_start", "content_block": {"type": "text"}}}:
            return "\n\n"
        case {"event": {"delta": {"type": "text_delta", "text": str(text)}}}:
            return text
    return ""
