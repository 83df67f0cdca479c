"""The bot's own answers."""

from watcher.wording.table import Table

_COMMANDS: Table = {
    "bot_command.status": "each agent's state, and what happens next",
    "bot_command.screen": "the bottom of an agent's screen",
    "bot_command.last": "an agent's whole last answer",
    "bot_command.plan": "the whole plan that an agent wants approved",
    "bot_command.send": "send a prompt",
    "bot_command.queue": "list, remove or store prompts that wait their turn",
    "bot_command.pause": "stop automatic resumes and queued prompts",
    "bot_command.resume": "end a pause or a hold; add now to skip the wait",
    "bot_command.stop": "interrupt the running turn",
    "bot_command.mute": "silence alerts for a while; /mute off ends that",
    "bot_command.help": "what the bot can do",
    "bot_usage.status": "/status [AGENT]",
    "bot_usage.screen": "/screen [AGENT]",
    "bot_usage.last": "/last [AGENT]",
    "bot_usage.plan": "/plan [AGENT]",
    "bot_usage.send": "/send AGENT TEXT",
    "bot_usage.queue": "/queue [AGENT [TEXT]]",
    "bot_usage.pause": "/pause [AGENT]",
    "bot_usage.resume": "/resume [AGENT] [now]",
    "bot_usage.stop": "/stop [AGENT]",
    "bot_usage.mute": "/mute [AGENT] 2h",
    "bot_usage.help": "/help",
    "bot.help": (
        "Reply to an alert to send your words to that agent.\n"
        "Slash commands that are passed on to the agent: {commands}.\n"
        "Nothing here approves a permission or runs a shell command. To decline, press Dismiss, then say what to do."
    ),
}

_CHOOSING: Table = {
    "bot_which.screen": "Whose screen?",
    "bot_which.last": "Whose last answer?",
    "bot_which.plan": "Whose plan?",
    "bot_which.prompt": "Which agent is that for?",
    "bot_which.pause": "Pause which agent?",
    "bot_which.stop": "Stop whose turn?",
    "bot_which.resume": "Resume which agent?",
    "bot_which.resume_now": "Resume which agent now?",
    "bot_which.decline": "Which agent should not be resumed?",
    "bot_which.dismiss": "Dismiss whose dialog?",
    "bot.unknown_message": "That message is not about an agent on this machine, as far as is known.",
    "bot.all_agents": "All of them",
    "bot.more_agents": "For one of the other {n}, give its name.",
    "bot.mistyped_name": (
        "No agent is called {name!r}, so nothing was sent. If you meant one of these, press it to send this:"
    ),
    "bot.several_names": (
        "That starts with more than one name ({names}), so nothing was sent. "
        "Press an agent to send it what follows its name."
    ),
    "bot.no_name": (
        "No agent is called {name!r}, so nothing was sent. "
        "If that word is part of the prompt, press an agent to send all of this:"
    ),
}

_ANSWERS: Table = {
    "bot.status": "{name} ({agent}): {state} for {age:duration}",
    "bot.status.in_session": "{agent} in {session}",
    "bot.last": "{name}: last answer",
    "bot.last.of_alert": "{name}: answer at {at:moment}",
    "bot.last.maybe_newer": "{name}: last answer, which may be newer than that alert",
    "bot.plan": "{name}: plan",
    "bot.plan.next": "Reply to send feedback in words. To start the plan, attach:",
    "bot.plan.in_person": "To start the plan or answer it, attach:",
    "bot.see_status": "/status shows how things stand now.",
    "bot.part": "{title}, {part} of {parts}",
    "bot.file_refused": "Telegram did not take the file, and this is only its start. Read the rest on the machine:",
    "bot.pane_gone": "The pane of {name} has gone.",
    "bot.empty_screen": "(the screen is empty)",
    "bot.dismissed": "Dismissed, so the request is declined. Reply to say what it should do instead.",
    "bot.queue_instead": "To have it wait its turn, write /queue {name} TEXT.",
    "bot.dialog.dismiss": "• Press Dismiss to decline it, and then say what to do.",
    "bot.dialog.queue": "• Store a prompt for later: /queue {name} TEXT",
    "bot.dialog.attach": "• Answer it in person, with the command below.",
    "bot.queue": ("{name}: {n} prompt waiting", "{name}: {n} prompts waiting"),
    "bot.queue.more": "… and {n} more.",
    "bot.queue.empty": "Nothing is queued. /queue AGENT TEXT stores a prompt.",
    "bot.queue.empty_for": "Nothing is queued for {name}. /queue AGENT TEXT stores a prompt.",
    "bot.queue.remove": "Remove {prompt}",
    "bot.queue.clear": "Clear {name}",
    "bot.queue.had_left": ("{n} prompt had left the queue already.", "{n} prompts had left the queue already."),
    "bot.mute.none": "Nothing is muted.",
    "bot.mute.usage": "Write /mute 2h, /mute AGENT 2h or /mute off.",
    "bot.mute.on": "Muted. Agents are still resumed.",
    "bot.mute.over": "The mute is over.",
    "bot.mute.over_for": "The mute of {session} is over.",
}

