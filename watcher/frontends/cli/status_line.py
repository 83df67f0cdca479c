"""One short line for tmux's status bar. It holds no names, which tmux would read as formats."""

from watcher.config.language import configured_language
from watcher.operations.status_line import tally
from watcher.wording.language import speak
from watcher.wording.status_line import say_briefly
from watcher.wording.times import format_duration


def status_line(socket: str | None = None) -> str:
    speak(configured_language())
    found = tally(socket)
    if found.stalled or not found.running:
        return say_briefly("stalled" if found.running else "no_watcher")
    parts = [
        say_briefly(state, agents) + ("" if due_in is None else f" ({format_duration(due_in)})")
        for state, agents, due_in in found.counts
    ]
    return ", ".join(parts) or say_briefly("no_agents")
