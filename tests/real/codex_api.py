"""A mock of OpenAI's Responses API."""

import itertools
import json
import uuid

from tests.real.api import ModelApi, event_stream

_TITLE = {"text": json.dumps({"title": "Fix parser tests"})}


class CodexApi(ModelApi):
    """Steps beyond ModelApi's:

    {"limit": EPOCH, "plan": "team"}   the plan (plus by default) changes the banner's wording
    {"call": NAME, "args": {...}}      any tool call
    {"patch": "*** Begin Patch..."}    an edit, which needs permission
    {"status": 429, "error": {...}}    an error with a given body
    """

    def respond(self, request):
        if not request.path.endswith("/responses"):
            return 404, {}, {}
        body = request.json
        wants_a_title = body.get("text", {}).get("format")
        step = _TITLE if wants_a_title else self.take_step(body, *_newest_input(body["input"]))
        headers = step.get("headers", {})
        if "limit" in step:
            error = {
                "type": "usage_limit_reached",
                "message": "The usage limit has been reached",
                "plan_type": step.get("plan", "plus"),
                "resets_at": step["limit"] and int(step["limit"]),
            }
            return 429, {"error": error}, headers
        if "status" in step:
            return step["status"], {"error": step.get("error", {"message": step.get("message", "")})}, headers
        return event_stream(_events(step), headers)


def _newest_input(items):
    def from_our_side(item):
        return item.get("role") in ("user", "developer") or item.get("type", "").endswith("_output")

    newest = list(itertools.takewhile(from_our_side, reversed(items)))[::-1]
    prompts = [item["content"] for item in newest if item.get("role") == "user"]
    texts = ["".join(part.get("text", "") for part in content) for content in prompts]
    tool_results = [item["output"] for item in newest if "output" in item]
    return [text for text in texts if not text.startswith("<environment_context>")], tool_results


def _events(step):
    identifier = uuid.uuid4().hex
    yield {"type": "response.created", "response": {"id": identifier}}
    if not step.get("drop"):
        yield {"type": "response.output_item.done", "item": _item(step, identifier)}
        usage = {"input_tokens": 900, "output_tokens": 40, "total_tokens": 940}
        yield {"type": "response.completed", "response": {"id": identifier, "usage": usage}}


def _item(step, identifier):
    if "command" in step:
        outside_the_sandbox = {"sandbox_permissions": "require_escalated", "justification": "Run this command?"}
        step = {"call": "exec_command", "args": {"cmd": step["command"], **outside_the_sandbox}}
    if "call" in step:
        arguments = json.dumps(step["args"])
        return {"type": "function_call", "call_id": identifier, "name": step["call"], "arguments": arguments}
    if "patch" in step:
        return {"type": "custom_tool_call", "call_id": identifier, "name": "apply_patch", "input": step["patch"]}
    content = [{"type": "output_text", "text": step["text"]}]
    return {"type": "message", "role": "assistant", "id": f"msg_{identifier}", "content": content}
