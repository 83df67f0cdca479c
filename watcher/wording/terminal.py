"""The terminal UI's own words. It shares the dashboard's for states, notes, events, runs and cards."""

from watcher.wording.table import Table

# Each follows its key in one line of 80 columns, with up to seven others, so shorter is better.
_KEY_LABELS: Table = {
    "terminal.key.jump": "jump",
    "terminal.key.prompt": "prompt",
    "terminal.key.answer": "answer",
    "terminal.key.screen": "screen",
    "terminal.key.queue": "queue",
    "terminal.key.pause": "pause",
    "terminal.key.resume": "resume",
    "terminal.key.continue": "continue now",
    "terminal.key.remove": "remove",
    "terminal.key.send": "send",
    "terminal.key.send_later": "add to queue",
    "terminal.key.new_line": "new line",
    "terminal.key.back": "back",
    "terminal.key.choose": "choose",
    "terminal.key.scroll": "scroll",
    "terminal.key.next_tab": "next tab",
    "terminal.key.help": "keys",
    "terminal.key.quit": "quit",
    "terminal.key.init": "set up",
    "terminal.key.watch": "start the watcher",
    "terminal.key.add": "add",
    "terminal.key.edit": "edit",
    "terminal.key.switch_on": "switch on",
    "terminal.key.switch_off": "switch off",
    "terminal.key.run": "run now",
    "terminal.key.stop": "stop",
    "terminal.key.save": "save",
    "terminal.key.next_field": "next field",
    "terminal.key.cancel": "cancel",
}

_FRAME: Table = {
    "terminal.tab.backlog": "Backlog",
    "terminal.tab.history": "History",
    "terminal.tab.log": "Log",
    "terminal.loading": "Loading…",
    "terminal.failed": "That failed: {error}",
    "terminal.closing": "Closing once you stop pressing keys…",
    "terminal.jumping": "Going to {name} once you stop pressing keys…",
    "terminal.stayed": "Stayed here, because another key or a click followed.",
    "terminal.job_would_stop": "Leaving would stop the job {name}. Wait for it, or stop it in the Jobs tab.",
    "terminal.leave_anyway": "To leave anyway, press {key} again.",
    "terminal.never_approves": "panesitter never answers a dialog. Press {key} to go to its pane.",
    "terminal.help.unread": "A dot marks an agent that has stopped or finished since you last looked at it.",
}

_FIRST_RUN: Table = {
    "terminal.welcome": "Welcome to panesitter",
    "terminal.welcome.detail": "It resumes your coding agents after a usage limit, and tells you when one needs you.",
    "terminal.welcome.init": "Connect Telegram and write the config (`panesitter init`). This is optional.",
    "terminal.welcome.watch": "Start the watcher in the background. It finds the agents in tmux by itself.",
    "terminal.no_watcher": "No watcher is running, so nothing is resumed or sent. Press {key} to start one.",
    "terminal.watcher.starting": "Starting the watcher…",
    "terminal.watcher.started": "The watcher runs until `kill {pid}` or a reboot. See `panesitter service --help`.",
    "terminal.watcher.how_to_stop": "To stop the watcher, run `{command}`.",
    "terminal.watcher.service_started": "The service is running.",
    "terminal.watcher.failed": "the watcher did not start; run `panesitter watch` to see why",
    "terminal.press_enter": "Press Enter to go back.",
}

_TABS: Table = {
    "terminal.jobs.none": "No jobs yet. Press {key} to add one.",
    "terminal.job.new": "New job",
    "terminal.job.edit": "Edit {name}",
    "terminal.job.saved": "Saved {name}.",
    "terminal.job.switched_on": "{name} is switched on.",
    "terminal.job.switched_off": "{name} is switched off.",
    "terminal.field.name": "Name",
    "terminal.field.when": "When",
    "terminal.field.prompt": "Prompt",
    "terminal.field.cwd": "Folder",
    "terminal.field.session": "Session",
    "terminal.field.model": "Model",
    "terminal.hint.when": "In English, such as: {example}",
    "terminal.hint.prompt_elsewhere": "This job takes its prompt from another setting.",
    "terminal.hint.cwd": "Where it runs headless. Empty means your home folder.",
    "terminal.hint.session": "Or a watched session to queue it in.",
    "terminal.hint.model": "Optional, such as: {example}",
    "terminal.backlog.none": "No backlog yet. Start one with `panesitter backlog run FILE`.",
    "terminal.history.none": "Nothing has happened in the last week.",
    "terminal.history.left_out": "{host} does not answer, so its latest events are missing.",
    "terminal.log.none": "The log is empty. The watcher writes it.",
}

SENTENCES = _KEY_LABELS | _FRAME | _FIRST_RUN | _TABS
