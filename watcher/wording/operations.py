"""What the operations answer, and what the dashboard's server says around that."""

from watcher.wording.table import Table

_EXPLAIN: Table = {
    "would_now.submit": '{why}: submit "{text}" now',
    "would_now.escape_and_submit": '{why}: press Escape and submit "{text}" now',
    "would_later.submit": '{why}: submit "{text}" at {at:moment}',
    "would_later.escape_and_submit": '{why}: press Escape and submit "{text}" at {at:moment}',
    "would.alert": "alert, and type nothing: it {why}",
    "explain.no_pane": "{name!r} is neither a file, a session nor a pane id; for another tmux server add -L or -S",
    "explain.several_panes": "{name!r} has several panes; name one of {panes}",
    "reason.no_agent": "no agent is in the foreground",
}

# Clauses that an operation refuses with.
_REFUSALS: Table = {
    "refusal.not_watched": "that agent is no longer watched",
    "refusal.unknown_name": "no watched agent is called {name!r}; the watched ones are {names}",
    "refusal.unknown_name.none_watched": "no watched agent is called {name!r}; start `panesitter watch` first",
    "refusal.ambiguous": "{name!r} could mean several agents; name one of {names}",
    "refusal.ambiguous.servers": "{name!r} could mean several agents; choose the server with -L or -S",
    "refusal.tmux": "cannot look at tmux: {error}",
    "refusal.queue_full": "the queue of {name} is full at {most} prompts; remove some first",
    "refusal.holds_secret": "it holds the bot token or a webhook URL, which are never stored",
    "refusal.not_now": "it cannot be submitted now, because {reason}",
    "refusal.pane_not_free": "the pane was not free in time",
    "refusal.no_such_prompt": "no prompt with the id {prompt} is waiting; it may have been sent already",
    "wire.unknown": "no operation is called {name!r}; use the same release of panesitter on both machines",
    "wire.bad_request": "the request cannot be read ({problem})",
    "wire.bad_arguments": "the arguments of {name} do not fit ({problem})",
    "wire.bad_response": "the response to {name} cannot be read ({problem})",
}

_REQUESTS: Table = {
    "request.waits_for_watcher": "No watcher is running; this takes effect when one starts.",
    "request.not_answered_yet": "The watcher has not answered yet; this takes effect when it does.",
    "request.timed_out": "The watcher did not answer in time; look at the screen before you try again.",
}

_PROMPTS: Table = {
    "refused": "Refused: {reason}.",
    "send.at_permission": (
        "Refused: {name} asks for permission, which text cannot give. Attach to answer it. Nothing was stored."
    ),
    "send.at_dialog": (
        "Refused: {name} has a dialog open, which text cannot answer. Attach to answer it. Nothing was stored."
    ),
    "send.submitted": "Submitted to {name}.",
    "send.still_typing": "It was still being typed into {name}; look at the screen.",
    "send.in_doubt": (
        "It may not have reached {name}. It stays in the queue with id {prompt}: "
        "look at the screen, then remove it, or resume to send it again."
    ),
    "send.queued": "Queued for {name} with id {prompt}: {reason}.",
    "send.queued_behind": (
        "Queued for {name} with id {prompt}, behind {n} prompt: {reason}.",
        "Queued for {name} with id {prompt}, behind {n} prompts: {reason}.",
    ),
    "removed.prompt": "Removed prompt {prompt}.",
    "removed.prompts": ("Removed {n} prompt.", "Removed {n} prompts."),
    "reason.no_watcher": "no watcher is running",
    "reason.agent_gone": "the agent is gone from its pane",
    "prompt_waits.dialog": "a dialog is open, which this does not answer",
    "prompt_waits.in_doubt": "prompt {prompt} may have been sent already; remove it, or resume to send it again",
    "prompt_waits.needs_user": "it needs you first",
    "prompt_waits.others": "other prompts go first",
    "prompt_waits.pane": "the pane is not free yet",
    "prompt_waits.resume_held": "its resume is held, and goes first",
    "resumed_first.limit": "the work that a limit cut off is resumed first",
    "resumed_first.stop": "the work that a stop cut off is resumed first",
    "resumed_first_at.limit": "the work that a limit cut off is resumed first, at {at:moment}",
    "resumed_first_at.stop": "the work that a stop cut off is resumed first, at {at:moment}",
}

