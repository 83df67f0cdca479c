"""What a check found, and how it is shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import typer

from watcher.common.privacy import redact
from watcher.frontends.cli.options import printable


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"  # it works, but perhaps not as the user wants
    FAULT = "fault"  # something does not work


_COLOURS = {Severity.OK: "green", Severity.WARNING: "yellow", Severity.FAULT: "red"}


@dataclass(frozen=True)
class Finding:
    severity: Severity
    text: str
    """Unless all is well, it ends with the fix."""


def ok(text: str) -> Finding:
    return Finding(Severity.OK, text)


def warning(text: str) -> Finding:
    return Finding(Severity.WARNING, text)


def fault(text: str) -> Finding:
    return Finding(Severity.FAULT, text)


def show_findings(subject: str, findings: Iterable[Finding], width: int = 8) -> None:
    for finding in findings:
        severity = typer.style(f"{finding.severity:<7}", _COLOURS[finding.severity])
        text = " ".join(redact(finding.text).splitlines())
        typer.echo(f"{severity}  {printable(f'{subject:<{width}}  {text}')}")
