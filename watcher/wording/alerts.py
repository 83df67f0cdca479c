"""What stands around any alert: its title, times and buttons, and the summary that replaces a backlog."""

from watcher.wording.table import Table

SENTENCES: Table = {
    "sentence": "{clause:sentence}",
    "title": "{who} on {host}: {headline}",
    "title.several_hosts": "{who}: {headline}",
    "names_and_more": "{names} and {n} more",
    "late": "This was at {at:clock}.",
    "reset.coming": "Resets at {at:moment}.",
    "reset.past": "It reset at {at:moment}.",
    "due_at.first_try": "First try at {at:clock}.",
    "due_at.one": "Resuming at {at:clock}.",
    "due_at.several": "Resuming one after another at {at:clock}.",
    "due_now.first_try": "First try now.",
    "due_now.one": "Resuming now.",
    "due_now.several": "Resuming one after another now.",
    "button.screen": "Show screen",
    "button.resume_now": "Resume now",
    "button.decline": "Don't resume",
    "button.dismiss": "Dismiss",
    "button.answer": "Whole answer",
    "button.plan": "Whole plan",
    "courier.failed": "Alerts cannot be sent from here, and wait for a watcher: {error}",
    "courier.left": "Not every alert has been sent. A watcher, or the next run, sends the rest.",
    "summary": ("{n} alert waited", "{n} alerts waited"),
    "summary.repeats": "{line} (and {n} like it before)",
    "summary.earlier": "… and {n} earlier ones.",
    "summary.details": "`panesitter history` has the details.",
    "summary.details_of_hosts": "`panesitter history HOST/AGENT` has the details.",
}
