"""The quota gauge, its warnings, and the reserve."""

from watcher.wording.table import Table

SENTENCES: Table = {
    "quota_period.five_hour": "5-hour window",
    "quota_period.daily": "daily window",
    "quota_period.seven_day": "weekly window",
    "quota_period.monthly": "monthly window",
    "quota.lasting": "{length:duration} window",
    "quota.named": "{name} window",
    "quota.unnamed": "usage window",
    "quota.of_model": "{window} for {model}",
    "quota.share": "{window}: {share}% used",
    "quota.share_unknown": "{window}: usage not known",
    "quota_runs_out.present": "At this rate it runs out at {at:moment}.",
    "quota_runs_out.average": "At its average rate it runs out at {at:moment}.",
    "quota_lasts.present": "At this rate it lasts until then.",
    "quota_lasts.average": "At its average rate it lasts until then.",
    "quota.in_reserve": "The rest is in your {reserve:g}% reserve.",
    "quota.unknown": (
        "No usage window is known to be open. To get Claude Code's usage after every response, "
        "run `panesitter init --statusline`."
    ),
    "quota.warning": "{share}% of the {window} is used",
    "quota_seen.status_line": "From the status line, {age:duration} ago.",
    "quota_seen.screen": "From a warning on screen, {age:duration} ago.",
    "quota_seen.limit": "From a limit message, {age:duration} ago.",
    "quota_seen.headless": "From a headless run, {age:duration} ago.",
    "quota_seen.rollout": "From Codex's session file, {age:duration} ago.",
    "bot_usage.quota": "/quota",
    "bot_command.quota": "how much of each usage window is used",
    "reserve.ahead": "Queued prompts and jobs wait from {at:g}% on, to keep your reserve.",
    "reserve.reached": "Queued prompts and jobs wait for the reset, to keep your reserve.",
    "reserve.reason": "your reserve is kept until the reset at {until:clock} ({share}% of the {window} is used)",
    "reserve.held": ("{n} prompt waits for the reset", "{n} prompts wait for the reset"),
    "reserve.held.detail": (
        "{share}% of the {window} is used, and your reserve is kept. The prompt goes by itself at the reset. "
        "To send it now: `panesitter queue use-reserve {prompt}`, or /queue.",
        "{share}% of the {window} is used, and your reserve is kept. They go by themselves at the reset. "
        "To send the first now: `panesitter queue use-reserve {prompt}`, or /queue.",
    ),
    "reserve.over": "the window has reset",
    "reserve.how": "To send it sooner: `panesitter queue use-reserve {prompt}`, or /queue.",
    "reserve.allowed": "Prompt {prompt} may use your reserve. It still waits: {reason}.",
    "reserve.held_too": "it is held until `panesitter resume` or /resume",
    "reserve.not_waiting": "prompt {prompt} is not waiting; `panesitter queue list` or /queue shows those that are",
    "reserve.prompt": "(waits for the reset) {text}",
    "reserve.button": "Use reserve for {prompt}",
    "button.use_reserve": "Use the reserve for this prompt",
}
