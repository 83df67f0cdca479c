"""What every service manager can do."""

import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from watcher.common.errors import UserError
from watcher.common.files import write_whole
from watcher.common.privacy import child_environment
from watcher.common.text import shorten
from watcher.service.spec import ServiceSpec

_TIMEOUT = 60


@dataclass(frozen=True)
class ServiceState:
    pid: int | None = None
    crashed: bool = False
    """It has exited without being asked to."""
    starts_at_login: bool = True


class ServiceManager(ABC):
    """No method may end any process but the watcher itself: a tmux server that it started is its descendant."""

    name: str
    file: Path
    log_command: str
    """Shows what the watcher printed, even if it failed before opening its own log."""

    @abstractmethod
    def render(self, spec: ServiceSpec) -> str: ...

    @abstractmethod
    def parse(self, text: str) -> ServiceSpec:
        """Undoes `render`. Raises ValueError for a file that makes no sense."""

    @abstractmethod
    def state(self) -> ServiceState:
        """Raises UserError if the manager cannot be reached."""

    @abstractmethod
    def enable(self) -> None:
        """Have the file, as it is now, started at every login."""

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """Returns when the watcher has gone."""

    @abstractmethod
    def remove(self) -> None: ...

    def ends_at_logout(self) -> bool:
        """Whether it does, and `outlast_logout` could change that."""
        return False

    def outlast_logout(self) -> None:  # noqa: B027
        """Tries to; `ends_at_logout` tells whether it worked."""

    def write(self, spec: ServiceSpec) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.file, self.render(spec), mode=0o644)  # launchd refuses a file that the group may write

    def installed(self) -> ServiceSpec | None:
        try:
            return self.parse(self.file.read_text(encoding="utf-8"))
        except FileNotFoundError:
            return None
        except ValueError:
            raise UserError(f"{self.file} cannot be understood; run `panesitter service install` again") from None


def run_program(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_TIMEOUT,
            env=child_environment(),
        )
    except FileNotFoundError:
        raise UserError(
            f"{command[0]} is not on PATH, so there can be no service; run `panesitter watch` in a tmux window instead"
        ) from None
    except subprocess.TimeoutExpired:
        raise UserError(f"{command[0]} did not answer in {_TIMEOUT}s; try again") from None


def error_output(done: subprocess.CompletedProcess[str]) -> str:
    return shorten(done.stderr or done.stdout or f"status {done.returncode}", 200).rstrip(".")
