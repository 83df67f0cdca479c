"""The user's own `ssh`: how it is run, and what its complaints mean."""

import re
import shlex

from watcher.common.labels import label
from watcher.common.phrases import Text, phrase
from watcher.config.hosts import HostConfig

# A command that ssh runs gets none of the PATH that a login's profile adds, which is where pipx and Homebrew are.
_COMMAND = 'env PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin" panesitter'
_OPTIONS = (
    "BatchMode=yes",  # nobody is there to answer, so an unknown host key is refused
    "ConnectTimeout=15",
    "ServerAliveInterval=20",  # so that it ends by itself, if the hub is killed while the network is down
    "LogLevel=ERROR",  # QUIET would hide why it failed
    # What the user's config sets up for their own logins is not for a link that stays open.
    "ClearAllForwardings=yes",
    "ForwardAgent=no",
    "ForwardX11=no",
    "ControlMaster=no",
    "RemoteCommand=none",
    "PermitLocalCommand=no",
)
_CAUSES = {
    "host_key_changed": r"HOST IDENTIFICATION HAS CHANGED|Host key for .* has changed",
    "host_key": r"Host key verification failed",
    "denied": r"Permission denied \(|Too many authentication failures",
    "too_old": r"No such command ['\"]link",
    "unreachable": r"^ssh: (?:connect to host|Could not resolve)",
}
_NOT_FOUND = 127


def link_command(host: HostConfig) -> list[str]:
    options = [word for option in _OPTIONS for word in ("-o", option)]
    key = ["-i", str(host.identity_file), "-o", "IdentitiesOnly=yes"] if host.identity_file else []
    return ["ssh", "-T", *options, *key, host.ssh, f"{host.command or _COMMAND} link"]


def on_terminal(destination: str, command: str) -> str:
    """What the user types here to run that there. Whatever a host puts in it, the shell here takes it as one word."""
    return command and shlex.join(["ssh", "-t", destination, command])


def cause_of(errors: str, status: int | None) -> str:
    known = (cause for cause, pattern in _CAUSES.items() if re.search(pattern, errors, re.MULTILINE))
    return next(known, "not_found" if status == _NOT_FOUND else "ended" if errors.strip() else "closed")


def explained(cause: str, host: HostConfig, errors: str) -> Text:
    # The user's own `ssh` works, with their usual key, so it would show them nothing about this one.
    if (key := host.identity_file) and cause == "denied":
        fault = "missing" if not key.exists() else "exposed" if f'"{key}": bad permissions' in errors else "denied"
        return phrase(f"host_reason.key.{fault}", key=str(key))
    if key and cause == "not_found":
        return phrase("host_reason.key.not_found")
    said = next((line for line in reversed(errors.splitlines()) if line.strip()), "")
    return phrase(f"host_reason.ssh.{cause}", ssh=host.ssh, said=label(said, 200).rstrip("."))
