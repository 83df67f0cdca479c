"""Jumping to an agent's pane. These must fit tmux's status line."""

from watcher.wording.table import Table

SENTENCES: Table = {
    "jump.done": "Jumped to {name}.",
    "jump.nobody": "No agent needs you.",
    "jump.only_this": "No agent but {name} needs you.",
    "jump.other_machine": "{name} is on another machine: {command}",
    "jump.other_server": "{name} is on another tmux server: {command}",
    "jump.no_client": "No tmux client to move to {name}. Attach with: {command}",
    "jump.gone": "the pane of {name} has closed",
    "jump.no_watcher": "no watcher is running; start one with: panesitter watch",
    "jump.no_state": "cannot read {path}: {error}",
    "jump.failed": "cannot jump: {error}",
}
