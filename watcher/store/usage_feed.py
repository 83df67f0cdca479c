"""The shares that Claude Code's status line has reported. Not in the database, which takes too long to open."""

import fcntl
import json
import os
import time
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from watcher.common import paths
from watcher.common.times import DAY, MINUTE, Clock

_MOST_SAMPLES = 1000
_MOST_SENDERS = 200
_KEPT_FOR = 8 * DAY


class Sample(NamedTuple):
    account: str
    """See `account_of`."""
    window: str
    """Claude Code's name for it, such as "five_hour" or "seven_day"."""
    used_percent: float
    resets_at: float
    at: float
    """When a response carried this share. A session that only repeats itself adds no sample."""


class Report(NamedTuple):
    """What one session tells its status line. It knows only its own last response, however old that is."""

    api_seconds: float
    """The session's time in responses, which grows with each."""
    windows: dict[str, tuple[float, float]]
    """Each one's share and reset."""


def account_of(variables: Mapping[str, str] = os.environ) -> str:
    """The real path of the config folder of a Claude Code that has these variables."""
    return os.path.realpath(variables.get("CLAUDE_CONFIG_DIR") or Path(variables.get("HOME") or Path.home(), ".claude"))


def feed_file() -> Path:
    return paths.in_state_folder("usage-feed.json")


def stamp() -> tuple[int, int, int] | None:
    """One stat. It differs whenever `samples` may, and is None while nothing has been recorded."""
    try:
        stat = feed_file().stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


def samples() -> list[Sample]:
    """Oldest first, so the last of an account's window is its present share. That window may since have reset."""
    return _read()[0]


def record(
    account: str, sender: str, report: Report, last_active: float | None = None, clock: Clock = time.time
) -> None:
    """Adds what is news in the report. `last_active` dates the first one of a `sender`, which may be long idle."""
    with (paths.private_folder(paths.state_folder()) / "usage-feed.lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        now = clock()  # under the lock, so that the samples are in order
        stored, senders = _read()
        before = senders.pop(sender, None)
        if report == before:
            return
        # After the clock was set back, samples from the future would outrank every new one.
        stored = [each for each in stored if each.at < now + MINUTE and now < max(each.at + _KEPT_FOR, each.resets_at)]
        for window, share in report.windows.items():
            series = [each for each in stored if (each.account, each.window) == (account, window)]
            sample = Sample(account, window, *share, now if before else min(now, last_active or now))
            if _is_news(sample, series[-1] if series else None, report, before):
                stored = [each for each in stored if each not in series] + _thinned([*series, sample])
        stored.sort(key=lambda each: each.at)
        _write(stored[-_MOST_SAMPLES:], [*senders.items(), (sender, report)][-_MOST_SENDERS:])


def _is_news(sample: Sample, latest: Sample | None, report: Report, before: Report | None) -> bool:
    if before is None:
        # It may only be repeating itself, as after /clear.
        return latest is None or (_lead(sample, latest) > 0 and sample.at >= latest.at)
    took = report.api_seconds - before.api_seconds
    # A limit changes the share, but takes no time.
    if took <= 0 and before.windows.get(sample.window) == report.windows[sample.window]:
        return False
    # A share is as old as its response's start. One that began later may be lower, as on a larger plan.
    return latest is None or _lead(sample, latest) >= 0 or sample.at - max(0, took) >= latest.at


def _lead(sample: Sample, other: Sample) -> float:
    """Positive if the sample is further on: of a later window, or higher in the same one."""
    later = sample.resets_at - other.resets_at
    return later if abs(later) > MINUTE else sample.used_percent - other.used_percent


def _thinned(series: list[Sample]) -> list[Sample]:
    """Keeps both ends, and gaps that grow with age: enough for a rate over minutes or over days."""
    kept = series[:1]
    for sample, following in pairwise(series[1:]):
        if following.at - kept[-1].at > max(MINUTE, (series[-1].at - sample.at) / 4):
            kept.append(sample)
    return kept + series[1:][-1:]


def _read() -> tuple[list[Sample], dict[str, Report]]:
    """A damaged file counts as none, and the next report replaces it."""
    try:
        data = json.loads(feed_file().read_bytes())
        stored = [
            Sample(str(account), str(window), *map(float, numbers)) for account, window, *numbers in data["samples"]
        ]
        senders = {
            sender: Report(float(seconds), {window: tuple(share) for window, share in windows.items()})
            for sender, (seconds, windows) in data.get("senders", ())
        }
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return [], {}
    return stored, senders


def _write(stored: list[Sample], senders: list[tuple[str, Report]]) -> None:
    # One name will do under the lock, and a status line that Claude Code cuts short leaves no litter.
    draft = feed_file().with_suffix(".draft")
    draft.touch(0o600)
    draft.write_text(json.dumps({"samples": stored, "senders": senders}))
    draft.replace(feed_file())
