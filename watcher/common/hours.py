"""Hours of the day, as people write them."""

import re
from dataclasses import dataclass
from datetime import time

_CLOCK = re.compile(r"(\d{1,2})(?::(\d\d))?\s*(am|pm)?")


@dataclass(frozen=True)
class Hours:
    """A daily range of local time, which may cross midnight. The end is left out."""

    start: time
    end: time

    @classmethod
    def parse(cls, text: str) -> "Hours":
        try:
            start, end = (_parse_clock(part) for part in re.split(r"[-–]|\bto\b", text.lower()))
        except ValueError:
            raise ValueError(f'{text[:40]!r} is not a range of hours; write it like "23:00-07:00"') from None
        if start == end:
            raise ValueError(f"{text!r} starts and ends at the same time; give two different times")
        return cls(start, end)

    def __contains__(self, clock: time) -> bool:
        return self.start <= clock < self.end if self.start < self.end else not self.end <= clock < self.start

    def __str__(self) -> str:
        return f"{self.start:%H:%M}-{self.end:%H:%M}"


def _parse_clock(text: str) -> time:
    match = _CLOCK.fullmatch(text.strip())
    # A bare "9-5" could mean either half of the day.
    if not match or not (match[2] or match[3]) or (match[3] and not 1 <= int(match[1]) <= 12):
        raise ValueError(text)
    hour, minute = int(match[1]), int(match[2] or 0)
    if match[3]:
        hour = hour % 12 + (12 if match[3] == "pm" else 0)
    return time(0) if (hour, minute) == (24, 0) else time(hour, minute)
