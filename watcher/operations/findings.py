"""What a check found, and how bad that is."""

from dataclasses import dataclass
from enum import StrEnum

from watcher.common.phrases import Text


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"  # it works, but perhaps not as the user wants
    FAULT = "fault"  # something does not work


@dataclass(frozen=True)
class Finding:
    severity: Severity
    text: Text
    """Unless all is well, it ends with the fix."""


def ok(text: Text) -> Finding:
    return Finding(Severity.OK, text)


def warning(text: Text) -> Finding:
    return Finding(Severity.WARNING, text)


def fault(text: Text) -> Finding:
    return Finding(Severity.FAULT, text)
