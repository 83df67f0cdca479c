"""Wordings of a stop that the agents share. They are loose, and read only against an agent's own newest error."""

from detectors.reading import State
from detectors.rules import BuiltIn

_A_TIME = r".{0,24}?(?:\d|noon|midnight)"

# In order: the first that matches decides.
STOP_RULES = (
    BuiltIn("throttled", State.FAILED, r"not your usage limit|temporarily limiting|(?:tokens|requests) per min"),
    BuiltIn(
        "context-full",
        State.NEEDS_INPUT,
        r"context (?:limit|window|length)|(?:prompt|conversation|input) (?:is )?too long|input token count",
    ),
    BuiltIn(
        "limit-with-reset",
        State.LIMITED,
        rf"(?:limit|quota|usage|credits|\bcap\b).{{0,300}}?(?:\bresets?\b|regain access|\brenews\b){_A_TIME}"
        rf"|(?:usage limit|\bcap\b|credits).{{0,300}}?again (?:at|in|on|after){_A_TIME}|limit reached\|\d",
    ),
    BuiltIn("plan-limit", State.LIMITED, r"hit your (?:(?:usage|session|weekly|\d+-hour) )?limit"),
    BuiltIn(
        "billing",
        State.NEEDS_INPUT,
        r"credit balance|(?:out of|no|insufficient|uses|requires?) (?:\w+ )?(?:credits|funds)"
        r"|credits? (?:are )?required|out of (?:extra )?usage|extra usage is required|spend(?:ing)? (?:limit|cap)"
        r"|billing|payment|usage allocation|\bbudget\b|insufficient_quota|usage limit is set to",
    ),
    BuiltIn(
        "login",
        State.NEEDS_INPUT,
        r"/login|\b(?:log|sign)(?:ged|ed)?[ -]?(?:in|out)\b|\b401\b|unauthori[sz]ed|unauthenticated|authentication"
        r"|oauth|(?:invalid|missing|incorrect) (?:\w+ )?api.key|api.key (?:is )?(?:not valid|invalid|expired)"
        r"|(?:organization|account) (?:\w+ ){0,3}(?:disabled|suspended|deactivated)|does(?: not|n.t) have access",
    ),
    BuiltIn("rate-limited", State.FAILED, r"\brate.limit(?:ed| reached| exceeded| is exceeded|_error)|retry limit"),
    BuiltIn(
        "limit",
        State.LIMITED,
        r"(?:hit|reached|exceeded) (?:your|the) .{0,40}?limit|limit (?:reached|has reset)|usage.limit",
    ),
    BuiltIn("certificate", State.NEEDS_INPUT, r"certificate"),
    BuiltIn("refused", State.NEEDS_INPUT, r"can.t help with|usage polic|content filter|unable to respond|flagged"),
    BuiltIn(
        "bad-request",
        State.NEEDS_INPUT,
        r"(?:error|status|code)\W{1,4}(?:40[02-5]|41[35]|422)\b|invalid_request|too large|token maximum",
    ),
    BuiltIn(
        "server-error",
        State.FAILED,
        r"(?:error|status|code|rejected|http)\W{1,4}(?:5\d\d|429|408|499)\b|overloaded|at capacity|no capacity"
        r"|high (?:demand|load)|(?:server|internal).error|server-side|unavailable|bad gateway|too many requests"
        r"|resource.(?:has been )?exhausted",
    ),
    BuiltIn(
        "network-error",
        State.FAILED,
        r"connection|unable to connect|can.t reach|timed out|time-?out|network|no internet|socket|fetch failed"
        r"|\bE(?:CONN[A-Z]+|TIMEDOUT|PIPE|NOTFOUND|AI_AGAIN|[A-Z]+UNREACH)\b|error sending request",
    ),
    BuiltIn(
        "broken-response",
        State.FAILED,
        r"mid-response|may be incomplete|stream (?:disconnected|closed|ended|error)|premature close"
        r"|(?:empty|malformed|invalid|format in|no) response|error: terminated",
    ),
)
