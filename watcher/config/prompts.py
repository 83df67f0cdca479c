"""Which text the config lets through to an agent."""

import re
from typing import TYPE_CHECKING

from detectors import Detector
from watcher.common.phrases import phrase
from watcher.common.privacy import holds_secret
from watcher.policy.prompts import UnfitTextError, vet
from watcher.wording import WordedError

if TYPE_CHECKING:
    from watcher.config.model import Config


def vetted(config: "Config", text: str) -> str:
    """The text as it will be typed. Raises UserError if an agent would take it as more than a prompt."""
    settings = config.prompts
    try:
        cleaned = vet(text, settings.allow_commands, mentions=settings.allow_file_mentions)
    except UnfitTextError as error:
        raise WordedError(error.reason) from None
    if holds_secret(cleaned):
        raise WordedError(phrase("refusal.holds_secret"))
    return cleaned


def check_fit(detector: Detector | None, text: str) -> None:
    """Raises UserError for vetted text that this one agent would not take as meant."""
    if detector and detector.unfit_start and (found := re.match(detector.unfit_start, text)):
        kind = "command" if text.startswith("/") else "mark"
        raise WordedError(phrase(f"unfit_for_agent.{kind}", agent=detector.name, start=found[0]))
