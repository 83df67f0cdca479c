"""`doctor`: runs every check, and lets none stop the others."""

import asyncio
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cache, partial

from watcher.common.errors import UserError
from watcher.config.live import LiveConfig
from watcher.config.model import Config
from watcher.operations.doctor import (
    check_alerts,
    check_files,
    check_hosts,
    check_quota,
    check_records,
    check_service,
    check_sessions,
    check_tmux,
)
from watcher.operations.findings import Finding, Severity, fault, warning
from watcher.operations.panes import read_panes
from watcher.operations.service import service_manager

Check = Callable[[], Iterable[Finding]]
Checked = tuple[str, list[Finding]]
"""What was checked, and what was found."""


def check_all(socket: str, chosen_socket: str | None) -> Iterator[Checked]:
    """Each as soon as it is done. `chosen_socket` is None unless the user named the server."""
    live_config = LiveConfig()
    has_tmux = yield from _report("tmux", check_tmux.version)
    if has_tmux:
        yield from _report("keys", check_tmux.keys)
    has_config = yield from _report("config", partial(check_files.config, live_config))
    if not has_config:
        live_config = LiveConfig()
        live_config.config = Config()
    has_state = yield from _report("state", check_files.state)
    if has_state:
        yield from _report("watcher", partial(check_files.watcher, chosen_socket))
    yield from _report("service", partial(check_service.service, config_loads=has_config))
    yield from _report("plug-ins", partial(check_tmux.plug_ins, live_config))
    if has_tmux:
        looks = cache(lambda: asyncio.run(read_panes(live_config, socket)))
        yield from _report("panes", lambda: check_tmux.panes(looks(), live_config, socket))
        yield from _report("records", lambda: check_records.records(looks()))
        yield from _report("quota", lambda: check_quota.reserve(live_config.config, looks()))
    if has_config:
        yield from _report("sessions", partial(check_sessions.sessions, live_config))
        yield from _report("jobs", partial(check_sessions.jobs, live_config))
        yield from _report("backlogs", partial(check_sessions.backlogs, live_config))
        if has_state:
            yield from _report("hosts", partial(check_hosts.hosts, live_config))
        yield from _report("notify", partial(check_alerts.notify, live_config.config))
        yield from _report("telegram", partial(check_alerts.telegram, live_config.config))
    else:
        yield from _report(
            "config",
            lambda: [warning("the checks that need the config were skipped; fix it, and run this again")],
        )


def check_service_status() -> tuple[bool, list[Checked]]:
    """Whether the service runs, and what was found of it and of its watcher: nothing, if it is not installed."""
    manager = service_manager()
    if not (spec := manager.installed()):
        return False, []
    state = manager.state()
    found = [("service", list(check_service.of_installed(manager, spec, state)))]
    if state.pid:
        found.append(("watcher", _run(partial(check_files.watcher, spec.socket))))
    return bool(state.pid), found


def _report(subject: str, check: Check) -> Generator[Checked, None, bool]:
    """Returns whether there was no fault."""
    findings = _run(check)
    yield subject, findings
    return all(finding.severity is not Severity.FAULT for finding in findings)


def _run(check: Check) -> list[Finding]:
    findings = []
    try:
        for finding in check():
            findings.append(finding)
    except UserError as error:
        findings.append(fault(str(error)))
    except OSError as error:
        findings.append(fault(f"cannot use {error.filename}: {error.strerror}; check its owner and permissions"))
    return findings
