"""The service as a launchd agent."""

import os
import plistlib
import re
import shlex
import time
from pathlib import Path
from xml.parsers.expat import ExpatError

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.service.base import ServiceManager, ServiceState, error_output, run_program
from watcher.service.spec import ServiceSpec

_LABEL = "local.panesitter"
_EXIT_TIMEOUT = 45


class Launchd(ServiceManager):
    name = "launchd"

    def __init__(self) -> None:
        self.file = Path.home() / "Library/LaunchAgents" / f"{_LABEL}.plist"
        self._output = paths.state_folder().absolute() / "service.log"
        self.log_command = shlex.join(["tail", str(self._output)])
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{_LABEL}"

    def render(self, spec: ServiceSpec) -> str:
        job = {
            "Label": _LABEL,
            "ProgramArguments": list(spec.command),
            # launchd gives no locale at all, and agents draw in UTF-8.
            "EnvironmentVariables": {"LANG": "en_US.UTF-8", **spec.environment},
            "WorkingDirectory": str(Path.home()),
            "RunAtLoad": True,
            "KeepAlive": True,
            "ThrottleInterval": 10,
            "ExitTimeOut": _EXIT_TIMEOUT,
            # A tmux server that the watcher started must outlive it, and not be throttled as background work.
            "AbandonProcessGroup": True,
            "ProcessType": "Interactive",
            "StandardOutPath": str(self._output),
            "StandardErrorPath": str(self._output),
        }
        return plistlib.dumps(job, sort_keys=False).decode()

    def parse(self, text: str) -> ServiceSpec:
        try:
            job = plistlib.loads(text.encode())
            program, *arguments = job["ProgramArguments"]
            return ServiceSpec((program, *arguments), job.get("EnvironmentVariables", {}))
        except (ExpatError, KeyError, TypeError) as error:
            raise ValueError(error) from None

    def state(self) -> ServiceState:
        described = self._described()
        if pid := re.search(r"^\s*pid = (\d+)", described, re.MULTILINE):
            return ServiceState(int(pid[1]))
        return ServiceState(crashed=bool(re.search(r"last exit code = [1-9]|last terminating signal", described)))

    def enable(self) -> None:
        _launchctl("enable", self._target)

    def start(self) -> None:
        # launchd neither creates the folder nor ever shortens the file.
        paths.private_folder(self._output.parent)
        self._output.write_bytes(b"")
        if self._described():
            _launchctl("kickstart", self._target)
        else:
            _launchctl("bootstrap", self._domain, str(self.file))

    def stop(self) -> None:
        """Unloads the job, since KeepAlive would undo anything less."""
        if not self._described():
            return
        # It may return, even with an error, while the job is still ending.
        done = run_program("launchctl", "bootout", self._target)
        deadline = time.monotonic() + _EXIT_TIMEOUT + 5
        while self._described():
            if time.monotonic() > deadline:
                raise UserError(f"launchd did not stop it ({error_output(done)}); see `launchctl print {self._target}`")
            time.sleep(0.1)

    def remove(self) -> None:
        self.file.unlink(missing_ok=True)

    def _described(self) -> str:
        """Empty unless the job is loaded."""
        done = run_program("launchctl", "print", self._target)
        return "" if done.returncode else done.stdout


def _launchctl(*arguments: str) -> None:
    if (done := run_program("launchctl", *arguments)).returncode:
        raise UserError(
            f"launchctl {arguments[0]} failed ({error_output(done)}); "
            "log in at this Mac's screen, and allow the item under Login Items in System Settings"
        )
