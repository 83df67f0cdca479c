"""What a check found, and how it is shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import typer

from watcher.common.privacy import redact
from watcher.frontends.cli.options import printable


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"  # it works, but perhaps not as the user wants
    FAULT = "fault"  # something does not work


_COLOURS = {Level.OK: "green", Level.WARNING: "yellow", Level.FAULT: "red"}


@dataclass(frozen=True)
class Finding:
    level: Level
    text: str
    """Unless all is well, it ends with the fix."""


def ok(text: str) -> Finding:
    return Finding(Level.OK, text)


def warning(text: str) -> Finding:
    return Finding(Level.WARNING, text)


def fault(text: str) -> Finding:
    return Finding(Level.FAULT, text)


def show_findings(subject: str, findings: Iterable[Finding], width: int = 8) -> None:
    for finding in findings:
        level = typer.style(f"{finding.level:<7}", _COLOURS[finding.level])
        text = " ".join(redact(finding.text).splitlines())
        typer.echo(f"{level}  {printable(f'{subject:<{width}}  {text}')}")
