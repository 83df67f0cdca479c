"""The words of `status --short`. They stand apart, because importing `say` would cost more than the whole command."""

from watcher.wording.table import Table

_WORDS: Table = {
    "no_watcher": "no watcher",
    "stalled": "watcher stalled",
    "no_agents": "no agents",
    "needs_user": ("{n} needs you", "{n} need you"),
    "limited": "{n} limited",
    "failed": "{n} failed",
    "working": "{n} working",
    "idle": "{n} idle",
    "lost": ("{n} host lost", "{n} hosts lost"),
}


def say_briefly(code: str, n: int = 0) -> str:
    template = _WORDS[code]
    return (template if isinstance(template, str) else template[n != 1]).format(n=n)
