"""How much of a usage window is gone, whichever agent says so."""

from dataclasses import dataclass

from detectors.models import limited_model
from detectors.patterns import lazy_regex
from detectors.reading import LimitKind

FIVE_HOUR, SEVEN_DAY = "five_hour", "seven_day"
UNNAMED = "other"
"""The window of a limit that names none."""

_MINUTES = {FIVE_HOUR: 300, "daily": 1440, SEVEN_DAY: 10080, "monthly": 43200}
_NAME = lazy_regex(rf"(?P<period>{'|'.join(_MINUTES)}|(?P<minutes>\d{{1,7}})_minute)(?:_(?P<model>.+))?")


@dataclass(frozen=True, slots=True)
class Usage:
    window: str
    """Named as Claude Code names its own: a period, then any model, as in `seven_day_opus`."""
    used_percent: float | None
    resets_at: float


@dataclass(frozen=True, slots=True)
class Scope:
    """What a window counts."""

    period: str
    seconds: int
    model: str
    """Empty if it counts all the account's work."""


def scope_of(window: str) -> Scope | None:
    """None for a window that we do not know."""
    if not (name := _NAME.fullmatch(window)):
        return None
    return Scope(name["period"], 60 * int(name["minutes"] or _MINUTES[name["period"]]), name["model"] or "")


def window_lasting(minutes: int, model: str = "") -> str:
    period = next((name for name, length in _MINUTES.items() if length == minutes), f"{minutes}_minute")
    return _for_model(period, model)


def window_named_in(message: str, kind: LimitKind) -> str:
    return _for_model(SEVEN_DAY if kind is LimitKind.WEEKLY else kind.value, limited_model(message) or "")


def _for_model(period: str, model: str) -> str:
    return f"{period}_{model}" if model else period
