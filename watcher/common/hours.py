"""Hours of the day, as people write them."""

import re
from dataclasses import dataclass
from datetime import time

CLOCK = r"\d\d?(?::\d\d){0,2} ?(?:am|pm)?"


@dataclass(frozen=True)
class Hours:
    """A daily range of local time, which may cross midnight. The end is left out."""

    start: time
    end: time

    @classmethod
    def parse(cls, text: str) -> "Hours":
        try:
            parts = re.split(r"[-–]|\bto\b", text.lower())
            start, end = (parse_clock(" ".join(part.split()), of_range=True) for part in parts)
        except ValueError:
            raise ValueError(f'{text[:40]!r} is not a range of hours; write it like "23:00-07:00"') from None
        if start == end:
            raise ValueError(f"{text!r} starts and ends at the same time; give two different times")
        return cls(start, end)

    def __contains__(self, clock: time) -> bool:
        return self.start <= clock < self.end if self.start < self.end else not self.end <= clock < self.start

    def __str__(self) -> str:
        return f"{self.start:%H:%M}-{self.end:%H:%M}"


def parse_clock(text: str, *, of_range: bool = False) -> time:
    """Reads `3pm` or `15:30`, or raises ValueError. An end of a range has no seconds, and may be 24:00."""
    unreadable = ValueError(f"{text} is not a time of day")
    if not re.fullmatch(CLOCK, text):
        raise unreadable
    digits = text.rstrip("apm ")
    half = text.removeprefix(digits).strip()
    hour, *rest = map(int, digits.split(":"))
    # A bare "9" could mean either half of the day.
    if not half and not rest:
        raise ValueError(f"{digits} needs am or pm")
    if of_range and (hour, rest, half) == (24, [0], ""):
        return time(0)
    if (not 1 <= hour <= 12 if half else hour > 23) or max(rest, default=0) > 59 or (of_range and len(rest) > 1):
        raise unreadable
    minute, second = [*rest, 0, 0][:2]
    return time(hour % 12 + (12 if half == "pm" else 0) if half else hour, minute, second)
