"""The tabs, in order. Each is imported when it is first opened, so that the UI starts sooner."""

from importlib import import_module

from watcher.common.phrases import phrase
from watcher.frontends.terminal.view import Shell, View

TITLES = {
    "agents": phrase("page.agents"),
    "jobs": phrase("page.jobs"),
    "backlog": phrase("terminal.tab.backlog"),
    "history": phrase("terminal.tab.history"),
    "log": phrase("terminal.tab.log"),
}


def make_tab(name: str, shell: Shell) -> View:
    view: View = getattr(import_module(f"{__package__}.{name}_tab"), f"{name.title()}Tab")(shell)
    return view
