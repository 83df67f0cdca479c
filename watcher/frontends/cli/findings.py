"""Prints what checks found."""

from collections.abc import Iterable

import typer

from watcher.common.privacy import redact
from watcher.frontends.cli.options import printable
from watcher.operations.findings import Finding, Severity
from watcher.wording import say

_COLOURS = {Severity.OK: "green", Severity.WARNING: "yellow", Severity.FAULT: "red"}


def show_findings(subject: str, findings: Iterable[Finding], width: int = 8) -> None:
    for finding in findings:
        severity = typer.style(f"{finding.severity:<7}", _COLOURS[finding.severity])
        text = " ".join(redact(say(finding.text)).splitlines())
        typer.echo(f"{severity}  {printable(f'{subject:<{width}}  {text}')}")
