"""/queue: listing what waits, with buttons to remove it or let it use the reserve."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from watcher.common.phrases import Phrase, Text, joined, phrase
from watcher.common.privacy import mask
from watcher.common.text import shorten
from watcher.common.times import HOUR
from watcher.frontends.telegram import prompting
from watcher.frontends.telegram.agent_choice import known_names, labels, named_or_all, split_name
from watcher.frontends.telegram.buttons import ButtonAction
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.replier import BotMessage
from watcher.operations import queue
from watcher.wording import WordedError

_MOST_SHOWN = 20
_HAD_LEFT = ("refusal.no_such_prompt", "host_refusal.other_prompt")
"""Any other refusal, as from a lost host, leaves the prompt where it is."""


async def queue_command(interaction: Interaction, argument: str) -> list[BotMessage]:
    name, text = split_name(argument, await known_names(interaction.client, argument))
    return await prompting.store(interaction, argument) if text else [await _listing(interaction, name)]


async def _listing(interaction: Interaction, name: str) -> BotMessage:
    found = await named_or_all(interaction.client, name)
    lines: list[Text] = []
    removals: list[tuple[Text, ButtonAction]] = []
    releases: list[tuple[Text, ButtonAction]] = []
    clearings: list[tuple[Text, ButtonAction]] = []
    left_out = 0
    for label, agent in zip(labels(found), found, strict=True):
        if not agent.queued or len(removals) == _MOST_SHOWN:
            left_out += agent.queued
            continue
        waiting = await interaction.client.run(queue.waiting(agent.id))
        remove = partial(_remove, interaction, name, agent.via)
        shown = waiting[: _MOST_SHOWN - len(removals)]
        left_out += len(waiting) - len(shown)
        if shown:
            lines.append(phrase("bot.queue", name=label, n=len(waiting)))
        for prompt in shown:
            number = agent.prompt_name(prompt.id)
            lines.append(joined(" ", f"{number}.", agent.marked(prompt.id, shorten(mask(prompt.text), 100))))
            removals.append((phrase("bot.queue.remove", prompt=number), partial(remove, [prompt.id])))
            if prompt.id in agent.reserved_prompts:
                releases.append(
                    (phrase("reserve.button", prompt=number), partial(_use_reserve, interaction, agent.via, prompt.id))
                )
        if shown and agent.reserve_reason:
            lines.append(phrase("sentence", clause=agent.reserve_reason))
        if shown and len(waiting) > 1:
            clearings.append((phrase("bot.queue.clear", name=label), partial(remove, [each.id for each in waiting])))
    if not lines:
        return BotMessage(phrase("bot.queue.empty_for", name=name) if name else phrase("bot.queue.empty"))
    if left_out:
        lines.append(phrase("bot.queue.more", n=left_out))
    return BotMessage(joined("\n", *lines), buttons=interaction.buttons.make([*releases, *removals, *clearings], HOUR))


async def _use_reserve(interaction: Interaction, host: str, prompt_id: int) -> list[BotMessage]:
    return [BotMessage((await interaction.client.run(queue.use_reserve(prompt_id).on(host))).text)]


async def _remove(interaction: Interaction, name: str, host: str, prompt_ids: Sequence[int]) -> list[BotMessage]:
    """Only what was listed: a prompt that came since is left."""
    removed = 0
    for prompt_id in prompt_ids:
        try:
            await interaction.client.run(queue.remove(prompt_id).on(host))
            removed += 1
        except WordedError as error:
            if not (isinstance(error.text, Phrase) and error.text.code in _HAD_LEFT):
                raise
    missed = len(prompt_ids) - removed
    head = joined(" ", phrase("removed.prompts", n=removed), phrase("bot.queue.had_left", n=missed) if missed else None)
    rest = await _listing(interaction, name if name in await known_names(interaction.client, name) else "")
    return [replace(rest, text=joined("\n\n", head, rest.text))]
