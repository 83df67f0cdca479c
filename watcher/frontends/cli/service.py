"""`service`."""

from typing import Annotated

import typer

from watcher.frontends.cli.options import SocketName, SocketPath

app = typer.Typer(help="Keep a watcher running, under systemd or launchd.", no_args_is_help=True)


@app.command()
def install(
    sessions: Annotated[
        list[str] | None, typer.Argument(metavar="[SESSION]...", help="As for `watch`. Default: what the config says.")
    ] = None,
    start: Annotated[bool, typer.Option(help="Start it now, as well as at each login.")] = True,
    linger: Annotated[bool, typer.Option(help="Have systemd keep it running while you are logged out.")] = True,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Install the service with this shell's PATH, and start it."""
    from watcher.operations import servers, service

    manager, socket = service.service_manager(), servers.socket_path(socket_name, socket_path)
    pid = service.install(manager, socket, sessions or (), start_now=start)
    print(f"Installed {manager.file}.")
    print(f"It is watching {socket} (pid {pid})." if pid else "`panesitter service restart` puts it to work now.")
    if linger and service.turn_on_lingering(manager):
        print("Turned lingering on, so that it runs while you are logged out.")
    if manager.ends_at_logout():
        print(f"It ends when you log out, with any tmux server that it started; {service.LINGER_FIX}.")
    for loss in service.shell_only_settings():
        print(f"{loss}.")


@app.command()
def uninstall() -> None:
    """Stop the service and remove it. tmux, the config and the state stay."""
    from watcher.operations import service

    manager = service.service_manager()
    removed = service.uninstall(manager)
    print(f"Removed {manager.file}. Your agents keep running." if removed else "The service is not installed.")


@app.command()
def start() -> None:
    """Start the service, and wait until it has looked at tmux."""
    from watcher.operations import service

    print(f"The service is running (pid {service.start(service.service_manager())}).")


@app.command()
def stop() -> None:
    """Stop the service until the next login or boot. tmux keeps running."""
    from watcher.operations import service

    service.stop(service.service_manager())
    print("The service is stopped. Your agents keep running, but nothing resumes them.")


@app.command()
def restart() -> None:
    """Stop and start the service, as after an upgrade. tmux keeps running."""
    from watcher.operations import service

    print(f"The service is running (pid {service.start(service.service_manager(), again=True)}).")


@app.command()
def status() -> None:
    """Say whether the service runs. Exits with 0 only if it does."""
    from watcher.frontends.cli.findings import show_findings
    from watcher.operations.doctor.run import check_service_status

    running, checked = check_service_status()
    if not checked:
        print("The service is not installed; run `panesitter service install`.")
    for subject, findings in checked:
        show_findings(subject, findings)
    raise typer.Exit(0 if running else 1)
