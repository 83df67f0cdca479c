"""The time zone that a message names."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from detectors.chinese import is_chinese
from detectors.patterns import lazy_regex

BEIJING = timezone(timedelta(hours=8))

_BEIJING = lazy_regex(r" ?\(?(?:beijing|china (?:standard )?time|北京时间)", re.IGNORECASE)
_PACIFIC = lazy_regex(r" ?\(?pacific time", re.IGNORECASE)
_Z_AI_CODE = lazy_regex(r'(?:\[|"(?:code|type)": ?")13\d\d[]"]')  # its English messages keep Beijing time too
_NAMED = lazy_regex(r" ?\(([A-Za-z][\w/+\- ]{1,60})\)| ([A-Z][A-Za-z]+/[\w/+-]+)")
_OFFSET = lazy_regex(r"(?: ?\(?(?:UTC|GMT) ?| ?(?=[+-]\d\d:?\d\d))([+−-])(\d\d?)(?::?(\d\d))?(?!\d)")
_ABBREVIATION = lazy_regex(r" ?\(?([A-Z]{1,5})\b(?!/)", re.ASCII)

# Hours east of UTC. CST is the American one, unless the machine's own zone goes by that name; IST is only ever that.
_ABBREVIATIONS = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"AKST": -9, "AKDT": -8, "HST": -10, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"HKT": 8, "SGT": 8},
}
_US_ZONES = {"PT": "America/Los_Angeles", "MT": "America/Denver", "CT": "America/Chicago", "ET": "America/New_York"}


def unnamed_zones(text: str, now: datetime, *, is_timestamp: bool) -> list[tzinfo]:
    """The zones that a time may be in when `text` names none. An agent prints the machine's, and a server its own."""
    if is_chinese(text) or _Z_AI_CODE.search(text):
        return [BEIJING]
    return [now.tzinfo or UTC, *([UTC, BEIJING] if is_timestamp else [])]


def named_zones(text: str, end: int, now: datetime, *, by_a_server: bool) -> list[tzinfo]:
    """The zones that the name after a time, which ends at `end`, may stand for. China's is called CST too."""
    zone = read_zone(text[end:], now)
    if zone and (short := _ABBREVIATION.match(text, end)) and short[1] == "CST":
        return [BEIJING] if is_chinese(text) else [zone, *([BEIJING] if by_a_server else [])]
    return [zone] if zone else []


def read_zone(text: str, now: datetime) -> tzinfo | None:
    """The zone named at the start of `text`, which follows a time. None if there is none that we know."""
    if _BEIJING.match(text):
        return BEIJING
    if _PACIFIC.match(text):
        return ZoneInfo(_US_ZONES["PT"])
    if offset := _OFFSET.match(text):
        sign, hours, minutes = offset.groups()
        east = timedelta(hours=int(hours), minutes=int(minutes or 0))
        return timezone(east if sign == "+" else -east) if east < timedelta(days=1) else None
    if short := _ABBREVIATION.match(text):
        name = short[1]
        if name == now.tzname():
            return timezone(now.utcoffset() or timedelta())
        if name in _ABBREVIATIONS:
            return timezone(timedelta(hours=_ABBREVIATIONS[name]))
        if name in _US_ZONES:
            return ZoneInfo(_US_ZONES[name])
    if named := _NAMED.match(text):
        try:
            return ZoneInfo((named[1] or named[2]).replace(" ", ""))  # a narrow pane splits a long name
        except (KeyError, ValueError, OSError):
            return None
    return None
