"""The shares that Codex writes into its rollout after each response."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from detectors.patterns import lazy_regex
from detectors.records import LONGEST_LIMIT, ODD_SHAPE, moment_of
from detectors.usage import Usage, window_lasting

WORTH_PARSING = lazy_regex(rb'"type": ?"token_(?:count|usage_record)"')
_WHOLE_ACCOUNT = "codex"


def read_usage(lines: Iterable[bytes]) -> list[tuple[float, Usage]]:
    """Each with when its response came. A line that is torn, or of an unknown shape, has none.

    Shares are written only once the response's tools have run, which an approval can put off for hours.
    """
    found: list[tuple[float, Usage]] = []
    responded = None
    for line in lines:
        with suppress(*ODD_SHAPE):
            record = json.loads(line)
            written = moment_of(record["timestamp"])
            if record["type"] == "token_usage_record":
                responded = written
            else:
                at, responded = responded or written, None
                found += [(at, each) for each in _shares(record["payload"]["rate_limits"], at)]
    return found


def _shares(limits: Any, at: float) -> list[Usage]:
    counted = limits.get("limit_id") or _WHOLE_ACCOUNT
    model = "" if counted == _WHOLE_ACCOUNT else (limits.get("limit_name") or counted).lower()
    return [
        Usage(window_lasting(int(each["window_minutes"]), model), min(used, 100), float(each["resets_at"]))
        for each in filter(None, map(limits.get, ("primary", "secondary")))
        if each.get("window_minutes") and abs((each.get("resets_at") or 0) - at) < LONGEST_LIMIT
        if (used := float(each["used_percent"])) >= 0
    ]
