"""`web`."""

import sys
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def web(
    new_token: Annotated[
        bool, typer.Option("--new-token", help="Replace the token: the old link ends, and every browser is signed out.")
    ] = False,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the link; do not open a browser.")] = False,
) -> None:
    """Print the dashboard's sign-in link. On a desktop, open it too."""
    from watcher.common import paths
    from watcher.common.privacy import child_environment
    from watcher.config.live import LiveConfig
    from watcher.frontends.web import address, browser, credentials
    from watcher.frontends.web.browser import PortOwner

    settings = LiveConfig().config.web
    own = credentials.replace_token() if new_token else credentials.current()
    print(address.sign_in_link(settings, own.token))
    if new_token:
        print("The old link no longer works, and every browser is signed out.", file=sys.stderr)
    in_config = f"under [web] in {paths.config_file()}"
    start = "`panesitter watch`" if settings.enabled else "`panesitter watch --web`"
    problems = {
        PortOwner.NOBODY: f". Run {start}."
        if settings.enabled
        else f". Set enabled = true {in_config}, or run {start}.",
        PortOwner.ANOTHER_PROGRAM: (
            f": another program has port {settings.port}. Do not open the link; set a port {in_config}."
        ),
        PortOwner.SILENT: f": what has port {settings.port} does not answer. See `panesitter status`.",
    }
    if problem := problems.get(browser.port_owner(settings, own)):
        print(f"No dashboard is being served{problem}", file=sys.stderr)
    elif sys.stdout.isatty() and not no_open:
        browser.open_on_desktop(settings, own, child_environment())
