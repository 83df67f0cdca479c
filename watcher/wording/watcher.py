"""What the watcher says of itself. A headline follows "panesitter on HOST:"."""

from watcher.wording.table import Table

SENTENCES: Table = {
    "watching.named": "watching {names}",
    "watching.named.all": "Every agent pane there is watched.",
    "watching.left_out": "Not watched: {names}.",
    "watching.only_named": (
        "Once any session is named, only named ones are watched. To watch all, set only_named = false under [watch]."
    ),
    "watching.agents": ("watching {n} agent: {names}", "watching {n} agents: {names}"),
    "watching.agents.detail": "New agent panes are picked up as they appear.",
    "watching.nobody": "watching for agents",
    "watching.nobody.detail": "None runs yet: start one in tmux, and it is picked up.",
    "unwatched": "no longer watches {names}",
    "unwatched.unsent": "Resumes and prompts for {names} will not be sent.",
    "outcome.unwatched": "it is no longer watched",
    "outcome.unreadable": "the agent's record could not be read, so it is followed afresh",
    "outcome.forgotten": "the agent has been gone for long",
    "outcome.restarted": "the watcher has restarted since",
    "problem": "The watcher {headline}: {detail}",
    "problem.sweep": "cannot finish checking the panes",
    "problem.session": "cannot start a session",
    "problem.session.no_folder": "the folder of session {name!r}, {folder}, does not exist; create it or change cwd",
    "problem.session.dot": "the running tmux server is too old for the dot in {name!r}; restart it",
    "problem.tmux": "cannot look at tmux",
    "problem.tmux.detail": "{error}. Nothing is typed until it answers.",
    "problem.state": "cannot write its state; is the disk full?",
    "problem.state.detail": "{error}. Alerts go on, but nothing is typed until there is room again.",
    "problem.config_away": "keeps its old settings, as the config is missing or empty",
    "problem.config_away.detail": "Put {file} back. To use the defaults, leave just a comment in it.",
    "problem.config": "keeps its old settings, as the new ones are broken",
    "problem.detector": "lacks a detector",
    "problem.rule": "cannot use a rule or detector",
    "task_failed.telegram": "cannot run its Telegram bot",
    "task_failed.web": "cannot run its dashboard",
    "task_failed.jobs": "cannot run its jobs",
    "problem.task.detail": "{error}. The watching goes on, and this is tried again.",
    "problem.destination": "Alerts to {name} are not getting through: {error}",
    "problem.dead_man": "The dead-man URL cannot be pinged ({error}); check dead_man_url.",
    "problem.dead_man.proxy": "The dead-man URL cannot be pinged ({error}); check dead_man_url and {variable}.",
    "chat_moved": "this Telegram group has a new id",
    "chat_moved.detail": "Alerts follow it. Set the chat id to {chat_id} when you can.",
    "state_lost": "found its state file deleted or replaced",
    "state_lost.replaced": "It goes on with the one that is there now.",
    "state_lost.put_back": "It has put back its pauses, queues and history. To start afresh, stop the watcher first.",
    "state_damaged": "found its state file damaged, and set it aside",
    "state_damaged.detail": (
        "It is kept as {file}. Limits and errors are read from the screens again; queued prompts and pauses are lost."
    ),
    "record_damaged": ("could not read {n} stored record", "could not read {n} stored records"),
    "record_damaged.detail": (
        "The rest of its state is whole. An agent that this was about has lost its pause and its queue, and its stop "
        "is read from the screen again. `panesitter log` names each record."
    ),
}
