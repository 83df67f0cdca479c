"""`doctor`: runs every check, and lets none stop the others."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from watcher.common.errors import UserError
from watcher.common.text import count
from watcher.config.live import LiveConfig
from watcher.config.model import Config
from watcher.operations.doctor import check_alerts, check_files, check_service, check_sessions, check_tmux
from watcher.operations.findings import Finding, Severity, fault, show_findings, warning

Check = Callable[[], Iterable[Finding]]


def run_doctor(socket: str, chosen_socket: str | None) -> bool:
    """Whether there was no fault. `chosen_socket` is None unless the user named the server."""
    severities = Counter[Severity]()

    def report(subject: str, check: Check) -> bool:
        findings = run_check(check)
        show_findings(subject, findings)
        severities.update(finding.severity for finding in findings)
        return all(finding.severity is not Severity.FAULT for finding in findings)

    live_config = LiveConfig()
    has_tmux = report("tmux", check_tmux.version)
    if has_tmux:
        report("keys", check_tmux.keys)
    has_config = report("config", partial(check_files.config, live_config))
    if not has_config:
        live_config = LiveConfig()
        live_config.config = Config()
    if report("state", check_files.state):
        report("watcher", partial(check_files.watcher, chosen_socket))
    report("service", partial(check_service.service, config_loads=has_config))
    report("plug-ins", partial(check_tmux.plug_ins, live_config))
    if has_tmux:
        report("panes", partial(check_tmux.panes, live_config, socket))
    if has_config:
        report("sessions", partial(check_sessions.sessions, live_config))
        report("jobs", partial(check_sessions.jobs, live_config))
        report("notify", partial(check_alerts.notify, live_config.config))
        report("telegram", partial(check_alerts.telegram, live_config.config))
    else:
        report(
            "config", lambda: [warning("sessions, jobs, notify and telegram are not checked; mend the config first")]
        )
    faults, warnings = severities[Severity.FAULT], severities[Severity.WARNING]
    print(f"\n{count(faults, 'fault')}, {count(warnings, 'warning')}." if faults or warnings else "\nAll is well.")
    return not faults


def run_check(check: Check) -> list[Finding]:
    findings = []
    try:
        for finding in check():
            findings.append(finding)
    except UserError as error:
        findings.append(fault(str(error)))
    except OSError as error:
        findings.append(fault(f"cannot use {error.filename}: {error.strerror}; check its owner and permissions"))
    return findings
