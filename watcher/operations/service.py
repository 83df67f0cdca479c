"""Installing, starting and stopping the background service."""

import sys
import time
from collections.abc import Sequence

from watcher.alerts.destinations import destinations_for
from watcher.common import paths
from watcher.common.errors import UserError
from watcher.config.live import LiveConfig
from watcher.config.load import read_text, variables_in_effect
from watcher.context import open_context
from watcher.service.base import ServiceManager
from watcher.service.launchd import Launchd
from watcher.service.spec import ServiceSpec, spec_for, withheld_proxies
from watcher.service.systemd import Systemd
from watcher.store import watchers
from watcher.store.watchers import Heartbeat

PATIENCE = 30
LINGER_FIX = "run `sudo loginctl enable-linger $USER`"


def service_manager() -> ServiceManager:
    return Launchd() if sys.platform == "darwin" else Systemd()


def installed(manager: ServiceManager) -> ServiceSpec:
    if spec := manager.installed():
        return spec
    raise UserError("the service is not installed; run `panesitter service install`")


def shell_only_settings() -> list[str]:
    """The settings in this shell's environment that a service would not get, each with its fix."""
    settings = variables_in_effect(read_text(paths.config_file()))
    return [
        *(
            f"{variable} is set only in this shell, so the service does not use it; put it in the config as {place}"
            for variable, place in settings.items()
        ),
        *(
            f"{variable} holds a login, so the service does not use it; give the service a proxy that needs none"
            for variable in withheld_proxies()
        ),
    ]


def install(
    manager: ServiceManager, socket: str, sessions: Sequence[str] = (), *, start_now: bool = True
) -> int | None:
    """Replaces an earlier service. Returns the watcher's pid if it was started."""
    _check_config(sessions)
    if lost := [name for name in variables_in_effect(read_text(paths.config_file())) if name.startswith("TELEGRAM")]:
        raise UserError(
            f"the service would lose your Telegram alerts, because only this shell has {' and '.join(lost)}; "
            "run `panesitter init` to save that in the config"
        )
    spec, before = spec_for(socket, sessions), manager.state()
    if start_now:
        _check_server_is_free(spec, before.pid)
    manager.write(spec)
    manager.enable()
    if not start_now:
        return None
    manager.stop()
    return _start(manager)


def turn_on_lingering(manager: ServiceManager) -> bool:
    """Have it run while the user is logged out. Whether that had to be turned on, and was."""
    if not manager.ends_at_logout():
        return False
    manager.outlast_logout()
    return not manager.ends_at_logout()


def start(manager: ServiceManager, *, again: bool = False) -> int:
    """Returns the watcher's pid. With `again`, a running one is stopped first."""
    spec, before = installed(manager), manager.state()
    if before.pid and not again:
        return before.pid
    # A running watcher rides out a broken config, but a new one would not start.
    _check_config()
    _check_server_is_free(spec, before.pid)
    manager.stop()
    return _start(manager)


def stop(manager: ServiceManager) -> None:
    if not manager.file.exists():
        raise UserError("the service is not installed; stop a `panesitter watch` with Ctrl-C")
    manager.stop()


def uninstall(manager: ServiceManager) -> bool:
    """Whether there was anything to remove."""
    if not manager.file.exists():
        return False
    manager.stop()
    manager.remove()
    return True


def _check_config(sessions: Sequence[str] = ()) -> None:
    live_config = LiveConfig(sessions)
    live_config.check()
    destinations_for(live_config.config)


def _heartbeats() -> list[Heartbeat]:
    try:
        with open_context() as context:
            return list(watchers.heartbeats(context.db).values())
    except UserError:  # a starting watcher sets a damaged state aside
        return []


def _check_server_is_free(spec: ServiceSpec, own_pid: int | None) -> None:
    for beat in _heartbeats():
        if beat.socket == spec.socket and beat.running and beat.pid != own_pid and not beat.overdue(time.time()):
            raise UserError(f"a watcher (pid {beat.pid}) runs on {beat.socket} already; stop it with Ctrl-C first")


def _start(manager: ServiceManager) -> int:
    """A manager reports success as soon as there is a process, so wait for the watcher's own sign of life."""
    asked_at, deadline = time.time(), time.monotonic() + PATIENCE
    manager.start()
    while time.monotonic() < deadline:
        state = manager.state()
        if state.crashed:
            raise UserError(f"the service started, but the watcher exited; see `{manager.log_command}`")
        if state.pid and any(beat.pid == state.pid and beat.swept_at >= asked_at for beat in _heartbeats()):
            return state.pid
        time.sleep(0.2)
    raise UserError(f"the watcher has not looked at tmux within {PATIENCE}s of its start; see `{manager.log_command}`")
