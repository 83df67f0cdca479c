"""A mock of OpenAI's streaming chat completions, which Copilot CLI and OpenCode both speak."""

import itertools
import json
import math
import re
import time
import uuid

from tests.real.api import ModelApi, event_stream

_TITLE = {"text": "Parser work"}
_COPILOT_STAMP = re.compile(r"\A<current_datetime>.*?</current_datetime>\s*")


class ChatApi(ModelApi):
    """A limit is a 429 with `retry-after`, and may have its own "message" and "code". Steps beyond ModelApi's:

    {"call": NAME, "args": {...}}     any tool call
    {"status": 429, "code": "..."}    an error with a given code
    """

    def respond(self, request):
        if not request.path.endswith("/chat/completions"):
            return 404, {}, {}
        body = request.json
        is_a_turn = any(tool["function"]["name"] == "bash" for tool in body.get("tools") or [])
        step = self.take_step(body, *_newest_input(body["messages"])) if is_a_turn else _TITLE
        if step.get("drop"):
            return None
        if "limit" in step:
            step = _limit(step["limit"]) | step
        headers = step.get("headers", {})
        if "status" in step:
            code = step.get("code", "server_error")
            return step["status"], {"error": {"message": step.get("message", ""), "type": code, "code": code}}, headers
        status, chunks, headers = event_stream(_chunks(step, body["model"]), headers)
        return status, itertools.chain(chunks, ["data: [DONE]\n\n"]), headers


def _limit(reset):
    error = {"status": 429, "code": "rate_limit_exceeded", "message": "You have reached your usage limit."}
    if reset is None:
        return error
    wait = max(1, math.ceil(reset - time.time()))
    return error | {
        "message": f"{error['message']} Try again in {wait} seconds.",
        "headers": {"retry-after": str(wait)},
    }


def _newest_input(messages):
    newest = list(itertools.takewhile(lambda message: message["role"] in ("user", "tool"), reversed(messages)))[::-1]
    texts = [_COPILOT_STAMP.sub("", _text(each["content"])) for each in newest if each["role"] == "user"]
    return texts, [each["content"] for each in newest if each["role"] == "tool"]


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _chunks(step, model):
    head = {"id": uuid.uuid4().hex, "object": "chat.completion.chunk", "created": int(time.time()), "model": model}
    if "command" in step:
        step = {"call": "bash", "args": {"command": step["command"], "description": "Run a command"}}
    delta, finish = {"role": "assistant", "content": step.get("text")}, "stop"
    if "call" in step:
        function = {"name": step["call"], "arguments": json.dumps(step["args"])}
        delta["tool_calls"] = [{"index": 0, "id": f"call_{head['id']}", "type": "function", "function": function}]
        finish = "tool_calls"
    yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    usage = {"prompt_tokens": 900, "completion_tokens": 40, "total_tokens": 940}
    yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage}
