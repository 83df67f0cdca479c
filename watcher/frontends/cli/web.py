"""`web`."""

import sys
from typing import Annotated

import typer

from watcher.common.phrases import phrase
from watcher.frontends.cli.options import print_said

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
        print_said(phrase("cli.web.new_token"), to_error=True)
    file = str(paths.config_file())
    problems = {
        PortOwner.NOBODY: phrase("cli.web.no_watcher") if settings.enabled else phrase("cli.web.off", file=file),
        PortOwner.ANOTHER_PROGRAM: phrase("cli.web.port_taken", port=settings.port, file=file),
        PortOwner.SILENT: phrase("cli.web.silent", port=settings.port),
    }
    if problem := problems.get(browser.port_owner(settings, own)):
        print_said(problem, to_error=True)
    elif sys.stdout.isatty() and not no_open:
        browser.open_on_desktop(settings, own, child_environment())
