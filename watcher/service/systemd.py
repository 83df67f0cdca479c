"""The service as a systemd user unit."""

import os
import re
import shlex
from contextlib import suppress

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.service.base import ServiceManager, ServiceState, error_output, run_program
from watcher.service.spec import ServiceSpec

_UNIT = "panesitter.service"
_ENV = "/usr/bin/env"
_TEXT = """\
# Written by `panesitter service install`. Make changes with `systemctl --user edit panesitter`.
[Unit]
Description=panesitter, which watches the coding agents in tmux
StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart={command}
{environment}
SyslogIdentifier=panesitter
Restart=always
RestartSec=10
TimeoutStopSec=45
# A tmux server that the watcher started is in this unit's control group, and must outlive the watcher.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
"""


def _quoted(word: str) -> str:
    word = word.replace("%", "%%")
    return word if re.fullmatch(r"[\w/.:=+-]+", word, re.ASCII) else '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'


class Systemd(ServiceManager):
    name = "systemd"
    log_command = "journalctl --user -u panesitter -e"

    def __init__(self) -> None:
        self.file = paths.config_file().absolute().parents[1] / "systemd/user" / _UNIT

    def render(self, spec: ServiceSpec) -> str:
        # systemd has no way to spell these in a program's own path, only in its arguments.
        command = (_ENV, *spec.command) if re.search(r"""[$"'\\]""", spec.command[0]) else spec.command
        return _TEXT.format(
            # A dollar sign is special in ExecStart, and not in Environment.
            command=" ".join(_quoted(word.replace("$", "$$")) for word in command),
            environment="\n".join("Environment=" + _quoted(f"{key}={text}") for key, text in spec.environment.items()),
        )

    def parse(self, text: str) -> ServiceSpec:
        def words(key: str) -> list[str]:
            lines = re.findall(rf"^{key}=(.*)", text, re.MULTILINE)
            return [word.replace("%%", "%") for line in lines for word in shlex.split(line)]

        command = tuple(word.replace("$$", "$") for word in words("ExecStart") if word != _ENV)
        if not command:
            raise ValueError("no ExecStart")
        return ServiceSpec(command, dict(word.split("=", 1) for word in words("Environment")))

    def state(self) -> ServiceState:
        shown = _systemctl("show", _UNIT, "--property=MainPID,SubState,UnitFileState")
        values = dict(re.findall(r"^(\w+)=(.*)", shown, re.MULTILINE))
        crashed = values.get("SubState", "").startswith(("auto-restart", "failed"))
        return ServiceState(int(values.get("MainPID") or 0) or None, crashed, values.get("UnitFileState") == "enabled")

    def enable(self) -> None:
        # Given a path, systemd links the unit in even if its XDG_CONFIG_HOME is not this shell's.
        _systemctl("enable", str(self.file))
        _systemctl("daemon-reload")

    def start(self) -> None:
        _systemctl("start", _UNIT)

    def stop(self) -> None:
        _systemctl("stop", _UNIT)

    def remove(self) -> None:
        _systemctl("disable", _UNIT)
        self.file.unlink(missing_ok=True)
        _systemctl("daemon-reload")

    def ends_at_logout(self) -> bool:
        try:
            return (
                run_program("loginctl", "show-user", str(os.getuid()), "--property=Linger").stdout.strip()
                != "Linger=yes"
            )
        except UserError:  # with no logind, nothing ends a user's services
            return False

    def outlast_logout(self) -> None:
        with suppress(UserError):
            run_program("loginctl", "--no-ask-password", "enable-linger", str(os.getuid()))


def _systemctl(*arguments: str) -> str:
    done = run_program("systemctl", "--user", *arguments)
    if not done.returncode:
        return done.stdout
    if re.search(r"\bbus\b|not been booted", done.stderr, re.IGNORECASE):
        raise UserError(
            f"no systemd runs for your user ({error_output(done)}); "
            "log in directly, without su or sudo, or run `panesitter watch` in a tmux window instead"
        )
    raise UserError(f"systemctl {arguments[0]} failed ({error_output(done)}); see `systemctl --user status panesitter`")
