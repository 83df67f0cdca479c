"""Running a detector, which may be anyone's code, on a capture."""

from dataclasses import replace
from datetime import datetime

from detectors import Detector, Reading, State
from detectors.patterns import lazy_regex
from detectors.screen import plain_text
from watcher.common.privacy import mask, redact_screen
from watcher.common.text import shorten
from watcher.common.times import local_zone

_QUOTE_LENGTH = 700
# With the controls go the marks that reorder text, which could make a command read as another.
_UNPRINTABLE = lazy_regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def without_controls(text: str) -> str:
    return _UNPRINTABLE.sub("", plain_text(text))


def quotable(text: str) -> str:
    """Masked and short. Both ends are kept, since a dialog names its tool first and asks its question last."""
    text = mask(text)
    return text if len(text) <= _QUOTE_LENGTH + 1 else f"{text[:450]}\n…\n{text[-240:]}"


def last_lines(capture: str, count: int = 6) -> str:
    rows = [row.rstrip() for row in plain_text(capture).split("\n") if row.strip()]
    return quotable("\n".join(rows[-count:]))


def read_screen(detector: Detector, capture: str, now: float) -> Reading:
    """A reading whose words are short and masked, so that they may be stored and sent."""
    try:
        reading = detector.read(capture, datetime.fromtimestamp(now, local_zone()))
        if reading.reset_at and not reading.reset_at.tzinfo:
            reading = replace(reading, reset_at=reading.reset_at.astimezone())
        return fit_to_quote(reading)
    except Exception as error:
        problem = shorten(mask(f"the {detector.name} detector failed: {type(error).__name__}: {error}"), 200)
        return Reading(State.UNKNOWN, "detector-failed", problems=(problem,))


def recalling(detector: Detector, earlier: frozenset[str]) -> Detector:
    return detector.recalling(earlier) if earlier else detector


def fit_to_quote(reading: Reading) -> Reading:
    answer = mask(reading.answer)
    return replace(
        reading,
        evidence=quotable(reading.evidence),
        answer=answer if len(answer) <= _QUOTE_LENGTH else "…" + answer[-_QUOTE_LENGTH:],
        answer_as_written=redact_screen(reading.answer) if reading.state is State.IDLE else "",
        earlier_stop=quotable(reading.earlier_stop),
        note=shorten(mask(reading.note), 200),
    )


def shows_only(detector: Detector, capture: str, text: str) -> bool:
    try:
        return detector.holds_only(capture, text) is True
    except Exception:
        return False
