"""Every command: the heading that `--help` lists it under, and its module, which is imported only when it is needed."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import typer

from watcher.frontends.cli.plain_help import PlainHelpGroup

HEADINGS = {
    "Watch, resume, alert": {
        "demo": "demo",
        "init": "setup",
        "watch": "watch",
        "service": "setup",
        "status": "status",
        "pause": "control",
        "resume": "control",
        "notify": "setup",
        "doctor": "setup",
    },
    "Work with an agent": {
        "next": "jumping",
        "send": "queue",
        "queue": "queue",
        "wait": "turns",
        "last": "turns",
        "answer": "questions",
        "plan": "turns",
        "compact": "questions",
        "new": "projects",
        "restart": "projects",
    },
    "See what happened": {
        "report": "report",
        "history": "history",
        "quota": "quota",
        "statusline": "setup",
        "web": "web",
        "explain": "explain",
        "log": "history",
    },
    "Run work while you are away": {"jobs": "jobs", "backlog": "backlog"},
}
_MODULES = {name: module for listed in HEADINGS.values() for name, module in listed.items()} | {"link": "link"}


class _Commands(Mapping[str, Any]):
    def __init__(self) -> None:
        self._built: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._built:
            holder = typer.Typer(cls=PlainHelpGroup, rich_markup_mode=None)
            holder.add_typer(import_module(f"watcher.frontends.cli.{_MODULES[name]}").app)
            self._built |= typer.main.get_group(holder).commands
        return self._built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class AllCommands(PlainHelpGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Commands()
        super().__init__(**settings)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(self.commands)

    def headings(self) -> Mapping[str, Mapping[str, Any]]:
        return HEADINGS
