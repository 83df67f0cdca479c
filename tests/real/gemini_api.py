"""A mock of Google's Gemini API."""

import json
import math
import time

from tests.real.api import ModelApi, event_stream

_RPC = "type.googleapis.com/google.rpc."
# One answer that suits both side requests: which model to use, and who speaks next.
_SIDE_ANSWER = {
    "reasoning": "ok",
    "next_speaker": "user",
    "model_choice": "pro",
    "complexity_reasoning": "ok",
    "complexity_score": 90,
}


class GeminiApi(ModelApi):
    """A limit of None is the API key's daily quota. Steps beyond ModelApi's:

    {"throttle": SECONDS}                   the per-minute quota, which the CLI retries by itself
    {"call": NAME, "args": {...}}           any tool call
    {"status": 503, "code": "UNAVAILABLE"}  an error with a given RPC status
    """

    def respond(self, request):
        if request.method != "POST":
            return 404, {}, {}
        if "countTokens" in request.path:
            return 200, {"totalTokens": 900}, {}
        if "streamGenerateContent" not in request.path:
            return 200, _candidate({"text": json.dumps(_SIDE_ANSWER)}), {}
        body = request.json
        parts = body["contents"][-1]["parts"]
        texts = [part["text"] for part in parts if "text" in part and not part["text"].startswith("<session_context>")]
        step = self.take_step(body, texts, [part["functionResponse"] for part in parts if "functionResponse" in part])
        headers = step.get("headers", {})
        if step.get("drop"):
            return None
        if "limit" in step or "throttle" in step:
            return 429, {"error": _quota_error(step)}, headers
        if "status" in step:
            error = {"code": step["status"], "status": step.get("code", "INTERNAL"), "message": step.get("message", "")}
            return step["status"], {"error": error}, headers
        if "command" in step:
            step = {"call": "run_shell_command", "args": {"command": step["command"]}}
        if "call" in step:
            return event_stream([_candidate({"functionCall": {"name": step["call"], "args": step["args"]}})], headers)
        return event_stream([_candidate({"text": step["text"]})], headers)


def _quota_error(step):
    if step.get("limit"):
        # The form that signed-in accounts get, which is the only one that shows a reset time.
        wait = max(1, math.ceil(step["limit"] - time.time()))
        message = "You have exhausted your quota on this model."
        cause = {"@type": _RPC + "ErrorInfo", "reason": "QUOTA_EXHAUSTED", "domain": "cloudcode-pa.googleapis.com"}
    else:
        wait = step.get("throttle", 30)
        message = f"You exceeded your current quota, please check your plan and billing details. Retry in {wait}s."
        quota = f"GenerateRequestsPer{'Minute' if 'throttle' in step else 'Day'}PerProjectPerModel-FreeTier"
        cause = {"@type": _RPC + "QuotaFailure", "violations": [{"quotaId": quota}]}
    details = [cause, {"@type": _RPC + "RetryInfo", "retryDelay": f"{wait}s"}]
    return {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": message, "details": details}


def _candidate(part):
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 900, "candidatesTokenCount": 40, "totalTokenCount": 940},
    }
