"""OpenCode waits as long as the server asks, and says so only in its footer: `MESSAGE [retrying in 1h 59m attempt #1]`.

The footer is wider than its place, so each row may have lost its end.
"""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from detectors.agent import with_reset
from detectors.patterns import lazy_regex
from detectors.reading import LimitKind, Newest, OwnWait, Reading, State
from detectors.resets import read_reset
from detectors.rules import Region, first_match
from detectors.stop_rules import STOP_RULES

_LONG_WAIT = timedelta(minutes=5)
_SPINNER = lazy_regex(r"[■⬝]|\A\[⋯\]")
_MESSAGE_END = lazy_regex(r"\(?click\b|\(cl?i?c?$|\[?retrying\s+(?:in|att)|\[(?:r[a-z]*)?$|\Z", re.MULTILINE)
_SPAN = r"~\d+\s(?:day|week)|\d+[hms](?:\s\d+[ms])?"
_COUNTDOWN = lazy_regex(rf"retrying\sin\s({_SPAN})|({_SPAN})s?\satt")
_EXACT = lazy_regex(r"retrying\sin\s(?:\d+s|\d+[hm](?:\s\d+[ms]| a))")
_ATTEMPT = lazy_regex(r"#(\d+)\]")
_OUTAGES = ("server-error", "network-error", "broken-response")
_OWN_LIMIT = "Free usage exceeded"


def with_own_wait(reading: Reading, footer: str, now: datetime) -> Reading:
    """A retry that is far off is a limit, unless its cause is an outage."""
    footer = _SPINNER.sub(" ", footer)
    end = next(_MESSAGE_END.finditer(footer)).start()
    message, rest = " ".join(footer[:end].split()), footer[end:]
    rule = first_match(STOP_RULES, Region.MESSAGE, message)
    countdown = _COUNTDOWN.search(rest)
    wait = f"in {countdown[1] or countdown[2]}" if countdown else ""
    earliest, is_exact = read_reset(wait, now, LimitKind.OTHER), bool(_EXACT.search(rest))
    if earliest and earliest - now >= _LONG_WAIT:
        is_limit = rule is None or rule.name not in _OUTAGES or "429" in message
    elif is_exact or re.search(r"retrying\satt", rest):  # for its first second, it shows no time
        is_limit = False
    else:
        is_limit = message.startswith(_OWN_LIMIT) or (rule is not None and rule.state is State.LIMITED)
    if not is_limit:
        return reading
    # With the number, a wait that follows another is news, although its words are the same.
    attempt = _ATTEMPT.search(rest)
    reading = replace(
        reading,
        state=State.LIMITED,
        rule="own-wait",
        evidence=f"{message} (attempt {attempt[1]})" if attempt and attempt[1] != "1" else message,
        own_wait=OwnWait.ARMED,
        newest=Newest.STOP,
        retrying=False,
    )
    # The message's time grows stale, but the countdown may be rounded down to days, or cut short.
    told = with_reset(reading, now, message, wait)
    return replace(told, reset_at=earliest, reset_undated=False) if is_exact else told