# Clauses that say why nothing was done.
_REFUSALS: Table = {
    "bot.no_agents": "no agent is being watched; start one in tmux",
    "bot.unknown_command": "/{name} is not a command of the bot, nor one that is passed on to the agent; see /help",
    "bot.no_text": "there is no text; write /send AGENT TEXT",
    "bot.no_name_and_unfit": "no agent is called {name!r}, and as for the text, {reason}",
    "bot.resume_usage": "write /resume AGENT, or /resume AGENT now",
    "bot.mute.no_duration": "say for how long, as in /mute 2h, /mute AGENT 2h or /mute off",
    "bot.mute.bad_duration": (
        "{text!r} starts with no watched agent, and is no duration of up to a year; "
        "write /mute 2h, /mute AGENT 2h or /mute off"
    ),
    "bot.edited": "an edit changes nothing that was sent, and is not run; send a new message",
    "bot.forwarded": "a forwarded message is not a command or a prompt; write it yourself",
    "bot.not_text": "the bot takes only text; type your message",
    "bot.button_unknown": "that button is too old, or belongs to another machine; see /status",
    "bot.button_used": "that choice was used already, or has expired; send the command again",
}

_PROBLEMS: Table = {
    "bot.unanswered": "The watcher stopped before it had answered this.",
    "bot.unanswered_and_later": (
        "The watcher stopped before it had answered this and {n} later message.",
        "The watcher stopped before it had answered this and {n} later messages.",
    ),
    "bot.timed_out": "That took too long, and may or may not have been done.",
    "bot.failed": "That failed, and `panesitter log` says why.",
    "bot.look_first": "It is not run again. Look at /screen and /queue before you repeat it.",
    "bot.late": (
        "Not run: {n} old message, sent while the watcher was not listening. Send again what you still want.",
        "Not run: {n} old messages, sent while the watcher was not listening. Send again what you still want.",
    ),
    "bot.late.text": "{age:duration} ago: {text}",
    "bot.late.no_text": "(no text)",
    "bot.late.press": "a button was pressed",
    "bot.late.more": "… and {n} more",
    "bot.no_owners": (
        "The Telegram chat is a group and `[telegram] owners` is empty, so all commands are ignored. "
        "List your user id there (`panesitter log` shows it once you write), or set send_only = true."
    ),
    "bot.cannot_poll": "The Telegram bot hears no commands: {error}.",
    "bot.conflict": "Telegram reports a conflict (409), so commands may be lost.",
    "bot.conflict.headline": "commands may not reach this machine",
    "bot.conflict.webhook": "A webhook takes this bot's messages. Delete it, or give panesitter a bot of its own.",
    "bot.conflict.reader": (
        "Another program is reading this bot's messages. "
        "Give each machine its own bot, or set `[telegram] send_only = true` on all but one."
    ),
}

SENTENCES = _COMMANDS | _CHOOSING | _ANSWERS | _REFUSALS | _PROBLEMS
