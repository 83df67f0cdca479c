"""The words of `status --short`. They stand apart, because importing `say` would cost more than the whole command."""

from watcher.wording.language import template
from watcher.wording.table import Table

SENTENCES: Table = {
    "short.no_watcher": "no watcher",
    "short.stalled": "watcher stalled",
    "short.no_agents": "no agents",
    "short.needs_user": ("{n} needs you", "{n} need you"),
    "short.limited": "{n} limited",
    "short.failed": "{n} failed",
    "short.working": "{n} working",
    "short.idle": "{n} idle",
    "short.lost": ("{n} host lost", "{n} hosts lost"),
}


def say_briefly(state: str, n: int = 0) -> str:
    return template(f"short.{state}", SENTENCES[f"short.{state}"], n).format(n=n)
