"""Draws prompts from templates and topics. None repeats until all have been used."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from random import Random

from watcher.config.jobs import PLACEHOLDER


def _key(template: str, topic: str) -> str:
    # By content, so that the pool may be edited half-way through.
    return hashlib.sha256(f"{template}\0{topic}".encode()).hexdigest()[:10]


def draw(
    templates: Sequence[str], topics: Sequence[str], used: Sequence[str], chance: Random, avoid: Sequence[str] = ()
) -> tuple[str, tuple[str, ...]]:
    """A prompt, and what to pass as `used` next time. Every topic has its turn before any has a second."""
    pairs = {_key(template, topic): (template, topic) for template in templates for topic in topics or [""]}
    used = [key for key in used if key in pairs]
    last = pairs[used[-1]] if used else None
    if len(used) == len(pairs):
        used = []
    turns, taken = Counter(pairs[key][1] for key in used), set(used)

    def staleness(key: str) -> tuple[int, bool, bool, bool, float]:
        topic = pairs[key][1]
        return turns[topic], topic in avoid, last is not None and topic == last[1], pairs[key] == last, chance.random()

    chosen = min((key for key in pairs if key not in taken), key=staleness)
    template, topic = pairs[chosen]
    return template.replace(PLACEHOLDER, topic), (*used, chosen)
