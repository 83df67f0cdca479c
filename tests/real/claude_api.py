"""A mock of Anthropic's Messages API."""

import itertools
import json
import time
import uuid

from tests.real.api import ModelApi, event_stream

_TITLE = {"text": json.dumps({"title": "Fix failing tests", "isNewTopic": True})}


class ClaudeApi(ModelApi):
    """Set `suggestion` for ghost text. Steps beyond ModelApi's:

    {"limit": EPOCH, "kind": "seven_day"}        or five_hour (the default), seven_day_opus, seven_day_sonnet, overage
    {"tools": [("Write", {...})]}                any tool calls, with or without "text"
    {"text": "a\\nb", "line_delay": 0.5}          a slow answer; "cut": True breaks the stream after the text
    {"status": 529, "type": "overloaded_error"}  an error of a given type
    {"text": "Hm", "stop_reason": "tool_use"}    another reason for the end; this one with no call cannot be parsed
    "unified": {"status": "allowed_warning"}     on any step: anthropic-ratelimit-unified-* headers
    "after": threading.Event()                   on any step: no answer until that is set
    """

    suggestion = ""

    def __init__(self):
        super().__init__()
        self._branches = {}

    def branch(self, words):
        """A script and a record of its own for the subagent or teammate whose first message holds these words."""
        return self._branches.setdefault(words, ModelApi())

    def respond(self, request):
        if request.path.endswith("/count_tokens"):
            return 200, {"input_tokens": 1000}, {}
        if request.path != "/v1/messages":
            return 404, "", {}
        body = request.json
        texts, tool_results = _newest_input(body["messages"])
        if any("SUGGESTION MODE" in text for text in texts):
            step = {"text": self.suggestion}
        elif len(body.get("tools", [])) > 3:  # side requests offer few tools, or none
            opening = str(body["messages"][0])
            api = next((branch for words, branch in self._branches.items() if words in opening), self)
            step = api.take_step(body, texts, tool_results)
        else:
            step = _TITLE
        while "after" in step and self.running and not step["after"].wait(0.2):
            pass
        return None if step.get("drop") else _answer(step, body)


def limit_with_menu(reset, **more):
    """A limit step for a test that needs the menu. Claude Code 2.1.358 may skip it if the refusal comes at once."""
    return {"limit": reset, "delay": 1, **more}


def _newest_input(messages):
    newest = list(itertools.takewhile(lambda message: message["role"] != "assistant", reversed(messages)))
    blocks = []
    for content in (message["content"] for message in reversed(newest) if message["role"] == "user"):
        blocks += [{"type": "text", "text": content}] if isinstance(content, str) else content
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    tool_results = [block.get("content") for block in blocks if block["type"] == "tool_result"]
    return [text for text in texts if not text.startswith("<system-reminder>")], tool_results


def _answer(step, body):
    headers = {"request-id": "req_mock", **step.get("headers", {})}
    unified = step.get("unified", {})
    if "limit" in step:
        unified = {
            "status": "rejected",
            "representative-claim": step.get("kind", "five_hour"),
            "reset": step["limit"] and int(step["limit"]),
            "overage-status": "rejected",
            "overage-disabled-reason": "org_level_disabled",
        } | unified
        headers.setdefault("x-should-retry", "false")
        step = {"status": 429, "type": "rate_limit_error", "message": "Your account's rate limit is used up."} | step
    headers |= {f"anthropic-ratelimit-unified-{name}": value for name, value in unified.items() if value is not None}
    if "status" in step:
        error = {"type": step.get("type", "api_error"), "message": step.get("message", "Internal server error")}
        return step["status"], {"type": "error", "error": error, "request_id": "req_mock"}, headers

    tools = [("Bash", {"command": step["command"]})] if "command" in step else step.get("tools", [])
    blocks = [{"type": "text", "text": step["text"]}] if "text" in step else []
    blocks += [{"type": "tool_use", "id": _new_id("toolu"), "name": name, "input": given} for name, given in tools]
    message = {
        "id": _new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": blocks,
        "stop_reason": step.get("stop_reason", "tool_use" if tools else "end_turn"),
        "stop_sequence": None,
        "usage": {"input_tokens": 1200, "output_tokens": 40},
    }
    return event_stream(_events(message, step), headers) if body.get("stream") else (200, message, headers)


def _events(message, step):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty = {"text": ""}
            deltas = [{"type": "text_delta", "text": line} for line in block["text"].splitlines(keepends=True)]
        else:
            empty = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            time.sleep(step.get("line_delay", 0))
        if step.get("cut"):
            return
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 40}}
    yield {"type": "message_stop"}


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:20]}"
