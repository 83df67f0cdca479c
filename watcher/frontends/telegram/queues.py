"""/queue: listing what waits, with buttons to remove it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from watcher.common.errors import UserError
from watcher.common.privacy import mask
from watcher.common.text import count, shorten
from watcher.common.times import HOUR
from watcher.frontends.telegram import prompting
from watcher.frontends.telegram.agent_choice import Interaction, known_names, labels, split_name
from watcher.frontends.telegram.buttons import ButtonAction
from watcher.frontends.telegram.replier import BotMessage
from watcher.operations import queue
from watcher.store import statuses as agents

_MOST_SHOWN = 20


async def queue_command(interaction: Interaction, argument: str) -> list[BotMessage]:
    name, text = split_name(argument, known_names(interaction.context))
    return await prompting.store(interaction, argument) if text else [_listing(interaction, name)]


def _listing(interaction: Interaction, name: str) -> BotMessage:
    found = (
        agents.matching(interaction.context.db, name, interaction.context.socket)
        if name
        else agents.list_agents(interaction.context.db, interaction.context.socket)
    )
    lines: list[str] = []
    removals: list[tuple[str, ButtonAction]] = []
    clearings: list[tuple[str, ButtonAction]] = []
    left_out = 0
    for label, agent in zip(labels(found), found, strict=True):
        waiting = queue.waiting(interaction.context, agent)
        shown = waiting[: _MOST_SHOWN - len(removals)]
        left_out += len(waiting) - len(shown)
        if shown:
            lines.append(f"{label}: {count(len(waiting), 'prompt')} waiting")
            lines += [f"{prompt.id}. {agent.mark_of(prompt.id)}{shorten(mask(prompt.text), 100)}" for prompt in shown]
            removals += [(f"Remove {prompt.id}", partial(_remove, interaction, name, [prompt.id])) for prompt in shown]
        if shown and len(waiting) > 1:
            clearings.append((f"Clear {label}", partial(_remove, interaction, name, [prompt.id for prompt in waiting])))
    if not lines:
        return BotMessage(f"Nothing is queued{f' for {name}' if name else ''}. /queue SESSION TEXT stores a prompt.")
    if left_out:
        lines.append(f"… and {left_out} more.")
    return BotMessage("\n".join(lines), buttons=interaction.buttons.make([*removals, *clearings], HOUR))


async def _remove(interaction: Interaction, name: str, prompt_ids: Sequence[int]) -> list[BotMessage]:
    """Only what was listed: a prompt that came since is left."""
    removed = 0
    for prompt_id in prompt_ids:
        with suppress(UserError):
            queue.remove(interaction.context, prompt_id)
            removed += 1
    missed = len(prompt_ids) - removed
    late = f" {count(missed, 'prompt')} had left the queue already." if missed else ""
    rest = _listing(interaction, name if name in known_names(interaction.context) else "")
    return [replace(rest, text=f"Removed {count(removed, 'prompt')}.{late}\n\n{rest.text}")]
