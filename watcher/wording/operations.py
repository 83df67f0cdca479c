"""What the operations answer."""

from watcher.wording.table import Table

SENTENCES: Table = {
    "would_now.submit": '{why}: submit "{text}" now',
    "would_now.escape_and_submit": '{why}: press Escape and submit "{text}" now',
    "would_later.submit": '{why}: submit "{text}" at {at:moment}',
    "would_later.escape_and_submit": '{why}: press Escape and submit "{text}" at {at:moment}',
    "would.alert": "alert, and type nothing: it {why}",
    "refusal.queue_full": "the queue of {name} is full at {most} prompts; remove some first",
    "reason.no_agent": "no agent is in front",
}
