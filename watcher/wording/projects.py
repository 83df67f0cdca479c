"""Starting an agent in a project's folder, and restarting one there."""

from watcher.wording.table import Table

SENTENCES: Table = {
    "button.restart": "Restart",
    "bot_command.new": "start an agent in a project's folder",
    "bot_command.restart": "reopen the conversation of an agent that crashed",
    "bot_usage.new": "/new [PROJECT [PROMPT]]",
    "bot_usage.restart": "/restart [AGENT]",
    "bot_which.project": "Start an agent in which project?",
    "bot_which.restart": "Restart which agent?",
    "projects.none": "No project is listed yet. Add one like this to config.toml:",
    "projects.example": '[[projects]]\nname = "api"\ncwd = "~/code/api"',
    "projects.none_down": "No agent has crashed or quit in a project's folder. /new starts one.",
    "restart.offered": "Restart, or `panesitter restart`, brings it back in a new window.",
    "start.started": "Started {name} in a new window.",
    "start.reopened": "Reopened the conversation of {name} in a new window.",
    "start.afresh": "Started {name} afresh in a new window, as nothing had been said to it.",
    "start.ready": "It waits for a prompt.",
    "start.prompt_submitted": "Your prompt was submitted.",
    "start.queue_next": ("Your queued prompt goes next.", "Its {n} queued prompts go next."),
    "start.outlook": "Now: {outlook}.",
    "start.trust": "It asks whether to trust the folder. panesitter never answers that, so attach and do it yourself.",
    "start.dialog": "It needs you before it can go on. Attach to look.",
    "start.not_up": "It has not come up yet. Attach to look, or wait: you are alerted if it does not.",
    "start.queue_follows": ("Your prompt is queued, and goes after that.", "Its {n} queued prompts go after that."),
    "start.failed": "{name} did not stay up: {why}.",
    "start.astray": (
        "The new window has another conversation than {name} had. The project's command may not pass on its arguments. "
        "Attach and reopen {conversation} yourself."
    ),
    "start.cut_off": (
        "The watcher did not say how it went. The agent may yet start, with any prompt that you gave. "
        "See /status or `panesitter status` before you try again."
    ),
    "start.mend": "Check the project's command, then use /restart or `panesitter restart` on {name}.",
    "start.queue_kept": ("Your prompt is kept for it.", "Its {n} queued prompts are kept."),
    "start.prompt_not_kept": "Your prompt was not stored.",
    "start_refusal.none_listed": (
        "no project is listed. Add one to the config, as a [[projects]] table with a name and a cwd"
    ),
    "start_refusal.unknown": "no project is called {project!r}. The config lists: {names}",
    "start_refusal.no_watcher": (
        "no watcher is running (a dry run does not count). Run `panesitter watch` or `panesitter service start`"
    ),
    "start_refusal.which_server": "watchers run on several tmux servers. Choose one with -S: {sockets}",
    "start_refusal.no_answer": (
        "the watcher did not answer, or has not taken up this config, so nothing was started. See `panesitter status`"
    ),
    "start_refusal.tmux": "tmux failed ({error}). Look for a new window there before you try again",
    "start_refusal.only_named": (
        "only named sessions are watched, and {session!r} is not one. "
        "Set only_named = false under [watch], or give {project} a named session"
    ),
    "start_refusal.no_folder": "the folder of {project}, {folder}, does not exist. Create it, or change its cwd",
    "start_refusal.no_program": (
        "{project} runs {program}, which the watcher cannot find. Install it, or give its full path in command"
    ),
    "start_refusal.reopens": (
        "the command of {project} reopens an older conversation. Give the project a command that begins a new one"
    ),
    "restart_refusal.runs": "{name} is running, so there is nothing to restart",
    "restart_refusal.elsewhere": (
        "the conversation of {name} is open elsewhere, in process {pid}. Go on there, or quit that one first"
    ),
    "restart_refusal.no_arguments": (
        "the command of {project} would not pass on which conversation to reopen. "
        "End it with the agent, outside any `sh -c`, then try again"
    ),
    "restart_refusal.starting": "{name} is being started already. If it does not come up, close its window first",
    "restart_refusal.suspended": "{name} is only suspended. Attach and run fg",
    "restart_refusal.named": (
        "{name} is in a named session, which the watcher restarts itself. "
        "If it stays down, use /resume or `panesitter resume`"
    ),
    "restart_refusal.old_alert": "that alert is out of date. If {name} is down again, use its newest alert or /restart",
    "restart_refusal.no_project": (
        "{name} ran in {folder}, and no project runs {kind} there. List one under [[projects]], or start it yourself"
    ),
    "restart_refusal.no_conversation": (
        "there is no telling which conversation {name} had. Attach and reopen it yourself, or begin another with /new"
    ),
}