_TURNS: Table = {
    "stop.two_escapes": (
        "Nothing was sent: only two quick Escapes stop this agent, and the second could land on something else. "
        "Attach and press Escape twice."
    ),
    "wait.finished": "{name} has finished.",
    "wait.interrupted": "The turn of {name} was interrupted.",
    "wait.removed": "Prompt {prompt} was removed from the queue.",
    "wait.gone": "{name}: {reason}.",
    "wait.needs_user": "{name} needs you: {why}.",
    "wait.no_watcher": "No watcher is running, so nothing would see the turn end. Start one with `panesitter watch`.",
    "wait.watcher_stuck": "The watcher has stopped looking at the panes. See `panesitter status`.",
    "wait.timeout": "The time is up, and {name} has not finished. It was left as it is.",
    "wait.still_queued": "Prompt {prompt} stays in the queue.",
    "answer.only_the_end": "This may be only the end of the answer: it was read from the screen.",
}

_HEALTH: Table = {
    "health.no_watcher": "No watcher is running.",
    "health.last_looked": "The last one looked {age:duration} ago.",
    "health.start_one": "Start one with `panesitter watch` or as a service (`panesitter service --help`).",
    "health.no_watcher_on": "No watcher is running on {socket}.",
    "health.overdue.only": (
        "The watcher last looked at the panes {age:duration} ago. See `panesitter log`, or restart it."
    ),
    "health.overdue.one_of_several": (
        "The watcher on {socket} last looked at the panes {age:duration} ago. See `panesitter log`, or restart it."
    ),
    "health.version.older.only": "The running watcher is older ({theirs}) than this one ({ours}); restart it.",
    "health.version.newer.only": "The running watcher is newer ({theirs}) than this one ({ours}); restart it.",
    "health.version.older.one_of_several": (
        "The running watcher on {socket} is older ({theirs}) than this one ({ours}); restart it."
    ),
    "health.version.newer.one_of_several": (
        "The running watcher on {socket} is newer ({theirs}) than this one ({ours}); restart it."
    ),
    "trial_alert.title": "panesitter works",
    "trial_alert.body": "This is a test. Alerts from {host} will arrive here.",
}

_DASHBOARD: Table = {
    "dashboard.wrong_address": "Wrong address",
    "dashboard.wrong_address.detail": "The dashboard does not answer to this host name. Use 127.0.0.1.",
    "dashboard.wrong_origin": "Wrong origin",
    "dashboard.wrong_origin.detail": "Only the dashboard's own page may call it.",
    "dashboard.sign_in": "Sign in to panesitter",
    "dashboard.link_expired": "This link is no longer valid",
    "dashboard.ask_for_link": "Run {command} where the watcher runs, and open the link that it prints.",
    "dashboard.signed_in": "Signed in",
    "dashboard.open": "Open the dashboard",
    "dashboard.removed": "Removed from the queue.",
    "dashboard.dismissed": "Dismissed, so the request is declined. A prompt can say what it should do instead.",
    "dashboard.not_json": "Send JSON.",
    "dashboard.not_an_object": "Send a JSON object.",
    "dashboard.wrong_type": "{name} must be of type {kind}.",
    "dashboard.too_many_browsers": "Too many browsers are connected; close some tabs.",
    "dashboard.failed": "The watcher failed at this; see `panesitter log`.",
    "dashboard.unreadable.overview": "The dashboard cannot read its overview ({error}). See `panesitter log`.",
    "dashboard.unreadable.history": "The dashboard cannot read its history ({error}). See `panesitter log`.",
    "dashboard.unreadable.jobs": "The dashboard cannot read its jobs ({error}). See `panesitter log`.",
    "dashboard.unreadable.boards": "The dashboard cannot read the backlog ({error}). See `panesitter log`.",
    "dashboard.unreadable.quota": "The dashboard cannot read the quota ({error}). See `panesitter log`.",
    "dashboard.screen_unreadable": "cannot read it: {error}",
    "dashboard.pane_closed": "its pane has closed",
    "dashboard.port_in_use": (
        "port {port} is in use; stop what uses it, or set another `port` under [web] in the config"
    ),
    "dashboard.port_privileged": "port {port} needs privileges; set a `port` above 1023 under [web] in the config",
    "dashboard.cannot_listen": (
        "it cannot listen on {host} ({error}); set `host` to an address of this machine under [web] in the config"
    ),
}

SENTENCES = _EXPLAIN | _REFUSALS | _REQUESTS | _PROMPTS | _TURNS | _HEALTH | _DASHBOARD
