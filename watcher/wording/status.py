"""Listings of agents and their queues, as `status`, `queue list` and the bot show them."""

from watcher.wording.table import Table

SENTENCES: Table = {
    "agent_state.working": "working",
    "agent_state.idle": "idle",
    "agent_state.limited": "limited",
    "agent_state.failed": "failed",
    "agent_state.needs_input": "needs_input",
    "agent_state.gone": "gone",
    "agent_state.lost": "lost",
    "agent_state.unknown": "unknown",
    "outlook.next_try_at": "next try at {at:clock}",
    "outlook.next_try_in": "next try in {wait:duration}",
    "outlook.paused": "paused",
    "outlook.queued": ("{n} prompt queued", "{n} prompts queued"),
    "outlook.queued_and_held": ("{n} prompt queued, {held} held", "{n} prompts queued, {held} held"),
    "outlook.reset": "reset at {at:moment}",
    "listing.no_agents": "No agents yet. Start one in tmux, and the watcher picks it up.",
    "listing.window": "Claude's five-hour usage window opened at {start:clock} and closes at {end:moment}.",
    "listing.window_estimated": "This is an estimate.",
    "listing.no_prompts": "No prompts are waiting.",
    "listing.prompt_in_doubt": "(may have been sent) {text}",
    "listing.prompt_held": "(held) {text}",
    "muted.session": "{session} is muted until {until:moment}.",
    "muted.everything": "Everything is muted until {until:moment}.",
}
