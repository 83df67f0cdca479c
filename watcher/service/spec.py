"""What the service runs, and with which environment."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.privacy import holds_secret
from watcher.tmux.client import find_tmux

_SYSTEM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
_FOLDERS = ("TMUX_TMPDIR", "XDG_DATA_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
_AS_THEY_ARE = ("LANG", "LANGUAGE", "TZ", "SHELL")
_PROXIES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")


@dataclass(frozen=True)
class ServiceSpec:
    command: tuple[str, ...]
    environment: dict[str, str]

    @property
    def socket(self) -> str | None:
        """None if someone has edited it out."""
        return self.command[self.command.index("-S") + 1] if "-S" in self.command[:-1] else None


def spec_for(socket: str, sessions: Sequence[str] = ()) -> ServiceSpec:
    # The service starts in the home folder, and -P keeps a ~/watcher or ~/detectors there from being imported.
    command = (sys.executable, "-P", "-m", "watcher", "watch", "-S", socket, *(("--", *sessions) if sessions else ()))
    spec = ServiceSpec(command, _environment())
    for name, value in (("the command", " ".join(command)), *spec.environment.items()):
        if not value.isprintable():
            raise UserError(f"{name} holds a line break or an unprintable character, which a service file cannot keep")
    return spec


def withheld_proxies() -> list[str]:
    """Those with a login in them, which must not be written into a service file."""
    return sorted(name for name, value in os.environ.items() if name.lower() in _PROXIES and "@" in value)


def _environment() -> dict[str, str]:
    """Only what is listed here, since any other variable may be a secret."""
    carried = {}
    for name, value in sorted(os.environ.items()):
        if not value or holds_secret(value) or name in withheld_proxies():
            continue
        if name in _FOLDERS or name in _CERTIFICATES:
            carried[name] = str(Path(value).expanduser().absolute())
        elif name in _AS_THEY_ARE or name.lower() in _PROXIES or name.startswith("LC_"):
            carried[name] = value
    return {
        "PATH": _search_path(),
        # Set even at their defaults, because the service manager may have others.
        "XDG_CONFIG_HOME": str(paths.config_file().absolute().parents[1]),
        "XDG_STATE_HOME": str(paths.state_folder().absolute().parent),
        **carried,
    }


def _search_path() -> str:
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    tmux_folder = str(Path(find_tmux()).absolute().parent)
    return os.pathsep.join(dict.fromkeys([*folders, tmux_folder, *_SYSTEM_FOLDERS]))
